"""Events as JSON messages, encoded once for all who get the same."""

from collections.abc import Iterator
from typing import NamedTuple, assert_never

from gammond.model import events
from gammond.model.events import Event, LobbyNews, NewsItem, TableJoined, TableUpdate
from gammond.model.views import TableInfo
from gammond.protocols.json import shapes, wire
from gammond.protocols.json.encoding import to_json
from gammond.protocols.json.state import adjournment_json, event_json, outcome_json, state_json
from gammond.rules.game import Phase
from gammond.rules.match import Match


class Listener(NamedTuple):
    user_id: int
    wants_plays: bool
    wants_lobby: bool = False

    def gets_plays(self, info: TableInfo, match: Match) -> bool:
        """Listing the plays is the dearest part of a turn, so only the mover gets them."""
        game = match.game
        if not self.wants_plays or game is None or game.phase is not Phase.MOVE:
            return False
        return match.awaited == (game.turn,) and info.player_ids[game.turn] == self.user_id

    def state_of(self, info: TableInfo, seq: int, match: Match) -> wire.State:
        state = state_json(info, seq, match)
        return _with_plays(state, match) if self.gets_plays(info, match) else state


def encode(event: Event, listener: Listener) -> list[bytes]:
    if isinstance(event, TableUpdate):
        return [_encode_update(event, listener)]
    if not isinstance(event, events.Shared):
        return [to_json(message) for message in _messages(event, listener)]
    view = ("json", listener.wants_lobby)
    if view not in event.encoded:
        event.encoded[view] = [to_json(message) for message in _messages(event, listener)]
    encoded: list[bytes] = event.encoded[view]
    return encoded


def _with_plays(state: wire.State, match: Match) -> wire.State:
    game = match.game
    assert game is not None
    return state | {"plays": game.plays()}


def _encode_update(update: TableUpdate, listener: Listener) -> bytes:
    last, cache = update.transitions[-1], update.encoded
    if "json" not in cache:
        cache["json"] = _update(update)
    message = cache["json"]
    if listener.gets_plays(update.info, last.after):
        return to_json(message | {"state": _with_plays(message["state"], last.after)})
    if "json bytes" not in cache:
        cache["json bytes"] = to_json(message)
    encoded: bytes = cache["json bytes"]
    return encoded


def _messages(event: Event, listener: Listener) -> Iterator[wire.Message]:
    match event:
        case TableUpdate():
            yield _update(event)
        case TableJoined():
            yield _table(event, listener)
        case LobbyNews():
            yield from _lobby(event, listener.wants_lobby)
        case events.Chat(channel, sender, text, match_id):
            yield _chat(channel, sender, text, match_id)
        case events.ChatSent(channel, to, text, match_id):
            yield {
                "type": "chat_sent",
                "channel": channel,
                "to": to,
                "text": text,
                "match": match_id,
            }
        case events.Message(sender, text, sent_at):
            yield {"type": "message", "from": sender, "text": text, "sent_at": sent_at}
        case events.StoredMessages(messages):
            for message in messages:
                yield from _messages(message, listener)
        case events.ConversationRead(name):
            yield {"type": "conversation_read", "name": name}
        case events.RelationChanged(name, relation, on):
            yield {"type": "relation", "name": name, "relation": relation, "on": on}
        case events.Awaited(name):
            yield {"type": "awaited", "by": name}
        case events.Invited(invitation):
            yield {"type": "invited", "invitation": shapes.invitation_json(invitation)}
        case events.InvitationsWait():
            pass  # a bot that joins on every `invited` must not be given old ones
        case events.InvitationSent(invitation):
            yield {"type": "invitation_sent", "invitation": shapes.invitation_json(invitation)}
        case events.InvitationClosed():
            yield closure_json(event)
        case events.WatcherChanged(watcher, watched, watching, match_id):
            yield {
                "type": "watcher",
                "name": watcher,
                "watched": watched,
                "watching": watching,
                "match": match_id,
            }
        case events.WatchEnded(watched, blinded):
            yield {"type": "watch_ended", "watched": watched, "blinded": blinded}
        case events.SavedMatchChanged(info, match, rating):
            yield {
                "type": "saved_match",
                "match": info.id,
                "players": info.players,
                "score": match.score,
                "outcome": outcome_json(match),
                "saved": adjournment_json(match),
                "ratings": shapes.ratings_json(match, rating),
            }
        case events.HolidayChanged(name, until):
            yield {"type": "holiday", "name": name, "until": until}
        case events.Blamed(matches):
            saved = [shapes.saved_json(each) for each in matches]
            yield {"type": "blamed", "saved": saved}
        case events.Notice():
            yield notice_json(event)
        case events.ShutdownWarning(seconds):
            yield {"type": "shutdown", "seconds": seconds}
        case _:
            assert_never(event)


