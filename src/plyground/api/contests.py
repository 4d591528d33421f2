"""`match`, `tournament` and `score`: from names and options to games in the arena."""

import itertools
import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Final, TypeAlias, TypedDict, Unpack

from plyground import jobs
from plyground.arena import DEFAULT_MAX_PLIES, MAX_GAMES, MOST_PLIES, GameLimits
from plyground.arena.contest import Contest, Plan
from plyground.arena.entrant import Entrant
from plyground.arena.openings import MAX_RANDOM_PLIES
from plyground.arena.ratings import TournamentResult, rate
from plyground.arena.results import GameRecord, MatchResult
from plyground.arena.solo import UNCAPPED, PlainGame, Score, Series
from plyground.arena.statistics import Sprt
from plyground.catalog.games import new_game
from plyground.catalog.players import for_board, parse_value, split_name
from plyground.explorer.openings import opening_boards
from plyground.files.position_files import OpeningSource, read_openings
from plyground.game import Board, InputError, State
from plyground.game.contract import traits
from plyground.game.declaration import declaration_of
from plyground.game.errors import listed, quoted
from plyground.jobs import JobOptions
from plyground.jobs.journal import StrPath
from plyground.players import Human, Player
from plyground.players.clock import MAX_SECONDS, Clock, new_clock
from plyground.validation import positive, whole

Game: TypeAlias = StrPath | Board | State
Who: TypeAlias = str | Player
OnGame: TypeAlias = Callable[[GameRecord], object] | None

DEFAULT_GAMES: Final = 100
DEFAULT_SPRT_GAMES: Final = 1_000_000
MAX_PLAYERS: Final = 64
# They are all chosen before the first game, and a longer match goes through them again.
MAX_BALANCED_OPENINGS: Final = 500


class Options(TypedDict, total=False):
    """What a match and a tournament both take."""

    seed: int | None  # a fresh one unless given
    random_plies: int | None  # at the start of each pair of games
    openings: OpeningSource | None  # a file, or a list of move lists, positions or boards
    opening: str | None  # a named one, or "balanced" for a random one for each pair
    opening_plies: int | None  # the most moves to take of each of those
    shuffle: bool  # take them in an order that the seed decides
    clock: float | str | None  # seconds for each player's whole game, or such as "10+0.1"
    increment: float  # seconds that each move adds
    time_margin: float  # seconds by which a move may overstep the clock
    timeout: float | None  # seconds for one move
    max_plies: int  # a longer game is a draw
    workers: int | None
    cluster: str | None  # the address of a Dask scheduler
    journal: StrPath | None  # a file to write the games to, and to resume from


def match(
    game: Game,
    a: Who,
    b: Who,
    games: int | None = None,
    *,
    sprt: Sprt | Sequence[float] | str | None = None,
    on_game: OnGame = None,
    **options: Unpack[Options],
) -> MatchResult:
    """Play `games` games (100) between two players, with sides swapped, and report for `a`.

    `sprt=(elo0, elo1)` stops once the games decide between those two leads. `on_game` is called
    with each game in order.
    """
    contest = new_match(game, a, b, games, sprt, **options)
    for _ in contest.play(on_game):
        pass
    return contest.results()[0]


def tournament(
    game: Game,
    players: Iterable[Who] | Mapping[str, Who],
    games: int | None = None,
    *,
    gauntlet: bool = False,
    anchor: str | None = None,
    on_game: OnGame = None,
    **options: Unpack[Options],
) -> TournamentResult:
    """Every player meets every other for `games` games, or in a gauntlet the first meets the rest.

    A mapping gives the players names. The ratings average 0, unless `anchor` names who has 0.
    """
    contest = new_tournament(game, players, games, gauntlet, anchor, **options)
    for _ in contest.play(on_game):
        pass
    return rate(contest.results(), anchor)


def new_match(
    game: Game,
    a: Who,
    b: Who,
    games: int | None,
    sprt: Sprt | Sequence[float] | str | None,
    **options: Unpack[Options],
) -> Contest:
    """A match that is ready to play."""
    board, test = two_player_board(game), None if sprt is None else Sprt.read(sprt)
    first, second = _entrants([a, b], board)
    games = DEFAULT_SPRT_GAMES if games is None and test else games
    return new_contest(board, [(first, second)], games, test, options)


def new_tournament(
    game: Game,
    players: Iterable[Who] | Mapping[str, Who],
    games: int | None,
    gauntlet: bool,
    anchor: str | None,
    **options: Unpack[Options],
) -> Contest:
    """A tournament that is ready to play."""
    board = two_player_board(game)
    entrants = _entrants([players] if isinstance(players, str) else players, board)
    if not 2 <= len(entrants) <= MAX_PLAYERS:
        raise InputError(f"a tournament needs 2 to {MAX_PLAYERS} players, not {len(entrants)}")
    names = [entrant.name for entrant in entrants]
    if anchor is not None and anchor not in names:
        raise InputError(f"the anchor {quoted(anchor)} is not playing; choose {listed(names)}")
    pairings = list(itertools.combinations(entrants, 2))
    return new_contest(
        board, pairings[: len(names) - 1 if gauntlet else None], games, None, options
    )


def first_board(game: Game) -> Board:
    """Where the games start, given a game's name, a state or a board."""
    if isinstance(game, str | os.PathLike):
        board = new_game(game)
    else:
        board = game.copy() if isinstance(game, Board) else Board(game)
    if not board.legal_actions:
        raise InputError("the game is already over, so there is nothing to play")
    return board


