"""Seeded alterations to any print."""

import functools

from apps.amendments import alteration as alter
from apps.reader.reading import read_file
from tests.needs import real_bill

NEW_WORDS = ["180", "days", "the", "not", "unless waived,", "$5,000", 'a "small" firm', "(if any)", "and"]


@functools.cache
def reading_of(name):
    return read_file(real_bill(name))


def reworded(text, dice):
    words = text.split()
    for _ in range(dice.choice([1, 1, 2, 3])):
        at = dice.randint(0, len(words))
        words[at : at + dice.choice([0, 1, 1, 1, 2, 5, 30])] = dice.choices(NEW_WORDS, k=dice.randint(0, 2))
    return " ".join(words) or "Nothing."


def any_alteration(sections, dice):
    while True:
        section = dice.choice([each for each in sections if each.number and alter.live_passages(each)])
        passages = alter.live_passages(section)
        first = dice.choice(passages)
        last = alter.end_of_list(section, first)
        found = dice.choice(
            [
                *[alter.rewording(section, first, reworded(first.text, dice))] * 7,
                *[alter.striking(section, first, last)] * 2,
                alter.striking(section, passages[0], passages[-1]),
                alter.adding(section, last, '(z) The "fee" is waived.\n(y) So is the fine.', first),
                alter.adding_section(section, "SEC. 99. WAIVER.\nThe fee is waived."),
            ]
        )
        if found.kind != "reword" or found.edits:
            return found
