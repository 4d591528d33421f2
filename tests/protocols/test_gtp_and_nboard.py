import contextlib
import os
import queue
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import plyground
from plyground import InputError, new_game, play_game
from plyground.games.reversi import ReversiDeclaration, nboard
from plyground.games.reversi.formats.ggf import write_game
from plyground.records import replay
from plyground.search.engine import Engine
from tests.sample_records import random_record, record_with_a_pass

RHINO = Path("/usr/games/gtp-rhino")
GAME = record_with_a_pass()
BEFORE_PASS = GAME.moves.index("pass")
PATIENCE = 120
needs_rhino = pytest.mark.skipif(not RHINO.exists(), reason="install the package grhino")


def converse(protocol, *lines, player="engine,depth=2"):
    answers = []
    chosen = plyground.player(player) if isinstance(player, str) else player
    ReversiDeclaration.protocols[protocol].serve(chosen, lines, answers.append)
    return [answer.strip() for answer in answers]


def set_game(plies, **tags):
    record = random_record(0, plies=0)
    record.moves, record.tags = GAME.moves[:plies], tags
    return f"set game {write_game(record)}"


def starting(word, answers):
    return [answer.split()[1:] for answer in answers if answer.startswith(f"{word} ")]


class Timed(Engine):
    """Keeps the limits that it is given, and does not wait them out."""

    def analysis(self, board, limit=None, **options):
        self.given, self.last_start_given = limit, self.last_start
        return super().analysis(board, plyground.Limit(depth=1), **options)

    def analyse(self, board, limit=None, **options):
        return list(self.analysis(board, limit, **options))[-1]

    def choose(self, board, **options):
        return self.analyse(board, self.limit, **options)


def test_nboard_hints_and_moves_without_changing_the_board():
    answers = converse(
        "nboard", "nboard 2", "set depth 3", set_game(0), "move F5/0.5/1", "hint 2", "what", "go"
    )
    expected = plyground.analyse(new_game("reversi", moves="f5"), depth=3, every_move=True)
    hints = [row for row in starting("search", answers) if row[3] == "3"][:2]
    assert [float(row[1]) for row in hints] == [round(m.score, 2) for m in expected.moves[:2]]
    assert answers[0] == "set myname Plyground"
    assert answers[-1][:6] in ("=== D6", "=== F6", "=== F4")
    assert converse("nboard", "ping 7", "learn", "quit", "ping 8") == ["pong 7", "learned"]


def test_nboard_passes_solves_and_survives_bad_input():
    assert converse("nboard", set_game(BEFORE_PASS), "go")[-1].startswith("=== PA/")
    *_, last = starting("search", converse("nboard", "set depth 6", set_game(-8), "hint 1"))
    assert (float(last[1]), last[3]) == (
        plyground.solve(GAME.board(len(GAME.moves) - 8)).value,
        "100%",
    )
    answers = converse("nboard", "move A1", "set game (;GM[", "set depth x", "F5", "go")
    assert [answer.split()[1] for answer in answers[:3]] == ["move:", "set", "set"]
    assert answers[-1][:6] in ("=== D6", "=== F6", "=== F4")


def test_nboard_analyses_every_position_of_a_game():
    rows = starting("analysis", converse("nboard", set_game(4), "analyze"))
    assert [row[0] for row in rows] == ["4", "3", "2", "1", "0"]


def test_nboard_compiles_nothing_once_it_has_answered_a_ping(monkeypatch):
    monkeypatch.setattr(replay, "_plies_seen", 0)
    monkeypatch.setattr(replay, "_kernels", {})
    converse("nboard", "ping 1")
    monkeypatch.setattr(replay, "compiled", lambda *_: pytest.fail("it compiled"))
    assert converse("nboard", *[set_game(50)] * 100, "ping 2") == ["pong 2"]


