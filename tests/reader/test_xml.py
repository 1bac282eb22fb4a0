import re

import pytest

from apps.reader.document import UnreadableError
from apps.reader.identity import identity_of
from apps.reader.reading import read_file
from tests.needs import real_bill, real_data
from tests.reader.marked_up import UK_BILL, akoma_ntoso, clml, numbered, read, us_bill, uslm


def one_section(text, **options):
    return us_bill(f"<section><enum>1.</enum><header>Fares</header><text>{text}</text></section>", **options)


def test_a_us_bill_gets_the_punctuation_of_its_print_and_quoted_law_is_no_section():
    reading = read(
        us_bill("""
        <section section-type="section-one"><enum>1.</enum><header>Short title</header>
        <text>This Act may be cited as the <quote><short-title>Ferry Act</short-title></quote>.</text>
        </section>
        <title><enum>I</enum><header>Piers</header><section><enum>101.</enum><header>Lamps</header>
        <subsection><enum>(a)</enum><header>In general</header><text>The Act is amended by adding:</text>
        <quoted-block><section><enum>9.</enum><header>Lamps</header><subsection><enum>(a)</enum>
        <text>A <term>pier</term> shall be lit.</text></subsection></section>
        <after-quoted-block>; and</after-quoted-block></quoted-block></subsection>
        <subsection><enum>(b)</enum><paragraph><enum>(1)</enum><text>Oil is free.</text></paragraph>
        </subsection>
        </section></title>""")
    )
    assert list(numbered(reading)) == ["1", "101"]
    lamps = numbered(reading)["101"]
    assert (lamps.heading, lamps.within) == ("Lamps", ("TITLE I—Piers",))
    assert [(passage.label, passage.quoted, passage.text) for passage in lamps.passages] == [
        ("(a)", False, "(a) In general.—The Act is amended by adding:"),
        ("(a)", True, "“SEC. 9. Lamps"),
        ("(a)", True, "“(a) A ‘pier’ shall be lit.”; and"),
        ("(b)(1)", False, "(b)(1) Oil is free."),
    ]
    assert (reading.title, reading.doubts) == ("Ferry Act", ())
    assert identity_of(reading.sections, reading.masthead) == ("United States", "H.R. 77")
    assert reading.sections[-1].kind == "signatures"
    assert "NOT PRINTED" not in reading.sections[0].text


def test_appropriations_stand_under_their_headings_even_when_left_inside_a_section():
    sections = read(
        us_bill("""<section><enum>1.</enum><text>Sums are appropriated.</text>
        <appropriations-intermediate><header>Ferry Office</header></appropriations-intermediate>
        <appropriations-small><header>Salaries</header><text>For pay, $5.</text></appropriations-small>
        </section>
        <appropriations-small><header>Boats</header></appropriations-small>
        <appropriations-small><header>(with transfers)</header><text>For boats, $9.</text>
        </appropriations-small>
        <section><enum>2.</enum><text>None may buy rum.</text>
        <text>This Act may be cited as the Ferry Appropriations Act.</text></section>""")
    ).sections
    assert [(section.kind, section.label, section.text) for section in sections[1:-1]] == [
        ("section", "Section 1", "Sums are appropriated."),
        ("unnumbered", "Ferry Office — Salaries", "For pay, $5."),
        ("unnumbered", "Ferry Office — Boats — (with transfers)", "For boats, $9."),
        ("section", "Section 2", "None may buy rum."),
        ("unnumbered", "Short title", "This Act may be cited as the Ferry Appropriations Act."),
    ]
    assert sections[4].within == ()


def test_struck_words_and_sections_are_kept_apart_from_the_live_text():
    reading = read(
        us_bill("""<section changed="deleted"><enum>1.</enum><text>Ferries are free.</text></section>
        <section><enum>1.</enum><text>The fare is <deleted-phrase>$4</deleted-phrase>
        <added-phrase>$5</added-phrase> a head <deleted-phrase>by day</deleted-phrase>.</text></section>""")
    )
    (passage,) = numbered(reading)["1"].passages
    assert passage.text == "The fare is $5 a head."
    assert [(struck.at, struck.text) for struck in passage.struck] == [(12, "$4"), (21, "by day")]
    assert [passage.text[start:end] for start, end in passage.inserted] == ["$5"]
    assert reading.sections[0].passages[-1].struck[-1].text == "SEC. 1. Ferries are free."
    assert reading.doubts == ()


def test_words_after_a_list_belong_to_the_level_that_holds_it():
    items = "".join(f"<paragraph><enum>({n})</enum><text>a boat,</text></paragraph>" for n in (1, 2))
    closing = "<continuation-text>shall be lit.</continuation-text>"
    level = f"<subsection><enum>(a)</enum><text>Each of—</text>{items}{closing}</subsection>"
    passages = numbered(read(us_bill(f"<section><enum>1.</enum>{level}{closing}</section>")))["1"].passages
    assert [passage.label for passage in passages] == ["(a)", "(a)(1)", "(a)(2)", "(a)", ""]
    assert not any(span.box for passage in passages for span in passage.spans)


