"""What an agent can look up in its research. Each use is journaled, and its result stored and summarised."""

from collections.abc import Iterator, Sequence
from functools import partial
from textwrap import shorten
from typing import Any

from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import Provision
from apps.evidence import web
from apps.evidence.excerpts import passages_in
from apps.evidence.interface import FoundPassage
from apps.evidence.restrictions import WITHHELD, LeakGuard
from apps.journal.interface import Tool, ToolError
from apps.llm.fitting import in_parts
from apps.llm.interface import Prompt
from apps.llm.marks import told
from apps.llm.prompts import as_data
from apps.llm.replies import A_FEW_WORDS, form, one_of, words
from apps.procedures.debate.agent import Agent, AgentAction
from apps.procedures.debate.notebook import NotebookEntry, NotebookLine
from apps.procedures.debate.prompting import PROMPTS
from apps.procedures.debate.record import Lookup
from apps.procedures.shared.persona_evidence import search_library
from apps.procedures.shared.provision_index import ProvisionIndex
from apps.procedures.shared.showing import with_its_law

LONGEST_QUERY = 200
MOST_WEB_FAULTS = 2  # after which the web is no longer offered
MOST_PROVISIONS = 3  # that one search of the bill returns
MOST_TITLES = 50  # of the library's documents, in the description of its search
LONGEST_SUMMARY = 300
LINKS = "L"  # the id of the notebook's list of web pages
QUERY = {"query": (words(LONGEST_QUERY, A_FEW_WORDS), ...)}
SUMMARY = form("Summary", gist=(words(LONGEST_SUMMARY), ...))


