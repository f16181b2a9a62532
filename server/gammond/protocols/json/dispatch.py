"""From a message to the handler that is declared for its type."""

from gammond.model.refusals import Reason, Refusal
from gammond.protocols.json.command_table import Access
from gammond.protocols.json.commands import COMMANDS
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Envelope, parse

_OPEN_ON_A_PRIVATE_SITE = frozenset(
    ("ping", "login", "register", "guest", "recover", "reset_password", "confirm_email")
)


class JsonDispatcher(JsonConnection):
    async def handle(self, command: bytes) -> None:
        envelope = parse(Envelope, command)
        declared = COMMANDS.get(envelope.type)
        if declared is None:
            raise Refusal(Reason.UNKNOWN_COMMAND, envelope.type[:40])
        is_closed = self.services.settings.private and envelope.type not in _OPEN_ON_A_PRIVATE_SITE
        if self.session is None and (declared.access is Access.MEMBER or is_closed):
            raise Refusal(Reason.NOT_LOGGED_IN)
        if declared.access is Access.STRANGER and self.session is not None:
            raise Refusal(Reason.ALREADY_LOGGED_IN)
        self.unanswered = envelope
        self.answer(await declared.handler(self, parse(declared.model, command)))
