"""Tells people that their runs have finished, paused or failed: on every page, and later by mail."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from apps.accounts.models import User
from apps.experiments.models import Ensemble, Experiment
from apps.journal.models import ACTIVE, SHELVED, Job, Notice, Status
from apps.runs.models import Run

log = logging.getLogger(__name__)

UNSEEN = timedelta(minutes=1)  # after which a notice is mailed
LULL = timedelta(seconds=10)  # an experiment lets its next runs go well within this
Subject = Run | Ensemble | Experiment


class News(NamedTuple):
    """Of one run or, for an ensemble or an experiment, of all its runs that have stopped."""

    subject: Subject
    runs: Sequence[Run]

    @property
    def kind(self) -> str:
        return type(self.subject).__name__.lower()

    @property
    def title(self) -> str:
        if isinstance(self.subject, Experiment):
            return self.subject.name
        return f"{self.runs[0].preset_name} on {self.runs[0].title}"

    @property
    def statuses(self) -> Counter[str]:
        return Counter(run.job.status for run in self.runs)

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
    if not (notices := Notice.objects.filter(user=user)).exists():
        return []
    runs = Run.visible_to(user).filter(job__in=notices.values("job")).order_by("-job__notice__at")
    grouped: defaultdict[Subject, list[Run]] = defaultdict(list)
    for run in runs.select_related("job__notice", "cell__ensemble", "observation__experiment"):
        grouped[_subject(run)].append(run)
    return [News(subject, its) for subject, its in grouped.items() if _due(user, subject, its[0])]


def dismiss(user: User) -> None:
    Notice.objects.filter(job__in=[run.pk for news in news_for(user) for run in news.runs]).delete()


def in_pages(request: HttpRequest) -> dict[str, object]:
    user = getattr(request, "user", None)
    return {"news": SimpleLazyObject(lambda: news_for(user) if isinstance(user, User) else [])}


def mail_the_unseen() -> None:
    if not settings.SENDS_MAIL:
        return
    waiting = Notice.objects.filter(mailed=False, at__lt=timezone.now() - UNSEEN)
    for user in User.objects.filter(pk__in=waiting.values("user"), is_active=True).exclude(email=""):
        for news in news_for(user):
            jobs = [run.pk for run in news.runs]
            if waiting.filter(job__in=jobs).exists():
                _mail(user, news, jobs)


def _mail(user: User, news: News, jobs: Sequence[UUID]) -> None:
    """With no title or reason, since mail leaves the site and either may be confidential."""
    notices = Notice.objects.filter(job__in=jobs)
    if not notices.filter(mailed=False).update(mailed=True):
        return  # another host has sent it
    said = f"Your {news.kind} {news.outcome}"
    try:
        body = f"{said}.\n\n{settings.SITE_URL}{news.subject.get_absolute_url()}\n"
        send_mail(f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{said}", body, None, [user.email])
    except OSError as error:
        log.warning("A notice could not be mailed to user %s: %s.", user.pk, type(error).__name__)
        if news.runs[0].job.notice.at > timezone.now() - timedelta(days=1):
            notices.update(mailed=False)


def _subject(run: Run) -> Subject:
    if hasattr(run, "observation"):
        return run.observation.experiment
    return run.cell.ensemble if hasattr(run, "cell") else run


def _due(user: User, subject: Subject, latest: Run) -> bool:
    """A group is news only once none of its runs is under way."""
    if isinstance(subject, Run):
        return True
    if isinstance(subject, Ensemble):
        return not Job.objects.filter(run__cell__ensemble=subject, status__in=ACTIVE).exists()
    going = Job.objects.filter(run__observation__experiment=subject, status__in=ACTIVE)
    if latest.job.notice.at < timezone.now() - LULL:
        going = going.filter(~Q(lease_until=SHELVED))
    return not going.exists() and Experiment.visible_to(user).filter(pk=subject.pk).exists()
