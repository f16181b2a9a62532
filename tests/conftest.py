"""Fixtures for every test: databases of both kinds, and servers on them."""

import asyncio
import gc
import inspect
import os
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import asyncpg
import pytest
import structlog
from sqlalchemy import NullPool, create_engine

import gammond.app.roles  # noqa: F401 (or it would copy a patched time for good as it is imported)
from gammond.rules.errors import IllegalAction
from gammond.runtime import languages
from gammond.runtime.collector import collect_seldom
from gammond.store import schema
from gammond.study import daily
from tests.support import courier, luck, traffic
from tests.support.databases import EMPTYING, opened
from tests.support.json_client import JsonClient
from tests.support.languages import add_catalogue
from tests.support.nats import NatsServer
from tests.support.postgres import PostgresCluster
from tests.support.postgres_proxy import proxied
from tests.support.programs import require_program
from tests.support.raw import eventually
from tests.support.server import started

# The default draws each traceback with its variables, which takes seconds.
structlog.configure(
    [structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)]
)
collect_seldom()

# A cluster's roles share one event loop with the test. When it stalls, none of them has failed,
# so they need not watch each other closely either.
_STALL_SECONDS = 60
_CLUSTER_TIMES = {
    **{
        f"cluster.{module}.SILENT_SECONDS": _STALL_SECONDS
        for module in ("peer", "node", "courier", "hosting", "census")
    },
    "cluster.node._TROUBLE_SECONDS": _STALL_SECONDS,
    "app.process._BROKER_SECONDS": _STALL_SECONDS,
    "app.process._UNNOTICED_SECONDS": 0,
    "cluster.broker._CONNECTING_SECONDS": _STALL_SECONDS,
    "cluster.node._BEAT_SECONDS": 2,
    "cluster.census._QUICK_SECONDS": 5,
}


def pytest_addoption(parser):
    parser.addoption("--cluster", action="store_true", help="run every server as several roles")
    parser.addoption("--luck", type=int, default=0, help="give every test other dice and draws")


def pytest_generate_tests(metafunc):
    """The protocols' tests run against both arrangements, unless they need a single server."""
    test = metafunc.definition
    reads_sqlite = "sqlite_url" in inspect.signature(metafunc.function).parameters
    is_single = reads_sqlite or test.get_closest_marker("single")
    if "arrangement" in metafunc.fixturenames and not is_single:
        if metafunc.config.getoption("cluster"):
            metafunc.parametrize("arrangement", ["cluster"], indirect=True)
        elif "protocols" in test.path.parts or test.get_closest_marker("both_arrangements"):
            metafunc.parametrize("arrangement", ["single", "cluster"], indirect=True)


def pytest_collection_modifyitems(config, items):
    """A browser or a broker adds races of its own, so there is a second try, which is listed."""
    items[:] = _without_needless_clusters(items, every_case=config.getoption("cluster"))
    for item in items:
        if item.path.parent.name == "browser" or _case_of(item).get("arrangement") == "cluster":
            item.add_marker(pytest.mark.flaky(reruns=1))


def _case_of(item):
    return item.callspec.params if hasattr(item, "callspec") else {}


def _without_needless_clusters(items, *, every_case):
    """A cluster has no SQLite, and is dear enough that one case of a test will usually do."""
    tried = set()
    for item in items:
        case = _case_of(item)
        if case.get("arrangement") == "cluster":
            test = item.path, item.originalname
            if case.get("database_url") == "sqlite" or (test in tried and not every_case):
                continue
            tried.add(test)
        yield item


def pytest_collection_finish():
    """Looking through all the loaded modules for garbage, again and again, is much of a test."""
    gc.freeze()


@pytest.fixture(scope="session")
def postgres_server():
    """The URL of a Postgres server on which tests may create databases."""
    if url := os.environ.get("GAMMOND_TEST_POSTGRES_URL"):
        yield url
        return
    require_program("initdb")
    with PostgresCluster(fsync=False) as cluster:
        yield cluster.url


@pytest.fixture(scope="session")
def migrated_postgres(postgres_server):
    """The name of a database to copy, which is many times quicker than running the migrations."""
    name = f"gammond_{uuid.uuid4().hex}"

    async def create():
        await execute_alone(postgres_server, f"CREATE DATABASE {name}")
        url = f"{postgres_server.rpartition('/')[0]}/{name}"
        async with opened(url) as database, database.transaction() as connection:
            await connection.run_sync(schema.upgrade)

    _run_aside(create())
    yield name
    _run_aside(execute_alone(postgres_server, f"DROP DATABASE {name}"))


@pytest.fixture(scope="session")
def reused_postgres(postgres_server, migrated_postgres):
    """The URL of a database that is emptied for each test, which is quicker still than a copy."""
    name = f"gammond_{uuid.uuid4().hex}"
    _run_aside(
        execute_alone(postgres_server, f"CREATE DATABASE {name} TEMPLATE {migrated_postgres}")
    )
    yield f"{postgres_server.rpartition('/')[0]}/{name}"
    _run_aside(execute_alone(postgres_server, f"DROP DATABASE {name} WITH (FORCE)"))


def _run_aside(work):
    with ThreadPoolExecutor() as thread:  # a test's event loop may be running in this one
        thread.submit(asyncio.run, work).result()


async def execute_alone(url, statement):
    connection = await asyncpg.connect(url)
    await connection.execute(statement)
    await connection.close()


