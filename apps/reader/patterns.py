"""How legal drafting numbers and names its parts."""

import re

CAPITAL = "".join(letter for letter in map(chr, range(0x530)) if letter.isupper())
# The word for a section, as laws spell it, and what Plenum calls that.
NOUNS = {
    "Section": "section sec sect § seksyen",
    "Article": "article art artikel artículo articulo articolo artigo articolul artykuł pasal madde điều "
    "άρθρο статья стаття чл член článek čl článok članak član člen cikk pants straipsnis 条 條 조",
    "Clause": "clause",
    "Rule": "rule",
    "Regulation": "regulation",
}
NOUN_OF = {spelling: noun for noun, spellings in NOUNS.items() for spelling in spellings.split()}
_COUNTING = (
    "one two three four five six seven eight nine ten",
    "primero segundo tercero cuarto quinto sexto séptimo octavo noveno décimo undécimo duodécimo",
    "premier", "unique", "único", "unico",
)  # fmt: skip
NUMBER_WORDS = {word: n for row in _COUNTING for n, word in enumerate(row.split(), 1)}
# What is put in after section 2 is 2 bis, then 2 ter.
INSERTIONS = ("bis", "ter", "quater", "quinquies", "sexies", "septies", "octies", "nonies", "decies")
HAN_DIGITS = "〇一二三四五六七八九"

_ROMAN = r"(?=[IVXLC])(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_FIGURE = (
    r"\d{1,6}(?:[⁰¹²³⁴-⁹]+|\.?[º°]+(?:-[A-Z]\b)?|[A-Za-z]{1,3}\b|\ [a-z]$)?(?:[.\-–]\d{1,5}[A-Za-z]{0,2})*"
    rf"(?:[\ -](?i:{'|'.join(INSERTIONS)})\b)?"
)
_AMENDED = r"[\d⁰¹²³⁴-⁹]{1,2}\["  # a footnote's mark and a bracket, before what a later law put in
_WORDS = _COUNTING[0].replace(" ", "|")
_ORDINALS = "FIRST|SECOND|THIRD|FOURTH|FIFTH|SIXTH|SEVENTH|EIGHTH|NINTH|TENTH"
# What follows a number in a heading, as against a reference such as "Section 5 of the Act".
_HEADS = (
    rf"(?:\ ?[.:]?\ ?[—–]\ ?|\.?\ ?-(?:\ |$|(?=[{CAPITAL}]))|\ ?[.:](?:\ |$|(?=[{CAPITAL}(]))|$"
    rf"|\ (?=[{CAPITAL}][^\W\d]*\b|\(1\)|\([^\W\d]{{4}}[^()]*\)\.?$|[“\"‘][A-Z]))"
)

NAMED_NUMBER = re.compile(
    rf"""(?:NEW\ SECTION\.\ |New\ (?=Sec)|{_AMENDED}|\*\ ?)?
    (?P<noun>(?=[{CAPITAL}§])(?i:{"|".join(sorted(NOUN_OF, key=len, reverse=True))})\.?)\ ?
    (?P<number>(?:[A-Z]{{1,2}}-)?{_FIGURE}(?:\ [A-Z]{{1,3}}(?=$|\ \())?|{_ROMAN}[a-z]?\b|[A-H](?=\.\ )
    |(?i:{"|".join(NUMBER_WORDS)})\b){_HEADS}""",
    re.X,
)
# Some languages put the word after the number: "3 §", "3. člen", "第三条".
NUMBER_THEN_NOUN = re.compile(
    rf"""[第제]?(?P<number>\d{{1,4}}(?:\ ?[a-z]|/[A-Z])?|[{HAN_DIGITS}十百零]{{1,6}})\.?\ ?
    (?P<noun>§|člen|cikk|pants|straipsnis|[条條조])
    (?:\.?$|\.?\ (?=[{CAPITAL}(\[])|(?<=[条條조])(?:\ |(?=[(（])))""",
    re.X,
)
BARE_NUMBER = re.compile(
    rf"(?:{_AMENDED}|\*?\ ?)(?P<number>{_FIGURE})(?P<stop>[.)]?)"
    rf"(?:\ ?[—–―−-]{{1,2}}\ ?(?=\()|(?<=\.)[—–](?=[A-Z])|\ |$|(?<=\.)(?=[A-Z(]))"
)
BARE_ROMAN = re.compile(rf"(?P<number>{_ROMAN})\.(?: (?=[{CAPITAL}])|$)")
CONTAINER = re.compile(
    rf"""(?P<noun>(?=[A-Z])(?i:division|book|title|subtitle|part|subpart|chapter|subchapter|article|section
    |subdivision|titre|chapitre|partie|livre|hoofdstuk|afdeling|paragraaf|titel|kapitel|abschnitt|unterabschnitt
    |teil|título|titulo|capítulo|capitulo|sección|seção|secção|libro|livro|capo|titolo|sezione|rozdział|dział
    |capitolul|bab|bagian)|(?i:глава|раздел|розділ))
    \ (?:\d{{1,3}}[A-Za-z]{{0,2}}(?:\.\d+)?|{_ROMAN}(?:[A-Za-z]|er|ER)?|[A-Z]{{1,2}}
    |(?i:{"|".join(NUMBER_WORDS)}|preliminar))\b{_HEADS}""",
    re.X,
)
SCHEDULE = re.compile(
    rf"""(?P<label>(?=[A-Z])(?i:(?:the\ )?(?:(?:{_ORDINALS})\ )?
    (?:schedule|annexure|annexe|annex|appendix|exhibit|bijlage|anhang|anlage|anexo|allegato|attachment
    |załącznik|bilaga|bilag|lampiran))
    (?:\ (?:\d{{1,3}}[A-Za-z]?|{_ROMAN}[a-z]?|[A-Z])(?![^\W⁰¹²³⁴-⁹]))?)[⁰¹²³⁴-⁹]*
    (?:{_HEADS}|\ (?=[(\[]))""",
    re.X,
)
LEADER = re.compile(r"(?:(?:\. ?){4}|…{2}) ?\d{1,4}$")  # the dots that lead to a page's number
ENUMERATOR = re.compile(
    r"[“\"‘]?(?:\((?P<mark>\d{1,3}[A-Za-z]{0,2}(?:\.\d+)?|[a-z]{1,2}(?:[.-]\d+)?|[A-Z]{1,2}|[ivxl]+|[IVXL]+)\)"
    r"(?=[ (“A-Z]|$)|(?P<dotted>[a-z]|[ivx]{2,4})[.)] |[•▪◦●] ?|Subd(?:\.|ivision) (?P<named>\d+[a-z]?)\. )"
)


def roman_value(numeral: str) -> int:
    """0 if it is not a Roman numeral."""
    if not re.fullmatch(_ROMAN, numeral.upper()):
        return 0
    digits = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[letter] for letter in numeral.upper()]
    return sum(-d if d < after else d for d, after in zip(digits, [*digits[1:], 0], strict=True))
