"""Makes sure that the work which starts is the work that its review page described.

A review page has one form, whose visible fields are what is posted. Its start button carries a digest of the
plan that the page described. The view plans again from what is posted, and starts only if the digests agree.
"""

from django.http import HttpRequest
from pydantic_core import to_json

from apps.accounts.stored_secrets import digest


class StartReview:
    """A check of whether the start button was pressed on a page that still describes the work.

    `shown` is all that the page says about the work, or that the work rests on.
    """

    def __init__(self, request: HttpRequest, *shown: object) -> None:
        self.digest = digest(to_json(shown, fallback=str).decode())
        pressed = request.POST.get("start")
        self.agreed = pressed == self.digest
        self.outdated = pressed is not None and not self.agreed
