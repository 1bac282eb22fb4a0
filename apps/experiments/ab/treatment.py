from pydantic import BaseModel


class ArmSnapshot(BaseModel):
    """An arm as an experiment keeps it."""

    name: str
    mechanics: dict[str, str] = {}
    context: str = ""
    noise: bool = False  # a second baseline

    @property
    def nature(self) -> str:
        if self.mechanics:
            return (
                "Changes the mechanics, and what agents are told" if self.context else "Changes the mechanics"
            )
        return "Changes only what agents are told" if self.context else "Changes nothing"

    @property
    def detail(self) -> str:
        changes = [f"{name.capitalize()}: {value}." for name, value in self.mechanics.items()]
        noise = ["It shows how far results differ by chance."] * self.noise
        return " ".join([*changes, self.context, *noise]).strip()


BASELINE, SECOND_BASELINE = ArmSnapshot(name="Baseline"), ArmSnapshot(name="Second baseline", noise=True)
