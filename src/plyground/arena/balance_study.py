"""The job behind `balance`: self-play in one game or several, each game looked at as it ends."""

import contextlib
import copy
import functools
import heapq
import logging
import math
import time
from collections.abc import Generator, Sequence
from typing import Any, Final, NamedTuple

from plyground import jobs, players
from plyground.arena import GameLimits
from plyground.arena.balance import (
    STAGES,
    THINKING_FACTOR,
    Balance,
    BalanceTally,
    Sample,
    points_of_first,
)
from plyground.arena.batch import DRAW, WIN, Batch
from plyground.arena.entrant import Entrant
from plyground.arena.openings import Openings, plies_for_variety
from plyground.arena.pairing import Pairing, Task, TaskRunner
from plyground.game import CHANCE, Board, State, hooks, traits
from plyground.game.notation import action_name, as_move, player_name
from plyground.jobs import JobOptions
from plyground.jobs.journal import DIGEST_DIGITS
from plyground.native.fingerprint import fingerprint
from plyground.players.clock import warm_up
from plyground.players.levels.effort import MAX_EFFORT, EffortPlayer
from plyground.search import runner
from plyground.search.engine import Engine
from plyground.search.evaluator import OwnEstimate, has_evaluation
from plyground.search.limits import MAX_DEPTH, Limit
from plyground.search.mcts import MonteCarlo
from plyground.search.searcher import Searcher
from plyground.search.threads import SearchThreads
from plyground.search.worker import Worker

# Only so many of the first games are replayed to count the choices, and searched for the lead.
_GAMES_FOR_CHOICES: Final = 2000
_GAMES_FOR_LEADS: Final = 200
# The search that tells who leads.
_LEAD_NODES: Final = 2000
_LEAD_SIMULATIONS: Final = 1000
_PLAIN_LEAD_SIMULATIONS: Final = 100
_LEAD_MEGABYTES: Final = 1
# One game with more thinking is played for so many of self-play, since each takes longer.
_GAMES_PER_THINKING_GAME: Final = 4
# Random plies distort the balance, so there are only enough for an opening to each pair.
_PAIRS_PER_OPENING: Final = 20

log = logging.getLogger(__name__)


class Subject(NamedTuple):
    """A game to study, and the player for both its sides."""

    name: str
    board: Board
    entrant: Entrant


class StudyPlan(NamedTuple):
    """All that decides which games are played."""

    subjects: Sequence[Subject]
    games: int  # of self-play, for each subject
    seed: int
    random_plies: int | None = None  # None leaves it to whether the player varies
    limits: GameLimits = GameLimits()


class Study:
    """The job that plays a plan's games. `results` may be read at any time."""

    def __init__(self, plan: StudyPlan, job: JobOptions, seconds: float = math.inf) -> None:
        """It ends after `seconds`, once each subject has a result."""
        threads = max(subject.entrant.threads for subject in plan.subjects)
        self.plan, self._job, self.seconds = plan, job.for_threads(threads), seconds
        self._tallies = [BalanceTally(self._varies(each)) for each in plan.subjects]
        # Those of self-play come first, in the order of the subjects.
        self._pairings = [self._pairing(each, each.entrant, plan.games) for each in plan.subjects]
        self._subject_of = list(range(len(plan.subjects)))
        self._weights = [it.entrant.weights_in(it.board.states[0]) for it in plan.subjects]
        games = 2 * math.ceil(plan.games / _GAMES_PER_THINKING_GAME / 2)
        for index, subject in enumerate(plan.subjects):
            if stronger := _with_more_thinking(subject.entrant):
                self._pairings.append(self._pairing(subject, stronger, games))
                self._subject_of.append(index)

    @property
    def total(self) -> int:
        """The most games that it plays."""
        return sum(pairing.games for pairing in self._pairings)

    def play(self) -> Generator[int, None, None]:
        """Play, and give the number of games each time that some are counted."""
        job, work = self._job, _Work(self._pairings, len(self._tallies))
        # The pairings keep pace with one another, so that a study may end at any time.
        tasks = heapq.merge(
            *(pairing.tasks(index) for index, pairing in enumerate(self._pairings)),
            key=lambda task: task.first / self._pairings[task.pairing].games,
        )
        with (
            contextlib.closing(work.runner),
            job.running(work, tasks, self._settings, work.runner.code, Task.rescued) as results,
        ):
            if job.cluster is None:
                work.prepare()
            deadline = time.monotonic() + self.seconds
            for index, batch, sample in results:
                yield self._count(index, Batch(*batch), sample and Sample(*sample))
                is_whole = all(tally.match.total.games for tally in self._tallies)
                if is_whole and time.monotonic() > deadline:
                    return

    def results(self) -> list[Balance]:
        """One for each subject that has played."""
        return [
            tally.result(
                name,
                entrant.name,
                (player_name(board.state, 0), player_name(board.state, 1)),
                pairing.openings.random_plies,
                self.plan.seed,
            )
            for (name, board, entrant), tally, pairing in zip(
                self.plan.subjects, self._tallies, self._pairings, strict=False
            )
            if tally.match.total.games
        ]

    def _count(self, index: int, batch: Batch, sample: Sample | None) -> int:
        tally = self._tallies[self._subject_of[index]]
        had_forfeit = bool(tally.match.reasons)
        if sample is None:
            tally.thinking.add(batch)
        else:
            tally.add(batch, sample)
        if tally.match.reasons and not had_forfeit:
            log.warning("A forfeit, in %s", tally.match.reasons[0])
        return len(batch.points)

    @staticmethod
    def _varies(subject: Subject) -> bool:
        return bool(subject.entrant.varies) or traits(subject.board.state).chance

    def _pairing(self, subject: Subject, first: Entrant, games: int) -> Pairing:
        plan, plies = self.plan, self.plan.random_plies
        if plies is None:
            openings = math.ceil(plan.games / 2 / _PAIRS_PER_OPENING)
            plies = 0 if self._varies(subject) else plies_for_variety(subject.board, openings)
        # Each side needs a player of its own, for its random choices.
        entrants = [Entrant.of(each.name, each.player) for each in (first, subject.entrant)]
        seed = jobs.seed_for(plan.seed, first is not subject.entrant)
        return Pairing(
            entrants, games, Openings([subject.board], plies), plan.limits, seed, most_pairs=1
        )

    def _settings(self) -> dict[str, object]:
        plan = self.plan
        return {
            "balance of": [
                f"{name} {fingerprint(board.states)[:DIGEST_DIGITS]}"
                for name, board, _ in plan.subjects
            ],
            "players": [subject.entrant.identity() for subject in plan.subjects],
            "weights": self._weights if any(self._weights) else None,
            "games": plan.games,
            "seed": plan.seed,
            "random plies": plan.random_plies,
            "max plies": plan.limits.max_plies,
        }


