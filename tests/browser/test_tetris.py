import re

import pytest
from playwright.sync_api import expect

from plyground import Board, player
from plyground.games.tetris import Game, features, start
from tests.browser.steps import button, choose, press

LOOKS = [("desktop", "light"), ("phone", "dark")]
# How much of the well's bottom row is coloured, read from the canvas's own pixels.
FLOOR = """(canvas) => Array.from({length: 10}, (_, column) => {
  const cell = canvas.width / 10;
  const spot = [(column + 0.5) * cell, canvas.height - cell / 2, 1, 1];
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  return Math.max(...copy.getImageData(...spot).data.slice(0, 3)) > 160 ? "#" : ".";
}).join("")"""


def figure(page, name):
    return page.locator(f"[data-figure='{name}'] dd")


def well(page, seat=0):
    return page.locator(".seat canvas").nth(seat)


def open_tetris(open_page, *look, at="#/tetris", algorithm="dt10", dealer="bag", seed=7):
    page = open_page(*look, at=at)
    page.get_by_label("Algorithm").select_option(algorithm)
    page.get_by_label("Board").select_option("tetris:10x10")
    page.get_by_label("Dealer").select_option(dealer)
    page.get_by_label("Seed").fill(str(seed))
    page.get_by_label("Seed").blur()
    expect(page.locator(".arena")).to_have_attribute("aria-busy", "false")
    return page


def expect_the_librarys_game(page, pieces):
    """Returns the move that comes next."""
    game = Game(start(10, 10), "bag", 7)
    game.rush(dt10 := player("dt10", Board(game.state)), pieces)
    state = game.state
    heights = ", ".join(str(features.height(state.GRID, state.stack, x)) for x in range(10))
    expect(figure(page, "Pieces")).to_have_text(f"{pieces:,}")
    expect(figure(page, "Lines")).to_have_text(f"{state.lines:,}")
    expect(well(page)).to_have_attribute("aria-label", f"Heights of the columns: {heights}")
    floor = str(state).splitlines()[9].strip("|")
    page.wait_for_function(
        f"([canvas, row]) => ({FLOOR})(canvas) === row", arg=[well(page).element_handle(), floor]
    )
    return dt10(Board(state))


@pytest.mark.parametrize("look", LOOKS, ids=lambda look: look[0])
def test_watching_by_buttons_shows_the_librarys_game(open_page, check_accessibility, look):
    page = open_tetris(open_page, *look)
    for count in range(1, 4):
        press(button(page, "Drop"))
        move = expect_the_librarys_game(page, count)
    expect(page.locator(".candidate").first).to_contain_text(move)
    expect(page.locator(".reasons tbody tr")).to_have_count(9)
    press(page.locator(".candidate").nth(1))
    expect(page.locator(".candidate").nth(1)).to_have_attribute("aria-pressed", "true")
    check_accessibility(page)

    page.get_by_label("Speed").press("End")
    press(button(page, "Auto"))
    expect(figure(page, "Pieces")).to_have_text(re.compile(r"[3-9]\d\d|,"))
    press(button(page, "Auto"))
    expect(page.locator(".candidate")).to_have_count(5)
    expect_the_librarys_game(page, int(figure(page, "Pieces").inner_text().replace(",", "")))


def test_the_keys_work_after_a_click_and_the_hostile_dealer_ends_the_game(open_page):
    page = open_page()
    page.get_by_role("link", name="Play Tetris").click()
    expect(page.locator(".seat .name")).to_have_text("Classic")
    page = open_tetris(open_page, "desktop", "light", dealer="hostile", algorithm="bcts")
    button(page, "Drop").click()
    page.keyboard.press("Space")
    expect(figure(page, "Pieces")).to_have_text("2")
    page.get_by_label("Algorithm").select_option("dellacherie")
    expect(page.locator(".reasons tbody tr")).to_have_count(6)
    expect(figure(page, "Pieces")).to_have_text("2")
    for key in "++++++++a":
        page.keyboard.press(key)
    expect(page.locator(".verdict")).to_contain_text("Game over")
    expect(button(page, "Auto")).to_have_attribute("aria-pressed", "false")
    page.keyboard.press("n")
    expect(figure(page, "Pieces")).to_have_text("0")
    expect(page.get_by_label("Seed")).not_to_have_value("7")


def test_a_person_plays_by_keys_beside_the_ai(open_page, check_accessibility):
    page = open_tetris(open_page, "desktop", "dark", at="#/tetris/play")
    for key in ["ArrowUp", *["ArrowLeft"] * 6, "Space"]:
        page.keyboard.press(key)
    expect(well(page)).to_have_attribute("aria-label", re.compile(r": [1-4], .*0, 0, 0, 0, 0, 0$"))
    expect(page.locator("#spoken")).to_contain_text("landed in column")
    page.keyboard.press("h")
    expect(page.locator(".candidate")).to_have_count(5)
    check_accessibility(page)
    while not page.locator(".verdict").first.inner_text():
        page.keyboard.press("ArrowDown", delay=50)
    expect(page.locator(".reasons")).to_contain_text("With the same pieces, DT-10 cleared")
    expect(page.locator(".verdict").last).to_be_empty()