class Tools:
    """One agent's means of research: the library, the bill and the web."""

    def __init__(self, agent: Agent, index: ProvisionIndex | None, named: Sequence[str]) -> None:
        """`named` has the tags of the provisions that the summary of the bill names."""
        self._tags: dict[str, list[str]] = {}  # of the passages of each provision that it has looked up
        self._agent = agent
        self._context = agent.context
        self._notebook = agent.notebook
        self._index = index
        self._named = named
        self._web_faults = 0
        self._extracted: set[str] = set()
        self._queries: dict[str, str] = {}  # that found each web page

    @property
    def provisions_read(self) -> set[str]:
        return {key for key, tags in self._tags.items() if self._notebook.shown.issuperset(tags)}

    def choices(self) -> Iterator[AgentAction]:
        names = self._agent.member.names
        if own := [document.title for document in self._context.library.holdings.open_to(names)]:
            titles = shorten("; ".join(own[:MOST_TITLES]), self._context.sizes.speech, placeholder=" …")
            held = f"Its {len(own)} documents include: <background>{as_data(titles)}</background>"
            yield AgentAction("search_library", f'search the library for the words in "query". {held}', QUERY)
        if self._index:
            yield AgentAction("search_bill", 'search the bill for the words in "query".', QUERY)
        if self._named:
            yield AgentAction(
                "read_provision",
                'read the "provision" with this tag.',
                {"provision": (one_of(self._named), ...)},
            )
        if self._context.settings.web and self._web_faults < MOST_WEB_FAULTS:
            yield AgentAction("search_web", 'search the web for the words in "query".', QUERY)
            # By its tag, so that no model can choose an address or write anything into one.
            shown = self._agent.opened.passages if self._agent.opened else []
            if unread := [
                p.tag for p in shown if p.address in self._queries and p.address not in self._extracted
            ]:
                yield AgentAction(
                    "read_page",
                    'read the whole web page of this "passage".',
                    {"passage": (one_of(unread), ...)},
                )

    def possible(self) -> Iterator[AgentAction]:
        """Whatever either side may be offered at some step."""
        if self._context.library.holdings.papers:
            yield AgentAction("search_library", "", QUERY)
        if self._index:
            yield AgentAction("search_bill", "", QUERY)
        if self._named:
            yield AgentAction("read_provision", "", {"provision": (one_of(self._named), ...)})
        if self._context.settings.web:
            yield AgentAction("search_web", "", QUERY)
            yield AgentAction("read_page", "", {"passage": (one_of(["E1"]), ...)})

    async def use(self, key: str, step: Any) -> Lookup:
        lookup = Lookup(key=key, side=self._agent.member.id, tool=step.do, query=getattr(step, "query", ""))
        try:
            entry = await getattr(self, f"_{step.do}")(f"{key}/tool", step, lookup)
        except ToolError as error:
            lookup.problem = str(error)
            entry = self._notebook.add_result(f"A failed {step.do}", [])
            entry.summary = lookup.problem
        else:
            await self._summarise(f"{key}/summary", entry, lookup)
        lookup.result = entry.id
        self._agent.opened = self._notebook.fetch(entry)
        return lookup

    async def _search_library(self, key: str, step: Any, lookup: Lookup) -> NotebookEntry:
        context = self._context
        member = self._agent.member
        found = await search_library(
            context.journal, key, context.library, step.query, member.names, context.settings.hits, member.id
        )
        return self._notebook.add_result(f"Library search for: {step.query}", found)

    async def _search_bill(self, key: str, step: Any, lookup: Lookup) -> NotebookEntry:
        assert self._index
        found = self._index.search(step.query, MOST_PROVISIONS)
        return await self._provisions(key, "bill search", f"Bill search for: {step.query}", step.query, found)

    async def _read_provision(self, key: str, step: Any, lookup: Lookup) -> NotebookEntry:
        assert self._index
        provision = self._index.tagged[step.provision]
        lookup.query = provision.label
        return await self._provisions(
            key, "provision", f"{provision.label} of the bill", provision.label, [provision]
        )

    async def _provisions(
        self, key: str, tool: str, title: str, query: str, provisions: Sequence[Provision]
    ) -> NotebookEntry:
        bill = self._context.bill
        assert bill
        texts = {each.key: with_its_law(bill, each) for each in provisions}

        async def work() -> dict[str, Any]:
            return {"provisions": texts}

        await self._context.journal.use(key, Tool(tool, {"query": query}, work, self._agent.member.id))
        pieces = [(each, text) for each in provisions for text in passages_in(texts[each.key])]
        found = [
            FoundPassage(title="The bill", place=each.label[:80], text=text, address="")
            for each, text in pieces
        ]
        entry = self._notebook.add_result(title, found, [each.section.key for each, _ in pieces])
        for (provision, _), line in zip(pieces, entry.lines, strict=True):
            tags = self._tags.setdefault(provision.key, [])
            if line.passage:
                tags.append(line.passage.tag)
        return entry

    async def _search_web(self, key: str, step: Any, lookup: Lookup) -> NotebookEntry:
        # Even an open bill may be unpublished, so no wording of it or of the library leaves in a query.
        own = [each.text for each in self._notebook.passages if not each.on_the_web]
        bill = self._context.given if self._context.bill else ()
        redacted = LeakGuard([*own, *bill]).redacted(self._agent.public(step.query), " ")
        query = " ".join(redacted.replace(WITHHELD, "").split())
        lookup.query = query
        if not query:
            raise ToolError("The search only copied words from the bill or the library, so it was not sent.")
        if len(query) > web.LONGEST_QUERY:
            raise ToolError("The search was too long to send. Use a few words.")

        async def work() -> dict[str, Any]:
            found = await web.search(query, self._context.settings.hits, self._context.library)
            return {"passages": [each.model_dump(mode="json") for each in found]}

        result = await self._on_the_web(
            key, Tool("web search", {"query": query}, work, self._agent.member.id)
        )
        found = [FoundPassage.model_validate(each) for each in result["passages"]]
        self._queries |= {each.address: query for each in found}
        entry = self._notebook.add_result(f"Web search for: {query}", found)
        self._list_links()
        return entry

    async def _read_page(self, key: str, step: Any, lookup: Lookup) -> NotebookEntry:
        from apps.bills.ranking import Ranker  # slow to load

        page = self._notebook.cited(step.passage)
        lookup.query = page.address
        self._extracted.add(page.address)
        work = partial(web.extract, page.address, self._context.library)
        tool = Tool("web page", {"url": page.address}, work, self._agent.member.id)
        result = await self._on_the_web(key, tool)
        if "problem" in result:
            raise ToolError(result["problem"])
        texts = passages_in(result["text"])
        best = Ranker.of(texts, self._context.language).best(self._queries[page.address], len(texts))
        origin = page.model_dump(include=set(FoundPassage.model_fields) - {"text", "place"})
        found = [
            FoundPassage(**origin, text=texts[n], place=f"passage {n + 1}")
            for n in dict.fromkeys([*best, *range(len(texts))])
        ]
        entry = self._notebook.add_result(f"The page “{page.title}”, with the best matches first", found)
        self._list_links()
        return entry

    async def _on_the_web(self, key: str, tool: Tool) -> dict[str, Any]:
        try:
            return await self._context.journal.use(key, tool)
        except ToolError:
            self._web_faults += 1
            raise

    def _list_links(self) -> None:
        pages: dict[str, NotebookLine] = {}
        for page in (each for each in self._notebook.passages if each.on_the_web):
            read = ", read whole" if page.address in self._extracted else ""
            pages.setdefault(
                page.address, NotebookLine(f"[{page.tag}] {page.title} ({page.publisher}){read}", page)
            )
        self._notebook.put(
            NotebookEntry(LINKS, f"The {len(pages)} links that you have found", list(pages.values()))
        )

    async def _summarise(self, key: str, entry: NotebookEntry, lookup: Lookup) -> None:
        """Gives the entry a summary, made from as much of it as one prompt holds."""
        if not entry.lines:
            entry.summary = lookup.summary = "Nothing was found."
            return
        context = self._context

        def asking(lines: Sequence[NotebookLine]) -> Prompt:
            about = {"question": context.question, "member": self._agent.member, "title": entry.title}
            return PROMPTS.render("gist", about=about, lines=lines, most=LONGEST_SUMMARY // 10)

        room = context.prompt_room - asking([]).length
        lines = entry.lines[next(in_parts((line.text for line in entry.lines), room))]
        reply: Any = await context.journal.ask(key, asking(lines), SUMMARY, tokens=context.sizes.reply_tokens)
        count = "1 passage" if len(entry.lines) == 1 else f"{len(entry.lines)} passages"
        if reply is None:
            lookup.summary = f"{count}, with no summary."
        else:
            gist = QuotationChecker(line.text for line in lines).check(reply.gist)
            if len(lines) < len(entry.lines):
                count += f", of which the first {len(lines)}"
            lookup.summary = f"{count}: {gist}"
        entry.summary = told(lookup.summary)
