"""A persona as procedures see it. It imports no Django."""

from dataclasses import dataclass, field

OWN_COLUMNS = ("name", "description", "weight")  # in a file, so no trait may be called these


@dataclass(frozen=True, slots=True)
class Member:
    """A persona as a run keeps it: a copy, which later edits to the pool do not reach."""

    id: str
    name: str
    description: str
    weight: float = 1.0
    attributes: dict[str, str] = field(default_factory=dict, hash=False)
    bench: str = ""  # the setting that named its pool, unless that is the run's own
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """Those by which a restricted document may be open to them."""
        traits = (value for trait, value in self.attributes.items() if trait.lower() == "party")
        return self.name, *traits, *self.aliases