def test_two_live_versions_raise_a_doubt():
    section = "<section><enum>1.</enum><text>Ferries are free.</text></section>"
    assert "Section 1 comes twice" in read(us_bill(section * 2)).doubts[0].text


@pytest.mark.slow
def test_uslm_keeps_its_pages_and_sets_its_notes_apart():
    reading = read(
        uslm("""<page>140 STAT. 7</page><section><num>SEC. 2. </num><sidenote><p>Deadline.</p></sidenote>
        <heading>FARES.</heading><content>A fare is due <page>140 STAT. 8</page>at once, and add:
        <quotedContent><section><num>“SEC. 5. </num><content>Pay.”</content></section></quotedContent>.
        </content></section>""")
    )
    (section,) = reading.sections
    assert (section.number, section.heading) == ("2", "FARES")
    assert section.text == "A fare is due at once, and add:\n“SEC. 5. Pay.”."
    assert [(span.start, span.printed_page) for span in section.passages[0].spans] == [
        (0, "140 STAT. 7"),
        (14, "140 STAT. 8"),
    ]
    assert [note.text for note in section.notes] == ["Deadline."]


def test_a_uk_bill_has_its_clauses_lines_schedule_and_table():
    reading = read(UK_BILL)
    assert [(section.kind, section.label) for section in reading.sections] == [
        ("cover", "Cover"),
        ("contents", "Contents"),
        ("section", "Clause 1"),
        ("section", "Clause 2"),
        ("schedule", "Schedule 1"),
        ("signatures", "Signatures"),
    ]
    cover, _, fares, piers, schedule, signatures = reading.sections
    (passage,) = fares.passages
    assert (
        passage.text == "(1) A “fare” is due within thirty days of the crossing (see section 2) and no later."
    )
    assert [(passage.text[span.start :][:6], span.page, span.line) for span in passage.spans] == [
        ("(1) A ", 1, "4"),
        ("thirty", 1, "5"),
        (") and ", 2, "1"),
    ]
    assert (fares.within, fares.start.line) == (("Part 1 Money",), "3")
    assert [each.text for each in piers.passages if each.quoted] == [
        "“8A Lamps",
        "Each pier must have a lamp”.",
    ]
    assert [each.text for each in schedule.passages if each.is_row] == [
        "Car | By day | £4",
        "| By night | £6",
    ]
    assert signatures.start.line is None
    assert cover.text == reading.title == "Ferries Bill"
    assert identity_of(reading.sections, reading.masthead) == ("United Kingdom", "Bill 9")


@pytest.mark.parametrize(
    ("outer", "inner", "label"),
    [("section", "article", "Article 4 bis"), ("article", "section", "Section 4 bis")],
)
def test_the_inner_of_article_and_section_is_the_section(outer, inner, label):
    body = f"<{outer}><num>I</num><{inner}><num>4 bis.</num><content><p>Le bac est gratuit.</p></content>"
    reading = read(akoma_ntoso(f"<body>{body}</{inner}></{outer}></body>", name="ppl", country="fr"))
    assert [(section.label, section.within) for section in reading.sections] == [(label, ("I",))]
    assert identity_of(reading.sections, reading.masthead).place == "France"


def test_numbered_ends_of_lines_and_pages_place_the_words_before_them():
    words = 'Fares are<eol number="1"/>due at<eol number="2"/><eop number="7"/>the pier.<eol number="1"/>'
    body = f'<body><section><num>1</num><content><p>{words}<eop number="8"/></p></content></section></body>'
    (passage,) = read(akoma_ntoso(body)).sections[0].passages
    assert passage.text == "Fares are due at the pier."
    places = [(span.start, span.printed_page, span.line) for span in passage.spans]
    assert places == [(0, "7", "1"), (10, "7", "2"), (17, "8", "1")]


def test_clml_gets_its_brackets_list_numbers_and_footnotes():
    reading = read(
        clml(
            """<Body><Pblock><Title>Money</Title><P1group><Title>Fares</Title><P1><Pnumber>1</Pnumber><P1para>
            <P2><Pnumber>1</Pnumber><P2para><Text>Pay<FootnoteRef Ref="f1"/> for—</Text>
            <OrderedList Type="alpha" Decoration="parens"><ListItem><Para><Text>cars,</Text></Para></ListItem>
            <ListItem><Para><Text>vans.</Text></Para></ListItem></OrderedList></P2para></P2></P1para></P1>
            </P1group></Pblock></Body><Schedules><Schedule><Number>SCHEDULE</Number><ScheduleBody><P1>
            <Pnumber>1</Pnumber><P1para><Text>Dogs go free.</Text></P1para></P1></ScheduleBody></Schedule>
            </Schedules><ExplanatoryNotes><P><Text>This sets fares.</Text></P></ExplanatoryNotes>""",
            '<Footnotes><Footnote id="f1"><Para><Text>In cash.</Text></Para></Footnote></Footnotes>',
        )
    )
    section, schedule, explanation = reading.sections
    assert (section.title, section.within) == ("Section 1: Fares", ("Money",))
    assert section.text == "(1) Pay for—\n(a) cars,\n(b) vans."
    assert [note.text for note in section.notes] == ["In cash."]
    assert (schedule.kind, schedule.text, explanation.is_law) == ("schedule", "1 Dogs go free.", False)
    assert identity_of(reading.sections, reading.masthead).place == "Scotland"


