"""Takes in papers: reads them, has them placed in the current print, and stores what came of each."""

import hashlib
import json
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Max

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.amendments.alteration import Alteration
from apps.amendments.anchors import PrintText
from apps.amendments.filed.judging import TOO_FEW, Placement, place_papers
from apps.amendments.filed.naming import names_of
from apps.amendments.filed.paper import MOST_AMENDMENTS, Paper, split_paper
from apps.amendments.words import spaced
from apps.bills.models import Bill, Print
from apps.desk.actions import add_filed, place_again
from apps.desk.models import Item
from apps.desk.reading_cache import text_of
from apps.desk.reprints import carry_over
from apps.markup.models import LONGEST_NUMBER, LONGEST_SPONSOR, Filing, Intake
from apps.reader.document import UnreadableError
from apps.reader.sandbox import read_papers_in_sandbox
from apps.text.shortening import shortened

MOST_FILES = 100
LARGEST_UPLOAD = 100 * 2**20
TO_CONFIRM = "Its lines fit, but too few places are cited to rule out chance. Confirm its place."
PASTED = "Pasted text"


class TakenIn(NamedTuple):
    """What came of some papers."""

    placed: int
    unplaced: int
    known: int  # already there, word for word
    warnings: list[str]


def current_print(bill: Bill) -> Print:
    if (print_ := bill.ready_print()) is None:
        raise ValidationError("This bill has not been read yet.")
    return print_


def papers_from(files: Sequence["File[Any]"], pasted: str) -> list[Paper]:
    """Raises ValidationError, naming the file, if any cannot be read. None is then taken in."""
    if len(files) > MOST_FILES or sum(each.size for each in files) > LARGEST_UPLOAD:
        limit = f"{MOST_FILES} files, of {LARGEST_UPLOAD // 2**20} MB in all"
        raise ValidationError({"files": f"Take in at most {limit}, at a time."})
    papers = _read(files) if files else []
    if pasted.strip():
        papers.append(split_paper(PASTED, pasted.splitlines()))
        if papers[-1].problem:
            raise ValidationError({"text": papers[-1].problem})
    if not papers:
        raise ValidationError({"files": "Choose a file, or paste an amendment."})
    return papers


def _read(files: Sequence["File[Any]"]) -> list[Paper]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(number)) for number in range(len(files))]
        for path, file in zip(paths, files, strict=True):
            with path.open("wb") as copy:
                copy.writelines(file.chunks())
        try:
            texts = read_papers_in_sandbox(paths)
        except UnreadableError as error:
            raise ValidationError({"files": str(error)}) from error
    papers, problems = [], []
    for file, text in zip(files, texts, strict=True):
        name = (file.name or "Untitled").encode(errors="replace").decode()
        papers.append(split_paper(name, text.lines, text.warnings))
        if problem := text.refusal or papers[-1].problem:
            problems.append(f"{name}: {problem}")
    if problems:
        raise ValidationError({"files": problems})
    return papers


def take_in(actor: User, bill: Bill, papers: Sequence[Paper]) -> TakenIn:
    """One that is already there is not added again. If it has no place yet, it is tried afresh."""
    access.require(actor, Ability.WORK, bill.workspace_id)
    print_ = current_print(bill)
    carry_over(bill)
    text = text_of(print_.pk)
    names = names_of(f"{print_.title}\n{bill.title}", bill.identity_in(print_).number, text.sections.values())
    placements, warnings = place_papers(papers, text, names)
    file_names = [paper.name for paper in papers for _ in paper.amendments]
    with transaction.atomic():
        bill.hold()
        stage = any(re.search(r"(?i)\breport stage\b", paper.front) for paper in papers)
        intake = Intake.objects.create(bill=bill, is_report_stage=stage)
        known = {each.identity or str(each.pk): each for each in bill.filings.select_related("item")}
        serial = next_serial(bill)
        taken = []
        for count, (placement, file_name) in enumerate(zip(placements, file_names, strict=True)):
            filing = _unsaved(bill, placement, serial + count, file_name)
            filing = known.setdefault(filing.identity, filing)
            if not filing.is_placed_in(print_) and filing not in taken:
                taken.append(filing)
                filing.intake, filing.reason = intake, placement.reason
                if placement.may_be_chance:
                    _hold_for_staff(filing, print_, placement.alterations)
                elif placement.alterations:
                    put_on_the_desk(
                        actor, filing, print_, placement.alterations, f"took it in from {file_name}"
                    )
                filing.version += not filing._state.adding
                filing.save()
        if len(known) > MOST_AMENDMENTS:
            raise ValidationError(f"A markup holds at most {MOST_AMENDMENTS:,} amendments.")
        intake.warnings = [
            *(each for each in warnings if TOO_FEW not in each),
            *_numbers_used_twice(taken, list(known.values())),
        ]
        intake.save()
        audit.record(actor, "take in amendments", bill, bill.workspace_id, f"{len(taken)} amendments")
    carry_over(bill)  # in case a new print has come meanwhile
    placed = sum(each.is_placed_in(print_) for each in taken)
    return TakenIn(placed, len(taken) - placed, len(placements) - len(taken), intake.warnings)


