from types import SimpleNamespace

from plyground import new_game
from plyground.search.engine import paced
from plyground.search.searcher import Iteration, RootMove


def steps_taken(depths, actions):
    """Each step takes a tenth of the time after which the last should start."""
    job = SimpleNamespace(board=new_game("reversi"), budget=SimpleNamespace(elapsed=0))

    def steps():
        for depth, action in zip(depths, actions, strict=True):
            job.budget.elapsed += 0.1
            yield Iteration(depth, [RootMove(action, 0)])

    return len(list(paced(job, steps(), 1)))


def test_a_move_that_keeps_changing_gets_more_time_than_one_that_stands():
    steady, restless = steps_taken(range(30), [19] * 30), steps_taken(range(30), [19, 26] * 15)
    assert steady < 10 < restless < 30


def test_the_solver_starts_its_next_pass_only_early():
    assert steps_taken([60] * 30, [19, 26] * 15) < steps_taken(range(30), [19] * 30)
