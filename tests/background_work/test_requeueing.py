from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from apps.background_work.registry import WORK_KINDS
from apps.bills.actions import add_sample
from apps.bills.models import Print
from apps.bills.tasks import PRINT_READING
from apps.exports.models import Export
from apps.exports.tasks import make_export
from apps.operations.health import state_of_queues
from tests.background_work.waiting import assert_all_done, one_of_each_kind, run_queued_tasks


@pytest.mark.slow
def test_work_of_every_kind_is_done_though_its_task_was_lost(office, standin, by_words):
    rows = one_of_each_kind(office)
    waiting = {queue.name: queue.waiting for queue in state_of_queues()}
    assert waiting == {"reading": 2, "runs": 1, "local": 0, "exports": 2}
    OrmQ.objects.all().delete()
    for row in (rows.job, rows.print, rows.document, rows.export):
        type(row).objects.filter(pk=row.pk).update(lease_until=timezone.now() - timedelta(seconds=3))

    for queues in (["runs", "reading", "exports"], ["reading", "exports"]):
        for kind in WORK_KINDS:
            kind.requeue_abandoned()
        assert [task.key for task in OrmQ.objects.order_by("pk")] == queues
        run_queued_tasks()
    assert_all_done(rows)


def test_a_held_row_is_left_alone_and_an_overtaken_attempt_changes_nothing(office):
    pk = add_sample(office.analyst, office.workspace, queue=False).latest_print().pk
    first = PRINT_READING.claim(pk)
    PRINT_READING.requeue_abandoned()
    assert (PRINT_READING.claim(pk), OrmQ.objects.count()) == (None, 0)

    Print.objects.update(lease_until=timezone.now())
    second = PRINT_READING.claim(pk)
    second.renew(pages_read=2)
    first.renew(pages_read=1)
    first.fail("Too late.")
    assert Print.objects.values_list("status", "attempts", "pages_read").get() == ("reading", 2, 2)


def test_an_export_is_given_up_after_three_attempts(office, standin):
    export = one_of_each_kind(office).export
    Export.objects.update(attempts=3)
    make_export(str(export.pk))
    assert "The worker stopped each time" in Export.objects.get(status="failed").error
