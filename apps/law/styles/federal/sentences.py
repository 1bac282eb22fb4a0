"""The grammar of a sentence that amends the law.

    sentence = [date or condition, ","], references, ("is" | "are"), ("amended", clause | "repealed" | …)

A sentence may lead into a list, whose items are clauses, sentences or references.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from apps.law.citations import title_of_the_code
from apps.law.instructions import Instruction, Place, Unread
from apps.law.styles.federal.actions import Actions, Clause
from apps.law.styles.federal.cursor import ASIDE, Cursor, set_asides_apart
from apps.law.styles.federal.references import Antecedents, References
from apps.law.styles.federal.sections import Done, replacing
from apps.law.styles.federal.unread import guessed_places, is_another_form, may_amend, opens_with_a_reference
from apps.law.styles.statements import Statement, statements_of
from apps.reader.document import Section

NOT_UNDERSTOOD = "Plenum cannot read this instruction."
UNCLOSED = "The new text has no closing quotation mark."

_VERB = re.compile(
    r",? (?:(?:is|are|shall be) |(?<=[\d)⟩] )(?=amended by (?:add|strik|insert)ing))"
    r"(?:(?:each|both|hereby|further|also|hereafter) )*"
    r"(amended|repealed|struck|stricken|redesignated|renumbered|transferred)\b"
)
_SENTENCE_END = re.compile(
    r"(?<=[a-z»⟩\d)]\.) (?=(?:The|Such|Section|Subsection|Paragraph|In|This|Any|Approved) )"
)
_LISTED = re.compile(
    r"(?:Each of t|T)he following (?:\w+ )?(?:provisions|sections|laws|Acts|subsections)(?: of law)?"
)
_DEFAULT_LAW = re.compile(
    r"[Ww]he(?:n|never|rever) (?:in )?(?:this (\w+))?.{0,80}?an amendment .*section or other "
    r"provision,? (?:respectively, )?of (.*)"
)
_IMPERATIVE = re.compile(r"In (?:sub)?section \d[^«]*, (?:strike|insert|redesignate) ")
_AFTER_A_REPEAL = re.compile(
    r" ?(?:in its entirety)?[.;,:]? ?(?:and(?: .*(?:rescinded|never (?:been )?enacted)\.)?)?"
)
_MAY_BEAR_ON_LAW = re.compile(
    r"amend|repeal|strik|struck|stricken|insert|added|deleted|designat|renumber|transferred|as follows",
    re.IGNORECASE,
)
_NAMES_AN_ACT = re.compile(r"\bthe ((?:[A-Z][\w’-]+,? (?:(?:and|of|for) )?)+Act(?: of \d{4})?)\b")
# An amendment that holds only in part, or for a time, is not a change to the words of the law.
_LIMITS = re.compile(
    r"\b(?:except|only|during|for (?:the )?purposes|with respect to|in the case of|in applying)\b", re.I
)
_IS_NO_CONDITION = re.compile(
    r"(?:Notwithstanding|In order to|To|Consistent with|In addition|Further)\b(?!.*effective)"
)
_DATED_HEADING = re.compile(
    r"\b(?:sunset|reversion|prospective|future|effective (?:on |as of )?\w+ \d)", re.I
)
_PUTS_OFF = re.compile(r"(?:Effective|Beginning|On|As of|Upon|If|After)\b")


@dataclass
class _LeadIn:
    """A statement that leads into a list, and what it says of each item."""

    statement: Statement
    places: list[Place] = field(default_factory=list)  # empty unless it amends
    when: str = ""
    predicate: Cursor | None = None  # what is done to each item, if the items only name places
    is_unread: bool = False


@dataclass(frozen=True)
class Context:
    """What earlier sections of the bill leave for a later one to rely on."""

    antecedents: Antecedents = field(default_factory=Antecedents)
    default: Place = field(default_factory=Place)  # the law meant where none is named
    default_within: tuple[str, ...] = ()  # the division of the bill in which that holds


class SectionReader:
    """Reads the instructions in one section of a bill."""

    def __init__(self, section: Section, context: Context) -> None:
        self._section, self._context = section, context
        self._antecedents = context.antecedents
        self._lead_ins: list[_LeadIn] = []

    @property
    def context(self) -> Context:
        """For the next section."""
        return replace(self._context, antecedents=self._antecedents)

    def instructions(self) -> Iterator[Instruction]:
        if not _MAY_BEAR_ON_LAW.search(self._section.text):
            return
        for statement in statements_of(self._section):
            self._lead_ins = [each for each in self._lead_ins if each.statement.level < statement.level]
            text, asides = set_asides_apart(statement.text)
            source = statement.source(self._section, [each.statement for each in self._lead_ins])
            for sentence in _SENTENCE_END.split(text):
                when, done = self._read(statement, Cursor(sentence, statement.quotes, asides))
                for place, action in done:
                    yield Instruction(
                        source,
                        place,
                        Unread(UNCLOSED, statement.quotes[-1]) if statement.is_unclosed else action,
                        when,
                    )

    def _read(self, statement: Statement, cursor: Cursor) -> tuple[str, list[Done]]:
        above = self._lead_ins[-1] if self._lead_ins else _LeadIn(statement)
        places = above.places or [self._default_law()]
        dated = [each for each in statement.headings if _DATED_HEADING.search(each)]
        when = above.when or next(iter(dated), "")
        if not cursor.rest or cursor.sees("Approved"):
            return when, []
        if verb := _VERB.search(cursor.text):
            prefix, subjects = self._subjects(cursor.over(cursor.text[: verb.start()]), places)
            if not subjects and not above.places and not may_amend(cursor.text, verb):
                return when, []
            if verb[1] == "transferred" and not any(each.section or each.path for each in subjects):
                return when, []  # an office or a fund, and not the words of a law
            when = when if not prefix or _IS_NO_CONDITION.match(prefix) else prefix
            predicate = cursor.over(cursor.text[verb.start(1) :])
            if _LISTED.search(cursor.text[: verb.start()]):
                self._lead_ins.append(_LeadIn(statement, subjects or places, when, predicate))
                return when, []
            clauses = self._predicates(predicate, subjects, is_of_each="each" in verb[0])
            places = subjects or places
            if _LIMITS.search(prefix):
                clauses = []
        elif above.predicate:
            _, subjects = self._subjects(cursor.over(re.sub(r"[.;,]? ?(?:and)?$", "", cursor.text)), places)
            clauses = self._predicates(above.predicate, subjects, is_of_each=True)
        elif above.places or _IMPERATIVE.match(cursor.text):
            clauses = [self._clause(cursor, place) for place in places]
        elif is_another_form(cursor.text):
            clauses = []
        else:
            self._note(statement, cursor)
            return when, []
        return when, self._outcome(statement, cursor, places, when, clauses, above.is_unread)

    def _outcome(
        self,
        statement: Statement,
        cursor: Cursor,
        places: list[Place],
        when: str,
        clauses: Sequence[Clause | None],
        is_unread: bool,
    ) -> list[Done]:
        read = [each for each in clauses if each]
        if is_unread or not read or len(read) < len(clauses):
            guessed = guessed_places(cursor, places)
            if cursor.text.endswith(("—", ":")):
                self._lead_ins.append(_LeadIn(statement, guessed, when, is_unread=True))
                return []
            new = max(statement.quotes, key=len, default="")
            return [Done(place, Unread(NOT_UNDERSTOOD, new)) for place in guessed]
        done = [each for clause in read for each in clause.done]
        if not done:
            self._lead_ins.append(_LeadIn(statement, [p for clause in read for p in clause.places], when))
        return done

    def _subjects(self, cursor: Cursor, holders: Sequence[Place]) -> tuple[str, list[Place]]:
        """Any date or condition that opens the sentence, and the places that follow it."""
        for start in (0, *(comma.end() for comma in re.finditer(", ", cursor.text))):
            if start and opens_with_a_reference(cursor.text):
                break  # it is the subject that cannot be read, and no date comes before it
            cursor.at = start
            references = References(cursor, self._antecedents)
            if cursor.take(_LISTED.pattern):
                found = cursor.after("of|in", references.whole) or [Place()]
            else:
                outer = cursor.after("in", references.whole) or [Place()]
                cursor.take(",")
                named = references.whole() or ([Place()] if outer != [Place()] else [])
                found = [each.then(inner) for inner in named for each in outer]
            if found and cursor.take(",?$"):
                places = [holder.then(each) for holder in holders for each in found]
                self._antecedents = self._antecedents.after(places[-1])
                prefix = re.sub(ASIDE, lambda aside: f"({cursor.asides[int(aside[1])]})", cursor.text[:start])
                return prefix.strip(", "), places
        return "", []

    def _predicates(
        self, predicate: Cursor, subjects: Sequence[Place], is_of_each: bool
    ) -> list[Clause | None]:
        verb, _, rest = re.sub(r"^(\w+)", r"\1 ", predicate.text).partition(" ")
        if verb == "amended" and len(subjects) > 1 and not is_of_each and rest.strip().startswith("to read"):
            return [Actions(predicate.over(rest), self._antecedents).restatement(subjects)]
        if verb == "amended":
            return [self._clause(predicate.over(rest), subject) for subject in subjects]
        if verb in ("repealed", "struck", "stricken") and _ends_a_repeal(predicate.over(rest)):
            return [Clause([subject], replacing(subject, [Place()], False, "")) for subject in subjects]
        if verb in ("redesignated", "renumbered") and subjects:
            return [Actions(predicate.over(rest), self._antecedents).redesignation(subjects)]
        return []

    def _clause(self, cursor: Cursor, place: Place) -> Clause | None:
        cursor.at = 0
        return Actions(cursor, self._antecedents.after(place)).clause(place)

    def _default_law(self) -> Place:
        within = self._context.default_within
        return self._context.default if self._section.within[: len(within)] == within else Place()

    def _note(self, statement: Statement, cursor: Cursor) -> None:
        """Words that amend nothing may still say which law is meant, or when the list below takes effect."""
        for title in re.findall(r"title (\d+), United States Code|Internal Revenue Code", cursor.text):
            self._antecedents = self._antecedents.naming(Place(title_of_the_code(title or "26")))
        for act in _NAMES_AN_ACT.findall(cursor.text):
            if act != self._antecedents.act.law:
                self._antecedents = self._antecedents.naming(Place(act))
        if found := _DEFAULT_LAW.search(cursor.text):
            named = References(cursor.over(found[2]), self._antecedents).whole()
            divisions = [name.split()[0].lower() for name in self._section.within]
            kind = (found[1] or "").lower()
            depth = divisions.index(kind) + 1 if kind in divisions else 0
            if named:
                self._context = replace(
                    self._context, default=named[0], default_within=self._section.within[:depth]
                )
        elif _PUTS_OFF.match(cursor.text) and cursor.text.endswith(("—", ":")):
            self._lead_ins.append(_LeadIn(statement, when=cursor.text.strip("—:, ")))


def _ends_a_repeal(cursor: Cursor) -> bool:
    cursor.aside()
    return bool(_AFTER_A_REPEAL.fullmatch(cursor.rest))
