"""Tells people that their runs have finished, paused or failed: on every page, and later by mail."""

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
from apps.experiments.models import Ensemble, Experiment
from apps.journal.models import ACTIVE, SHELVED, Job, Status, UnseenStop
from apps.runs.models import Run

log = logging.getLogger(__name__)

MAIL_AFTER = timedelta(minutes=1)  # after which a notice is mailed
LULL = timedelta(seconds=10)  # an experiment releases its next runs well within this
Subject = Run | Ensemble | Experiment


@dataclass
class News:
    """A notice that a run has stopped, or that all the runs of an ensemble or an experiment have."""

    subject: Subject
    runs: Sequence[Run]  # those not yet seen, the latest first

    @property
    def kind(self) -> str:
        return type(self.subject).__name__.lower()

    @property
    def title(self) -> str:
        if isinstance(self.subject, Experiment):
            return self.subject.name
        return f"{self.runs[0].preset_name} on {self.runs[0].title}"

    @property
    def mark(self) -> str:
        """A token for dismissing it, which changes when anything more happens to its subject."""
        return f"{self.runs[0].pk}/{self.runs[0].job.last_seq}"

    @cached_property
    def statuses(self) -> Counter[str]:
        """Of all the group's runs, including those that have been opened since."""
        return Counter(_jobs_of(self.subject).values_list("status", flat=True))

    @property
    def outcome(self) -> str:
        if isinstance(self.subject, Run):
            return f"has {self.subject.job.status}"
        return f"has stopped, with {', '.join(f'{n} {status}' for status, n in self.statuses.items())}"

    @property
    def troubled(self) -> bool:
        return set(self.statuses) != {Status.FINISHED}


def news_for(user: User) -> list[News]:
    """The newest first. It is one query when there is none."""
    if not (unseen := UnseenStop.objects.filter(user=user)).exists():
        return []
    runs = Run.visible_to(user).filter(job__in=unseen.values("job")).order_by("-job__unseenstop__at")
    grouped: defaultdict[Subject, list[Run]] = defaultdict(list)
    for run in runs.select_related("job__unseenstop", "cell__ensemble", "observation__experiment"):
        grouped[_subject(run)].append(run)
    return [
        News(subject, own_runs)
        for subject, own_runs in grouped.items()
        if _has_stopped(user, subject, own_runs[0])
    ]


def dismiss(user: User, marks: Collection[str]) -> None:
    """Only what their page showed, since a run may have failed after it was drawn."""
    shown = [run.pk for news in news_for(user) if news.mark in marks for run in news.runs]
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
            jobs = [run.pk for run in news.runs]
            if waiting.filter(job__in=jobs).exists():
                _mail(user, news, jobs)


def _mail(user: User, news: News, jobs: Sequence[UUID]) -> None:
    """With no title or reason, since mail leaves the site and either may be confidential."""
    unseen = UnseenStop.objects.filter(job__in=jobs)
    if not unseen.filter(mailed=False).update(mailed=True):
        return  # another host has sent it
    said = f"Your {news.kind} {news.outcome}"
    try:
        body = f"{said}.\n\n{settings.SITE_URL}{news.subject.get_absolute_url()}\n"
        send_mail(f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{said}", body, None, [user.email])
    except OSError as error:
        log.warning("A notice could not be mailed to user %s: %s.", user.pk, type(error).__name__)
        if news.runs[0].job.unseenstop.at > timezone.now() - timedelta(days=1):
            unseen.update(mailed=False)


def _subject(run: Run) -> Subject:
    if hasattr(run, "observation"):
        return run.observation.experiment
    return run.cell.ensemble if hasattr(run, "cell") else run


def _jobs_of(subject: Subject) -> QuerySet[Job]:
    if isinstance(subject, Experiment):
        return Job.objects.filter(run__observation__experiment=subject, run__observation__replaced=False)
    return Job.objects.filter(Q(run=subject) if isinstance(subject, Run) else Q(run__cell__ensemble=subject))


def _has_stopped(user: User, subject: Subject, latest: Run) -> bool:
    """A group is news only once none of its runs is under way."""
    if isinstance(subject, Run):
        return True
    under_way = _jobs_of(subject).filter(status__in=ACTIVE)
    if isinstance(subject, Ensemble):
        return not under_way.exists()
    if latest.job.unseenstop.at < timezone.now() - LULL:
        under_way = under_way.filter(~Q(lease_until=SHELVED))
    return not under_way.exists() and Experiment.visible_to(user).filter(pk=subject.pk).exists()
