"""The workbench keeps a user's models and data, and lets them in and out as files."""

import base64
import gzip
import subprocess

from selenium.webdriver import Keys

MINE = "model mine; variable x [0..4]; maximize Z: x; end"
ROUTES = """model m; set i; j; parameter km{i,j}; price{i}; binary variable x{i,j};
  constraint One: sum{i,j} x = 1; minimize Cost: sum{i,j} (km + price)*x; end"""


def reload(page):
    page.driver.refresh()
    page.expect("#answer", "Press Solve")


def names(page):
    return [option.text for option in page.all('#model optgroup[label="Yours"] option')]


def test_new_rename_download_and_delete(bench):
    bench.click("#new")
    bench.write("#text", MINE)
    bench.click("#rename")
    bench.accept("week 1.lpl")
    reload(bench)
    assert (bench.chosen("#model"), bench.value("#text")) == ("week 1.lpl", MINE)
    bench.click("#download")
    assert bench.downloaded("week 1.lpl").decode() == MINE
    bench.click("#new", "#rename")
    bench.accept("week 1.lpl")
    assert names(bench) == ["week 1 2.lpl", "week 1.lpl"]
    bench.click("#delete")
    bench.accept()
    reload(bench)
    assert (names(bench), bench.value("#text")) == (["week 1.lpl"], MINE)


def test_typing_over_a_bundled_model_makes_a_copy(bench):
    original = bench.value("#text")
    bench.write("#text", MINE)
    assert bench.chosen("#model") == "my job-shop.lpl"
    bench.choose("#model", "classic/job-shop")
    assert bench.value("#text") == original
    bench.find("#text").send_keys("x")
    bench.choose("#model", "my job-shop.lpl")
    assert (bench.value("#text"), len(names(bench))) == (MINE, 2)


def test_edits_in_the_first_format_are_still_there(bench):
    old = {
        "model": "classic/diet",
        "text:classic/diet": "model m; parameter n; variable x [0..n]; maximize Z: x; end",
        "data:classic/diet": '{"n": 17}',
        "text:coins/grid": "-- half done",
        "data:coins/grid": "",
        "text:no/longer-bundled": MINE,
    }
    bench.run("localStorage.clear(); Object.assign(localStorage, arguments[0])", old)
    bench.driver.get("about:blank")
    bench.open()
    for _ in range(2):
        bench.expect("#answer", "Press Solve")
        assert names(bench) == ["my coins-grid.lpl", "my diet.lpl", "my no-longer-bundled.lpl"]
        assert bench.value("#text") == old["text:classic/diet"]
        bench.click("#solve")
        bench.expect("#answer", "Z = 17")
        reload(bench)
    bench.choose("#model", "my coins-grid.lpl")
    assert (bench.value("#text"), bench.all(".file")) == ("-- half done", [])


def test_a_second_tab_overwrites_nothing(bench):
    bench.click("#new")
    first = bench.driver.current_window_handle
    bench.driver.switch_to.new_window("tab")
    bench.open()
    bench.expect("#answer", "Press Solve")
    bench.write("#text", MINE)
    bench.driver.close()
    bench.driver.switch_to.window(first)
    bench.expect("#notice", "Another tab has changed")
    assert bench.value("#text") == MINE

    # A change that this tab has not heard of.
    bench.run("""const key = localStorage.model;
        localStorage[key] = JSON.stringify({...JSON.parse(localStorage[key]), text: 'theirs', revision: 'r'})""")
    bench.write("#text", "ours")
    bench.expect("#notice", "Both are kept")
    bench.choose("#model", "untitled.lpl")
    assert bench.value("#text") == "theirs"
    bench.choose("#model", "untitled 2.lpl")
    assert bench.value("#text") == "ours"


def test_full_storage_is_told_and_loses_nothing_yet(bench):
    bench.run("for (let n = 1 << 22, k = 0; n; ) try { localStorage[k++] = 'x'.repeat(n) } catch { n >>= 1 }")
    bench.write("#text", MINE)
    bench.expect("#notice", "cannot store")
    bench.choose("#model", "classic/diet")
    bench.choose("#model", "my job-shop.lpl")
    assert bench.value("#text") == MINE
    bench.click("#delete")
    bench.accept()


