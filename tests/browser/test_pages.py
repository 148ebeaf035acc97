"""The workbench and the --html pages, in a real browser."""

import subprocess

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

ENDLESS = (
    "model m; set i := 1..6; j := 1..50; parameter a{i,j} := Floor(100*Abs(Sin(i*j + 7*j*j))); binary variable x{j};"
    "minimize o: sum{i} Abs(sum{j} a*x - Floor(sum{j} a/2)); end"
)


def open_models(page):
    page.open()
    page.find("#colours .keyword")


def write(page, text):
    page.find("#text").clear()
    page.find("#text").send_keys(text)


def move(page, *names):
    for name in names:
        page.find(f'.spot[data-name="{name}"]').click()


def test_solve_and_explain(page):
    open_models(page)
    page.find("#explain").click()
    page.expect("#answer", "M = max(")
    page.find("#solve").click()
    page.expect("#answer", "Makespan = 13")
    assert "job 1" in page.find("#drawing svg").text


def test_tree(page):
    open_models(page)
    Select(page.find("#model")).select_by_visible_text("classic/knapsack")
    page.find("#tree").click()
    page.expect("#drawing", "node 0")


def test_a_puzzles_model_comes_with_data(page):
    open_models(page)
    Select(page.find("#model")).select_by_visible_text("coins/grid")
    page.find("#solve").click()
    page.expect("#answer", "Unmoved = 7")


def test_an_error_is_at_its_line_and_edits_survive_a_reload(page):
    open_models(page)
    write(page, "model m;\n  variable weight [0..4];\n  maximize o: weigth;\nend")
    page.driver.refresh()
    page.expect("#colours", "weigth")
    page.find("#solve").click()
    page.expect("#answer", "did you mean `weight`?")
    assert page.find(".line.faulty").text.strip() == "maximize o: weigth;"


def test_text_stays_text(page):
    open_models(page)
    markup = "<img id=planted src=x>"
    write(page, f"model m; Write('{markup}'); Draw.Text('</text>{markup}', 0, 0); end")
    page.find("#solve").click()
    page.expect("#answer", markup)
    assert markup in page.find("#drawing").text
    assert page.all("#planted") == []


def test_a_stopped_run_frees_its_place(page):
    open_models(page)
    write(page, ENDLESS)
    for _ in range(3):
        page.find("#solve").click()
        page.expect("#answer", "Running")
        page.find("#stop").click()
        page.expect("#answer", "Stopped.")
    write(page, "model m; Write('still here'); end")
    page.find("#solve").click()
    page.expect("#answer", "still here")


def test_coins_by_clicking(page):
    page.open("#coins")
    move(page, "1,4", "2,3")
    page.expect("#message", "already a coin")
    for count, names in enumerate([("1,4", "5,4"), ("4,1", "2,1"), ("4,7", "2,7")], 1):
        move(page, *names)
        page.expect("#score", f"Moves: {count}. The optimum is 3.")
    page.expect("#message", "Solved, in the fewest")


def test_slide_by_hints(page):
    page.open("#slide")
    page.expect("#score", "optimum is 21")
    Select(page.find("#size")).select_by_visible_text("3")
    for count in range(13):
        page.expect("#score", f"Moves: {count}. The optimum is 13.")
        page.find("#hint").click()
        page.expect("#message", "Hint:")
        move(page, page.find("#message").text.split()[1])
    page.expect("#message", "Solved, in the fewest")


def test_hanoi_by_keyboard(page):
    def press(*keys):
        ActionChains(page.driver).send_keys(*keys).perform()

    page.open("#hanoi")
    page.expect("#score", "optimum is 13")
    page.find("#restart").send_keys(Keys.TAB)
    press(Keys.ENTER, Keys.RIGHT, Keys.ENTER)
    page.expect("#score", "Moves: 1.")
    press("u")
    page.expect("#score", "Moves: 0.")
    press(Keys.LEFT, Keys.ENTER, Keys.RIGHT, Keys.RIGHT, Keys.ENTER)
    page.expect("#score", "Moves: 1.")
    press(Keys.LEFT, Keys.LEFT, Keys.ENTER, Keys.RIGHT, Keys.RIGHT, Keys.ENTER)
    page.expect("#message", "may not land on a smaller disk")


def open_written(page, program, folder, *arguments):
    file = folder / "page.html"
    subprocess.run([program, *arguments, "--html", file], check=True, capture_output=True)
    page.driver.get(file.as_uri())
    assert page.driver.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_a_solution_page_plays_steps_and_slides(page, program, tmp_path):
    open_written(page, program, tmp_path, "hanoi", "4")
    start = [piece.get_attribute("outerHTML") for piece in page.all(".piece")]
    page.find("#play").click()
    page.expect("#caption", "Move 2 of 38")
    page.find("#slider").send_keys(Keys.END)
    page.expect("#caption", "Move 38 of 38")
    assert [piece.text for piece in page.all(".piece")] == ["B"] * 4
    page.find("#slider").send_keys(Keys.HOME)
    assert [piece.text for piece in page.all(".piece")] == ["R"] * len(start)
    page.find("#forward").click()
    page.expect("#caption", "Move 1 of 38")
    page.expect("table", "search")


def test_a_coins_page(page, program, tmp_path):
    open_written(page, program, tmp_path, "coins", "6")
    page.find("#slider").send_keys(Keys.END)
    page.expect("#caption", "Move 7 of 7")


def test_a_model_page(page, program, tmp_path):
    open_written(page, program, tmp_path, "solve", "classic/sudoku")
    page.expect("main", "alldiff{c} digit")
    assert len(page.all("figure svg text")) == 81


def test_a_comparison_page(page, program, tmp_path):
    open_written(page, program, tmp_path, "compare", "coins", "3..6")
    assert len(page.all("tbody tr")) == 20
