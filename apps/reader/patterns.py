"""How legal drafting numbers and names its parts."""

import re

_ROMAN = r"(?=[IVXLC])(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_FIGURE = (
    r"\d{1,6}(?:\.?[º°]|[A-Za-z]{1,3}\b|\ [a-z]$)?(?:[.\-–]\d{1,5}[A-Za-z]{0,2})*"
    r"(?:\ (?:bis|ter|quater|quinquies)\b)?"
)
_WORDS = "ONE|TWO|THREE|FOUR|FIVE|SIX|SEVEN|EIGHT|NINE|TEN"
NUMBER_WORDS = {word: n for n, word in enumerate(_WORDS.lower().split("|"), 1)} | {"premier": 1, "primero": 1}
_ORDINALS = "FIRST|SECOND|THIRD|FOURTH|FIFTH|SIXTH|SEVENTH|EIGHTH|NINTH|TENTH"
# What follows a number in a heading, as against a reference such as "Section 5 of the Act".
_HEADS = (
    r"(?:\ ?[.:]?\ ?[—–]\ ?|\.?\ -\ |\ ?[.:](?:\ |$|(?=[A-Z(]))|$|\ (?=[A-ZÀ-Ý][^\W\d]*\b|\(1\)|[“\"‘][A-Z]))"
)

NAMED_NUMBER = re.compile(
    rf"""(?:NEW\ SECTION\.\ |\*\ ?)?
    (?P<noun>(?=[A-Z§])(?i:section|sec\.?|article|art\.?|artikel|artículo|articolo|artigo
    |clause|rule|regulation|§))\ ?
    (?P<number>(?:[A-Z]{{1,2}}-)?{_FIGURE}|{_ROMAN}\b|(?i:{"|".join(NUMBER_WORDS)})\b){_HEADS}""",
    re.X,
)
BARE_NUMBER = re.compile(
    rf"\*?\ ?(?P<number>{_FIGURE})(?P<stop>[.)]?)(?:\ ?[—–]\ ?(?=\()|\ |$|(?<=\.)(?=[A-Z(]))"
)
CONTAINER = re.compile(
    rf"""(?P<noun>(?=[A-Z])(?i:division|book|title|subtitle|part|subpart|chapter|subchapter|article|section
    |subdivision|titre|chapitre|partie|hoofdstuk|afdeling|titel|kapitel|abschnitt|teil|título|capítulo|capo))
    \ (?:\d{{1,3}}[A-Za-z]?(?:\.\d+)?|{_ROMAN}[A-Za-z]?|[A-Z]{{1,2}}|(?i:{_WORDS}))\b{_HEADS}""",
    re.X,
)
SCHEDULE = re.compile(
    rf"""(?P<label>(?=[A-Z])(?i:(?:the\ )?(?:(?:{_ORDINALS})\ )?
    (?:schedule|annexure|annexe|annex|appendix|exhibit|bijlage|anhang|anlage|anexo|allegato))
    (?:\ (?:\d{{1,3}}[A-Za-z]?|{_ROMAN}[a-z]?|[A-Z])\b)?)(?:{_HEADS}|\ (?=[(\[]))""",
    re.X,
)
EXPLANATION = re.compile(
    r"(?:explanatory (?:notes?|memorandum|statement)|statement of objects and reasons|notes on clauses"
    r"|memorie van toelichting|exposé des motifs|begründung|memorandum of objects and reasons"
    r"|(?:financial )?memorandum(?: (?:on|of|regarding) .{5,80})?)\.?",
    re.I,
)
CONTENTS = re.compile(
    r"(?:(?:table of )?contents|(?:arrangement|table) of \w+|table (?:analytique|des matières)|sommaire"
    r"|inhoud(?:sopgave)?|inhalts(?:übersicht|verzeichnis)|índice)\.?",
    re.I,
)
ENUMERATOR = re.compile(
    r"[“\"‘]?(?:\((?P<mark>\d{1,3}[A-Za-z]{0,2}(?:\.\d+)?|[a-z]{1,2}(?:[.-]\d+)?|[A-Z]{1,2}|[ivxl]+|[IVXL]+)\)"
    r"(?=[ (“A-Z]|$)|(?P<dotted>[a-z]|[ivx]{2,4})[.)] |[•▪◦●] ?|Subd(?:\.|ivision) (?P<named>\d+[a-z]?)\. )"
)
ENACTING = re.compile(r"\b(?:enact(?:s|ed)?|ordain(?:s|ed)|resolved|have adopted|has adopted)\b", re.I)
AMENDS = re.compile(r"\b(?:is|are) (?:hereby |further |each )?(?:amended|repealed|added|replaced)\b")
_AMENDING = re.compile(r"\b(?:amended|insert|add|substitut|replac|to read|rewritten|luiden)[^:]*[:—]$", re.I)


def leads_into_law(text: str) -> bool:
    """Whether what follows are words that the bill puts into other law."""
    return text.endswith((":", "—")) and bool(_AMENDING.search(text[-300:]))


def roman_value(numeral: str) -> int:
    """0 if it is not a Roman numeral."""
    if not re.fullmatch(_ROMAN, numeral.upper()):
        return 0
    digits = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[letter] for letter in numeral.upper()]
    return sum(-d if d < after else d for d, after in zip(digits, [*digits[1:], 0], strict=True))
