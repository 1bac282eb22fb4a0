"""What a run's prompts are told whatever the procedure: its context, and the language to write in."""

from dataclasses import replace
from typing import Any, cast

from apps.journal.interface import Journal
from apps.llm.interface import Prompt
from apps.llm.replies import YesOrNo
from apps.procedures.shared.prompting import PROMPTS


class _JournalWithContext:
    """A journal that adds the context and the language to each prompt on its way through."""

    def __init__(self, journal: Journal, context: str, language: str) -> None:
        self._journal = journal
        self._context = PROMPTS.part("told", context=context) if context else ""
        self._language = PROMPTS.part("language", language=language) if language else ""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._journal, name)

    async def ask(self, key: str, prompt: Prompt, reply: Any, **options: Any) -> Any:
        if self._context and prompt.speaker:  # clerks and drafters are not told
            prompt = replace(prompt, shared=f"{prompt.shared}\n\n{self._context}".strip())
        if self._language and reply is not YesOrNo:
            prompt = replace(prompt, task=f"{prompt.task}\n{self._language}")
        return await self._journal.ask(key, prompt, reply, **options)


def in_context(journal: Journal, context: str, language: str) -> Journal:
    return cast(Journal, _JournalWithContext(journal, context, language)) if context or language else journal
