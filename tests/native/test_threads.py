import math
import os
import threading

import pytest

from plyground.native.threads import race

STACK_BYTES = 1 << 20


def run(*tasks, halt=lambda: None):
    race(tasks, STACK_BYTES, lambda: math.inf, halt)


def test_the_first_task_to_end_halts_the_others_and_all_are_awaited():
    halted, ends = threading.Event(), []
    run(lambda: ends.append(halted.wait(30)), lambda: None, halt=halted.set)
    assert ends == [True]


def test_a_failure_reaches_the_caller_and_later_tasks_still_run():
    with pytest.raises(ZeroDivisionError):
        run(lambda: 1 / 0)
    done = []
    run(lambda: done.append(1))
    assert done == [1]


def test_races_from_many_threads_each_run_their_own_tasks():
    counts = [[] for _ in range(4)]

    def count(into):
        for number in range(200):
            run(lambda number=number: into.append(number))

    callers = [threading.Thread(target=count, args=(into,)) for into in counts]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    assert counts == [list(range(200))] * 4


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_does_not_wait_for_a_thread_of_its_parent():
    run(lambda: None)
    if (child := os.fork()) == 0:
        threading.Timer(30, os._exit, (1,)).start()
        run(lambda: None)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
