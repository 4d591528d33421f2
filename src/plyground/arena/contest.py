"""Runs one match or many as a single job."""

import contextlib
import dataclasses
import functools
import itertools
import logging
import math
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Final, NamedTuple

from plyground import jobs
from plyground.arena import GameLimits
from plyground.arena.batch import Batch
from plyground.arena.entrant import Entrant
from plyground.arena.openings import Openings, plies_for_variety
from plyground.arena.pairing import Pairing, Task, TaskRunner, game_records
from plyground.arena.results import GameRecord, MatchResult, SprtResult, Tally
from plyground.arena.statistics import Sprt
from plyground.game import Board
from plyground.game.contract import traits
from plyground.game.notation import player_name
from plyground.jobs import JobOptions
from plyground.jobs.journal import DIGEST_DIGITS, stored_settings
from plyground.native import hash_fields
from plyground.native.fingerprint import fingerprint

# Players that play this many games twice over, under other seeds, are taken never to vary.
_TRIAL_GAMES: Final = 4
_ADDED_PLIES: Final = "plies added for variety"

log = logging.getLogger(__name__)


class Plan(NamedTuple):
    """All that decides which games are played."""

    board: Board
    pairings: Sequence[tuple[Entrant, Entrant]]
    games: int  # for each pairing
    seed: int
    openings: Sequence[Board] = ()
    random_plies: int | None = None  # None leaves it to whether the players vary
    limits: GameLimits = GameLimits()
    sprt: Sprt | None = None  # for a single pairing
    shares: Sequence[float] = ()  # of `games`, where costly pairings are to play fewer

    def games_of(self, index: int) -> int:
        """How many games a pairing plays."""
        return 2 * math.ceil(self.games * self.shares[index] / 2) if self.shares else self.games


