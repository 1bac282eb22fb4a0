from typing import Any

from django.core.management.base import CommandError

from portal.doctor import examine
from portal.management.base import PlenumCommand


class Command(PlenumCommand):
    """`plenum doctor`, which prints what this machine has and lacks."""

    help = "Says what this machine lacks, and how to get it. Exits 0 unless Plenum cannot work at all."
    prepares = False

    def handle(self, *args: Any, **options: Any) -> None:
        styles = {"ok": self.style.SUCCESS, "missing": self.style.WARNING, "broken": self.style.ERROR}
        broken = []
        for state, subject, detail in examine():
            self.stdout.write(f"{styles[state](f'{state:8}')} {subject:14} {detail}")
            if state == "broken":
                broken.append(subject)
        if broken:
            raise CommandError(f"Plenum cannot work until this is mended: {', '.join(broken)}.")
