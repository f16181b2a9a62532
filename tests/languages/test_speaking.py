"""Who gets which language, and what stays English."""

import re
from datetime import UTC, datetime

import pytest

from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.model.translation import translate
from gammond.rules.errors import Fault, IllegalAction
from gammond.runtime.languages import language_for, speaking
from gammond.runtime.wording import duration
from gammond.web.pages.charts import Chart, Sample
from gammond.web.templating import environment
from tests.support.json_client import JsonClient
from tests.support.notifications import leave, mail_server
from tests.support.server import PASSWORD
from tests.support.staff import operator
from tests.support.stored_matches import add_player, add_recent_win

GERMAN = {
    "Learn": "Lernen",
    "Log in first.": "Melde dich zuerst an.",
    "Play a bot": "Gegen einen Bot spielen",
    "{name} has left you a message.": "{name} hat dir geschrieben.",
    "Confirm your address for {site}": "Bestätige deine Adresse für {site}",
    "A match is 1 to {number} points long, or unlimited.": ("-", "Höchstens {number} Punkte."),
}


async def page_language(server, path="/learn", **headers):
    page = await server.http.get(path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    assert "Accept-Language, Cookie" in page.headers["vary"]
    return " ".join(re.search(r'<html lang="(\w+)" dir="(\w+)"', page.text).groups())


async def test_the_address_comes_before_the_choice_and_that_before_the_browser(
    add_language, server
):
    add_language("de", GERMAN)
    add_language("fa", {})
    asked = {
        "de-AT": "de ltr",
        "it, fa;q=0.9, de;q=0.5": "fa rtl",
        "de;q=0.2, en;q=0.8": "en ltr",
        "de;q=0": "en ltr",
        ";;q=x,*": "en ltr",
    }
    assert {each: await page_language(server, accept_language=each) for each in asked} == asked
    chose = {"cookie": "gammond_language=de", "accept_language": "fa"}
    for path in ("/", "/docs", "/players"):
        assert await page_language(server, f"{path}?lang=en", **chose) == "en ltr"
        assert await page_language(server, f"{path}?lang=../x", **chose) == "de ltr"


async def test_a_page_loads_only_its_own_language_and_falls_back_to_english(add_language, server):
    assert 'href="/language"' not in (await server.http.get("/")).text
    add_language("de", GERMAN)
    english, german = [(await server.http.get(path)).text for path in ("/", "/?lang=de")]
    (address,) = re.findall(r'src="(/language/.*?)"', german)
    script = (await server.http.get(address)).text

    assert 'src="/language' not in english
    assert 'href="/language"' in english
    assert ">Lernen<" in german
    assert ">Players<" in german
    assert "Gegen einen Bot spielen" in script
    assert "hat dir geschrieben" not in script


async def test_refusals_keep_their_english_message(add_language, server):
    add_language("de", GERMAN)
    rest = await server.http.get("/api/v1/imports", headers={"Accept-Language": "de"})
    client = await JsonClient.connect(f"ws://127.0.0.1:{server.http_port}/ws?lang=de")
    server.stack.push_async_callback(client.close)
    await client.refusal("inbox")
    for error in (rest.json(), client.heard[-1]):
        assert (error["message"], error["translated"]) == ("Log in first.", GERMAN["Log in first."])
    assert "translated" not in (await server.http.get("/api/v1/imports")).json()

    await client.enter("register", name="alice", password=PASSWORD)
    await client.refusal("seek", length=500)
    assert [each for each in client.heard if "code" in each][-1]["translated"] == (
        "Höchstens 99 Punkte."
    )


async def test_a_choice_follows_the_account_to_a_login_and_into_mail(
    add_language, start_server, database_url
):
    add_language("de", GERMAN)
    async with mail_server() as mails:
        server = await start_server(
            database_url=database_url, smtp_url=mails.url, notify_after_seconds=0
        )
        alice, bob = await server.register("alice"), await server.register("bob")
        own = {"Cookie": f"gammond_token={alice.token}", "Origin": server.url}
        choice = {"language": "de", "back": "//elsewhere.example/learn?lang=en"}
        chosen = await server.http.post("/language", data=choice, headers=own)
        assert chosen.headers["location"] == "/learn"
        server.http.cookies.clear()
        login = {"name": "alice", "password": PASSWORD}
        entered = await server.http.post("/api/v1/session", json=login)
        assert chosen.cookies["gammond_language"] == entered.cookies["gammond_language"] == "de"

        await alice.ask("notifications", email="alice@example.org")
        letter = await mails.next()
        assert letter["Subject"].startswith("Bestätige deine Adresse")
        await alice.ask("confirm_email", code=re.search(r"code=(\S+)", letter.get_content())[1])
        await leave(alice)
        await bob.ask("message", name="alice", text="hallo")
        assert (await mails.next())["Subject"] == "bob hat dir geschrieben."


@pytest.mark.parametrize(
    ("days", "expected"), [(1, "1 день"), (2, "2 дня"), (5, "5 дней"), (21, "21 день")]
)
def test_plurals_follow_the_language(add_language, days, expected):
    forms = ("{number} день", "{number} дня", "{number} дней")
    with speaking(add_language("ru", {"{number} day": forms})):
        assert duration(days * 86_400) == expected
        assert "day" in str(Refusal(Reason.MUTED, number=days * 1440))


def test_values_are_local_and_isolated(add_language):
    german, persian = add_language("de", {}), add_language("fa", {})
    muted = Phrase.MUTED(until=datetime(2030, 3, 14, 9, 5, tzinfo=UTC))

    assert "14.03.30, 09:05" in muted.in_language(german)
    assert german.fill("{loss:.2f}", {"loss": 0.5}) == "0,50"
    assert persian.fill("{name} {link}", {"name": "bob", "link": "/a"}) == "\u2068bob\u2069 /a"
    assert translate(IllegalAction(Fault.BLOCKED, 7), persian) == "Point \u20687\u2069 is blocked."


def test_neither_a_translation_nor_a_value_brings_markup(add_language):
    text = "<bdi>{one}</bdi> vs <bdi>{other}</bdi>"
    with speaking(add_language("de", {text: '<bdi>{one}</bdi> <i>"{other}"'})):
        page = environment.from_string("{{ _(text, one='<b>', other='x') }}").render(text=text)

    assert page == "<bdi>&lt;b&gt;</bdi> &lt;i&gt;&#34;x&#34;"


def test_a_persian_name_is_isolated_on_an_english_page():
    page = environment.from_string("{{ _('{name} 3, {other} 5', name='بیژن', other='bob') }}")

    assert page.render() == "\u2068بیژن\u2069 3, bob 5"


async def test_a_ban_gives_its_reason_in_the_readers_language(server):
    await server.register("bob")
    await operator(server, "ban", target="bob", duration="1d", reason="Spam")
    login, german = {"name": "bob", "password": PASSWORD}, {"Accept-Language": "de"}
    refused = (await server.http.post("/api/v1/session", json=login, headers=german)).json()

    assert refused["message"].endswith(" UTC. Reason: Spam")
    assert refused["translated"].endswith(" UTC gesperrt. Grund: Spam")


def test_a_chart_has_the_decimal_mark_of_its_language():
    chart = Chart.of([Sample(4.25, datetime(2030, 3, 14, tzinfo=UTC))])
    with speaking(language_for("de")):
        page = environment.get_template("review/chart.html").module.line_chart(chart, "PR", "0.00")

    assert 'data-value="4,25"' in page
    assert "4.25" not in page


async def test_a_history_has_display_names_that_reorder_nothing(server):
    database = server.parts.database
    alice = await add_player(database, "alice")
    await add_recent_win(database, alice, await add_player(database, "bob", display_name="<بیژن>"))
    page = await server.http.get("/players/alice")

    assert '<bdi>&lt;بیژن&gt;</bdi> <small dir="ltr">@bob' in page.text
