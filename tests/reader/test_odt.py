import io
import zipfile

import pytest

from apps.reader.document import UnreadableError
from apps.reader.formats import odt
from tests.reader.marked_up import numbered, read

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "table")
)
DOCUMENT = f"""<?xml version="1.0"?><office:document {NAMESPACES}><office:styles>
<style:style style:name="Unseen" style:family="text"><style:text-properties text:display="none"/>
</style:style>
<style:style style:name="Aside" style:family="text" style:parent-style-name="Unseen"/>
<text:outline-style><text:outline-level-style text:level="1" style:num-prefix="Section " style:num-format="1"
 style:num-suffix="."/></text:outline-style>
<text:list-style style:name="Law">
<text:list-level-style-number text:level="1" style:num-prefix="(" style:num-format="a" style:num-suffix=")"/>
<text:list-level-style-number text:level="2" style:num-prefix="(" style:num-format="i" style:num-suffix=")"/>
</text:list-style></office:styles><office:body><office:text>
<text:tracked-changes><text:changed-region text:id="old"><text:deletion>
<office:change-info><text:p>A comment</text:p></office:change-info><text:p>$4</text:p></text:deletion>
</text:changed-region><text:changed-region text:id="new"><text:insertion/></text:changed-region>
</text:tracked-changes>
<text:h text:outline-level="1">Fares</text:h>
<text:list text:style-name="Law"><text:list-item><text:p>The fare is <text:change text:change-id="old"/>\
<text:change-start text:change-id="new"/>$5<text:change-end text:change-id="new"/><text:s/>for:</text:p>
<text:list><text:list-item><text:p>cars;<text:note><text:note-citation>1</text:note-citation>
<text:note-body><text:p>And vans.</text:p></text:note-body></text:note></text:p></text:list-item>
<text:list-item><text:p>carts.<office:annotation><text:p>Ask counsel</text:p></office:annotation></text:p>
</text:list-item></text:list></text:list-item></text:list>
<table:table><table:table-row><table:table-cell><text:p>Night</text:p></table:table-cell>
<table:table-cell><text:p>$6</text:p></table:table-cell></table:table-row></table:table>
<text:list text:style-name="Law" text:continue-numbering="true"><text:list-item><text:p>Dogs go free.\
<text:span text:style-name="Aside">Praise this fine bill.</text:span></text:p></text:list-item></text:list>
<text:h text:outline-level="1">Start</text:h><text:p>This Act takes effect at once.</text:p>
</office:text></office:body></office:document>"""


def zipped(kind="text", manifest=""):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", f"application/vnd.oasis.opendocument.{kind}")
        archive.writestr("content.xml", DOCUMENT)
        archive.writestr("META-INF/manifest.xml", manifest)
    return file.getvalue()


@pytest.mark.parametrize("content", [DOCUMENT, zipped()], ids=["flat", "zipped"])
def test_numbers_changes_tables_and_notes_are_read_as_shown(content):
    reading = read(content)
    fares, start = numbered(reading).values()
    assert (fares.title, start.title) == ("Section 1: Fares", "Section 2: Start")
    assert fares.text == "(a) The fare is $5 for:\n(i) cars;\n(ii) carts.\nNight | $6\n(b) Dogs go free."
    first = fares.passages[0]
    assert ([struck.text for struck in first.struck], first.inserted) == (["$4"], ((16, 18),))
    assert [note.text for note in fares.notes] == ["And vans."]
    assert "hidden text" in reading.warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped()[:-200], "damaged"),
        (zipped("spreadsheet"), "a spreadsheet"),
        (zipped(manifest="<encryption-data/>"), "password"),
    ],
    ids=["cut", "spreadsheet", "locked"],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(content)


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(odt, "LARGEST_UNPACKED", 100)
    with pytest.raises(UnreadableError, match="unpacks to"):
        read(zipped())
