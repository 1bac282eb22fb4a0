import asyncio

import pytest

from apps.journal.interface import OutdatedError, together
from apps.procedures.shared.once import Once


def test_work_that_fails_is_not_tried_again_by_those_who_waited_for_it():
    once, tries = Once(), []

    async def work():
        tries.append(1)
        await asyncio.sleep(0)
        raise OutdatedError

    async def nested():
        return await together([once.get("note", work)])

    with pytest.raises(OutdatedError):
        asyncio.run(together(nested() for _ in range(5)))
    assert tries == [1]
