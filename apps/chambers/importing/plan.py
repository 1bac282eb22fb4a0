"""From files to a chamber that is ready to be stored: who sits, in which blocs, and how well they predict."""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from apps.chambers.import_options import ChamberOptions
from apps.chambers.import_report import HeldOutTest, ImportReport, PredictionScore
from apps.chambers.importing import blocs
from apps.chambers.importing.blocs import Accuracy, Labels, Votes
from apps.chambers.importing.files import read_record
from apps.chambers.importing.profiles import Bloc, Profiler, without_names
from apps.chambers.importing.record import Person, RollCall, VotingRecord, some
from apps.chambers.names import AmbiguousNameError, Named, NameIndex, name_words
from apps.tables.grids import NamedBytes
from apps.tables.problems import TableError
from apps.text.shortening import shortened

MOST_BLOCS = 12  # unless there are more parties than that
FEWEST_TO_TEST = 30  # roll calls
MOST_ON_RECORD = 500  # roll calls that blocs can look up; every run keeps a copy of them
LONGEST_SUBJECT = 700


@dataclass
class PlannedChamber:
    """A chamber as an import would make it."""

    name: str  # if the files give it
    place: str
    credit: str
    has_government: bool
    blocs: list[Bloc]
    majority: set[str]  # the names of blocs
    parties: dict[Named, str]  # each member's own
    on_record: list[RollCall]
    report: ImportReport
    is_committee: bool

    @property
    def seats(self) -> int:
        return len(self.parties)


def plan_chamber(files: Sequence[NamedBytes], options: ChamberOptions) -> PlannedChamber:
    """Raises TableError with the cause. No vote after the date plays any part."""
    record = read_record(files)
    notes = list(record.notes)
    roll_calls = _up_to(record.roll_calls, options.as_at, notes)
    last = len(roll_calls) - 1
    day = options.as_at or roll_calls[-1].date
    people = _seated(record, last, day, options.members, notes)
    votes = np.array([[each.votes.get(n, 0) for n in range(last + 1)] for each in people], dtype=np.int8)
    own_parties = [each.party_at(last) for each in people]
    sitting_with = _without_loners(people, own_parties, votes, notes)
    names = sorted(set(sitting_with))
    parties = np.array([names.index(each) for each in sitting_with])

    labels = blocs.find_blocs(votes, parties, MOST_BLOCS)
    if len(set(labels)) < 2:
        raise TableError(
            "These members make only one bloc, and a plenary needs two. Give their parties, or more roll "
            f"calls: a party is split only on {blocs.FEWEST_TO_SPLIT} or more, and never into blocs of "
            f"fewer than {blocs.SMALLEST_BLOC}."
        )
    on_record = _on_record(roll_calls, record.people, notes)
    found = Profiler(people, votes, parties, names, on_record).blocs(labels)
    party_of = {each.named: party for each, party in zip(people, own_parties, strict=True)}
    majority = _majority(found, party_of, options, notes)
    test = _test(votes, parties, roll_calls, notes)
    return PlannedChamber(
        name="" if options.members else record.chamber,
        place="" if options.members else record.place,
        credit=record.credit,
        has_government=options.has_government,
        blocs=found,
        majority=majority,
        parties=party_of,
        on_record=list(on_record.values()),
        report=ImportReport(as_at=day, roll_calls=len(roll_calls), test=test, notes=notes),
        is_committee=bool(options.members),
    )


def _up_to(roll_calls: list[RollCall], day: datetime.date | None, notes: list[str]) -> list[RollCall]:
    if day is None:
        return roll_calls
    dates = [each.date for each in roll_calls if each.date]
    if len(dates) < len(roll_calls):
        raise TableError("Seats as at a date need a date on every roll call. Add them, or give no date.")
    if day < dates[0]:
        raise TableError(f"The first roll call is on {dates[0]}, so nothing is known of {day}.")
    if day > dates[-1]:
        notes.append(f"The last roll call is on {dates[-1]}, so later changes of seats may be missing.")
    count = sum(date <= day for date in dates)
    if count < len(dates):
        notes.append(f"Roll calls after {day} were not used: {len(dates) - count:,}.")
    return roll_calls[:count]


def _seated(
    record: VotingRecord, last: int, day: datetime.date | None, wanted: Sequence[str], notes: list[str]
) -> list[Person]:
    """By surname."""
    everyone = sorted(record.people, key=lambda each: (name_words(each.name)[-1:], each.named))
    seated = [each for each in everyone if record.sits(each, last, day)]
    when = f"on {day}" if day else "at the last roll call"
    if wanted:
        return _committee(seated, wanted, when)
    if not seated:
        raise TableError(f"Nobody had a seat {when}.")
    if others := [each.name for each in everyone if not record.sits(each, last, day)]:
        notes.append(f"These had no seat {when}: {some(others)}.")
    elif not record.lists_absentees and not any(each.since or each.until for each in everyone):
        notes.append("Everyone named has a seat. If some have left, give the columns “from” and “until”.")
    if silent := [each.name for each in seated if not any(each.votes.values())]:
        notes.append(f"These cast no vote, and sit with their party's largest bloc: {some(silent)}.")
    return seated


