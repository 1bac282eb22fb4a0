"""Crown Legislation Markup Language, in which legislation.gov.uk publishes Acts and instruments."""

from apps.reader.formats.markup import Element, numeral, select, whole_number, words_of
from apps.reader.formats.xml.dialect import Dialect, Role, put_first, roles
from apps.reader.layout import BOLD, ITALIC, RAISED, STRUCK

_CHARACTERS = {"EmDash": "—", "EnDash": "–", "Minus": "−"}  # the others are spaces and padding
_DECORATIONS = {
    "parens": "({})",
    "parenRight": "{})",
    "brackets": "[{}]",
    "bracketRight": "{}]",
    "period": "{}.",
}
_SERIES = {"alpha": "a", "alphaUpper": "A", "roman": "i", "romanUpper": "I"}
_QUOTES = {"single": ("‘", "’"), "none": ("", "")}
_NOUNS = {"regulation": "Regulation", "order": "Article", "rule": "Rule", "scheme": "Article"}


class Clml(Dialect):
    """An Act, a statutory instrument or retained EU law."""

    name = "UK CLML"
    roles = roles(
        SECTION="P1",
        DIVISION="Group Part Chapter Pblock PsubBlock P1group EUPart EUTitle EUChapter EUSection "
        "EUSubsection",
        UNIT="P2 P3 P4 P5 P6 P7 P2group P3group ListItem Division Schedule Appendix Tabular Form "
        "ContentsItem ContentsPart ContentsChapter ContentsPblock ContentsSchedule "
        "ContentsSubItem",
        NUMBER="Pnumber Number ContentsNumber",
        HEADING="Title Subtitle ContentsTitle",
        QUOTATION="BlockAmendment BlockExtract",
        PARAGRAPH="Text",
        GROUP="Primary Secondary EURetained Body EUBody P Para P1para P2para P3para P4para P5para "
        "P6para P7para PrimaryPrelims SecondaryPrelims EUPrelims PrimaryPreamble "
        "SecondaryPreamble EUPreamble EnactingText IntroductoryText MultilineTitle "
        "SubjectInformation Subject MadeDate LaidDate ComingIntoForce ComingIntoForceClauses "
        "Schedules ScheduleBody AppendixBody OrderedList UnorderedList KeyList KeyListItem "
        "BlockText Formula Where Contents ContentsSchedules SignedSection Signatory Signee "
        "Address ExplanatoryNotes EarlierOrders Comment Footnotes Commentaries MarginNotes "
        "Attachments Attachment",
        INLINE="AppendText",
        NOTE="Footnote Commentary MarginNote Reference",
        UNPRINTED="Metadata Resources Versions",
    )
    matter = {
        "Contents": "contents", "PrimaryPrelims": "front", "SecondaryPrelims": "front", "EUPrelims": "front",
        "Schedule": "schedule", "Appendix": "schedule", "Attachment": "schedule",
        "SignedSection": "signatures", "ExplanatoryNotes": "explanation", "EarlierOrders": "explanation",
    }  # fmt: skip
    styles = {"Strong": BOLD, "Emphasis": ITALIC, "Superior": RAISED, "Repeal": STRUCK}
    pictures = ("Image",)

    @staticmethod
    def recognises(namespace: str, tag: str, root: Element) -> bool:
        return tag == "Legislation" and namespace.endswith("/legislation")

    def prepare(self) -> None:
        if self.root.find("Versions") is not None:
            self.warnings.append(
                "Some provisions have other versions in the file. Only the main one was read."
            )
        resources = {each.get("id"): each for each in self.root.iterfind("Resources/Resource")}
        for included in list(self.root.iter("IncludedDocument")):
            resource = resources.pop(included.get("ResourceRef"), None)
            if resource is None or resource.find("InternalVersion") is None:
                self.warnings.append("The XML points to a document in another file, which was not read.")
            else:
                included.tag = "P"
                included.extend(resource.iterfind("InternalVersion/*/*"))
        for block in list(self.root.iter("TitleBlock")):
            for title in list(block):
                block.addprevious(title)
        for group in self.root.iter("P1group"):
            _give_heading_to_provision(group)
        for character in self.root.iter("Character"):
            character.text = _CHARACTERS.get(character.get("Name", ""), " ")
        for list_ in self.root.iter("OrderedList"):
            _number_items(list_)
        for number in select(self.root, "*/PrimaryPrelims/Number | */SecondaryPrelims/Number"):
            number.tag = "Text"  # the Act's own, which leads into nothing
        notes = {note.get("id"): note for note in self.root.iter("Footnote", "Commentary", "MarginNote")}
        for mark in list(self.root.iter("FootnoteRef", "CommentaryRef", "MarginNoteRef")):
            note = notes.pop(mark.get("Ref"), None)
            if note is not None and note not in mark.iterancestors():
                note.tail = None
                mark.append(note)
            mark.tag = "span"

    def title(self) -> str:
        return words_of(self.root.find("Metadata/title")) or words_of(self.root.find("*/*/Title"))

    def identifiers(self) -> list[str]:
        kind = self.root.find("Metadata//DocumentMainType")
        return [] if kind is None else [f"legislation.gov.uk {kind.get('Value', '')}"]

    def noun(self) -> str:
        kind = self.root.find("Metadata//DocumentMinorType")
        return "Section" if kind is None else _NOUNS.get(kind.get("Value", ""), "Section")

    def around(self, element: Element) -> tuple[str, str]:
        if element.tag == "BlockAmendment":
            return _QUOTES.get(element.get("Format", ""), ("“", "”"))
        parent = element.getparent()
        if element.tag == "Pnumber" and parent is not None:
            if "PuncBefore" in element.attrib or "PuncAfter" in element.attrib:
                return element.get("PuncBefore", ""), element.get("PuncAfter", "")
            if self.role(parent) is Role.UNIT and not words_of(element).startswith("("):
                return "(", ")"
        return super().around(element)


def _give_heading_to_provision(group: Element) -> None:
    """A section's heading is kept outside it. Over several, or in a schedule, it is a cross-heading."""
    title, provisions = group.find("Title"), group.findall("P1")
    holder = next(group.iterancestors("ScheduleBody", "BlockAmendment"), None)
    if title is None or len(provisions) != 1 or (holder is not None and holder.tag == "ScheduleBody"):
        return
    number = provisions[0].find("Pnumber")
    if number is not None and title.getnext() is provisions[0]:
        number.addnext(title)


def _number_items(list_: Element) -> None:
    decoration = _DECORATIONS.get(list_.get("Decoration", ""), "{}")
    series = _SERIES.get(list_.get("Type", ""), "1")
    for count, item in enumerate(list_.findall("ListItem"), whole_number(list_.get("Start"), 1)):
        number = item.get("NumberOverride") or numeral(count, series)
        put_first(item, "Number", decoration.format(number) if number.isalnum() else number)
