from django.db import models

from apps.accounts.models import User
from apps.runs.models import Run


def stored_name(instance: "Report", filename: str) -> str:
    return f"reports/{instance.run_id}.pdf"


class Report(models.Model):
    """Kept as issued, so that what a chair was handed can always be produced again."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="reports")
    file = models.FileField(upload_to=stored_name)
    issued_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    issued = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"amendments-{self.run.reference}.pdf"