def test_settings_survive_a_reload(bench):
    bench.choose("#solver", "CP")
    bench.choose("#logic", "hull")
    bench.find("#epsilon").send_keys("0.5")
    bench.click("#confirm")
    reload(bench)
    assert (bench.chosen("#solver"), bench.chosen("#logic"), bench.value("#epsilon")) == ("CP", "hull", "0.5")
    assert bench.find("#confirm").is_selected()


def test_a_model_opens_with_its_data_as_people_save_them(bench, tmp_path):
    (tmp_path / "routes.lpl").write_text(ROUTES, encoding="utf-16")
    (tmp_path / "prices.csv").write_text("i;price\r\nZürich;1\r\nBern;5\r\n", encoding="cp1252")
    (tmp_path / "km.tsv.gz").write_bytes(gzip.compress("\tP\tQ\nZürich\t7\t3\nBern\t4\t6\n".encode()))
    files = [tmp_path / name for name in ("prices.csv", "routes.lpl", "km.tsv.gz")]
    bench.find("#model-files").send_keys("\n".join(map(str, files)))
    bench.choose('[aria-label="km.tsv"] .fills', "km")
    reload(bench)
    bench.click("#solve")
    bench.expect("#answer", "Cost = 4")
    bench.expect("#answer .given", "prices.csv fills i, price")
    bench.expect("#answer table", "Zürich")


def test_a_workbook_and_an_lp_file_are_dropped(bench, program, tmp_path):
    def drop(name, content):
        script = """const [name, content] = arguments, dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
            document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}))"""
        bench.run(script, name, base64.b64encode(content).decode())
        bench.until(lambda: name in bench.find("#bench").get_property("textContent"))

    drop("small.lp", b"Maximize\n Z: 2 x\nSubject To\n C: x <= 3\nEnd\n")
    bench.click("#solve")
    bench.expect("#answer", "Z = 6")

    book = tmp_path / "book.xlsx"
    source = b"model m; set i := [a b]; variable value{i} [0..3]; maximize Z: sum{i} value; end"
    subprocess.run([program, "solve", "-", "--xlsx", book], input=source, check=True, capture_output=True)
    drop("user.lpl", b"model m; set i; parameter value{i}; variable x; minimize Z: x + sum{i} value; end")
    drop("book.xlsx", book.read_bytes())
    bench.click("#solve")
    bench.expect("#answer", "Z = 6")
    bench.click(".file .save")
    assert bench.downloaded("book.xlsx") == book.read_bytes()


def test_a_pasted_matrix_is_used_or_refused_but_never_ignored(bench):
    bench.write(
        "#text",
        """model m; set i := [A B]; j := [P Q]; parameter km{i,j} := [9 9 9 9]; other{i,j} := 0;
        binary variable x{i,j}; constraint One: sum{i,j} x = 1; minimize Cost: sum{i,j} (km + other)*x; end""",
    )
    bench.click("#paste")
    bench.write(".file textarea", "\tP\tQ\nA\t7\t3\nB\t4\t6\n")
    bench.find(".file textarea").send_keys(Keys.CONTROL, Keys.ENTER)
    bench.expect("#answer .error", "name its table with Fills, under Data")
    bench.write(".file textarea", "i\tP\tQ\nA\t7\t3\nB\t4\t6\n")
    bench.click("#solve")
    bench.expect("#answer .error", "fills the set `i`, but no parameter")
    bench.choose(".fills", "km")
    bench.click("#solve")
    bench.expect("#answer", "Cost = 3")
    bench.click(".file .remove")
    bench.accept()
    bench.click("#solve")
    bench.expect("#answer", "Cost = 9")


def test_a_corrected_file_takes_the_place_of_the_old_one(bench, tmp_path):
    bench.write("#text", "model m; parameter n; variable x [0..n]; maximize Z: x; end")
    for n in (3, 4):
        (tmp_path / "n.json").write_text(f'{{"n": {n}}}')
        bench.find("#data-files").send_keys(str(tmp_path / "n.json"))
        if n == 4:
            bench.accept()
        bench.until(lambda n=n: str(n) in bench.value(".file textarea"))
        bench.click("#solve")
        bench.expect("#answer", f"Z = {n}")
