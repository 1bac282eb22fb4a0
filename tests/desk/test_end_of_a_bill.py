"""A real spending bill ends with its short title, the clerk's attestation and a back cover."""

import pytest

from apps.amendments.alteration import live_passages
from apps.amendments.marking import marked
from apps.desk.entries import entries_of
from apps.runs.work import style_of
from tests.desk.desk import Desk
from tests.needs import real_bill

pytestmark = pytest.mark.full


def last_section(desk):
    return [each for each in desk.bill.latest_print().read_sections() if each.number][-1]


def instruction(item):
    return entries_of([item], style_of(item.print))[0].amendment.instruction


def test_a_section_added_at_the_end_survives_the_reprint_and_a_strike_spares_the_short_title(office):
    desk = Desk(office)
    reported, engrossed = (real_bill(f"us-hr8752-dhs-approps-{stage}.pdf") for stage in ("rh", "eh"))
    desk.bill = office.bill(reported.read_bytes(), reported.name)
    end = live_passages(last_section(desk))[-1]
    added = desk.write(end.id, "add_section", addition="SEC. 553. None of the funds may be used for quinces.")
    assert instruction(added).startswith("Page 96, after line 2")

    desk.reprint(engrossed.read_bytes(), engrossed.name)
    added.refresh_from_db()
    assert (added.print.file_name, added.broken, added.alteration.section) == (engrossed.name, False, "s552")

    last = last_section(desk)
    strike = desk.write(last.passages[0].id, "strike_section")
    sections = strike.print.read_sections()
    left = " ".join(row.after for each in sections for row in marked(each, [strike.alteration]))
    assert last.text not in left
    assert "This Act may be cited as" in left
