"""Finds the letters that are copies of one another, and the words that each sender added. No model is asked.

Sentences are compared whole. So one changed word, such as an added “not”, makes a sentence the sender's own.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from apps.letters.sentences import WORD, Sentence, after_ticked_position, bare, sentences_in

K = TypeVar("K", bound=Hashable)
Span = tuple[int, int]

# A near copy shares so many words, in so many sentences, and they are this much of the shorter letter.
FEWEST_WORDS, FEWEST_SENTENCES, LEAST_SHARE = 30, 2, 0.6
SHORTEST_FORM = 15  # words; people write “I oppose this bill” alike without copying one another
MOST_HOLDERS = 50  # letters that are remembered to have one sentence; a “Thank you.” tells none apart
MOST_COMPARED = 5

GREETING = re.compile(r"(?:dear|hello|hi|to whom it may concern|geachte|beste)\b", re.IGNORECASE)
CLOSING = re.compile(
    r"(?:(?:yours |very )?(?:sincerely|truly|faithfully|respectfully)(?: yours| submitted)?"
    r"|(?:kind |best |warm )?regards|thank you|thanks|met vriendelijke groet(?:en)?|hoogachtend)\b",
    re.IGNORECASE,
)
# Any of these makes a line more than a name or an address, however it is capitalised.
OPINION = re.compile(
    r"!|\b(?:no|not|yes|vote|oppos\w+|support\w*|against|stop|kill|pass|reject|strike|keep|remove|repeal|amend"
    r"|bill|section|clause|please|p\.?s)\b",
    re.IGNORECASE,
)
LONGEST_COURTESY = 14  # words


def substance_of(text: str) -> list[Sentence]:
    """Its sentences, less the greeting and the signature, which differ in every copy and say nothing."""
    kept = []
    signing = False
    for sentence in sentences_in(text):
        closing = CLOSING.match(sentence.text)
        formula = closing or GREETING.match(sentence.text)
        rest = sentence.text[formula.end() :] if formula else sentence.text
        is_courtesy = bool(formula or signing) and _is_a_name_or_address(rest)
        signing = is_courtesy and bool(closing or signing)
        if not is_courtesy:
            kept.append(sentence)
    return kept


def _is_a_name_or_address(text: str) -> bool:
    words = WORD.findall(re.sub(r"\S+@\S+|\b(?:and|of|the|van|de)\b", "", text))
    capitalised = all(word[0].isupper() or word[0].isdigit() for word in words)
    is_shouted = text.isupper() and len(words) > 2
    return len(words) <= LONGEST_COURTESY and capitalised and not is_shouted and not OPINION.search(text)


class Wording:
    """A letter's sentences, ready to be compared."""

    def __init__(self, text: str) -> None:
        self.sentences = substance_of(text)
        self.keys = [each.key for each in self.sentences]
        self.distinct = frozenset(self.keys)
        written_from = after_ticked_position(text)
        self.ticked = frozenset(each.key for each in self.sentences if each.start < written_from)

    @property
    def could_be_a_copy(self) -> bool:
        return _words(self.distinct - self.ticked) >= SHORTEST_FORM

    def not_in(self, other: "Wording") -> list[Span]:
        """The places of its sentences that the other lacks."""
        pairs = zip(self.sentences, self.keys, strict=True)
        return [(each.start, each.end) for each, key in pairs if key not in other.distinct]


class NewForm(NamedTuple, Generic[K]):
    """A form letter that was not known before: the words that most of its copies have, and the copies."""

    text: str
    copies: list[K]


class Grouping(NamedTuple, Generic[K]):
    """The letters that are copies. Any other stands alone."""

    of_known_forms: dict[K, K]  # each copy's form letter
    new_forms: list[NewForm[K]]


def grouped(letters: Mapping[K, Wording], forms: Mapping[K, Wording], bill_text: str = "") -> Grouping[K]:
    """Neither sentences that are quoted from the bill nor a ticked position make two letters alike."""
    frequency = Counter(key for each in (*letters.values(), *forms.values()) for key in each.distinct)
    in_the_bill = bare(bill_text)
    ignored = {key for key, count in frequency.items() if count > 1 and key in in_the_bill}
    ignored.update(*(each.ticked for each in letters.values()))
    leaders = _Leaders[K](ignored)
    for name, wording in forms.items():
        leaders.add(name, wording)

    twins = Counter(each.distinct for each in letters.values())

    def typicality(name: K) -> tuple[int, float]:
        keys = letters[name].distinct
        return twins[keys], sum(frequency[key] for key in keys) / len(keys)

    followers: defaultdict[K, list[K]] = defaultdict(list)
    long_enough = [name for name, each in letters.items() if each.could_be_a_copy]
    for name in sorted(long_enough, key=typicality, reverse=True):
        leader = leaders.closest_to(letters[name])
        if leader is None:
            leaders.add(name, letters[name])
        else:
            followers[leader].append(name)

    found = Grouping[K]({}, [])
    for leader, names in followers.items():
        if leader in forms:
            found.of_known_forms.update(dict.fromkeys(names, leader))
            continue
        names = [leader, *names]
        text = _common_text([letters[name] for name in names])
        common = Wording(text)
        copies = [name for name in names if _are_alike(letters[name], common, ignored)]
        if len(copies) > 1:
            found.new_forms.append(NewForm(text, copies))
    return found


class _Leaders(Generic[K]):
    """The first letter of each group, found by its sentences."""

    def __init__(self, ignored: set[str]) -> None:
        self._ignored = ignored
        self._wordings: dict[K, Wording] = {}
        self._exactly: dict[frozenset[str], K] = {}
        self._holders: defaultdict[str, list[K]] = defaultdict(list)

    def add(self, name: K, wording: Wording) -> None:
        self._wordings[name] = wording
        self._exactly.setdefault(wording.distinct, name)
        for key in wording.distinct - self._ignored:
            if len(self._holders[key]) < MOST_HOLDERS:
                self._holders[key].append(name)

    def closest_to(self, wording: Wording) -> K | None:
        if wording.distinct in self._exactly:
            return self._exactly[wording.distinct]
        shared = Counter[K]()
        for key in wording.keys:
            for name in self._holders.get(key, ()):
                shared[name] += len(key)
        nearest = (name for name, _ in shared.most_common(MOST_COMPARED))
        return next(
            (name for name in nearest if _are_alike(wording, self._wordings[name], self._ignored)), None
        )


def _are_alike(one: Wording, other: Wording, ignored: set[str]) -> bool:
    if one.distinct == other.distinct:
        return True
    these, those = one.distinct - ignored, other.distinct - ignored
    shared = these & those
    needed = max(FEWEST_WORDS, LEAST_SHARE * min(_words(these), _words(those)))
    return len(shared) >= FEWEST_SENTENCES and _words(shared) >= needed


def _words(keys: frozenset[str]) -> int:
    return sum(key.count(" ") + 1 for key in keys)


def _common_text(copies: Sequence[Wording]) -> str:
    """The sentences that most of them have, one to a paragraph, in the order of the fullest copy."""
    having = Counter(key for each in copies for key in each.distinct)
    common = {key for key, count in having.items() if 2 * count > len(copies)}
    found: dict[str, str] = {}
    for copy in sorted(copies, key=lambda each: -len(each.distinct & common)):
        for key, sentence in zip(copy.keys, copy.sentences, strict=True):
            if key in common:
                found.setdefault(key, sentence.text)
    return "\n\n".join(found.values())
