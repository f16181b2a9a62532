"""Facts from the journal, for those that a host committed and did not live to publish."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from gammond.matches.absence import Absence
from gammond.matches.policies import Policies
from gammond.matches.saved import info_of, saved_in
from gammond.model.facts import MatchChanged, MilestoneReached
from gammond.rules.journal import Entry
from gammond.runtime.tasks import in_slices
from gammond.store.database import Database
from gammond.store.matches import MatchSummary, load_log
from gammond.store.recording import is_routine
from gammond.store.rereading import rating_of


def commits_in(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """All that one command caused has the same time."""
    return (list(commit) for _, commit in groupby(entries, lambda entry: entry.at_ms))


async def milestones_of(
    database: Database, policies: Policies, summary: MatchSummary
) -> list[MilestoneReached]:
    info, absence, milestones = info_of(summary), Absence(), []
    log = await load_log(database, summary)
    replay = log.replay()
    async for commit in in_slices(commits_in(log.entries)):
        transitions = list(islice(replay, len(commit)))
        for transition in transitions:
            absence = absence.after(transition)
        if not is_routine(transitions):
            after = transitions[-1].after
            rating = await rating_of(database, info.id) if after.outcome else None
            saved = saved_in(info, after, absence, policies)
            accepted_by = 1 if transitions[0].number == 1 else None
            change = MatchChanged(info, transitions, rating, is_milestone=True)
            milestones.append(MilestoneReached(change, saved, accepted_by))
    return milestones
