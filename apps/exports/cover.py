"""Staff's own words for a memo's first page, and their mark that they have reviewed it."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.desk.actions import StaleVersionError
from apps.exports.contents import Contents, effect_field
from apps.exports.first_page import FirstPage
from apps.llm.replies import one_line


class CoverForm(forms.Form):
    """To, From and For, the summary and each amendment's effect. They start as the memo now has them."""

    to = forms.CharField(required=False, max_length=150, help_text="Such as: Chair, Judiciary Committee")
    sender = forms.CharField(label="From", required=False, max_length=150)
    occasion = forms.CharField(
        label="For", required=False, max_length=150, help_text="Such as: markup on 4 March"
    )
    summary = forms.CharField(
        label="What the bill does",
        required=False,
        max_length=1_000,
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text="Leave this or any effect empty to go back to the model's words.",
    )

    def __init__(self, data: Mapping[str, Any] | None, contents: Contents) -> None:
        cover = contents.cover
        initial: dict[str, Any] = {name: cover.text(name) for name in self.base_fields}
        initial |= {effect_field(each): each.effect for each in contents.bundle.entries}
        initial |= {"summary": FirstPage(contents).gist, "reviewed": bool(contents.reviewer)}
        super().__init__(data, initial=initial | {"seen": state_of(contents)})
        for entry in contents.bundle.entries:
            self.fields[effect_field(entry)] = forms.CharField(
                label=f"What amendment {entry.number} does",
                required=False,
                max_length=5_000,
                widget=forms.Textarea(attrs={"rows": 2}),
                help_text=f"At {entry.amendment.citation}. Counsel's sheet has it too, so give no reasons.",
            )
        self.fields["reviewed"] = forms.BooleanField(
            label="I have reviewed this memo",
            required=False,
            help_text="The mark lapses if its findings change.",
        )
        self.fields["seen"] = forms.CharField(widget=forms.HiddenInput)

    @property
    def edits(self) -> dict[str, str]:
        """The texts that differ from what the form showed, by field."""
        texts = {name: one_line(text) for name, text in self.cleaned_data.items() if isinstance(text, str)}
        return {
            name: text
            for name, text in texts.items()
            if name != "seen" and text != one_line(self.initial[name])
        }


def state_of(contents: Contents) -> str:
    return f"{contents.cover.version}/{contents.memo_digest}"


@transaction.atomic
def save_cover(actor: User, shown: Contents, seen: str, edits: Mapping[str, str], reviewed: bool) -> None:
    """Nobody can mark as reviewed, or write over, a memo that has changed since they saw it."""
    subject, bill = shown.bundle.subject, shown.bundle.print.bill
    access.require(actor, Ability.WORK, bill.workspace_id)
    bill.hold()
    before = Contents.of(subject)
    if seen != state_of(before):
        raise StaleVersionError("The memo changed after you opened this page. Check it, and then save again.")
    cover, reviewer = before.cover, before.reviewer
    cover.words = cover.words | {name: {"text": text, "by": str(actor)} for name, text in edits.items()}
    cover.words = {name: each for name, each in cover.words.items() if each["text"]}
    cover.version += 1
    cover.save()
    after = Contents.of(subject)
    # A colleague's mark stays theirs, unless the words that they reviewed have changed.
    if not reviewed:
        cover.reviewed_by, cover.reviewed_at, cover.reviewed_content = None, None, ""
    elif not after.reviewer and reviewer in (None, actor):
        cover.reviewed_by, cover.reviewed_at, cover.reviewed_content = (
            actor,
            timezone.now(),
            after.memo_digest,
        )
    cover.save()
    audit.record(actor, "edit memo", subject, bill.workspace_id)
