import asyncio
import sys

import pytest

from gammond.analysis import jobs as runner_module
from gammond.analysis.jobs import JobRunner
from gammond.engine.analysis import summarise
from gammond.engine.archive import load_analysis
from gammond.engine.errors import CannotJudge, EngineFailure
from gammond.store import careers, jobs
from gammond.store.matches import find_match
from tests.support.engine import needs_engine
from tests.support.json_play import play_until, resign_game, start_match
from tests.support.server import environment
from tests.support.short_matches import finished_match

pytestmark = needs_engine

WORKER = "import gammond.cli, gammond.analysis.jobs as j; j.LEASE_SECONDS = 1; gammond.cli.main()"
"""`gammond`, with leases that run out within a test's patience."""


class Queue:
    """A server that leaves its jobs to others, with two players."""

    def __init__(self, server, alice, bob):
        self.server, self.alice, self.bob = server, alice, bob
        self.database = server.parts.database
        self.alice_id = server.session_of("alice").id

    async def add(self, turns):
        match_id = await finished_match(self.alice, self.bob, turns)
        await self.alice.ask("analyse", match=match_id)
        return match_id

    async def work_until_told(self):
        runner = JobRunner(self.database, self.server.parts.engine)
        running = asyncio.create_task(runner.run())
        try:
            return await self.alice.expect("notice", topic="analysis")
        finally:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)


@pytest.fixture
def open_queue(start_server, monkeypatch):
    monkeypatch.setattr(runner_module, "LEASE_SECONDS", 2)

    async def open_on(**settings):
        server = await start_server(analyse_here=False, **settings)
        return Queue(server, await server.register("alice"), await server.register("bob"))

    return open_on


async def test_a_refusal_is_final_until_asked_again_and_a_crash_is_retried(open_queue, monkeypatch):
    mishaps = [CannotJudge("Too long."), EngineFailure("It crashed.")]

    async def analyse_after_mishaps(*_):
        if mishaps:
            raise mishaps.pop(0)
        return summarise(("alice", "bob"), [])

    monkeypatch.setattr(runner_module, "analyse_match", analyse_after_mishaps)
    queue = await open_queue()
    match_id = await queue.add(0)
    assert (await queue.work_until_told())["text"].endswith("failed. Too long.")
    assert (await queue.alice.ask("analyse", match=match_id))["state"] == "queued"
    assert (await queue.work_until_told())["text"].endswith("is ready.")
    assert mishaps == []


async def test_a_session_resumed_after_the_request_keeps_its_live_game_unjudged(open_queue):
    queue = await open_queue()
    alice, bob = queue.alice, queue.bob
    match_id = await start_match(alice, bob, length=0)
    await play_until(alice, bob, lambda state: state["phase"] == "roll")
    await resign_game(alice, bob)
    await alice.ask("leave")
    await alice.ask("analyse", match=match_id)
    await alice.ask("resume", name="bob")
    await bob.ask("join", name="alice")
    await play_until(alice, bob, lambda state: (state["game"], state["phase"]) == (2, "roll"))

    await queue.work_until_told()
    analysis = await load_analysis(queue.database, await find_match(queue.database, match_id))
    assert {decision.game for decision in analysis.decisions} == {1}


async def test_a_queued_job_survives_a_restart(open_queue, start_server):
    queue = await open_queue()
    match_id = await queue.add(1)
    await queue.server.stop()
    alice = await (await start_server()).login("alice")
    if (await alice.ask("analyse", match=match_id))["state"] != "done":
        await alice.expect("notice", topic="analysis")
    assert (await alice.ask("analyse", match=match_id))["players"][0]["name"] == "alice"


@pytest.mark.parametrize("how", ["kill", "terminate"])
async def test_ending_a_worker_mid_job_loses_and_doubles_nothing(open_queue, postgres_url, how):
    queue = await open_queue(database_url=postgres_url)
    database, match_id = queue.database, await queue.add(1)
    worker = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", WORKER, "worker", "--processes=1"),
        env=environment(database_url=postgres_url),
        stderr=asyncio.subprocess.PIPE,
    )
    await worker.stderr.readuntil(b"analysis started")
    getattr(worker, how)()
    await worker.communicate()
    state = (await jobs.find_job(database, match_id)).state
    assert (worker.returncode, state) == {"kill": (-9, "running"), "terminate": (0, "queued")}[how]

    assert (await queue.work_until_told())["text"].endswith("is ready.")
    analysis = await load_analysis(database, await find_match(database, match_id))
    career = await careers.career(database, queue.alice_id)
    assert (career.matches, career.decisions) == (1, analysis.players[0].overall.decisions)