def test_following_every_hint_by_touch_builds_the_ais_stack(open_page, check_accessibility):
    page = open_tetris(open_page, "phone", "light")
    choose(page, "Mode", "Play")
    for count in range(1, 6):
        press(button(page, "Hint"))
        press(button(page, "Drop"))
        expect(figure(page, "Pieces")).to_have_text(str(count))
    assert well(page).get_attribute("aria-label") == well(page, 1).get_attribute("aria-label")
    check_accessibility(page)


def test_gestures_shift_turn_and_drop(open_page):
    page = open_tetris(open_page, "desktop", "light", at="#/tetris/play")
    box = well(page).bounding_box()

    def drag(*spots):
        first, *rest = [
            (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in spots
        ]
        page.mouse.move(*first)
        page.mouse.down()
        for spot in rest:
            page.mouse.move(*spot, steps=4)
        page.mouse.up()

    drag((0.5, 0.5))
    expect(page.locator("#spoken p").last).to_contain_text("rows 1 to")
    drag((0.1, 0.3), (0.9, 0.3))
    drag((0.5, 0.2), (0.56, 0.8))
    expect(well(page)).to_have_attribute("aria-label", re.compile(r": (0, ){6}.*[1-4]$"))


def test_a_persons_game_outlives_the_page_and_fits_a_small_phone(open_page):
    page = open_page("phone", at="#/tetris/play")
    pieces = page.locator("[data-figure='Pieces'] dd")
    for count in range(3):
        expect(pieces).to_have_text(str(count))
        press(button(page, "Drop"))
    expect(pieces).to_have_text("3")
    wells = page.locator(".seat canvas")
    before = [well.get_attribute("aria-label") for well in wells.all()]
    page.goto(page.url.removesuffix("/play"))
    page.reload()
    expect(pieces).to_have_text("3")
    assert [well.get_attribute("aria-label") for well in wells.all()] == before

    page.set_viewport_size({"width": 360, "height": 640})
    assert page.locator(".wells").bounding_box()["height"] <= (
        page.locator(".arena").bounding_box()["height"] + 1
    )
    button(page, "New game").tap()
    button(page, "Start another").tap()
    expect(pieces).to_have_text("0")


def drop(page, count):
    for pieces in range(1, count + 1):
        press(button(page, "Drop"))
        expect(figure(page, "Pieces")).to_have_text(str(pieces))


def test_nothing_ends_a_persons_game_unasked(open_page):
    page = open_tetris(open_page, "desktop", "light", at="#/tetris/play")
    drop(page, 2)
    choose(page, "Mode", "Watch")
    press(button(page, "New game"))
    page.get_by_label("Dealer").select_option("hostile")
    choose(page, "Mode", "Play")
    expect(figure(page, "Pieces")).to_have_text("2")
    for leave in (
        lambda: page.keyboard.press("n"),
        lambda: page.get_by_label("Dealer").select_option("uniform"),
    ):
        leave()
        press(button(page, "Cancel"))
        expect(page.get_by_label("Dealer")).to_have_value("bag")
    press(page.get_by_role("link", name="Plyground"))
    press(page.get_by_role("link", name="Continue Tetris 2 pieces"))
    expect(figure(page, "Pieces")).to_have_text("2")


def test_a_game_that_was_left_counts_for_the_best_result(open_page):
    page = open_tetris(open_page, "desktop", "light", at="#/tetris/play")
    for pieces in range(1, 11):
        press(button(page, "Hint"))
        expect(page.locator(".candidate").first).to_be_visible()
        press(button(page, "Drop"))
        expect(figure(page, "Pieces")).to_have_text(str(pieces))
    lines = int(figure(page, "Lines").inner_text())
    assert lines > 0
    press(button(page, "New game"))
    press(button(page, "Start another"))
    while not page.locator(".verdict").first.inner_text():
        page.keyboard.press("ArrowDown", delay=50)
    expect(page.locator(".reasons")).to_contain_text(f"Your best is {lines}.")


def test_the_wells_text_has_the_piece_that_is_still_falling(open_page):
    page = open_page(at="#/tetris/play", reduced_motion="no-preference")
    expect(figure(page, "Pieces")).to_have_text("0")
    drop(page, 1)
    assert re.search("[1-4]", well(page).get_attribute("aria-label"))


def test_a_lost_connection_is_named_and_no_drop_is_played_unseen(open_page):
    page = open_tetris(open_page, "desktop", "light", at="#/tetris/play")
    page.context.set_offline(True)
    for _ in range(3):
        page.keyboard.press("Space")
    expect(page.locator("#toasts")).to_contain_text("cannot be reached")
    choose(page, "Mode", "Watch")
    expect(page.locator(".waiting")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    choose(page, "Mode", "Play")
    expect(figure(page, "Pieces")).to_have_text("0")
    drop(page, 1)
    page.errors[:] = [error for error in page.errors if "ERR_INTERNET_DISCONNECTED" not in error]


def test_a_tiny_risk_is_a_power_of_ten(open_page):
    page = open_page(at="#/tetris")
    page.get_by_label("Algorithm").select_option("engine")
    odds = re.compile(r"^1 in ([\d,.]+|\d\.\d \u00d7 10[⁰¹²³⁴-⁹]+)$|^safe$")
    expect(page.locator(".candidate .worth")).to_have_text([odds] * 5)
