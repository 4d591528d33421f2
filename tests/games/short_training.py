"""A shipped game's model on a short schedule, and what every model has to do on one."""

import math

import numpy as np

from plyground import new_game
from plyground.game.declaration import declaration_of
from plyground.training import TrainingRun, fitting
from plyground.training.files import load_arrays
from plyground.training.learner import SelfPlayLearner


def short_model(game, batch_nodes, steps=1):
    start = new_game(game).state
    model = declaration_of(start).model(start)
    usual = model.schedule

    def schedule(progress):
        whole = usual(progress)
        return whole._replace(
            settings=whole.settings._replace(batch_nodes=batch_nodes),
            match=whole.match._replace(batch_nodes=batch_nodes // 4),
            steps=steps,
            error_batches=min(whole.error_batches, 1),
        )

    model.schedule, model.rounds = schedule, 2
    return model


def trained_twice(model, folder):
    """A whole run, after checking it against one that was stopped and had other workers."""
    learner = SelfPlayLearner(model)
    list((whole := TrainingRun(learner, folder / "whole")).run(2))
    next(TrainingRun(learner, folder / "stopped").run(1))
    resumed = TrainingRun(learner, folder / "stopped")
    assert len(list(resumed.run(1))) == 1
    assert resumed.curve == whole.curve
    np.testing.assert_equal(*(load_arrays(run.weights_file, "") for run in (whole, resumed)))
    return whole


def share_of_error_left(model, run, shipped_file):
    """On fresh samples from the shipped weights, since those of self-play change as it learns."""
    teacher = model.evaluator(load_arrays(shipped_file, ""))
    samples = model.play(teacher, model.schedule(0.5).settings, seed=-1)
    sequence = np.arange(len(samples.targets))

    def squared_error(memory):
        weights = fitting.Parameters(*(memory[name] for name in fitting.Parameters._fields))
        squares = fitting.blank_squares(weights)
        return fitting.fit(weights, squares, model.architecture, samples, sequence, 0).squared_error

    first, last = SelfPlayLearner(model).begin(0), load_arrays(run.checkpoint_file, "")
    return math.sqrt(squared_error(last) / squared_error(first))