def test_both_servers_keep_to_their_clocks():
    engine = Timed()
    converse("nboard", set_game(0, Clock="1:00"), "go", player=engine)
    assert 1 < engine.last_start_given < 4
    assert engine.last_start_given < engine.given.time < 10
    converse("nboard", set_game(0, Clock="1:00"), "move F5//59", "move D6", "go", player=engine)
    assert engine.given.time < 0.1
    converse("gtp", "time_settings 0 10 5", "genmove b", player=engine)
    assert 1.5 < engine.given.time < 2
    converse("gtp", "time_settings 600 0 0", "time_left b 1 0", "genmove b", player=engine)
    assert engine.given.time < 0.1
    converse("gtp", "time_settings 0 1 0", "genmove b", player=engine)
    assert engine.given == engine.limit
    durations = ["45", "15:00//02:00", "1:02:03", "1.00:00:01", ""]
    assert list(map(nboard.read_duration, durations)) == [45, 900, 3723, 86401, 0]


@pytest.mark.parametrize(
    ("protocol", "start", "stop", "answer"),
    [
        ("nboard", "hint 3", "ping 1", "pong 1"),
        ("nboard", "go", "ping 1", "pong 1"),
        ("gtp", "genmove b", "# interrupt", "= "),
    ],
)
def test_an_endless_search_is_interrupted(protocol, start, stop, answer):
    lines, answers = queue.Queue(), queue.Queue()
    arguments = (Engine(depth=50, book="off"), iter(lines.get, None), answers.put)
    threading.Thread(
        target=ReversiDeclaration.protocols[protocol].serve, args=arguments, daemon=True
    ).start()
    lines.put(start)
    time.sleep(0.1)
    lines.put(stop)
    lines.put(None)
    heard = iter(lambda: answers.get(timeout=PATIENCE), None)
    assert any(line.startswith(answer) for line in heard)


def test_gtp_by_its_specification():
    exchanges = [
        ("1 protocol_version", "=1 2"),
        ("\tknown_command  undo # remark\r", "= true"),
        ("known_command fly", "= false"),
        ("7 fly", "?7 unknown command"),
        ("boardsize 19", "? unacceptable size"),
        ("boardsize eight", "? syntax error"),
        ("komi 6.5", "="),
        ("undo", "? cannot undo"),
        ("play white f5", "? illegal move"),
        ("play black a1", "? illegal move"),
        ("play black pass", "? illegal move"),
        ("play green f5", "? syntax error"),
        ("play black", "? syntax error"),
        ("play BLACK F5", "="),
        ("final_score", "? cannot score"),
        ("undo", "="),
        ("showboard", f"= \n{new_game('reversi')}"),
        ("boardsize 6", "="),
        ("showboard", f"= \n{new_game('reversi:6')}"),
        ("quit", "="),
    ]
    commands, answers = zip(*exchanges, strict=True)
    assert converse("gtp", "", "# nothing", *commands, "name") == list(answers)


@pytest.mark.parametrize("sends_passes", [True, False])
def test_gtp_follows_a_game_with_or_without_its_passes(sends_passes):
    plays = [f"play {'bw'[ply % 2]} {move}" for ply, move in enumerate(GAME.moves)]
    plays = [play for play in plays if sends_passes or "pass" not in play]
    *answers, score = converse("gtp", *plays, "final_score")
    assert set(answers) == {"="}
    assert score == f"= {'BW'[GAME.result < 0]}+{abs(GAME.result)}"
    passer = "bw"[BEFORE_PASS % 2]
    assert converse("gtp", *plays[:BEFORE_PASS], f"genmove {passer}")[-1] == "= pass"


def test_a_server_compiles_after_its_greeting_and_before_its_first_move():
    class Slow:
        def warm_up(self, board):
            events.append("compiling")

    events = []
    ReversiDeclaration.protocols["gtp"].serve(
        Slow(), ["1 name", "clear_board", "clear_board"], events.append
    )
    assert events == ["=1 Plyground\n", "compiling", "= \n", "= \n"]


def test_gtp_counts_komi_in_the_score():
    plays = [f"play {'bw'[ply % 2]} {move}" for ply, move in enumerate(GAME.moves)]
    komis = [GAME.result - 2.5, GAME.result, GAME.result + 7, "nan"]
    scoring = [line for komi in komis for line in (f"komi {komi}", "final_score")]
    assert converse("gtp", *plays, *scoring)[-7::2] == ["= B+2.5", "= 0", "= W+7", "= W+7"]


def test_gtp_generates_a_move_for_either_colour_and_takes_it_back():
    move, _, again = converse("gtp", "genmove w", "undo", "play b f5")
    assert move in ("= C5", "= D6", "= E3", "= F4")
    assert again == "="


