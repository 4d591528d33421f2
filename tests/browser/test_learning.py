"""Analysis, review, setting up and the search view, mostly on a game whose values are known."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import button, expect_ply, press, square, status


@pytest.fixture(params=[("desktop", "light"), ("phone", "dark")], ids=str)
def page(request, open_page):
    page = open_page(*request.param)
    steps.start(page, "tictactoe", "One screen")
    return page


def test_analysis_scores_each_legal_move(page, check_accessibility):
    # After a corner, only the centre holds the draw.
    steps.play(page, "a1")
    press(page.get_by_role("tab", name="Analysis"))
    expect(page.locator(".score")).to_have_count(8)
    expect(page.locator(".score", has_text="L")).to_have_count(7)
    expect(square(page, "b2").locator(".best")).to_have_text("=")
    check_accessibility(page)

    press(page.locator(".scored button").first)
    expect_ply(page, 2)
    expect(page.locator(".score")).to_have_count(7)
    press(page.get_by_role("tab", name="Moves"))
    expect(page.locator(".score")).to_have_count(0)


def test_review_finds_the_blunder_and_lets_me_try_again(page, check_accessibility):
    steps.play(page, "a1", "a2", "b2", "c3", "c1", "b1", "a3")
    press(button(page, "Review"))
    turns = page.get_by_role("group", name="Turning points").get_by_role("button")
    expect(turns).to_have_text(["2. a2??"])
    press(page.locator(".graph"))
    expect(page.get_by_label("Move number")).to_have_value(re.compile("[34]"))
    press(turns)
    expect(page.locator(".remark")).to_contain_text("Best was b2")
    expect(page.locator(".advised")).to_have_attribute("data-square", "b2")
    check_accessibility(page)

    press(button(page, "Try that move again"))
    expect(page.locator(".remark")).to_have_text("Find a better move than a2.")
    steps.play(page, "b2")
    expect(page.locator(".remark")).to_contain_text("b2 is the move that the engine chose.")
    press(button(page, "Back to the reviewed game"))
    expect(page.locator(".move")).to_have_count(7)
    expect(page.locator(".move.blunder")).to_have_text("2 a2??")


def test_a_position_is_set_up_by_hand(page, check_accessibility):
    press(button(page, "Set up a position"))
    dialog = page.get_by_role("dialog")
    for name in ("a1", "b2", "c1"):
        press(square(dialog, name))
    press(button(dialog, "Play"))
    expect(dialog.get_by_role("alert")).not_to_be_empty()
    check_accessibility(page)

    steps.choose(dialog, "Place", "O")
    press(square(dialog, "b2"))
    steps.choose(dialog, "To move", "O")
    press(button(dialog, "Play"))
    expect(status(page)).to_have_text("O to move")
    expect(square(page, "b2")).to_have_accessible_name("b2, O")
    expect(page.locator(".legal")).to_have_count(6)


def test_the_search_view_shows_each_cut(page, check_accessibility):
    steps.play(page, "a1", "b2", "c3", "a2")
    press(button(page, "Search view"))
    words, step = page.locator(".step-words"), page.get_by_role("slider", name="Step")
    expect(words).to_have_text("MAX chooses among 5 moves at the root, with α = -∞ and β = +∞.")  # noqa: RUF001
    press(button(page, "Next step"))
    expect(words).to_contain_text("MIN chooses among 4 moves")
    press(button(page, "Next cut"))
    expect(words).to_contain_text("Cut: ")
    expect(page.locator(".node.cut").first).to_be_attached()
    check_accessibility(page)

    steps.choose(page, "Algorithm", "Minimax")
    expect(button(page, "Next cut")).to_be_disabled()
    step.press("End")
    expect(words).to_contain_text("by the move c2")
    expect(page.get_by_role("dialog")).to_contain_text(f"{1 + 5 + 5 * 4} positions so far")
    steps.choose(page, "Depth", "1")
    expect(step).to_have_attribute("max", "6")
    press(button(page, "Play"))
    expect(step).to_have_value("6")
