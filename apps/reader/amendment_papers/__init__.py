"""Reads an amendment paper as plain lines. It has no sections, so none of a bill's structure is sought."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PaperText:
    """A paper's lines, with an empty one wherever the file itself shows that a paragraph ends."""

    lines: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    refusal: str = ""  # why the file cannot be read
