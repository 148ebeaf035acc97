"""The workbench's answers, pictures and editor."""

import json
import random
import re

import pytest
from selenium.webdriver import ActionChains, Keys

ENDLESS = (
    "model m; set i := 1..6; j := 1..50; parameter a{i,j} := Floor(100*Abs(Sin(i*j + 7*j*j))); binary variable x{j};"
    "minimize o: sum{i} Abs(sum{j} a*x - Floor(sum{j} a/2)); end"
)
ENDLESS_IN_MILLIONS = """model m; set i := 1..60; r := 1..6; binary variable x{i}; variable p{r}; q{r};
  parameter w{r,i} := ((i*i*37 + r*r*91 + i*r*57) % 97 + 1)*1000000;
  constraint A{r}: sum{i} w*x + p - q = Floor((sum{i} w)/2); minimize o: sum{r} (p + q); end"""
JOINER = """model shop; integer variable stools; benches;
  constraint Wood: 2*stools + 5*benches <= 23; Hours: 4*stools + 3*benches <= 23;
  maximize Profit: 5*stools + 7*benches; end"""


def solve(bench, text, button="#solve"):
    bench.write("#text", text)
    bench.click(button)


def test_the_answer_starts_in_sight(bench):
    bench.click("#solve")
    assert bench.run("return arguments[0].getBoundingClientRect().bottom < innerHeight", bench.find("#answer .answer"))


def test_values_come_in_tables_by_index_and_as_csv(bench):
    bench.click("#solve")
    bench.expect("#answer .answer", "Makespan = 13")
    assert bench.find("#answer thead").text.split() == ["start[j,s]", "1", "2", "3"]
    assert "job 1" in bench.find("#answer svg").text
    bench.click("#csv")
    assert b"span,,,13" in bench.downloaded("classic-job-shop.csv")


def test_a_puzzles_model_comes_with_data(bench):
    bench.choose("#model", "coins/grid")
    bench.click("#solve")
    bench.expect("#answer", "Unmoved = 7")


def test_duals(bench):
    bench.click("#duals")
    solve(bench, "model m; variable chairs; constraint Wood: 2*chairs <= 10; maximize Z: 7*chairs; end")
    assert bench.find("#prices tbody tr").text.split() == ["Wood", "3.5", "10", "0", "inf", "0"]


def test_a_conflict(bench):
    solve(bench, "model m; variable x; constraint Low: x <= 1; Fine: x <= 9; High: x >= 2; solve; end")
    assert bench.find(".conflict").text.split("\n") == ["Low x <= 1", "High x >= 2"]


def test_an_engine_is_chosen_and_confirmed(bench):
    bench.choose("#solver", "CP")
    bench.click("#solve")
    bench.expect("#answer", "by the CP engine")
    bench.click("#confirm", "#solve")
    bench.expect("#answer", "Confirmed")


def test_an_explanation_stands_beside_its_constraint(bench):
    bench.click("#explain")
    bench.expect("#answer", "LP bound")
    written, rows = bench.all(".explained")[-1].find_elements("css selector", "pre")
    assert written.text.startswith("Apart")
    assert "M = max(" in rows.text


def test_an_answer_is_marked_as_old(bench):
    solve(bench, JOINER)
    bench.expect("#answer", "Optimal")
    old = bench.find("#old")
    assert not old.is_displayed()
    bench.find("#text").send_keys(" ")
    assert old.is_displayed()
    assert not bench.find("#csv").is_enabled()
    bench.find("#text").send_keys(Keys.BACKSPACE)
    assert not old.is_displayed()
    bench.click("#paste")
    bench.write(".file textarea", "{}")
    assert old.is_displayed()


def test_advice_names_controls(bench):
    solve(bench, "model m; variable x [0..9]; constraint C: x > 4; minimize Z: x; end")
    bench.expect("#answer", "under Epsilon")
    bench.find("#epsilon").send_keys("0.5", Keys.CONTROL, Keys.ENTER)
    bench.expect("#answer", "Z = 4.5")
    solve(bench, "model m; parameter n; Write(n); end")
    bench.expect("#answer", "under Data")
    assert not re.search("--[a-z]", bench.find("#answer").text)


