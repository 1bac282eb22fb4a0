"""Mends stored runs that strike a section whole and also add text to it, which cannot both be done.

What their panels agreed and rated was the section's heading over the new text. So the strike becomes a
removal of the section's words alone. Every amendment keeps its number, its verdict and its ratings.
"""

from collections.abc import Iterator
from typing import Any

from django.db import migrations
from pydantic import TypeAdapter

from apps.amendments.alteration import Alteration, rewording
from apps.amendments.amendment import Amendment, amendment_of
from apps.amendments.anchors import PrintText, SectionLocator
from apps.amendments.wording import WORDING_STYLES
from apps.reader.document import Section

WORDING = {"alteration", "citation", "instructions", "instruction", "statement"}


def mend(models: Any, _: object) -> None:
    runs, results = models.get_model("runs", "Run").objects, models.get_model("journal", "Result").objects
    stored = results.filter(job__in=runs.values("job")).values_list("job", "data__amendments")
    suspects = [pk for pk, amendments in stored.iterator(chunk_size=50) if any(_pairs(amendments))]
    for run in runs.filter(pk__in=suspects):
        result, text = results.get(job=run.pk), _text_of(run.print)
        if result.data["starting_text"]:
            continue  # an open question's draft has no heading to lose
        amendments = result.data["amendments"]
        for strike, addition in list(_pairs(amendments)):
            printed = Amendment.model_validate(amendments[strike - 1])
            if emptying := _emptying(text, printed.alteration):
                amendments[strike - 1] |= _reworded(text.locator(emptying.section), printed, emptying)
                result.data["notices"].append(
                    f"Amendments {strike} and {addition} go together: the first removes the words of "
                    f"{printed.citation} and the second puts new ones in their place, under the same heading."
                )
                _mend_on_the_desk(run, strike, addition)
        result.save()


def _pairs(amendments: list[dict[str, Any]]) -> Iterator[tuple[int, int]]:
    """The numbers of each strike in the package and of an addition there that follows it."""
    kept = [(n, each["alteration"]) for n, each in enumerate(amendments, 1) if not each["set_aside"]]
    additions = {each["passage"]: n for n, each in kept if each["kind"] == "add"}
    for number, each in kept:
        if each["kind"] == "strike" and each["passage"] == each["through"] and each["passage"] in additions:
            yield number, additions[each["passage"]]


def _text_of(print_: Any) -> PrintText:
    contents = print_.sections.order_by("position").values_list("content", flat=True)
    return PrintText(list(map(TypeAdapter(Section).validate_json, contents)))


def _emptying(text: PrintText, strike: Alteration) -> Alteration | None:
    """The same without the number and heading, if it strikes the whole of a section of one passage."""
    section = text.sections[strike.section]
    if strike.strikes_all_of(section) and strike.passage == strike.through:
        return rewording(section, strike.passages(section)[0], "")
    return None


def _reworded(text: SectionLocator, strike: Amendment, emptying: Alteration) -> dict[str, Any]:
    """For the chamber that the strike was worded for, which the bill may no longer have."""
    alike = (c for c in WORDING_STYLES.values() if c.word(text, strike.alteration) == strike.instructions)
    chamber = next(alike, WORDING_STYLES["us_house"])
    return amendment_of(text, emptying, chamber).model_dump(mode="json", include=WORDING)


def _mend_on_the_desk(run: Any, strike: int, addition: int) -> None:
    """Unless staff have chosen between the two, by rejecting one or by packaging the strike alone."""
    standing = run.items.exclude(status="rejected")
    item, other = (standing.filter(number_in_run=number).first() for number in (strike, addition))
    if not item or not other or item.packages.exclude(items=other).exists():
        return
    if emptying := _emptying(_text_of(item.print), Alteration.model_validate(item.stored_alteration)):
        item.stored_alteration = emptying.model_dump(mode="json")
        item.version += 1
        item.save()
        item.steps.create(action=f"kept the section's heading, for the text of amendment {other.number}")


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]
    operations = [migrations.RunPython(mend, migrations.RunPython.noop)]
