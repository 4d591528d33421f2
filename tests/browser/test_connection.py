"""Several browsers in one game, and what happens when the page or the server goes away."""

import re

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.running import Server
from tests.browser.steps import button, expect_ply, press, square, status

LOST_SERVER = re.compile("net::ERR_|WebSocket connection|status of 503")
NAME = "<img src=x> & co"
# Its first search waits for a file, as another game's waits for the compiler.
SLOW_TO_START = """
import pathlib, time
from typing import NamedTuple
from plyground import game

@game
class Slow(NamedTuple):
    stones: int = 40
    turn: int = 0

    def player(self): return self.turn
    def actions(self): return [1, 2][: self.stones]
    def result(self, take): return Slow(self.stones - take, 1 - self.turn)
    def terminal(self): return self.stones == 0
    def utility(self, player): return -1 if player == self.turn else 1

    def evaluate(self, player):
        while not pathlib.Path(__file__).with_name("ready").exists():
            time.sleep(0.1)
        return 0
"""


def test_two_browsers_play_and_a_third_watches(open_page, new_page):
    host, guest, watcher = open_page(), new_page("phone"), new_page()
    dialog = steps.open_new_game(host, "tictactoe", "Friend by link")
    dialog.get_by_label("Your name").fill(NAME)
    press(button(dialog, "Start"))
    guest.goto(invitation := steps.copy(host, "Copy the invitation"))
    expect(guest.locator(".player .name")).to_have_text([NAME, "You"])
    expect(status(host)).to_have_text("Your turn")
    press(button(guest, "Your name"))
    guest.get_by_label("Name", exact=True).fill("Second")
    press(button(guest, "Change"))
    expect(host.locator(".player .name")).to_have_text([NAME, "Second"])
    assert steps.copy(host, "Link for watching") == guest.url

    watcher.goto(invitation)
    expect(watcher.get_by_role("alert")).to_contain_text("taken")
    expect(watcher.locator(".status")).to_contain_text("You are watching")
    expect(button(watcher, "Undo")).to_have_count(0)
    for page in (guest, watcher):
        press(square(page, "c3"))

    for ply, move in enumerate(["a1", "a2", "b1", "b2", "c1"]):
        expect_ply(player := (host, guest)[ply % 2], ply)
        steps.play(player, move)
    for page in (host, guest, watcher):
        expect(status(page)).to_contain_text("X wins")
        expect_ply(page, 5)

    press(button(guest, "Rematch"))
    press(button(host, "Go to the rematch"))
    expect(status(guest)).to_have_text("Your turn")
    steps.play(guest, "b2")
    expect(square(host, "b2")).to_have_accessible_name("b2, X, last move")


def test_going_back_in_a_friends_game_needs_consent(open_page, new_page, check_accessibility):
    host, guest = open_page(), new_page("phone")
    press(button(steps.open_new_game(host, "tictactoe", "Friend by link"), "Start"))
    guest.goto(steps.copy(host, "Copy the invitation"))
    expect(status(guest)).to_have_text("X to move")
    steps.play(host, "b2")
    expect_ply(guest, 1)
    steps.play(guest, "a1")
    expect_ply(host, 2)
    for page, answer in ((guest, "Decline"), (host, "Withdraw")):
        press(button(host, "Reset"))
        expect(guest.locator(".proposal")).to_contain_text("Guest asks to start again.")
        press(button(page, answer))
        expect(button(host, "Withdraw")).to_have_count(0)
        expect_ply(host, 2)

    press(button(guest, "Undo"))
    expect(guest.locator(".proposal")).to_contain_text("You asked to take back 1 move.")
    check_accessibility(guest)
    press(button(host, "Allow"))
    for page in (host, guest):
        expect_ply(page, 1)


def test_a_cold_start_says_why_the_first_move_takes_long(new_page, tmp_path, monkeypatch):
    (rules := tmp_path / "slow.py").write_text(SLOW_TO_START)
    monkeypatch.setenv("PLYGROUND_NO_COMPILE", "1")
    page = new_page("phone")
    with Server(tmp_path, rules) as server:
        page.goto(server.url)
        press(page.get_by_role("link", name="Play Slow"))
        expect(page.locator(".status")).to_contain_text("The first time")
        press(page.locator("[data-move='1']"))
        expect(status(page)).to_contain_text("thinking")
        expect(page.locator(".status")).to_contain_text("The first time")
        (tmp_path / "ready").touch()
        expect_ply(page, 2)
        expect(page.locator(".status")).not_to_contain_text("The first time")
        page.close()


def test_the_first_screen_leads_back_to_an_unfinished_game(open_page, check_accessibility):
    page = open_page("phone")
    steps.start(page, "tictactoe", "One screen")
    press(button(page, "How to play"))
    expect(page.get_by_role("dialog")).to_contain_text("Take turns")
    press(button(page, "Close"))
    steps.play(page, "a1", "a2", "b1", "b2")
    expect(button(page, "How to play")).to_have_count(0)
    press(page.get_by_role("link", name="Plyground"))
    expect(way_back := page.get_by_role("link", name="Continue Tic-tac-toe")).to_be_in_viewport()
    check_accessibility(page)
    press(way_back)
    steps.play(page, "c1")
    press(page.get_by_role("link", name="Plyground"))
    expect(page.get_by_role("heading", name="Pick a game")).to_be_visible()
    expect(way_back).to_have_count(0)


def test_a_reload_keeps_the_game(open_page):
    page = open_page()
    steps.start(page, level=1)
    steps.play(page, "f5")
    page.reload()
    expect_ply(page, 2)
    expect(status(page)).to_have_text("Your turn")


def test_the_page_says_when_it_is_offline_and_reconnects(new_page, tmp_path):
    page = new_page("phone")
    with Server(tmp_path) as server:
        page.goto(server.url)
        steps.start(page, "tictactoe", level=1)
        server.stop()
        expect(page.locator("#connection")).to_contain_text("Offline")
        press(square(page, "b2"))
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        expect_ply(page, 0)

        server.start()
        expect(page.locator("#connection")).to_be_empty()
        steps.play(page, "b2")
        expect_ply(page, 2)
        page.close()
    # Chromium itself logs each try that finds no server.
    page.errors[:] = [error for error in page.errors if not LOST_SERVER.search(error)]


def test_a_wrong_address_says_so(open_page, check_accessibility):
    page = open_page(at="#/game/nothing")
    expect(page.get_by_role("heading", name="This page cannot be shown")).to_be_visible()
    check_accessibility(page)
    press(page.get_by_role("link", name="Choose a game"))
    expect(page.get_by_role("heading", name="Pick a game")).to_be_visible()


def test_all_comes_from_our_own_host_with_a_manifest(new_page, server):
    page, addresses = new_page("phone"), []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(server.url)
    steps.start(page, level=1)
    assert [address for address in addresses if not address.startswith(server.url)] == []

    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    icons = manifest["manifest"]["icons"]
    assert {"192x192", "512x512"} <= {icon["sizes"] for icon in icons}
    assert all(page.evaluate("url => fetch(url).then(it => it.ok)", icon["url"]) for icon in icons)
