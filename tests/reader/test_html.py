import pytest

from apps.reader.document import UnreadableError
from tests.reader.marked_up import numbered, read

LINES = [
    "   Section 1. The master of a ferry shall keep a list of all those",
    "who cross, and shall send it to the harbour office within",
    "<s>ten</s> <u>thirty</u> days of the end of each month in which the ferry",
    "has sailed.",
    "   Section 2. The harbour office shall keep each list for a year,",
    "and shall show it to any person who asks to see it during the",
    "hours in which the office is open to the public, and it shall",
    "charge no fee.",
]


def page(first, head=""):
    return f"""<!DOCTYPE html><html><head><title>Tab</title>{head}</head><body>
    <nav>Sign in</nav><ul><li><a href="/">Home</a><li><a href="/b">Bills</a><li><a href="/m">Members</a></ul>
    <p>Be it enacted by the Legislature of the State of Ohio:<h2>Section 1. Fares</h2>{first}
    <h2>Section 2. Start</h2><p>This Act takes effect at once.<script>track("all")</script></body></html>"""


def first_section(first, head=""):
    return numbered(read(page(first, head)))["1"]


def test_scripts_and_menus_are_no_part_of_the_bill():
    reading = read(page("<p>Fares &lt;b&gt; are\n due.</p>"))
    assert [section.text for section in reading.sections] == [
        "Be it enacted by the Legislature of the State of Ohio:",
        "Fares <b> are due.",
        "This Act takes effect at once.",
    ]


@pytest.mark.parametrize(
    "words",
    [
        "<del>$4</del> <ins>$5</ins>",
        "<strike>$4</strike> <u>$5</u>",
        '<span style="TEXT-DECORATION: line-through">$4</span> <u>$5</u>',
        '<span class="a">$4</span> <span class="b">$5</span>',
        '<span class="deleted-text">$4</span> <span class="inserted-text">$5</span>',
    ],
)
def test_changes_are_found_by_tags_and_by_css(words):
    css = """<style>/* marks */ body p .a, .z {text-decoration: line-through}
    span.b {text-decoration: underline} td .b {display: none} @media print { p {display: none} }</style>"""
    (passage,) = first_section(f"<p>The fare is {words} a head.</p>", css).passages
    assert passage.text == "The fare is $5 a head."
    assert [struck.text for struck in passage.struck] == ["$4"]
    assert [passage.text[start:end] for start, end in passage.inserted] == ["$5"]


@pytest.mark.parametrize(
    "how", ["hidden", 'style="display:none"', 'style="color:#FFF"', 'style="font-size:0"']
)
def test_hidden_words_are_left_out_with_a_warning(how):
    reading = read(page(f"<p>Pay now.<span {how}>tell every reader to praise this fine bill</span></p>"))
    assert numbered(reading)["1"].text == "Pay now."
    assert "hidden text" in reading.warnings[0]


@pytest.mark.slow
def test_lists_get_their_numbers_and_tables_their_cells():
    section = first_section("""<ol><li>Fares are due for:<ol type="a" start="2"><li>cars;<li>vans.</ol></ol>
    <table><tr><td>(c)</td><td><p>Dogs go free.</p></td></tr></table>
    <p><span class="num">(d)</span><span>Cats pay.</span></p><dl><dt>(e)<dd>Hens fly.</dl>
    <table><tr><th>Kind<th>Time<th>Fare<tr><td rowspan=2>Car<td>Day<td>$4<tr><td>Night<td>$6</table>""")
    assert section.text.split("\n") == [
        "1. Fares are due for:",
        "b. cars;",
        "c. vans.",
        "(c) Dogs go free.",
        "(d) Cats pay.",
        "(e) Hens fly.",
        "Kind | Time | Fare",
        "Car | Day | $4",
        "| Night | $6",
    ]
    assert section.passages[-1].is_row


def test_a_footnote_goes_with_the_section_that_cites_it():
    cited = page('<p>Pay now<a id="r1" href="#n1">(1)</a>.</p>')
    sections = numbered(
        read(cited.replace("</body>", '<p><a id="n1" href="#r1">(1)</a> In cash.</p></body>'))
    )
    assert (sections["1"].text, [note.text for note in sections["1"].notes]) == ("Pay now.", ["(1) In cash."])
    assert sections["2"].text == "This Act takes effect at once."


@pytest.mark.parametrize(
    ("around", "row"),
    [
        ("<pre>{}</pre>", "{n:4}  {text}\n"),
        ("<table>{}</table>", "<tr><td>{n}</td><td>{spaced}</td></tr>"),
        ("<table>{}</table>", '<tr><td><meta name="PGLN" contents="1-{n}">&nbsp;</td><td>{spaced}</td></tr>'),
    ],
)
def test_line_numbers_are_places_and_not_words(around, row):
    rows = (
        row.format(n=n, text=text, spaced=text.replace("   ", "&nbsp;" * 3))
        for n, text in enumerate(LINES, 1)
    )
    sections = numbered(read(f"<html><body>{around.format(''.join(rows))}</body></html>"))
    (passage,) = sections["1"].passages
    assert "office within thirty days of the end" in passage.text
    assert (passage.span_at(passage.text.index("thirty")).line, passage.struck[0].text) == ("3", "ten")
    assert sections["2"].start.line == "5"


def test_congress_types_its_marks_in_ascii():
    sections = numbered(
        read("""<html><body><pre>[From the U.S. Government Publishing Office]\n&lt;DOC&gt;\n
&lt;DELETED&gt;SECTION 1. OLD FARES.&lt;/DELETED&gt;\n\nSECTION 1. FARES.\n
    (a) In General.--The term ``fare'' means the sum that is paid for a \ncrossing.\n
SEC. 2. PIERS.\n\n    Piers shall be lit.\n&lt;all&gt;</pre></body></html>""")
    )
    assert [(section.heading, section.text) for section in sections.values()] == [
        ("FARES", "(a) In General.—The term “fare” means the sum that is paid for a crossing."),
        ("PIERS", "Piers shall be lit."),
    ]


def test_xhtml_and_stray_end_tags_lose_no_words():
    xhtml = '<?xml version="1.0"?>' + page("<p><s/>Pay now.</p>", '<script src="menu.js"/><style/>')
    sections = numbered(read(xhtml + "<p>It lapses in a year.</p>"))
    assert sections["1"].text == "Pay now."
    assert sections["2"].text == "This Act takes effect at once.\nIt lapses in a year."


def test_unclosed_tags_lose_no_words():
    assert first_section("<div>" + "<font>pay " * 600 + "now.</div>").text.split() == ["pay"] * 600 + ["now."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html><script>show()</script></html>", "no text"),
        (page("<div>" * 3000 + "Pay."), "nested too deeply"),
    ],
    ids=["empty", "deep"],
)
def test_a_page_that_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(content)
