"""Tells people that their jobs have finished, paused or failed: on every page, and later by mail."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from uuid import UUID

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from apps.accounts.models import User
from apps.bills.models import Bill
from apps.experiments.models import Ensemble, Experiment
from apps.journal.kinds import KINDS, JobRecord
from apps.journal.models import ACTIVE, SHELVED, Job, Status, UnseenStop
from apps.runs.models import Run

log = logging.getLogger(__name__)

MAIL_AFTER = timedelta(minutes=1)  # after which a notice is mailed
LULL = timedelta(seconds=10)  # an experiment releases its next runs well within this
Group = Ensemble | Experiment
Subject = JobRecord | Group


@dataclass
class News:
    """A notice that a job has stopped, or that all the runs of an ensemble or an experiment have."""

    subject: Subject
    records: Sequence[JobRecord]  # of the jobs not yet seen, the latest first

    @property
    def latest(self) -> Job:
        return self.records[0].job

    @property
    def job_ids(self) -> list[UUID]:
        return [record.job.pk for record in self.records]

    @property
    def kind(self) -> str:
        if isinstance(self.subject, Group):
            return type(self.subject).__name__.lower()
        return KINDS[self.latest.kind].noun

    @property
    def title(self) -> str:
        if isinstance(self.subject, Experiment):
            return self.subject.name
        record = self.records[0]
        if isinstance(record, Run):
            return f"{record.preset_name} on {record.title}"
        bill = Bill.objects.filter(pk=self.latest.bill).first() if self.latest.bill else None
        return f"{record} on {bill.title}" if bill else str(record)

    @property
    def mark(self) -> str:
        """A token for dismissing it, which changes when anything more happens to its subject."""
        return f"{self.latest.pk}/{self.latest.last_seq}"

    @cached_property
    def statuses(self) -> Counter[str]:
        """Of all a group's runs, including those that have been opened since."""
        if isinstance(self.subject, Group):
            return Counter(_jobs_of(self.subject).values_list("status", flat=True))
        return Counter([self.latest.status])

    @property
    def outcome(self) -> str:
        if isinstance(self.subject, Group):
            return f"has stopped, with {', '.join(f'{n} {status}' for status, n in self.statuses.items())}"
        return f"has {self.latest.status}"

    @property
    def reason(self) -> str:
        """A group's runs may each have their own, which its page gives."""
        return "" if isinstance(self.subject, Group) else self.latest.reason

    @property
    def troubled(self) -> bool:
        return set(self.statuses) != {Status.FINISHED}


def news_for(user: User) -> list[News]:
    """The newest first. It is one query when there is none."""
    grouped: defaultdict[Subject, list[JobRecord]] = defaultdict(list)
    for record in _unseen_records(user):
        grouped[_subject(record)].append(record)
    news = (News(subject, records) for subject, records in grouped.items())
    return [each for each in news if _has_stopped(user, each)]


def _unseen_records(user: User) -> list[JobRecord]:
    """Of those that the user may still see, the latest first."""
    unseen = UnseenStop.objects.filter(user=user)
    records: list[JobRecord] = []
    for kind in unseen.values_list("job__kind", flat=True).distinct():
        rows = KINDS[kind].record.visible_to(user).filter(job__kind=kind, job__unseenstop__user=user)
        if rows.model is Run:
            rows = rows.select_related("cell__ensemble", "observation__experiment")
        records += rows.select_related("job__unseenstop")
    return sorted(records, key=lambda record: record.job.unseenstop.at, reverse=True)


def dismiss(user: User, marks: Collection[str]) -> None:
    """Only what their page showed, since a job may have failed after it was drawn."""
    shown = [job for news in news_for(user) if news.mark in marks for job in news.job_ids]
    UnseenStop.objects.filter(job__in=shown).delete()


def in_pages(request: HttpRequest) -> dict[str, object]:
    """The context processor that gives every page its news."""
    user = getattr(request, "user", None)
    return {"news": SimpleLazyObject(lambda: news_for(user) if isinstance(user, User) else [])}


def mail_the_unseen() -> None:
    if not settings.SENDS_MAIL:
        return
    waiting = UnseenStop.objects.filter(mailed=False, at__lt=timezone.now() - MAIL_AFTER)
    for user in User.objects.filter(pk__in=waiting.values("user"), is_active=True).exclude(email=""):
        for news in news_for(user):
            if waiting.filter(job__in=news.job_ids).exists():
                _mail(user, news)


def _mail(user: User, news: News) -> None:
    """With no title or reason, since mail leaves the site and either may be confidential."""
    unseen = UnseenStop.objects.filter(job__in=news.job_ids)
    if not unseen.filter(mailed=False).update(mailed=True):
        return  # another host has sent it
    said = f"Your {news.kind} {news.outcome}"
    try:
        body = f"{said}.\n\n{settings.SITE_URL}{news.subject.get_absolute_url()}\n"
        send_mail(f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{said}", body, None, [user.email])
    except OSError as error:
        log.warning("A notice could not be mailed to user %s: %s.", user.pk, type(error).__name__)
        if news.latest.unseenstop.at > timezone.now() - timedelta(days=1):
            unseen.update(mailed=False)


def _subject(record: JobRecord) -> Subject:
    if isinstance(record, Run) and hasattr(record, "observation"):
        return record.observation.experiment
    if isinstance(record, Run) and hasattr(record, "cell"):
        return record.cell.ensemble
    return record


def _jobs_of(group: Group) -> QuerySet[Job]:
    if isinstance(group, Experiment):
        return Job.objects.filter(run__observation__experiment=group, run__observation__replaced=False)
    return Job.objects.filter(run__cell__ensemble=group)


def _has_stopped(user: User, news: News) -> bool:
    """A group is news only once none of its runs is under way."""
    group = news.subject
    if not isinstance(group, Group):
        return True
    under_way = _jobs_of(group).filter(status__in=ACTIVE)
    if isinstance(group, Ensemble):
        return not under_way.exists()
    if news.latest.unseenstop.at < timezone.now() - LULL:
        under_way = under_way.filter(~Q(lease_until=SHELVED))
    return not under_way.exists() and Experiment.visible_to(user).filter(pk=group.pk).exists()
