"""The exported app on a phone: installed once, used offline, and put through faults."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from plyground.export.site import write_service_worker
from tests.browser import steps
from tests.browser.conftest import FLAGS
from tests.browser.hosting import Host
from tests.browser.steps import PATIENCE_MS, SIZES, ask, button, expect_ply, press, status
from tests.browser.steps import start_by_request as start
from tests.exported import whole_app

RESULT = re.compile("wins|[Dd]raw")
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange"));
}"""
STORED_CHANGES = """(id) => new Promise((resolve) => {
  indexedDB.open(`plyground ${location.pathname}`).onsuccess = ({target: {result}}) => {
    const row = result.transaction("rows").objectStore("rows").get(id);
    row.onsuccess = () => resolve(JSON.parse(row.result)[0].version);
  };
})"""
NOTE_PROMPT = (
    "() => { BeforeInstallPromptEvent.prototype.prompt = () => { window.wasAsked = true } }"
)
UPDATE = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker?.state === "installing") await new Promise((next) => (worker.onstatechange = next));
  return worker?.state ?? "redundant";
}"""


def notice(page):
    return page.locator("#connection")


@pytest.fixture(scope="module")
def installed(browser, tmp_path_factory):
    """A browser that has loaded the app once and then lost its host, with what it found then."""
    host = Host(whole_app(tmp_path_factory))
    # Chromium installs nothing from the private windows that the other tests use.
    context = browser.browser_type.launch_persistent_context(
        tmp_path_factory.mktemp("profile"),
        executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
        args=FLAGS,
        reduced_motion="reduce",
        **SIZES["phone"],
    )
    context.set_default_timeout(PATIENCE_MS)
    page, complaints = context.pages[0], []
    context.on("console", lambda line: line.type != "log" and complaints.append(line.text))
    context.on("weberror", lambda failure: complaints.append(failure.error.stack))
    page.goto(host.url)
    ask(page, "GET", "api/games")
    obstacles = context.new_cdp_session(page).send("Page.getInstallabilityErrors")
    host.stop()
    context.set_offline(True)
    page.reload()
    yield page, host, obstacles, complaints
    context.close()


@pytest.fixture
def offline(installed):
    """The first screen. Nothing may complain, and so no kernel may be missing."""
    page, host, _, complaints = installed
    page.goto(f"{host.url}#/")
    yield page
    found, complaints[:] = complaints.copy(), []
    assert found == []


@pytest.fixture
def host(tmp_path_factory):
    host = Host(whole_app(tmp_path_factory))
    yield host
    host.stop()


def test_it_is_installable_and_shows_nothing_that_needs_a_server(installed, offline):
    _, host, obstacles, _ = installed
    assert obstacles == {"installabilityErrors": []}
    assert host.asked.count("engine/pyodide.asm.wasm") == 1
    expect(offline.get_by_role("button", name="Two players")).to_be_visible()
    expect(offline.get_by_role("button", name="Invite a friend")).to_have_count(0)


@pytest.mark.parametrize("title", ["Reversi", "Tic-tac-toe", "Gomoku", "Morris", "Connect Four"])
def test_each_game_is_played_to_its_end_offline(offline, title):
    press(offline.get_by_role("link", name=re.compile(f"Play .*{title}")))
    expect(status(offline)).to_have_text("Your turn")
    assert RESULT.search(steps.play_to_the_end(offline))
    expect(offline.locator(".status")).to_contain_text("Your rating")


def test_tetris_is_played_to_its_end_offline(offline):
    press(offline.get_by_role("link", name="Play Tetris"))
    for count in (1, 2):
        press(button(offline, "Drop"))
        expect(offline.locator("[data-figure='Pieces'] dd")).to_have_text(str(count))
    expect(offline.locator(".candidate")).to_have_count(5)
    offline.get_by_label("Algorithm").select_option("dellacherie")
    offline.get_by_label("Board").select_option("tetris:10x10")
    offline.get_by_label("Dealer").select_option("hostile")
    offline.get_by_label("Speed").press("End")
    press(button(offline, "Auto"))
    expect(offline.locator(".verdict")).to_contain_text("Game over")


def test_the_engine_plays_itself_and_the_game_is_studied_offline(offline):
    start(offline, "reversi:6", "level:7", "level:5", think_seconds=0.05, pace_seconds=0)
    expect(status(offline)).to_have_text(RESULT)
    start(offline, "tictactoe", "human", "human")
    steps.play(offline, "a1")
    press(offline.get_by_role("tab", name="Analysis"))
    expect(offline.locator(".score", has_text="L")).to_have_count(7)
    press(offline.get_by_role("tab", name="Moves"))
    press(button(offline, "Hint"))
    expect(offline.locator("#spoken")).to_contain_text("Hint: b2")
    press(button(offline, "Search view"))
    expect(offline.locator(".step-words")).to_contain_text("among 8 moves")
    press(button(offline, "Close"))
    steps.play(offline, "a2", "b2", "c3", "c1", "b1", "a3")
    press(button(offline, "Review"))
    turns = offline.get_by_role("group", name="Turning points").get_by_role("button")
    expect(turns).to_have_text(["2. a2??"])


def test_a_saved_file_opens_on_the_desktop_and_back(offline, run, tmp_path):
    start(offline, "reversi", "human", "human", moves="f5 d6 c3")
    press(button(offline, "Save"))
    with offline.expect_download() as download:
        press(button(offline, "Download"))
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    press(button(offline, "Close"))
    assert run("convert", file, "--json").records[0]["moves"] == ["f5", "d6", "c3"]
    text = run("convert", file, "--to", "ggf").out
    assert ask(offline, "POST", "api/files", text=text * 150)["count"] == 150
    game, sgf = (
        ask(offline, "POST", "api/games", game="reversi"),
        run("convert", file, "--to", "sgf").out,
    )
    (row,) = ask(offline, "POST", f"api/games/{game['id']}/explore", text=sgf * 1200)["moves"]
    assert (row["move"], row["games"]) == ("f5", 1200)
    assert len(ask(offline, "GET", "api/catalog/reversi/opening", name="balanced")["moves"]) == 8
    steps.load_text(offline, text)
    expect_ply(offline, 3)


def test_a_search_takes_a_new_time_and_lets_other_work_run(offline):
    game = start(offline, "gomoku", "human", "level:7", moves="h8 a1", think_seconds=30)
    path = f"api/games/{game}"
    ask(offline, "POST", f"{path}/move", move="o15", step=ask(offline, "GET", path)["step"])
    expect(status(offline)).to_contain_text("thinking")
    # Had the engine kept the thread, these would be answered only after its move.
    assert ask(offline, "GET", f"{path}/analysis", ply=2, seconds=0.2)["done"]
    assert ask(offline, "POST", f"{path}/settings", think_seconds=0.05)["ply"] == 3
    expect_ply(offline, 4)


def test_nothing_runs_while_the_page_is_hidden(offline):
    game = start(offline, "morris", "random", "random", pace_seconds=0.3)
    expect(offline.locator(".move").first).to_be_attached()
    offline.evaluate(HIDE, True)
    before = offline.evaluate(STORED_CHANGES, game)
    offline.wait_for_timeout(2500)
    hidden = offline.evaluate(STORED_CHANGES, game)
    offline.evaluate(HIDE, False)
    # A move may have been on its way.
    assert hidden - before <= 2
    expect(offline.locator(f"[data-ply='{hidden + 1}']")).to_be_attached()


def test_closing_the_page_while_the_ai_thinks_loses_no_move(offline):
    game = start(offline, "reversi", "human", "level:7", moves="f5 f4 e3 f6", think_seconds=30)
    steps.play(offline, "d3")
    offline.reload()
    expect(offline.locator("[data-ply='5']")).to_contain_text("d3")
    ask(offline, "POST", f"api/games/{game}/settings", think_seconds=0.05)
    expect_ply(offline, 6)


def test_a_second_window_takes_over_and_gives_back(offline):
    start(offline, "tictactoe", "human", "human")
    other = offline.context.new_page()
    other.goto(offline.url)
    steps.play(other, "a1")
    expect(notice(offline)).to_contain_text("another window")
    other.close()
    ask(offline, "GET", "api/games")
    expect_ply(offline, 1)


def test_a_first_load_that_is_cut_off_shows_a_board_and_recovers(new_page, host):
    host.cut_off.add("engine/packages.zip")
    page = new_page("phone")
    page.goto(host.url)
    press(page.get_by_role("link", name="Play Reversi"))
    expect(notice(page)).to_contain_text("cut off")
    expect(page.locator(".piece")).to_have_count(4)

    host.cut_off.clear()
    page.reload()
    expect(status(page)).to_have_text("Your turn")
    assert host.asked.count("engine/pyodide.asm.wasm") == 1
    page.errors.clear()


def test_a_file_that_the_host_has_altered_or_lacks_is_named(new_page, host, tmp_path):
    host.app = shutil.copytree(host.app, tmp_path / "altered")
    page_file = host.app / "index.html"
    page_file.write_text(page_file.read_text() + "<!-- added by the host -->")
    page = new_page("phone")
    page.goto(host.url)
    expect(notice(page)).to_contain_text("The host has altered index.html")
    page_file.unlink()
    expect(notice(page)).to_contain_text("The host does not give index.html")
    page.errors.clear()


def test_an_update_arrives_whole_or_not_at_all_and_keeps_the_games(new_page, host, tmp_path):
    page = new_page("phone")
    page.goto(host.url)
    start(page, "tictactoe", "human", "human", moves="b2")

    def version():
        return page.evaluate("[window.first, window.second]")

    host.app = shutil.copytree(host.app, tmp_path / "update")
    for name, mark in {"js/theme.js": "first", "js/main.js": "second"}.items():
        (host.app / name).write_text(f"window.{mark} = 2;\n{(host.app / name).read_text()}")
    write_service_worker(host.app)
    host.cut_off.add("js/main.js")
    host.asked.clear()
    assert page.evaluate(UPDATE) == "redundant"
    page.reload()
    expect_ply(page, 1)
    assert version() == [None, None]

    host.cut_off.clear()
    # The first of these may join the look that the page took while the file was cut off.
    assert any(page.evaluate(UPDATE) == "installed" for _ in range(3))
    assert version() == [None, None]
    other = page.context.new_page()
    other.goto(host.url)
    assert other.evaluate("[window.first, window.second]") == [2, 2]
    page.wait_for_function("window.second")
    other.close()
    page.reload()
    assert version() == [2, 2]
    assert [game["plies"] for game in ask(page, "GET", "api/games")["games"]] == [1]
    assert set(host.asked) == {"service-worker.js", "js/theme.js", "js/main.js"}
    page.errors.clear()


def test_the_browsers_offer_to_install_becomes_a_button(offline):
    offline.evaluate(NOTE_PROMPT)
    expect(button(offline, "Install")).to_be_visible()
    assert (
        offline.evaluate("document.documentElement.scrollWidth") == offline.viewport_size["width"]
    )
    press(button(offline, "Install"))
    assert offline.evaluate("window.wasAsked")


def test_full_storage_is_reported_and_the_game_can_be_saved(new_page, host):
    page = new_page("phone")
    quota = {"origin": host.origin, "quotaSize": 1}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    host.knows_webassembly = True
    page.goto(host.url)
    start(page, "tictactoe", "human", "human")
    steps.play(page, "b2")
    expect(notice(page)).to_contain_text("save it as a file")
    press(button(page, "Save"))
    with page.expect_download() as download:
        press(button(page, "Download"))
    assert "b2" in json.dumps(json.loads(download.value.path().read_text())["moves"])
    page.errors.clear()
