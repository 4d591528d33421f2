"""A whole game of each kind in Firefox and WebKitGTK, by real clicks of the mouse."""

import json
import random
import re

import pytest

from tests.browser import steps, webdrivers
from tests.web.browsing import eventually

NOTE_ERRORS = """(() => {
  window.errors = [];
  addEventListener("error", ({message}) => errors.push(message));
  console.error = (error) => errors.push(String(error));
  return true;
})()"""
CENTRE = """(css) => {
  const box = document.querySelector(css)?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""
MOST_PIECES = 100


@pytest.fixture(scope="module", params=[webdrivers.firefox, webdrivers.webkit])
def other_browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def page(other_browser, server):
    """The first screen. No script may fail."""
    other_browser.open("about:blank")
    other_browser.open(server.url)
    other_browser.evaluate(NOTE_ERRORS)
    yield other_browser
    assert other_browser.evaluate("errors") == []


def press(page, css):
    eventually(lambda: page.evaluate(f"!!document.querySelector({json.dumps(css)})"))
    page.evaluate(f"document.querySelector({json.dumps(css)}).scrollIntoView({{block: 'nearest'}})")
    page.click(*page.evaluate(f"({CENTRE})({json.dumps(css)})"))


def text_of(page, css):
    return page.evaluate(f"document.querySelector({json.dumps(css)})?.textContent") or ""


@pytest.mark.parametrize("game", ["reversi", "tictactoe", "gomoku", "morris", "connectfour"])
def test_a_board_game_is_played_to_its_end(page, game):
    press(page, f"a[href='#/new/{game}']")
    rng = random.Random(0)
    for _ in range(steps.MOST_PRESSES):
        choices = eventually(lambda: page.evaluate(f"({steps.CHOICES})()"))
        if choices.get("over"):
            break
        page.click(*steps.pick(choices["centres"], rng))
    assert re.search("wins|[Dd]raw", text_of(page, "#status"))
    assert "Your rating" in text_of(page, ".status")


def test_tetris_is_played_to_its_end(page):
    press(page, "a[href='#/tetris']")
    press(page, "input[value=play]")
    for pieces in range(MOST_PIECES):
        eventually(lambda: text_of(page, "[data-figure=Pieces] dd") == str(pieces))  # noqa: B023
        if text_of(page, ".verdict"):
            break
        press(page, ".pad .primary")
    assert "Game over" in text_of(page, ".verdict")
