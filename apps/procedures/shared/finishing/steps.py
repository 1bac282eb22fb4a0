"""Amendments are made whole, explained and tested. Then counsel reads the text, and the bill is summed up."""

from collections.abc import Callable
from typing import Any

from apps.amendments.amendment import Amendment
from apps.amendments.draft import Draft
from apps.amendments.net_changes import drafts_with
from apps.journal.interface import together
from apps.procedures.interface import Outcome, RunSetup
from apps.procedures.shared.finishing.conforming import supply_conforming_changes
from apps.procedures.shared.finishing.counsel import counsel_pass
from apps.procedures.shared.finishing.explaining import as_proposed, explain_each, gist_of
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.staff_brief import StaffBrief
from apps.procedures.shared.stakeholders.groups import groups_by_name, most_affected
from apps.procedures.shared.two_panels import TwoPanels

LOCKED = "It changes a section that the brief locks."


async def finish(
    outcome: Outcome,
    raters: Raters,
    setup: RunSetup[Any],
    panels: TwoPanels,
    choose_package: Callable[[], None] = lambda: None,
) -> None:
    """Completes the outcome in place. `choose_package` may set amendments aside once each has its verdict."""
    amendments = outcome.amendments
    journal, working_text = raters.journal, raters.working_text
    is_a_bill = not working_text.question
    if amendments:
        journal.emit("finishing", "stage", {"headline": "Making the amendments whole, and explaining them."})
    if is_a_bill:
        brief = StaffBrief(setup.settings, working_text.provisions)
        await supply_conforming_changes(raters, amendments, brief, setup.style)
    await panels.test_each(amendments)
    choose_package()
    outcome.package = await panels.test_together(amendments)
    await explain_each(raters, amendments, setup.style)
    if unexplained := sum(not each.explanation for each in amendments):
        outcome.notices.append(f"{unexplained} of the {len(amendments)} amendments got no plain explanation.")
    if is_a_bill:
        journal.emit("summing-up", "stage", {"headline": "Summing up."})
        outcome.gist = await gist_of(raters, setup.window)
        if not outcome.gist:
            outcome.add_reservations(["The sentence on what the bill does got no usable answer."])
        found = outcome.stakeholders
        groups = [*found.drafted, *found.unvoiced] if found else await groups_by_name(raters)
        outcome.gainers, outcome.losers = most_affected(groups)
        outcome.counsel = await counsel_pass(raters, amendments, setup.window)
    outcome.add_reservations(raters.notes.notices())
    outcome.notices += raters.working_text.letters.notices()


async def hold_to_the_brief(outcome: Outcome, raters: Raters, setup: RunSetup[Any]) -> None:
    """Sets aside the amendments that breach it, for a procedure whose members were not bound by it."""
    working_text = raters.working_text
    brief = StaffBrief(setup.settings, working_text.provisions)

    async def checked(number: int, amendment: Amendment) -> bool:
        drafts = drafts_with(working_text.provisions, [amendment.alteration])
        if any(each.provision.key in brief.locked for each in drafts):
            amendment.set_aside = LOCKED
            return True
        printed, proposal = Draft.of(drafts[0].provision), as_proposed(drafts)
        found = await brief.screen(raters.journal, f"a{number}/screen", working_text, printed, proposal)
        amendment.set_aside = found.breach
        return found.checked

    done = await together(checked(number, each) for number, each in enumerate(outcome.amendments, 1))
    outcome.add_reservations(
        f"Amendment {number} could not be checked against the brief. Check it yourself."
        for number, was_checked in enumerate(done, 1)
        if not was_checked
    )
    outcome.add_reservations(
        f"Amendment {number} is left out. {each.set_aside}"
        for number, each in enumerate(outcome.amendments, 1)
        if each.set_aside
    )
