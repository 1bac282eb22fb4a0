"""What a bill would do to one section of current law."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from apps.law.citations import Citation
from apps.law.execution.redline import Redline
from apps.law.instructions import Instruction, Source
from apps.law.outline import outline_of
from apps.law.text import HEADING_END, LawSection, plain_text

Status = Literal["applied", "partly", "not_applied"]


class Outcome(NamedTuple):
    """An instruction, and why it was not carried out if it was not."""

    instruction: Instruction
    reason: str = ""
    is_finding: bool = False  # it was read, and does not fit the law: a matter for counsel

    @property
    def explained(self) -> str:
        return f"{self.instruction.source.citation}: {self.reason}"


@dataclass(eq=False)
class SectionChange:
    """One section of law, with every instruction to it in the bill's order."""

    citation: Citation  # as the bill would leave it
    law: LawSection | None  # None if the section is new, or is not on hand
    redline: Redline
    is_new: bool = False
    is_from_the_print: bool = False  # the bill itself shows the section, or the parts that it changes
    outcomes: list[Outcome] = field(default_factory=list)

    @property
    def is_missing(self) -> bool:
        return self.law is None and not self.is_new

    @property
    def is_repealed(self) -> bool:
        return self.law is not None and not self.redline.text

    @property
    def heading(self) -> str:
        text = self.redline.text or (self.law.text if self.law else "")
        if not text or self.is_from_the_print:
            return ""
        first_line = outline_of(text.partition(HEADING_END)[0] + HEADING_END)
        return text[first_line.label_end : first_line.words_start - 1]

    @property
    def first_sources(self) -> list[Source]:
        """The first instruction to it in each section of the bill."""
        sources = {
            each.instruction.source.section: each.instruction.source for each in reversed(self.outcomes)
        }
        return list(reversed(sources.values()))

    @property
    def dates(self) -> list[str]:
        """Those that the bill puts before the instructions which were carried out."""
        return list(
            dict.fromkeys(o.instruction.when for o in self.outcomes if o.instruction.when and not o.reason)
        )

    @property
    def failures(self) -> Sequence[Outcome]:
        """Those of one paragraph of the bill that fail for one reason are given once."""
        return list({(o.instruction.source, o.reason): o for o in self.outcomes if o.reason}.values())

    @property
    def status(self) -> Status:
        if not self.failures:
            return "applied"
        return "partly" if any(not each.reason for each in self.outcomes) else "not_applied"

    @property
    def before(self) -> str | None:
        return plain_text(self.law.text) if self.law else None

    @property
    def after(self) -> str | None:
        return None if self.is_missing else plain_text(self.redline.text)
