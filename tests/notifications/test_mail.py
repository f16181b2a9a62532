"""Notifications by mail, through a real mail server."""

import ssl

import pytest
from aiosmtpd.smtp import AuthResult

from gammond.notifications import mail
from gammond.notifications.failures import MailServerDown
from gammond.notifications.wording import Letter, Site
from gammond.runtime.settings import BadSetting, Sender, load_settings
from tests.support import text_client as text
from tests.support.certificates import issue
from tests.support.databases import execute, rows_of
from tests.support.notifications import all_sent, leave, mail_server
from tests.support.raw import eventually
from tests.support.staff import operator

SITE = Site(lambda: "Club", "https://club.example.org")
SENDER = Sender("", "gammond@club.example.org")


async def absent(server, mails, name):
    client = await server.register(name)
    await mails.confirm(client)
    await leave(client)


def has_failed(server):
    return server.parts.notifying._tallies["mail"].counts.failed


async def mail_counts(server):
    return (await server.parts.deliveries())["mail"]


async def test_an_address_is_private_and_used_only_once_confirmed(start, mails, database_url):
    server = await start(database_url=database_url, mail_from="Our club <club@example.org>")
    alice, bob = await server.register("alice"), await server.register("bob")
    asked = await alice.ask("notifications", email=" alice@example.org ")
    assert (asked["email"], asked["unconfirmed_email"]) == (None, "alice@example.org")
    link = await mails.link()
    await leave(alice)
    await bob.ask("message", name="alice", text="too early")
    assert (await server.http.get(link)).status_code == 200  # as a mail scanner would
    rows = await rows_of(database_url)
    assert rows["notification_channels"] == rows["notifications"] == []

    assert "alice@example.org" in (await server.http.post(link)).text
    assert (await server.http.post(link)).json()["code"] == "bad_email_code"
    await bob.ask("message", name="alice", text="a secret")
    letter = await mails.next()
    assert letter["From"] == "Our club <club@example.org>"
    assert (letter["To"], letter["Subject"]) == ("alice@example.org", "bob has left you a message.")
    assert "a secret" not in letter.get_content()
    assert "example.org" not in str(await bob.ask("whois", name="alice"))
    assert "example.org" not in (await server.http.get("/api/v1/users/alice")).text


async def test_what_is_due_is_gathered_and_what_is_stale_left_out(start, mails, sqlite_url):
    server = await start(notify_after_seconds=3600)
    await absent(server, mails, "alice")
    writers = [await server.register(name) for name in ("bob", "carol", "dave")]
    await writers[0].ask("message", name="alice", text="hello")
    alice = await server.login("alice")
    await alice.expect("message")
    await leave(alice)
    for writer in (*writers[1:], writers[1]):
        await writer.ask("message", name="alice", text="hello")
    await execute(
        sqlite_url, "UPDATE notifications SET due_at = datetime('now', '-1 hour') WHERE id = 2"
    )

    letter = await mails.next()
    assert letter["Subject"] == "You have 2 notifications."
    assert [line for line in letter.get_content().splitlines() if "left you" in line] == [
        "carol has left you a message.",
        "dave has left you a message.",
    ]
    await all_sent(server)
    assert mails.unread == []


async def test_one_click_unsubscribes_and_each_kind_has_a_switch(server, mails, sqlite_url):
    await absent(server, mails, "alice")
    bob = await server.register("bob")

    async def is_mailed():
        await bob.ask("message", name="alice", text="hello")
        await all_sent(server)
        return mails.unread.pop() if mails.unread else None

    async def choose(**fields):
        alice = await server.login("alice")
        choices = await alice.ask("notifications", **fields)
        await leave(alice)
        return choices

    letter = await is_mailed()
    link = dict(letter.raw_items())["List-Unsubscribe"].strip("<>")  # neither folded nor encoded
    assert link in letter.get_content()
    assert (await server.http.post(link + "x")).json()["code"] == "bad_unsubscribe_link"
    assert (await server.http.get(link)).is_success
    assert await is_mailed()
    assert (await server.http.post(link, content=letter["List-Unsubscribe-Post"])).is_success
    assert not await is_mailed()
    assert (await choose(mail=True, kinds={"message": False}))["kinds"]["message"] is False
    assert not await is_mailed()
    await choose(kinds={"message": True, "turn": False})
    assert await is_mailed()
    assert (await choose(email=None))["email"] is None
    assert not await is_mailed()


