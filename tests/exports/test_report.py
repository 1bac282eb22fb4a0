import re

import pymupdf
import pytest
from django.urls import reverse

from apps.accounts.models import Role
from apps.exports.models import Export
from apps.render.pdf import render_pdf
from apps.runs.results import SIMULATED
from tests import panel
from tests.desk.desk import Desk
from tests.exports.exporting import exported, squeezed, text_of

TESTED = {"procedure": "consensus", "settings": {"provisions": 3, "max_rounds": 1, "confirmers": 12}}


@pytest.mark.slow
@pytest.mark.parametrize("pango", [True, False])
def test_the_memo_has_each_amendment_with_its_place_reason_and_score(
    office, standin, tmp_path, monkeypatch, pango
):
    run = office.run(**TESTED)
    if not pango:
        (tmp_path / "weasyprint.py").write_text("print('advice'); raise OSError('cannot load library pango')")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    pdf = pymupdf.open(stream=exported(office, run, "memo.pdf", typesetter=render_pdf))
    text = text_of(*pdf)
    assert pango or "WeasyPrint" not in pdf.metadata["producer"]
    assert "[image]" not in text
    assert len(run.outcome.amendments) == 3
    for amendment, round_ in zip(run.outcome.amendments, run.outcome.rounds, strict=True):
        redline = "".join(piece.text for piece in amendment.redline)
        place = f"{amendment.citation}, page {amendment.page}, line {amendment.line}"
        figures = f"{round_.chosen.score:+.2f}", f"{amendment.confirmation.gain:+.2f}"
        for words in (place, amendment.instruction, redline, round_.chosen.reason, *figures):
            assert squeezed(words) in text
    assert all(squeezed(SIMULATED) in text_of(page) for page in pdf)


@pytest.mark.slow
@pytest.mark.parametrize(("paper", "width"), [("a4", 595), ("letter", 612)])
def test_the_memo_is_tagged_and_its_first_page_stands_alone(office, standin, client, paper, width):
    run = office.run(**TESTED)
    pdf = pymupdf.open(stream=exported(office, run, "memo.pdf", paper))
    assert round(pdf[0].rect.width) == width
    assert pdf.markinfo["Marked"]
    assert pdf.xref_get_key(pdf.pdf_catalog(), "StructTreeRoot")[0] == "xref"
    assert "pdfuaid" in pdf.get_xml_metadata()
    assert SIMULATED in pdf.get_xml_metadata()
    assert {"Recommendation", "Method and limits", "Annex: redline"} <= {
        title for _, title, _ in pdf.get_toc()
    }
    in_favour = sum(rating > 0 for rating in run.outcome.package.after.values())
    for words in (
        "Take forward amendments 1, 2 and 3",
        f"As amended {in_favour}",
        "2 of 2 pages read",
        "Not reviewed",
    ):
        assert squeezed(words) in text_of(pdf[0])

    links = {link["uri"] for page in pdf for link in page.get_links() if "uri" in link}
    assert len(links) == len(Export.objects.get().sources) > 10
    client.force_login(office.analyst)
    for link in links:
        path = client.get(link.removeprefix("http://127.0.0.1:8000")).url
        page = client.get(path)
        assert page.status_code == 200
        assert "#" not in path or f'id="{path.partition("#")[2]}"' in page.text, path


@pytest.mark.slow
def test_the_sheet_for_counsel_has_the_wording_and_no_strategy(office, standin):
    desk = Desk(office)
    run = office.run(desk.bill, **TESTED)
    desk.client.post(reverse("to-desk", args=[run.pk]))
    first = desk.bill.items.first()
    desk.client.post(
        first.get_absolute_url(), {"status": "accepted", "version": 1, "text": "It splits them."}
    )
    package = desk.package(*desk.bill.items.all())
    type(package).objects.update(name="Ambush")
    pdf = pymupdf.open(stream=exported(office, package, "amendment-sheet.pdf"))
    assert all(squeezed(each.instruction) in text_of(*pdf) for each in run.outcome.amendments)
    everything = "".join(page.get_text() for page in pdf) + str(pdf.metadata)
    assert not re.search("(?i)splits|ambush|gain|panel|persona|confirm|needs more room|analyst", everything)
    assert not [link for page in pdf for link in page.get_links()]
    assert squeezed("accepted by analyst") in text_of(
        pymupdf.open(stream=exported(office, package, "memo.pdf"))[0]
    )


@pytest.mark.slow
def test_markup_from_a_model_is_printed_and_never_obeyed(office, standin, tmp_path):
    (tmp_path / "secret").write_text("secret")
    markup = f"<a rel=attachment href=file://{tmp_path}/secret>x</a> <img src={standin.url}/x>"
    standin.script = lambda seen: panel.amending(seen) | {"reason": markup}
    pdf = pymupdf.open(stream=exported(office, office.run(), "memo.pdf"))
    assert squeezed(markup) in text_of(*pdf)
    assert not [annotation for page in pdf for annotation in page.annots()]


@pytest.mark.slow
def test_other_scripts_print_though_the_machine_has_no_font_for_them(office, standin, tmp_path, monkeypatch):
    (tmp_path / "fonts.conf").write_text(
        "<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir></fontconfig>"
    )
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    words = "Łódź señor Ελλάδα Київ 東京都 서울 กรม"
    desk = Desk(office)
    package = desk.package(desk.write("s2.1", "add", addition=words))
    pdf = pymupdf.open(stream=exported(office, package, "amendment-sheet.pdf", typesetter=render_pdf))
    assert squeezed(words) in text_of(*pdf)
    assert all(glyph[1] for span in pdf[0].get_texttrace() for glyph in span["chars"])
    assert len(pdf[0].get_fonts()) > 3


@pytest.mark.slow
def test_an_open_question_has_a_memo_with_its_agreed_text(office, standin):
    run = office.run(office.bill(b"Should libraries open on Sundays?", question=True))
    text = text_of(*pymupdf.open(stream=exported(office, run, "memo.pdf")))
    assert all(squeezed(clause) in text for clause in run.outcome.agreed_text)


def test_an_export_is_kept_as_issued_whatever_happens_on_the_desk(office, standin):
    desk = Desk(office)
    item = desk.write("s2.1", change=("$5", "$6"))
    package = desk.package(item)
    issued = exported(office, package, "amendments.csv")
    desk.client.post(reverse("item-edit", args=[item.pk]), {"text": "(a) No fee is due.", "version": 1})
    assert exported(office, package, "amendments.csv") != issued
    response = desk.client_of(office.member(Role.VIEWER)).get(
        reverse("export", args=[Export.objects.last().pk])
    )
    assert response.getvalue() == issued
    assert re.fullmatch(
        r'attachment; filename="plenum-\w{10}-amendments.csv"', response["Content-Disposition"]
    )
