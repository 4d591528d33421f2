"""Declared boards, played by pressing, dragging and the keyboard."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.running import Server
from tests.browser.steps import button, press, square, start_by_request, status

ROOT = Path(__file__).parents[2]
PEOPLE = ("human", "human")
EXAMPLES = ["connectfour", "draughts", "hex", "ultimate", "kalah", "pig,goal=20"]
OTHERS = ["Honeycomb", "Triangle", "Lines", "Fences"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    games = [f"{ROOT}/tests/board_games.py:{name}" for name in OTHERS]
    games += [ROOT / "examples", f"{ROOT}/examples/pig.py,goal=20"]
    with Server(tmp_path_factory.mktemp("served"), *games) as served:
        yield served


def place(page, name):
    return square(page.locator(".game > .stage"), f"'{name}'")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize(("size", "theme"), [("desktop", "light"), ("phone", "dark")])
def test_each_board_is_played_to_its_end_by_pressing(open_page, check_accessibility, size, theme):
    page = open_page(size, theme)
    for game in [*EXAMPLES, *map(str.lower, OTHERS if size == "phone" else [])]:
        start_by_request(page, game, *PEOPLE)
        assert re.search("wins|draw", steps.play_to_the_end(page)), game
        if size == "desktop":
            check_accessibility(page)


def test_any_square_of_a_column_drops_a_disc(open_page):
    page = open_page()
    start_by_request(page, "connectfour", *PEOPLE)
    for ply, name in enumerate(["d6", "d1"], 1):
        press(place(page, name))
        steps.expect_ply(page, ply)
    expect(place(page, "d2")).to_have_accessible_name("d2, Player 2, last move")


def test_a_king_is_set_up_and_jumps_twice_by_dragging(open_page):
    page = open_page(reduced_motion="no-preference")
    start_by_request(page, "draughts", *PEOPLE)
    press(button(page, "Set up a position"))
    dialog = page.get_by_role("dialog")
    press(button(dialog, "Clear"))
    for brush, names in {"Black king": ["10"], "White": ["14", "22", "32"]}.items():
        steps.choose(dialog, "Place", brush)
        for name in names:
            press(square(dialog, f"'{name}'"))
    with steps.next_game(page):
        press(button(dialog, "Play"))
    for start, end in [("10", "17"), ("17", "26")]:
        page.mouse.move(*centre(place(page, start)))
        page.mouse.down()
        page.mouse.move(*centre(place(page, end)), steps=4)
        page.mouse.up()
        expect(place(page, end)).to_have_accessible_name(re.compile(f"{end}, Black king"))
    expect(page.locator(".move")).to_have_text(["1 10x17x26"])
    expect(page.locator(".stage .piece")).to_have_count(2)


@pytest.mark.parametrize("game", ["hex", "kalah", "triangle", "lines", "draughts"])
def test_the_arrow_keys_reach_every_place(open_page, game):
    page = open_page()
    start_by_request(page, game, *PEOPLE)
    reached = page.evaluate("""() => {
      const found = new Set([document.querySelector(".stage [tabindex='0']")]);
      for (const cell of found) for (const way of ["Left", "Right", "Up", "Down"]) {
        cell.focus();
        cell.dispatchEvent(new KeyboardEvent("keydown", {key: `Arrow${way}`, cancelable: true}));
        found.add(document.activeElement);
      }
      return found.size;
    }""")
    assert reached == page.get_by_role("gridcell").count()


def test_buttons_stand_clear_of_the_board_and_choose_between_moves(open_page):
    page = open_page("phone")
    start_by_request(page, "fences", *PEOPLE)
    board = page.locator(".board").bounding_box()
    assert button(page, "wait").bounding_box()["y"] >= board["y"] + board["height"]
    expect(page.get_by_role("img", name="Die: 1")).to_be_visible()
    for name in ("a1", "b2"):
        press(place(page, name))
    expect(status(page)).to_have_text("Choose one of the buttons")
    press(button(page, "rook"))
    expect(place(page, "b2")).to_have_accessible_name(re.compile("Player 1 rook"))