async def test_a_dead_mail_server_loses_nothing_and_is_counted(start, mails):
    server = await start()
    await absent(server, mails, "alice")
    mails.stop()
    bob = await server.register("bob")
    await bob.ask("message", name="alice", text="hello")
    await bob.ask("notifications", email="bob@example.org")
    await eventually(lambda: has_failed(server))
    counts = await mail_counts(server)
    assert (counts.sent, counts.waiting) == (1, 2)
    assert str(mails.port) in counts.last_failure
    findings = (await operator(server, "health")).data["findings"]
    [finding] = [each for each in findings if each["subject"] == "Mail"]
    assert not finding["is_well"]
    assert str(mails.port) in finding["text"]
    assert 'medium="mail",outcome="failed"}' in (await server.http.get("/metrics")).text
    await server.stop()

    await mails.start()
    await start()
    assert {(await mails.next())["To"] for _ in "12"} == {"alice@example.org", "bob@example.org"}


async def test_a_refused_recipient_holds_up_nobody_else(server, mails):
    for name in ("alice", "bob"):
        await absent(server, mails, name)
    mails.refused.add("alice@example.org")
    carol = await server.register("carol")
    for name in ("alice", "bob"):
        await carol.ask("message", name=name, text="hello")
    assert (await mails.next())["To"] == "bob@example.org"
    assert (await mail_counts(server)).last_failure == "a recipient was refused (450)"
    mails.refused.clear()
    assert (await mails.next())["To"] == "alice@example.org"


async def test_past_the_days_budget_notifications_wait(start, mails, sqlite_url):
    server = await start(notification_mails_per_day=1)
    for name in ("alice", "bob"):
        await absent(server, mails, name)
    carol = await server.register("carol")
    await carol.ask("message", name="alice", text="one")
    await all_sent(server)
    await carol.ask("message", name="alice", text="two")
    await carol.ask("message", name="bob", text="three")
    assert [(await mails.next())["To"] for _ in "12"] == ["alice@example.org", "bob@example.org"]
    assert 1 in [row.channel_id for row in (await rows_of(sqlite_url))["notifications"]]


