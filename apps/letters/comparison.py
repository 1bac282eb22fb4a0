"""Sets a run's simulated panel beside the real letters, and says where they disagree."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal

from pydantic import BaseModel

from apps.procedures.interface import PanelView
from apps.procedures.letters import STANCE_WORDS, WHOLE_BILL, Leaning, SectionPositions

LEANING_WORDS = {"for": "are for it", "against": "are against it", "change": "want it changed"}
PANEL_WORDS = {"for": "was for it", "against": "was against it", "change": "was for it only with changes"}
# The letters' leaning, and the panel's. To be against a text does not contradict those who would change it.
AT_ODDS = {
    ("for", "against"),
    ("for", "change"),
    ("against", "for"),
    ("against", "change"),
    ("change", "for"),
}


class Compared(BaseModel):
    """The real letters and the simulated panel on one section, or on the whole bill."""

    key: str
    label: str
    letters: Leaning
    letters_counted: str
    senders: Leaning  # if every sender of a form letter is counted
    panel: Leaning | None  # None if it gave no view of this
    panel_counted: str
    amended: bool  # by an amendment that is put forward
    disagreement: str  # a sentence, or empty if there is none
    panel_had_heard: bool  # the letters on it, before it gave this view

    @property
    def panel_words(self) -> str:
        if self.panel is None:
            return "No view"
        return "Divided or indifferent" if self.panel == "divided" else STANCE_WORDS[self.panel]

    @property
    def which_way(self) -> str:
        """The disagreement without its figures. There must be one."""
        other = "an amendment here would change it"
        if self.panel and (self.letters, self.panel) in AT_ODDS:
            other = f"the simulated panel {PANEL_WORDS[self.panel]}"
        by_senders = "" if self.senders == self.letters else " (counted by senders, they lean otherwise)"
        return f"the letters {LEANING_WORDS[self.letters]}{by_senders}, but {other}"


def leaning(section: SectionPositions, by: Literal["letters", "senders"] = "letters") -> Leaning:
    """The stance of more than half. Failing that, “change” if more than half would not keep it as it is."""
    counts = {stance: getattr(count, by) for stance, count in section.counts.items()}
    half = sum(counts.values()) / 2
    for stance, count in counts.items():
        if count > half:
            return stance
    return "change" if counts["for"] < half else "divided"


def compared(
    sections: Iterable[SectionPositions],
    views: Mapping[str, PanelView],
    amended: Collection[str],
) -> list[Compared]:
    """`amended` has the keys of the sections that are amended."""
    found = []
    for section in sections:
        view = views.get(section.key)
        is_amended = section.key in amended
        found.append(
            Compared(
                key=section.key,
                label=section.label,
                letters=leaning(section),
                senders=leaning(section, "senders"),
                letters_counted=section.count_in_words,
                panel=view.side if view else None,
                panel_counted=view.counted if view else "",
                amended=is_amended,
                disagreement=_disagreement(section, view, is_amended),
                panel_had_heard=bool(view and view.after_letters),
            )
        )
    return found


def _disagreement(section: SectionPositions, view: PanelView | None, amended: bool) -> str:
    letters = leaning(section)
    if letters == "divided":
        return ""
    said = f"The letters {LEANING_WORDS[letters]}: {section.count_in_words}."
    if leaning(section, "senders") != letters:
        said += " Counted by senders, they lean otherwise."
    if view and (letters, view.side) in AT_ODDS:
        counted = f": {view.counted}" if view.counted else ""
        return f"{said} The simulated panel {PANEL_WORDS[view.side]}{counted}."
    if letters == "for" and amended and section.key != WHOLE_BILL:
        return f"{said} An amendment here would change it."
    return ""
