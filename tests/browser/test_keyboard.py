"""The pages without a pointer, and what a screen reader is told."""

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import square, status

MOST_TABS = 40


def tab_to(page, target):
    expect(target.first).to_be_attached()
    for _ in range(MOST_TABS):
        page.keyboard.press("Tab")
        if target.and_(page.locator(":focus")).count():
            return
    raise AssertionError(f"the Tab key never reaches {target}")


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def test_a_game_from_the_first_screen(open_page):
    page = open_page()
    tab_to(page, page.get_by_role("link", name="Play Reversi"))
    keys(page, "Enter")
    expect(status(page)).to_have_text("Your turn")
    tab_to(page, page.get_by_role("gridcell"))
    expect(square(page, "d4")).to_be_focused()
    keys(page, "ArrowUp", "Enter")
    expect(page.locator(".move")).to_have_count(2)
    expect(square(page, "d3")).to_be_focused()
    spoken = page.get_by_role("log")
    expect(spoken).to_contain_text("Black d3")
    expect(spoken).to_contain_text("1 disc flipped. Black 3, White 3. Your turn")

    keys(page, "u")
    steps.expect_ply(page, 0)
    keys(page, "h")
    expect(spoken).to_contain_text("Hint: ")


def test_arrows_follow_the_morris_board(open_page):
    page = open_page()
    steps.start(page, "morris", "One screen")
    square(page, "a7").focus()
    for arrow, name in [("Right", "d7"), ("Down", "d6"), ("Down", "d5"), ("Down", "d3")]:
        keys(page, f"Arrow{arrow}")
        expect(square(page, name)).to_be_focused()
    keys(page, "Space")
    expect(square(page, "d3")).to_have_accessible_name("d3, White, last move")


def test_moves_can_be_typed(open_page):
    page = open_page()
    steps.start(page, "tictactoe", "One screen")
    box = page.get_by_label("Type a move")
    for move in ("B2", "a1"):
        box.fill(move)
        keys(page, "Enter")
        expect(box).to_be_empty()
    box.fill("b2")
    keys(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("b2")
    expect(page.locator(".move")).to_have_text(["1 b2", "2 a1"])


def test_a_users_game_keeps_the_focus_among_its_buttons(open_page):
    page = open_page()
    page.get_by_role("link", name="Play Nim").press("Enter")
    expect(status(page)).to_have_text("Your turn")
    tab_to(page, page.locator("[data-move='2']"))
    keys(page, "Enter")
    expect(page.locator(".move")).to_have_count(2)
    expect(status(page)).to_have_text("Your turn")
    expect(page.locator("[data-move='2']")).to_be_focused()
