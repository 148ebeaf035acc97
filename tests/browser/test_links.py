"""Links to models, and what only the single file must do."""

import base64
import json
import subprocess
import zlib

import pytest

MINE = "model mine; parameter n; variable x [0..n]; maximize Z: x; end"


def fragment(**shared):
    packed = zlib.compress(json.dumps({"version": 1, "files": [], "settings": {}} | shared).encode())
    return "#share=" + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def stored(page):
    return page.run("return {...localStorage}")


def test_a_link_carries_the_text_the_data_and_the_settings(bench):
    bench.write("#text", MINE + " -- Grüße")
    bench.click("#paste", "#duals")
    bench.write(".file textarea", '{"n": 17}')
    bench.click("#share")
    link = bench.until(lambda: bench.value("#link"))
    bench.run("localStorage.clear()")
    bench.driver.get("about:blank")
    bench.driver.get(link)
    for _ in range(2):
        bench.expect("#notice", "came in a link")
        assert (bench.value("#text"), bench.find("#duals").is_selected()) == (MINE + " -- Grüße", True)
        bench.click("#solve")
        bench.expect("#answer", "Z = 17")
        bench.driver.refresh()


def test_a_link_replaces_nothing_of_the_readers(bench):
    bench.click("#new", "#confirm")
    bench.write("#text", MINE)
    before = stored(bench)
    bench.open(fragment(name="untitled.lpl", text="theirs", settings={"confirm": False, "solver": "cp"}))
    bench.expect("#notice", "came in a link")
    assert (bench.value("#text"), bench.chosen("#solver"), stored(bench)) == ("theirs", "CP", before)
    bench.write("#text", "theirs, changed")
    assert bench.chosen("#model") == "untitled 2.lpl"
    bench.driver.refresh()
    bench.expect("#answer", "Press Solve")
    assert bench.value("#text") == "theirs, changed"
    bench.choose("#model", "untitled.lpl")
    assert (bench.value("#text"), bench.chosen("#solver"), bench.find("#confirm").is_selected()) == (MINE, "auto", True)


def test_a_setting_is_kept_once_the_model_of_a_link_is_ones_own(bench):
    bench.open(fragment(name="m.lpl", text=MINE, settings={"relax": True}))
    bench.expect("#notice", "came in a link")
    bench.write("#text", MINE + " ")
    bench.choose("#solver", "HiGHS")
    bench.driver.refresh()
    bench.expect("#answer", "Press Solve")
    assert (bench.chosen("#solver"), bench.find("#relax").is_selected()) == ("HiGHS", True)


def test_the_text_of_a_link_stays_text(bench):
    markup = "</textarea><img id=planted src=x>"
    files = [{"name": markup, "table": markup, "text": markup}]
    bench.open(fragment(name=markup, text=markup, files=files, settings={"pivots": markup, "logic": markup}))
    bench.expect("#notice", markup)
    bench.click("#solve")
    bench.expect("#answer .error", markup)
    assert bench.all("#planted") == []


@pytest.mark.parametrize(
    "damaged",
    [fragment(name="m", text=MINE)[:-9], fragment(name="m", text=7), fragment(name="m", text="x" * 2**21), "#share=%"],
    ids=["cut off", "no text", "huge", "junk"],
)
def test_a_damaged_link_says_so(bench, damaged):
    text = bench.value("#text")
    bench.open(damaged)
    bench.expect("#notice", "This link is damaged")
    assert bench.value("#text") == text


def test_each_bundled_model_has_the_answer_of_the_command(bench, program):
    if not bench.is_a_file:
        pytest.skip("the server runs the command itself")
    options = [option.text for option in bench.all("#model option")]
    assert len(options) > 25
    for name in options:
        bench.choose("#model", name)
        data = "".join(area.get_property("value") for area in bench.all(".file textarea"))
        command = [program, "solve", name, *(["--data", "-"] if data else [])]
        native = subprocess.run(command, input=data, capture_output=True, text=True, check=True).stdout.splitlines()[0]
        bench.click("#solve")
        assert bench.find("#answer .answer").text.partition(", confirmed")[0] == native.partition(", confirmed")[0]
    assert bench.run("return performance.getEntriesByType('resource').length") == 0
