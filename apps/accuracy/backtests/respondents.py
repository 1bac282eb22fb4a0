"""Each respondent becomes a persona, as in an imported pool, and rates each question as a confirmer would."""

from typing import TYPE_CHECKING

from apps.accuracy.backtests.content import NEITHER, Survey
from apps.accuracy.backtests.simulation import NO_SIDE, Simulation, drawn
from apps.accuracy.fitness.cases import made_up_text
from apps.accuracy.fitness.probes import draft_of, sign_of
from apps.accuracy.scopes import Scopes
from apps.journal.interface import Journal
from apps.personas.importing.surveys import describe
from apps.personas.persona import Member
from apps.procedures.interface import CallBatch, Estimate
from apps.procedures.shared.rating import raters_for
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.direct import OPINION, rating_prompt
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.showing import plain_text

if TYPE_CHECKING:
    from apps.accuracy.backtests.scoring import Array, RealAnswers

SIDES = {1: 1.0, -1: 0.0, 0: NO_SIDE}  # by the sign of a rating


class SurveySimulation(Simulation):
    """A backtest that predicts how a survey's respondents answered its questions."""

    kind = "survey"

    def __init__(self, survey: Survey, two_step: bool, items: int, voters: int, seed: int) -> None:
        self._survey = survey
        questions = survey.questions
        chosen = drawn(range(len(questions)), items, f"{seed}/questions")
        people = drawn(range(len(survey.respondents)), voters, f"{seed}/respondents")
        self._two_step = two_step
        self._texts = {n: made_up_text("A proposal", [questions[n].wording]) for n in chosen}
        self._raters: dict[int, Raters] = {}
        self.pairs = [(q, n) for q in chosen for n in people if questions[q].answers[n] != NEITHER]
        self.sample = (
            f"{len(people):,} of {len(survey.respondents):,} respondents "
            f"on {len(chosen):,} of {len(questions):,} questions"
        )
        self.notices = [*survey.warnings]

    def estimate(self) -> Estimate:
        item, voter = self.pairs[0]
        text = self._texts[item]
        prompt = rating_prompt(plain_text(text, [draft_of(text)]), self._member(voter))
        shared = len(prompt.system) + len(prompt.shared)
        provisions = [each.provisions[0] for each in self._texts.values()]
        calls = RatingCalls(("cheap", "strong") if self._two_step else (), provisions, shared)
        ratings = CallBatch(len(self.pairs), len(self.pairs), shared, len(prompt.task), OPINION)
        sent = "The questions' wording and the drawn respondents' traits. None of their answers."
        return Estimate([calls.notes_on_changes(0, len(provisions)), calls.ratings(ratings)], 2, 2, sent)

    async def prepare(self, scopes: Scopes) -> None:
        for item, text in self._texts.items():
            self._raters[item] = raters_for(scopes.within(f"item{item + 1}", item), text)

    async def predict(self, journal: Journal, item: int, voter: int) -> float | None:
        member = self._member(voter)
        sign = sign_of(await self._raters[item].on_version(member.id, [draft_of(self._texts[item])], member))
        return None if sign is None else SIDES[sign]

    def baselines(self) -> tuple["RealAnswers", dict[str, "Array"]]:
        from apps.accuracy.backtests.baselines import of_survey  # slow to load

        return of_survey(self._survey)

    def _member(self, voter: int) -> Member:
        survey = self._survey
        traits = zip(survey.traits, survey.respondents[voter], strict=True)
        description = describe({name: value for name, value in traits if value}, survey.area)
        return Member(f"r{voter + 1}", f"Respondent {voter + 1:04}", description)
