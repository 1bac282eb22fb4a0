"""A print's outline, as the bill's page shows it."""

from django.core.cache import caches

from apps.bills.gists import gists_of
from apps.bills.models import Print, StoredSection

KEPT_FOR = 3_600  # seconds


def outline_of(print_: Print) -> list[tuple[StoredSection, str]]:
    """Each part and, for a section with no heading, a few of its own words."""
    if print_.status != Print.Status.READY:
        return []
    key = f"gists/{print_.pk}"  # a reading never changes
    if (gists := caches["process"].get(key)) is None:
        bare = print_.sections.filter(kind__in=("section", "schedule"), heading="").defer("text")
        gists = gists_of([row.section() for row in bare])
        caches["process"].set(key, gists, KEPT_FOR)
    return [(row, gists.get(row.key, "")) for row in print_.sections.defer("content", "text")]
