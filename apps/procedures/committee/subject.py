"""Suits a committee's experts and criteria to the bill's subject, where staff have named none."""

from dataclasses import asdict
from typing import Any, NamedTuple

from apps.journal.interface import Journal
from apps.llm.replies import A_FEW_WORDS, form, list_of, words
from apps.personas.persona import Member
from apps.personas.stakeholders import DRAFTED_EVENT
from apps.procedures.committee.prompting import PROMPTS
from apps.procedures.committee.settings import LONGEST_NAME, CommitteeSettings, Criterion, criteria_in
from apps.procedures.shared.bill_lookup import BillLookup

DRAFTED_CRITERIA = 3
TOKENS_EACH = 110
# For any subject, if the model gives none.
PLAIN_CRITERIA = [
    Criterion("Effectiveness", "whether it would achieve its purpose"),
    Criterion("Fairness", "whether its gains and burdens fall justly"),
    Criterion("Workability", "whether it can be carried out and enforced"),
]


class SubjectFit(NamedTuple):
    """The experts who were drafted, the criteria to score on, and what a reader must be told of them."""

    experts: list[Member]
    criteria: list[Criterion]
    notices: list[str]


async def fit_to_subject(
    journal: Journal, lookup: BillLookup, settings: CommitteeSettings, place: str
) -> SubjectFit:
    wanted, criteria = settings.drafted_experts, criteria_in(settings.criteria)
    if criteria and not wanted:
        return SubjectFit([], criteria, [])
    fields = {}
    if wanted:
        expert = form("Expert", role=(words(60, A_FEW_WORDS), ...), description=(words(350), ...))
        fields["experts"] = list_of(expert, wanted, fewest=wanted)
    if not criteria:
        criterion = form("Criterion", name=(words(LONGEST_NAME, A_FEW_WORDS), ...), meaning=(words(160), ...))
        fields["criteria"] = list_of(criterion, DRAFTED_CRITERIA, fewest=DRAFTED_CRITERIA)
    prompt = PROMPTS.render(
        "subject", lookup=lookup, place=place, experts=wanted, criteria=0 if criteria else DRAFTED_CRITERIA
    )
    tokens = TOKENS_EACH * (wanted + DRAFTED_CRITERIA)
    reply: Any = await journal.ask("subject", prompt, form("Subject", **fields), tier="strong", tokens=tokens)
    if reply is None:
        notice = (
            "Suiting the committee to the subject got no usable answer, so nothing drafted for it was used."
        )
        return SubjectFit([], criteria or PLAIN_CRITERIA, [notice])
    experts = [
        Member(f"expert{n}", f"{each.role} (drafted expert)", each.description, bench="jury")
        for n, each in enumerate(dict.fromkeys(reply.experts if wanted else ()), 1)
    ]
    journal.emit("experts", DRAFTED_EVENT, {"members": [asdict(each) for each in experts]})
    drafted = (Criterion(each.name, each.meaning) for each in (() if criteria else reply.criteria))
    distinct = list({each.key: each for each in drafted if each.key}.values())
    return SubjectFit(experts, criteria or distinct or PLAIN_CRITERIA, [])
