import asyncio
import io

import pytest

from plyground import load_game, new_game, player
from plyground.cli.tetris.screen import TetrisScreen
from plyground.play.tetris.session import TetrisSession

PLAY = ("play", "tetris:10x10")


def test_a_pipe_gets_the_whole_game_in_plain_text(run):
    status, out, _ = run(*PLAY, "random", "--seed", 1)
    assert (status, "\x1b" in out) == (0, False)
    assert out.splitlines()[-1].startswith("Game over. Lines: 0. Pieces: ")


def test_the_saved_game_holds_the_dealt_pieces(run, tmp_path):
    file = tmp_path / "game.json"
    *moves, last = run(*PLAY, "dt10", "--pieces", 30, "--json", "--save", file).records
    record = load_game(file)
    assert record.moves[2::2] == [each["move"] for each in moves]
    assert (record.board().position(), last["pieces"]) == (last["position"], 30)
    assert run("analyse", PLAY[1], "--load", file, "--player", "dt10").status == 0


def test_a_person_types_moves_and_resumes(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("I0a\nhint\nt0a\nquit\nI0e\n"))
    done = run(*PLAY, "human", "dt10", "--position", "T I", "--json")
    assert "'I0a' is not legal" in done.err
    assert "Hint: T" in done.err
    assert done.records[-1]["position"].startswith(".#......../###....... I")
    monkeypatch.setattr("sys.stdin", io.StringIO("I0d\n"))
    last = run(*PLAY, "--resume", "--json").records[-1]
    assert (last["pieces"], last["position"][:21]) == (2, ".#......../#######...")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["dt10", "bcts"], "--dealer"),
        (["human", "human"], "who gives the hints"),
        (["dt10", "--dealer", "kind"], "uniform, bag, hostile"),
        (["dt10", "--pieces", "0"], "pieces must be"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, words):
    status, out, err = run(*PLAY, *arguments)
    assert (status, out, words in err) == (2, "", True)


def on_screen(script, chooser="dt10", position="T I", *, plays=False):
    board = new_game(PLAY[1], position=position)
    chooser = player(chooser, board) if isinstance(chooser, str) else chooser
    session = TetrisSession(board, chooser, "bag", 1, plays=plays)
    screen = TetrisScreen(session, "[b]name")

    async def until(condition):
        async with asyncio.timeout(120):
            while not condition():
                await asyncio.sleep(0.01)

    async def main():
        async with screen.run_test(size=(80, 24)) as pilot:
            await script(pilot, session, until)

    asyncio.run(main())
    return screen


@pytest.mark.parametrize("by_keys", [True, False])
def test_keys_and_buttons_drop_and_switch_automatic_mode(by_keys):
    async def script(pilot, session, until):
        async def use(key, button):
            await (pilot.press(key) if by_keys else pilot.click(f"#{button}"))

        def shown():
            return str(pilot.app.query_one("#figures").content)

        await use("space", "drop")
        await until(lambda: "Pieces    1\n" in shown())
        assert "[b]name" in shown()
        await use("plus", "faster")
        await use("A", "auto")
        await until(lambda: session.game.pieces > 4)
        await use("a", "auto")
        await until(lambda: "Automatic off" in shown())
        assert "20 a second" in shown()
        await use("n", "new")
        await until(lambda: "seed 2" in shown() and session.game.pieces == 0)

    on_screen(script)


def test_a_person_steers_and_takes_a_hint():
    async def script(pilot, session, until):
        await pilot.press("up", "right", "right", "left", "space")
        await until(lambda: session.game.pieces == 1)
        assert session.game.state.position_text().startswith("....#...../....##..../....#.....")
        await pilot.press("h", "enter")
        await until(lambda: session.game.pieces == 2)
        assert session.painting.rows[0][:4] == list("IIII")

    on_screen(script, lambda board: "I0a", plays=True)


def test_a_persons_game_ends_only_at_the_second_n():
    async def script(pilot, session, until):
        await pilot.press("space", "n", "space", "n")
        well = pilot.app.query_one("#well")
        await until(lambda: session.game.pieces == 2 and "N again" in well.border_title)
        await pilot.press("n")
        await until(lambda: session.game.pieces == 0)

    on_screen(script, plays=True)


def test_a_players_error_closes_the_screen_and_is_kept():
    async def script(pilot, session, until):
        await pilot.press("h")
        await until(lambda: pilot.app.failure)

    assert isinstance(on_screen(script, lambda board: 1 / 0, plays=True).failure, ZeroDivisionError)
