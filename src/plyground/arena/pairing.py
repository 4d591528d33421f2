"""Two players' games against each other: cut into tasks, played, and turned back into moves."""

import dis
import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple
from weakref import WeakKeyDictionary

from plyground import jobs, players
from plyground.arena import GameLimits
from plyground.arena.batch import DIGEST_MASK, DRAW, LOSS, WIN, Batch, pack_actions
from plyground.arena.compiled_games import CompiledGames
from plyground.arena.entrant import Entrant
from plyground.arena.openings import Openings
from plyground.arena.referee import PlayedGame, Referee, forfeited
from plyground.arena.results import GameRecord
from plyground.game import Board, Move, hooks
from plyground.game.contract import CHANCE, State, traits
from plyground.game.diagram import declared_diagram
from plyground.game.notation import action_name, position_text
from plyground.native import hash_fields
from plyground.native.action_codes import are_actions
from plyground.native.generic import defines, method_of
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
    forfeits: tuple[PlayedGame, ...] = ()  # games that are settled, because they cost a worker

    def rescued(self, fault: jobs.Fault) -> "Task":
        """The task once more, with the game in which a player hung or crashed forfeited."""
        return self._replace(forfeits=(*self.forfeits, forfeited(fault)))


class Pairing:
    """The games of A against B. A has side 0 in the even ones, and each pair shares its opening."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        games: int,
        openings: Openings,
        limits: GameLimits,
        seed: int,
        most_pairs: int = _MOST_REFEREED_PAIRS,
    ) -> None:
        """A task has up to `most_pairs` pairs, unless they are played in compiled code."""
        self._most_pairs = most_pairs
        self.entrants, self.games, self.openings = entrants, games, openings
        self.limits, self.seed = limits, seed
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
        return CompiledGames(ranks, self.openings, self.limits, self.seed, self._games_per_task)

    def _game(self, task: Task, number: int) -> PlayedGame:
        pair, is_swapped = divmod(number, 2)
        seeds = task.pair_seeds
        seed = seeds[pair - task.first // 2] if seeds else jobs.seed_for(self.seed, pair)
        referee = Referee(number, self.entrants[:: -1 if is_swapped else 1], self.limits)
        game = referee.play(self.openings, seed, warm_up=not self._is_warm)
        self._is_warm = self._is_warm or any(game.moves)
        return game

    def _batch(self, games: list[PlayedGame]) -> Batch:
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

    def _digest(self, game: PlayedGame) -> int:
        start = hash_fields(self.openings.board(game.number // 2).state)
        return functools.reduce(jobs.seed_for, game.actions, start) & DIGEST_MASK


class TaskRunner:
    """Plays tasks in a worker. Outside engines keep running until another pairing's task comes."""

    def __init__(self, pairings: Sequence[Pairing]) -> None:
        self._pairings = pairings
        self._current: Pairing | None = None

    @property
    def code(self) -> list[object]:
        """The rules and the players, any of which may come from a user's file."""
        return [
            (pairing.openings.board(0).state, entrant.code)
            for pairing in self._pairings
            for entrant in pairing.entrants
        ]

    def prepare(self) -> None:
        """Compile before the workers start, so that they share the code."""
        for pairing in self._pairings:
            pairing.prepare()

    def __call__(self, task: Task) -> tuple[int, Batch]:
        if (pairing := self._pairings[task.pairing]) is not self._current:
            self.close()
            self._current = pairing
        return task.pairing, pairing.play(task)

    def close(self) -> None:
        """End any programs that the players started."""
        current, self._current = self._current, None
        if current is not None:
            current.close()


def _has_past(board: Any) -> bool:
    return traits(board.state).has_history and len(board.quiet_states) > 1


def _points(game: PlayedGame) -> int:
    lead = game.utility if game.at_fault is None else 2 * game.at_fault - 1
    return DRAW if lead == 0 else WIN if (lead > 0) == (game.number % 2 == 0) else LOSS


_NAMES_KEPT: Final = 100_000

_known_names: WeakKeyDictionary[Pairing, dict[int, Move]] = WeakKeyDictionary()


def game_records(pairing: Pairing, origin: Board, first: int, batch: Batch) -> Iterator[GameRecord]:
    """The batch's games. `first` is the number of the first, from 0."""
    a, b = (entrant.name for entrant in pairing.entrants)
    endings = {row: reason for row, _, reason in batch.endings}
    known = _known_names.setdefault(pairing, {})
    for row, codes in enumerate(batch.actions_of_games()):
        board, side_of_a = pairing.openings.board((first + row) // 2), row % 2
        points, utility, start = int(batch.points[row]), batch.utilities[row], board.states[0]
        yield GameRecord(
            first + row + 1,
            (b, a) if side_of_a else (a, b),
            None if points == DRAW else side_of_a ^ (points != WIN),
            0.0 - utility if side_of_a else utility,
            endings.get(row, ""),
            "" if start == origin.states[0] else position_text(start),
            board.moves + _names(board.state, codes, known),
        )
        # Where actions are of several kinds, a name may depend on the others in its state.
        if known and (len(known) > _NAMES_KEPT or not pairing.is_compiled):
            known.clear()


def _names(state: State, codes: list[int], known: dict[int, Move]) -> list[Move]:
    """The names of a game's moves. `known` keeps those that need no state, for the next game."""
    name = method_of(type(state), "action_name")
    diagram = None if name or known else declared_diagram(state)
    # `touches` may look at the state, and an action of chance is never named by a place.
    varies = diagram is not None and (diagram.has_touches or traits(state).chance)
    needs_state = varies or _names_need_the_state(type(state))
    is_placed = not name and defines(state, "diagram")
    if not (needs_state or is_placed) and are_actions(state, codes):
        return [name(state, action) for action in codes] if name else list(codes)
    if all(code in known for code in codes):
        return [known[code] for code in codes]
    names = []
    for code in codes:
        names.append(action_name(state, code))
        state = hooks.play(state, code)
    if not needs_state:
        known.update(zip(codes, names, strict=True))
    return names


@functools.cache
def _names_need_the_state(rules: type) -> bool:
    """Whether `action_name` reads the state. If not, a slow replay in Python is spared."""
    if (method := method_of(rules, "action_name")) is None:
        return False
    own = method.__code__.co_varnames[0]
    used = (step.argval for step in dis.get_instructions(method))
    return any(own in (each if isinstance(each, tuple) else (each,)) for each in used)
