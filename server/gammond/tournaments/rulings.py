"""What a director may decide. Each ruling edits a draft, and is logged with it."""

from datetime import timedelta

from gammond.model.accounts import Account
from gammond.model.pairings import Decision, Format, Pairing
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.model.tournaments import Act, Heading, Meeting, Ruling, TournamentStatus
from gammond.rules.terms import DAY
from gammond.tournaments import course, plans, systems
from gammond.tournaments.attending import Attending
from gammond.tournaments.draft import Draft
from gammond.tournaments.systems.swiss import rounds_begun

_ON_A_PAIRING = (Act.EXTEND, Act.AWARD, Act.RESULT, Act.REPLAY)
_ABOUT_A_PLAYER = (Act.ADD, Act.REMOVE, Act.AWARD, Act.RESULT)
_BEFORE_THE_START = (Act.ADD, Act.REMOVE, Act.CANCEL)


def may_direct(heading: Heading, account: Account) -> bool:
    return account.id == heading.director_id or account.is_staff


def apply(draft: Draft, ruling: Ruling, director: Account, player: Account | None) -> None:
    """`player` is the account that the ruling names."""
    act = ruling.act
    if draft.heading.status is TournamentStatus.OPEN and act not in _BEFORE_THE_START:
        raise Refusal(Reason.NOT_STARTED)
    if act in _ABOUT_A_PLAYER and player is None:
        raise Refusal(Reason.RULING_NEEDS_PLAYER)
    slot = seconds = None
    if act in _ON_A_PAIRING:
        meeting = _meeting(draft, ruling, player)
        _check_impartial(meeting, director)
        slot = meeting.pairing.slot
        if act is Act.EXTEND:
            seconds = ruling.seconds or draft.plan.wait_seconds
            _extend(draft, meeting, seconds)
        elif act is Act.REPLAY:
            _replay(draft, meeting)
        elif player:
            _award(draft, meeting, player, act)
    elif player and act is Act.ADD:
        _add(draft, player)
    elif player and act is Act.REMOVE:
        _remove(draft, player, director)
    elif act is Act.CANCEL:
        course.cancel(draft)
    else:
        _pause(draft, act is Act.PAUSE)
    subject_id = player.id if player and act in _ABOUT_A_PLAYER else None
    draft.note(
        act, director.id, subject_id=subject_id, slot=slot, seconds=seconds, reason=ruling.reason
    )


async def add_time(
    draft: Draft, ruling: Ruling, director: Account, player: Account | None, attending: Attending
) -> None:
    """By correspondence a deadline is on a clock, so the match itself is changed, at once."""
    if draft.heading.status is TournamentStatus.OPEN:
        raise Refusal(Reason.NOT_STARTED)
    meeting, seconds = _meeting(draft, ruling, player), ruling.seconds or DAY
    _check_impartial(meeting, director)
    pairing = meeting.pairing
    if player and player.id not in pairing.players:
        raise Refusal(Reason.NOT_IN_PAIRING, player.name)
    if pairing.decision or not meeting.match_id:
        raise Refusal(Reason.NO_DEADLINE)
    given_to = await attending.add_time(meeting, player.id if player else None, seconds)
    details = {"slot": pairing.slot, "seconds": seconds, "reason": ruling.reason}
    draft.note(Act.EXTEND, director.id, subject_id=given_to, **details)
    for each in pairing.entrants:
        draft.tell(each, Phrase.TIME_ADDED, name=draft.entrants[given_to].name, seconds=seconds)


def _meeting(draft: Draft, ruling: Ruling, player: Account | None) -> Meeting:
    """The one named or else the player's present one. A league's may be ruled on ahead of time."""
    tournament, slot = draft.tournament, ruling.slot
    if slot:
        meeting = draft.meetings.get(slot)
    else:
        meeting = tournament.meeting_of(player.id) if player else None
    if meeting is None and draft.plan.format is Format.LEAGUE and ruling.act is not Act.REPLAY:
        foreseen = systems.lay_out(tournament.progress()).pairings
        meeting = next((Meeting(each) for each in foreseen if each.slot == slot), None)
    if meeting is None or not meeting.pairing.is_match:
        raise Refusal(Reason.NO_SUCH_PAIRING)
    return meeting


