"""Saving and loading, by file and by paste."""

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import button, expect_ply, press

MOVES = ["1 f5", "2 d6", "3 c3"]
PGN = """[Event "{}"]\n[Black "{}"]\n[White "{}"]\n[Result "*"]\n\n1. F5 {} *\n\n"""


def upload(page, *files):
    press(button(page, "Load"))
    page.get_by_label("Choose a file").set_input_files(files)


@pytest.mark.parametrize("size", steps.SIZES)
def test_each_format_is_saved_and_loaded_again(open_page, check_accessibility, tmp_path, size):
    page = open_page(size)
    steps.start(page, "reversi", "One screen")
    steps.play(page, "f5", "d6", "c3")
    press(button(page, "Save"))
    options = page.get_by_label("Format").locator("option")
    formats = options.evaluate_all("all => all.map(option => option.value)")
    assert {"json", "pgn", "ggf", "obf", "position"} <= set(formats)
    check_accessibility(page)
    press(button(page, "Close"))

    for name in formats:
        press(button(page, "Save"))
        page.get_by_label("Format").select_option(name)
        with page.expect_download() as download:
            press(button(page, "Download"))
        download.value.save_as(file := tmp_path / download.value.suggested_filename)
        press(button(page, "Close"))
        with steps.next_game(page):
            upload(page, file)
        expect(page.locator(".points")).to_have_text(["5", "2"])
        expect(page.locator(".move")).to_have_text([] if name in ("obf", "position") else MOVES)
        with steps.next_game(page):
            page.go_back()
        expect_ply(page, 3)


def test_a_position_is_copied_and_pasted(open_page):
    page = open_page()
    steps.start(page, "tictactoe", "One screen")
    steps.play(page, "a1", "c1", "b2")
    press(button(page, "Previous move"))
    expect(page.locator(".piece")).to_have_count(2)
    press(button(page, "Save"))
    page.get_by_label("Format").select_option("position")
    text = steps.copy(page, "Copy")
    assert text.strip() == "X-O/---/---"
    press(button(page, "Close"))
    steps.load_text(page, text)
    expect_ply(page, 0)
    expect(page.locator(".piece")).to_have_count(2)


@pytest.mark.parametrize("size", steps.SIZES)
def test_many_games_open_as_a_list_to_search(open_page, check_accessibility, tmp_path, size):
    games = [("Club", "First", "Second", "D6"), ("Coupe d'été", "<b>Third</b>", "Fourth", "F6")]
    (file := tmp_path / "games.pgn").write_text("".join(PGN.format(*it) for it in games), "utf-8")
    page = open_page(size)
    steps.start(page, "reversi", "One screen")
    upload(page, file)
    found = page.locator(".found button")
    expect(found).to_have_count(2)
    check_accessibility(page)
    page.get_by_role("searchbox").fill("ETE third")
    expect(found).to_have_count(1)
    press(found)
    expect(page.locator(".move")).to_have_text(["1 f5", "2 f6"])
    expect(page.locator(".player .name")).to_have_text(["<b>Third</b>", "Fourth"])


def test_an_older_file_is_read_in_its_encoding(open_page, tmp_path):
    (file := tmp_path / "old.pgn").write_text(
        PGN.format("Club", "Première", "Second", "D6"), "cp1252"
    )
    page = open_page()
    press(page.get_by_role("button", name="Load a game"))
    press(page.get_by_text("An older file?"))
    page.get_by_label("Encoding").select_option("cp1252")
    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.locator(".player .name")).to_have_text(["Première", "Second"])


def test_a_refused_file_leaves_the_game_as_it_was(open_page, tmp_path):
    page = open_page()
    steps.start(page, "reversi", "One screen")
    steps.play(page, "f5")
    address, alert = page.url, page.get_by_role("dialog").get_by_role("alert")
    (file := tmp_path / "large.pgn").write_bytes(b" " * 3_000_000)
    upload(page, file)
    expect(alert).to_contain_text("too large")
    page.get_by_label("Or paste").fill("f5 a1")
    press(button(page.get_by_role("dialog"), "Load"))
    expect(alert).to_contain_text("a1")
    press(button(page, "Close"))
    assert page.url == address
    expect_ply(page, 1)
