"""One side's agent: what it knows, how it is asked within the budget, and how its words are checked."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator

from apps.evidence.restrictions import LeakGuard
from apps.llm.fitting import in_parts
from apps.llm.interface import Prompt
from apps.llm.marks import told, unmarked
from apps.llm.replies import either, form, one_of, words
from apps.personas.persona import Member
from apps.procedures.debate.context import DebateContext
from apps.procedures.debate.notebook import Notebook, NotebookEntry, NotebookLine, OpenedEntry
from apps.procedures.debate.prompting import PROMPTS
from apps.procedures.debate.record import Thesis
from apps.procedures.shared.public_words import made_public
from apps.procedures.shared.rating.whole_bill import BillStake

# The ids of the entries that every notebook has.
OWN_THESIS = "T1"
OTHER_THESIS = "T2"
CROSSFIRE = "X"
STANDING = (OWN_THESIS, OTHER_THESIS, CROSSFIRE)

LISTING_FRAME = 130  # characters around the list of summaries


class AgentAction(NamedTuple):
    """Something that an agent can do in one step."""

    name: str
    help: str
    fields: dict[str, Any] = {}


class Agent:
    """One side of a debate, with its thesis, its notebook and what it has heard."""

    def __init__(self, context: DebateContext, member: Member, stake: BillStake | None) -> None:
        self.context = context
        self.stake = stake
        self.member = member
        self.notebook = Notebook(member.id, context.library.holdings, context.sizes.part)
        self.thesis = Thesis(side=member.id)
        self.opened: OpenedEntry | None = None
        self.heard: list[str] = []  # what the other side has said to it
        self._closed = [p for p in context.library.holdings.papers if p.readers and p.open_to(member.names)]
        self._guard = LeakGuard(())
        self._guarded_passages = -1  # how many there were when the guard was built
        self._page = 0  # of the list of summaries

    async def ask(self, key: str, template: str, reply: Any, **values: object) -> Any:
        prompt = self._prompt(template, listed=[], unlisted=0, **values)
        return await self.context.journal.ask(key, prompt, reply, tokens=self.context.sizes.reply_tokens)

    async def step(
        self,
        key: str,
        template: str,
        choices: Sequence[AgentAction],
        possible: Sequence[AgentAction],
        fetchable: Sequence[NotebookEntry],
        **values: object,
    ) -> Any:
        """What it chose, or None. `fetch` and `list` are carried out here.

        `possible` has the `choices` of this step and of all others like it, so that they can share a schema.
        """
        listing = AgentAction("list", "turn to the next page of your store's summaries.")
        fetching = AgentAction("fetch", 'read the stored item with this "id".')
        bare = self._prompt(template, choices=[fetching, listing, *choices], listed=[], unlisted=0, **values)
        room = self.context.prompt_room - bare.length - LISTING_FRAME
        pages = list(in_parts((entry.listed for entry in fetchable), room))
        listed = fetchable[pages[self._page % len(pages)]]
        paging = [listing] if len(pages) > 1 else []
        if listed:
            ids = one_of(entry.id for entry in listed)
            choices = [fetching._replace(fields={"id": (ids, ...)}), *paging, *choices]
        if self.notebook.entries:
            possible = [fetching._replace(fields={"id": (str, ...)}), *paging, *possible]
        reply_type = self._step_type(choices)
        reply_type.wider = self._step_type(possible)
        reply = await self.context.journal.ask(
            key,
            self._prompt(
                template, choices=choices, listed=listed, unlisted=len(fetchable) - len(listed), **values
            ),
            reply_type,
            tokens=self.context.sizes.reply_tokens,
        )
        step = getattr(reply, "step", None)
        if step and step.do == "fetch":
            self.opened = self.notebook.fetch(self.notebook.entries[step.id])
        elif step and step.do == "list":
            self._page += 1
        return step

    def _step_type(self, choices: Sequence[AgentAction]) -> Any:
        forms = [
            form(each.name.title().replace("_", ""), do=(one_of([each.name]), ...), **each.fields)
            for each in choices
        ]
        return form("Step", reason=(words(self.context.sizes.speech), ...), step=either("do", forms))

    def close(self) -> None:
        """Puts away the open entry, and turns back to the first page of the list."""
        self.opened = None
        self._page = 0

    @property
    def entries(self) -> list[NotebookEntry]:
        """The theses and the crossfire, then its results from the newest."""
        results = [entry for entry in self.notebook.entries.values() if entry.id not in STANDING]
        return [*self.standing_entries, *reversed(results)]

    @property
    def standing_entries(self) -> list[NotebookEntry]:
        """Its own thesis, the other side's and the crossfire, as far as it has them yet."""
        return [self.notebook.entries[each] for each in STANDING if each in self.notebook.entries]

    def file_thesis(self, owner: "Agent") -> None:
        own = owner is self
        title = "Your thesis" if own else "The other side's thesis"
        self.notebook.put(
            NotebookEntry(
                OWN_THESIS if own else OTHER_THESIS,
                title,
                [NotebookLine(text) for text in owner.stated(in_public=not own)],
            )
        )

    def stated(self, in_public: bool) -> list[str]:
        """Its thesis so far. The other side is not shown a restricted source's name or words."""
        thesis = self.thesis
        lines = [f"Position: {told(thesis.position)}"] if thesis.position else []
        for claim in thesis.evidence:
            if claim.unsupported:
                backing = "unsupported"
            elif (source := self.notebook.cited(claim.source)).restricted and in_public:
                backing = "from a source that is not disclosed"
            else:
                backing = f"{source.label}: “{claim.quotation}”"
            lines.append(f"Evidence: {unmarked(claim.text)} ({backing})")
        if thesis.reasoning:
            lines.append(f"Reasoning: {told(thesis.reasoning)}")
        lines += [f"Expected objection: {told(each)}" for each in thesis.objections]
        return lines + [f"Red line: {told(each)}" for each in thesis.red_lines]

    @property
    def demand_type(self) -> Any:
        """The type of a term or a red line. One with words withheld would mean nothing, so it is refused."""

        def in_own_words(text: str) -> str:
            self._current_guard().refuse(text, self.heard)
            return text

        return Annotated[words(self.context.sizes.line, binding=True), AfterValidator(in_own_words)]

    def public(self, text: str) -> str:
        """As the other side may hear it."""
        return self._current_guard().redacted(text, heard=self.heard)

    def _current_guard(self) -> LeakGuard:
        passages = self.notebook.passages
        if self._guarded_passages != len(passages):
            public = [
                *self.context.given,
                self.context.settings.context,
                self.member.name,
                self.member.description,
            ]
            self._guard = LeakGuard.around(passages, public, self._closed)
            self._guarded_passages = len(passages)
        return self._guard

    def checked(self, text: str, demand: bool = False) -> str:
        """Made public, with any quotation or figure marked that it cannot have read or heard."""
        read = [self.member.description, *(each.as_cited for each in self.notebook.passages)]
        known = [*read, self.thesis.position, *self.thesis.red_lines]
        return made_public(
            text, self._current_guard(), self.context.checker, known=known, heard=self.heard, demand=demand
        )

    def _prompt(self, template: str, **values: object) -> Prompt:
        context = self.context
        opened = self.opened
        values |= {
            "member": self.member,
            "stake": self.stake,
            "thesis": self.thesis,
            "opened": opened,
            "sizes": context.sizes,
        }
        sources = opened.sources if opened else ()
        prompt = PROMPTS.render(
            template, shared=context.opening, speaker=self.member.id, sources=sources, **values
        )
        if context.bill is None:
            return prompt
        return context.bill.letters.added_to(prompt, (), context.sizes.reply_tokens, whole_bill=True)
