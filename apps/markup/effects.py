"""What an amendment does, in one sentence that code words from the changes themselves."""

import re
from collections.abc import Sequence
from decimal import Decimal

from apps.amendments.alteration import Alteration
from apps.amendments.amendment import PlacedChange
from apps.amendments.money import SumChange, adjusts_a_sum, written
from apps.desk.entries import DeskEntry
from apps.reader.document import Section

MOST_WORDS = 55  # of a quotation
WORDS_KEPT = 35  # of a longer one; the amendment's own page has them all
MOST_NAMED = 3
SECTION_NUMBER = re.compile(r"^(?:SEC(?:TION)?|Sec(?:tion)?)\.? ?[\w_]*\.\s*")
SMALL_WORDS = re.compile(r"(?<= )(?:And|Of|The|For|In|On|To|Or)(?= )")


def effect_of(entry: DeskEntry, sums: Sequence[SumChange]) -> str:
    """Staff's own statement comes first."""
    if entry.effect:
        return entry.effect
    changes = [entry.amendment, *entry.amendment.conforming]
    clauses = _on_sums(sums) if any(_only_adjusts(each.alteration) for each in changes) else []
    clauses += [
        clause for each in changes if not _only_adjusts(each.alteration) for clause in _on_words(entry, each)
    ]
    if len(clauses) > MOST_NAMED + 1:
        clauses[MOST_NAMED:] = [f"makes {len(clauses) - MOST_NAMED} more changes"]
    sentence = f"{'; '.join(clauses[:-1])}; and {clauses[-1]}" if len(clauses) > 1 else clauses[0]
    return sentence[0].upper() + sentence[1:] + ("" if sentence.endswith(".”") else ".")


def name_of(section: Section) -> str:
    """An account's heading is printed in capitals, which are hard to read in a sentence."""
    if section.number:
        return section.label[0].lower() + section.label[1:]
    if not section.label.isupper():
        return section.label
    titled = re.sub(r"(?<=\w['’])S\b", "s", section.label.title())
    return SMALL_WORDS.sub(lambda word: word[0].lower(), titled)


def _only_adjusts(alteration: Alteration) -> bool:
    return bool(alteration.edits) and all(map(adjusts_a_sum, alteration.edits))


def signed(amount: Decimal, currency: str) -> str:
    sign = "+" if amount > 0 else "−" if amount < 0 else ""
    return sign + written(amount, currency)


def in_words(change: SumChange) -> str:
    if change.role == "unclear":
        return f"A sum in {name_of(change.section)} is reworded, so code gives no net figure"
    aside = "" if change.role == "total" else " (not in the net)"
    return f"{signed(change.by, change.currency)} in {_name_of_sum(change)}{aside}"


def _name_of_sum(change: SumChange) -> str:
    within = {"part": "a sum set aside within ", "limit": "a limit in "}
    return within.get(change.role, "") + name_of(change.section)


def _on_sums(sums: Sequence[SumChange]) -> list[str]:
    clauses = []
    for key in dict.fromkeys(each.section.key for each in sums):
        own = [each for each in sums if each.section.key == key and each.role != "unclear"]
        totals = [each for each in own if each.role == "total"]
        clauses += list(dict.fromkeys(map(_moved, totals or own)))
        if totals and (parts := len(own) - len(totals)):
            clauses[-1] += f", and changes {parts} sum{'s' if parts > 1 else ''} within it"
    return clauses


def _moved(change: SumChange) -> str:
    name, currency = _name_of_sum(change), change.currency
    if not change.by:
        return f"raises and lowers {name} by the same {written(change.raised, currency)}"
    return f"{'raises' if change.by > 0 else 'lowers'} {name} by {written(change.by, currency)}"


def _on_words(entry: DeskEntry, change: PlacedChange) -> list[str]:
    alteration = change.alteration
    section = entry.text.sections[alteration.section]
    place = change.citation.removeprefix("After ")
    where = place[0].lower() + place[1:] if section.number else name_of(section)
    if alteration.kind == "add_section":
        return [f"adds a new section: {_quoted(SECTION_NUMBER.sub('', alteration.text))}"]
    if alteration.kind == "add":
        return [f"adds after {where}: {_quoted(alteration.text)}"]
    if alteration.strikes_all_of(section):
        about = f" ({section.heading.rstrip('.')})" if section.heading else f": {_quoted(change.old_text)}"
        return [f"strikes {where}{about}"]
    if alteration.kind == "strike":
        return [f"strikes from {name_of(section)} {_quoted(change.old_text)}"]
    printed = alteration.passages(section)[0].text
    clauses = []
    for edit in alteration.edits:
        old, new = printed[edit.start : edit.end].strip(), edit.new.strip()
        if old and new:
            clauses.append(f"replaces {_quoted(old)} with {_quoted(new)} in {where}")
        else:
            clauses.append(
                f"inserts {_quoted(new)} in {where}" if new else f"strikes {_quoted(old)} from {where}"
            )
    return clauses


def _quoted(text: str) -> str:
    words = text.split()
    if len(words) > MOST_WORDS:
        words = [*words[:WORDS_KEPT], "…"]
    return f"“{' '.join(words)}”"