@pytest.mark.parametrize("is_remote", [False, True])
async def test_a_password_goes_in_the_clear_only_to_this_machine(start, monkeypatch, is_remote):
    logins = []

    def note(server, session, envelope, mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    if is_remote:
        monkeypatch.setattr(mail, "_THIS_MACHINE", ())
    async with mail_server(authenticator=note, auth_require_tls=False) as relay:
        server = await start(smtp_url=relay.url.replace("//", "//me%40club:p%2Fw@"))
        await (await server.register("alice")).ask("notifications", email="alice@example.org")
        await eventually(lambda: relay.unread or has_failed(server))
    assert logins == ([] if is_remote else [(b"me@club", b"p/w")])


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
async def test_tls_needs_a_certificate_that_is_trusted(scheme, tmp_path, monkeypatch):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    issue(tls_cert=certificate, tls_key=key)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    options = (
        {"ssl": context}
        if scheme == "smtps"
        else {"tls_context": context, "require_starttls": True}
    )
    monkeypatch.setattr(mail, "_THIS_MACHINE", ())
    letter = Letter("alice@example.org", "Hello", "Hello")
    async with mail_server(**options) as relay:
        url = f"{scheme}://127.0.0.1:{relay.port}"
        with pytest.raises(MailServerDown, match="certificate"):
            await mail.MailServer(url, SENDER, SITE).send(letter)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        await mail.MailServer(url, SENDER, SITE).send(letter)
    assert [each["From"] for each in relay.unread] == ["Club <gammond@club.example.org>"]


@pytest.mark.parametrize(
    "name", ["Coupe d'\u00e9t\u00e9 " * 5 + "1", "=?utf-8?q?=0ABcc:_b@example.org?="]
)
async def test_a_players_text_stays_text_in_a_mail(mails, name):
    await mail.MailServer(mails.url, SENDER, SITE).send(Letter("alice@example.org", name, name))
    letter = await mails.next()
    assert letter["Bcc"] is None
    assert letter["Subject"].replace("= ?", "=?") == letter.get_content().strip() == name


async def test_telnet_has_every_switch(server, mails):
    alice = await text.register(server, "alice")
    assert (await alice.ask("notify mail on"))[-1].endswith("Confirm an email address first.")
    assert "'notify confirm CODE'" in (await alice.ask("notify email Alice@example.org"))[-1]
    confirmed = await alice.ask(f"notify confirm {(await mails.code()).upper()}")
    assert confirmed[-1] == "Notifications are mailed to Alice@example.org."
    assert "turn        off  It is your turn" in "".join(await alice.ask("notify TURN off"))
    assert (await alice.ask("notify mail off"))[-1] == "Mail to Alice@example.org is off."
    assert "help notify" in (await alice.ask("notify turn maybe"))[-1]
    assert "notify email ADDRESS" in (await alice.ask("notify email none"))[-1]


async def test_without_a_mail_server_an_address_is_refused(start_server):
    alice = await (await start_server(push_services="none")).register("alice")
    choices = await alice.ask("notifications")
    assert (choices["mail_available"], choices["push_key"]) == (False, None)
    assert (
        await alice.refusal("notifications", email="a@example.org", kinds={"turn": False})
        == "no_mail"
    )
    assert all((await alice.ask("notifications"))["kinds"].values())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("smtp_url", "http://me:secret@mail.example.org"),
        ("smtp_url", "smtp://me:secret@mail.example.org:port"),
        ("smtp_url", "smtp://me:12/secret@mail.example.org"),
        ("smtp_url", "smtp://me:?secret@mail.example.org"),
        ("public_url", "example.org"),
        ("mail_from", "a@example.org\nBcc: b@example.org"),
        ("push_services", "*"),
        ("push_services", "example.org/path"),
    ],
)
def test_a_bad_setting_is_named_without_its_password(name, value):
    with pytest.raises(BadSetting, match=name.replace("_", "-")) as refusal:
        load_settings(**{name: value})
    assert "secret" not in str(refusal.value)
    assert "pattern" not in str(refusal.value)


@pytest.mark.parametrize("name", ["Club [1]", "Club (north", 'The "Dice', "Würfel, e.V."])
@pytest.mark.parametrize("form", ["{} <club@example.org>", '"{}"<club@example.org>'])
async def test_a_senders_name_is_only_text(mails, form, name):
    sender = load_settings(mail_from=form.format(name)).sender
    await mail.MailServer(mails.url, sender, SITE).send(Letter("alice@example.org", "Hi", "Hi"))
    (heard,) = (await mails.next())["From"].addresses
    assert (heard.display_name, heard.addr_spec) == (name, "club@example.org")


@pytest.mark.parametrize("site", [{"public_url": "https://würfel.example"}, {"host": "::1"}])
def test_a_site_whose_name_makes_no_address_needs_a_sender(site):
    with pytest.raises(BadSetting, match="--smtp-url needs --mail-from"):
        load_settings(smtp_url="smtp://localhost", **site)
    named = load_settings(smtp_url="smtp://localhost", mail_from="club@example.org", **site)
    assert named.sender == ("", "club@example.org")
