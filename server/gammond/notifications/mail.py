"""Handing a letter to the operator's mail server."""

import asyncio
import ssl
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

import aiosmtplib

from gammond.notifications.failures import MailServerDown, Undelivered
from gammond.notifications.wording import Letter, Site
from gammond.runtime.settings import Sender

_PATIENCE_SECONDS = 30
_POLICY = SMTP.clone(max_line_length=998, cte_type="7bit")  # a folded link breaks one-click
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class MailServer:
    def __init__(self, url: str, sender: Sender, site: Site) -> None:
        self._url = urlsplit(url)
        user, _, domain = sender.address.rpartition("@")
        self._sender = Address(sender.name, user, domain)
        self._site = site
        self._tls: ssl.SSLContext | None = None

    async def send(self, letter: Letter) -> None:
        """Raises `Undelivered`."""
        url = self._url
        self._tls = self._tls or await asyncio.to_thread(ssl.create_default_context)
        try:
            await aiosmtplib.send(
                self._message(letter).as_bytes(),  # or the library would fold it its own way
                sender=self._sender.addr_spec,
                recipients=[letter.to],
                hostname=url.hostname,
                port=url.port or (465 if url.scheme == "smtps" else 587),
                username=unquote(url.username or "") or None,
                password=unquote(url.password or "") or None,
                local_hostname=self._sender.domain,
                use_tls=url.scheme == "smtps",
                start_tls=self._start_tls(),
                tls_context=self._tls,
                timeout=_PATIENCE_SECONDS,
            )
        except aiosmtplib.SMTPRecipientsRefused as error:
            raise Undelivered(f"a recipient was refused ({error.recipients[0].code})") from None
        except aiosmtplib.SMTPDataError as error:
            raise Undelivered(f"a message was refused ({error.code})") from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise MailServerDown(str(error)) from None

    def _start_tls(self) -> bool | None:
        """None is "if offered". A password never crosses a network in the clear."""
        if self._url.scheme == "smtps":
            return False
        if self._url.hostname in _THIS_MACHINE:
            return None if self._url.username else False  # a local relay's certificate is self-made
        return True if self._url.username else None

    def _message(self, letter: Letter) -> EmailMessage:
        message = EmailMessage(_POLICY)
        sender = self._sender
        name = sender.display_name or _as_text(self._site.name)
        message["From"] = Address(name, sender.username, sender.domain)
        message["To"] = letter.to
        message["Subject"] = _as_text(letter.subject)
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=self._sender.domain)
        message["Auto-Submitted"] = "auto-generated"
        if letter.unsubscribe_link:
            message["List-Unsubscribe"] = f"<{letter.unsubscribe_link}>"
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        message.set_content(letter.body)
        return message


def _as_text(header: str) -> str:
    """Or a name in it could pass for an encoded word, which may hold a line break."""
    return header.replace("=?", "= ?")
