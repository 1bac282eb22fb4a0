"""Each respondent becomes a persona, as in an imported pool, and rates each question as a confirmer would."""

from typing import TYPE_CHECKING

from apps.accuracy.backtests.content import NEITHER, Survey
from apps.accuracy.backtests.simulation import NO_SIDE, Simulation, drawn
from apps.accuracy.fitness.cases import made_up_text
from apps.accuracy.fitness.probes import sign_of
from apps.journal.interface import Journal
from apps.llm.interface import Prompt
from apps.personas.importing.surveys import describe
from apps.personas.persona import Member
from apps.procedures.interface import CallBatch, Estimate
from apps.procedures.shared.opinion import OPINION, Opinion, rating_prompt, version_of

if TYPE_CHECKING:
    from apps.accuracy.backtests.scoring import Array, RealAnswers

SIDES = {1: 1.0, -1: 0.0, 0: NO_SIDE}  # by the sign of a rating


class SurveySimulation(Simulation):
    """A backtest that predicts how a survey's respondents answered its questions."""

    kind = "survey"

    def __init__(self, survey: Survey, items: int, voters: int, seed: int) -> None:
        self._survey = survey
        questions = survey.questions
        chosen = drawn(range(len(questions)), items, f"{seed}/questions")
        people = drawn(range(len(survey.respondents)), voters, f"{seed}/respondents")
        self._shown = {n: version_of(made_up_text("A proposal", [questions[n].wording])) for n in chosen}
        self.pairs = [(q, n) for q in chosen for n in people if questions[q].answers[n] != NEITHER]
        self.sample = (
            f"{len(people):,} of {len(survey.respondents):,} respondents "
            f"on {len(chosen):,} of {len(questions):,} questions"
        )
        self.notices = [*survey.warnings]

    def estimate(self) -> Estimate:
        prompt = self._prompt(*self.pairs[0])
        calls = len(self.pairs)
        shared = len(prompt.system) + len(prompt.shared)
        sent = "The questions' wording and the drawn respondents' traits. None of their answers."
        return Estimate([CallBatch(calls, calls, shared, len(prompt.task), OPINION)], 1, 1, sent)

    async def predict(self, journal: Journal, item: int, voter: int) -> float | None:
        sign = sign_of(await journal.ask(f"r{voter + 1}", self._prompt(item, voter), Opinion))
        return None if sign is None else SIDES[sign]

    def baselines(self) -> tuple["RealAnswers", dict[str, "Array"]]:
        from apps.accuracy.backtests.baselines import of_survey  # slow to load

        return of_survey(self._survey)

    def _prompt(self, item: int, voter: int) -> Prompt:
        survey = self._survey
        traits = zip(survey.traits, survey.respondents[voter], strict=True)
        description = describe({name: value for name, value in traits if value}, survey.area)
        return rating_prompt(
            self._shown[item], Member(f"r{voter + 1}", f"Respondent {voter + 1:04}", description)
        )
