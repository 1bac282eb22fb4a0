from datetime import timedelta

from django.db import models
from django.utils import timezone

SILENCE = timedelta(seconds=15)


class Process(models.Model):
    """A web server or a worker, as its supervisor last reported it."""

    id = models.CharField(max_length=16, primary_key=True)
    host = models.TextField()
    role = models.CharField(max_length=20)  # "web", or the queue it serves
    key_mark = models.CharField(max_length=64)  # tells whether two hosts have one secret key
    started = models.DateTimeField()
    seen = models.DateTimeField()
    restarts = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["role", "host", "started"]
        verbose_name_plural = "workers and queues"

    def __str__(self) -> str:
        return f"{self.role} on {self.host}"

    @classmethod
    def alive(cls) -> models.QuerySet["Process"]:
        return cls.objects.filter(seen__gt=timezone.now() - SILENCE)
