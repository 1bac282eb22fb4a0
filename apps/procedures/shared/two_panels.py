"""Puts each change to those with a stake in it and to the public. The two are never averaged."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from apps.amendments.alteration import Alteration
from apps.amendments.amendment import Amendment, alterations_kept
from apps.amendments.confirmation import Confirmation, PanelRatings
from apps.journal.interface import together
from apps.personas.persona import Member
from apps.personas.stakeholders import StakeGroup, Stakeholders
from apps.procedures.interface import CallBatch
from apps.procedures.shared.confirming import Confirmers, confirmation_calls, parts_of
from apps.procedures.shared.controls import FEWEST_FOR_AN_INTERVAL
from apps.procedures.shared.once import digest
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.interface import Raters

PUBLIC_HARMED = "The public panel found it harmful."


class TwoPanels:
    """The fresh panels of one job. The stakeholders give the verdict, or the public if they are too few."""

    def __init__(
        self, raters: Raters, public: Sequence[Member], stakeholders: Stakeholders | None = None
    ) -> None:
        self.seated: dict[str, Member] = {}  # all who have been asked so far, by id
        self._raters = raters
        self._public = public
        self._stakeholders = Stakeholders(groups=stakeholders.drafted if stakeholders else [])
        self._confirmers = {"confirm": Confirmers(raters, public)}

    async def test_each(self, amendments: Sequence[Amendment]) -> None:
        """Gives each its verdict, and sets aside the harmful."""
        standing = {f"a{n}": each for n, each in enumerate(amendments, 1) if not each.set_aside}
        if not self._public or not standing:
            return
        self._raters.journal.emit("confirming", "stage", {"headline": "Fresh personas test the amendments."})
        results = await self.test({name: each.alterations for name, each in standing.items()})
        for amendment, result in zip(standing.values(), results, strict=True):
            amendment.confirmation = result
            amendment.verdict = result.verdict
            if result.verdict == "harmful":
                amendment.set_aside = "The fresh panel found it harmful."

    async def test_together(self, amendments: Sequence[Amendment]) -> Confirmation | None:
        """Those not set aside, if there are several."""
        if not self._public or sum(not each.set_aside for each in amendments) < 2:
            return None
        (package,) = await self.test({"package": alterations_kept(amendments)})
        return package

    async def test(self, changes: Mapping[str, Sequence[Alteration]]) -> list[Confirmation]:
        self.seated |= {member.id: member for member in self._public}
        asked: defaultdict[str, dict[str, Sequence[Alteration]]] = defaultdict(dict, confirm=dict(changes))
        for name, alterations in changes.items():
            if panel := self._with_a_stake_in(alterations):
                self.seated |= {member.id: member for member in panel}
                path = f"confirm-by-stake/{digest(*sorted(member.id for member in panel))}"
                self._confirmers.setdefault(path, Confirmers(self._raters, panel, path))
                asked[path][name] = alterations
        results = await together(self._confirmers[path].test(own) for path, own in asked.items())
        of_the_public, *of_stakeholders = (
            dict(zip(own, found, strict=True)) for own, found in zip(asked.values(), results, strict=True)
        )
        by_stake = {name: found for each in of_stakeholders for name, found in each.items()}
        return [_side_by_side(by_stake.get(name), of_the_public[name]) for name in changes]

    def _with_a_stake_in(self, alterations: Sequence[Alteration]) -> list[Member]:
        parts = parts_of(self._raters.working_text, alterations)
        touched = self._stakeholders.touched_by([draft.provision.key for part in parts for draft in part])
        others = [each for each in self._stakeholders.groups if each not in touched]
        return stakeholder_panel(touched, others, len(self._public))


def stakeholder_panel(touched: Sequence[StakeGroup], others: Sequence[StakeGroup], size: int) -> list[Member]:
    """As many from each group, up to about `size` in all. Empty if that cannot reach enough to confirm.

    The bill's `others` sit only if those that the change touches have too few people.
    """
    if not touched or size < FEWEST_FOR_AN_INTERVAL:
        return []
    groups = list(touched[:size])
    spare = list(others)
    while spare and sum(len(each.people) - 1 for each in groups) < FEWEST_FOR_AN_INTERVAL:
        groups.append(spare.pop(0))
    for seats in range(max(size // len(groups), 1), max(size, len(groups)) + 1):
        panel = [member for group in groups for member in group.people[1 : 1 + seats]]
        if len(panel) >= FEWEST_FOR_AN_INTERVAL:
            return panel
    return []


def largest_stakeholder_panel(size: int) -> int:
    """It passes `size` only to reach enough to confirm with as many from each group."""
    return max(size, 2 * FEWEST_FOR_AN_INTERVAL) if size >= FEWEST_FOR_AN_INTERVAL else 0


def stakeholder_panel_calls(
    calls: RatingCalls, size: int, amendments: int, shared: int, task: int
) -> list[CallBatch]:
    """Each amendment, and the package, may have a panel of its own."""
    tests = amendments + 1 if amendments > 1 else amendments
    return confirmation_calls(calls, largest_stakeholder_panel(size), 2 * tests, shared, task, tests)


def _side_by_side(by_stake: Confirmation | None, public: Confirmation) -> Confirmation:
    if by_stake is None or (by_stake.gain is None and public.gain is not None):
        return public
    by_stake.public = PanelRatings.model_validate(dict(public))
    if public.verdict == "harmful":
        by_stake.doubt = f"{PUBLIC_HARMED} {by_stake.doubt}".strip()
        by_stake.verdict = "unconfirmed" if by_stake.verdict == "confirmed" else by_stake.verdict
    return by_stake
