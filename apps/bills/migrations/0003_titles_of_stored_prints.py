"""Gives each stored print its place in the order of prints and, where it can be known, its title."""

from typing import Any

from django.db import migrations
from django.db.models import F, Max


def fill(apps: Any, _: Any) -> None:
    prints, runs = (apps.get_model(name).objects for name in ("bills.Print", "runs.Run"))
    prints.update(current_since=F("created"))
    for bill in apps.get_model("bills.Bill").objects.iterator():
        ready = list(bill.prints.filter(status="ready").order_by("created"))
        for print_ in ready:
            if bill.titled_by_user or print_ == ready[-1]:
                print_.title = bill.title
            elif run := runs.filter(print=print_).order_by("created").last():
                print_.title = run.title
            print_.save(update_fields=["title"])
        # An export made after a reprint may bear the later print's title, so it is not handed out as new.
        last_export = bill.exports.aggregate(last=Max("issued"))["last"]
        if len(ready) > 1 and last_export:
            newest = bill.prints.exclude(status="failed").latest("created")
            prints.filter(pk=newest.pk).update(current_since=max(newest.created, last_export))


class Migration(migrations.Migration):
    dependencies = [("bills", "0002_print_standing"), ("runs", "0001_initial"), ("reports", "0001_initial")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
