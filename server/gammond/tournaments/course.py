"""The course of a tournament, from the first entry to the last place. Each step edits a draft."""

from collections.abc import Collection, Sequence

from gammond.model.accounts import Account
from gammond.model.pairings import Decision, Format, Layout
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.model.tournaments import Act, Draw, Entrant, Meeting, Tournament, TournamentStatus
from gammond.tournaments import draw, plans, systems
from gammond.tournaments.draft import Draft
from gammond.tournaments.systems import league, swiss


def enter(draft: Draft, account: Account, nonce: str = "", *, late: bool = False) -> None:
    if account.id in draft.entrants:
        raise Refusal(Reason.ALREADY_ENTERED, account.name)
    if len(draft.entrants) >= draft.plan.places:
        raise Refusal(Reason.TOURNAMENT_FULL)
    number = max((each.number for each in draft.entrants.values()), default=0) + 1
    draft.put_entrant(Entrant(account.id, account.name, number, account.rating, nonce, late=late))


def withdraw(draft: Draft, user_id: int) -> None:
    """After the draw the entrant keeps a place, and forfeits whatever is still to play."""
    if draft.heading.status is TournamentStatus.OPEN:
        del draft.entrants[user_id]
    else:
        draft.put_entrant(draft.entrants[user_id]._replace(withdrawn=True))


def drop_the_barred(draft: Draft, barred: Collection[int]) -> None:
    """A tournament that has begun goes on without its director; any other is cancelled."""
    for user_id in barred:
        if (entrant := draft.entrants.get(user_id)) and not entrant.withdrawn:
            withdraw(draft, user_id)
            draft.note(Act.WITHDRAW, subject_id=user_id)
    if draft.heading.director_id in barred:
        if draft.heading.status is TournamentStatus.OPEN:
            cancel(draft)
            draft.note(Act.CANCEL)
        elif draft.heading.paused:
            draft.set(paused=False)
            draft.note(Act.RESUME)


def is_time_to_start(draft: Draft) -> bool:
    plan, starts_at = draft.plan, draft.heading.starts_at
    is_full = plan.start_when_full and len(draft.entrants) >= plan.places
    return is_full or (starts_at is not None and starts_at <= draft.now)


def start(draft: Draft, house_bots: Sequence[Account]) -> None:
    """Fill empty places and make the draw. House bots never play among themselves alone."""
    plan = draft.plan
    spare = [bot for bot in house_bots if bot.id not in draft.entrants]
    if len(draft.entrants) > len(house_bots) - len(spare):
        for bot in spare[: plan.places - len(draft.entrants)]:
            enter(draft, bot)
    entrants = {entrant.number: entrant for entrant in draft.entrants.values()}
    if len(entrants) < 2:
        raise Refusal(Reason.TOO_FEW_ENTRANTS)
    if plan.draw is Draw.RANDOM:
        order = draw.at_random(draft.heading.seed, {n: each.nonce for n, each in entrants.items()})
    else:
        order = draw.by_rating({n: each.rating for n, each in entrants.items()})
    for seed, number in enumerate(order, 1):
        draft.put_entrant(entrants[number]._replace(seed=seed))
        draft.notify(entrants[number].user_id)
    draft.sequel = plans.sequel_to(draft.heading, draft.now)
    draft.set(status=TournamentStatus.RUNNING, started_at=draft.now)
    if plan.format is Format.SWISS:
        wanted = plan.rounds or swiss.usual_rounds(len(order))
        draft.set(rounds=min(wanted, swiss.most_rounds(len(order))))
    draft.tell_all(Phrase.TOURNAMENT_STARTED)


def call_off(draft: Draft) -> None:
    """For want of entrants. Unlike a director's cancelling, it does not end a series."""
    draft.sequel = plans.sequel_to(draft.heading, draft.now)
    cancel(draft)
    draft.note(Act.TOO_FEW)


def cancel(draft: Draft) -> None:
    """Matches in play go on as ordinary ones, so that nobody can cancel a loss away."""
    draft.set(status=TournamentStatus.CANCELLED, ended_at=draft.now, paused=False)
    for meeting in draft.tournament.undecided():
        draft.put(Meeting(meeting.pairing, meeting.match_id))
    draft.tell_all(Phrase.TOURNAMENT_CANCELLED)


def take_results(draft: Draft) -> None:
    """Bring the pairings up to date with their matches, and with who has withdrawn."""
    tournament = draft.tournament
    for meeting in tournament.undecided():
        pairing, match = meeting.pairing, tournament.match_of(meeting)
        stayers = [each for each in pairing.entrants if not draft.entrants[each].withdrawn]
        if match is None and len(stayers) < 2:
            draft.walk_over(meeting, next(iter(stayers), None))
        elif match and match.winner is not None:
            draft.put(meeting.decided(Decision.PLAYED, pairing.players[match.winner]))


def may_play_ahead(tournament: Tournament) -> list[int]:
    """The players of a live league who are in none of its matches."""
    heading = tournament.heading
    is_live_league = heading.plan.format is Format.LEAGUE and not heading.plan.terms.correspondence
    if not is_live_league or heading.paused or heading.status is not TournamentStatus.RUNNING:
        return []
    begun = [meeting.pairing for meeting in tournament.undecided() if meeting.match_id]
    playing = {entrant for pairing in begun for entrant in pairing.entrants}
    entrants = tournament.entrants.values()
    return [each.user_id for each in entrants if not (each.withdrawn or each.user_id in playing)]


def play_ahead(draft: Draft, free: Collection[int]) -> None:
    """A pairing that they were waiting for is put off, so that neither forfeits it meanwhile."""
    for pairing in league.ahead(draft.tournament.progress(), free):
        for player in pairing.entrants:
            if waiting := draft.tournament.meeting_of(player):
                del draft.meetings[waiting.pairing.slot]
        draft.pair(pairing)


def finish(draft: Draft, layout: Layout) -> None:
    draft.set(status=TournamentStatus.FINISHED, ended_at=draft.now, paused=False)
    for standing in layout.standings:
        entrant = draft.entrants[standing.entrant]
        draft.put_entrant(entrant._replace(place=standing.place, is_champion=standing.is_champion))
        phrase = Phrase.TOURNAMENT_WON if standing.is_champion else Phrase.TOURNAMENT_ENDED
        draft.tell(entrant.user_id, phrase, place=standing.place, entrants=len(layout.standings))


def drop_outdated(draft: Draft) -> None:
    """After a ruling. It is refused if that would undo a pairing that has begun."""
    for slot in systems.outdated(draft.tournament.progress()):
        if has_begun(draft.meetings.pop(slot)):
            raise Refusal(Reason.LATER_MATCH_BEGUN)


def has_begun(meeting: Meeting) -> bool:
    return bool(meeting.match_id or meeting.pairing.decision)
