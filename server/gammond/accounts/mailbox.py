"""Messages that wait for an absent player."""

from collections.abc import Iterable

from gammond.model.accounts import Account
from gammond.model.refusals import Reason, Refusal
from gammond.store import messages
from gammond.store.database import Database
from gammond.store.messages import StoredMessage


class Mailbox:
    def __init__(self, database: Database, most_waiting: int) -> None:
        self._database = database
        self._most_waiting = most_waiting

    async def leave(self, sender_id: int, recipient: Account, text: str) -> None:
        database, most = self._database, self._most_waiting
        if not await messages.store_message(database, sender_id, recipient.id, text, most):
            raise Refusal(Reason.MAILBOX_FULL, recipient.name)

    async def waiting_for(self, user_id: int) -> list[StoredMessage]:
        return await messages.waiting_messages(self._database, user_id)

    async def forget(self, delivered: Iterable[StoredMessage], *, were_read: bool) -> None:
        ids = [each.id for each in delivered]
        await messages.forget_messages(self._database, ids, were_read=were_read)
