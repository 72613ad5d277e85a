"""An SMTP server that keeps mail as FOLDER/RECIPIENT/N.eml, until its standard input closes.

It refuses the recipients nobody*@ for good and busy*@ for now, and mail whose subject is "spam".
It takes mail of up to 2 MiB, and from the sender rationed@ only two in a session.
With TLS, it wants the login ada, with the password s3cret/@.
"""
import argparse
import asyncio
import logging
import ssl
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

# By name, because some versions come without type hints.
smtp = import_module("aiosmtpd.smtp")


class Handler:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    async def handle_MAIL(self, _server: Any, session: Any, envelope: Any, address: str,
                          _options: Any) -> str:
        session.mails = getattr(session, "mails", 0) + 1
        if address.startswith("rationed") and session.mails > 2:
            return "421 4.7.0 Too many mails in this session"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, _server: Any, _session: Any, envelope: Any, address: str,
                          _options: Any) -> str:
        if address.startswith("nobody"):
            return "550 5.1.1 No such user"
        if address.startswith("busy"):
            return "450 4.2.1 Try again later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server: Any, session: Any, envelope: Any) -> str:
        if b"\r\nSubject: spam\r\n" in envelope.content:
            return "554 5.7.1 Not wanted"
        trace = f"Return-Path: <{envelope.mail_from}>\r\nX-Login: {bool(session.authenticated)}\r\n"
        for address in envelope.rcpt_tos:
            box = self.folder / address.replace("/", "_")
            box.mkdir(exist_ok=True)
            number = len(list(box.iterdir())) + 1
            (box / f"{number:04}.eml").write_bytes(trace.encode() + envelope.content)
        return "250 OK"


def authenticate(_server: Any, _session: Any, _envelope: Any, _mechanism: str, login: Any) -> Any:
    known = (login.login, login.password) == (b"ada", b"s3cret/@")
    return smtp.AuthResult(success=known, handled=False)


async def serve(folder: Path, security: str, identity: Path) -> None:
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(identity)
    # The plain server offers a login too, so that a test can see that none is made in the clear.
    settings: dict[str, Any] = {"auth_required": security != "plain", "auth_require_tls": False}
    if security == "starttls":
        settings |= {"tls_context": tls, "require_starttls": True, "auth_require_tls": True}
    server = await asyncio.get_running_loop().create_server(
        lambda: smtp.SMTP(Handler(folder), hostname="test", authenticator=authenticate,
                          data_size_limit=2 << 20, **settings),
        "127.0.0.1", 0, ssl=tls if security == "tls" else None)
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("security", choices=["plain", "starttls", "tls"])
    parser.add_argument("identity", type=Path, help="a file with the key and the certificate")
    options = parser.parse_args()
    # Tests break off handshakes on purpose, and aiosmtpd cannot tell that "tls" is encrypted.
    logging.disable()
    warnings.simplefilter("ignore")
    asyncio.run(serve(options.folder, options.security, options.identity))
