import pymupdf
import pytest

from apps.render.pdf import render_pdf
from apps.reports.actions import issue_report
from apps.reports.memo import memo_of
from apps.runs.results import SIMULATED
from tests import panel


def squeezed(text):
    return "".join(text.split())


def without_pango(tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("print('advice'); raise OSError('cannot load library pango')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


@pytest.mark.parametrize("pango", [True, False])
def test_the_report_has_each_amendment_with_its_place_reason_and_score(
    office, standin, tmp_path, monkeypatch, pango
):
    run = office.run(settings={"provisions": 3, "max_rounds": 1})
    if not pango:
        without_pango(tmp_path, monkeypatch)
    pdf = pymupdf.open(stream=render_pdf(memo_of(run)))
    text = squeezed("".join(page.get_text(flags=0) for page in pdf))
    assert pango or "WeasyPrint" not in pdf.metadata["producer"]
    assert "[image]" not in text
    assert len(run.outcome.amendments) == 3
    for amendment, round_ in zip(run.outcome.amendments, run.outcome.rounds, strict=True):
        redline = "".join(piece.text for piece in amendment.redline)
        place = f"{amendment.citation}, page {amendment.page}, line {amendment.line}"
        for words in (
            place,
            amendment.instruction,
            redline,
            round_.chosen.reason,
            f"{round_.chosen.score:+.2f}",
        ):
            assert squeezed(words) in text
    assert all(squeezed(SIMULATED) in squeezed(page.get_text(flags=0)) for page in pdf)


def test_markup_from_a_model_is_printed_and_never_obeyed(office, standin, tmp_path):
    (tmp_path / "secret").write_text("secret")
    markup = f"<a rel=attachment href=file://{tmp_path}/secret>x</a>"
    standin.script = lambda seen: panel.amending(seen) | {"reason": markup}
    pdf = pymupdf.open(stream=render_pdf(memo_of(office.run())))
    assert squeezed(markup) in squeezed("".join(page.get_text(flags=0) for page in pdf))
    assert not [annotation for page in pdf for annotation in page.annots()]


def test_a_report_once_issued_is_the_one_handed_out_again(office, standin):
    run = office.run()
    assert issue_report(office.analyst, run) == issue_report(office.analyst, run)
