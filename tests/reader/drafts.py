"""Seeded bills of plausible nonsense, for the press to print and the reader to recover."""

from dataclasses import dataclass, field
from typing import NamedTuple

PHRASES = {
    "en": (
        ("The authority", "Each licensed operator", "A part-time inspector", "Any household"),
        ("shall publish", "must maintain", "may reconsider", "shall not withhold", "must promptly transmit"),
        (
            "the annual assessment", "a long-term agreement", "the accompanying documentation",
            "any determination of the committee", "the records described in section 2", "a fee of $1,250",
        ),
        (
            "within 30 days after the application is received", "for each neighbourhood that requests it",
            "unless the council decides otherwise", "in accordance with Article 49 of the Convention",
            "before 1 July 2031", "with the consent of the administrator and the owner",
        ),
    ),
    "fr": (
        ("Le ministre", "Chaque exploitant agréé", "Le commissaire", "Toute personne intéressée"),
        ("doit publier", "peut réexaminer", "est tenu de conserver", "ne peut refuser de transmettre"),
        ("le rapport annuel", "les renseignements visés à l’article 2", "un droit de 1 250 dollars"),
        ("dans les 30 jours qui suivent la demande", "avant le 1 juillet 2031", "sauf avis du conseil"),
    ),
}  # fmt: skip
HEADINGS = {
    "en": (
        "Duty to publish", "Annual reports", "Fees and charges", "Powers of entry", "Appeals", "Records",
        "Transitional arrangements", "Licensing of operators", "Review of decisions", "Offences", "Notices",
        "Consultation with residents", "Delegation", "Regulations",
    ),
    "fr": ("Obligation de publier", "Rapports annuels", "Droits et frais", "Pouvoirs", "Appels", "Registres"),
}  # fmt: skip


class Word(NamedTuple):
    text: str
    mark: str = ""  # "struck" or "inserted"


@dataclass
class Clause:
    depth: int
    words: list[Word]


@dataclass
class Draft:
    """One section."""

    heading: str
    clauses: list[Clause] = field(default_factory=list)
    quotes: list[Clause] = field(default_factory=list)  # sections of other law that it inserts


def words(text, mark=""):
    return [Word(word, mark) for word in text.split()]


def sentence(dice, language, marked):
    who, does, what, when = PHRASES[language]
    changed = marked and dice.random() < 0.5
    old = words(dice.choice(what), "struck") if changed else []
    new = words(dice.choice(what), "inserted" if changed else "")
    return [*words(f"{dice.choice(who)} {dice.choice(does)}"), *old, *new, *words(dice.choice(when) + ".")]


def draft_sections(shape, dice, language="en", *, marked=False, quoting=False):
    """`shape` draws the structure and `dice` the words, so that two languages can share the first."""
    sections = []
    for number in range(shape.randint(7, 13)):
        section = Draft(HEADINGS[language][number % len(HEADINGS[language])])
        marks = shape.choice(["", "ab", "abc", "12", "123"])
        for mark in marks or [""]:
            text = [word for _ in range(shape.randint(1, 3)) for word in sentence(dice, language, marked)]
            section.clauses.append(Clause(1, [*words(f"({mark})" if mark else ""), *text]))
            if mark and shape.random() < 0.3:
                section.clauses[-1].words += words("This applies to:" if language == "en" else "Cela vise :")
                for item, stop in zip("12" if mark.isalpha() else "ab", ";.", strict=True):
                    text = " ".join(dice.choice(each) for each in PHRASES[language][2:])
                    section.clauses.append(Clause(2, words(f"({item}) {text}{stop}")))
        if quoting and shape.random() < 0.3:
            lead = "The Harbours Act is amended by inserting the following:"
            section.clauses = [Clause(1, words(lead))]
            section.quotes = [Clause(2, sentence(dice, language, False)) for _ in range(shape.randint(1, 3))]
        sections.append(section)
    return sections
