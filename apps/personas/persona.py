from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Member:
    """A persona as a run keeps it: a copy, which later edits to the pool do not reach."""

    id: str
    name: str
    description: str
    weight: float = 1.0
    attributes: dict[str, str] = field(default_factory=dict, hash=False)
