"""The workbench's games."""

import pytest
from selenium.webdriver import ActionChains, Keys

TEN_COINS = [("1,4", "5,4"), ("4,1", "2,1"), ("4,7", "2,7")]


def spot(name):
    return f'.spot[data-name="{name}"]'


def pick(page, *names):
    page.click(*map(spot, names))


def start(page, game, size=None):
    page.open(f"#{game}")
    page.expect("#score", "Moves: 0.")
    if size:
        before = page.find("#score").text
        page.choose("#size", str(size))
        page.until(lambda: page.find("#score").text != before)


def hinted(page):
    page.click("#hint")
    page.expect("#message", "Hint:")
    *_, origin, _, target = page.find("#message").text.rstrip(".").split()
    return origin, target


def test_coins_by_clicking_and_no_play_after_the_win(page):
    start(page, "coins")
    for count, names in enumerate(TEN_COINS, 1):
        # Another coin is picked first, and let go for this one.
        pick(page, "3,4", *names)
        page.expect("#score", f"Moves: {count}. The optimum is 3.")
    page.expect("#message", "Solved, in the fewest")
    pick(page, "5,4", "1,4")
    page.click("#undo")
    page.expect("#score", "Moves: 2.")


def test_coins_by_dragging(page):
    start(page, "coins")
    for count, (origin, target) in enumerate(TEN_COINS, 1):
        ActionChains(page.driver, 20).drag_and_drop(page.find(spot(origin)), page.find(spot(target))).perform()
        page.expect("#score", f"Moves: {count}.")
    page.expect("#message", "Solved")


def test_slide_by_both_cells_of_each_hint(page):
    start(page, "slide", 3)
    for count in range(13):
        page.expect("#score", f"Moves: {count}. The optimum is 13.")
        pick(page, *hinted(page))
    page.expect("#message", "Solved, in the fewest")


def test_a_counter_that_cannot_move_does_not_spoil_the_next_move(page):
    start(page, "slide")
    origin, target = hinted(page)
    down, right = (int(b) - int(a) for a, b in zip(origin.split(","), target.split(","), strict=True))
    direction = {(1, 0): "down", (-1, 0): "up", (0, 1): "right", (0, -1): "left"}[down, right]
    page.expect("#message", f"move {direction},")
    pick(page, "2,3")
    page.expect("#message", "no gap next to it")
    pick(page, origin)
    page.expect("#score", "Moves: 1.")


def test_hanoi_by_keyboard(page):
    start(page, "hanoi")
    for words in ("smaller disk", "A painted post"):
        page.expect("#rules", words)
    page.find("#restart").send_keys(Keys.TAB)
    page.press(Keys.ENTER, Keys.RIGHT, Keys.ENTER)
    page.expect("#score", "Moves: 1.")
    page.press("u")
    page.expect("#score", "Moves: 0.")
    page.press(Keys.LEFT, Keys.ENTER, Keys.RIGHT, Keys.RIGHT, Keys.ENTER)
    page.expect("#score", "Moves: 1.")
    page.press(Keys.LEFT, Keys.LEFT, Keys.ENTER, Keys.RIGHT, Keys.RIGHT, Keys.ENTER)
    page.expect("#message", "disk 2 may not land on a smaller disk")
    page.expect("#board", "2 R")


def test_u_and_h_work_wherever_the_focus_is(page):
    start(page, "coins")
    for selector in ("h1", "#size", "nav a[href='#coins']"):
        pick(page, *TEN_COINS[0])
        page.expect("#score", "Moves: 1.")
        page.run("document.activeElement.blur(); arguments[0].focus()", page.find(selector))
        page.press("u")
        page.expect("#score", "Moves: 0.")
        page.press("h")
        page.expect("#message", "Hint:")


