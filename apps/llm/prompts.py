"""Prompts are Jinja files with the blocks `system` and `task`. What many calls share is sent between them."""

import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from apps.llm.interface import Prompt, Source
from apps.llm.marks import told

# Other people's words go between these tags, so they must not be able to close one.
DATA_TAG = re.compile(
    r"<(?=\s*/?\s*(?:text|background|persona|question|proposal|remarks|evidence)\b)", re.IGNORECASE
)


def as_data(text: str) -> str:
    """Other people's words, made unable to open or close one of the prompt's tags."""
    return DATA_TAG.sub("‹", text)


class Prompts:
    """The prompt templates in some folders, ready to be rendered."""

    def __init__(self, *folders: Path) -> None:
        self._templates = Environment(
            loader=FileSystemLoader(folders),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.globals.clear()  # none is used, and each prompt would copy them
        self._systems: dict[str, str] = {}
        self._templates.filters["data"] = as_data
        self._templates.filters["told"] = told

    def part(self, name: str, **values: object) -> str:
        return self._templates.get_template(f"{name}.txt").render(values).strip()

    def render(
        self,
        name: str,
        *,
        shared: str = "",
        speaker: str = "",
        sources: tuple[Source, ...] = (),
        **values: object,
    ) -> Prompt:
        template = self._templates.get_template(f"{name}.txt")
        if name not in self._systems:
            self._systems[name] = "".join(template.blocks["system"](template.new_context({}))).strip()
        return Prompt(
            self._systems[name],
            shared,
            "".join(template.blocks["task"](template.new_context(values, shared=True))).strip(),
            speaker,
            sources,
        )