def _hold_for_staff(filing: Filing, print_: Print, alterations: Sequence[Alteration]) -> None:
    filing.reason = TO_CONFIRM
    filing.part_placed = [each.model_dump(mode="json") for each in alterations]
    filing.part_placed_in = print_


def next_serial(bill: Bill) -> int:
    return (bill.filings.aggregate(last=Max("serial"))["last"] or 0) + 1


def put_on_the_desk(
    actor: User, filing: Filing, print_: Print, alterations: Sequence[Alteration], action: str
) -> None:
    """The caller saves the filing. An item that a reprint has left without a place is given the new one."""
    if filing.item:
        place_again(actor, filing.item, print_, alterations, action)
    else:
        number = int(filing.number) if re.fullmatch(r"[0-9]{1,5}", filing.number) else 0
        filing.item = Item(bill=filing.bill, print=print_, number=number, status=filing.unplaced_position)
        add_filed(actor, filing.item, alterations, action)
    filing.reason, filing.part_placed, filing.part_placed_in = "", [], None
    filing.placed_words = words_digest(text_of(print_.pk), alterations)


def words_digest(text: PrintText, alterations: Sequence[Alteration]) -> str:
    """Of the words that they strike and insert, which a reprint leaves as they are."""
    pieces = (piece for each in alterations for piece in each.redline(text.sections[each.section]))
    changed = [(piece.kind, spaced(piece.text)) for piece in pieces if piece.kind != "kept"]
    return hashlib.sha256(json.dumps(changed).encode()).hexdigest()


def _unsaved(bill: Bill, placement: Placement, serial: int, file_name: str) -> Filing:
    filed = placement.filed
    identity = json.dumps([filed.number.casefold(), filed.sponsor.casefold(), spaced(filed.text)])
    return Filing(
        bill=bill,
        serial=serial,
        file_name=file_name,
        number=shortened(filed.number, LONGEST_NUMBER),
        sponsor=shortened(_without_capitals(filed.sponsor), LONGEST_SPONSOR),
        text=filed.text,
        statement=filed.statement,
        identity=hashlib.sha256(identity.encode()).hexdigest(),
    )


def _without_capitals(sponsor: str) -> str:
    """The Record prints some headings in capitals, and some in none: “MR. LaLOTA OF NEW YORK”."""
    if sponsor.islower():
        sponsor = sponsor.upper()
    if not re.match(r"(?:MR|MRS|MS|MISS)\b", sponsor):
        return sponsor
    return re.sub(r"[^\W\d_a-z]{2,}", lambda word: word[0].capitalize(), sponsor).replace(" Of ", " of ")


def _numbers_used_twice(taken: Sequence[Filing], every: Sequence[Filing]) -> list[str]:
    counts = Counter(each.number for each in every)
    twice = dict.fromkeys(each.number for each in taken if each.number and counts[each.number] > 1)
    if not twice:
        return []
    return [
        f"More than one amendment is numbered {', '.join(twice)}. If one replaces another, delete the older."
    ]
