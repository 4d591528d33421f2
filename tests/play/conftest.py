import pytest

from plyground.play.app import App, MemoryStore
from tests.play.hosting import Visitor, WallClock


@pytest.fixture
def clock():
    return WallClock()


@pytest.fixture
def ann(clock):
    return Visitor(App(MemoryStore(), now=clock))


@pytest.fixture
def bob(ann):
    return ann.other("bob")


@pytest.fixture
def friendly(ann, bob):
    game = ann.start(seats=["human", "invite"], moves="f5 d6 c3")
    return bob.do(game, "join", invite=game["invite"])
