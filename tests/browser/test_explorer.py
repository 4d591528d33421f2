"""The explorer's panel, and starting from an opening."""

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import button, expect_ply, press

GAME = '[Black "{}"]\n[White "Bo"]\n[Result "{}"]\n\n{} {}\n\n'
GAMES = [("<b>Al</b>", "1-0", "f5 d6 c3"), ("Cy", "0-1", "c4 e3 f4"), ("Di", "1-0", "f5 f6")]


@pytest.mark.parametrize("size", steps.SIZES)
def test_a_file_is_explored_and_one_of_its_games_opened(
    open_page, check_accessibility, tmp_path, size
):
    path = tmp_path / "club.pgn"
    path.write_text("".join(GAME.format(*game, game[1]) for game in GAMES))
    page = open_page(size)
    steps.start(page, "reversi", "One screen")
    press(page.get_by_role("tab", name="Explore"))
    page.locator(".explorer input").set_input_files(path)
    expect(page.locator(".explorer [role=status]")).to_have_text("3 of 3 games in club.pgn")
    press(page.locator(".continuation"))
    expect(page.locator(".continuation strong")).to_have_text(["d6", "f6"])
    expect(page.locator(".continuation .count")).to_have_text(["2", "1"])
    check_accessibility(page)
    press(button(page, "Games with d6"))
    with steps.next_game(page):
        press(page.get_by_role("dialog").get_by_role("button", name="<b>Al</b> v Bo"))
    expect_ply(page, 2)
    expect(page.locator(".move-list")).to_contain_text("Opening: Perpendicular")
    press(page.get_by_role("tab", name="Explore"))
    expect(page.locator(".continuation strong")).to_have_text(["c3", "c5"])


def test_a_game_starts_from_an_opening(open_page):
    page = open_page()
    dialog = steps.open_new_game(page, "reversi", "One screen")
    dialog.get_by_label("Opening").select_option("Tiger")
    press(button(dialog, "Start"))
    expect_ply(page, 5)
    expect(page.locator(".move-list")).to_contain_text("Opening: Tiger")
