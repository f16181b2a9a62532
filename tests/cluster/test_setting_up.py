"""The broker's credentials and TLS, and what a wrong set-up is told."""

import base64
import json

import nkeys
import pytest
from sqlalchemy import text
from structlog.testing import CapturingLogger

from gammond.cli import errands
from gammond.cluster.agreement import site_wide
from gammond.runtime.errors import OperatorError
from gammond.runtime.settings import Settings, load_settings
from tests.support.certificates import issue
from tests.support.databases import opened
from tests.support.nats import NatsServer
from tests.support.ports import free_port
from tests.support.raw import eventually
from tests.support.server import run_command, started


async def refusal(starting):
    with pytest.raises(OperatorError) as raised:
        await starting
    return str(raised.value)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"role": "host"}, "--role needs --nats-url"),
        ({"nats_url": "nats://broker"}, "--nats-url needs --role"),
        ({"nats_url": "http://u:secret@broker", "role": "host"}, "--nats-url is nats://"),
        ({"nats_url": "nats://broker:x", "role": "host"}, "--nats-url is nats://"),
        ({"nats_url": "nats://broker", "role": "boss"}, "'gateway', 'host' or 'lobby'"),
        ({"nats_url": "nats://broker", "role": "lobby", "smtp_url": "smtp://mail"}, "--public-url"),
    ],
)
async def test_settings_that_do_not_fit(flags, cause):
    async def start():
        async with started(roles=[load_settings(**flags).role], nats_url=flags.get("nats_url")):
            pass

    message = await refusal(start())
    assert cause in message
    assert "secret" not in message


async def test_sqlite_is_refused_in_one_line(sqlite_url):
    flags = "--role", "lobby", "--nats-url", f"nats://127.0.0.1:{free_port()}"
    status, _, errors = await run_command("serve", *flags, database_url=sqlite_url)
    assert (status, errors.count("\n")) == (1, 1)
    assert "several processes need Postgres" in errors


async def test_a_broker_that_is_not_there(site):
    url = f"nats://club:secret@127.0.0.1:{(port := free_port())}"
    message = await refusal(site.start("lobby", nats_url=url))
    assert message.startswith(f"cannot use the broker at nats://127.0.0.1:{port}: ")
    assert "secret" not in message


async def test_no_lobby(site, monkeypatch):
    monkeypatch.setattr("gammond.app.process.LOBBY_SECONDS", 0)
    assert "no lobby is running" in await refusal(site.start("gateway"))


async def test_an_order_of_the_operator_with_no_lobby(site, postgres_url, monkeypatch):
    monkeypatch.setattr(errands, "_STANDBY_SECONDS", 0)
    lobby, _ = await site.start_all("lobby", "host")
    await site.stop(lobby)
    order = errands.run_errand(Settings(database_url=postgres_url), "bans", {})
    assert "but no lobby" in await refusal(order)


async def test_a_setting_that_differs_is_named_until_that_process_goes(site, monkeypatch):
    lobby = await site.start("lobby")
    monkeypatch.setattr("gammond.cluster.agreement.log", log := CapturingLogger())
    host = await site.start("host", hold_seconds=5, engine_workers=7, stall_seconds=300.0)
    await eventually(lambda: len(log.calls) >= 2)
    told = {tuple(map(each.kwargs.get, ("setting", "role", "here", "there"))) for each in log.calls}
    assert told == {("--hold-seconds", "host", "60", "5"), ("--hold-seconds", "lobby", "5", "60")}
    assert "gammond_differing_settings 1.0" in (await lobby.http.get("/metrics")).text
    await site.stop(host)
    await eventually(lambda: not lobby.parts.bus.courier._node.peers)
    assert "gammond_differing_settings 0.0" in (await lobby.http.get("/metrics")).text


def test_no_secret_is_among_the_settings_that_are_compared():
    secrets = {
        name: f"smtp://u:secret@{name}"
        for name, field in Settings.model_fields.items()
        if not field.repr
    }
    assert "smtp_url" in secrets
    assert "secret" not in str(site_wide(Settings.model_construct(**secrets)))


