"""The --html pages, in a real browser."""

import subprocess

from selenium.webdriver import Keys


def open_written(page, program, folder, *arguments):
    file = folder / "page.html"
    subprocess.run([program, *arguments, "--html", file], check=False, capture_output=True)
    page.driver.get(file.as_uri())
    assert page.driver.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_a_solution_page_plays_steps_and_slides(page, program, tmp_path):
    open_written(page, program, tmp_path, "hanoi", "4")
    page.expect(".rules", "may not land on a smaller disk")
    page.find("#play").click()
    page.expect("#caption", "Move 2 of 38")
    page.find("#slider").send_keys(Keys.END)
    page.expect("#caption", "Move 38 of 38")
    assert sorted(piece.text for piece in page.all(".piece")) == ["1 B", "2 B", "3 B", "4 B"]
    page.find("#slider").send_keys(Keys.HOME)
    assert [piece.text for piece in page.all(".piece")] == ["1 R", "2 R", "3 R", "4 R"]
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
    page.expect("h1", "Moving Coins")
    assert len(page.all("tbody tr")) == 20


def test_a_page_in_three_dimensions_names_its_layers(page, program, tmp_path):
    open_written(page, program, tmp_path, "slide", "3x3x3")
    page.expect(".rules", "Bring the red counter R to its home")
    page.expect(".rules", "Each grid is one layer")
    page.expect(".stage", "layer 3")


def test_a_model_page_shows_what_made_its_answer(page, program, tmp_path):
    model, data = tmp_path / "m.lpl", tmp_path / "prices.csv"
    long_line = "-- " + "a remark that goes on " * 20
    model.write_text(f"""model m; set i; parameter price{{i}}; most := 7; {long_line}
        variable x{{i}} [0..most]; maximize Z: sum{{i}} price*x; end""")
    data.write_text("i,price,colour\na,6,red\n")
    open_written(page, program, tmp_path, "solve", model, "--set", "most=9", "--data", data)
    page.expect(".answer", "Z = 54")
    page.expect(".given", "--set most=9")
    page.expect(".given", "prices.csv fills i, price")
    page.expect(".warnings", "`colour` is not used")
    assert page.run("return arguments[0].scrollWidth <= arguments[0].clientWidth", page.find(".listing"))


def test_a_feedback_page(page, program, tmp_path):
    reference, answer = tmp_path / "task.lpl", tmp_path / "answer.lpl"
    head = "model m; set i := [a '<b>']; integer variable x{i} [0..5];"
    reference.write_text(head + "constraint Few: sum{i} x <= 1 + 3; maximize Z: sum{i} x; end")
    answer.write_text(head + "maximize Z: sum{i} x; end")
    subprocess.run([program, "diff", reference, answer, "--feedback", tmp_path], check=False, capture_output=True)
    page.driver.get((tmp_path / "answer.html").as_uri())
    page.expect("main", "which breaks Few")
    page.expect(".point table", "<b>")
    assert "1 + 3" not in page.driver.page_source


def test_feedback_shows_the_data_that_its_counterexample_is_for(page, program, tmp_path):
    reference, answer, secret = tmp_path / "task.lpl", tmp_path / "answer.lpl", tmp_path / "secret.json"
    head = "model m; set item := [a b]; parameter most{item}; integer variable x{item} [0..99];"
    reference.write_text(head + "constraint Few{item}: x <= most; maximize Z: sum{item} x; end")
    answer.write_text(head + "constraint Few{item}: x <= 90; maximize Z: sum{item} x; end")
    secret.write_text('{"most": [41, 73]}')
    command = [program, "diff", reference, answer, "--instance", secret, "--feedback", tmp_path]
    subprocess.run(command, check=False, capture_output=True)
    page.driver.get((tmp_path / "answer.html").as_uri())
    assert page.find(".point thead").text.split() == ["item", "x"]
    assert page.all("table")[-1].text.split() == ["item", "most", "a", "41", "b", "73"]


def test_a_comparison_page_shows_its_data_and_each_legend(page, program, tmp_path):
    (tmp_path / "value.json").write_text('{"value": [1, 2, 3, 4, 5, 6]}')
    arguments = ["classic/knapsack", "capacity=10..30:10", "--data", tmp_path / "value.json"]
    open_written(page, program, tmp_path, "compare", *arguments)
    page.expect(".given", "value.json")
    assert len(page.all(".window")) == 2
    assert page.is_whole(".window") and page.is_whole(".picture:last-child .window")


def test_nothing_is_cut_off_in_print(page, program, tmp_path):
    open_written(page, program, tmp_path, "compare", "coins", "3..6")
    paper = {"width": 720, "height": 1000, "deviceScaleFactor": 1, "mobile": False}
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", paper)
    page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    script = "return [...document.querySelectorAll('svg, th')].map((it) => it.getBoundingClientRect().right)"
    assert max(page.run(script)) <= 720
    page.driver.get("about:blank")
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", paper | {"width": 300})


def test_a_page_names_its_puzzle_and_shows_its_goal(page, program, tmp_path):
    (tmp_path / "square.txt").write_text("oo\noo\n")
    open_written(page, program, tmp_path, "coins", "--start", tmp_path / "square.txt")
    page.expect("h1", "Moving Coins: 4 coins")
    page.expect("main", "no move is needed")
    page.expect(".stage", "goal")
