from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from apps.amendments import alteration as alter
from apps.amendments.alteration import Alteration
from apps.amendments.draft import ENUMERATOR
from apps.amendments.words import has_letters
from apps.bills.models import Bill
from apps.bills.provisions import cite
from apps.desk.models import Item, Package
from apps.desk.retesting import RetestPlan, fresh_in
from apps.journal.actions import Caps
from apps.llm.catalogue import choose_model, sibling, usable_profiles
from apps.llm.replies import one_line
from apps.personas.models import Pool
from apps.procedures.forms import cap_fields
from apps.procedures.shared.confirming import FEWEST_FOR_AN_INTERVAL
from apps.reader.document import Passage, Section
from apps.runs.models import Run
from apps.runs.plan import default_pool

LONGEST_TEXT = 50_000
LONGEST_REMARK = 5_000


def _box(label: str, longest: int, rows: int, help_text: str = "", kind: str = "") -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": rows, "class": kind})
    return forms.CharField(
        label=label, required=False, max_length=longest, widget=widget, help_text=help_text
    )


def passages_between(section: Section, at: str, through: str) -> list[Passage]:
    """None if the section has no such run of them. By default, its first alone."""
    passages = alter.live(section)
    ids = [passage.id for passage in passages]
    at = at or next(iter(ids), "")
    if at not in ids or (last := through or at) not in ids:
        return []
    return passages[ids.index(at) : ids.index(last) + 1]


class WordsForm(forms.Form):
    text = _box("The words", LONGEST_TEXT, 8, kind="legal")
    statement = _box(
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
        found = alter.rewording(section, passage, " ".join(lines))
        if not found.edits:
            raise ValidationError({"text": "These are the print's own words, so they change nothing."})
        return found


class WriteForm(WordsForm):
    field_order = ["kind", "text", "addition"]
    addition = _box("The new text", LONGEST_TEXT, 6, "A paragraph to a line.", "legal")

    def __init__(
        self, data: Mapping[str, Any] | None, section: Section, first: Passage, last: Passage
    ) -> None:
        several, name = first is not last, cite(section, first)
        self._section, self._first, self._beside = section, first, last
        span = alter.striking(section, first, last).passages(section)
        self._last = max((alter.end_of_list(section, each) for each in span), key=section.passages.index)
        super().__init__(data, initial={"text": first.text, "kind": "strike" if several else "reword"})
        struck = f"{name} to {cite(section, self._last)}" if several else name
        choices = [
            ("reword", f"Reword {name}"),
            ("strike", f"Strike {struck}{', with its list' * (self._last is not last)}"),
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
        section, kind = self._section, self.cleaned_data["kind"]
        if kind == "reword":
            return self.rewording(section, self._first)
        if kind == "strike":
            return alter.striking(section, self._first, self._last)
        if kind == "strike_section":
            return alter.striking(section, alter.live(section)[0], alter.live(section)[-1])
        text = "\n".join(self.paragraphs("addition"))
        return (
            alter.adding(section, self._last, text, self._beside)
            if kind == "add"
            else alter.adding_section(section, text)
        )


class EditForm(WordsForm):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**9)

    def __init__(self, data: Mapping[str, Any] | None, item: Item, section: Section) -> None:
        self._was, self._section = item.alteration, section
        words = "".join(piece.text for piece in self._was.redline(section) if piece.kind != "struck")
        super().__init__(data, initial={"text": words, "statement": item.statement, "version": item.version})
        self.fields["text"].label = "The new text" if self._was.text else "The passage as it should read"
        if self._was.kind == "strike" or item.broken:
            del self.fields["text"]

    def alteration(self) -> Alteration:
        if "text" not in self.fields:
            return self._was
        if self._was.text:
            return self._was.model_copy(update={"text": "\n".join(self.paragraphs())})
        return self.rewording(self._section, self._was.passages(self._section)[0])


class RemarkForm(forms.Form):
    text = _box(
        "Comment", LONGEST_REMARK, 3, "It stays in the office. With a decision, it is kept as the reason."
    )
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**9)


class PackageForm(forms.Form):
    name = forms.CharField(max_length=100)
    items = forms.ModelMultipleChoiceField(
        Item.objects.none(), label="Amendments", error_messages={"required": "Choose at least one."}
    )
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**9)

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
    pool = forms.ChoiceField(label="Who tests it")
    size = forms.IntegerField(
        label="How many",
        min_value=2,
        max_value=1000,
        help_text=f"Fewer than {FEWEST_FOR_AN_INTERVAL} are too few to rely on.",
    )
    model = forms.ChoiceField()

    def __init__(self, given: Mapping[str, Any], bill: Bill, like: Run | None) -> None:
        self._workspace, self._pools = bill.workspace, Pool.offered_in(bill.workspace)
        profiles = usable_profiles(bill.workspace, bill.confidential)
        same = [each for each in profiles if like and each.pk == like.job.specs["cheap"].profile] or profiles
        size = FEWEST_FOR_AN_INTERVAL if same and same[0].trial else 30
        pool = default_pool(bill.workspace, bool(same and same[0].trial))
        for each in self._pools.values():
            left = len(fresh_in(each, [like])) if like and each.name == like.pool_name else 0
            if left >= FEWEST_FOR_AN_INTERVAL:
                pool, size = each.slug, min(size, left)
        usual = {
            "pool": pool,
            "size": size,
            "model": same[0].slug if same else "",
        }
        super().__init__(given if "model" in given else usual)
        self._like = like
        self.fields["pool"].choices = [(slug, each.name) for slug, each in self._pools.items()]  # type: ignore[attr-defined]
        self.fields["model"].choices = [(each.slug, each.name) for each in profiles]  # type: ignore[attr-defined]
        self.fields |= cap_fields()

    def plan(self, subject: Item | Package) -> RetestPlan:
        values = self.cleaned_data
        spec = choose_model(self._workspace, values["model"])
        # The run may have named another model at the same profile's address.
        if self._like and (earlier := self._like.job.specs["cheap"]).profile == spec.profile:
            spec = sibling(spec, earlier.model)
        caps = Caps(values["max_cost"], values["max_calls"])
        return RetestPlan(subject, self._pools[values["pool"]], spec, values["size"], caps)
