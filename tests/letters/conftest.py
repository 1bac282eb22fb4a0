import pytest

from tests.letters import writing


@pytest.fixture
def bill(office, standin):
    standin.script = writing.reading_and()
    return office.bill(writing.BILL.encode())
