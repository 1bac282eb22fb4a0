"""Numbers written in words, as bills often have them: “forty-five”, “one hundred and eighty”."""

import re

ENGLISH = (
    "one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
DUTCH = "één twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien zestien"
DUTCH_TENS = "twintig dertig veertig vijftig zestig zeventig tachtig negentig"
SMALL = {word: n for words in (ENGLISH, DUTCH) for n, word in enumerate(words.split(), 1)}
TENS = {word: 10 * n for words in (ENGLISH_TENS, DUTCH_TENS) for n, word in enumerate(words.split(), 2)}
VALUES = {"a": 1, **SMALL, **TENS}

_SMALL, _DIGIT = "|".join(SMALL), "|".join(ENGLISH.split()[:9])
_BELOW_100 = rf"(?:(?:{'|'.join(TENS)})(?:[ -](?:{_DIGIT}))?|{_SMALL})\b"
_BELOW_1000 = rf"(?:(?:a|{_SMALL}) hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
# A pattern. A last “thousand” or “million” is left for the caller, who finds it after digits too.
NUMERAL = rf"\b(?:{_BELOW_1000}(?: thousand (?:and )?{_BELOW_1000})?|a(?= (?:thousand|[mb]illion)\b))"


def value_of(numeral: str) -> int:
    thousands = rest = 0
    for word in re.split("[ -]", numeral.lower()):
        if word == "thousand":
            thousands, rest = 1000 * rest, 0
        elif word == "hundred":
            rest *= 100
        else:
            rest += VALUES.get(word, 0)
    return thousands + rest
