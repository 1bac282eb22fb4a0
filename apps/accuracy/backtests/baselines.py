"""The real answers as arrays, and the simple ways of predicting them that a model should beat."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_union

from apps.accuracy.backtests.content import NO, YES, RecordedVotes, Survey, VotedMotion
from apps.accuracy.backtests.scoring import Array, RealAnswers

FOLDS = 5
NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?")
FEWEST_NUMBERS = 12  # distinct; fewer are taken for codes
COIN = "A coin toss (50%)"
SIDES = {YES: 1, NO: 0, "for": 1, "against": 0}


def of_survey(survey: Survey) -> tuple[RealAnswers, dict[str, Array]]:
    """Each baseline predicts a fifth of the respondents at a time, from the answers of the rest."""
    real = np.array([[SIDES.get(each, np.nan) for each in q.answers] for q in survey.questions])
    weight = np.array([survey.weights[each.weight] for each in survey.questions])
    everyone = ["Everyone"] * len(survey.respondents)
    groups = [each or "Not stated" for each in survey.trait(survey.groups[0])] if survey.groups else everyone
    truth = RealAnswers(
        real, weight, weight, [each.wording for each in survey.questions], groups, parties=False
    )
    features, folds = _features(survey), np.random.default_rng(1).permutation(len(everyone)) % FOLDS
    fitted = np.full(real.shape, np.nan)
    for item, answers in enumerate(real):
        for fold in np.unique(folds):
            known, rest = (folds != fold) & ~np.isnan(answers), folds == fold
            fitted[item, rest] = _logistic(
                features[known], answers[known], features[rest], weight[item, known]
            )
    return truth, {
        COIN: np.full(real.shape, 0.5),
        "Each question's majority": _within(truth, everyone, folds),
        **{
            f"The majority within {each}": _within(truth, survey.trait(each), folds) for each in survey.groups
        },
        "Logistic regression on the traits": fitted,
    }


def of_votes(votes: RecordedVotes, seats: Mapping[str, int]) -> tuple[RealAnswers, dict[str, Array]]:
    """`seats` has the parties to predict. These baselines know only the record, as the model does."""
    past, real = (_casts(motions, list(seats)) for motions in (votes.record, votes.held_out))
    mass = np.broadcast_to(np.array([*seats.values()], float), real.shape)
    truth = RealAnswers(
        real, np.ones(real.shape), mass, [m.subject for m in votes.held_out], [*seats], parties=True
    )
    usual, sponsors = _rate(past, 1), np.array([each.sponsor for each in votes.record])
    by_sponsor = {name: _rate(past[sponsors == name], usual) for name in {m.sponsor for m in votes.held_out}}
    words = make_union(
        _words(lambda m: re.findall(r"\w\w+", f"{m.subject} {m.text}".lower()) or [""]),
        _words(lambda m: [m.sponsor]),
    )
    before, after = words.fit_transform(votes.record), words.transform(votes.held_out)
    fitted = [_logistic(before[~np.isnan(own)], own[~np.isnan(own)], after) for own in past.T]
    found = {
        COIN: np.full(real.shape, 0.5),
        "Always for": np.ones(real.shape),
        "Each party's usual vote": np.broadcast_to(usual, real.shape),
    }
    if named := any(each.sponsor for each in votes.record):
        found["Its usual vote on that sponsor's motions"] = np.array(
            [by_sponsor[each.sponsor] for each in votes.held_out]
        )
    inputs = "the text and sponsor" if named else "the text"
    return truth, found | {f"Logistic regression on {inputs}": np.array(fitted).T}


def _words(of: Callable[[VotedMotion], list[str]]) -> Any:
    return TfidfVectorizer(analyzer=of, sublinear_tf=True)


def _casts(motions: Sequence[VotedMotion], parties: Sequence[str]) -> Array:
    return np.array([[SIDES.get(m.parties.get(each, ""), np.nan) for each in parties] for m in motions])


def _rate(casts: Array, otherwise: Array | float) -> Array:
    count = (~np.isnan(casts)).sum(axis=0)
    return np.where(count > 0, np.nansum(casts, axis=0) / np.maximum(count, 1), otherwise)


def _within(truth: RealAnswers, groups: Sequence[str], folds: NDArray[np.int64]) -> Array:
    """The share in favour among a respondent's group in the other folds."""
    found, names, weight = np.zeros(truth.real.shape), np.array(groups), truth.weight * ~np.isnan(truth.real)
    for name, fold in set(zip(groups, folds, strict=True)):
        others = (names == name) & (folds != fold)
        favour = np.nansum(truth.real[:, others] * weight[:, others], axis=1)
        total = weight[:, others].sum(axis=1)
        share = np.divide(favour, total, out=np.full(len(total), 0.5), where=total > 0)
        found[:, (names == name) & (folds == fold)] = share[:, None]
    return found


def _features(survey: Survey) -> Any:
    rows: list[dict[str, Any]] = [{} for _ in survey.respondents]
    for trait in survey.traits:
        values: Any = survey.trait(trait)
        if len(given := {*values} - {""}) >= FEWEST_NUMBERS and all(map(NUMBER.fullmatch, given)):
            numbers = np.array([float(each or "nan") for each in values])
            values = np.nan_to_num((numbers - np.nanmean(numbers)) / (np.nanstd(numbers) or 1))
        for row, value in zip(rows, values, strict=True):
            row[trait] = value
    return DictVectorizer().fit_transform(rows)


def _logistic(known: Any, answers: Array, unknown: Any, weights: Array | None = None) -> Array:
    if len(np.unique(answers)) < 2:
        return np.full(unknown.shape[0], answers[0] if len(answers) else 0.5)
    model = LogisticRegression(max_iter=1_000)
    model.fit(known, answers, sample_weight=None if weights is None else weights / weights.mean())
    chances: Array = model.predict_proba(unknown)[:, 1]
    return chances
