"""What a person does on the pages, for any test that drives them."""

import random
import re
import time
from contextlib import contextmanager

from playwright.sync_api import expect

# A search that has to be compiled first, on a busy machine, takes most of this.
PATIENCE_MS = 180_000
SIZES = {
    "desktop": {"viewport": {"width": 1366, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
}
SIDEWAYS, NARROW = {"width": 844, "height": 390}, {"width": 320, "height": 568}

_REQUEST = """async ([method, path, params]) =>
  (await import(new URL("js/api.js", document.baseURI))).request(method, path, params)"""
MOST_PRESSES = 1500
# On a large board random play is endless, while filling it in order soon makes a line.
_MANY_CHOICES = 50
# Waits for the end of the game or for something to press, and then lists what can be pressed.
CHOICES = """() => {
  if (document.querySelector(".status.over")) return {over: true};
  if (document.querySelector(".stage[aria-busy=true]")) return null;
  const kinds = [".removable", ".legal", ".movable", "[data-move]:not([aria-disabled])"];
  const found = kinds.map((kind) => [...document.querySelectorAll(`.stage ${kind}`)]);
  const centres = found.find((list) => list.length)?.map((element) => {
    const {x, y, width, height} = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });
  return centres && {centres};
}"""


def is_touched(page):
    return page.viewport_size == SIZES["phone"]["viewport"]


def press(locator):
    """A tap on a phone, and a click elsewhere."""
    locator.tap() if is_touched(locator.page) else locator.click()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def square(within, name):
    return within.locator(f"[data-square={name}]")


def status(page):
    return page.locator("#status")


def expect_ply(page, ply):
    """The slider, the box and the move list all point at this ply."""
    expect(page.get_by_label("Move number")).to_have_value(str(ply))
    expect(page.get_by_label("Timeline")).to_have_value(str(ply))
    current = page.locator(".move-list [aria-current]")
    expect(current).to_have_attribute("data-ply", str(ply)) if ply else expect(
        current
    ).to_have_count(0)


def choose(within, group, choice):
    press(
        within.get_by_role("radiogroup", name=group).get_by_role("radio", name=choice, exact=True)
    )


def open_new_game(page, game, players):
    """From the first screen, as far as the dialog with this game and these players chosen."""
    press(button(page, "Options for Reversi"))
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Game", exact=True).select_option(game)
    expect(dialog.locator(".seating")).to_have_attribute("data-game", game)
    choose(dialog, "Players", players)
    return dialog


def start(page, game="reversi", players="Computer", level=None):
    """Starts a game from the first screen. `players` is as the dialog names them."""
    dialog = open_new_game(page, game, players)
    if level:
        for chooser in dialog.locator(".strength").all():
            press(chooser.get_by_role("radio", name="Level"))
            chooser.get_by_role("combobox").select_option(f"level:{level}")
    press(button(dialog, "Start"))
    expect(status(page)).to_be_visible()


def play(page, *moves):
    """Plays each move, such as "f5" or "d2-d3xa1", when the board offers it."""
    for move in moves:
        ply = int(page.get_by_label("Move number").input_value())
        for name in re.split("[-x]", move):
            press(square(page, name).and_(page.locator(".legal, .movable, .removable")))
        expect(page.locator(f"[data-ply='{ply + 1}']:not(.undone)")).to_contain_text(move)


def pick(centres, rng):
    return centres[0] if len(centres) > _MANY_CHOICES else rng.choice(centres)


def play_to_the_end(page, seed=0):
    """Presses what the board offers, at random, and gives the result as the page words it."""
    dice, chosen = random.Random(seed), None
    point = page.touchscreen.tap if is_touched(page) else page.mouse.click
    page.evaluate("scrollTo(0, 0)")
    for _ in range(MOST_PRESSES):
        choices = page.wait_for_function(CHOICES).json_value()
        if choices.get("over"):
            return status(page).inner_text()
        if not status(page).inner_text().startswith("Touch"):
            chosen = pick(choices["centres"], dice)
        point(*chosen)
    raise AssertionError("the game did not end")


@contextmanager
def next_game(page):
    """Waits for what is done within to replace this game's page by another's."""
    old_board = page.locator(".game > .stage").element_handle()
    yield
    old_board.wait_for_element_state("hidden")
    expect(status(page)).to_be_visible()


def load_text(page, text):
    """Pastes a game or a position."""
    press(button(page, "Load"))
    page.get_by_label("Or paste").fill(text)
    with next_game(page):
        press(button(page.get_by_role("dialog"), "Load"))


def ask(page, method, path, **params):
    """A request by the page's own way to the server or the engine."""
    return page.evaluate(_REQUEST, [method, path, params])


def start_by_request(page, game, *seats, **terms):
    """Goes to a new game, and gives its id."""
    made = ask(page, "POST", "api/games", game=game, seats=list(seats), **terms)
    old_page = page.locator("#page > *").element_handle()
    page.evaluate("id => location.hash = `#/game/${id}`", made["id"])
    old_page.wait_for_element_state("hidden")
    expect(status(page)).to_be_visible()
    return made["id"]


def copy(page, name):
    """Presses a button, and gives what it puts on the clipboard."""
    page.evaluate("navigator.clipboard.writeText('')")
    press(button(page, name))
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (text := page.evaluate("navigator.clipboard.readText()")):
        assert time.monotonic() < deadline, f"{name} copied nothing"
        time.sleep(0.1)
    return text
