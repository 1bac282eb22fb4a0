import pytest

from apps.accounts.models import Role
from tests.api.calling import FEES, Script


@pytest.fixture
def api(office, standin):
    return Script(office)


@pytest.fixture
def owner(office, standin):
    return Script(office, office.member(Role.OWNER))


@pytest.fixture
def bill(office):
    return office.bill(FEES.encode(), title="Fees")
