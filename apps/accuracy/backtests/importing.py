"""Reads a benchmark's files into what is stored. It imports no Django, so the sandbox can run it."""

import datetime
from collections.abc import Sequence
from typing import Any, NamedTuple

from apps.accuracy.backtests.content import Content
from apps.accuracy.backtests.survey_files import SurveyOptions, read_survey
from apps.accuracy.backtests.vote_files import read_record
from apps.tables.grids import NamedBytes


class ReadBenchmark(NamedTuple):
    """A benchmark's content as it is stored, with notes on how it was read."""

    kind: str
    summary: str
    stored: dict[str, Any]
    notes: list[str]


def read_benchmark(
    files: Sequence[NamedBytes],
    questions: NamedBytes | None,
    options: SurveyOptions,
    since: datetime.date | None,
) -> ReadBenchmark:
    """With `questions` it is a survey, and else recorded votes. Raises TableError."""
    content: Content
    content, notes = read_survey(questions, files[0], options) if questions else read_record(files, since)
    return ReadBenchmark(content.kind, content.summary, content.model_dump(mode="json"), notes)
