"""The rules of the negotiation: what is on the table, and which moves are in order."""

from dataclasses import dataclass, field

from apps.procedures.debate.record import Action, NegotiationTurn


@dataclass
class NegotiationState:
    """The turns so far, the offer on the table, and who has confirmed it."""

    most_turns: int
    turns: list[NegotiationTurn] = field(default_factory=list)
    offer: NegotiationTurn | None = None
    confirmed: set[str] = field(default_factory=set)

    @property
    def left(self) -> int:
        """Counting the turn that is about to be taken."""
        return self.most_turns - len(self.turns)

    @property
    def agreed(self) -> bool:
        return len(self.confirmed) == 2

    def moves(self, side: str) -> list[Action]:
        moves: list[Action] = ["message"]
        if self.left >= 3:  # or there would be no time for both to confirm
            moves.append("propose")
        if not self.offer:
            return moves
        # A side confirms its own terms after the other has, or first if only two turns are left.
        may_confirm = self.offer.side != side or self.confirmed or self.left == 2
        if may_confirm and side not in self.confirmed:
            moves.append("confirm")
        return [*moves, "deny"]

    def take(self, turn: NegotiationTurn) -> None:
        """A pass leaves everything as it was."""
        if turn.action != "pass" and turn.action not in self.moves(turn.side):
            raise ValueError(f"{turn.action} is out of order")
        if turn.action in ("confirm", "deny") and self.offer:
            turn.offer = self.offer.number
        if turn.action == "confirm":
            self.confirmed.add(turn.side)
        elif turn.action in ("propose", "deny"):
            self.clear(turn if turn.action == "propose" else None)
        self.turns.append(turn)

    def clear(self, offer: NegotiationTurn | None = None) -> None:
        self.offer = offer
        self.confirmed = set()
