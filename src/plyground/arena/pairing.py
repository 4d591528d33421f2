"""Two players' games against each other: how they are cut into tasks, and how a task is played."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple

from plyground import jobs, players
from plyground.arena.batch import DIGEST_MASK, DRAW, LOSS, WIN, Batch, pack_actions
from plyground.arena.compiled_games import CompiledGames
from plyground.arena.entrant import Entrant
from plyground.arena.openings import Openings
from plyground.arena.referee import Game, Referee, forfeited
from plyground.arena.terms import Terms
from plyground.game.contract import CHANCE, traits
from plyground.native import hash_fields
from plyground.players.ranking import RankingPlayer

# A task should be long beside the cost of handing it out, and short beside the whole match.
_LEAST_TASKS: Final = 100
_MOST_COMPILED_PAIRS: Final = 500
_MOST_REFEREED_PAIRS: Final = 4
# For fewer games than this, compiling takes longer than playing.
_WORTH_COMPILING: Final = 400


class Task(NamedTuple):
    """Some games of a pairing, from the start of a pair on."""

    pairing: int
    first: int
    count: int  # type: ignore[assignment]
    pair_seeds: tuple[int, ...] = ()  # unless they follow from the pairs' numbers
    forfeits: tuple[Game, ...] = ()  # games that are settled, because they cost a worker

    def rescued(self, fault: jobs.Fault) -> "Task":
        """The task once more, without the game that a player broke."""
        return self._replace(forfeits=(*self.forfeits, forfeited(fault)))


class Pairing:
    """A against B. A has side 0 in the even games, and each pair shares its opening."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        games: int,
        openings: Openings,
        terms: Terms,
        seed: int,
        most_pairs: int = _MOST_REFEREED_PAIRS,
    ) -> None:
        """A task has up to `most_pairs` pairs, unless they are played in compiled code."""
        self._most_pairs = most_pairs
        self.entrants, self.games, self.openings = entrants, games, openings
        self.terms, self.seed = terms, seed
        self._is_cheap = (
            games >= _WORTH_COMPILING
            and all(entrant.is_cheap for entrant in entrants)
            and not any(map(_has_past, openings.boards))
        )
        self._is_warm = False

    def __getstate__(self) -> dict[str, Any]:
        # Another machine compiles for itself.
        state = vars(self) | {"_is_warm": False}
        state.pop("_compiled", None)
        return state

    @property
    def is_compiled(self) -> bool:
        """Whether whole games are played in compiled code."""
        return self._is_cheap and self._compiled.is_compiled

    def prepare(self) -> None:
        """Compile what can safely be compiled before the workers start, so that they share it."""
        board = self.openings.boards[0]
        if self._is_cheap:
            self._compiled  # noqa: B018 - reading it compiles it
        elif board.turn != CHANCE:
            for entrant in self.entrants:
                if entrant.is_ours:
                    entrant.warm_up(board)

    def tasks(self, index: int) -> Iterator[Task]:
        """The tasks for the pairing of this index. They do not depend on the workers."""
        is_fixed = self.openings.random_plies and not any(each.varies for each in self.entrants)
        seeds = self.openings.unrepeated_seeds(self.seed) if is_fixed else iter(())
        for first in range(0, self.games, self._games_per_task):
            count = min(self._games_per_task, self.games - first)
            yield Task(index, first, count, tuple(itertools.islice(seeds, (count + 1) // 2)))

    def play(self, task: Task) -> Batch:
        """Play a task's games."""
        if self.is_compiled:
            return self._compiled.play(task.first, task.count)
        settled = {game.number: game for game in task.forfeits}
        numbers = range(task.first, task.first + task.count)
        return self._batch([settled.get(number) or self._game(task, number) for number in numbers])

    def close(self) -> None:
        """Have the players end any programs that they started."""
        for entrant in self.entrants:
            players.close(entrant.player)

    @functools.cached_property
    def _games_per_task(self) -> int:
        if any(entrant.learns for entrant in self.entrants):
            return self.games
        most = _MOST_COMPILED_PAIRS if self._is_cheap else self._most_pairs
        return 2 * max(1, min(self.games // 2 // _LEAST_TASKS, most))

    @functools.cached_property
    def _compiled(self) -> CompiledGames:
        ranks = [each.player.rank for each in self.entrants if type(each.player) is RankingPlayer]
        return CompiledGames(ranks, self.openings, self.terms, self.seed, self._games_per_task)

    def _game(self, task: Task, number: int) -> Game:
        pair, is_swapped = divmod(number, 2)
        seeds = task.pair_seeds
        seed = seeds[pair - task.first // 2] if seeds else jobs.seed_for(self.seed, pair)
        referee = Referee(number, self.entrants[:: -1 if is_swapped else 1], self.terms)
        game = referee.play(self.openings, seed, warm_up=not self._is_warm)
        self._is_warm = self._is_warm or any(game.moves)
        return game

    def _batch(self, games: list[Game]) -> Batch:
        def total(figures: str, who: int) -> Any:
            return sum(getattr(game, figures)[who ^ game.number % 2] for game in games)

        return Batch(
            "".join(str(_points(game)) for game in games),
            [self._digest(game) for game in games],
            [0.0 - game.utility if game.number % 2 else game.utility for game in games],
            [len(game.actions) for game in games],
            pack_actions([action for game in games for action in game.actions]),
            [total("seconds", who) for who in range(2)],
            [total("moves", who) for who in range(2)],
            [
                (row, None if game.at_fault is None else game.at_fault ^ row % 2, game.ending)
                for row, game in enumerate(games)
                if game.ending
            ],
        )

    def _digest(self, game: Game) -> int:
        start = hash_fields(self.openings.board(game.number // 2).state)
        return functools.reduce(jobs.seed_for, game.actions, start) & DIGEST_MASK


class Table:
    """Where a worker plays. Outside engines keep running until another pairing sits down."""

    def __init__(self, pairings: Sequence[Pairing]) -> None:
        self._pairings = pairings
        self._seated: Pairing | None = None

    def __call__(self, task: Task) -> tuple[int, Batch]:
        if (pairing := self._pairings[task.pairing]) is not self._seated:
            self.close()
            self._seated = pairing
        return task.pairing, pairing.play(task)

    def close(self) -> None:
        """Send the players away."""
        seated, self._seated = self._seated, None
        if seated is not None:
            seated.close()


def _has_past(board: Any) -> bool:
    return traits(board.state).has_history and len(board.quiet_states) > 1


def _points(game: Game) -> int:
    lead = game.utility if game.at_fault is None else 2 * game.at_fault - 1
    return DRAW if lead == 0 else WIN if (lead > 0) == (game.number % 2 == 0) else LOSS
