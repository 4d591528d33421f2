"""Every game, played to its end against the AI as a person would."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import button, press, square, status

SCREENS = [("desktop", "light"), ("phone", "dark")]
RESULT = re.compile("wins|[Dd]raw")


@pytest.mark.parametrize(("size", "theme"), SCREENS)
@pytest.mark.parametrize("title", ["Reversi", "Tic-tac-toe", "Gomoku", "Morris", "Connect Four"])
def test_one_click_starts_a_game_that_can_be_played_to_its_end(
    open_page, check_accessibility, title, size, theme
):
    page = open_page(size, theme)
    press(page.get_by_role("link", name=re.compile(f"Play .*{title}")))
    expect(status(page)).to_have_text("Your turn")
    expect(page.locator(".scoreboard")).to_contain_text("Adaptive")
    check_accessibility(page)

    assert RESULT.search(steps.play_to_the_end(page))
    expect(page.locator(".status")).to_contain_text("Your rating: ")
    check_accessibility(page)


@pytest.mark.parametrize(("size", "theme"), [("desktop", "dark"), ("phone", "light")])
def test_the_other_theme_is_accessible_too(open_page, check_accessibility, size, theme):
    page = open_page(size, theme)
    expect(page.get_by_role("heading", name="Pick a game")).to_be_visible()
    check_accessibility(page)
    dialog = steps.open_new_game(page, "morris", "Computer")
    check_accessibility(page)
    press(button(dialog, "Start"))
    expect(status(page)).to_have_text("Your turn")
    check_accessibility(page)


def test_any_size_of_tic_tac_toe_shows_its_winning_line(open_page):
    page = open_page()
    dialog = steps.open_new_game(page, "tictactoe", "One screen")
    dialog.get_by_label("Game", exact=True).select_option("other size")
    for label, number in {"Columns": "6", "Rows": "4", "In a row": "9"}.items():
        dialog.get_by_label(label).fill(number)
    press(button(dialog, "Start"))
    expect(dialog.get_by_role("alert")).to_contain_text("9")

    dialog.get_by_label("In a row").fill("3")
    press(button(dialog, "Start"))
    expect(page.get_by_role("gridcell")).to_have_count(24)
    steps.play(page, "d4", "a1", "e4", "a2", "f4")
    expect(status(page)).to_contain_text("X wins")
    expect(page.locator(".overlay path")).to_have_count(1)


def test_discs_flip_and_a_pass_is_told(open_page):
    page = open_page(reduced_motion="no-preference")
    steps.start(page, "reversi", "One screen")
    expect(page.locator(".legal")).to_have_count(4)
    steps.play(page, "f5")
    expect(square(page, "e5")).to_have_accessible_name("e5, Black")
    expect(square(page, "f5")).to_have_accessible_name("f5, Black, last move")
    expect(page.locator(".points")).to_have_text(["4", "1"])
    expect(page.locator(".face.black").and_(page.locator(".piece > *"))).to_have_count(4)
    expect(page.locator(".face.white").and_(page.locator(".piece > *"))).to_have_count(1)

    steps.play(page, "f6", "d3", "g5", "h5", "h4", "f7", "h6")
    expect(page.locator(".status")).to_contain_text("Black had no move, and passed")
    expect(status(page)).to_have_text("White to move")


def test_morris_places_removes_and_moves(open_page):
    page = open_page()
    steps.start(page, "morris", "One screen")
    steps.play(page, "a1", "b2", "d1", "d2")
    expect(page.locator(".scoreboard")).to_contain_text("7 in hand")
    press(square(page, "g1"))
    expect(status(page)).to_have_text("Choose a piece to remove")
    expect(page.locator(".removable")).to_have_count(2)
    page.keyboard.press("Escape")
    expect(square(page, "g1")).to_have_accessible_name("g1, empty, legal move")
    steps.play(page, "g1xb2")
    expect(page.locator(".underlay path")).to_have_count(1)
    expect(square(page, "b2")).to_have_accessible_name(re.compile("empty.*taken"))

    steps.load_text(page, "a1,a7,d2,g4/b4,d6,f4,e3/0/0/w")
    expect(page.locator(".movable")).to_have_count(4)
    steps.play(page, "a1-d1")
    square(page, "d6").drag_to(square(page, "d7"))
    expect(page.locator(".move")).to_have_text(["1 a1-d1", "2 d6-d7"])


def test_a_small_square_takes_two_touches(open_page):
    page = open_page("phone")
    steps.start(page, "gomoku", "One screen")
    press(square(page, "h8"))
    expect(status(page)).to_have_text("Touch h8 again to play")
    press(square(page, "h9"))
    press(square(page, "h9"))
    expect(page.locator(".move")).to_have_text(["1 h9"])


def test_the_ai_moves_first_when_i_take_white(open_page):
    page = open_page()
    dialog = steps.open_new_game(page, "reversi", "Computer")
    steps.choose(dialog, "Opponent", "Rating")
    dialog.get_by_role("slider", name="Rating").fill("8")
    steps.choose(dialog, "You play", "White")
    press(button(dialog, "Start"))
    expect(page.locator(".move")).to_have_count(1)
    expect(page.locator(".player .name")).to_have_text(["Rating 200", "You"])
    expect(status(page)).to_have_text("Your turn")


def test_two_ais_pause_step_and_keep_a_pace(open_page):
    page = open_page()
    steps.start(page, "reversi", "AI v AI", level=1)
    press(button(page, "Pause"))
    expect(status(page)).to_contain_text("Paused")
    plies = page.locator(".move").count()
    press(button(page, "Step"))
    expect(page.locator(".move")).to_have_count(plies + 1)
    expect(status(page)).to_contain_text("Paused")

    page.get_by_label("Pace").press("Home")
    expect(page.get_by_label("Pace")).to_have_attribute("aria-valuetext", "0 s")
    press(button(page, "Play"))
    expect(status(page)).to_have_text(RESULT)