def test_gtp_counts_the_first_move_of_overtime():
    engine = Timed()
    converse("gtp", "time_settings 0 1000 2", "genmove b", "genmove w", "genmove b", player=engine)
    assert engine.given.time > 750


def test_the_command_keeps_its_answers_clear_of_stray_input_and_output(spawn, tmp_path):
    (tmp_path / "mine.py").write_text("def choose(board):\n    print('hm')\n    return 'f5'")
    typed = f"1 na\rme\r\n2 genmove b\n3 name #{'x' * (3 << 20)}\n"
    options = ("--protocol", "gtp", "--player", f"{tmp_path}/mine.py:choose")
    done = spawn("engine", *options, typed=typed)
    assert done == (0, "=1 Plyground\n\n=2 F5\n\n=3 Plyground\n\n", "hm\n")


def scripted(protocol, move, log):
    """An engine that agrees to everything, and has only one answer for a move."""
    cases = {
        "gtp": f"genmove) echo '= {move}';; *) echo =;; esac; echo",
        "nboard": f"nboard) echo status;; ping) echo pong $rest;; go) echo === {move};; esac",
    }
    script = f"while read word rest; do case $word in {cases[protocol]}; done"
    return f"{protocol}:{shlex.join(['sh', '-c', script])},log={log}"


def sent(log):
    return [line.partition(" > ")[2] for line in log.read_text().splitlines() if " > " in line]


@pytest.mark.parametrize("plies", [2, 3, 21])
@pytest.mark.parametrize(("left", "increment"), [(0.4, 0), (9.6, 0.1), (75.25, 2)])
def test_an_nboard_engine_can_work_out_its_exact_clock(tmp_path, plies, left, increment):
    spec = scripted("nboard", GAME.moves[plies], tmp_path / "log")
    with contextlib.closing(plyground.player(spec)) as outsider:
        outsider.set_clock(left, increment)
        outsider(GAME.board(plies))
    (game,) = (line for line in sent(tmp_path / "log") if line.startswith("set game"))
    main, added = (*re.findall(r"(\d+):(\d\d)", game), (0, 0))[:2]
    times = re.findall(rf"(?<=\]){'BW'[plies % 2]}\[..(?://(.*?))?\]", game)
    spent = sum(float(each or 0) - int(added[1]) for each in times)
    assert 60 * int(main[0]) + int(main[1]) - spent == pytest.approx(left, abs=0.001)
    assert int(added[1]) == int(increment)


@pytest.mark.parametrize(("seconds", "setting"), [(0.1, "1 10"), (1.5, "3 2"), (0.7, "7 10")])
def test_a_gtp_engine_is_told_its_komi_and_its_exact_time(tmp_path, seconds, setting):
    spec = f"{scripted('gtp', 'F5', tmp_path / 'log')},time={seconds}"
    with contextlib.closing(plyground.player(spec)) as outsider:
        outsider(new_game("reversi"))
    assert {"komi 0", f"time_settings 0 {setting}"} <= set(sent(tmp_path / "log"))


def test_a_gtp_engine_may_resign(run, tmp_path):
    spec = scripted("gtp", "resign", tmp_path / "log")
    result = plyground.match("reversi", f"{spec},name=meek", "random", 2, workers=0)
    assert (result.players[0], result.losses, result.forfeits) == ("meek", 2, (0, 0))
    assert sent(tmp_path / "log").count("list_commands") == 1
    done = run("play", "reversi", "random", spec, "--save", tmp_path / "game.json")
    assert (done.status, plyground.load_game(tmp_path / "game.json").result) == (0, 64)
    assert "White resigns" in done.out


def play_until_both_have_passed(spec):
    """Whole games in one process of the engine's, which also has to notice each new game."""
    passers = set()
    with contextlib.closing(plyground.player(spec)) as outsider:
        for seed in range(60):
            players = [lambda board: outsider(board), f"random,seed={seed}"]
            start = new_game("reversi") if seed % 3 else GAME.board(BEFORE_PASS - seed % 2)
            board = play_game(start, *players[:: 1 if seed % 4 < 2 else -1])
            assert board.outcome() is not None
            side = int(seed % 4 >= 2)
            passers |= {ply % 2 == side for ply, move in enumerate(board.moves) if move == "pass"}
            if len(passers) == 2 and seed >= 3:
                break
        position = random_record(2, plies=31).board().position()
        board = new_game("reversi", position=position)
        assert outsider(board) in board.legal_moves
    assert len(passers) == 2


