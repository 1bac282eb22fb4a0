"""The desk's and the markup's pages with 300 amendments: `.venv/bin/python -m benchmarks.markup`.

Each page is timed with 300 that all clash, against the same page with 300 of which none does.
"""

import time
from statistics import median

from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse

from apps.accounts.actions import add_member
from apps.accounts.models import Role, User, Workspace
from apps.bills.actions import upload_bill
from apps.bills.tasks import read_print
from apps.markup.intake import papers_from, take_in
from portal.prepare import prepare

COUNT, REPEATS = 300, 5
BILL = "\n".join(f"SEC. {n}. FEE {n}.\nThe fee for permit {n} shall be $5." for n in range(1, COUNT + 1))


def pages(actor: User, *, clashing: bool) -> dict[str, tuple[float, int]]:
    """The median seconds and the size of each page."""
    file = ContentFile(f"{BILL}\n{'Clashing.' if clashing else ''}".encode(), "bill.txt")
    bill, _ = upload_bill(actor, Workspace.objects.get(slug="office"), file, queue=False)
    read_print(str(bill.latest_print().pk))
    paper = "\n\n".join(
        f"Amendment No. {n} offered by Ms. Doe\n"
        f"In section {1 if clashing else n}, strike “$5” and insert “${5 + n}”."
        for n in range(1, COUNT + 1)
    )
    take_in(actor, bill, papers_from([], paper))
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(actor)
    paths = {name: reverse(name, args=[bill.pk]) for name in ("desk", "markup")}
    paths["one amendment"] = bill.items.earliest("number").get_absolute_url()
    found = {}
    for name, path in paths.items():
        times = []
        for _ in range(REPEATS):
            began = time.perf_counter()
            response = client.get(path)
            times.append(time.perf_counter() - began)
            assert response.status_code == 200
        found[name] = median(times), len(response.content)
    return found


def main() -> None:
    prepare()
    actor = add_member("analyst", "office", Role.ANALYST)
    apart, clashing = pages(actor, clashing=False), pages(actor, clashing=True)
    for name, (seconds, size) in clashing.items():
        print(f"{name}: {size / 1000:.0f} KB, {seconds:.2f} s, {seconds / apart[name][0]:.1f} times as long")


if __name__ == "__main__":
    main()