@pytest.mark.parametrize(
    ("content", "genre"),
    [
        (
            akoma_ntoso("<amendmentBody><p>Leave out clause 2</p></amendmentBody>", "amendment"),
            "amendment paper",
        ),
        (akoma_ntoso("<judgmentBody><p>Appeal dismissed.</p></judgmentBody>", "judgment"), "judgment"),
        (uslm("<section><num>§ 7.</num><content>Pay.</content></section>", "uscDoc"), "United States Code"),
    ],
)
def test_what_is_no_bill_is_called_what_it_is(content, genre):
    assert genre in read(content).doubts[0].text


def test_entities_keep_their_words():
    doctype = """<!DOCTYPE bill SYSTEM "bill.dtd" [<!ENTITY who "the Master"><!ENTITY copy "a copy">
    <!ENTITY % signs SYSTEM "signs.ent"> %signs;]>"""
    text = "&who; keeps &copy;&mdash;&sect;&nbsp;4 &amp; <![CDATA[&sect;]]> 10<superscript>3</superscript>"
    assert (
        numbered(read(one_section(text, doctype=doctype)))["1"].text
        == "the Master keeps a copy—§ 4 & &sect; 10³"
    )


def test_no_other_file_is_opened(tmp_path):
    (tmp_path / "words.txt").write_text("private")
    (tmp_path / "bill.dtd").write_text('<!ENTITY words "private">')
    for doctype in (
        f'<!DOCTYPE bill [<!ENTITY words SYSTEM "{(tmp_path / "words.txt").as_uri()}">]>',
        f'<!DOCTYPE bill SYSTEM "{(tmp_path / "bill.dtd").as_uri()}">',
    ):
        with pytest.raises(UnreadableError, match="&words; from another file"):
            read(one_section("Pay &words;", doctype=doctype))


GROWING = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (one_section("&e8;", doctype=f'<!DOCTYPE bill [<!ENTITY e0 "fare">{GROWING}]>'), "entities expand"),
        (one_section("<bold>" * 300 + "Pay" + "</bold>" * 300), "256 levels"),
        (one_section("Pay")[:-30], "damaged or truncated"),
        ("<invoice><total>4</total></invoice>", "starts with <invoice>"),
        ('<?xml version="1.0"?><bill><total>4</total></bill>', "starts with <bill>"),
        (clml(""), "no text"),
    ],
)
def test_xml_that_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(content)


def test_the_deepest_xml_that_is_allowed_is_read():
    assert numbered(read(one_section("<bold>" * 250 + "Pay" + "</bold>" * 250)))["1"].text == "Pay"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("declaration", ["", '\r\n<?xml version="1.0" encoding="UTF-8"?><!-- saved -->'])
def test_xml_reads_alike_however_it_was_saved(encoding, declaration):
    assert read((declaration + UK_BILL).encode(encoding)).sections == read(UK_BILL).sections


@pytest.mark.parametrize("start", ["<DRAFT>", "<b>Ferries</b>", '<p align="center">Ferries</p>'])
def test_text_that_starts_with_a_tag_is_still_text(start):
    assert list(numbered(read(f"{start}\n\nSection 1. Fares.\nPay.\n\nSection 2. Piers.\nWait."))) == [
        "1",
        "2",
    ]


def placed_words(section):
    return [
        (word[0].lower(), span.printed_page, span.line)
        for passage in section.passages
        for word in re.finditer(r"\w+", passage.text)
        for span in [passage.span_at(word.start())]
    ]


def test_a_uk_bill_has_the_words_and_lines_of_its_pdf():
    xml, pdf = (
        numbered(read_file(real_bill(f"uk-sustainable-aviation-fuel-bill.{x}"))) for x in ("xml", "pdf")
    )
    assert [(each.title, each.within) for each in xml.values()] == [(s.title, s.within) for s in pdf.values()]
    assert list(map(placed_words, xml.values())) == list(map(placed_words, pdf.values()))


@pytest.mark.parametrize(
    ("name", "last", "place"),
    [
        ("us-bill-dtd/119-hr1464.xml", "Section 4", "United States"),
        ("us-uslm/116-hr1037-eh.xml", "Section 5", "United States"),
        ("uk-clml/ukpga-2021-5.xml", "Section 7", "United Kingdom"),
        ("akn-other/fr-senat-tas24-021.xml", "Article 5", "France"),
        ("eu-html/com-2025-6.html", "Article 3", "European Union"),
    ],
)
def test_published_files_are_read_without_doubt(name, last, place):
    reading = read_file(real_data(f"xml/{name}"))
    assert list(numbered(reading).values())[-1].label == last
    assert (identity_of(reading.sections, reading.masthead).place, reading.doubts) == (place, ())