def test_rows_and_columns_are_labelled(page):
    start(page, "slide")
    labels = {text.text: text for text in page.all("#board text")}
    assert {"1", "2", "3", "4"} <= labels.keys()
    page.open("#coins")
    page.expect("#score", "optimum is 3")
    coin = page.find(spot("4,7")).rect
    for name, axis, length in (("4", "y", "height"), ("7", "x", "width")):
        places = [text.rect[axis] for text in page.all("#board text") if text.text == name]
        assert any(0 < place - coin[axis] < coin[length] for place in places)


def test_a_game_survives_a_reload_and_back(page):
    start(page, "hanoi", 4)
    page.choose("#posts", "NNN")
    page.expect("#score", "optimum is 30")
    pick(page, "S", "I")
    page.expect("#score", "Moves: 1.")
    for leave in (page.driver.refresh, lambda: (page.driver.get("about:blank"), page.driver.back())):
        leave()
        page.expect("#score", "Moves: 1. The optimum is 30.")
        assert (page.chosen("#size"), page.chosen("#posts")) == ("4", "NNN")
    start(page, "coins", 6)
    page.driver.back()
    page.expect("#score", "Moves: 1. The optimum is 30.")
    assert page.chosen("#size") == "4"


def test_after_a_failed_request_all_still_agrees_with_the_board(page):
    start(page, "coins")
    page.block("*/api/play")
    page.choose("#size", "7")
    page.expect("#message", "does not answer")
    assert page.chosen("#size") == "4"
    page.click("nav a[href='#hanoi']")
    page.until(lambda: page.all(".spot") == [])
    assert page.find("#rules").text == page.find("#score").text == ""
    page.block()
    page.click("#hint")
    page.expect("#rules", "tower")
    assert len(page.all(".spot")) == 3


def test_targets_are_large_and_keep_their_size(page):
    def smallest():
        return page.run("""return Math.min(...[...document.querySelectorAll('.spot')].flatMap(
            (spot) => [spot.getBoundingClientRect().width, spot.getBoundingClientRect().height])).toFixed(1)""")

    for game in ("slide", "hanoi", "coins"):
        start(page, game, 8)
        assert float(smallest()) >= 44
    before = smallest()
    pick(page, "1,8", "-1,8")
    page.expect("#score", "Moves: 1.")
    assert smallest() == before


def test_a_game_follows_another_tab(page):
    start(page, "coins")
    first = page.driver.current_window_handle
    page.driver.switch_to.new_window("tab")
    start(page, "coins")
    pick(page, *TEN_COINS[0])
    page.expect("#score", "Moves: 1.")
    page.driver.close()
    page.driver.switch_to.window(first)
    page.expect("#score", "Moves: 1.")


def test_quick_moves_are_not_undone_by_a_second_tab(page):
    start(page, "slide")
    first = page.driver.current_window_handle
    page.driver.switch_to.new_window("tab")
    second = page.driver.current_window_handle
    start(page, "slide")
    page.driver.switch_to.window(first)
    origin, target = hinted(page)
    script = """const names = arguments[0], click = (n) => {
        document.querySelector(`.spot[data-name="${names[n % 2]}"]`).dispatchEvent(new Event('click'))};
        for (let n = 0; n < 9; n++) { click(n); if (n < 8) click(n + 1) }"""
    page.run(script, [origin, target])
    page.expect("#score", "Moves: 9.")
    page.driver.switch_to.window(second)
    page.expect("#score", "Moves: 9.")
    page.driver.close()
    page.driver.switch_to.window(first)
    page.driver.refresh()
    page.expect("#score", "Moves: 9.")


def test_undo_brings_back_a_game_after_a_restart_or_a_new_size(page):
    start(page, "coins")
    pick(page, *TEN_COINS[0], *TEN_COINS[1])
    for leave in (lambda: page.click("#restart"), lambda: page.choose("#size", "6")):
        page.expect("#score", "Moves: 2. The optimum is 3.")
        leave()
        page.expect("#message", "Undo brings back")
        page.driver.refresh()
        page.expect("#score", "Moves: 0.")
        page.click("#undo")
    page.expect("#score", "Moves: 2. The optimum is 3.")
    assert page.chosen("#size") == "4"


