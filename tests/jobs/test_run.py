import itertools
import os
import signal
import time

import pytest

from plyground import InputError, jobs


@pytest.mark.parametrize("workers", [0, 1, 3])
def test_results_come_in_order(workers):
    def work(number):
        time.sleep(0.02 * (number == 0))
        return number * number

    assert list(jobs.run(work, range(20), workers=workers)) == [n * n for n in range(20)]


def test_an_endless_job_ends_its_workers_when_it_is_closed():
    results = jobs.run(lambda _: os.getpid(), itertools.count(), workers=2)
    pids = set(itertools.islice(results, 50))
    results.close()
    assert len(pids) == 2
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_an_error_is_raised_in_its_turn_and_names_its_line():
    results = jobs.run(lambda number: 1 // (2 - number), range(5), workers=2)
    assert [next(results), next(results)] == [0, 1]
    with pytest.raises(ZeroDivisionError, match=r"test_run\.py line"):
        next(results)


def test_the_task_of_a_killed_worker_runs_again(tmp_path):
    def work(number):
        jobs.watch("not to blame")
        if number == 3 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    assert list(jobs.run(work, range(6), workers=2)) == list(range(6))


def test_a_task_that_always_crashes_ends_the_job():
    with pytest.raises(jobs.JobError, match="exit status 7"):
        list(jobs.run(lambda _: os._exit(7), [0]))


def test_watched_tasks_are_rescued():
    def work(task):
        if task == "hang":
            jobs.watch("hanging", 0.05)
            time.sleep(100)
        if task == "crash":
            jobs.watch("crashing")
            os._exit(3)
        return task

    results = jobs.run(work, ["hang", "fine", "crash"], rescue=lambda task, fault: tuple(fault))
    assert list(results) == [("hanging", None), "fine", ("crashing", "exit status 3")]


def test_what_a_task_prints_stays_off_standard_output(capfd):
    list(jobs.run(print, ["chatter"]))
    assert capfd.readouterr() == ("", "chatter\n")


def test_a_number_of_workers_out_of_range_is_refused():
    with pytest.raises(InputError, match="workers must be"):
        jobs.run(str, [], workers=-1)


def test_seeds_differ_between_jobs_and_tasks():
    assert len({jobs.seed_for(seed, n) for seed in range(50) for n in range(50)}) == 2500


def test_workers_stay_in_the_session_so_that_nice_holds_for_them():
    ((session, group),) = jobs.run(lambda _: (os.getsid(0), os.getpgid(0)), [0])
    assert session == os.getsid(0)
    assert group != os.getpgid(0)
