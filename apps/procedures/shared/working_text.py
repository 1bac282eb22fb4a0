"""The text that is deliberated: the print itself or, for an open question, the mediator's draft."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from apps.amendments.amendment import alterations_kept
from apps.amendments.draft import Draft
from apps.amendments.net_changes import drafts_with
from apps.amendments.print_marks import quotable
from apps.bills.background import Background, BackgroundIndex
from apps.bills.provisions import Provision, operative, provisions_of, whole_text
from apps.journal.interface import Journal
from apps.law.extracts import LawExtract, LawExtracts
from apps.llm.interface import Source
from apps.procedures.interface import Coverage, OutcomeT, RunSetup
from apps.procedures.shared.letters_shown import LettersShown
from apps.procedures.shared.persona_evidence import LibraryEvidence, PersonaEvidence
from apps.procedures.shared.room import WindowShare
from apps.procedures.shared.starting_text import draft_starting_text, numbered, starting_section
from apps.reader.document import Section

# Past the most, one rating would stand for too many separate points, whatever the model could hold.
PROVISION_SHARE = WindowShare(Fraction(1, 4), most=6_000)
BACKGROUND_SHARE = WindowShare(Fraction(1, 8), most=16_000)
LAW_SHARE = Fraction(3, 4)  # of that
MOST_NAMED = 5  # provisions in a notice


@dataclass(frozen=True)
class WorkingText:
    """The text that a run works on, cut into provisions that fit the model's window."""

    title: str
    question: str  # empty unless the text answers one
    sections: Sequence[Section]
    provisions: Sequence[Provision]
    index: BackgroundIndex
    room: int  # characters of background for each provision
    summary: str = ""
    persona_evidence: PersonaEvidence = field(default_factory=PersonaEvidence)
    letters: LettersShown = field(default_factory=LettersShown)
    context: str = ""  # what staff have every persona told
    law: LawExtracts = field(default_factory=LawExtracts)

    @classmethod
    def of(cls, setup: RunSetup[Any], sections: Sequence[Section], question: str = "") -> "WorkingText":
        working_text = cls.read(setup.title, sections, setup.window, question)
        letters, law = LettersShown(setup.letters, setup.window), LawExtracts(setup.law)
        return replace(working_text, context=setup.settings.context, letters=letters, law=law)

    @classmethod
    def read(cls, title: str, sections: Sequence[Section], window: int, question: str = "") -> "WorkingText":
        provisions = provisions_of(sections, PROVISION_SHARE.room(window))
        return cls(
            title, question, sections, provisions, BackgroundIndex(sections), BACKGROUND_SHARE.room(window)
        )

    @cached_property
    def tags(self) -> dict[str, str]:
        """The tag by which prompts and replies name each provision, by the provision's key.

        Section 6 is “S6”, the second part of a long one “S6/2”, and the opening words “S0”. Other unnumbered
        matter goes by its key. A text with no numbers at all is counted.
        """
        if not any(each.section.number for each in self.provisions):
            return {each.key: f"S{place}" for place, each in enumerate(self.provisions, 1)}
        tags: dict[str, str] = {}
        taken = set()
        for provision in self.provisions:
            number = "0" if provision.section.kind == "front" else provision.section.number
            _, _, part = provision.key.partition("~")
            printed = f"S{number}" + (f"/{part}" if part else "")
            # A number that recurs in a later division goes by its key too, such as “s101-2”.
            is_its_own = number and printed.casefold() not in taken
            tags[provision.key] = printed if is_its_own else provision.key.replace("~", "/")
            taken.add(tags[provision.key].casefold())
        return tags

    @property
    def binding_provisions(self) -> Sequence[Provision]:
        """Opening words only describe the bill, so they would count its effects a second time."""
        return [each for each in self.provisions if each.section.kind != "front"] or self.provisions

    @property
    def preamble(self) -> list[str]:
        """What a persona is told beside any provision, and so may repeat."""
        return [self.title, self.question, self.summary, self.context]

    def background(self, provision: Provision) -> Background:
        """The law that it amends comes first, and this has the room that is left."""
        return self.index.background(provision, max(self.room - self.law_in(Draft.of(provision)).size, 0))

    def law_in(self, draft: Draft, among: int = 1) -> LawExtract:
        """The law that the draft amends, when it is one of so many in a prompt."""
        return self.law.of(draft, int(self.room * LAW_SHARE) // among)

    def quotable(self, provisions: Sequence[Provision]) -> list[str]:
        """What someone who was shown these, with their marks and their law, may quote."""
        return [
            *quotable(provisions),
            *(text for each in provisions for text in self.law_in(Draft.of(each)).texts),
        ]

    def law_notices(self) -> list[str]:
        lacking = self.law.lacking(self.provisions)
        notices = []
        if lacking:
            named = "; ".join(each.label for each in lacking[:MOST_NAMED])
            more = f"; and {len(lacking) - MOST_NAMED} more" if len(lacking) > MOST_NAMED else ""
            notices.append(
                f"Judged without the law that they amend, so their effect is not known: {named}{more}."
            )
        if unfinished := sum(bool(self.law_in(Draft.of(each)).reasons) for each in self.provisions):
            count = "1 provision" if unfinished == 1 else f"{unfinished} provisions"
            notices.append(f"In {count}, some instruction could not be carried out on current law.")
        return notices

    def notices(self) -> list[str]:
        short = [provision.label for provision in self.provisions if self.background(provision).omitted]
        notice = (
            "Some definitions or provisions that these rest on were too long to show, and were only named"
        )
        notices = [f"{notice}: {'; '.join(short)}."] if short else []
        return notices + self.persona_evidence.notices()

    def with_agreed_text(self, outcome: OutcomeT) -> OutcomeT:
        """For an open question, adds the text as it began and as the package would leave it."""
        if self.question:
            kept = alterations_kept(outcome.amendments)
            drafts = {each.key: Draft.of(each) for each in self.provisions}
            outcome.starting_text = [line.text for draft in drafts.values() for line in draft.live]
            drafts |= {draft.provision.key: draft for draft in drafts_with(self.provisions, kept)}
            outcome.agreed_text = numbered(line.text for draft in drafts.values() for line in draft.live)
        return outcome

    def coverage(self, examined: Collection[str]) -> Coverage:
        """A section counts as examined only if all its provisions were."""
        missed = [provision for provision in self.provisions if provision.key not in examined]
        read = operative(self.sections)
        counted = {s.key for s in self.sections if s.number} or {s.key for s in read}
        read_keys = {section.key for section in read}
        return Coverage(
            sections=len(counted),
            examined=len(counted - {provision.section.key for provision in missed}),
            not_examined=[provision.title for provision in missed],
            left_out=[s.label for s in self.sections if s.key not in read_keys and s.text],
        )


def sources_of(provisions: Iterable[Provision], background: Background | None = None) -> tuple[Source, ...]:
    shown = [Source(each.title, each.section.key) for each in provisions]
    if background:
        shown += [Source(each.citation, each.section) for each in background.extracts]
    return tuple(dict.fromkeys(shown))


async def working_text_of(journal: Journal, setup: RunSetup[Any]) -> WorkingText:
    """The text that a run works on, with its evidence. For an open question, a model drafts it first."""
    working_text = await _text_of(journal, setup)
    if setup.library.holdings.papers:
        return replace(working_text, persona_evidence=LibraryEvidence(journal, setup.library, setup.window))
    return working_text


async def _text_of(journal: Journal, setup: RunSetup[Any]) -> WorkingText:
    if setup.kind != "question":
        return WorkingText.of(setup, setup.sections)
    question = whole_text(setup.sections)
    clauses = await draft_starting_text(journal, question)
    return WorkingText.of(setup, [starting_section(clauses)], question)
