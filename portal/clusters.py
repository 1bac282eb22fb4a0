"""Starts a django-q2 cluster when its queue has work. It ends itself when idle (`broker.py`)."""

from collections.abc import Sequence
from pkgutil import resolve_name

from django.db.models import Q
from django.utils import timezone
from django_q.cluster import Cluster
from django_q.conf import Conf
from django_q.models import OrmQ

from apps.llm.credentials import credentials_of
from apps.llm.models import ModelProfile
from apps.llm.registry import PROVIDERS
from portal.supervisor import SupervisedCluster


def serve_queue(queue: str) -> None:
    Conf.CLUSTER_NAME = queue
    cluster = Cluster()
    cluster.start()
    cluster.sentinel.join()


class Waker:
    """Watches the queues of one supervisor's clusters."""

    def __init__(self, clusters: Sequence[SupervisedCluster]) -> None:
        self._clusters = clusters
        self._newest = OrmQ.objects.order_by("pk").values_list("pk", flat=True).last() or 0

    def wake_those_with_work(self) -> None:
        """A new task counts even if a busy cluster has taken it, so that the others share the work."""
        tasks = OrmQ.objects.filter(Q(lock__lte=timezone.now()) | Q(pk__gt=self._newest))
        queues = dict(tasks.values_list("pk", "key"))
        self._newest = max([self._newest, *queues])
        for cluster in self._clusters:
            if cluster.role in queues.values():
                cluster.wanted = True


def load_sdks() -> None:
    """Those of the providers that can be used. Each takes seconds, which a job would otherwise wait."""
    for profile in ModelProfile.objects.all():
        if not profile.is_local and credentials_of(profile).suffice_for(profile.provider):
            resolve_name(PROVIDERS[profile.provider].implementation)
