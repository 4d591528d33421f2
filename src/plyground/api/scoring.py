"""`score`: from names and options to a series of one player's games."""

from functools import partial
from typing import Any

from plyground import jobs
from plyground.api.contests import DEFAULT_GAMES, Game, Who, board_of, name_of
from plyground.arena import MAX_GAMES, JobOptions
from plyground.arena.entrant import Entrant
from plyground.arena.solo import UNCAPPED, PlainGame, Score, Series
from plyground.catalog.players import for_board
from plyground.game import InputError, traits
from plyground.game.declaration import declaration_of
from plyground.jobs.journal import StrPath
from plyground.players import Human
from plyground.validation import whole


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
    board = board_of(game)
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
