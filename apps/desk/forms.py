from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError

from apps.accounts.models import User
from apps.amendments import alteration as alter
from apps.amendments.alteration import Alteration
from apps.amendments.cells import problem_with_cells
from apps.amendments.draft import ENUMERATOR
from apps.amendments.words import has_letters
from apps.bills.models import Bill
from apps.bills.provisions import cite
from apps.desk.actions import drop_change, join_amendment
from apps.desk.models import Item, Package
from apps.desk.retesting import RetestPlan, Selection, uninvolved_in
from apps.journal.actions import Caps
from apps.llm.catalogue import choose_model, sibling, usable_profiles
from apps.llm.models import ModelProfile
from apps.llm.replies import one_line
from apps.personas.models import Pool
from apps.procedures.forms import cap_fields
from apps.procedures.shared.controls import FEWEST_FOR_AN_INTERVAL
from apps.reader.document import Passage, Section
from apps.runs.models import Run

P = TypeVar("P", bound=RetestPlan)
LONGEST_TEXT = 50_000
LONGEST_REMARK = 5_000


def _text_area(label: str, longest: int, rows: int, help_text: str = "", kind: str = "") -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": rows, "class": kind})
    return forms.CharField(
        label=label, required=False, max_length=longest, widget=widget, help_text=help_text
    )


def _version_field() -> forms.IntegerField:
    """The version that the page showed, so that a change made from an older one can be refused."""
    return forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**9)


def passages_between(section: Section, at: str, through: str) -> list[Passage]:
    """The passages from `at` to `through`, or none if the section lacks them. By default, its first."""
    passages = alter.live_passages(section)
    ids = [passage.id for passage in passages]
    at = at or next(iter(ids), "")
    last = through or at
    if at not in ids or last not in ids:
        return []
    return passages[ids.index(at) : ids.index(last) + 1]


class WordsForm(forms.Form):
    """The base of the forms that take an amendment's words and its statement."""

    text = _text_area("The words", LONGEST_TEXT, 8, kind="legal")
    statement = _text_area(
        "Neutral statement of its effect (optional)",
        LONGEST_REMARK,
        2,
        "It goes on the sheet for counsel, so give no reasons. If empty, Plenum writes one.",
    )

    def paragraphs(self, field: str = "text") -> list[str]:
        lines = [line for line in map(one_line, self.cleaned_data[field].splitlines()) if line]
        if not has_letters("".join(lines)):
            raise ValidationError({field: "There are no words here. To remove a passage, strike it."})
        return lines

    def rewording(self, section: Section, passage: Passage) -> Alteration:
        lines = self.paragraphs()
        if any(ENUMERATOR.match(line) for line in lines[1:]):
            raise ValidationError({"text": "A passage is one paragraph. Add the others as a new provision."})
        if passage.is_row and (problem := problem_with_cells(passage.text, " ".join(lines))):
            raise ValidationError({"text": problem})
        found = alter.rewording(section, passage, " ".join(lines))
        if not found.edits:
            raise ValidationError({"text": "These are the print's own words, so they change nothing."})
        return found


class WriteForm(WordsForm):
    """A new amendment to the chosen passages: what it does, and its words."""

    field_order = ["kind", "text", "addition"]
    addition = _text_area("The new text", LONGEST_TEXT, 6, "A paragraph to a line.", "legal")

    def __init__(
        self, data: Mapping[str, Any] | None, section: Section, first: Passage, last: Passage
    ) -> None:
        several = first is not last
        name = cite(section, first)
        self._section = section
        self._first = first
        self._beside = last
        span = alter.striking(section, first, last).passages(section)
        self._last = max((alter.end_of_list(section, each) for each in span), key=section.passages.index)
        super().__init__(data, initial={"text": first.text, "kind": "strike" if several else "reword"})
        struck = f"{name} to {cite(section, self._last)}" if several else name
        if self._last is not last:
            struck += ", with its list"
        choices = [
            ("reword", f"Reword {name}"),
            ("strike", f"Strike {struck}"),
            ("add", f"Add a provision after {cite(section, last)}"),
        ]
        if section.number or section.kind == "schedule":
            choices += [("strike_section", f"Strike all of {section.label}")]
            choices += [("add_section", f"Add a new section after {section.label}")]
        self.fields["kind"] = forms.ChoiceField(
            label="What should it do?", choices=choices, widget=forms.RadioSelect
        )
        self.fields["text"].label = "The passage as it should read"
        self.order_fields(self.field_order)

    def alteration(self) -> Alteration:
        section = self._section
        kind = self.cleaned_data["kind"]
        if kind == "reword":
            return self.rewording(section, self._first)
        if kind == "strike":
            return alter.striking(section, self._first, self._last)
        if kind == "strike_section":
            return alter.striking(section, alter.live_passages(section)[0], alter.live_passages(section)[-1])
        text = "\n".join(self.paragraphs("addition"))
        if kind == "add":
            return alter.adding(section, self._last, text, self._beside)
        return alter.adding_section(section, text)


