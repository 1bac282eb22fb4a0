import pytest

from tests.whip.sheets import Whip


@pytest.fixture
def whip(office):
    return Whip(office)
