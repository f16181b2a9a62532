"""Playing a position out against a house bot."""

from dataclasses import fields, replace

from gammond.analysis.positions import Positions
from gammond.engine.situation import terms_objection
from gammond.engine.skills import ROSTER
from gammond.lobby.interface import Lobby
from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Invitation, SessionId
from gammond.rules.match import Match
from gammond.rules.terms import Terms

STRONGEST_BOT = ROSTER[-1].name


class PlayingOut:
    def __init__(self, positions: Positions, lobby: Lobby) -> None:
        self._positions = positions
        self._lobby = lobby

    async def invite(
        self, session: SessionId, address: str, text: str, bot: str = STRONGEST_BOT
    ) -> Invitation | None:
        """The user takes the side that must decide. A bot's play is help too, so it is guarded."""
        terms = _for_the_decider(await self._positions.admit(address, text))
        if objection := terms_objection(terms):
            raise Refusal(Reason.CANNOT_JUDGE, objection)
        asked = {term.name: getattr(terms, term.name) for term in fields(terms)}
        return await self._lobby.invite(session, bot, Proposal(asked))


def _for_the_decider(match: Match) -> Terms:
    """The inviter has seat 0."""
    terms = replace(match.terms, head_start=(0, 0)) if match.terms.unlimited else match.terms
    setup = terms.setup
    assert setup is not None
    if match.awaited == (0,):
        return terms
    owner = None if setup.cube_owner is None else 1 - setup.cube_owner
    swapped = replace(setup, board=setup.board[::-1], turn=1 - setup.turn, cube_owner=owner)
    return replace(terms, head_start=terms.head_start[::-1], setup=swapped)
