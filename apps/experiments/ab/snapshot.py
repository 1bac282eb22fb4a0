"""An arm as an experiment stores it, so that later edits to the arm do not reach it."""

from pydantic import BaseModel


class ArmSnapshot(BaseModel):
    """What one arm changes: the mechanics, what agents are told, both or nothing."""

    name: str
    mechanics: dict[str, str] = {}
    context: str = ""
    noise: bool = False  # a second baseline

    @property
    def nature(self) -> str:
        if self.mechanics and self.context:
            return "Changes the mechanics, and what agents are told"
        if self.mechanics:
            return "Changes the mechanics"
        return "Changes only what agents are told" if self.context else "Changes nothing"

    @property
    def detail(self) -> str:
        changes = [f"{name.capitalize()}: {value}." for name, value in self.mechanics.items()]
        changes.append(self.context)
        if self.noise:
            changes.append("It shows how far results differ by chance.")
        return " ".join(changes).strip()


BASELINE = ArmSnapshot(name="Baseline")
SECOND_BASELINE = ArmSnapshot(name="Second baseline", noise=True)
