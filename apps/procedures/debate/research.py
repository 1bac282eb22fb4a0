"""One side builds its thesis, a part at a time, and may use its tools before each."""

from collections.abc import Sequence
from typing import Any

from apps.amendments.quotations import QuotationChecker
from apps.amendments.words import has_letters
from apps.journal.interface import JobFailedError, together
from apps.llm.fitting import in_parts
from apps.llm.marks import unmarked
from apps.llm.replies import form, list_of, one_of, words
from apps.procedures.debate.agent import Agent, AgentAction
from apps.procedures.debate.notebook import OpenedEntry
from apps.procedures.debate.prompting import PROMPTS
from apps.procedures.debate.record import Claim, Lookup
from apps.procedures.debate.tools import Tools

PARTS = ("position", "evidence", "reasoning", "objections", "red_lines")
SHORTEST_QUOTATION = 3  # words; fewer could be found anywhere


class Research:
    """One side's research, which fills in its agent's thesis."""

    def __init__(self, agent: Agent, tools: Tools) -> None:
        self.lookups: list[Lookup] = []
        self._agent = agent
        self._tools = tools
        self._journal = agent.context.journal
        self._key = f"research/{agent.member.id}"

    async def build(self) -> None:
        agent = self._agent
        for part in PARTS:
            await self._look_up(part)
            await self._write(part)
            if not agent.thesis.position:
                raise JobFailedError(
                    f"{agent.member.name} gave no usable position, so there could be no debate."
                )
            agent.file_thesis(agent)
            cited = {claim.source for claim in agent.thesis.evidence}
            passages = [each.model_dump(mode="json") for each in agent.notebook.passages if each.tag in cited]
            self._journal.emit(
                f"{self._key}/{part}", "thesis", {"thesis": agent.thesis.model_dump(), "passages": passages}
            )
        agent.close()

    async def _look_up(self, part: str) -> None:
        agent = self._agent
        while left := agent.context.settings.rounds - len(self.lookups):
            choices = list(self._tools.choices())
            if not choices:
                return
            possible = list(self._tools.possible())
            key = f"{self._key}/{part}/step{len(self.lookups) + 1}"
            if self.lookups:  # it must look before it writes anything
                write = AgentAction(
                    "write", f"stop looking for now, and write your {part.replace('_', ' ')}."
                )
                choices.append(write)
                possible.append(write)
            step = await agent.step(key, "research", choices, possible, agent.entries, part=part, left=left)
            if step and step.do == "write":
                return
            if step is None:
                lookup = Lookup(
                    key=key, side=agent.member.id, tool="", problem="The model gave no usable step."
                )
            elif step.do in ("fetch", "list"):
                lookup = Lookup(key=key, side=agent.member.id, tool=step.do, query=getattr(step, "id", ""))
            else:
                lookup = await self._tools.use(key, step)
            self.lookups.append(lookup)
            self._journal.emit(key, "lookup", lookup.model_dump())

    async def _write(self, part: str) -> None:
        agent = self._agent
        thesis = agent.thesis
        if part == "evidence":
            agent.opened = self._best_passages()
        elif part != "position":
            agent.opened = agent.notebook.fetch(agent.standing_entries[0])
        reply = await self._asked(part)
        if reply is None:
            thesis.missing.append(part)
        elif part == "evidence":
            thesis.evidence = [self._claim(each) for each in dict.fromkeys(reply.evidence)]
            await self._check_support([claim for claim in thesis.evidence if not claim.unsupported])
        elif part in ("position", "reasoning"):
            setattr(thesis, part, agent.checked(getattr(reply, part), demand=part == "position"))
        else:
            lines = dict.fromkeys(getattr(reply, part))
            setattr(thesis, part, [agent.checked(each, demand=part == "red_lines") for each in lines])

    async def _asked(self, part: str) -> Any:
        """All that follows rests on the thesis, so a part is asked for up to three times."""
        agent = self._agent
        sizes = agent.context.sizes
        line = words(sizes.line)
        tags = [each.tag for each in agent.opened.passages] if agent.opened else []
        cited = {}
        if tags:
            cited = {
                "passage": (one_of(tags) | None, ...),
                "quotation": (words(sizes.line, None) | None, ...),
            }
        field = {
            "evidence": list_of(form("Claim", **cited, claim=(line, ...)), sizes.items, fewest=1),
            "objections": list_of(line, sizes.items, fewest=1),
            "red_lines": list_of(agent.demand_type, sizes.red_lines, fewest=1, binding=True),
        }.get(part, (sizes.speech_type, ...))
        reply_type = form("Thesis", **{part: field})
        for key in (f"{self._key}/{part}{again}" for again in ("", "/again", "/once-more")):
            agent.thesis.calls[part] = key
            if reply := await agent.ask(key, "thesis", reply_type, part=part, citing=bool(tags)):
                return reply
        return None

    def _best_passages(self) -> OpenedEntry | None:
        """What it has just fetched, then whatever in its notebook best matches its position."""
        from apps.bills.ranking import Ranker  # slow to load

        agent = self._agent
        notebook = agent.notebook
        lines = list(notebook.lines.values())
        if not lines:
            return None
        best = Ranker.of((line.text for line in lines), agent.context.language).best(
            agent.thesis.position, len(lines)
        )
        fetched = agent.opened.passages if agent.opened and self.lookups[-1].tool == "fetch" else ()
        ordered = [*(notebook.lines[each.tag] for each in fetched), *(lines[n] for n in best), *lines]
        ordered = list({line.text: line for line in ordered}.values())
        shown = ordered[next(in_parts((line.text for line in ordered), 3 * agent.context.sizes.part // 2))]
        return notebook.open(
            f"{len(shown)} of your {len(lines)} passages, the nearest to your position", shown
        )

    def _claim(self, given: Any) -> Claim:
        text = self._agent.public(given.claim)
        if not getattr(given, "passage", None):
            return Claim(text=self._agent.checked(text), problem="It cites no source.")
        source = self._agent.notebook.cited(given.passage)
        quotation = (given.quotation or "").strip("\"“”'‘’ ")
        with_the_bill = self._agent.context.checker.besides([source.as_cited])
        claim = Claim(text=with_the_bill.check(text), quotation=quotation, source=source.tag)
        if has_letters(quotation) and not QuotationChecker([source.text]).has_unbroken(quotation):
            claim.problem = "The quotation is not in the source."
            claim.misquoted = True
        elif sum(map(has_letters, quotation.split())) < SHORTEST_QUOTATION:
            claim.problem = "It quotes too little of its source to be checked."
        elif unmarked(claim.text) != claim.text:
            claim.problem = "It gives a figure or words that are not in the source."
        return claim

    async def _check_support(self, claims: Sequence[Claim]) -> None:
        """A true quotation can still be beside the point, which only a model can tell."""
        verdict = form(
            "Support", reason=(words(self._agent.context.sizes.speech), ...), borne_out=(bool | None, ...)
        )

        async def check(number: int, claim: Claim) -> None:
            source = self._agent.notebook.cited(claim.source)
            prompt = PROMPTS.render("support", member=self._agent.member, claim=claim, source=source)
            claim.check = f"{self._key}/evidence/check{number}"
            reply: Any = await self._journal.ask(claim.check, prompt, verdict, tier="strong")
            claim.borne_out = reply.borne_out if reply else None
            if claim.borne_out is False:
                claim.problem = (
                    "The quotation is real, but a checking model found that it does not bear this out."
                )

        await together(check(number, each) for number, each in enumerate(claims, 1))
