"""Facts from the journal, for those that a host committed and did not live to publish."""

from itertools import groupby

from gammond.matches.absence import Absence
from gammond.matches.policies import Policies
from gammond.matches.saved import info_of, saved_in
from gammond.model.facts import MatchChanged, MilestoneReached
from gammond.runtime.tasks import in_slices
from gammond.store.database import Database
from gammond.store.matches import MatchSummary, load_log
from gammond.store.rereading import rating_of


async def milestones_of(
    database: Database, policies: Policies, summary: MatchSummary
) -> list[MilestoneReached]:
    info, absence, milestones = info_of(summary), Absence(), []
    log = await load_log(database, summary)
    async for _, commit in in_slices(groupby(log.replay(), key=lambda each: each.entry.at_ms)):
        transitions = list(commit)
        for transition in transitions:
            absence = absence.after(transition)
        before, after = transitions[0].before, transitions[-1].after
        same_game = before.score == after.score and (
            bool(before.game_in_play) == bool(after.game_in_play)
        )
        if not (same_game and before.in_play and after.in_play):
            rating = await rating_of(database, info.id) if after.outcome else None
            saved = saved_in(info, after, absence, policies)
            accepted_by = 1 if transitions[0].number == 1 else None
            change = MatchChanged(info, transitions, rating, is_milestone=True)
            milestones.append(MilestoneReached(change, saved, accepted_by))
    return milestones
