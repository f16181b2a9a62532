"""One client of the JSON protocol."""

from contextlib import suppress

from gammond.club.club import Club
from gammond.club.events import Event
from gammond.gateway.connection import MAX_LINE_BYTES, Connection, Refused, Wire, error_code
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.protocols.json.commands import COMMANDS
from gammond.protocols.json.encoding import to_json
from gammond.protocols.json.messages import Listener, encode
from gammond.protocols.json.requests import Access, Envelope, Reply, RequestId, parse
from gammond.rules.actions import Departure

PROTOCOL_VERSION = 1
_HELLO = to_json({"type": "hello", "server": "gammond", "protocol": PROTOCOL_VERSION})
_WORTH_RECONNECTING = (Departure.RESTART, Departure.SERVER_ERROR)


class JsonConnection(Connection[bytes]):
    listener: Listener
    """Set at login."""

    def __init__(self, club: Club, wire: Wire, address: str, cookie: str | None) -> None:
        super().__init__(club, wire, address)
        self.token = cookie
        """The token of this login; before it, the one in the browser's cookie."""
        self._unanswered: Envelope | None = None

    def greet(self) -> None:
        self.write(_HELLO)

    def received(self, data: bytes) -> None:
        self.enqueue(data[: MAX_LINE_BYTES + 1])  # enough to know that it is too long

    async def handle(self, command: bytes) -> None:
        envelope = parse(Envelope, command)
        declared = COMMANDS.get(envelope.type)
        if declared is None:
            raise Refusal(Reason.UNKNOWN_COMMAND, envelope.type[:40])
        if declared.access is Access.MEMBER and self.member is None:
            raise Refusal(Reason.NOT_LOGGED_IN)
        if declared.access is Access.STRANGER and self.member is not None:
            raise Refusal(Reason.ALREADY_LOGGED_IN)
        self._unanswered = envelope
        self.answer(await declared.handler(self, parse(declared.model, command)))

    def answer(self, reply: Reply) -> None:
        """Send the `ok` for the request under way, once. A handler may do so before it returns."""
        request, self._unanswered = self._unanswered, None
        if request is not None:
            self.write(to_json({"type": "ok", "id": request.id, **(reply or {})}))

    def refuse(self, error: Refused, command: bytes | None) -> None:
        request_id: RequestId = None
        with suppress(Refusal):
            request_id = parse(Envelope, command).id if command else None
        code, message = error_code(error), printable(str(error))
        self.write(to_json({"type": "error", "id": request_id, "code": code, "message": message}))

    def send(self, event: Event) -> None:
        for message in encode(event, self.listener):
            self.write(message)

    def say_goodbye(self, why: Departure, text: str) -> None:
        reconnect = why in _WORTH_RECONNECTING
        self.write(to_json({"type": "bye", "why": why, "text": text, "reconnect": reconnect}))
