"""What staff are asked for each correction, and how their answers reach the reader's own functions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django import forms

from apps.bills.provisions import cite
from apps.reader.characters import clean
from apps.reader.corrections import CorrectionError, bounds, naming, standing, words
from apps.reader.corrections.rebuilding import find_passage, find_section
from apps.reader.document import Passage, Section
from apps.text.shortening import shortened

LONGEST_WORDS = 300  # characters


class Action(NamedTuple):
    """One kind of correction, as its form puts it."""

    title: str
    button: str
    asks: dict[str, str]  # the fields that it shows, with their labels


NAME = {"number": "Its number", "heading": "Its heading (optional)"}
ACTIONS = {
    "start": Action("Start a section here", "Start the section", {"words": "It starts at the words", **NAME}),
    "merge": Action("Merge it into the part before", "Merge them", {}),
    "rename": Action("Fix its number or heading", "Save the number and heading", NAME),
    "exclude": Action(
        "Mark as not part of the law", "Set it apart", {"words": "From the words", "through": "To the end of"}
    ),
    "include": Action("Say that this is part of the law", "Take it as law", {}),
    "mend": Action(
        "Mend misread words", "Mend the words", {"words": "The words as read", "new_words": "As printed"}
    ),
}


class CorrectionForm(forms.Form):
    """One correction to a reading. The page shows only the fields that its action asks for."""

    action = forms.ChoiceField(choices=[(name, each.title) for name, each in ACTIONS.items()])
    section = forms.CharField(max_length=100, help_text="The key of the part to correct.")
    at = forms.CharField(required=False, max_length=100, help_text="A passage's id. By default, the first.")
    start = forms.IntegerField(required=False, min_value=0, help_text="Where `words` start, if they recur.")
    words = forms.CharField(required=False, max_length=LONGEST_WORDS, help_text="Copied from the passage.")
    new_words = forms.CharField(
        required=False, max_length=LONGEST_WORDS, help_text="Leave it empty if nothing is printed there."
    )
    number = forms.CharField(required=False, max_length=40, help_text="Such as 4, Article 12A or Schedule 2.")
    heading = forms.CharField(required=False, max_length=LONGEST_WORDS)
    through = forms.CharField(
        required=False, max_length=100, help_text="The last passage's id, or the last part's key."
    )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        return {
            name: " ".join(each.split()) if isinstance(each, str) else each for name, each in given.items()
        }

    def clean_heading(self) -> str:
        return clean(self.cleaned_data["heading"])

    def carry_out(self, sections: Sequence[Section]) -> tuple[Sequence[Section], str]:
        """The corrected sections, and a sentence that says what was done."""
        given = self.cleaned_data
        index = find_section(sections, given["section"])
        section = sections[index]
        if given["action"] == "merge":
            merged = bounds.merge_with_previous(sections, section.key)
            return merged, f"Merged “{section.label}” into “{sections[index - 1].label}”."
        if given["action"] == "include":
            return standing.make_law(sections, section.key), f"Took “{section.label}” as part of the law."
        if given["action"] == "rename":
            renamed = naming.rename(sections, section.key, given["number"], given["heading"])
            return renamed, f"Changed “{section.title}” to “{renamed[index].title}”."
        if given["action"] == "exclude" and not given["at"] and not given["words"]:
            return self._exclude(sections, section.key, 0, f"“{section.label}”")
        return self._from_a_point(sections, section)

    def _from_a_point(self, sections: Sequence[Section], section: Section) -> tuple[Sequence[Section], str]:
        given = self.cleaned_data
        passage = self._passage(section)
        offset = words.find_words(passage, given["words"], given["start"]) if given["words"] else 0
        place = _place(section, passage, offset)
        if given["action"] == "mend":
            if not given["words"]:
                raise CorrectionError("Give the words as they were read.")
            mended = words.mend(
                sections, passage.id, offset, offset + len(given["words"]), given["new_words"]
            )
            return mended, f"Mended “{given['words']}” to “{given['new_words']}” ({place})."
        point = f"“{shortened(passage.text[offset:], 50)}” ({place})"
        if given["action"] == "exclude":
            return self._exclude(sections, passage.id, offset, point)
        started = bounds.start_section(sections, passage.id, offset, given["number"], given["heading"])
        new = started[sections.index(section) + len(started) - len(sections)]
        return started, f"Started “{new.title}” at {point}."

    def _exclude(
        self, sections: Sequence[Section], first: str, offset: int, point: str
    ) -> tuple[Sequence[Section], str]:
        last = self.cleaned_data["through"] or self.cleaned_data["section"]
        corrected = standing.set_apart(sections, first, offset, last)
        if "." in last:
            index, position = find_passage(sections, last)
            end = f"“{shortened(sections[index].passages[position].text, 50)}”"
        else:
            end = f"“{sections[find_section(sections, last)].label}”"
        extent = point if first == last and "." not in last else f"the text from {point} to the end of {end}"
        return corrected, f"Marked {extent} as not part of the law."

    def _passage(self, section: Section) -> Passage:
        for passage in section.passages:
            if self.cleaned_data["at"] in ("", passage.id):
                return passage
        raise CorrectionError(f"{section.label} has no such passage.")


def _place(section: Section, passage: Passage, offset: int) -> str:
    span = passage.span_at(offset)
    if not span.page:
        return cite(section, passage)
    line = f", line {span.line}" if span.line else ""
    return f"page {span.printed_page or span.page}{line}"
