"""No game or result is lost on the pages, and they say what happened."""

import re

import pytest
from playwright.sync_api import expect

from plyground.play.model.store import PAGE_SIZE
from tests.browser import steps
from tests.browser.steps import ask, button, expect_ply, press, square, start_by_request, status
from tests.sample_records import record_with_a_pass

X_WINS = "a1 a2 b1 b2 c1"
PEOPLE = ("human", "human")


def my_games(page):
    return ask(page, "GET", "api/games")["games"]


def is_clipped(locator):
    return locator.evaluate_all("all => all.some((it) => it.scrollWidth > it.clientWidth)")


@pytest.fixture
def friends(open_page, new_page):
    """Starts a game between a desktop and a phone."""

    def friends(game="tictactoe", **terms):
        host, guest = open_page(), new_page("phone")
        start_by_request(host, game, "human", "invite", **terms)
        guest.goto(steps.copy(host, "Copy the invitation"))
        expect(host.locator(".player .name")).to_have_text(["You", "Guest"])
        return host, guest

    return friends


def test_a_resignation_stands_through_a_retry_on_a_small_phone(open_page, check_accessibility):
    page = open_page("phone")
    page.set_viewport_size(steps.NARROW)
    start_by_request(page, "tictactoe", *PEOPLE, moves="a1 a2 b2")
    press(button(page, "Resign"))
    press(button(page.get_by_role("dialog"), "Resign"))
    press(button(page, "Review"))
    press(button(page, "2. a2??"))
    press(button(page, "Try that move again"))
    expect(page.locator(".board")).to_be_in_viewport(ratio=1)
    press(square(page, "b2"))
    expect(page.locator(".status")).to_contain_text("The result stands: O resigns. X wins.")
    check_accessibility(page)
    press(button(page, "Back to the result"))
    expect(status(page)).to_have_text("O resigns. X wins.")
    press(button(page, "Undo"))
    press(button(page, "Cancel"))
    assert my_games(page)[0]["outcome"] == "O resigns. X wins."


def test_reset_lists_the_finished_game(open_page):
    page = open_page()
    start_by_request(page, "tictactoe", *PEOPLE, moves=X_WINS)
    press(button(page, "Reset"))
    expect(page.locator(".move-list")).to_have_text("No moves yet.")
    press(page.get_by_role("link", name="My games"))
    expect(page.locator(".standing")).to_have_text(["Your turn", "X wins."])


def test_the_oldest_game_can_be_reached_and_no_name_is_cut_off(open_page, check_accessibility):
    page = open_page("phone")
    page.set_viewport_size(steps.NARROW)
    ask(page, "POST", "api/games", game="morris:twelve", seats=["invite", "human"], name="W" * 40)
    for _ in range(PAGE_SIZE):
        ask(page, "POST", "api/games", game="tictactoe", seats=PEOPLE)
        page.wait_for_timeout(10)  # within the server's limit on the rate
    press(page.get_by_role("link", name="My games"))
    press(button(page, "Show older games (1)"))
    expect(oldest := page.locator(".game-list a").last).to_contain_text("W" * 40)
    assert not is_clipped(oldest.locator("*"))
    assert page.evaluate("document.documentElement.scrollWidth") == steps.NARROW["width"]


def test_the_side_to_move_is_set_up_or_reset_with_the_board(open_page):
    page = open_page()
    start_by_request(page, "tictactoe", *PEOPLE)
    press(button(page, "Set up a position"))
    steps.choose(page, "To move", "O")
    with steps.next_game(page):
        press(button(page.get_by_role("dialog"), "Play"))
    expect(status(page)).to_have_text("O to move")
    press(button(page, "Set up a position"))
    press(button(page, "Usual start"))
    expect(page.get_by_role("radiogroup", name="To move").get_by_label("X")).to_be_checked()


def test_the_first_screen_loads_a_named_games_position_and_seats_any_player(open_page):
    page = open_page()
    press(page.get_by_role("button", name="Load a game"))
    page.get_by_label("Or paste").fill("X----/-O---/-----/-----/-----")
    page.get_by_label("Game", exact=True).select_option("other size")
    for label, number in {"Columns": "5", "Rows": "5", "In a row": ""}.items():
        page.get_by_label(label).fill(number)
    press(button(dialog := page.get_by_role("dialog"), "Load"))
    expect(dialog.get_by_role("alert")).to_contain_text("In a row must be a whole number from 1")
    page.get_by_label("In a row").fill("3")
    press(button(dialog, "Load"))
    expect(page.locator(".about h2")).to_contain_text("3 in a row, 5")
    press(button(page, "Players"))
    steps.choose(page, "X", "More")
    press(button(page, "Change"))
    expect_ply(page, 1)


def test_the_ai_answers_in_a_game_that_is_loaded_from_the_first_screen(open_page):
    page = open_page()
    game = start_by_request(page, "reversi", "human", "greedy", moves="f5", paused=True)
    saved = ask(page, "GET", f"api/games/{game}/file")["text"]
    press(page.get_by_role("link", name="Plyground"))
    press(page.get_by_role("button", name="Load a game"))
    page.get_by_label("Or paste").fill(saved)
    press(button(page.get_by_role("dialog"), "Load"))
    expect_ply(page, 2)
    expect(page.locator(".player .name")).to_have_text(["You", "Greedy"])


