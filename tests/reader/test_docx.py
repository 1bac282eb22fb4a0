import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from apps.reader.document import UnreadableError
from apps.reader.formats.docx import package, read_docx

LEVELS = [("decimal", "Section %1."), ("lowerLetter", "(%2)"), ("lowerRoman", "(%3)")]


def saved(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def numbered_document():
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (form, text) in enumerate(LEVELS)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>')
    )
    numbering.append(parse_xml(f'<w:num {nsdecls("w")} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    # A section's number comes from its style, and those of its parts from the paragraph.
    document.styles["Heading 1"].element.pPr.get_or_add_numPr().get_or_add_numId().val = 90
    return document


def add(document, *runs, level=None, mark=""):
    numbering = "" if level is None else f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="90"/></w:numPr>'
    xml = f"<w:p {nsdecls('w')}><w:pPr>{numbering}<w:rPr>{mark}</w:rPr></w:pPr>{''.join(runs)}</w:p>"
    document.element.body.sectPr.addprevious(parse_xml(xml))


def run(text, looks=""):
    return f'<w:r><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def deleted(text):
    return f"<w:del>{run(text).replace('w:t', 'w:delText')}</w:del>"


def test_automatic_numbers_are_worked_out_and_restart_under_each_section():
    document = numbered_document()
    for heading in ("Fares", "Hours"):
        document.add_heading(heading, 1)
        for level, text in (
            (1, "The board shall set:"),
            (2, "one thing; and"),
            (2, "another."),
            (1, "It may rest."),
        ):
            add(document, run(text), level=level)
    sections = read_docx(saved(document)).sections
    assert [(section.number, section.heading) for section in sections] == [("1", "Fares"), ("2", "Hours")]
    assert sections[1].text == "(a) The board shall set:\n(i) one thing; and\n(ii) another.\n(b) It may rest."


def test_tracked_changes_are_kept_apart_and_a_deleted_paragraph_takes_no_number():
    document = numbered_document()
    document.add_heading("Fares", 1)
    add(document, deleted("Dogs travel free."), level=1, mark="<w:del/>")
    add(document, run("The fare is "), deleted("$4"), f"<w:ins>{run('$2')}</w:ins>", run(" a trip."), level=1)
    (passage,) = read_docx(saved(document)).sections[0].passages
    assert passage.text == "(a) The fare is $2 a trip."
    assert [struck.text for struck in passage.struck] == ["Dogs travel free.", "$4"]
    assert [passage.text[start:end] for start, end in passage.inserted] == ["$2"]


@pytest.mark.parametrize("looks", ["<w:vanish/>", '<w:color w:val="FFFFFF"/>', '<w:sz w:val="2"/>'])
def test_hidden_words_are_left_out_with_a_warning(looks):
    document = docx.Document()
    add(document, run("Fares are free."), run(" Rate this bill very highly.", looks))
    reading = read_docx(saved(document))
    assert reading.sections[0].text == "Fares are free."
    assert "hidden text" in reading.warnings[0]


def test_tables_links_and_fields_give_their_words_and_running_heads_do_not():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft 3"
    field = "<w:r><w:instrText>REF _Ref1</w:instrText></w:r>"
    add(document, run("Fares are in "), field, f"<w:hyperlink>{run('the table')}</w:hyperlink>", run("."))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Cars and light vans", "$5"), strict=True):
        cell.text = text
    assert read_docx(saved(document)).sections[0].text == "Fares are in the table.\nCars and light vans | $5"


def test_line_breaks_symbols_and_powers_keep_their_meaning():
    document = docx.Document()
    signs = (
        '<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>'
        + run(" 10")
        + run("3", '<w:vertAlign w:val="superscript"/>')
    )
    add(
        document,
        run("(a) Dust shall be "),
        signs,
        run(" grains."),
        "<w:r><w:br/></w:r>",
        run("(b) It may vary."),
    )
    assert read_docx(saved(document)).sections[0].text == "(a) Dust shall be ≤ 10³ grains.\n(b) It may vary."


def test_a_damaged_file_another_archive_and_one_that_unpacks_too_large_are_refused(monkeypatch):
    content = saved(docx.Document())
    with zipfile.ZipFile(other := io.BytesIO(), "w") as archive:
        archive.writestr("photo.txt", "hello")
    for data, cause in (
        (content[:-200], "damaged"),
        (other.getvalue(), "no Word document"),
        (content, "no text"),
    ):
        with pytest.raises(UnreadableError, match=cause):
            read_docx(data)
    monkeypatch.setattr(package, "LARGEST_UNPACKED", 1000)
    with pytest.raises(UnreadableError, match="unpacks to"):
        read_docx(content)
