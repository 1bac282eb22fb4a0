"""A member's row, read and written as entries of text. Pages, spreadsheets and the API all go through it."""

from typing import cast

from apps.whip import positions
from apps.whip.amendments import DeskAmendments
from apps.whip.models import LONGEST_NOTE, WhippedMember
from apps.whip.positions import Entry, Stance

LONGEST = {"name": 100, "party": 40, "district": 60, "note": LONGEST_NOTE}
NOTHING_SAID = {"stance": "not_asked", "note": ""}


class MemberRow:
    """A member, with the amendments that they spoke of named by their numbers on the desk."""

    def __init__(self, member: WhippedMember, desk: DeskAmendments) -> None:
        self.member = member
        self._desk = desk

    @property
    def ways(self) -> list[list[int]]:
        """Without any that needs an amendment that was deleted."""
        whole = [way for way in self.member.won_by if all(each in self._desk.by_id for each in way)]
        return [self._desk.numbers_of(way) for way in whole]

    @property
    def needs_a_deleted_amendment(self) -> bool:
        return len(self.ways) < len(self.member.won_by)

    @property
    def lost_by(self) -> list[int]:
        return self._desk.numbers_of(self.member.lost_by)

    @property
    def won_by_in_words(self) -> str:
        return positions.ways_in_words(self.ways)

    @property
    def lost_by_in_words(self) -> str:
        return positions.any_in_words(self.lost_by)

    @property
    def spoke_on(self) -> list[int]:
        """The amendments on which they have a position or a note."""
        return self._desk.numbers_of(self.member.on_amendments)

    @property
    def reworded_since_promised(self) -> list[int]:
        promised = self.member.promised_on.items()
        desk = self._desk
        return desk.numbers_of(
            [key for key, then in promised if key in desk.by_id and desk.wording(key) != then]
        )

    def reworded_since_asked(self, number: int) -> bool:
        key = self._desk.id_of(number)
        said = self.member.on_amendments.get(key)
        return bool(said and said["stance"] != "not_asked" and said["wording"] != self._desk.wording(key))

    def stance_on(self, number: int) -> Stance:
        """On its present words, so one that was given on earlier words is as good as not asked."""
        if self.reworded_since_asked(number):
            return "not_asked"
        return cast(Stance, self.read(Entry("stance", number)))

    def read(self, entry: Entry) -> str:
        if entry.amendment:
            said = self.member.on_amendments.get(self._desk.id_of(entry.amendment), NOTHING_SAID)
            return str(said[entry.field])
        if entry.field == "won_by":
            return self.won_by_in_words
        if entry.field == "lost_by":
            return self.lost_by_in_words
        return str(getattr(self.member, entry.field))

    def write(self, entry: Entry, value: str) -> None:
        """`value` has been through `tidied`. Raises ValueError with the cause."""
        member, desk = self.member, self._desk
        if entry.amendment:
            key = desk.id_of(entry.amendment)
            said = {"wording": "", **NOTHING_SAID, **member.on_amendments.pop(key, {}), entry.field: value}
            if entry.field == "stance":
                said["wording"] = desk.wording(key)
            if said["stance"] != "not_asked" or said["note"]:
                member.on_amendments[key] = said
        elif entry.field == "won_by":
            member.won_by = [[desk.id_of(number) for number in way] for way in positions.ways_in(value)]
            named = [key for way in member.won_by for key in way]
            member.promised_on = {key: member.promised_on.get(key) or desk.wording(key) for key in named}
        elif entry.field == "lost_by":
            member.lost_by = [desk.id_of(number) for number in positions.any_in(value)]
        else:
            setattr(member, entry.field, value)

    def check(self) -> None:
        """Raises ValueError if the row contradicts itself."""
        if both := sorted({number for way in self.ways for number in way} & set(self.lost_by)):
            raise ValueError(f"Amendment {both[0]} cannot both win and lose them")

    def renew_promises(self) -> bool:
        """Takes their terms to be on the amendments' present words. Returns whether any was not."""
        if not self.reworded_since_promised and not self.needs_a_deleted_amendment:
            return False
        self.member.promised_on = {}
        self.write(Entry("won_by"), self.won_by_in_words)
        return True


def tidied(entry: Entry, text: str) -> str:
    """In the one form in which it is read back. Raises ValueError with the cause."""
    if entry.field == "stance":
        return positions.stance_in(text)
    if entry.field == "won_by":
        return positions.ways_in_words(positions.ways_in(text))
    if entry.field == "lost_by":
        return positions.any_in_words(positions.any_in(text))
    text = " ".join(text.split())
    if len(text) > LONGEST[entry.field]:
        raise ValueError(f"The {entry} is longer than {LONGEST[entry.field]:,} characters")
    if entry.field == "name" and not text:
        raise ValueError("A member needs a name")
    return text