def _check_impartial(meeting: Meeting, director: Account) -> None:
    if director.id in meeting.pairing.players:
        raise Refusal(Reason.OWN_PAIRING)


def _extend(draft: Draft, meeting: Meeting, seconds: int) -> None:
    if meeting.deadline is None:
        raise Refusal(Reason.NO_DEADLINE)
    draft.put(meeting._replace(deadline=meeting.deadline + timedelta(seconds=seconds)))


def _award(draft: Draft, meeting: Meeting, winner: Account, act: Act) -> None:
    if winner.id not in meeting.pairing.players:
        raise Refusal(Reason.NOT_IN_PAIRING, winner.name)
    decision = Decision.AWARDED if act is Act.AWARD else Decision.OVER_THE_BOARD
    draft.put(meeting.decided(decision, winner.id))
    course.drop_outdated(draft)
    for player in meeting.pairing.entrants:
        draft.tell(player, Phrase.PAIRING_AWARDED, name=winner.name)


def _replay(draft: Draft, meeting: Meeting) -> None:
    """It is paired again once both are free. A Swiss cannot go back to an earlier round."""
    pairing = meeting.pairing
    if not course.has_begun(meeting):
        raise Refusal(Reason.NOTHING_TO_REPLAY)
    if draft.plan.format is not Format.SWISS:
        del draft.meetings[pairing.slot]
        course.drop_outdated(draft)
    elif pairing.slot.round == rounds_begun(draft.tournament.progress()):
        draft.pair(Pairing(pairing.slot, pairing.players))
    else:
        raise Refusal(Reason.LATER_MATCH_BEGUN)
    for player in pairing.entrants:
        draft.tell(player, Phrase.PAIRING_REPLAYED)


def _add(draft: Draft, player: Account) -> None:
    plans.check_entrant(draft.plan, player, invited=True)
    late = draft.heading.status is TournamentStatus.RUNNING
    course.enter(draft, player, late=late)
    if late:
        begun = {slot for slot, meeting in draft.meetings.items() if course.has_begun(meeting)}
        seed = systems.late_seed(draft.tournament.progress(), player.id, begun)
        if seed is None:
            raise Refusal(Reason.TOO_LATE_TO_ADD)
        draft.put_entrant(draft.entrants[player.id]._replace(seed=seed))
        course.drop_outdated(draft)
    draft.tell(player.id, Phrase.TOURNAMENT_ADDED)
    if draft.plan.terms.is_variant:
        draft.tell(player.id, Phrase.TOURNAMENT_IS_VARIANT)


def _remove(draft: Draft, player: Account, director: Account) -> None:
    """A match in play is set aside, since a director has no power over ratings."""
    entrant = draft.entrants.get(player.id)
    if entrant is None or entrant.withdrawn:
        raise Refusal(Reason.NOT_ENTERED, player.name)
    course.withdraw(draft, player.id)
    if meeting := draft.tournament.meeting_of(player.id):
        _check_impartial(meeting, director)
        draft.put(Meeting(meeting.pairing))
    draft.tell(player.id, Phrase.TOURNAMENT_REMOVED)


def _pause(draft: Draft, paused: bool) -> None:
    """Every wait begins afresh afterwards."""
    if draft.heading.paused == paused:
        raise Refusal(Reason.ALREADY_PAUSED if paused else Reason.NOT_PAUSED)
    draft.set(paused=paused)
    for meeting in draft.tournament.undecided():
        draft.put(meeting._replace(deadline=None))
    draft.tell_all(Phrase.TOURNAMENT_PAUSED if paused else Phrase.TOURNAMENT_RESUMED)
