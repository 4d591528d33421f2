"""What a person can type during a game."""

from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Final, NamedTuple

from plyground.catalog.players import parse_value
from plyground.game import InputError, InvalidMoveError
from plyground.game.errors import listed
from plyground.play.session import Session
from plyground.play.wording import (
    describe_outcome,
    describe_result,
    describe_score,
    describe_turn,
    sentence,
)
from plyground.records.record import printable, shared_plies
from plyground.validation import positive, whole

_MOST_STEPS: Final = 10**6


class Reply(NamedTuple):
    """What to tell the person, and what to do next."""

    text: str = ""
    board_changed: bool = False
    quits: bool = False


class Command(NamedTuple):
    """Something to type that is not a move."""

    usage: str
    meaning: str
    run: Callable[[Session, str], Reply]


def respond(
    session: Session, line: str, extras: Mapping[str, Command] = MappingProxyType({})
) -> Reply:
    """Carry out a move or a command. A mistake gets an explanation, and changes nothing.

    `extras` are an interface's own commands, such as those that touch files.
    """
    helping = Command("help", "show this list", lambda *_: _help(session, commands))
    commands = {**COMMANDS, **extras, "help": helping, "quit": _QUIT}
    word, _, rest = line.strip().partition(" ")
    if not word:
        return Reply()
    # A game may name a move as we name a command, and the move comes first.
    try:
        return Reply(describe_turn(session.play(line)), board_changed=True)
    except InputError as error:
        bad_move = error
    name = ALIASES.get(word.lower(), word.lower())
    if name in commands:
        try:
            return commands[name].run(session, rest.strip())
        except InputError as error:
            return Reply(sentence(error))
    also = " Type help for the commands." if isinstance(bad_move, InvalidMoveError) else ""
    return Reply(sentence(bad_move) + also)


def _undo(session: Session, _: str) -> Reply:
    text = f"Took back {' '.join(map(str, session.undo()))}. {describe_ending(session)}"
    return Reply(text.strip(), board_changed=True)


def _resign(session: Session, _: str) -> Reply:
    return Reply(f"{session.resign().side} resigns.", quits=True)


def _hint(session: Session, _: str) -> Reply:
    hint = session.hint()
    expected = f" It expects {' '.join(map(str, hint.line[1:]))}." if len(hint.line) > 1 else ""
    return Reply(f"Hint: {hint.best} ({describe_score(hint)}).{expected}")


def _time(session: Session, text: str) -> Reply:
    seconds = positive("time", parse_value(text.lower().removesuffix("s").strip()))
    session.set_time(seconds)
    return Reply(f"The think time is now {seconds:g} s.")


def _moves(session: Session, _: str) -> Reply:
    moves = [f"{number}.{move}" for number, move in enumerate(session.tree.line, 1)]
    if session.ply < len(moves):
        moves.insert(session.ply, "(here)")
    return Reply(" ".join(moves) or "No move has been played yet.")


def describe_place(session: Session) -> str:
    """Where in its record a paused game is, and how to go on."""
    line = session.tree.line
    place = f"Move {session.ply} of {len(line)}."
    comment = printable(session.record.comments.get(line[: session.ply], ""))
    if session.is_at_result or not session.board.legal_actions:
        advice = f"{describe_ending(session)} Type back or goto N to see earlier moves."
    elif session.seat.is_human:
        advice = ""
    else:
        advice = f"Type go to let {session.seat.name} move."
    return " ".join(filter(None, (place, comment and f"“{comment}”", advice)))


def describe_ending(session: Session) -> str:
    """How the line that is looked at has ended, and the game's result if that lies elsewhere."""
    record = session.record
    if session.is_at_result:
        return describe_result(record, session.board)
    texts = [describe_outcome(session.board)] if session.board.outcome() else []
    if session.tree.has_result:
        result = describe_result(record, session.tree.board_at(record.moves))
        texts.append(f"The game's result stands: {result}")
    return " ".join(texts)


def _jump(session: Session, ply: int) -> Reply:
    session.go_to(ply)
    return Reply(describe_place(session), board_changed=True)


def _goto(session: Session, text: str) -> Reply:
    last = len(session.tree.line)
    ply = {"start": 0, "end": last}.get(text.lower(), parse_value(text))
    return _jump(session, whole("the move", ply, 0, last))


def _step(direction: int, session: Session, text: str) -> Reply:
    steps = whole("the number of moves", parse_value(text or "1"), 1, _MOST_STEPS)
    return _jump(session, max(0, min(session.ply + direction * steps, len(session.tree.line))))


def _go(session: Session, _: str) -> Reply:
    if not session.board.legal_actions:
        raise InputError("the game is over")
    session.is_paused = False
    return Reply(board_changed=True)


def _line(session: Session, text: str) -> Reply:
    in_play, others = session.tree.line, session.tree.other_lines
    if not others:
        return Reply("There are no other lines. A new move after goto or undo makes one.")
    if text:
        number = whole("the line", parse_value(text), 1, len(others))
        session.follow(others[number - 1])
        return Reply(describe_place(session), board_changed=True)
    rows = (
        f"{number:3}  from move {ply + 1}: {' '.join(map(str, line[ply:]))}"
        + " (the game as it ended)" * session.tree.ends_with_result(line)
        for number, line in enumerate(others, 1)
        for ply in [shared_plies(in_play, line)]
    )
    return Reply("\n".join(rows))


def _comment(session: Session, text: str) -> Reply:
    path = session.tree.line[: session.ply]
    session.record.comments.pop(path, None)
    if text:
        session.record.comments[path] = text
    return Reply("Noted." if text else "This position now has no comment.")


def _help(session: Session, commands: Mapping[str, Command]) -> Reply:
    moves = session.board.legal_moves
    rows = [("a move", f"one of {listed(moves)}")] if moves else []
    rows += [(command.usage, command.meaning) for command in commands.values()]
    width = max(len(usage) for usage, _ in rows)
    return Reply("\n".join(f"  {usage:{width}}  {meaning}" for usage, meaning in rows))


COMMANDS: Final = {
    "undo": Command("undo", "take back your last move", _undo),
    "hint": Command("hint", "ask the engine for a move", _hint),
    "resign": Command("resign", "give the game up", _resign),
    "time": Command("time SECONDS", "set the think time", _time),
    "moves": Command("moves", "list the moves with their numbers", _moves),
    "goto": Command("goto N|start|end", "go to the position after a move", _goto),
    "back": Command("back [N]", "step back", partial(_step, -1)),
    "next": Command("next [N]", "step forward", partial(_step, 1)),
    "go": Command("go", "let play go on from here", _go),
    "line": Command("line [N]", "list the other lines that were played, or take one", _line),
    "comment": Command("comment TEXT", "keep a note on this position", _comment),
}
_QUIT: Final = Command("quit", "leave; --resume goes on later", lambda *_: Reply(quits=True))
ALIASES: Final = {
    "u": "undo",
    "b": "back",
    "n": "next",
    "lines": "line",
    "?": "help",
    "q": "quit",
    "exit": "quit",
}