def test_a_game_that_an_earlier_release_stored_goes_on(page):
    start(page, "coins")
    page.run("""localStorage['game:coins'] = '{"n": 4, "chosen": {}, "moves": ["1,4 5,4"]}'""")
    page.driver.refresh()
    page.expect("#score", "Moves: 1.")
    page.click("#undo")
    page.expect("#score", "Moves: 0.")


def swipe(page, origin, target):
    page.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    page.run("arguments[0].scrollIntoView({block: 'center'})", page.find(spot(origin)))
    script = "const {x, y} = arguments[0].getBoundingClientRect(); return [x + 20, y + 20]"
    (x, y), (far_x, far_y) = (page.run(script, page.find(spot(name))) for name in (origin, target))
    for kind, share in [("touchStart", 0), *(("touchMove", step / 5) for step in range(1, 6)), ("touchEnd", None)]:
        points = [] if share is None else [{"x": x + share * (far_x - x), "y": y + share * (far_y - y)}]
        page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_a_finger_drags_only_a_coin_that_it_has_picked(page):
    start(page, "coins")
    swipe(page, "4,1", "2,1")
    hinted(page)
    page.expect("#score", "Moves: 0.")
    pick(page, "4,1")
    page.find('.spot[aria-pressed="true"]')
    swipe(page, "4,1", "2,1")
    page.expect("#score", "Moves: 1.")


def test_a_click_that_slips_onto_the_next_place_only_picks(page):
    start(page, "coins")
    coin = page.find(spot("4,7"))
    edge = int(coin.rect["width"] / 2) - 2
    ActionChains(page.driver, 20).move_to_element_with_offset(coin, edge, 0).click_and_hold().move_by_offset(
        14, 0
    ).release().perform()
    assert page.find('.spot[aria-pressed="true"]') == coin
    page.expect("#score", "Moves: 0.")


def test_a_drag_that_moves_nothing_gets_a_word(page):
    start(page, "coins")
    ActionChains(page.driver, 20).drag_and_drop(page.find(spot("1,4")), page.find("#score")).perform()
    page.expect("#message", "you let go between the places")
    start(page, "slide")
    ActionChains(page.driver, 20).drag_and_drop(page.find(spot("2,3")), page.find(spot("2,2"))).perform()
    page.expect("#message", "Not allowed")


def test_a_tower_that_arrives_red_side_up_gets_a_word(page):
    start(page, "hanoi", 2)
    page.expect("#title", "Magnetic Tower of Hanoi")
    page.expect("#rules", "R is red, B is blue, and N is not painted")
    page.choose("#posts", "NNN")
    page.expect("#rules", "letters NNN")
    pick(page, *"SDSIDSIDSIID")
    page.expect("#message", "red side up")


def test_a_large_board_says_that_it_goes_on_and_the_score_stays_in_sight(page):
    start(page, "coins", 8)
    assert page.find("#more").is_displayed() != page.is_whole("#board")
    page.run("scrollTo(0, 1e4)")
    assert page.run("return arguments[0].getBoundingClientRect().top", page.find("#score")) >= 0


@pytest.mark.parametrize(("name", "moves"), [("river", 7), ("bridge", 5), ("toads", 15), ("pegs", 13), ("ring", 3)])
def test_a_puzzle_file_is_played_by_its_hints_and_watched(bench, name, moves):
    bench.choose("#model", f"puzzles/{name}")
    bench.click("#play-own")
    for count in range(moves):
        bench.expect("#own-game .score", f"Moves: {count}.")
        bench.click("[data-hint]", "#own-game .primary")
    bench.expect("#own-game .score", "Solved, and nothing is better")
    bench.click("#solve")
    bench.find("#slider").send_keys(Keys.END)
    bench.expect("#caption", f"Move {moves} of {moves}")