def two_player_board(game: Game) -> Board:
    """As `first_board`, for a game that has matches."""
    board = first_board(game)
    if traits(board.state).players != 2:
        raise InputError("this game has one player, so it has no matches; use `score`")
    return board


def _entrants(players: Iterable[Who] | Mapping[str, Who], board: Board) -> list[Entrant]:
    if isinstance(players, Mapping):
        named = [(str(name), who) for name, who in players.items()]
    else:
        named = [(name_of(who), who) for who in players]
    entrants: dict[str, Entrant] = {}
    for name, who in named:
        variants = itertools.chain([name], (f"{name} #{count}" for count in itertools.count(2)))
        unique = next(each for each in variants if each not in entrants)
        entrants[unique] = Entrant.of(unique, for_board(who, board))
        if isinstance(who, str) and split_name(who)[1]:
            entrants[unique] = entrants[unique]._replace(spec=who)
    return list(entrants.values())


def name_of(who: Who) -> str:
    """What a player is called in results."""
    if isinstance(who, str):
        return split_name(who)[1] or who.strip()
    return str(getattr(who, "__name__", type(who).__name__))


def new_contest(
    board: Board,
    pairings: list[tuple[Entrant, Entrant]],
    games: int | None,
    sprt: Sprt | None,
    options: Options,
    shares: Sequence[float] = (),
) -> Contest:
    """The pairings as a contest, once its options have been checked."""
    if unknown := options.keys() - (known := Options.__annotations__):
        raise InputError(f"there is no option {quoted(unknown.pop())}; choose {listed(known)}")
    plies = options.get("random_plies")
    seed = jobs.choose_seed(options.get("seed"), options.get("journal"))
    games = whole("games", DEFAULT_GAMES if games is None else games, 1, MAX_GAMES)
    plan = Plan(
        board,
        pairings,
        games,
        seed,
        _openings(board, options, seed, (games + 1) // 2),
        None if plies is None else whole("random plies", plies, 0, MAX_RANDOM_PLIES),
        _limits(options),
        sprt,
        shares,
    )
    job = JobOptions(options.get("workers"), options.get("cluster"), options.get("journal"))
    return Contest(plan, job)


def _limits(options: Options) -> GameLimits:
    timeout, margin = options.get("timeout"), options.get("time_margin")
    return GameLimits(
        _clock(options.get("clock"), options.get("increment")),
        None if timeout is None else positive("timeout", timeout, MAX_SECONDS),
        whole("max plies", options.get("max_plies", DEFAULT_MAX_PLIES), 1, MOST_PLIES),
        positive("time margin", margin, MAX_SECONDS) if margin else 0,
    )


def _clock(setting: float | str | None, increment: float | None) -> Clock | None:
    if not isinstance(setting, str):
        return new_clock(setting, increment)
    seconds, plus, added = setting.partition("+")
    if plus and increment:
        raise InputError(f"the clock {quoted(setting)} has an increment already")
    return new_clock(parse_value(seconds), parse_value(added) if plus else increment)


def _openings(board: Board, options: Options, seed: int, pairs: int) -> list[Board]:
    source, name, plies = (
        options.get("openings"),
        options.get("opening"),
        options.get("opening_plies"),
    )
    most = None if plies is None else whole("opening plies", plies, 0, MOST_PLIES)
    if name is not None:
        if source is not None:
            raise InputError("give an opening by name or a file of openings, not both")
        found = opening_boards(board, name, seed, most)
        return list(itertools.islice(found, min(pairs, MAX_BALANCED_OPENINGS)))
    if source is None:
        if plies is not None or options.get("shuffle"):
            raise InputError("opening plies and shuffling are for a file of openings, so give one")
        return []
    boards = read_openings(board, source, most)
    if options.get("shuffle"):
        random.Random(seed).shuffle(boards)
    return boards


def score(
    game: Game,
    player: Who,
    games: int = DEFAULT_GAMES,
    *,
    seed: int | None = None,
    dealer: str | None = None,
    max_moves: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    journal: StrPath | None = None,
) -> Score:
    """Play a game of one player so many times, and give the mean with its standard error.

    A game that reaches `max_moves` is stopped, and is counted in the result's `capped`.
    """
    job = JobOptions(workers, cluster, journal)
    series = new_series(game, player, games, job, seed=seed, dealer=dealer, max_moves=max_moves)
    for _ in series.play():
        pass
    return series.score


def new_series(
    game: Game,
    who: Who,
    games: int,
    job: JobOptions,
    *,
    seed: int | None,
    dealer: str | None,
    max_moves: int | None,
) -> Series:
    """The games of `score`, checked but not yet played."""
    board = first_board(game)
    if traits(board.state).players != 1:
        raise InputError("this game has two players, so it has no score of its own; use `match`")
    if isinstance(player := for_board(who, board), Human):
        raise InputError("`score` plays without a person; use `play` for human")
    new_game: Any = declaration_of(board.state).solo_game or PlainGame
    if dealer is not None and new_game is PlainGame:
        raise InputError("this game has no choice of dealers")
    options = {} if dealer is None else {"dealer": dealer}
    cap = None if max_moves is None else whole("max moves", max_moves, 1, UNCAPPED)
    return Series(
        board.state,
        Entrant.of(name_of(who), player),
        partial(new_game, **options),
        whole("games", games, 1, MAX_GAMES),
        Score(jobs.choose_seed(seed, job.journal), cap),
        job,
    )