class EditForm(WordsForm):
    """New words or a new statement for an amendment on the desk."""

    version = _version_field()

    def __init__(self, data: Mapping[str, Any] | None, item: Item, section: Section) -> None:
        self._saved = item.alteration
        self._section = section
        words = "".join(piece.text for piece in self._saved.redline(section) if piece.kind != "struck")
        super().__init__(data, initial={"text": words, "statement": item.statement, "version": item.version})
        self.fields["text"].label = "The new text" if self._saved.text else "The passage as it should read"
        if self._saved.kind == "strike" or item.broken:
            del self.fields["text"]

    def alteration(self) -> Alteration:
        if "text" not in self.fields:
            return self._saved
        if self._saved.text:
            return self._saved.model_copy(update={"text": "\n".join(self.paragraphs())})
        return self.rewording(self._section, self._saved.passages(self._section)[0])


class RemarkForm(forms.Form):
    """A comment on an amendment, or the reason for a decision on it."""

    text = _text_area(
        "Comment", LONGEST_REMARK, 3, "It stays in the office. With a decision, it is kept as the reason."
    )
    version = _version_field()


class PartsForm(forms.Form):
    """Another amendment to join to this one, or one of its further changes to take out."""

    join = forms.IntegerField(
        required=False, min_value=1, max_value=10**6, help_text="An amendment's number."
    )
    drop = forms.IntegerField(required=False, min_value=1, help_text="A place in `conforming`, from 1.")
    version = _version_field()

    def __init__(self, data: Mapping[str, Any], item: Item) -> None:
        super().__init__(data)
        self._item = item

    def carry_out(self, actor: User) -> None:
        given = self.cleaned_data if self.is_valid() else {}
        other = self._item.bill.items.filter(number=given.get("join") or 0).first()
        if given.get("drop"):
            drop_change(actor, self._item, given["version"], given["drop"])
        elif other:
            join_amendment(actor, self._item, given["version"], other)
        else:
            raise ValidationError("Name an amendment on this desk to join, or a change to take out.")


class PackageForm(forms.Form):
    """A package's name, and the amendments in it."""

    name = forms.CharField(max_length=100)
    items = forms.ModelMultipleChoiceField(
        Item.objects.none(), label="Amendments", error_messages={"required": "Choose at least one."}
    )
    version = _version_field()

    def __init__(self, data: Mapping[str, Any] | None, package: Package, *, new: bool) -> None:
        items = package.bill.items
        chosen = items.filter(status=Item.Status.ACCEPTED) if new else package.items.all()
        name = package.name or f"Package {package.bill.packages.count() + 1}"
        super().__init__(data, initial={"name": name, "items": list(chosen), "version": package.version})
        self.fields["items"].queryset = items.all()  # type: ignore[attr-defined]

    @property
    def chosen(self) -> set[str]:
        return {str(each) for each in self["items"].value() or ()}


class RetestForm(forms.Form):
    """The pool, size, model and caps of a re-test. They default to those of the run behind it."""

    pool = forms.ChoiceField(label="Who tests it", required=False)
    size = forms.IntegerField(
        label="How many",
        min_value=2,
        max_value=1000,
        help_text=f"Fewer than {FEWEST_FOR_AN_INTERVAL} are too few to rely on.",
    )
    model = forms.ChoiceField()

    def __init__(self, given: Mapping[str, Any], bill: Bill, run: Run | None) -> None:
        self._workspace = bill.workspace
        self._pools = Pool.offered_in(bill.workspace)
        profiles = usable_profiles(bill.workspace, bill.confidential)
        usual = self._defaults(profiles, run)
        super().__init__(given if "model" in given else usual)
        self._run = run
        pools = [(slug, each.name) for slug, each in self._pools.items()]
        self.fields["pool"].choices = [("", "The bill's own public, and its run's stakeholders"), *pools]  # type: ignore[attr-defined]
        self.fields["model"].choices = [(each.slug, each.name) for each in profiles]  # type: ignore[attr-defined]
        self.fields |= cap_fields()

    def _defaults(self, profiles: Sequence[ModelProfile], run: Run | None) -> dict[str, Any]:
        """The run's own model and pool, if they are still on offer and enough of that pool had no part."""
        profile = profiles[0] if profiles else None
        if run:
            profile = next((each for each in profiles if each.pk == run.job.specs["cheap"].profile), profile)
        trial = profile is not None and profile.trial
        size = FEWEST_FOR_AN_INTERVAL if trial else 30
        pool = ""
        for each in self._pools.values():
            if run and not run.seats_stakeholders and each.name == run.pool_name:
                left = len(uninvolved_in(each, [run]))
                if left >= FEWEST_FOR_AN_INTERVAL:
                    pool = each.slug
                    size = min(size, left)
        return {"pool": pool, "size": size, "model": profile.slug if profile else ""}

    def plan(self, subject: Item | Package | Selection, kind: type[P]) -> P:
        values = self.cleaned_data
        spec = choose_model(self._workspace, values["model"])
        # The run may have named another model at the same profile's address.
        if self._run and (earlier := self._run.job.specs["cheap"]).profile == spec.profile:
            spec = sibling(spec, earlier.model)
        caps = Caps(values["max_cost"], values["max_calls"])
        return kind(subject, self._pools.get(values["pool"]), spec, values["size"], caps)