def closure_json(event: events.InvitationClosed) -> wire.InvitationClosed:
    return {
        "type": "invitation_closed",
        "invitation": shapes.invitation_json(event.invitation),
        "why": event.why,
        "text": event.text,
    }


def notice_json(event: events.Notice) -> wire.Notice:
    notice: wire.Notice = {
        "type": "notice",
        "topic": event.topic,
        "text": event.words.in_english(),
        "match": event.match_id,
    }
    if event.tournament_id:
        notice["tournament"] = event.tournament_id
    return notice


def _update(update: TableUpdate) -> wire.Update:
    last = update.transitions[-1]
    return {
        "type": "update",
        "match": update.info.id,
        "events": [event_json(transition) for transition in update.transitions],
        "state": state_json(update.info, last.number, last.after),
        "ratings": shapes.ratings_json(last.after, update.rating),
    }


def _table(joined: TableJoined, listener: Listener) -> wire.Table:
    info = joined.info
    seq, match = joined.seq, joined.match
    if joined.then:
        seq, match = joined.then[-1].number, joined.then[-1].after
    return {
        "type": "table",
        "match": info.id,
        "how": joined.how,
        "seat": joined.seat,
        "playing": listener.user_id in info.player_ids,
        "players": [shapes.status_json(player) for player in joined.players],
        "terms": shapes.terms_json(info.terms),
        "watchers": joined.watchers,
        "holidays": joined.holidays,
        "events": [event_json(transition) for transition in (*joined.missed, *joined.then)],
        "state": listener.state_of(info, seq, match),
    }


def _lobby(news: LobbyNews, subscribed: bool) -> Iterator[wire.Message]:
    for item in news.items:
        if isinstance(item, events.Shouted):
            yield _chat(events.Channel.SHOUT, item.name, item.text, None)
    if subscribed:
        items = [listed for each in news.items if (listed := _news_item(each))]
        players = [shapes.status_json(status) for status in news.statuses]
        if items or players:
            yield {"type": "lobby", "news": items, "players": players}


def _news_item(item: NewsItem) -> wire.NewsItem | None:
    match item:
        case events.LoggedIn(name):
            return {"kind": "login", "name": name}
        case events.LoggedOut(name):
            return {"kind": "logout", "name": name}
        case events.Waved(name):
            return {"kind": "wave", "name": name}
        case events.MatchOpened(info, match):
            opened: wire.MatchOpened = {
                "kind": "match_opened",
                **shapes.live_match_json(info, match.score),
            }
            return opened
        case events.MatchClosed(info, match):
            closed: wire.MatchClosed = {
                "kind": "match_closed",
                **shapes.live_match_json(info, match.score),
                "outcome": outcome_json(match),
            }
            return closed
        case events.OfferPosted(offer):
            return {"kind": "offer_posted", "offer": shapes.offer_json(offer)}
        case events.OfferClosed(offer):
            return {"kind": "offer_closed", "offer": shapes.offer_json(offer)}
        case events.Shouted():
            return None
        case _:
            assert_never(item)


def _chat(channel: events.Channel, sender: str, text: str, match_id: int | None) -> wire.Chat:
    return {"type": "chat", "channel": channel, "from": sender, "text": text, "match": match_id}
