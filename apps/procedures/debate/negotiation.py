"""Turns alternate until both sides confirm terms that cross no red line, or the turns run out."""

from collections.abc import Sequence
from typing import Any

from apps.journal.interface import together
from apps.llm.marks import unmarked
from apps.llm.replies import form, list_of, words
from apps.procedures.debate.agent import Agent, AgentAction
from apps.procedures.debate.memory import DebateMemory
from apps.procedures.debate.negotiation_rules import NegotiationState
from apps.procedures.debate.prompting import PROMPTS
from apps.procedures.debate.record import Action, NegotiationTurn, RedLineCheck

RETRY_STEPS = 6
MOVES: dict[Action, str] = {
    "message": 'end your turn with "words" to the other side, and no new terms.',
    "propose": 'end your turn with new "terms", each one concrete sentence. They replace any on the table.',
    "confirm": 'end your turn by accepting the terms on the table, with "words" on why.',
    "deny": 'end your turn by taking those terms off the table, with "words" on why.',
}


class Negotiation:
    """The last stage of a debate, in which the two agents take turns to reach terms."""

    def __init__(self, agents: Sequence[Agent]) -> None:
        self._agents = agents
        self._context = agents[0].context
        self.state = NegotiationState(self._context.settings.turns)
        self.memory = DebateMemory(self._context, {agent.member.id: agent.member.name for agent in agents})

    async def hold(self) -> None:
        journal = self._context.journal
        state = self.state
        opener = journal.random("opener").randrange(2)
        while state.left and not state.agreed:
            speaker = (opener + len(state.turns)) % 2
            turn = await self._turn(self._agents[speaker], len(state.turns) + 1)
            state.take(turn)
            self._agents[1 - speaker].heard += [turn.text, *turn.terms]
            if state.agreed:
                turn.checks = await self._check_red_lines(f"negotiation/turn{turn.number}/red-lines")
            if turn.crossed:
                state.clear()
            journal.emit(f"negotiation/turn{turn.number}", "turn", turn.model_dump())
            if not state.agreed:
                await self.memory.add(turn)

    async def _turn(self, agent: Agent, number: int) -> NegotiationTurn:
        key = f"negotiation/turn{number}"
        steps = self._context.settings.steps
        turn = NegotiationTurn(number=number, key="", side=agent.member.id, action="pass")
        step = await self._attempt(agent, turn, key, steps)
        if step is None:
            turn.retried = True
            step = await self._attempt(agent, turn, f"{key}/retry", min(steps, RETRY_STEPS))
        if step:
            terms = dict.fromkeys(getattr(step, "terms", []))
            turn.terms = [agent.checked(each, demand=True) for each in terms]
            agent.heard += turn.terms
            turn.action = step.do
            turn.text = agent.checked(step.words)
        return turn

    async def _attempt(self, agent: Agent, turn: NegotiationTurn, key: str, steps: int) -> Any:
        """The move, or None at the first malformed step. A retry may consult only the theses."""
        sizes = self._context.sizes
        state = self.state
        said = {"words": (sizes.speech_type, ...)}
        terms = {"terms": list_of(agent.demand_type, sizes.items, fewest=1, binding=True)}
        every = {
            move: AgentAction(move, MOVES[move], terms | said if move == "propose" else said)
            for move in MOVES
        }
        moves = [every[move] for move in state.moves(turn.side)]
        possible = list(every.values()) if state.offer else [every["message"], every["propose"]]
        agent.close()
        for number in range(1, steps + 1):
            turn.key = f"{key}/step{number}"
            if number == steps:
                fetchable = []
            elif turn.retried:
                fetchable = agent.standing_entries[:2]
            else:
                fetchable = agent.entries
            values = {"state": state, "memory": self.memory, "steps": steps - number + 1}
            step = await agent.step(turn.key, "negotiate", moves, possible, fetchable, **values)
            if step is None or step.do in MOVES:
                return step
            if step.do == "fetch":
                title = agent.notebook.entries[step.id].title
                if title not in turn.consulted:
                    turn.consulted.append(title)
        raise AssertionError("the last step offers only moves")

    async def _check_red_lines(self, key: str) -> list[RedLineCheck]:
        context = self._context
        offer = self.state.offer
        assert offer
        verdict = form("RedLine", reason=(words(context.sizes.line), ...), crossed=(bool | None, ...))

        async def check(agent: Agent, number: int, line: str) -> RedLineCheck:
            found = RedLineCheck(key=f"{key}/{agent.member.id}/{number}", side=agent.member.id, line=line)
            prompt = PROMPTS.render(
                "red_line", shared=context.opening, terms=map(unmarked, offer.terms), line=unmarked(line)
            )
            reply: Any = await context.journal.ask(found.key, prompt, verdict, tier="strong")
            if reply:
                found.crossed = reply.crossed
                found.reason = context.checker.besides([*offer.terms, line]).check(reply.reason)
            return found

        return await together(
            check(a, n, line) for a in self._agents for n, line in enumerate(a.thesis.red_lines, 1)
        )
