"""Tells every persona the run's context, whatever the procedure. Clerks and drafters are not told."""

from dataclasses import replace
from typing import Any, cast

from apps.journal.interface import Journal
from apps.llm.interface import Prompt
from apps.procedures.opinion import PROMPTS


class _Telling:
    def __init__(self, journal: Journal, context: str) -> None:
        self._journal = journal
        self._told = PROMPTS.part("told", context=context)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._journal, name)

    async def ask(self, key: str, prompt: Prompt, reply: Any, **options: Any) -> Any:
        if prompt.speaker:
            prompt = replace(prompt, shared=f"{prompt.shared}\n\n{self._told}".strip())
        return await self._journal.ask(key, prompt, reply, **options)


def in_context(journal: Journal, context: str) -> Journal:
    return cast(Journal, _Telling(journal, context)) if context else journal
