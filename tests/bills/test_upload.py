from datetime import timedelta
from unittest import mock

import pymupdf
import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from django_q.models import OrmQ

from apps.bills import actions, file_reading, tasks
from apps.bills.models import Bill, Print
from tests.needs import SAMPLE


def blank_pdf():
    pdf = pymupdf.open()
    pdf.new_page()
    return pdf.tobytes()


def locked_pdf():
    return pymupdf.open(SAMPLE).tobytes(
        encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret", owner_pw="x"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (blank_pdf, "no text"),
        (locked_pdf, "password"),
        (lambda: b"%PDF-1.4\nnot really", "truncated"),
        (lambda: b" \r\n\t\n", "empty"),
        (lambda: bytes(range(256)) * 20, "binary data"),
    ],
)
def test_an_unreadable_file_gets_a_message_that_names_the_cause(office, client, content, cause):
    bill = office.bill(content(), "bill.pdf")
    client.force_login(office.analyst)
    page = client.get(bill.get_absolute_url()).text
    assert cause in bill.latest_print().error
    assert "could not be read" in page
    assert "Start a run" not in page


def test_an_empty_or_oversized_file_is_refused_and_nothing_is_stored(office, monkeypatch):
    monkeypatch.setattr("apps.bills.files.LARGEST_FILE", 10)
    for content, cause in ((b"", "empty"), (b"eleven byte", "the limit is")):
        with pytest.raises(ValidationError, match=cause):
            office.bill(content)
    assert not Bill.objects.exists()


def test_a_typed_policy_is_read_on_the_reading_queue(office):
    bill = actions.type_bill(office.analyst, office.workspace, "Cafés shall close by 2 a.m.", question=False)
    assert OrmQ.objects.get().key == "reading"
    tasks.read_print(str(bill.latest_print().pk))
    assert [section.text for section in bill.latest_print().read_sections()] == [
        "Cafés shall close by 2 a.m."
    ]


def test_a_print_whose_reader_died_is_queued_again_and_in_the_end_given_up(office):
    print_ = actions.add_sample(office.analyst, office.workspace).latest_print()
    OrmQ.objects.all().delete()
    Print.objects.update(
        attempts=tasks.PRINT_READING.most_attempts, lease_until=timezone.now() - timedelta(minutes=1)
    )
    tasks.PRINT_READING.requeue_abandoned()
    assert OrmQ.objects.count() == 1
    tasks.read_print(str(print_.pk))
    assert "stopped each time" in Print.objects.get(status="failed").error


def test_a_command_that_is_interrupted_leaves_the_file_for_the_next_to_read_at_once(office, monkeypatch):
    print_ = actions.add_sample(office.analyst, office.workspace, queue=False).latest_print()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(file_reading, "read_in_sandbox", mock.Mock(side_effect=KeyboardInterrupt))
        tasks.read_print(str(print_.pk))
    tasks.read_print(str(print_.pk))
    assert Print.objects.values_list("status", "attempts").get() == ("ready", 1)


@pytest.mark.slow
def test_a_command_waits_for_another_that_is_reading_the_same_file(office):
    print_ = actions.add_sample(office.analyst, office.workspace, queue=False).latest_print()
    Print.objects.update(lease_until=timezone.now() + timedelta(seconds=0.3))
    tasks.await_reading(str(print_.pk), lambda *_: None)
    assert Print.objects.get().status == "ready"
