import pickle
from array import array

import pytest

from plyground.jobs import bundle, cluster_host


@pytest.fixture
def packed():
    yield bundle.pack((lambda task, faults: task + 1, True))
    for name in ("first", "second"):
        cluster_host.end_job(name)


def run_task(name, packed):
    answer = cluster_host.run_task(name, packed, pickle.dumps(6))
    return answer and pickle.loads(answer)


def test_a_parcel_is_asked_for_once_and_is_dropped_with_an_abandoned_job(packed):
    assert [run_task("first", each) for each in (None, packed, None)] == [None, 7, 7]
    cluster_host._jobs["first"].last_busy -= 3600
    assert run_task("second", packed) == 7
    assert run_task("first", None) is None


def test_a_job_from_another_version_is_refused(packed):
    failure = run_task("first", packed._replace(version="0.0"))
    assert "and not 0.0" in str(failure.error)


def test_a_view_of_numbers_arrives_as_one():
    view = memoryview(array("q", [1, -2])).toreadonly()
    arrived = pickle.loads(bundle.pack(view).content)
    assert (arrived.tolist(), arrived.readonly) == ([1, -2], True)
