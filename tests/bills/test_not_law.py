"""What is printed with the law, tables, and the outline's words for sections with no heading."""

import pytest
from django.urls import reverse
from lxml import html

from apps.amendments.alteration import rewording
from apps.amendments.draft import Draft, DraftChange, NoChangeError
from apps.amendments.edits import apply_edits
from apps.bills.provisions import provisions_of
from apps.desk.entries import entries_of
from apps.desk.models import Item
from apps.runs.work import style_of
from tests.desk.desk import Desk
from tests.pages import words_on
from tests.reader.test_corrections import BILL

EXPLAINED = (
    f"{BILL}\nEXPLANATORY MEMORANDUM\n\nSection 2 is wanted because of the quince blight of last year.\n"
)
TABLE = """Section 1. The fees are these:

| Work | Fee | When it is due |
|---|---|---|
| Felling a tree | $500 | Before the work |
| Pruning | | On request |

Section 2. This Act takes effect on 1 May.
"""


def test_what_is_not_law_is_marked_and_reaches_no_model(office, standin):
    desk = Desk(office, EXPLAINED)
    print_ = desk.bill.latest_print()
    assert desk.page(desk.bill).count("not part of the law") == 1
    page = desk.client.get(reverse("section", args=[print_.pk, "explanation"]))
    assert "This is not part of the law." in words_on(page)
    assert reverse("amend", args=[print_.pk, "explanation"]) not in page.text
    coverage = office.run(desk.bill).outcome.coverage
    assert (coverage.sections, coverage.examined) == (5, 5)
    assert print_.sections.get(key="explanation").label in coverage.left_out
    assert not any("quince" in call.text for call in standin.calls)


def test_the_desk_and_the_api_refuse_to_amend_it(office):
    desk = Desk(office, EXPLAINED)
    path = reverse("amend", args=[desk.bill.latest_print().pk, "explanation"])
    assert "cannot be amended. If it is law" in words_on(
        desk.client.post(path, {"kind": "strike"}, follow=True)
    )
    given = {"section": "explanation", "kind": "add_section", "addition": "SEC. 6. More."}
    refused = office.api().post(f"/api/v1/bills/{desk.bill.pk}/amendments/", given, format="json")
    assert (refused.status_code, "not part of the law" in refused.json()["detail"]) == (400, True)
    assert not Item.objects.exists()
    struck = desk.write("s2.1", "strike_section")
    assert "Explanatory" not in desk.page(struck)


def test_an_amendment_that_was_stored_on_it_still_opens(office):
    desk = Desk(office, EXPLAINED)
    item = desk.write("s4.1", change=("$50", "$75"))
    section = item.print.sections.get(key="explanation").section()
    stored = rewording(section, section.passages[0], section.passages[0].text.replace("quince", "pear"))
    Item.objects.update(stored_alteration=stored.model_dump(mode="json"))
    assert "<ins>pear</ins>" in desk.page(item)
    assert desk.client.get(reverse("desk", args=[desk.bill.pk])).status_code == 200


def test_a_table_keeps_its_cells_on_the_page_and_every_character(office):
    desk = Desk(office, TABLE, name="bill.md")
    print_ = desk.bill.latest_print()
    page = html.fromstring(desk.client.get(reverse("section", args=[print_.pk, "s1"])).text)
    rows = page.find_class("table-row")
    stored = [each.text for each in print_.sections.get(key="s1").section().passages if each.is_row]
    assert [row.text_content() for row in rows] == stored
    assert [[cell.text or "" for cell in row.find_class("table-cell")] for row in rows[1:]] == [
        ["Felling a tree", "$500", "Before the work"],
        ["Pruning", "", "On request"],
    ]


def test_rows_reach_a_model_as_rows_and_it_must_keep_their_cells(office, standin):
    bill = office.bill(TABLE.encode(), "bill.md")
    office.run(bill)
    assert any("\n[P3] Felling a tree | $500 | Before the work\n" in call.text for call in standin.calls)
    assert any("Rows of a table" in call.text for call in standin.calls)
    draft = Draft.of(provisions_of(bill.latest_print().read_sections(), 6_000)[0])
    with pytest.raises(NoChangeError, match="3 cells"):
        draft.wording(DraftChange("rewrite", 2, "Felling a tree costs $400 before the work"))


@pytest.mark.parametrize(
    "new",
    [
        "Felling a tree | $400 | After the work",
        "Felling a tree | up to $500 | Before the work",
        "Felling a tree or a hedge | $500 | A week Before the work",
    ],
)
def test_a_change_to_cells_quotes_no_bar_to_the_clerk(office, new):
    desk = Desk(office, TABLE, name="bill.md")
    old = "Felling a tree | $500 | Before the work"
    item = desk.write("s1.3", change=(old, new))
    assert apply_edits(old, item.alteration.edits) == new
    (entry,) = entries_of([item], style_of(item.print))
    assert "|" not in entry.amendment.instruction
    assert "Keep its 3 cells" in words_on(desk.write("s1.3", change=(" | ", " ")))


def test_a_section_with_no_heading_is_shown_by_its_own_words(office):
    stock = "None of the funds made available by this Act or any other Act may be used to"
    uses = ("buy quinces", "paint bridges", "hire falconers", "gild lamps")
    text = (
        "Section 1. Section 12.05, Statutes, is amended to read:\n\n"
        "12.05 Street trees.—\n\n(1) Trees are planted.\n\n"
        + "".join(f"Section {n}. {stock} {use} in any city.\n\n" for n, use in enumerate(uses, 2))
    )
    desk = Desk(office, text)
    gists = [each.text for each in html.fromstring(desk.page(desk.bill)).find_class("gist")]
    assert gists == ["Street trees", *(f"None of the funds … to {use} in any city." for use in uses)]
    assert not desk.bill.latest_print().sections.get(key="s1").heading
