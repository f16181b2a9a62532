"""One client of the JSON protocol, as its requests see it."""

from contextlib import suppress

from gammond.gateway.connection import MAX_LINE_BYTES, Refused, Wire, error_code
from gammond.gateway.player_connection import PlayerConnection
from gammond.gateway.services import Services
from gammond.model.events import Event, InvitationClosed, Invited, Notice
from gammond.model.phrases import Words
from gammond.model.refusals import Refusal
from gammond.model.text import printable, printable_translation
from gammond.model.translation import translate
from gammond.model.views import Invitation
from gammond.protocols.json.encoding import to_json
from gammond.protocols.json.messages import Listener, closure_json, encode, notice_json
from gammond.protocols.json.requests import Envelope, Reply, RequestId, parse
from gammond.protocols.json.wire import Bye, Error, Hello, Message
from gammond.rules.actions import Departure
from gammond.runtime.languages import ENGLISH
from gammond.runtime.sentences import Sentence

PROTOCOL_VERSION = 1
_HELLO = to_json(Hello(type="hello", server="gammond", protocol=PROTOCOL_VERSION))
_WORTH_RECONNECTING = (Departure.RESTART, Departure.SERVER_ERROR)


class JsonConnection(PlayerConnection[bytes]):
    listener: Listener
    """Set at login."""
    language = ENGLISH
    """In any other, what is worded for people comes in that language as well."""

    def __init__(self, services: Services, wire: Wire, address: str, cookie: str | None) -> None:
        super().__init__(services, wire, address)
        self.token = cookie
        """The token of this login; before it, the one in the browser's cookie."""
        self.gave_password = False
        """Whether this login was more than a token, which a borrowed browser has too."""
        self.reads_inbox = False
        self.unanswered: Envelope | None = None
        """The request under way, until its `ok` is sent."""

    def greet(self) -> None:
        self.write(_HELLO)

    def received(self, data: bytes) -> None:
        self.enqueue(data[: MAX_LINE_BYTES + 1])  # enough to know that it is too long

    def answer(self, reply: Reply) -> None:
        """Send the `ok` for the request under way, once. A handler may do so before it returns."""
        request, self.unanswered = self.unanswered, None
        if request is not None:
            self.write(to_json({"type": "ok", "id": request.id, **(reply or {})}))

    def refuse(self, error: Refused, command: bytes | None) -> None:
        request_id: RequestId = None
        with suppress(Refusal):
            request_id = parse(Envelope, command).id if command else None
        code, message = error_code(error), printable(str(error))
        reply = Error(type="error", id=request_id, code=code, message=message)
        if self.language != ENGLISH:
            reply["translated"] = printable_translation(translate(error, self.language))
        self.write(to_json(reply))

    def send(self, event: Event) -> None:
        if isinstance(event, Invited) and self._is_unfit_for(event.invitation):
            return
        if self.language is not ENGLISH and (translated := self._with_translation(event)):
            self.write(to_json(translated))
            return
        for message in encode(event, self.listener):
            self.write(message)

    def say_goodbye(self, why: Departure, text: str | Words) -> None:
        reconnect = why in _WORTH_RECONNECTING
        bye = Bye(type="bye", why=why, text=str(text), reconnect=reconnect)
        if self.language != ENGLISH and isinstance(text, Words):
            bye["translated"] = text.in_language(self.language)
        self.write(to_json(bye))

    def _with_translation(self, event: Event) -> Message | None:
        """None unless the server has worded something in it."""
        if isinstance(event, Notice):
            return notice_json(event) | {"translated": event.words.in_language(self.language)}
        if isinstance(event, InvitationClosed) and isinstance(event.text, Sentence):
            return closure_json(event) | {"translated": self.language.translate(event.text)}
        return None

    def _is_unfit_for(self, invitation: Invitation) -> bool:
        """A bot that joins everything, and reads no inbox, would lose such a match on time."""
        return invitation.terms.correspondence and self.me.account.is_bot and not self.reads_inbox
