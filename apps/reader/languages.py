"""Takes one language from a print that says the same thing in several."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

NAMES = {
    "af": "Afrikaans", "ar": "Arabic", "bg": "Bulgarian", "ca": "Catalan", "cs": "Czech", "cy": "Welsh",
    "da": "Danish", "de": "German", "el": "Greek", "en": "English", "es": "Spanish", "et": "Estonian",
    "eu": "Basque", "fi": "Finnish", "fr": "French", "ga": "Irish", "he": "Hebrew", "hi": "Hindi",
    "hr": "Croatian", "hu": "Hungarian", "id": "Indonesian", "it": "Italian", "ja": "Japanese",
    "ko": "Korean", "lt": "Lithuanian", "lv": "Latvian", "ms": "Malay", "mt": "Maltese", "nl": "Dutch",
    "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian",
    "rw": "Kinyarwanda", "sk": "Slovak", "sl": "Slovene", "sv": "Swedish", "sw": "Swahili",
    "tl": "Filipino", "tr": "Turkish", "uk": "Ukrainian", "xh": "isiXhosa", "zh": "Chinese",
    "zu": "isiZulu",
}  # fmt: skip

_ENGLISH = re.compile(r"\b(?:the|and|shall|must|may|that|with|for|which|any|this|or|to|by|be)\b")
_SAMPLES = 400
_SAMPLE_LENGTH = 160
# What it costs to change language between two lines, in units of one line that clearly speaks for it.
_SWITCH, _SWITCH_AT_BREAK, _MID_SENTENCE = 1.0, 0.2, 0.3

Place = tuple[int, int]  # a line's page, and its column or else 0


@dataclass(frozen=True)
class LanguageChoice:
    """The language that was chosen, and which of the print's lines are in it."""

    language: str
    languages: tuple[str, ...] = ()
    kept: Sequence[bool] | None = None  # for each line; None if all are
    warnings: tuple[str, ...] = ()


def choose_language(texts: Sequence[str], places: Sequence[Place], wanted: str) -> LanguageChoice:
    breaks = {index for index, place in enumerate(places) if place != places[index - 1]}
    samples = list(_samples(texts, breaks))
    samples = samples[:: len(samples) // _SAMPLES + 1]
    choice = LanguageChoice("en" if samples else "")
    if sum(len(_ENGLISH.findall(sample)) < 2 for sample in samples) > 0.2 * len(samples):
        choice = _choose(texts, breaks, [column for _, column in places], samples, wanted)
    if wanted and choice.language not in (wanted, "") and choice.kept is None:
        return LanguageChoice(
            choice.language, warnings=(f"No {NAMES[wanted]} version was found, so all was read.",)
        )
    return choice


def _samples(texts: Sequence[str], breaks: set[int]) -> Iterator[str]:
    sample = ""
    for index, text in enumerate(texts):
        if index in breaks and len(sample) < _SAMPLE_LENGTH / 4:
            sample = ""
        if sample and (index in breaks or len(sample) > _SAMPLE_LENGTH):
            yield sample.lower()
            sample = ""
        sample += " " + text
    if len(sample) >= _SAMPLE_LENGTH / 4:
        yield sample.lower()


def _choose(
    texts: Sequence[str], breaks: set[int], columns: list[int], samples: list[str], wanted: str
) -> LanguageChoice:
    from py3langid import langid  # its model takes a moment to load, and most prints are plainly English

    model = langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE)
    model.set_languages(NAMES)
    votes = Counter(model.classify(sample)[0] for sample in samples if re.search(r"[^\W\d]{4}", sample))
    found = [language for language, count in votes.most_common(4) if count >= 0.08 * len(samples)]
    if len(found) < 2:
        return LanguageChoice(found[0] if found else "")
    model.set_languages(found)
    labels = _by_column(_label(texts, breaks, model, found), texts, columns)
    versions = {
        name: " ".join(text for text, label in zip(texts, labels, strict=True) if label == name)
        for name in found
    }
    longest = max(versions.values(), key=len)
    parallel = [name for name in dict.fromkeys(labels) if _translates(versions[name], longest)]
    if len(parallel) < 2:
        return LanguageChoice(found[0])
    language = next(name for name in (wanted, "en", parallel[0]) if name in parallel)
    *others, last = (NAMES[name] for name in parallel)
    warning = f"The print is in {', '.join(others)} and {last}. Only the {NAMES[language]} text was read."
    kept = [label == language or label not in parallel for label in labels]
    return LanguageChoice(language, tuple(parallel), kept, (warning,))


def _label(texts: Sequence[str], breaks: set[int], model: Any, languages: list[str]) -> list[str]:
    """The likeliest language of each line, given that it seldom changes (Viterbi)."""
    costs = dict.fromkeys(languages, 0.0)
    came_from: list[dict[str, str]] = []
    for index, text in enumerate(texts):
        scores = dict(model.rank(text.lower()))
        top = max(scores.values())
        letters = sum(map(str.isalpha, text))
        weight = min(letters / 25, max(letters / 80, 1))
        cheapest = min(costs, key=costs.__getitem__)
        switched = costs[cheapest] + (_SWITCH_AT_BREAK if index in breaks else _SWITCH)
        if not texts[index - 1].endswith("."):
            switched += _MID_SENTENCE
        came_from.append({name: name if costs[name] <= switched else cheapest for name in languages})
        costs = {
            name: min(costs[name], switched) + weight * min((top - scores[name]) / 4, 1) for name in costs
        }
    labels = [min(costs, key=costs.__getitem__)]
    for step in reversed(came_from[1:]):
        labels.append(step[labels[-1]])
    return labels[::-1]


def _by_column(labels: list[str], texts: Sequence[str], columns: list[int]) -> list[str]:
    """Where each column has its language, that settles lines too short to tell, such as "PART 1"."""
    lengths: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for label, text, column in zip(labels, texts, columns, strict=True):
        lengths[column][label] += len(text)
    usual = {}
    for column, found in lengths.items():
        name, length = found.most_common(1)[0]
        if column and length > 0.8 * found.total():
            usual[column] = name
    if len(set(usual.values())) < 2:
        return labels
    return [usual.get(column, label) for label, column in zip(labels, columns, strict=True)]


def _translates(text: str, longest: str) -> bool:
    """A translation is about as long and has the same figures, unlike a treaty annexed in its own tongue."""
    figures, theirs = (set(re.findall(r"\d+", each)) for each in (text, longest))
    alike = len(figures & theirs) >= 0.6 * min(len(figures), len(theirs))
    return alike and len(text.encode()) >= 0.3 * len(longest.encode())