@pytest.fixture
async def postgres_url(postgres_server, migrated_postgres, request):
    """Empty, unless the test starts a server of its own and is not about setting databases up."""
    name = f"gammond_{uuid.uuid4().hex}"
    may_need_empty = {"store", "cli", "end_to_end"} & set(Path(request.node.nodeid).parts)
    asked = set(request.fixturenames)
    has_server = "start_server" in asked and asked & {"database_url", "proxy"}
    template = migrated_postgres if has_server and not may_need_empty else "template1"
    admin = await asyncpg.connect(postgres_server)
    await admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    yield f"{postgres_server.rpartition('/')[0]}/{name}"
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()


@pytest.fixture
async def proxy(postgres_url):
    """A relay to `postgres_url` that can be cut or made to hang."""
    async with proxied(postgres_url) as proxy:
        yield proxy


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'gammond.sqlite3'}"


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """A new database of each kind in turn."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(autouse=True)
def _luck_repeats(request, monkeypatch):
    luck.install(monkeypatch, f"{request.config.getoption('luck')} {request.node.nodeid}")


@pytest.fixture(autouse=True)
def _daily_problem_outlasts_midnight(monkeypatch):
    day = daily.today()
    monkeypatch.setattr(daily, "today", lambda: day)


@pytest.fixture(autouse=True)
def _traffic_fits_the_schema(monkeypatch):
    faults = []
    check = staticmethod(lambda *exchange: faults.extend(traffic.faults_in(*exchange)))
    monkeypatch.setattr(JsonClient, "check", check)
    yield
    assert faults == []


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    """Copying it is many times quicker than running the migrations."""
    file = tmp_path_factory.mktemp("migrated") / "gammond.sqlite3"
    engine = create_engine(f"sqlite:///{file}", poolclass=NullPool)
    with engine.begin() as connection:
        schema.upgrade(connection)
    return file


@pytest.fixture(scope="session")
def nats_url():
    require_program("nats-server")
    with NatsServer() as broker:
        yield broker.url


@pytest.fixture
def arrangement(request, monkeypatch):
    """What makes `start_server` start several processes; None for a single server."""
    if getattr(request, "param", "single") == "single":
        return None
    for name, seconds in _CLUSTER_TIMES.items():
        monkeypatch.setattr(f"gammond.{name}", seconds)
    database_url = request.getfixturevalue("reused_postgres")
    _run_aside(execute_alone(database_url, EMPTYING))
    return {
        "roles": ("lobby", "host", "host", "gateway", "gateway"),
        "nats_url": request.getfixturevalue("nats_url"),
        "database_url": database_url,
        "lock_timeout_seconds": _STALL_SECONDS,
    }


@pytest.fixture
def _database_first(request):
    """So that it is dropped last. A server that has lost its database is slow to stop."""
    for name in {"database_url", "postgres_url"}.intersection(request.fixturenames):
        request.getfixturevalue(name)


@pytest.fixture
async def start_server(arrangement, sqlite_url, migrated_sqlite, monkeypatch, _database_first):
    """Starts servers in the test's own event loop: `await start_server(hold_seconds=0.1)`."""
    if not arrangement:
        courier.install(monkeypatch)
    # At their usual priority, these processes would starve on a machine that is busy with tests.
    monkeypatch.setattr("gammond.app.analysis_board.NICENESS", {"positions": 0, "rollouts": 0})
    async with AsyncExitStack() as stack:

        async def start(**settings):
            if arrangement:
                if settings.get("database_url", sqlite_url) == sqlite_url:
                    settings.pop("database_url", None)
                return await stack.enter_async_context(started(**arrangement | settings))
            if settings.get("database_url", sqlite_url) == sqlite_url:
                _copy_if_missing(migrated_sqlite, Path(sqlite_url.removeprefix("sqlite:///")))
            return await stack.enter_async_context(
                started(**{"database_url": sqlite_url, **settings})
            )

        yield start


@pytest.fixture
async def server(start_server):
    """A server on SQLite, for tests in which the kind of database plays no part."""
    return await start_server()


@pytest.fixture
async def server_on_each_database(start_server, database_url):
    return await start_server(database_url=database_url)


@pytest.fixture
def pass_time():
    """`await pass_time(server, seconds)` also does what the server's timers would by then."""

    async def skip(server, seconds):
        parts = server.parts
        await server.delivered()
        chores = parts.chores
        if parts.lifecycle.has_database:
            parts.add_to_stopwatches(seconds)
        else:
            for stopwatch in parts.every("stopwatch"):
                stopwatch._wound_at -= seconds
        for table in parts.all_tables():
            with suppress(IllegalAction):  # its flag has fallen
                await table.perform(lambda match: None)
        await parts.lobby_parts.resuming.review()
        await parts.in_each("upkeep", "point_out_stalling")
        await eventually(lambda: parts.chores <= chores)
        await server.delivered()

    return skip


@pytest.fixture
def add_language(tmp_path, monkeypatch):
    """Sets the real catalogues aside: `add_language("de", {"Play": "Spielen"})`."""
    monkeypatch.setattr(languages, "LOCALES", tmp_path / "locales")
    languages.languages.cache_clear()
    yield add_catalogue
    languages.languages.cache_clear()


def _copy_if_missing(source, target):
    if not target.exists():
        shutil.copyfile(source, target)