class Contest:
    """The job that plays a plan's matches. `results` may be read at any time."""

    def __init__(self, plan: Plan, job: JobOptions = JobOptions()) -> None:  # noqa: B008 - it is immutable
        threads = max(each.threads for pairing in plan.pairings for each in pairing)
        self.plan, self._job = plan, job.for_threads(threads)
        self.tallies = [Tally() for _ in plan.pairings]
        self._seconds = 0.0
        self._pairings: list[Pairing] = []

    @property
    def played(self) -> int:
        """How many games have been counted."""
        return sum(tally.total.games for tally in self.tallies)

    def play(
        self, on_game: Callable[[GameRecord], object] | None = None
    ) -> Generator[int, None, None]:
        """Play, and give the number of games each time that some are counted."""
        added = self._added_plies()
        self._pairings = [self._pairing(*numbered) for numbered in enumerate(added)]
        first = self.plan.board.states[0]
        used = (each.weights_in(first) for both in self.plan.pairings for each in both)
        settings = functools.partial(self._settings, added, next(filter(None, used), None))
        with _running(self._pairings, self._job, settings) as batches:
            if any(added):
                log.warning(_notice(len(added) > 1), max(added))
            started = time.perf_counter()
            for index, fields in batches:
                batch, tally = Batch(*fields), self.tallies[index]
                if on_game is not None:
                    where = (self._pairings[index], self.plan.board, tally.total.games)
                    for record in game_records(*where, batch):
                        on_game(record)
                had_forfeit = bool(tally.reasons)
                tally.add(batch)
                if tally.reasons and not had_forfeit:
                    log.warning("A forfeit, in %s", tally.reasons[0])
                self._seconds = time.perf_counter() - started
                yield len(batch.points)
                if self.plan.sprt and self.plan.sprt.accepted(tally.evidence):
                    return

    def results(self) -> list[MatchResult]:
        """One for each pairing that has played."""
        both = zip(self._pairings, self.tallies, strict=False)
        return [self._result(pairing, tally) for pairing, tally in both if tally.total.games]

    def _pairing(self, index: int, added_plies: int) -> Pairing:
        plan = self.plan
        plies = added_plies or plan.random_plies or 0
        openings = Openings(plan.openings or [plan.board], plies, forced=added_plies > 0)
        seed = jobs.seed_for(plan.seed, index)
        return Pairing(plan.pairings[index], plan.games_of(index), openings, plan.limits, seed)

    def _added_plies(self) -> list[int]:
        """For each pairing, the random plies that it needs if its games are not to repeat."""
        plan, count = self.plan, len(self.plan.pairings)
        is_told = plan.random_plies is not None or plan.openings
        if is_told or plan.games <= 2 or traits(plan.board.state).chance:
            return [0] * count
        stored = stored_settings(self._job.journal) if self._job.journal else {}
        if len(added := stored.get(_ADDED_PLIES, ())) == count:
            return list(added)
        varies = [{entrant.varies for entrant in pairing} for pairing in plan.pairings]
        unknown = [index for index, each in enumerate(varies) if None in each and True not in each]
        for index, does_vary in zip(unknown, self._try_out(unknown), strict=True):
            varies[index] = {does_vary}
        plies = plies_for_variety(plan.board, (plan.games + 1) // 2)
        return [0 if True in each else plies for each in varies]

    def _try_out(self, indices: list[int]) -> list[bool]:
        """Whether each of these pairings varies, judged by a few games that do not count."""
        if not indices:
            return []
        pairings = [self._pairing(index, 0) for index in indices]
        for pairing in pairings:
            pairing.games = _TRIAL_GAMES
        pairs: list[set[tuple[int, ...]]] = [set() for _ in indices]
        with _running(pairings, self._job._replace(journal=None)) as batches:
            for index, fields in batches:
                pairs[index].add(tuple(Batch(*fields).digests))
        return [len(each) > 1 for each in pairs]

    def _settings(self, added_plies: list[int], weights: str | None) -> dict[str, object]:
        plan, state = self.plan, self.plan.board.state
        clock = plan.limits.clock
        return {
            "game": f"{type(state).__name__} {fingerprint(plan.board.states)[:DIGEST_DIGITS]}",
            **{
                f"player {'AB'[who]}{f' of match {index + 1}' if index else ''}": each.identity()
                for index, pairing in enumerate(plan.pairings)
                for who, each in enumerate(pairing)
            },
            "start": hash_fields(plan.board.states),
            "weights": weights,
            "games": plan.games,
            "seed": plan.seed,
            "openings": hash_fields(tuple(board.states for board in plan.openings)),
            "random plies": plan.random_plies,
            "clock": clock and dataclasses.astuple(clock),
            "timeout": plan.limits.timeout,
            "time margin": plan.limits.time_margin or None,
            "max plies": plan.limits.max_plies,
            "sprt": plan.sprt and dataclasses.astuple(plan.sprt),
            _ADDED_PLIES: added_plies,
        }

    def _result(self, pairing: Pairing, tally: Tally) -> MatchResult:
        total, evidence, sprt = tally.total, tally.evidence, self.plan.sprt
        a, b = pairing.entrants
        sides = (player_name(self.plan.board.state, side) for side in range(2))
        per_move = [tally.seconds[who] / max(1, tally.moves[who]) for who in range(2)]
        return MatchResult(
            (a.name, b.name),
            total.games,
            *total,
            total.points / total.games,
            *tally.elo(),
            los=evidence.superiority,
            by_side=dict(zip(sides, tally.by_side, strict=True)),
            pairs=tuple(tally.pairs),
            distinct=tally.distinct,
            seconds_per_move=(per_move[0], per_move[1]),
            forfeits=(tally.forfeits[0], tally.forfeits[1]),
            cut_short=tally.cut_short,
            reasons=tally.reasons.copy(),
            sprt=SprtResult(sprt, sprt.llr(evidence), sprt.accepted(evidence)) if sprt else None,
            random_plies=pairing.openings.random_plies,
            openings_forced=pairing.openings.forced,
            seed=self.plan.seed,
            seconds=self._seconds,
            evidence=evidence,
        )


@contextlib.contextmanager
def _running(
    pairings: list[Pairing], job: JobOptions, settings: Callable[[], dict[str, object]] = dict
) -> Iterator[Iterator[tuple[int, Batch]]]:
    # The pairings take turns, so that a tournament cut short is still a fair one.
    rounds = itertools.zip_longest(*(each.tasks(index) for index, each in enumerate(pairings)))
    tasks = filter(None, itertools.chain.from_iterable(rounds))
    with (
        contextlib.closing(TaskRunner(pairings)) as runner,
        job.running(runner, tasks, settings, runner.code, Task.rescued) as batches,
    ):
        if job.cluster is None:
            runner.prepare()
        yield batches


def _notice(is_tournament: bool) -> str:
    where = "Where neither player varies, " if is_tournament else "Neither player varies, so "
    return where + "each pair of games starts with %d random plies."
