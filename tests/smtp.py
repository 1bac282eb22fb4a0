"""A real mail server on loopback, which checks passwords and keeps what it is sent."""

import contextlib
import email
import email.policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from rig.servers import free_port


class Inbox:
    def __init__(self):
        self.received = []  # each as its recipients and its message
        self.refusal = ""  # the reply to every message, if it is to refuse them

    async def handle_DATA(self, server, session, envelope):
        if self.refusal:
            return self.refusal
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.received.append((envelope.rcpt_tos, message))
        return "250 OK"


def _check_password(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"plenum", b"p@ss"), handled=False)


@contextlib.contextmanager
def mail_server():
    inbox = Inbox()
    options = {"authenticator": _check_password, "auth_require_tls": False}
    server = Controller(inbox, hostname="127.0.0.1", port=free_port(), server_hostname="localhost", **options)
    inbox.url = f"smtp://plenum:p%40ss@127.0.0.1:{server.port}"  # as in PLENUM_EMAIL_URL
    server.start()
    try:
        yield inbox
    finally:
        server.stop()
