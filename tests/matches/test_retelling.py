"""What the journal tells of a dead host's last moments."""

from gammond.matches.commands import was_given
from gammond.matches.retelling import milestones_of
from gammond.model import commands
from gammond.model.facts import MilestoneReached
from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.journal import Automatic, Entry
from gammond.store.matches import find_match
from tests.support.interruptions import leave, resume
from tests.support.json_play import act, awaited, resign_game, seated_pair


def test_a_row_is_traced_to_its_command_and_no_other():
    given = [commands.Roll(), commands.Accept(), commands.Reject(), commands.Concede()]

    def causes(action, automatic=None):
        return [each for each in given if was_given(each, 0, Entry(action, automatic=automatic))]

    assert causes(actions.Roll(0, (6, 5))) == [commands.Roll()]
    assert causes(actions.Roll(0, (6, 5)), Automatic.ROLL) == causes(actions.Roll(1, (6, 5))) == []
    assert causes(actions.Take(0)) == causes(actions.AcceptResignation(0)) == [commands.Accept()]
    assert causes(actions.Drop(0)) == causes(actions.RejectResignation(0)) == [commands.Reject()]
    assert causes(actions.Forfeit(0, Ending.CONCEDED)) == [commands.Concede()]
    assert causes(actions.Forfeit(0, Ending.TIMEOUT)) == []


async def test_the_milestones_retold_are_those_that_were_published(server, monkeypatch):
    moments = iter(range(1_800_000_000_000, 1_900_000_000_000))  # no two commits share one
    monkeypatch.setattr("gammond.matches.table._now_ms", lambda: next(moments))
    parts, published = server.parts, []
    for bus in parts.every("bus"):
        bus.subscribe(MilestoneReached, published.append)
    alice, bob = await seated_pair(server, length=2)
    await act((await awaited(alice, bob))[0])
    await leave(alice, bob)
    await resume(alice, bob)
    await resign_game(alice, bob)
    await alice.ask("concede", match=alice.state["match"])

    def outline(milestones):
        return {tuple(each.number for each in m.change.transitions): m.saved for m in milestones}

    summary = await find_match(parts.database, alice.state["match"])
    retold = await milestones_of(parts.database, parts.policies, summary)
    assert outline(retold) == outline(published)
    assert len(retold) == 5