def _with_more_thinking(entrant: Entrant) -> Entrant | None:
    """The same player with more nodes or time, or two more plies, if it has such a limit."""
    player: Any = copy.copy(entrant.player)
    if type(player) is EffortPlayer:
        player.effort = min(player.effort + math.log2(THINKING_FACTOR), MAX_EFFORT)
    elif isinstance(player, Searcher) and not hasattr(player, "clock"):
        limit = player.limit
        player.limit = Limit(
            None if limit.seconds == math.inf else limit.seconds * THINKING_FACTOR,
            limit.depth and min(limit.depth + round(math.log2(THINKING_FACTOR)), MAX_DEPTH),
            limit.nodes and limit.nodes * THINKING_FACTOR,
        )
    else:
        return None
    return Entrant(f"{entrant.name} with more thinking", player)


class _Work:
    """A worker's task: play some games and, if they are self-play, measure them."""

    def __init__(self, pairings: Sequence[Pairing], subjects: int) -> None:
        self._pairings, self.runner = pairings, TaskRunner(pairings)
        self._searchers = [
            _lead_searcher(each.openings.board(0).state) for each in pairings[:subjects]
        ]

    def prepare(self) -> None:
        """Compile before the workers start, so that they share the code."""
        self.runner.prepare()
        for pairing, searcher in zip(self._pairings, self._searchers, strict=False):
            if (board := pairing.openings.board(0)).turn != CHANCE:
                warm_up(searcher, board)

    def __call__(self, task: Task) -> tuple[int, Batch, Sample | None]:
        index, batch = self.runner(task)
        if index >= len(self._searchers):
            return index, batch, None
        board, sample = self._pairings[index].openings.board(0), Sample([], [], [])
        sample.choices.extend([0, 0] for _ in range(STAGES))
        games = zip(batch.actions_of_games(), points_of_first(batch), strict=True)
        unusual = {row for row, _, _ in batch.endings}
        for row, (codes, points) in enumerate(games):
            sample.first_moves.append(_first_move(board.state, codes))
            if task.first + row < _GAMES_FOR_CHOICES:
                _count_choices(board.state, codes, sample.choices)
            if task.first + row < _GAMES_FOR_LEADS and points != DRAW and row not in unusual:
                players.new_game(searcher := self._searchers[index], batch.digests[row])
                sample.leads.append(_leads(searcher, board, codes, int(points != WIN)))
        return index, batch, sample


def _lead_searcher(state: State) -> Searcher:
    if has_evaluation(state):
        return Engine(nodes=_LEAD_NODES, hash=_LEAD_MEGABYTES)
    pool = SearchThreads()
    is_plain = runner.prepare(pool, _count_actions, OwnEstimate(), state) is _count_actions
    simulations = _PLAIN_LEAD_SIMULATIONS if is_plain else _LEAD_SIMULATIONS
    return MonteCarlo(nodes=simulations, hash=_LEAD_MEGABYTES)


def _count_actions(worker: Worker, evaluator: OwnEstimate, state: State) -> int:
    """A search so small that preparing it only tells whether the rules compile."""
    return hooks.action_count(state)


def _first_move(state: State, codes: Sequence[int]) -> tuple[str, int] | None:
    """The first move that a player makes, after what chance did before it, and that player."""
    names = []
    for code in codes:
        names.append(str(action_name(state, code)))
        if state.player() != CHANCE:
            return " ".join(names), int(state.player())
        state = hooks.play(state, code)
    return None


def _count_choices(state: State, codes: Sequence[int], choices: list[list[int]]) -> None:
    for ply, code in enumerate(codes):
        if state.player() != CHANCE:
            stage = choices[ply * STAGES // len(codes)]
            stage[:] = stage[0] + hooks.action_count(state), stage[1] + 1
        state = hooks.play(state, code)


def _leads(searcher: Searcher, start: Board, codes: Sequence[int], winner: int) -> list[bool]:
    board = start.copy()

    @functools.cache
    def leads_at(ply: int) -> bool:
        # A search starts where a player is to move.
        while (played := len(board.states) - len(start.states)) < len(codes):
            if played >= ply and board.turn != CHANCE:
                score = searcher.analyse(board).score
                return score > 0 if board.turn == winner else score < 0
            board.push(as_move(board.state, codes[played]))
        return True

    return [leads_at(stage * len(codes) // STAGES) for stage in range(STAGES)]