def test_an_error_is_at_its_line(bench):
    solve(bench, "model m;\n  variable weight [0..4];\n  maximize o: weigth;\nend")
    bench.expect("#answer", "did you mean `weight`?")
    assert bench.find(".line.faulty").text.strip() == "maximize o: weigth;"


def test_text_stays_text(bench):
    markup = "<img id=planted src=x>"
    solve(
        bench,
        f"""model m; set i := ['{markup}']; variable x{{i}} [0..1]; constraint C{{i}}: x <= 1; maximize Z: sum{{i}} x;
        Write('{markup}'); Draw.Text('</text>{markup}', 0, 0); end""",
    )
    for part in ("pre", "svg", "table"):
        bench.expect(f"#answer {part}", markup)
    bench.click("#explain")
    bench.expect(".explained", markup)
    bench.click("#rename")
    bench.accept(markup)
    assert bench.chosen("#model") == markup
    assert bench.all("#planted") == []


@pytest.mark.parametrize("text", [ENDLESS, ENDLESS_IN_MILLIONS], ids=["small numbers", "millions"])
def test_stop_keeps_the_best_answer(bench, text):
    solve(bench, text)
    running = r"Running: [\d.]+ s of at most 30. Best: \d+. Bound: \d"
    bench.until(lambda: re.search(running, bench.find("#standing").text))
    bench.click("#stop")
    bench.expect("#answer", "(solution verified)")
    bench.expect("#answer", "Feasible: stopped at o =")
    assert not bench.find("#standing").is_displayed()


def test_a_run_that_is_replaced_frees_its_place(bench):
    solve(bench, ENDLESS)
    bench.click("#solve", "#solve", "#solve")
    solve(bench, "model m; Write('still here'); end")
    bench.expect("#answer", "still here")


def test_check_against_a_reference(bench):
    bench.click("#new")
    bench.write("#text", JOINER)
    bench.click("#new", "#checking summary")
    bench.choose("#reference", "untitled.lpl")
    solve(bench, JOINER.replace("3*benches <= 23", "3*benches <= 24"), "#check")
    bench.expect("#answer", "which breaks Hours")
    stools, benches = (int(cell.text) for cell in bench.all(".point td.figure"))
    assert 4 * stools + 3 * benches == 24
    solve(bench, JOINER.replace("stools", "a").replace("benches", "b"), "#check")
    bench.expect("#answer", "`stools=a, benches=b` under Pairs")
    bench.write("#pairs", "stools=a, benches=b")
    bench.click("#check")
    bench.expect("#answer", "Right:")


def test_a_small_tree_can_be_read(bench):
    solve(bench, JOINER, "#tree")
    bench.expect("#answer svg", "node 0")
    assert bench.smallest_label("#answer svg") >= 7


def test_a_large_tree_opens_at_its_root_and_zooms_and_pans(bench):
    bench.click("#tree")
    bench.expect("#answer svg", "node 0")
    window = bench.find(".window")
    root = bench.driver.find_element("xpath", "//*[name()='text'][starts-with(., 'node 0:')]")
    assert 0 < root.rect["x"] - window.rect["x"] < window.rect["width"] - root.rect["width"]
    assert 0 < root.rect["y"] - window.rect["y"] < 60

    bench.run("arguments[0].scrollIntoView()", window)
    before = root.rect["x"]
    ActionChains(bench.driver).click_and_hold(window).move_by_offset(-60, 0).release().perform()
    assert root.rect["x"] == before - 60
    size = bench.smallest_label(".window")
    bench.click('[aria-label="Zoom in"]')
    assert bench.smallest_label(".window") > 1.3 * size
    bench.click('[aria-label="Fit the whole picture"]')
    assert window.get_property("scrollWidth") <= window.get_property("clientWidth")


