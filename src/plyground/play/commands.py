"""What a person can type during a game."""

from collections.abc import Callable
from typing import Final, NamedTuple

from plyground.catalog.players import parse_value
from plyground.game import InputError, InvalidMoveError
from plyground.game.errors import listed
from plyground.play.session import Session
from plyground.play.wording import describe_score, describe_turn
from plyground.search.limits import positive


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


def respond(session: Session, line: str) -> Reply:
    """Carry out a move or a command. A slip gets an explanation, and changes nothing."""
    word, _, rest = line.strip().partition(" ")
    if not word:
        return Reply()
    # A game may name a move as we name a command, and the move comes first.
    try:
        return Reply(describe_turn(session.play(line)), board_changed=True)
    except InputError as error:
        refusal = error
    name = ALIASES.get(word.lower(), word.lower())
    if name in COMMANDS:
        try:
            return COMMANDS[name].run(session, rest.strip())
        except InputError as error:
            return Reply(_sentence(error))
    also = (
        f" You can also type {listed(COMMANDS)}." if isinstance(refusal, InvalidMoveError) else ""
    )
    return Reply(_sentence(refusal) + also)


def _sentence(error: InputError) -> str:
    text = str(error)
    return f"{text[0].upper()}{text[1:]}."


def _undo(session: Session, _: str) -> Reply:
    return Reply(f"Took back {' '.join(map(str, session.undo()))}.", board_changed=True)


def _hint(session: Session, _: str) -> Reply:
    hint = session.hint()
    expected = f" It expects {' '.join(map(str, hint.line[1:]))}." if len(hint.line) > 1 else ""
    return Reply(f"Hint: {hint.best} ({describe_score(hint)}).{expected}")


def _time(session: Session, text: str) -> Reply:
    seconds = positive("time", parse_value(text.lower().removesuffix("s").strip()))
    session.set_time(seconds)
    return Reply(f"The think time is now {seconds:g} s.")


def _moves(session: Session, _: str) -> Reply:
    return Reply(" ".join(map(str, session.board.moves)) or "No move has been played yet.")


def _help(session: Session, _: str) -> Reply:
    rows = [("a move", f"one of {listed(session.board.legal_moves)}")]
    rows += [(command.usage, command.meaning) for command in COMMANDS.values()]
    width = max(len(usage) for usage, _ in rows)
    return Reply("\n".join(f"  {usage:{width}}  {meaning}" for usage, meaning in rows))


COMMANDS: Final = {
    "undo": Command("undo", "take back your last move", _undo),
    "hint": Command("hint", "ask the engine for a move", _hint),
    "time": Command("time SECONDS", "set the think time", _time),
    "moves": Command("moves", "list the moves so far", _moves),
    "help": Command("help", "show this list", _help),
    "quit": Command(
        "quit", "leave, with a command that resumes the game", lambda *_: Reply(quits=True)
    ),
}
ALIASES: Final = {"u": "undo", "?": "help", "q": "quit", "exit": "quit"}
