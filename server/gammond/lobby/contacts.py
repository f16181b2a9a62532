"""What a user keeps of other players: conversations, earlier chat, friends and the ignored."""

from gammond.accounts.accounts import Accounts
from gammond.accounts.relations import Relations
from gammond.lobby.chat_log import ChatLog
from gammond.lobby.post import Post
from gammond.lobby.presence import Presence
from gammond.lobby.roster import Roster
from gammond.lobby.talk import require_unblinded
from gammond.matches.interface import Matches
from gammond.model.accounts import Account
from gammond.model.chat import Conversation, Line, Relation
from gammond.model.events import Channel, ConversationRead, RelationChanged
from gammond.model.refusals import Reason, Refusal
from gammond.store import chat
from gammond.store.database import Database

_MOST_CONVERSATIONS = 100
_SHOUTS_SHOWN = 30


class Contacts:
    def __init__(
        self,
        database: Database,
        log: ChatLog,
        relations: Relations,
        accounts: Accounts,
        matches: Matches,
        roster: Roster,
        post: Post,
    ) -> None:
        self._database = database
        self._log = log
        self._relations = relations
        self._accounts = accounts
        self._matches = matches
        self._roster = roster
        self._post = post

    async def relate(self, user: Presence, kind: Relation, name: str, on: bool) -> Account:
        other = await self._accounts.named(name)
        await self._log.flush()  # ignoring marks their lines as read
        await self._relations.change(user.id, kind, other.id, on)
        self._post.send(user, RelationChanged(other.name, kind, on))
        return other

    async def related(self, user: Presence, kind: Relation) -> list[Account]:
        return await self._relations.listed(user.id, kind)

    async def conversations(self, user: Presence) -> list[Conversation]:
        await self._log.flush()
        return await chat.conversations_of(self._database, user.id, _MOST_CONVERSATIONS)

    async def conversation(self, user: Presence, name: str) -> list[Line]:
        other = await self._accounts.named(name)
        await self._log.flush()
        return await chat.conversation(self._database, user.id, other.id)

    async def mark_read(self, user: Presence, name: str) -> None:
        other = await self._accounts.named(name)
        await self._log.flush()
        if await chat.mark_read(self._database, user.id, other.id):
            self._post.send(user, ConversationRead(other.name))

    async def earlier_chat(self, user: Presence, match_id: int | None) -> list[Line]:
        """What the user would have heard at a match or, with none, in the lobby."""
        await self._log.flush()
        if match_id is not None:
            channels = await self._channels_open_to(user, match_id)
            lines = await chat.match_chat(self._database, match_id, channels)
        elif user.preferences.silent:
            lines = []
        else:
            lines = await chat.last_shouts(self._database, _SHOUTS_SHOWN)
        return [
            line
            for line in lines
            if not (line.sender in user.gagged or self._relations.ignores(user.id, line.sender_id))
        ]

    async def _channels_open_to(self, user: Presence, match_id: int) -> tuple[Channel, ...]:
        table = await self._matches.view(match_id)
        if user.id in table.info.player_ids:
            return Channel.SAY, Channel.KIBITZ
        if not table.match.in_play:
            raise Refusal(Reason.NOT_PLAYING)
        require_unblinded(user, self._roster.among(table.info.player_ids))
        return Channel.KIBITZ, Channel.WHISPER
