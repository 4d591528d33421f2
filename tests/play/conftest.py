import pytest

from tests.play.hosting import Visitor


@pytest.fixture
def ann():
    return Visitor()


@pytest.fixture
def bob(ann):
    return ann.other("bob")
