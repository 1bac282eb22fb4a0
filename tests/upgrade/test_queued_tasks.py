"""Work that was queued at the moment of an upgrade still gets done. A backup holds no queued tasks."""

import pytest
from django.core.management import call_command
from django_q.models import OrmQ
from django_q.tasks import async_task

from portal.prepare import prepare
from tests.background_work.waiting import assert_all_done, one_of_each_kind, run_queued_tasks


def queue_as_the_first_release_did(rows):
    async_task("apps.journal.worker.host_jobs", "runs", str(rows.job.pk), cluster="runs")
    async_task("apps.bills.tasks.read_print", str(rows.print.pk), cluster="reading")
    async_task("apps.library.tasks.read_document", str(rows.document.pk), cluster="reading")
    async_task("apps.reports.tasks.make_export", str(rows.export.pk), cluster="exports")
    async_task("apps.measures.tasks.measure_waiting", cluster="exports")


@pytest.mark.slow
def test_every_kind_of_task_that_a_release_queued_still_runs(office, standin, by_words):
    rows = one_of_each_kind(office)
    call_command("migrate", "background_work", "zero", verbosity=0)
    OrmQ.objects.all().delete()
    queue_as_the_first_release_did(rows)
    before = list(OrmQ.objects.order_by("pk").values_list("pk", "key", "lock"))
    OrmQ.objects.create(key="reading", payload="signed:with another key")

    prepare()

    assert list(OrmQ.objects.order_by("pk").values_list("pk", "key", "lock")) == before
    run_queued_tasks()
    assert_all_done(rows)