def test_a_large_gantt_chart_has_its_labels_inside_and_no_colour_twice(bench):
    rng = random.Random(1)
    numbers = list(range(1, 13))
    times = [[rng.randint(1, 30) for _ in numbers] for _ in numbers]
    data = {"j": numbers, "s": numbers, "machine": [rng.sample(numbers, 12) for _ in numbers], "time": times}
    bench.click("#paste")
    bench.write(".file textarea", json.dumps(data))
    bench.click("#solve")
    bench.expect("#answer svg", "job 12")
    script = """return [...document.querySelectorAll('#answer rect + text')].slice(0, -1)
        .filter((text) => /^(job )?\\d+$/.test(text.textContent))
        .map((text) => [text.getBBox().width, text.previousElementSibling.getBBox().width])"""
    assert all(label <= bar for label, bar in bench.run(script))
    assert len({bar.get_attribute("fill") for bar in bench.all("#answer rect")[1:]}) == 12


def test_the_editor_wraps_and_knows_the_parsers_words(bench):
    bench.write("#text", "argmax Piecewise plain " + "a long line " * 40 + "\n" + "x" * 300)
    assert [word.text for word in bench.all("#colours .keyword")] == ["argmax", "Piecewise"]
    script = """const text = arguments[0];
        text.style.height = 0;
        return [text.scrollWidth - text.clientWidth, text.scrollHeight]"""
    lines = sum(line.rect["height"] for line in bench.all(".line"))
    assert bench.run(script, bench.find("#text")) == [0, lines + 8]


def test_each_control_has_a_label_and_ctrl_enter_works_from_anywhere(bench):
    bench.click("#paste", "#checking summary", "h1")
    ActionChains(bench.driver).key_down(Keys.CONTROL).send_keys(Keys.ENTER).key_up(Keys.CONTROL).perform()
    bench.expect("#answer", "Makespan = 13")
    controls = [each for each in bench.all("button, select, input, textarea") if each.is_displayed()]
    assert len(controls) > 30
    assert [each.get_attribute("outerHTML") for each in controls if not each.accessible_name] == []


def test_the_simplex_method_steps_through_its_tableaux(bench):
    solve(bench, JOINER, "#simplex")
    bench.expect("#answer .answer", "276/7")
    shown = ".step:not(.elsewhere)"
    assert [mark.text for mark in bench.all(f"{shown} mark")] == ["5"]
    bench.click(".steps button:nth-child(2)")
    bench.expect(shown, "Hours leaves")
    bench.press(Keys.ARROW_RIGHT)
    bench.expect(shown, "It is the only optimum")
    assert "(23/7, 23/7)" in bench.find(f"{shown} svg").text


def test_a_students_own_pivot_is_explained(bench):
    bench.click("#textbook summary")
    bench.write("#pivots", "stools:Wood")
    solve(bench, JOINER, "#simplex")
    bench.expect("#answer", "Wood fails the ratio test")


def test_the_dual(bench):
    solve(bench, JOINER, "#dual")
    bench.expect("#answer", "constraint stools: 2*Wood + 4*Hours >= 5;")


def test_cuts_are_derived_or_tested(bench):
    bench.click("#textbook summary")
    bench.choose("#rounds", "5")
    solve(bench, JOINER, "#cut")
    bench.expect("#answer .answer", "from 276/7 to 36")
    bench.write("#inequality", "stools + benches <= 6")
    bench.click("#cut")
    bench.expect("#answer", "It is a facet")


def test_fractions(bench):
    bench.click("#fractions", "#relax", "#duals")
    solve(bench, JOINER)
    assert bench.find("#prices tbody tr").text.split() == ["Wood", "13/14", "23", "23/2", "115/3", "0"]


def test_a_picture_opens_whole_or_says_that_it_does_not(bench):
    for model in ("classic/job-shop", "classic/sudoku", "classic/strip-packing", "classic/joinery"):
        bench.choose("#model", model)
        bench.click("#solve")
        is_whole = bench.is_whole(".window")
        assert is_whole != bench.find(".picture .aside").is_displayed()
        assert is_whole or bench.run("return innerWidth") < 500