async def test_another_release_cannot_join(site, postgres_url, monkeypatch):
    await site.start("lobby")
    with monkeypatch.context() as patch:
        patch.setattr("gammond.app.process.message_version", lambda: "another")
        for role in ("host", "gateway", "lobby"):
            assert "and this one has another" in await refusal(site.start(role))
    for revision, cause in (("0003", "an earlier database schema"), ("9999", "a newer release")):
        async with opened(postgres_url) as database:
            await database.execute(text(f"UPDATE alembic_version SET version_num = '{revision}'"))
        assert cause in await refusal(site.start("host"))


async def test_a_single_server_waits_for_the_last_host(site, monkeypatch):
    monkeypatch.setattr("gammond.store.ownership._DYING_OWNER_SECONDS", 0)
    lobby, host = await site.start_all("lobby", "host")
    await site.stop(lobby)
    assert "another gammond is using" in await refusal(site.start(None, nats_url=None))
    await site.stop(host)
    monkeypatch.undo()
    single = await site.start(None, nats_url=None)
    assert (await single.http.get("/readyz")).status_code == 200


async def test_a_password_and_a_token(site):
    for configuration, right, wrong in (
        ('user: club, password: "p@ss/w:rd"', "club:p%40ss%2Fw%3Ard", "club:other"),
        ("token: sesame", "sesame", "barley"),
    ):
        with NatsServer(f"authorization {{ {configuration} }}") as broker:
            url = broker.url.replace("//", "//{}@")
            message = await refusal(site.start("lobby", nats_url=url.format(wrong)))
            assert message.endswith("Authorization Violation")
            await site.stop(await site.start("lobby", nats_url=url.format(right)))


async def test_tls_with_a_certificate_on_each_side(site, tmp_path):
    cert, key, ours, our_key = (tmp_path / name for name in ("cert", "key", "ours", "our_key"))
    issue(cert, key)
    issue(ours, our_key)
    files = f'cert_file: "{cert}", key_file: "{key}", ca_file: "{ours}"'
    with NatsServer(f"tls {{ {files}, verify: true }}") as broker:
        site.settings["nats_url"] = broker.url.replace("nats:", "tls:")
        assert "CERTIFICATE_VERIFY_FAILED" in await refusal(site.start("lobby"))
        assert "cannot use the broker" in await refusal(site.start("lobby", nats_ca=cert))
        site.settings |= {"nats_ca": cert, "nats_cert": ours, "nats_key": our_key}
        _, gateway = await site.start_all("lobby", "gateway")
        assert (await gateway.register("alice")).name == "alice"
        await site.close()


async def test_a_credentials_file(site, tmp_path):
    operator, account, user = (
        nkeys.from_seed(nkeys.encode_seed(bytes([prefix + 1]) * 32, prefix))
        for prefix in (
            nkeys.PREFIX_BYTE_OPERATOR,
            nkeys.PREFIX_BYTE_ACCOUNT,
            nkeys.PREFIX_BYTE_USER,
        )
    )
    unlimited = {"subs": -1, "data": -1, "payload": -1}
    of_account = token(operator, account, type="account", limits=unlimited | {"conn": -1})
    (file := tmp_path / "club.creds").write_text(
        f"-----BEGIN NATS USER JWT-----\n{token(account, user, type='user', **unlimited)}\n"
        "------END NATS USER JWT------\n\n"
        f"-----BEGIN USER NKEY SEED-----\n{user.seed.decode()}\n------END USER NKEY SEED------\n",
        newline="\r\n",
    )
    with NatsServer(
        f'operator: "{token(operator, operator, type="operator")}"\nresolver: MEMORY\n'
        f'resolver_preload: {{ {account.public_key.decode()}: "{of_account}" }}'
    ) as broker:
        site.settings["nats_url"] = broker.url
        assert "Authorization Violation" in await refusal(site.start("lobby"))
        await site.stop(await site.start("lobby", nats_credentials=file))
        file.write_text("not credentials")
        assert str(file) in await refusal(site.start("lobby", nats_credentials=file))


def token(issuer, subject, **claims):
    """A JWT as NATS's own tools make them."""

    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    names = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode()}
    parts = {"typ": "JWT", "alg": "ed25519-nkey"}, names | {"nats": claims | {"version": 2}}
    signed = b".".join(encoded(json.dumps(part).encode()) for part in parts)
    return (signed + b"." + encoded(issuer.sign(signed))).decode()