def test_a_request_is_seen_from_any_move_with_what_it_leads_to(friends, check_accessibility):
    lost = {"ply": 1, "moves": X_WINS.split()[1:]}
    host, guest = friends(record={"game": "tictactoe", "moves": ["a1", "c3"], "variations": [lost]})
    press(button(guest, "First position"))
    press(host.locator(".variation"))
    expect(request := guest.locator(".proposal")).to_be_in_viewport()
    expect(request.locator("p")).to_have_text(
        "Guest asks to take back 1 move and play a2 b1 b2 c1. That ends the game: X wins."
    )
    press(button(guest, "Show"))
    expect((dialog := guest.get_by_role("dialog")).locator(".piece")).to_have_count(5)
    check_accessibility(guest)
    press(button(dialog, "Decline"))
    expect(dialog).to_have_count(0)
    expect(host.locator(".proposal")).to_have_text("Guest declined your request.")
    expect_ply(host, 2)


def test_a_game_with_a_clock_ends_in_an_agreed_draw(open_page, new_page, check_accessibility):
    host, guest = open_page(), new_page("phone", "dark")
    dialog = steps.open_new_game(host, "reversi", "Friend by link")
    dialog.get_by_label("Play with a clock").check()
    dialog.get_by_label("Minutes each").fill("90")
    press(button(dialog, "Start"))
    guest.goto(steps.copy(host, "Copy the invitation"))
    expect(guest.get_by_role("timer")).to_have_text(["1:30:00", "1:30:00"])
    steps.play(host, "f5")
    expect(guest.get_by_role("timer")).to_have_text(["1:30:00", re.compile(r"^1:2\d:\d\d")])
    press(button(host, "Draw"))
    expect(guest.locator(".proposal")).to_contain_text("Guest offers a draw.")
    check_accessibility(guest)
    press(button(guest, "Accept"))
    for page in (host, guest):
        expect(status(page)).to_have_text("A draw by agreement.")
        expect(page.locator(".clock.running")).to_have_count(0)


def test_a_loss_on_time_stands_once_the_winner_has_left(friends):
    host, guest = friends(clock_seconds=1)
    steps.play(host, "b2")
    expect(status(guest)).to_have_text("O runs out of time. X wins.")
    ask(host, "DELETE", f"api/games/{my_games(host)[0]['id']}")
    expect(guest.locator(".status")).to_contain_text("Guest has left this game")
    for name in ("Undo", "Reset"):
        expect(button(guest, name)).to_be_disabled()


@pytest.mark.parametrize(
    ("game", "target"),
    [("reversi", ".legal"), ("reversi", ".scored button"), ("connectfour", ".legal")],
)
def test_a_slow_click_counts_while_the_analysis_changes(open_page, game, target):
    page = open_page()
    start_by_request(page, game, *PEOPLE)
    press(page.get_by_role("tab", name="Analysis"))
    for ply in range(1, 3):
        summary = page.locator(".analysis .verdict")
        expect(summary).to_contain_text("Depth")
        box = page.evaluate("css => document.querySelector(css).getBoundingClientRect()", target)
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.down()
        expect(summary).not_to_have_text(summary.text_content())
        page.mouse.up()
        expect(page.locator(".move")).to_have_count(ply)


def test_a_double_click_starts_one_game_and_undo_gives_no_error(open_page):
    page = open_page()
    button(steps.open_new_game(page, "tictactoe", "One screen"), "Start").dblclick(delay=60)
    expect(status(page)).to_have_text("X to move")
    assert [game["plies"] for game in my_games(page)] == [0]
    steps.play(page, "a1", "b2", "c3")
    for ply in (1, 0):
        button(page, "Undo").dblclick()
        expect_ply(page, ply)
    expect(page.locator("#toasts")).to_be_empty()


def test_my_pass_is_told_before_and_after_the_ais_next_move(open_page):
    moves = record_with_a_pass().moves
    ply = moves.index("pass")
    page = open_page()
    seats = ["human", "greedy"][:: -1 if ply % 2 else 1]
    start_by_request(page, "reversi", *seats, moves=moves[:ply], paused=True)
    expect(page.locator(".status")).to_contain_text("You had no move, and passed")
    press(button(page, "Resume"))
    expect(page.locator(f"[data-ply='{ply + 2}']")).to_be_attached()
    page.get_by_label("Move number").fill(str(ply + 2))
    expect(page.locator(".status")).to_contain_text("You had no move, and passed")


def test_a_hint_is_the_best_move_of_the_analysis_on_the_screen(open_page):
    page = open_page()
    start_by_request(page, "gomoku", *PEOPLE, moves="h8 h9 g8 g9 f8", think_seconds=0.05)
    press(page.get_by_role("tab", name="Analysis"))
    expect(square(page, "i8").locator(".score")).to_contain_text("L")
    press(button(page, "Hint"))
    expect(page.locator(".advised")).to_have_attribute("data-square", "e8")


def test_a_step_shows_that_the_ai_thinks(open_page):
    page = open_page()
    terms = {"moves": "h8 a1", "paused": True, "think_seconds": 30}
    start_by_request(page, "gomoku", "level:7", "level:7", **terms)
    press(button(page, "Step"))
    expect(page.locator("#status.busy")).to_have_text("Black is thinking")


def test_on_a_phone_held_sideways_the_board_covers_no_tool(open_page):
    page = open_page("phone")
    page.set_viewport_size(steps.SIDEWAYS)
    start_by_request(page, "reversi", *PEOPLE)
    for tool in page.locator(".tools .button:visible").all():
        tool.scroll_into_view_if_needed()
        board = page.locator(".stage").bounding_box()
        assert tool.bounding_box()["x"] >= board["x"] + board["width"]
    expect(page.locator(".board")).to_be_in_viewport(ratio=0.9)


def test_a_mistyped_address_is_refused_in_our_own_words(open_page):
    page = open_page(at="#/new/%E0%A4%A")
    expect(page.locator(".dead-end")).to_contain_text("There is no game")
