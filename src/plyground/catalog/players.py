"""Players by name: `NAME[,option=value…]`."""

import contextlib
import inspect
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Final

from plyground.catalog import ladders, user_files
from plyground.catalog.games import shipped_games
from plyground.folders import data_folder
from plyground.game import Board, InputError, Move, State
from plyground.game.declaration import declaration_of
from plyground.game.errors import listed, quoted
from plyground.players import Human, Player, game_over
from plyground.players.clock import engine
from plyground.players.levels.adaptive import Adaptive
from plyground.players.levels.effort import EffortPlayer
from plyground.players.levels.ladder import ENGINE_LEVEL, LEVEL_NAMES
from plyground.players.ranking import RankingPlayer, all_alike
from plyground.search.evaluator import OwnEstimate
from plyground.search.limits import Limit
from plyground.search.mcts import MonteCarlo
from plyground.search.searcher import Searcher
from plyground.search.textbook import AlphaBeta, Minimax, Negamax

Factory = Callable[..., Player]

GENERAL_PLAYERS: Final[Mapping[str, Factory]] = {
    "human": Human,
    "random": partial(RankingPlayer, all_alike),
    "engine": engine,
    "minimax": Minimax,
    "alphabeta": AlphaBeta,
    "negamax": Negamax,
    "mcts": MonteCarlo,
}
_ON_THE_LADDER: Final = (f"level:1 to level:{ENGINE_LEVEL}", "rating:N", "adaptive")
_LEVELS: Final = {
    key: level for level, name in enumerate(LEVEL_NAMES, 1) for key in (str(level), name.lower())
}
_LADDER_NAME: Final = re.compile(r"(level|rating)(?:\s*:\s*(.*))?|adaptive")
_MOST_DIGITS: Final = 100
_ANY_RULES: Final = object
# Within quotation marks it belongs to an outside engine's own command line.
_NAME_OPTION: Final = re.compile(r",\s*name\s*=([^,\"']*+)(?![^\"']*[\"'])", re.IGNORECASE)


def player(spec: str, board: Board | None = None) -> Player:
    """The player for a name such as "engine,time=0.5" or "mine.py:choose".

    House players belong to one game. Given a board, the name is looked up for its game at once.
    """
    spec = split_name(spec)[0]
    declarations = shipped_games() if board is None else (declaration_of(board.state),)
    prefix, colon, command = spec.strip().partition(":")
    for game in declarations:
        if colon and (protocol := game.protocols.get(prefix.lower())):
            return protocol.player(command)
    name, *settings = (part.strip() for part in spec.split(","))
    if user_files.names_a_file(name):
        if settings:
            raise InputError(f"{name} is a function, and takes no options")
        return user_files.load_function(name)
    name = name.lower()
    if _LADDER_NAME.fullmatch(name):
        factory = _ladder_factory(name, board)
        return _build(name, factory, settings) if factory else _LevelOfAnyGame(spec)
    # A game's own player goes before a general one of the same name.
    factories = {each.rules: each.players[name] for each in declarations if name in each.players}
    if name in GENERAL_PLAYERS and not (factories and board):
        factories[_ANY_RULES] = GENERAL_PLAYERS[name]
    built, refusals = {}, []
    for rules, each in factories.items():
        try:
            built[rules] = _build(name, each, settings)
        except InputError as error:
            refusals.append(error)
    if built:
        is_settled = board is not None or list(built) == [_ANY_RULES]
        return built.popitem()[1] if is_settled else _HousePlayer(spec, built)
    if refusals:
        raise refusals[-1 if _ANY_RULES in factories else 0]
    if name in _LEVELS:
        raise InputError(f"unknown player {quoted(name)}; for that level, write level:{name}")
    known = [
        *GENERAL_PLAYERS,
        *_ON_THE_LADDER,
        *(each for game in declarations for each in game.players),
        *(f"{each}:COMMAND" for game in declarations for each in game.protocols),
    ]
    choices = f"choose {listed(dict.fromkeys(known))} or a function (file.py:name)"
    raise InputError(f"unknown player {quoted(name)}; {choices}")


def split_name(spec: str) -> tuple[str, str]:
    """The spec without the option `name=`, which any player takes, and that name or ""."""
    found = _NAME_OPTION.search(spec)
    return (spec[: found.start()] + spec[found.end() :], found[1].strip()) if found else (spec, "")


def for_board(who: str | Player, board: Board) -> Player:
    """The player that plays on this board, given its name or what `player` returned."""
    if isinstance(who, str):
        return player(who, board)
    if not callable(who):
        raise InputError(f"a player is a name or a function of a board, not {quoted(who)}")
    return who.for_board(board) if isinstance(who, _HousePlayer | _LevelOfAnyGame) else who