@pytest.mark.parametrize("protocol", ReversiDeclaration.protocols)
def test_whole_games_against_our_own_engine(protocol):
    command = f"{shlex.quote(sys.executable)} -m plyground engine --protocol {protocol}"
    depth = ",depth=2" if protocol == "nboard" else ""
    play_until_both_have_passed(
        f"{protocol}:{command} --player 'engine,depth=2'{depth},timeout=240"
    )


@needs_rhino
def test_whole_games_against_rhino():
    play_until_both_have_passed(f"gtp:{RHINO} --level=1 --book=0")


@needs_rhino
def test_rhino_plays_a_match(run):
    result = run("match", "reversi", f"gtp:{RHINO} -l 1", "random", "--games", 4, "--json")
    assert result.records[-1]["wins"] >= 3


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def with_a_child(tmp_path, script):
    """A command whose engine has a child of its own, and the file that holds both their ids."""
    ids = tmp_path / "ids"
    return shlex.join(["sh", "-c", f"sleep 600 & echo $$ $! > {ids}; {script}"]), ids


@pytest.mark.parametrize(
    ("protocol", "script", "timeout", "message"),
    [
        ("gtp", "echo no book >&2; exit 3", 60, "ended with status 3 after 'no book'"),
        ("nboard", "kill -9 $$", 60, "ended with signal 9"),
        ("gtp", "trap '' TERM; wait", 1, "gave no answer in 1 s"),
        ("nboard", "while :; do echo status busy; sleep 0.01; done", 1, "gave no answer in 1 s"),
        ("gtp", "while read _; do printf '= a1\\n\\n'; done", 60, "'a1', which is not a legal"),
        ("gtp", "while read _; do printf '? no\\n\\n'; done", 60, "refused 'boardsize 8': 'no'"),
    ],
)
def test_a_faulty_engine_is_reported_and_leaves_no_process(
    tmp_path, protocol, script, timeout, message
):
    command, ids = with_a_child(tmp_path, script)
    with pytest.raises(InputError, match=message):
        plyground.player(f"{protocol}:{command},timeout={timeout}")(new_game("reversi"))
    wait_until(lambda: not any(map(is_running, ids.read_text().split())))


def test_an_engine_ends_even_when_plyground_is_killed(tmp_path):
    command, ids = with_a_child(tmp_path, "wait")
    arguments = [sys.executable, "-m", "plyground", "play", "reversi", f"gtp:{command}", "random"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as game:
        wait_until(lambda: ids.exists() and ids.read_text())
        os.kill(game.pid, signal.SIGKILL)
    wait_until(lambda: not any(map(is_running, ids.read_text().split())))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gtp:", "give the engine's command line"),
        ("gtp:no-such-engine", "cannot be started: no-such-engine"),
        ("gtp:'open", "not a command line"),
        ("nboard:sh,depth=deep", "depth must be a number"),
    ],
)
def test_a_wrong_command_is_named(spec, message):
    with pytest.raises(InputError, match=message):
        plyground.player(spec)(new_game("reversi"))


@needs_rhino
@pytest.mark.parametrize("workers", [0, 1])
def test_a_match_starts_an_engine_once_and_ends_it(tmp_path, workers):
    command = shlex.join(["sh", "-c", f"echo $$ >> {tmp_path}/ids; exec {RHINO} -l 1"])
    result = plyground.match("reversi", f"gtp:{command}", "random", 6, workers=workers)
    (pid,) = (tmp_path / "ids").read_text().split()
    assert result.forfeits == (0, 0)
    wait_until(lambda: not is_running(pid))


def test_nboards_analysis_is_for_black_whoever_is_to_move():
    # Black takes every disc, and White is then to move.
    board = new_game("reversi", moves="d3c3b3d2e1d6d7e3f4")
    game = f"set game {write_game(plyground.record_of(board, 'reversi'))}"
    rows = starting("analysis", converse("nboard", "set depth 2", game, "analyze"))
    assert rows[:2] == [["9", "64.00"], ["8", "64.00"]]
