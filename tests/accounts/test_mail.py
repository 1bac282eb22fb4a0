"""Where links are sent, and what happens when they cannot be."""

import re

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from rig.servers import free_port
from tests.accounts.visiting import (
    ANOTHER,
    PASSWORD,
    ask_for_reset,
    edit,
    inside,
    link_in,
    log,
    reset_by,
    signed_in,
)


@pytest.fixture(autouse=True)
def sends_mail(settings):
    settings.SENDS_MAIL = True


@pytest.fixture
def outage(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()


def add_address(address):
    own = signed_in()
    own.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    return own.post(reverse("account_email"), {"action_add": "", "email": address}, follow=True)


def answer(page):
    return page.status_code, page.redirect_chain, [str(each) for each in page.context["messages"]]


def test_a_replaced_address_gets_no_link_and_those_it_has_are_dead(ada, as_root, mailoutbox):
    ask_for_reset(ada.email)
    add_address("spare@example.org")
    reset, confirmation = map(link_in, mailoutbox)
    mailoutbox.clear()
    edit(as_root, ada, {"email": "Ada.New@example.org"})

    reset_by(reset)
    Client().post(confirmation)
    for address in ("ada@example.org", "spare@example.org", "ada.new@example.org"):
        ask_for_reset(address)
    assert not inside(signed_in(password=ANOTHER))
    assert [mail.to for mail in mailoutbox] == [["Ada.New@example.org"]]
    reset_by(link_in(mailoutbox[0]))
    assert inside(signed_in(password=ANOTHER))


def test_an_address_that_no_admin_can_see_gets_no_link(ada, mailoutbox):
    EmailAddress.objects.create(user=ada, email="earlier@example.org", verified=True)
    ask_for_reset("earlier@example.org")
    assert not mailoutbox


def test_a_change_to_ones_own_address_is_logged(ada, as_root, mailoutbox):
    add_address("new@example.org")
    Client().post(link_in(mailoutbox[0]))
    assert log(as_root, "address") == [
        "ada changed their own main e-mail: address from “ada@example.org” to “new@example.org”",
        "ada added an e-mail address: new@example.org",
    ]


def test_an_outage_is_told_alike_whether_or_not_the_address_has_an_account(ada, outage):
    known, unknown = (answer(ask_for_reset(address)) for address in (ada.email, "nobody@example.org"))
    assert known == unknown
    assert "cannot send mail just now" in known[2][0]


def test_a_link_that_came_through_a_real_server_resets_the_password(ada, inbox):
    ask_for_reset(ada.email)
    ((recipients, mail),) = inbox.received
    reset_by(re.search(r"http://testserver(\S+/key/\S+)", mail.get_content())[1])
    assert (recipients, inside(signed_in(password=ANOTHER))) == ([ada.email], True)


def test_the_test_mail_arrives_or_says_that_the_password_is_wrong(inbox, settings):
    call_command("sendtestemail", "ada@example.org")
    settings.EMAIL_HOST_PASSWORD = "wrong"
    with pytest.raises(CommandError, match="credentials invalid"):
        call_command("sendtestemail", "ada@example.org")
    assert [recipients for recipients, _ in inbox.received] == [["ada@example.org"]]


def test_a_refused_message_is_told_to_the_admins_alone(ada, as_root, inbox):
    inbox.refusal = "451 Try later"
    assert answer(ask_for_reset(ada.email)) == answer(ask_for_reset("nobody@example.org"))
    assert log(as_root, "mail") == ["Plenum could not send mail to ada: SMTPDataError"]


@pytest.mark.slow
def test_a_confirmation_that_fails_is_not_said_to_be_sent(ada, outage):
    page = add_address("new@example.org")
    assert ("cannot send mail just now" in page.text, "email sent" in page.text) == (True, False)
    assert EmailAddress.objects.filter(email="new@example.org").exists()


def test_the_test_mail_names_the_cause(outage):
    with pytest.raises(CommandError, match="refused"):
        call_command("sendtestemail", "ada@example.org")
