"""The migrations build the tables that the code describes, and old rows stay readable."""

import sqlite3
import typing
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from sqlalchemy import create_engine

from gammond.formats import journal
from gammond.rules import actions
from gammond.rules.actions import Departure, Ending
from gammond.rules.position import Level
from gammond.rules.terms import Terms, TimeControl
from gammond.store import schema
from gammond.store.ownership import Ownership
from gammond.store.tables import metadata
from tests.support.databases import opened, problems_in, rows_of, with_history
from tests.support.interruptions import resume, standing
from tests.support.json_play import act

FIRST_RELEASE = Path(__file__).with_name("first_release.sql")
STORED_FORMS = {
    ("start_game", None, "ab12"): actions.StartGame("ab12"),
    ("opening_roll", None, "16"): actions.OpeningRoll((1, 6)),
    ("roll", 0, "55"): actions.Roll(0, (5, 5)),
    ("move", 1, "25/20 3/0"): actions.Move(1, ((25, 20), (3, 0))),
    ("move", 0, ""): actions.Move(0, ()),
    ("choose", 1, "6"): actions.Choose(1, 6),
    ("double", 0, ""): actions.Double(0),
    ("redouble", 1, ""): actions.Redouble(1),
    ("take", 0, ""): actions.Take(0),
    ("drop", 1, ""): actions.Drop(1),
    ("resign", 0, "2"): actions.Resign(0, Level.GAMMON),
    ("accept_resignation", 1, ""): actions.AcceptResignation(1),
    ("reject_resignation", 1, ""): actions.RejectResignation(1),
    ("nonce", 0, "a-Z_9"): actions.AddNonce(0, "a-Z_9"),
    ("ready", 1, ""): actions.Ready(1),
    ("disconnect", 0, ""): actions.Disconnect(0),
    ("reconnect", 0, ""): actions.Reconnect(0),
    ("adjourn", 1, "left 0"): actions.Adjourn(1, Departure.LEFT, 0),
    ("adjourn", None, "restart"): actions.Adjourn(None, Departure.RESTART, None),
    ("resume", None, ""): actions.Resume(),
    ("add_time", 1, "3600"): actions.AddTime(1, 3600),
    ("forfeit", 0, "timeout"): actions.Forfeit(0, Ending.TIMEOUT),
    ("end_session", 1, ""): actions.EndSession(1),
    ("void_game", None, ""): actions.VoidGame(),
    ("void_match", None, ""): actions.VoidMatch(),
}


async def test_the_migrations_do_not_drift_from_the_tables(database_url):
    def differences(connection):
        schema.upgrade(connection)
        options = {"compare_type": True, "compare_server_default": True}
        return compare_metadata(MigrationContext.configure(connection, opts=options), metadata)

    async with opened(database_url) as database, database.transaction() as connection:
        assert await connection.run_sync(differences) == []


def test_every_action_keeps_its_stored_form():
    assert set(map(type, STORED_FORMS.values())) == set(typing.get_args(actions.Action))
    for row, action in STORED_FORMS.items():
        assert (journal.encode_action(action), journal.decode_action(*row)) == (row, action)


def test_terms_come_back_as_they_were_stored():
    for terms in (
        Terms(7, rated=True, crawford=False, clock=TimeControl(60, 10), head_start=(2, 3)),
        Terms(0, jacoby=True, redoubles=2, auto_doubles=1),
    ):
        assert journal.decode_terms(journal.encode_terms(terms)) == terms


async def test_a_database_of_the_first_release_is_migrated_and_played_on(start_server, sqlite_url):
    with create_engine(sqlite_url).begin() as connection:
        command.upgrade(schema.alembic_config(connection), "0003")
    with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"))) as connection:
        connection.executescript(FIRST_RELEASE.read_text())

    server = await start_server(saved_match_days=100_000)
    assert await problems_in(sqlite_url) == []
    assert await standing(server, "bob") == (1509.98, 1)
    alice, bob = await server.login("alice"), await server.login("bob")
    await resume(alice, bob)
    assert (bob.state["score"], bob.state["offer"]["value"]) == ([0, 1], 2)
    await act(alice if "accept" in alice.allowed else bob)


async def test_altering_a_sqlite_table_keeps_the_rows_that_refer_to_it(start_server, sqlite_url):
    def copy_the_users(connection):
        operations = Operations(MigrationContext.configure(connection))
        with operations.batch_alter_table("users", recreate="always"):
            pass

    server = await start_server()
    await with_history(server)
    await server.stop()
    before = await rows_of(sqlite_url)
    async with opened(sqlite_url) as database:
        owner = Ownership(database)
        await owner.acquire()
        async with schema.changing(owner.connection):
            await owner.connection.run_sync(copy_the_users)
        for pragma in ("foreign_keys", "fullfsync"):
            assert (await owner.connection.exec_driver_sql(f"PRAGMA {pragma}")).scalar() == 1
        await owner.release()
    assert await rows_of(sqlite_url) == before
