"""Prompts are Jinja files with three blocks, in the order they are sent: `system`, `shared` and `task`."""

import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from apps.llm.interface import Prompt

# Other people's words go between these tags, so they must not be able to close one.
DATA_TAG = re.compile(r"<(?=\s*/?\s*(?:text|background|persona|question|proposal)\b)", re.IGNORECASE)


class Prompts:
    def __init__(self, folder: Path) -> None:
        self._templates = Environment(
            loader=FileSystemLoader(folder),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.filters["data"] = lambda text: DATA_TAG.sub("‹", text)

    def render(self, name: str, **values: object) -> Prompt:
        template = self._templates.get_template(f"{name}.txt")
        context = template.new_context(values)
        parts = ("".join(template.blocks[block](context)).strip() for block in ("system", "shared", "task"))
        return Prompt(*parts)