class _LevelOfAnyGame:
    """A level that was named without a board. It uses the ladder of each board's game."""

    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._players: dict[tuple[type, State], Player] = {}

    def __call__(self, board: Board) -> Move:
        return self.for_board(board)(board)

    def for_board(self, board: Board) -> Player:
        """The player for the board's game."""
        if (game := (type(board.state), ladders.start_of(board))) not in self._players:
            self._players[game] = player(self._spec, board)
        return self._players[game]

    def game_over(self, board: Board, side: int) -> None:
        """Let it learn from a finished game, in which it had this side."""
        game_over(self.for_board(board), board, side)


class _HousePlayer:
    """A house player that was named without a board. The board decides which game's is meant."""

    def __init__(self, spec: str, players: dict[type, Player]) -> None:
        self._spec, self._players = spec, players
        self._searchers = [each for each in players.values() if isinstance(each, Searcher)]

    def __call__(self, board: Board) -> Move:
        return self.for_board(board)(board)

    def __getattr__(self, name: str) -> Any:
        """An attribute of the general player of this name, or of the only one."""
        players = [] if name.startswith("_") else list(self._players.values())
        if len(players) != 1 and not (players and _ANY_RULES in self._players):
            raise AttributeError(f"to use {name}, name the game: player(NAME, board)")
        return getattr(players[-1], name)

    def for_board(self, board: Board) -> Player:
        """The player for the board's game."""
        ours = (each for rules, each in self._players.items() if isinstance(board.state, rules))
        return next(ours, None) or player(self._spec, board)

    @property
    def limit(self) -> Limit | None:
        """How far it searches, if it does."""
        return self._searchers[-1].limit if self._searchers else None

    @limit.setter
    def limit(self, limit: Limit) -> None:
        for searcher in self._searchers:
            searcher.limit = limit

    def stop(self) -> None:
        """End any search that is under way."""
        for searcher in self._searchers:
            searcher.stop()


def _ladder_factory(name: str, board: Board | None) -> Factory | None:
    """The factory of `level:N`, `rating:N` or `adaptive`, or None if it needs a board."""
    kind, _, value = (part.strip() for part in name.partition(":"))
    level = _level(value) if kind == "level" else None
    rating = _rating(value) if kind == "rating" else None
    if board is None:
        return engine if level == ENGINE_LEVEL else None
    start = ladders.start_of(board)
    if level == ENGINE_LEVEL:
        return engine
    ladder = ladders.ladder_for(start)

    def fixed(*, seed: int | None = None) -> Player:
        effort = ladder.levels[level - 1] if level else ladder.effort_for(ladder.checked(rating))
        return EffortPlayer(effort, ladder.spread, seed=seed)

    def adaptive(*, profile: str = "default", seed: int | None = None) -> Player:
        if not re.fullmatch(r"\w[\w-]{0,63}", str(profile)):
            raise InputError(f"a profile is up to 64 letters and digits, not {quoted(profile)}")
        file = data_folder() / "profiles" / str(profile) / f"{ladders.key_of(start)}.json"
        return Adaptive(ladder, file, seed=seed)

    return adaptive if kind == "adaptive" else fixed


def _level(text: str) -> int:
    if text not in _LEVELS:
        raise InputError(
            f"a level must be from 1 ({LEVEL_NAMES[0]}) to {ENGINE_LEVEL} ({LEVEL_NAMES[-1]}), "
            f"as in level:3, not {quoted(text)}"
        )
    return _LEVELS[text]


def _rating(text: str) -> float | str:
    try:
        return int(text) if text.lstrip("-").isdecimal() else float(text)
    except ValueError:
        return text


def _build(name: str, factory: Factory, settings: list[str]) -> Player:
    known = list(inspect.signature(factory).parameters)
    options: dict[str, object] = {}
    for setting in _joined(settings):
        option, _, text = (part.strip() for part in setting.partition("="))
        option = option.lower()
        if option not in known:
            choices = f"choose {listed(known)}" if known else "it takes none"
            raise InputError(f"{name} has no option {quoted(option)}; {choices}")
        if not text or option in options:
            raise InputError(f"give {name} its option {option} once, as {option}=VALUE")
        options[option] = _evaluation(text) if option == "evaluate" else parse_value(text)
    return factory(**options)


def _evaluation(text: str) -> object:
    if text.lower() == "rules":
        return OwnEstimate()
    return Path(text) if text.lower().endswith(".npz") else user_files.load_function(text)


def _joined(settings: list[str]) -> list[str]:
    """The settings, with a list of numbers such as `weights=1,-2,3` as one, in spaces."""
    joined: list[str] = []
    for setting in filter(None, settings):
        if joined and not isinstance(parse_value(setting), str):
            joined[-1] += f" {setting}"
        else:
            joined.append(setting)
    return joined


def parse_value(text: str) -> int | float | str:
    """A number if the text is one. Whatever receives it says what it would accept."""
    # A whole number of hundreds of digits would overflow wherever it met a fraction.
    for number in (int, float) if len(text) <= _MOST_DIGITS else (float,):
        with contextlib.suppress(ValueError):
            return number(text)
    return text
