"""Every control beside the board, at both sizes."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import button, expect_ply, press, square, status

OPENING = ["f5", "d6", "c3", "d3"]


@pytest.fixture(params=steps.SIZES)
def page(request, open_page):
    return open_page(request.param)


def test_the_timeline_stays_in_step_and_keeps_the_old_line(page):
    steps.start(page, "reversi", "One screen")
    steps.play(page, *OPENING)
    for label, ply in [
        ("First position", 0),
        ("Next move", 1),
        ("Last position", 4),
        ("Previous move", 3),
    ]:
        press(button(page, label))
        expect_ply(page, ply)
    page.get_by_label("Timeline").fill("1")
    expect_ply(page, 1)
    expect(page.locator(".points")).to_have_text(["4", "1"])
    page.get_by_label("Move number").fill("99")
    page.get_by_label("Move number").press("Enter")
    expect_ply(page, 4)
    press(button(page, "2 d6"))
    expect_ply(page, 2)
    press(button(page, "Back to the game"))
    expect_ply(page, 4)

    press(button(page, "2 d6"))
    steps.play(page, "c5")
    expect(page.locator(".move")).to_have_text(["1 f5", "2 d6", "3 c5"])
    press(button(page, "Other line: 3. c3 d3"))
    expect_ply(page, 4)
    expect(button(page, "Other line: 3. c5")).to_be_visible()

    press(button(page, "1 f5"))
    press(button(page, "Play from here"))
    expect(page.locator(".undone")).to_have_count(3)


def test_hint_undo_reset_resign_and_rematch(page):
    steps.start(page, level=1)
    press(button(page, "Hint"))
    steps.play(page, page.locator(".advised.legal").get_attribute("data-square"))
    expect_ply(page, 2)
    press(button(page, "Undo"))
    expect_ply(page, 0)
    steps.play(page, "f5")
    expect_ply(page, 2)
    press(button(page, "Reset"))
    expect_ply(page, 0)

    press(button(page, "Resign"))
    press(button(page, "Cancel"))
    expect(status(page)).to_have_text("Your turn")
    press(button(page, "Resign"))
    press(button(page.get_by_role("dialog"), "Resign"))
    expect(status(page)).to_have_text("Black resigns. White wins.")
    press(button(page, "Rematch"))
    expect(page.locator(".player .name")).to_have_text([re.compile("Level 1"), "You"])


def test_think_time_changes_while_the_ai_thinks(page, check_accessibility):
    steps.start(page, level=3)
    think = page.get_by_label("Think time")
    expect(think).to_be_disabled()
    expect(page.locator(".settings")).to_contain_text("Level 3 (Casual) ignores the think time.")
    press(button(page, "Use the full engine"))
    expect(think).to_have_attribute("aria-valuetext", "1 s")
    expect(think).to_be_enabled()

    with page.expect_response("**/settings"):
        think.press("End")
    # Far from any opening book, and from the end.
    steps.load_text(page, "d3 c3 b3 b2 b1 a1 c4 c1 c2 d2 d1 e1 a2 a3 f5")
    press(button(page, "Resume"))
    expect(status(page)).to_have_text("White is thinking")
    expect(think).to_have_attribute("aria-valuetext", "30 s")
    with page.expect_response("**/settings") as changed:
        think.press("Home")
    assert changed.value.json()["think_seconds"] == 0.05
    expect(status(page)).to_have_text("Your turn")

    press(button(page, "Players"))
    dialog = page.get_by_role("dialog")
    steps.choose(dialog, "White", "More")
    dialog.get_by_role("combobox").select_option("greedy")
    check_accessibility(page)
    press(button(dialog, "Change"))
    expect(page.locator(".player .name")).to_have_text(["You", "Greedy"])


def test_copy_rotate_rules_theme_and_new_game(page, check_accessibility):
    steps.start(page, "reversi", "One screen")
    steps.play(page, "f5", "d6")
    assert steps.copy(page, "Copy moves") == "f5d6"

    def place(name):
        return square(page, name).evaluate("cell => [cell.offsetLeft, cell.offsetTop]")

    top_right = place("h1")
    press(button(page, "Rotate"))
    assert place("a1") == top_right
    expect(page.locator(".files")).to_have_text("87654321")
    steps.play(page, "c3")

    press(button(page, "Rules and keys"))
    expect(page.get_by_role("dialog", name="Reversi")).to_contain_text("disc")
    check_accessibility(page)
    press(button(page, "Close"))

    press(button(page, "Switch to the dark theme"))
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")

    press(button(page, "New game"))
    press(button(page, "Start"))
    expect_ply(page, 0)


def test_my_games_lists_opens_and_removes(page, check_accessibility):
    steps.start(page, "tictactoe", "One screen")
    steps.play(page, "b2")
    press(page.get_by_role("link", name="My games"))
    entry = page.locator(".game-list a")
    expect(entry).to_contain_text("1 move")
    check_accessibility(page)
    press(entry)
    expect_ply(page, 1)

    page.go_back()
    press(page.get_by_role("button", name="Remove this game"))
    press(button(page, "Remove"))
    expect(page.get_by_text("The games that you play are kept here.")).to_be_visible()
