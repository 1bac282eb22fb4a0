"""Carries an alteration over to a new print. In any doubt it is broken, since a wrong place is far worse."""

from collections.abc import Sequence

from apps.amendments.alteration import (
    Alteration,
    adding,
    adding_section,
    end_of_list,
    live_passages,
    striking,
)
from apps.amendments.draft import bare_words
from apps.amendments.edits import Edit, differences
from apps.amendments.reprint import ALIKE, Reprint, likeness, paired_passages
from apps.amendments.words import words_of
from apps.reader.document import Passage, Section

CONTEXT = 3  # words on each side of an edit that must be as they were
NEARLY_THE_SAME = 0.8  # for the words that lead into its passage
DISTINCTIVE = 12  # words, from which a passage that stands once in each print is followed anywhere


class BrokenError(Exception):
    """An alteration has no sure place in the new print. The message says what became of it."""


def reanchored(reprint: Reprint, alteration: Alteration) -> Alteration:
    old = reprint.old.sections[alteration.section]
    if alteration.kind == "add_section":
        if not (partner := reprint.partners.get(old.key)) or not live_passages(reprint.new.sections[partner]):
            raise BrokenError("The section that it follows is not in the new print.")
        return adding_section(reprint.new.sections[partner], alteration.text)
    before = alteration.passages(old)
    new, after = _counterparts(reprint, old, before)
    # A strike or an addition ends where a list does, and must still.
    if not alteration.edits and _list_runs_on(new, after) and not _list_runs_on(old, before):
        raise BrokenError("The new print carries on the list at which it ends.")
    if alteration.kind == "add":
        beside = _counterparts(reprint, old, [alteration.sibling(old)])[1][0]
        if beside not in new.passages or end_of_list(new, beside).depth > after[0].depth:
            raise BrokenError("The new print changes the list that it follows.")
        return adding(new, after[0], alteration.text, beside)
    if alteration.kind == "reword":
        edits = tuple(_shifted(edit, before[0].text, after[0].text) for edit in alteration.edits)
        return Alteration(kind="reword", section=new.key, passage=after[0].id, edits=edits)
    strike = striking(new, after[0], after[-1])
    same = [bare_words(each.text) for each in strike.passages(new)] == [
        bare_words(each.text) for each in before
    ]
    if not same or strike.strikes_all_of(new) != alteration.strikes_all_of(old):
        raise BrokenError("The new print changes the provision that it strikes.")
    return strike


def _counterparts(
    reprint: Reprint, old: Section, passages: Sequence[Passage]
) -> tuple[Section, list[Passage]]:
    """The section and passages of the new print that stand for these of the old."""
    if partner := reprint.partners.get(old.key):
        new = reprint.new.sections[partner]
        pairs = {before.id: after for before, after in paired_passages(old, new) if before and after}
        if all(each.id in pairs for each in passages):
            if not all(_surely_the_same(old, new, each, pairs[each.id]) for each in passages):
                raise BrokenError(
                    "The new print has rewritten its passage or what leads into it, or it has a twin."
                )
            return new, [pairs[each.id] for each in passages]
    words = bare_words(passages[0].text)
    was, now = (
        [(s, p) for s in text.sections.values() for p in s.passages if bare_words(p.text) == words]
        for text in (reprint.old, reprint.new)
    )
    alone = len(passages) == len(was) == len(now) == 1 and words.count(" ") > DISTINCTIVE
    if alone and _lead_ins(*was[0]) == _lead_ins(*now[0]):
        return now[0][0], [now[0][1]]
    raise BrokenError("Its passage is not in the new print, or cannot be told from others like it.")


def _surely_the_same(old: Section, new: Section, before: Passage, after: Passage) -> bool:
    """Lists repeat their items, so one with a near twin must also hang from the same words as before."""
    share = likeness(before.text, after.text)
    leads = [_lead_ins(old, before), _lead_ins(new, after)]
    if share < (ALIKE if old.heading == new.heading else 1) or len(leads[0]) != len(leads[1]):
        return False
    if any(likeness(was, now) < NEARLY_THE_SAME for was, now in zip(*leads, strict=True)):
        return False
    if [bare_words(each.text) for each in live_passages(old)] == [
        bare_words(each.text) for each in live_passages(new)
    ]:
        return True
    rivals = [
        each for each in live_passages(old) if each is not before and likeness(each.text, after.text) >= share
    ]
    rivals += [
        each for each in live_passages(new) if each is not after and likeness(before.text, each.text) >= share
    ]
    return not rivals or (share == 1 and _surroundings(old, before) == _surroundings(new, after))


def _surroundings(section: Section, passage: Passage) -> list[str]:
    at = live_passages(section).index(passage)
    return [
        *(bare_words(each.text) for each in live_passages(section)[max(at - 1, 0) : at + 2]),
        *_lead_ins(section, passage),
    ]


def _lead_ins(section: Section, passage: Passage) -> list[str]:
    found, depth = [], passage.depth
    for each in reversed(live_passages(section)[: live_passages(section).index(passage)]):
        if each.depth < depth:
            depth = each.depth
            found.append(bare_words(each.text))
    return found


def _list_runs_on(section: Section, passages: Sequence[Passage]) -> bool:
    order = live_passages(section)
    return order.index(end_of_list(section, passages[0])) > order.index(passages[-1])


def _shifted(edit: Edit, old: str, new: str) -> Edit:
    """The same edit at its offsets in the new text."""
    before, after = words_of(old), words_of(new)
    first, stop = (sum(word.start < at for word in before) for at in (edit.start, edit.end))
    # The passage's own number may change without harm.
    numbered = len(before) - len(bare_words(old).split())
    low, high = max(first - CONTEXT, min(numbered, first)), min(stop + CONTEXT, len(before))
    shift = 0
    for i, j, k, m in differences([word.plain for word in before], [word.plain for word in after]):
        if (i < high and j > low) or (i == j and (low < i < high or i in (first, stop))):
            raise BrokenError("The new print changes the words that it amends, or those beside them.")
        if j <= low:
            shift += (m - k) - (j - i)
    window = [word.plain for word in before[low:high]]
    if _count(window, old) != _count(window, new):
        raise BrokenError("Its words stand more or less often in the new print, so its place is in doubt.")

    def moved(at: int, index: int) -> int:
        """An edit's end is at the end of the word before the gap, or else at the start of the one after."""
        if index and before[index - 1].end == at:
            return after[index + shift - 1].end
        return after[index + shift].start if index + shift < len(after) else len(new)

    return Edit(moved(edit.start, first), moved(edit.end, stop), edit.new)


def _count(window: list[str], text: str) -> int:
    words = [word.plain for word in words_of(text)]
    return sum(words[at : at + len(window)] == window for at in range(len(words)))
