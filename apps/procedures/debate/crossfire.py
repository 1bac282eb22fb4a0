"""The theses are disclosed. Each side questions the other's assumptions, and answers, with no tools."""

from collections.abc import Sequence

from apps.journal.interface import together
from apps.llm.marks import told
from apps.llm.replies import ONE_QUESTION, form, list_of, words
from apps.procedures.debate.agent import CROSSFIRE, Agent
from apps.procedures.debate.notebook import NotebookEntry, NotebookLine, OpenedEntry
from apps.procedures.debate.record import Exchange


async def crossfire(agents: Sequence[Agent]) -> list[Exchange]:
    pairs = [(agents[0], agents[1]), (agents[1], agents[0])]
    for agent, other in pairs:
        agent.file_thesis(other)
        agent.heard += [
            other.thesis.position,
            other.thesis.reasoning,
            *other.thesis.objections,
            *other.thesis.red_lines,
        ]
        agent.heard += [claim.text for claim in other.thesis.evidence if not claim.unsupported]
    asked = await together(_questions(*pair) for pair in pairs)
    for agent in agents:
        agent.opened = OpenedEntry("Your thesis", agent.standing_entries[0].lines)
    exchanges = await together(
        _answer(f"crossfire/{asker.member.id}/answer{number}", asker, answerer, question)
        for (asker, answerer), questions in zip(pairs, asked, strict=True)
        for number, question in enumerate(questions, 1)
    )
    for agent in agents:
        lines = [NotebookLine(text) for each in exchanges for text in _as_heard(each, agent)]
        agent.notebook.put(
            NotebookEntry(CROSSFIRE, f"The crossfire's {len(exchanges)} questions, with their answers", lines)
        )
        agent.heard += [
            each.answer if each.asker == agent.member.id else each.question
            for each in exchanges
            if each.answer
        ]
        agent.close()
    return exchanges


async def _questions(asker: Agent, other: Agent) -> list[str]:
    most = asker.context.settings.questions
    asker.opened = OpenedEntry("The other side's thesis", asker.standing_entries[1].lines)
    reply_type = form(
        "Questions", questions=list_of(words(asker.context.sizes.line, ONE_QUESTION), most, fewest=1)
    )
    reply = await asker.ask(f"crossfire/{asker.member.id}/questions", "questions", reply_type, most=most)
    return [asker.checked(each) for each in dict.fromkeys(reply.questions)] if reply else []


async def _answer(key: str, asker: Agent, answerer: Agent, question: str) -> Exchange:
    sizes = answerer.context.sizes
    reply_type = form("Answer", response=(sizes.speech_type, ...))
    reply = await answerer.ask(key, "answer", reply_type, question=told(question))
    answer = answerer.checked(reply.response) if reply else None
    exchange = Exchange(
        key=key, asker=asker.member.id, answerer=answerer.member.id, question=question, answer=answer
    )
    answerer.context.journal.emit(key, "exchange", exchange.model_dump())
    return exchange


def _as_heard(exchange: Exchange, agent: Agent) -> list[str]:
    asker, answerer = ("You", "They") if exchange.asker == agent.member.id else ("They", "You")
    answer = f"{answerer} answered: {told(exchange.answer)}" if exchange.answer else "No answer was recorded."
    return [f"{asker} asked: {told(exchange.question)}", answer]
