"""The one learner: self-play and temporal differences, for the network that a `Model` describes."""

import math
from typing import Final

import numpy as np

from plyground.game import traits
from plyground.players.randomness import seed_for
from plyground.training import fitting, search_errors
from plyground.training.fitting import Errors, Parameters
from plyground.training.model import Features, Model, Schedule
from plyground.training.network import aligned
from plyground.training.run import Arrays, Round
from plyground.training.samples import Samples
from plyground.training.self_play import play_games

_LAST_RATE_SCALE: Final = 0.03
# What AdaGrad's sums keep from step to step, and the search errors' from round to round.
_RETENTION, _ERROR_RETENTION = 0.8, 0.5
_MATCH_BATCHES: Final = 8
# Search errors are measured on searches with so many times self-play's nodes.
_DEEP_SEARCH: Final = 100
# Later weights are nearly always better, so they lose their place only by this many deviations.
_CLEARLY_WORSE: Final = 2.0
_SQUARES, _BEST, _ERROR_SUMS = "squares of ", "best ", "error sums"


class SelfPlayLearner:
    """Learns a game's evaluation, its move order and its search errors."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.file_name, self.rounds, self.seconds = model.file_name, model.rounds, model.seconds

    def begin(self, seed: int) -> Arrays:
        weights = self._model.first_parameters(np.random.default_rng(seed))
        memory = {
            **weights._asdict(),
            **_prefixed(_SQUARES, fitting.blank_squares(weights)._asdict()),
            _ERROR_SUMS: search_errors.blank_sums(self._model.architecture.stages),
        }
        return memory | _prefixed(_BEST, self._stored(memory))

    def warm_up(self, memory: Arrays) -> None:
        """Compile now, so that the workers inherit the code and the clock does not count it."""
        model, settings = self._model, self._model.schedule(0).settings._replace(batch_nodes=1)
        evaluator, shape = model.evaluator(self.weights(memory)), model.architecture
        model.play_match(evaluator, evaluator, settings, 0)
        weights = Parameters(*map(np.copy, _parameters(memory)))
        samples = model.play(evaluator, settings, 0)
        sequence = np.arange(len(samples.targets))
        fitting.fit(weights, fitting.blank_squares(weights), shape, samples, sequence, 0)

    def weights(self, memory: Arrays) -> Arrays:
        """The best that any round has had."""
        return _unprefixed(_BEST, memory)

    def improve(self, memory: Arrays, this: Round) -> dict[str, float]:
        """Play and fit, and then set the new weights against the best so far."""
        seed, samples, errors = seed_for(this.seed, this.number), 0, np.zeros(len(Errors._fields))
        memory["rows"] = aligned(memory["rows"])
        schedule = self._model.schedule(this.number / this.rounds)
        for step, progress in enumerate(this.steps(schedule.steps)):
            schedule = self._model.schedule(progress)
            count, summed = self._step(memory, this, schedule, seed_for(seed, step), progress)
            samples, errors = samples + count, errors + summed
        self._measure_search_errors(memory, this, schedule, seed_for(seed, -1))
        score = self._keep_the_best(memory, this, schedule, seed_for(seed, -2))
        squared_error, order_samples, order_hits = errors.tolist()
        return {
            "positions": samples,
            "error": round(math.sqrt(squared_error / max(samples, 1)), 4),
            "order": round(order_hits / max(order_samples, 1), 3),
            **score,
        }

    def _step(
        self, memory: Arrays, this: Round, schedule: Schedule, seed: int, progress: float
    ) -> tuple[int, np.ndarray]:
        """Each batch is fitted while later ones are played, all with the step's first weights."""
        model, stored = self._model, self._stored(memory)
        evaluator = _LazyEvaluator(model, stored)
        weights, squares = _parameters(memory), _parameters(_unprefixed(_SQUARES, memory))
        rng, count, errors = np.random.default_rng(seed), 0, np.zeros(len(Errors._fields))
        rate_scale = _LAST_RATE_SCALE + (1 - _LAST_RATE_SCALE) * (1 - progress)
        if this.is_local:
            evaluator()  # so that the workers share one copy
        seeds = [seed_for(seed, batch) for batch in range(schedule.batches)]
        played = []

        def fit(samples: Samples) -> Errors:
            sequence = rng.permutation(len(samples.targets))
            return fitting.fit(weights, squares, model.architecture, samples, sequence, rate_scale)

        for samples in this.run(lambda it: model.play(evaluator(), schedule.settings, it), seeds):
            count, errors = count + len(samples.targets), errors + fit(samples)
            if schedule.passes > 1:
                played.append(samples)
        for samples in played * (schedule.passes - 1):
            fit(samples)
        for sums in squares:
            sums *= _RETENTION
        return count, errors

    def _measure_search_errors(
        self, memory: Arrays, this: Round, schedule: Schedule, seed: int
    ) -> None:
        model, usual = self._model, schedule.settings
        evaluator = _LazyEvaluator(model, self._stored(memory))
        settings = schedule.error_settings or usual._replace(
            move_nodes=usual.move_nodes * _DEEP_SEARCH, is_selective=False
        )

        def measure(batch: int) -> np.ndarray:
            shape = model.architecture
            played = play_games(
                evaluator(), None, model.start, settings, shape, seed_for(seed, batch)
            )
            return search_errors.sums_of(played, shape.stages)

        measured = sum(this.run(measure, range(schedule.error_batches)))
        memory[_ERROR_SUMS] = _ERROR_RETENTION * memory[_ERROR_SUMS] + measured

    def _keep_the_best(
        self, memory: Arrays, this: Round, schedule: Schedule, seed: int
    ) -> dict[str, float]:
        """The score is the new weights' share of the points, or with one player their mean."""
        model, stored = self._model, self._stored(memory)
        new, best = _LazyEvaluator(model, stored), _LazyEvaluator(model, self.weights(memory))
        settings = schedule.match or schedule.settings._replace(is_selective=False)

        def match(task: tuple[int, bool]) -> tuple[int, float]:
            own, rival = (new(), best()) if task[1] else (best(), new())
            return model.play_match(own, rival, settings, task[0])

        tasks = [(seed_for(seed, batch // 2), batch % 2 == 0) for batch in range(_MATCH_BATCHES)]
        games, points = np.transpose(list(this.run(match, tasks)))
        means = points / games
        # The new weights' lead, in each pair of batches that had the same seed.
        leads = means[::2] - means[1::2]
        margin = _CLEARLY_WORSE * leads.std(ddof=1) / math.sqrt(len(leads))
        if is_kept := this.number == 0 or leads.mean() >= -margin:
            memory.update(_prefixed(_BEST, stored))
        score = means[::2].mean() if traits(model.start).players == 1 else 0.5 + leads.mean() / 4
        return {"games": int(games.sum()), "score": round(float(score), 3), "kept": int(is_kept)}

    def _stored(self, memory: Arrays) -> Arrays:
        unit = self._model.schedule(0).settings.unit
        errors = search_errors.fitted_errors(memory[_ERROR_SUMS], unit)
        return {
            name: np.array(array)
            for name, array in self._model.stored(_parameters(memory), errors).items()
        }


class _LazyEvaluator:
    """An evaluator that is built on first use. Its arrays can go to a cluster, and it cannot."""

    def __init__(self, model: Model, stored: Arrays) -> None:
        self._model, self._stored = model, stored
        self._evaluator: Features | None = None

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_evaluator": None}

    def __call__(self) -> Features:
        if self._evaluator is None:
            self._evaluator = self._model.evaluator(self._stored)
        return self._evaluator


def _parameters(arrays: Arrays) -> Parameters:
    return Parameters(*(arrays[name] for name in Parameters._fields))


def _prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {prefix + name: array for name, array in arrays.items()}


def _unprefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): it for name, it in arrays.items() if name.startswith(prefix)}
