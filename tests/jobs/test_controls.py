"""Every kind of job has the same buttons on its page, and the same notice when it stops."""

import pytest
from django.urls import reverse
from lxml import html

from apps.accounts.models import Role
from apps.journal.kinds import KINDS
from apps.journal.models import Job, Status, UnseenStop
from apps.overview import news
from tests.jobs.kinds import one_of_each


def buttons(client, path, job):
    """By its label, the address of each button that controls the job."""
    found = {}
    for button in html.fromstring(client.get(path).text).xpath("//section[@class='status']//button"):
        address = button.get("formaction") or next(button.iterancestors("form")).action
        if address.startswith(f"/jobs/{job.pk}/"):
            found[button.text.strip()] = address
    return found


@pytest.mark.slow
def test_every_kind_is_paused_capped_resumed_cancelled_and_told_of_in_the_same_way(office, standin, client):
    records = one_of_each(office)
    assert {record.job.kind for record in records} == set(KINDS)
    outsider, viewer = office.member(Role.OWNER, "outsider", "elsewhere"), office.member(Role.VIEWER)
    UnseenStop.objects.all().delete()
    for record in records:
        job, page = record.job, record.get_absolute_url()
        for stranger in (outsider, viewer):
            client.force_login(stranger)
            assert client.post(reverse("job-cancel", args=[job.pk])).status_code in (403, 404), job.kind
        client.force_login(job.started_by)
        offered = buttons(client, page, job)
        assert set(offered) == {"Pause", "Cancel", "Save the cap"}, job.kind

        assert client.post(offered["Pause"]).url == page
        (told,) = news.news_for(job.started_by)
        assert (told.subject, told.outcome, told.reason) == (record, "has paused", "Paused on request.")
        assert set(buttons(client, page, job)) == {"Resume", "Cancel", "Save the cap"}, job.kind
        assert not news.news_for(job.started_by), job.kind

        Job.objects.filter(pk=job.pk).update(max_calls=1, reason="At 1 call. Raise the cap to go on.")
        resume = buttons(client, page, job)["Resume with this cap"]
        assert "would pause again" in client.post(resume, {"max_calls": 1}, follow=True).text
        client.post(resume, {"max_calls": 9})
        client.post(resume, {"max_calls": 7})  # from the page that Back shows
        job.refresh_from_db()
        assert (job.status, job.max_calls) == (Status.QUEUED, 9), job.kind

        client.post(offered["Cancel"])
        job.refresh_from_db()
        assert (job.status, buttons(client, page, job)) == (Status.CANCELLED, {}), job.kind
