"""A member's row, read and written as entries of text. Pages, spreadsheets and the API all go through it."""

from typing import cast

from apps.whip import positions
from apps.whip.amendments import SheetAmendments
from apps.whip.models import LONGEST_NOTE, WhippedMember
from apps.whip.naming import in_order, title_of
from apps.whip.positions import Entry, Stance

LONGEST = {"name": 100, "party": 40, "district": 60, "note": LONGEST_NOTE}
NOTHING_SAID = {"stance": "not_asked", "note": ""}


class MemberRow:
    """A member, with the amendments that they spoke of under their present names."""

    def __init__(self, member: WhippedMember, amendments: SheetAmendments) -> None:
        self.member = member
        self._amendments = amendments

    @property
    def ways(self) -> list[list[str]]:
        """Without any that needs an amendment that was deleted."""
        whole = [way for way in self.member.won_by if all(each in self._amendments.by_id for each in way)]
        return [self._amendments.names_of(way) for way in whole]

    @property
    def needs_a_deleted_amendment(self) -> bool:
        return len(self.ways) < len(self.member.won_by)

    @property
    def lost_by(self) -> list[str]:
        return self._amendments.names_of(self.member.lost_by)

    @property
    def won_by_in_words(self) -> str:
        return positions.ways_in_words(self.ways)

    @property
    def lost_by_in_words(self) -> str:
        return positions.any_in_words(self.lost_by)

    @property
    def spoke_on(self) -> list[str]:
        """The amendments on which they have a position or a note."""
        return self._amendments.names_of(self.member.on_amendments)

    @property
    def reworded_since_promised(self) -> list[str]:
        amendments = self._amendments
        return amendments.names_of(
            key
            for key, then in self.member.promised_on.items()
            if key in amendments.by_id and amendments.is_reworded_since(key, then)
        )

    def reworded_since_asked(self, name: str) -> bool:
        key = self._amendments.called(name).key
        said = self.member.on_amendments.get(key)
        if not said or said["stance"] == "not_asked":
            return False
        return self._amendments.is_reworded_since(key, said["wording"])

    def stance_on(self, name: str) -> Stance:
        """On its present words, so one that was given on earlier words is as good as not asked."""
        if self.reworded_since_asked(name):
            return "not_asked"
        return cast(Stance, self.read(Entry("stance", name)))

    def resolved(self, entry: Entry, text: str) -> tuple[Entry, str]:
        """As `read` would give them, with each amendment under the name that it goes by.

        Raises ValueError with the cause.
        """

        def present(name: str) -> str:
            return self._amendments.called(name).name

        if entry.amendment:
            entry = entry._replace(amendment=present(entry.amendment))
        if entry.field == "won_by":
            ways = positions.checked_ways(map(present, way) for way in positions.ways_in(text))
            return entry, positions.ways_in_words(ways)
        if entry.field == "lost_by":
            return entry, positions.any_in_words(map(present, positions.any_in(text)))
        return entry, tidied(entry, text)

    def read(self, entry: Entry) -> str:
        if entry.amendment:
            said = self.member.on_amendments.get(self._amendments.called(entry.amendment).key, NOTHING_SAID)
            return str(said[entry.field])
        if entry.field == "won_by":
            return self.won_by_in_words
        if entry.field == "lost_by":
            return self.lost_by_in_words
        return str(getattr(self.member, entry.field))

    def write(self, entry: Entry, value: str) -> None:
        """`value` has been through `resolved`. Raises ValueError with the cause."""
        member, amendments = self.member, self._amendments
        if entry.amendment:
            key = amendments.called(entry.amendment).key
            said = {"wording": "", **NOTHING_SAID, **member.on_amendments.pop(key, {}), entry.field: value}
            if entry.field == "stance":
                said["wording"] = amendments.wording(key)
            if said["stance"] != "not_asked" or said["note"]:
                member.on_amendments[key] = said
        elif entry.field == "won_by":
            member.won_by = [
                [amendments.called(name).key for name in way] for way in positions.ways_in(value)
            ]
            named = [key for way in member.won_by for key in way]
            member.promised_on = {
                key: member.promised_on.get(key) or amendments.wording(key) for key in named
            }
        elif entry.field == "lost_by":
            member.lost_by = [amendments.called(name).key for name in positions.any_in(value)]
        else:
            setattr(member, entry.field, value)

    def check(self) -> None:
        """Raises ValueError if the row contradicts itself."""
        if both := {name for way in self.ways for name in way} & set(self.lost_by):
            raise ValueError(f"{title_of(min(both, key=in_order))} cannot both win and lose them")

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
