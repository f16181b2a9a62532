"""A Postgres URL that psql takes works, or is refused by the name of what cannot be done."""

import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from sqlalchemy import text

from gammond.store.database import Database
from gammond.store.errors import StoreError
from tests.support.databases import opened
from tests.support.pgbouncer import pooled
from tests.support.ports import free_port
from tests.support.programs import require_program


async def answer(url, query="SELECT current_database()"):
    async with opened(url) as database:
        return (await database.execute(text(query))).scalar()


async def complaint(url):
    with pytest.raises(StoreError) as raised:
        await answer(url)
    return str(raised.value)


async def test_the_options_that_providers_hand_out(postgres_url):
    target = urlsplit(postgres_url)
    name = target.path[1:]
    for options in (
        "connect_timeout=10&channel_binding=prefer&gssencmode=disable&sslmode=prefer",
        "connect_timeout=0&keepalives=0&client_encoding=UTF8&sslsni=1&",
        "target_session_attrs=read-write&sslcompression=0&sslmode=",
    ):
        assert await answer(f"{postgres_url}?{options}") == name
    in_the_query = f"host={target.hostname}&port={target.port}&user={target.username}&dbname={name}"
    assert await answer(f"postgres://?{in_the_query}") == name
    assert (
        await answer(f"postgresql+asyncpg:///?{in_the_query.replace('host', 'hostaddr')}") == name
    )
    for options, setting, value in (
        ("application_name=a+b@c%20d", "application_name", "a+b@c d"),
        ("fallback_application_name=club", "application_name", "club"),
        ("options=-c%20search_path%3Dclub", "search_path", "club"),
        ("search_path=club", "search_path", "club"),
    ):
        assert await answer(f"{postgres_url}?{options}", f"SHOW {setting}") == value
    assert '"pgbouncer"' in await complaint(f"{postgres_url}?pgbouncer=true")


async def test_keepalives_reach_the_socket(postgres_url):
    async with opened(f"{postgres_url}?keepalives=1&keepalives_count=3") as database:
        connection = await database.postgres.connect()
        stream = connection._transport.get_extra_info("socket")
        assert stream.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert stream.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT) == 3
        await connection.close()


async def test_of_several_hosts_a_dead_and_a_silent_one_are_passed_over(postgres_url):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        others = f"@127.0.0.1:{free_port()},127.0.0.1:{silent.getsockname()[1]},"
        url = f"{postgres_url.replace('@', others)}?connect_timeout=2"
        assert await answer(url, "SELECT 1") == 1
    assert "read-write" in await complaint(f"{url}&default_transaction_read_only=on")


@pytest.mark.parametrize(
    "option",
    [
        "channel_binding=require",
        "gssencmode=require",
        "require_auth=scram-sha-256",
        "requirepeer=postgres",
        "sslcrldir=/revoked",
        "sslcertmode=require",
        "sslmode=verify_all",
        "ssl=yes",
        "hostaddr=127.0.0.1",
        "client_encoding=LATIN1",
        "service=unheard_of",
        "sslrootcert=system&sslmode=require",
        "sslrootcert=/missing.pem&sslmode=verify-full",
        "connect_timeout=soon",
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(option):
    with pytest.raises(StoreError, match=f"bad database URL: .*{option.partition('=')[0]}"):
        Database(f"postgresql://alice@127.0.0.1/club?{option}")


def test_a_requirement_in_a_service_file_or_a_variable_counts_too(monkeypatch, tmp_path):
    (tmp_path / "services").write_text("[club]\nhost=127.0.0.1\ngssencmode=require\n")
    monkeypatch.setenv("PGSERVICEFILE", str(tmp_path / "services"))
    with pytest.raises(StoreError, match="gssencmode=require"):
        Database("postgresql://?service=club")
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    with pytest.raises(StoreError, match="channel_binding=require"):
        Database("postgresql://127.0.0.1/club")


@pytest.mark.parametrize("password", ["hush@mum", "hush/m?u#m:@", "hush%40mum", "hush@m/um?a=mum"])
async def test_no_part_of_a_password_is_shown(password):
    place = f"127.0.0.1:{free_port()}"
    for url in (
        f"postgresql://alice:{password}@{place}/club",
        f"postgresql://alice:{password}@{place}/club?sslmode=none",
        f"postgresql://alice:{password}@{place}x/club",
        f"postgresql://al/ice:{password}@{place}/club",
        f"postgresql://{place}/club?password={password}",
        f"postgress://alice:{password}@{place}/club",
    ):
        shown = await complaint(url)
        assert not any(part in shown for part in ("hush", "mum")), shown


@pytest.fixture
def certificate():
    """For 127.0.0.1, with its key, in a file that PgBouncer's user can read."""
    with tempfile.NamedTemporaryFile() as file:
        request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=test"
        names = "-addext", "subjectAltName=IP:127.0.0.1"
        command = require_program("openssl"), *request.split(), *names, "-keyout", "-"
        Path(file.name).write_bytes(subprocess.check_output(command, stderr=subprocess.DEVNULL))
        Path(file.name).chmod(0o644)
        yield file.name


async def test_tls_and_a_pasted_password(postgres_url, certificate, monkeypatch):
    tls = {"client_tls_cert_file": certificate, "client_tls_key_file": certificate}
    async with (
        pooled(postgres_url, password="a/b?c#d@e", client_tls_sslmode="require", **tls) as url,
        pooled(postgres_url) as plain_url,
    ):
        for option in ("ssl=true", "requiressl=1", "sslmode=require", "sslmode=prefer&ssl=true"):
            assert await answer(f"{url}?{option}", "SELECT 1") == 1
            assert "rejected SSL" in await complaint(f"{plain_url}?{option}")
        mistyped = url.replace("@e@", "@f@")
        assert "authentication failed" in await complaint(f"{mistyped}?ssl=true")

        trusting = f"{url}?sslrootcert=system"
        assert "certificate verify failed" in await complaint(trusting)
        monkeypatch.setenv("SSL_CERT_FILE", certificate)
        assert await answer(trusting, "SELECT 1") == 1
        assert "mismatch" in await complaint(trusting.replace("127.0.0.1", "localhost"))
