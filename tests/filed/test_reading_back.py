"""Whatever Plenum words, it can read back."""

import pytest

from apps.amendments.wording import WORDING_STYLES
from tests.amendments.altering import reading_of
from tests.amendments.test_wording import LINED, prints
from tests.filed.reading_back import read_back


@pytest.mark.parametrize("count", [40, pytest.param(500, marks=pytest.mark.full)])
@pytest.mark.parametrize("kind", ["lined", "unlined"])
@pytest.mark.parametrize("chamber", WORDING_STYLES)
def test_seeded_amendments_survive_being_worded_and_read_back(chamber, kind, count):
    assert read_back(prints()[kind], chamber, count, chamber) == ([], [])


@pytest.mark.full
@pytest.mark.parametrize("name", [*LINED, "eu-gdpr-oj.pdf"])
@pytest.mark.parametrize("chamber", WORDING_STYLES)
def test_they_survive_on_a_real_bill(chamber, name):
    assert read_back(reading_of(name).sections, chamber, 100, chamber + name) == ([], [])