def test_a_tree_that_ends_behind_another_screen_opens_at_its_root(bench):
    bench.run("document.querySelector('#tree').click(); location.hash = 'coins'")
    bench.find(".window svg")
    bench.click("nav a[href='#models']")
    bench.until(lambda: bench.smallest_label(".window") >= 7)
    window = bench.find(".window").rect
    root = bench.driver.find_element("xpath", "//*[name()='text'][starts-with(., 'node 0:')]")
    bench.until(lambda: 0 < root.rect["x"] - window["x"] < window["width"])


def test_the_columns_of_a_matrix_with_gaps_follow_its_rows(bench):
    solve(bench, "model m; set i, j := [Rome Bern Oslo]; binary variable go{i,j | i <> j}; solve; end")
    assert bench.find("#answer thead").text.split() == ["go[i,j]", "Rome", "Bern", "Oslo"]


def test_the_carets_stay_under_a_long_line(bench):
    solve(bench, "model m; variable weight [0..4];\nmaximize o: " + "weight + " * 12 + "weigth; end")
    excerpt = bench.find(".excerpt")
    script = r"""const [box] = arguments, [text] = box.childNodes, range = new Range();
        return ['weigth', '^'].map((part) => {
            range.setStart(text, text.data.indexOf(part));
            range.setEnd(text, text.data.indexOf(part) + 1);
            return Math.round(range.getBoundingClientRect().x - box.getBoundingClientRect().x)})"""
    word, caret = bench.run(script, excerpt)
    assert 0 <= word == caret < excerpt.rect["width"]


def test_check_takes_data_that_only_the_students_model_declares(bench):
    bench.write(
        "#text",
        """model mine; set thing; parameter kg{thing}; price{thing}; binary variable take{thing};
        constraint Fits: sum{thing} kg*take <= 20; maximize Value: sum{thing} price*take; end""",
    )
    bench.click("#paste", "#checking summary")
    bench.write(".file textarea", "thing,kg,price\ntent,11,23\nstove,7,16\nrope,4,7\ncamera,5,12\nlamp,3,5\nbook,2,3")
    bench.choose("#reference", "classic/knapsack")
    bench.click("#check")
    bench.expect("#answer", "Right:")


def test_a_table_for_a_bundled_model_is_told_what_to_change(bench):
    bench.choose("#model", "classic/knapsack")
    bench.click("#paste")
    bench.write(".file textarea", "item,weight,value\napple,13,4\npear,15,6")
    bench.click("#solve")
    bench.expect("#answer", "delete `:=` and what follows it from the declaration of `item`")
    solve(bench, re.sub(r"(item(\})?) +:= \[.*?\]", r"\1", bench.value("#text")))
    bench.expect("#answer", "Value = 6")
    bench.click("#checking summary")
    bench.choose("#reference", "classic/knapsack")
    bench.click("#check")
    bench.expect("#answer", "as the reference reads it")


def test_the_second_engine_answers_where_the_first_stalls(bench):
    solve(
        bench,
        """model m; set i, j := 1..12; parameter p{i} := 3 + (7*i) % 5;
        variable s{i}; Z; binary variable y{i,j | i < j};
        constraint A{i,j | i < j}: s[i] + p[i] <= s[j] + 1000*(1 - y); B{i,j | i < j}: s[j] + p[j] <= s[i] + 1000*y;
        E{i}: Z >= s + p; minimize M: Z; end""",
    )
    bench.expect("#answer", "Optimal: M = 62")


def test_limits_end_a_run_and_not_the_workbench(bench):
    for text in (
        "model m; set i, j := 1..65536; binary variable x{i,j}; solve; end",
        "model m; Write(sum{k in 1..4294967298} k); end",
        "model m; variable x; minimize Z: " + "(" * 2000 + "x" + ")" * 2000 + "; end",
    ):
        solve(bench, text)
        bench.expect("#answer .error", "past the limit")
    solve(bench, "model m; variable x [0..1]; maximize Z: " + "Abs(1 - " * 60 + "x" + ")" * 60 + "; end")
    bench.expect("#answer", "Optimal: Z = 1")