def _committee(seated: list[Person], wanted: Sequence[str], when: str) -> list[Person]:
    by_name = NameIndex([each.named for each in seated])
    by_listing = NameIndex([Named(each.listed_as, each.district) for each in seated])
    places, problems = set(), []
    for name in wanted:
        try:
            if (place := by_name.find(name)) is None and (place := by_listing.find(name)) is None:
                problems.append(f"Nobody called “{name[:60]}” had a seat {when}. Try the surname alone.")
            elif place in places:
                problems.append(f"{seated[place].name} is named twice.")
            else:
                places.add(place)
        except AmbiguousNameError as error:
            problems.append(f"{error}.")
    if problems:
        raise TableError(problems)
    return [seated[place] for place in sorted(places)]


def _without_loners(people: list[Person], parties: list[str], votes: Votes, notes: list[str]) -> list[str]:
    """The party that each sits with. A party of one would put words in that person's mouth."""
    seats = Counter(parties)
    larger = sorted(party for party in seats if seats[party] > 1)
    if not larger:
        raise TableError("No party has two members, and a speaker is never one person. Check the parties.")
    sides = {name: np.sign(votes[np.array(parties) == name].sum(0, dtype=int)) for name in larger}
    sitting_with = list(parties)
    for place, person in enumerate(people):
        if seats[parties[place]] == 1:
            agreement = {name: int(side @ votes[place]) for name, side in sides.items()}
            sitting_with[place] = max(agreement, key=agreement.__getitem__)
            notes.append(
                f"{person.name} is the only {parties[place]} member, and no person may speak, so that seat "
                f"is with the party that votes most alike: {sitting_with[place]}."
            )
    return sitting_with


def _on_record(roll_calls: list[RollCall], people: list[Person], notes: list[str]) -> dict[int, RollCall]:
    on_policy = [place for place, each in enumerate(roll_calls) if each.on_policy]
    kept = on_policy[-MOST_ON_RECORD:]
    if len(on_policy) < len(roll_calls):
        notes.append(
            "Roll calls on people, or with no subject, help to find the blocs but are not in their voting "
            f"record: {len(roll_calls) - len(on_policy):,}."
        )
    if len(kept) < len(on_policy):
        notes.append(f"The blocs' voting record has the latest {len(kept)} of {len(on_policy):,} roll calls.")
    subjects = without_names([roll_calls[place].subject for place in kept], people)
    return {
        place: replace(roll_calls[place], subject=shortened(subject, LONGEST_SUBJECT))
        for place, subject in zip(kept, subjects, strict=True)
    }


def _majority(
    found: list[Bloc], parties: dict[Named, str], options: ChamberOptions, notes: list[str]
) -> set[str]:
    """The blocs of the parties that were named or else, counting caucuses, of one with most of the seats."""
    known = {bloc.party.casefold(): bloc.party for bloc in found}
    if options.majority:
        if unknown := [name for name in options.majority if name.casefold() not in known]:
            raise TableError(
                f"There is no party “{unknown[0][:40]}”. There are: {', '.join(known.values())}."
            )
        named = {name.casefold() for name in options.majority}
        return {bloc.name for bloc in found if bloc.party.casefold() in named}

    def side_of(person: Person) -> str:
        own = parties[person.named]
        return person.caucus if person.caucus and own == "Independent" else own

    sides = {bloc.name: [side_of(each) for each in bloc.members] for bloc in found}
    ((largest, seats),) = Counter(side for own in sides.values() for side in own).most_common(1)
    if seats < len(parties) < 2 * seats:
        return {name for name, own in sides.items() if 2 * own.count(largest) > len(own)}
    if options.has_government:
        raise TableError("No one party holds a majority over the others, so name those that govern.")
    notes.append("No one party holds a majority over the others, and none was named, so none is told so.")
    return set()


def _test(votes: Votes, parties: Labels, roll_calls: list[RollCall], notes: list[str]) -> HeldOutTest | None:
    earlier = blocs.earlier_count(len(roll_calls))
    if len(roll_calls) < FEWEST_TO_TEST or not votes[:, earlier:].any():
        notes.append(f"The blocs were not tested, as that takes {FEWEST_TO_TEST} roll calls with votes.")
        return None
    overall, divided = blocs.held_out_accuracy(votes, parties, MOST_BLOCS)
    if overall.bloc < overall.party:
        notes.append(
            "These blocs predicted later votes worse than party alone. Trust their differences little."
        )
    return HeldOutTest(
        earlier=earlier,
        first_day=roll_calls[earlier].date,
        all_votes=_score(overall),
        divided=_score(divided) if divided.votes else None,
    )


def _score(accuracy: Accuracy) -> PredictionScore:
    party, bloc = (round(100 * right / accuracy.votes, 1) for right in (accuracy.party, accuracy.bloc))
    return PredictionScore(roll_calls=accuracy.roll_calls, votes=accuracy.votes, party=party, bloc=bloc)
