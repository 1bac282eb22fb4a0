"""An audit entry as a sentence: who did what, and to what or whom."""

import re

from django.apps import apps

from apps.accounts.access import COMMAND_LINE
from apps.accounts.models import AuditEntry

# Any other action reads as its verb in the past tense, and then its subject: “withdrew print 1a2b3c4d”.
PHRASES = {
    "sign in": "signed in",
    "sign out": "signed out",
    "fail to sign in": "failed to sign in as {person}",
    "fail second factor": "gave a wrong two-factor code for {person}",
    "change password": "changed {whose} password",
    "set password": "set {whose} password",
    "reset password": "reset {whose} password by e-mail",
    "choose password": "chose {whose} password by a link",
    "remove password": "turned off {whose} password",
    "make password link": "made a password link for {person}",
    "add second factor": "turned on {whose} two-factor sign-in",
    "remove second factor": "turned off {whose} two-factor sign-in",
    "make recovery codes": "made new recovery codes",
    "connect identity": "connected single sign-on",
    "disconnect identity": "disconnected single sign-on",
    "add address": "added an e-mail address",
    "remove address": "removed an e-mail address",
    "change address": "changed {whose} main e-mail",
    "fail to mail": "could not send mail to {person}",
    "issue token": "made {thing}",
    "revoke token": "revoked {thing}",
    "revoke tokens": "revoked {whose} tokens",
    "create first admin": "became the first site admin",
    "invite": "invited {guest} as {detail}",
    "join": "accepted an invitation as {detail}",
    "add member": "added {person} to the workspace",
    "set role": "set {whose} role",
    "remove member": "removed {person} from the workspace",
    "set access": "set access to {thing}",
    "give access": "named {person} on {thing}",
    "take access": "took {person} off {thing}",
    "set chamber": "set the chamber of {thing}",
    "set brief": "changed the brief on {thing}",
    "set place and number": "set the place and number of {thing}",
    "change whip sheet": "changed the whip sheet of {thing}",
    "delete whip sheet": "deleted the whip sheet of {thing}",
    "download whip sheet": "downloaded the whip sheet of {thing}",
    "take in amendments": "took in filed amendments to {thing}",
    "download markup book": "downloaded the markup book for {thing}",
    "download as amended": "downloaded {thing} as amended",
    "record outcome": "recorded the outcome of {thing}",
    "edit memo": "edited or reviewed the memo on {thing}",
    "make default": "made {thing} the default",
    "test connection": "tested the connection of {thing}",
    "import again": "imported {thing} again",
    "read again": "had {thing} read again",
    "settle doubt": "said that {thing} is read rightly",
    "reopen doubt": "reopened a doubt about {thing}",
    "correct reading": "corrected a reading, which made {thing}",
    "undo correction": "undid the correction that made {thing}",
    "add comments": "added a spreadsheet of comments to {thing}",
    "delete comments": "deleted a spreadsheet's comments from {thing}",
    "add reprint": "added {thing} as a reprint",
    "open example": "opened the example, {thing}",
    "delete as idle": "deleted {thing}, which was idle",
    "comment": "commented on {thing}",
    "cap": "set the caps of {thing}",
    "rerun": "ran the unfinished parts of {thing} again",
    "export": "ordered {thing}",
    "back up": "backed up the site",
    "restore": "restored the site from a backup",
}
PHRASES_BY_KIND = {
    ("open", "review.item"): "reopened {thing}",
    ("reject", "casting.casting"): "rejected a drafted stakeholder in {thing}",
}
NOUNS = {
    "accounts.apitoken": "API token",
    "journal.job": "run",
    "markup.filing": "filed amendment",
    "review.item": "amendment",
    "review.retest": "re-test",
    "trace.followup": "follow-up question",
}
IRREGULAR = {
    "bring": "brought",
    "cancel": "cancelled",
    "choose": "chose",
    "give": "gave",
    "hide": "hid",
    "keep": "kept",
    "make": "made",
    "put": "put",
    "read": "read",
    "reset": "reset",
    "run": "ran",
    "send": "sent",
    "set": "set",
    "take": "took",
    "undo": "undid",
    "withdraw": "withdrew",
    "write": "wrote",
}
# Who acts when no user does. Otherwise it is a command.
ANONYMOUS_ACTORS = {
    "fail to sign in": "Someone",
    "fail second factor": "Someone",
    "delete as idle": "Plenum",
    "fail to mail": "Plenum",
}
NETWORK_ADDRESS = re.compile(r"(\d+\.){3}\d+|[0-9a-f]*:[0-9a-f:.]+")


def sentence(entry: AuditEntry) -> str:
    person = entry.person.username if entry.person else "an unknown user"
    own_account = entry.actor_id and entry.person_id == entry.actor_id
    said = _phrase(entry).format(
        thing=_thing(entry),
        person=person,
        whose="their own" if own_account else f"{person}'s",
        guest=f"“{entry.name}”" if entry.name else "someone",
        detail=entry.detail,
    )
    origin = f", from {entry.detail}" if NETWORK_ADDRESS.fullmatch(entry.detail) else ""
    return f"{_who(entry)} {said}{origin}"


def detail_lines(entry: AuditEntry) -> list[str]:
    """The lines of its detail, unless the sentence has it."""
    if "{detail}" in _phrase(entry) or NETWORK_ADDRESS.fullmatch(entry.detail):
        return []
    return entry.detail.splitlines()


def _phrase(entry: AuditEntry) -> str:
    kind = entry.subject.partition(":")[0]
    if known := PHRASES_BY_KIND.get((entry.action, kind)):
        return known
    if entry.action == "restore" and kind:  # of one thing, not of the site
        return "restored {thing}"
    if known := PHRASES.get(entry.action):
        return known
    verb, _, rest = entry.action.partition(" ")
    if not kind:
        return f"{_past(verb)} {rest}".strip()
    return f"{_past(verb)} {rest} ({{thing}})" if rest else f"{_past(verb)} {{thing}}"


def _past(verb: str) -> str:
    if verb in IRREGULAR:
        return IRREGULAR[verb]
    if verb.endswith("ed"):
        return verb
    if re.fullmatch(r"[^aeiou]+[aeiou][^aeiouwxy]", verb):  # stop, pin
        return f"{verb}{verb[-1]}ed"
    return re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"


def _who(entry: AuditEntry) -> str:
    if entry.action in ANONYMOUS_ACTORS:
        return ANONYMOUS_ACTORS[entry.action]
    if entry.actor and entry.actor.username != COMMAND_LINE:
        return entry.actor.username
    return "Someone at the command line"


def _thing(entry: AuditEntry) -> str:
    kind, _, key = entry.subject.partition(":")
    if kind == "accounts.user" and entry.person:
        return f"the account of {entry.person}"
    if kind == "accounts.invitation" and entry.name:
        return f"the invitation for “{entry.name}”"
    if entry.name:
        return f"the {_noun(kind)} “{entry.name}”"
    # The start of a UUID tells it from the others, and a search finds it by the whole.
    thing = f"{_noun(kind)} {key.partition('-')[0]}"
    return f"{thing} of {entry.person}" if kind == "accounts.apitoken" and entry.person else thing


def _noun(kind: str) -> str:
    try:
        return NOUNS.get(kind) or str(apps.get_model(kind)._meta.verbose_name)
    except (LookupError, ValueError):  # the log outlives a table
        return kind.rpartition(".")[2]
