"""Text that is made far from its reader: what is wrong with a file, and the answers to orders."""

import ast
import re
from pathlib import Path

import pytest

import gammond.formats
from gammond.model.refusals import Reason, Refusal
from gammond.model.translation import as_sentence
from gammond.runtime.languages import language_for
from gammond.runtime.sentences import Sentence
from gammond.runtime.wording import Duration
from tests.support.console import as_browser
from tests.support.courier import through_bytes
from tests.support.engine import needs_engine
from tests.support.json_client import JsonClient
from tests.support.match_files import zipped
from tests.support.notifications import mail_server
from tests.support.pictures import as_argument
from tests.support.server import PASSWORD
from tests.support.short_matches import BLUNDERS
from tests.support.staff import appoint, bearer, operator

GERMAN = {"Accept-Language": "de"}
ORDERS = [
    ("mute", {"name": "bob", "duration": "1d"}),
    ("unmute", {"name": "bob"}),
    ("note", {"name": "bob", "text": "x"}),
    ("unnote", {"name": "bob", "number": 1}),
    ("alert", {"name": "bob", "text": "x"}),
    ("announce", {"text": "x"}),
    ("grant", {"name": "bob", "role": "moderator"}),
    ("revoke", {"name": "bob"}),
    ("clearname", {"name": "bob"}),
    ("mark", {"name": "bob"}),
    ("unmark", {"name": "bob"}),
    ("kick", {"name": "bob"}),
    ("ban", {"target": "bob", "duration": "1d"}),
    ("unban", {"target": "bob"}),
    ("setmotd", {"text": "x"}),
    ("registration", {"mode": "invitation"}),
    ("stafffactor", {"required": "off"}),
    ("siteaccent", {}),
    ("sitelogo", {}),
    ("sitename", {"text": "bob"}),
    ("backups", {"hours": 12, "keep": 2}),
    ("shutdown", {"seconds": 1800}),
    ("shutdown", {"seconds": "cancel"}),
]


def test_a_sentence_is_english_until_it_is_translated():
    wait = Sentence("The server stops in {wait}.", wait=Duration(2 * 86_400))
    sent = through_bytes(Sentence("Line {line}: {cause}", line="{x}", cause=wait))

    assert sent == "Line {x}: The server stops in 2 days."
    assert language_for("ru").translate(str(ValueError(sent))) == (
        "Строка {x}: До остановки сервера: 2 дня."
    )


def test_no_reader_of_files_complains_in_bare_english():
    calls = [
        node
        for path in Path(gammond.formats.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("FileError", "_warn"))
    ]
    bare = [
        ast.unparse(argument)
        for call in calls
        for argument in call.args
        if isinstance(argument, ast.Constant | ast.JoinedStr)
    ]

    assert len(calls) > 50
    assert bare == []


async def test_an_import_says_in_both_languages_what_is_wrong(server):
    headers = bearer(await server.register("alice")) | GERMAN
    sound = BLUNDERS.format(length=3)
    illegal, cut = sound.replace("8/5 6/5", "8/5 7/6"), sound.partition("  2)")[0]
    refused = (await server.http.post("/api/v1/imports", content=illegal, headers=headers)).json()
    both = zipped({"illegal.mat": illegal, "cut.mat": cut.rstrip()})
    answer = await server.http.post("/api/v1/imports/zip", content=both, headers=headers)
    first, second = answer.json()["files"]

    assert refused["message"] == first["error"]
    assert first["error"].startswith("Line 5: '31: 8/5 7/6' is illegal. There is no checker")
    assert refused["translated"] == first["translated"]
    assert first["translated"].startswith("Zeile 5: '31: 8/5 7/6' ist regelwidrig. Auf Punkt 7")
    assert second["match"]["warnings"][0].startswith("Line 5: The file ends in the middle")
    assert second["match"]["translated"][0].startswith("Zeile 5: Die Datei endet mitten in Spiel 1")


async def test_the_analysis_board_refuses_an_address_in_the_readers_language(server):
    page = await server.http.get("/analysis?xgid=nothing", headers=GERMAN)

    assert 'data-refusal="In diesem Text steht keine XGID' in page.text


async def test_the_console_answers_in_its_language_and_json_in_english(server):
    root, bob = await appoint(server, "root"), await server.register("bob")
    headers = as_browser(server, root) | {"Accept-Language": "ru"}
    assert (await root.ask("clearname", name="bob"))["message"] == "bob has no display name now."
    answers = []
    for order, fields in ORDERS:
        fields = fields | {"password": PASSWORD}
        given = await server.http.post(f"/admin/orders/{order}", data=fields, headers=headers)
        cookies = f"{headers['Cookie']}; gammond_answer={given.cookies['gammond_answer']}"
        page = await server.http.get("/admin/staff", headers=headers | {"Cookie": cookies})
        answers += re.findall(r'class="answer".*?>(.*?)<', page.text, re.DOTALL)

    assert len(answers) == len(ORDERS)
    assert [each for each in answers if re.search("[a-z]", each.replace(bob.name, ""))] == []

    log = (await server.http.get("/admin/audit", headers=headers)).text
    entries = re.search(r'<ul class="records">.*?</ul>', log, re.DOTALL)[0]
    assert entries.count("<li>") > len(ORDERS)
    assert set(re.findall("[a-z]+", re.sub("<.*?>", "", entries))) == {"root", "bob", "x"}
    assert "shutdown in 30 minutes" in (await root.ask("audit"))["message"]


async def test_a_diagram_is_captioned_in_the_language_asked_for(server):
    asked = {"xgid": "-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:5:10", "lang": "ru"}
    svg = await server.http.get("/api/v1/positions/image.svg", params=asked)

    assert ">Пипсы: 167<" in svg.text
    assert not re.search("backgammon position|Score|point match|to play", svg.text)


@needs_engine
@pytest.mark.both_arrangements
async def test_a_house_bot_declines_in_the_readers_language(start_server):
    server = await start_server(no_bots=False)
    alice = await JsonClient.connect(f"ws://127.0.0.1:{server.http_port}/ws?lang=de")
    server.stack.push_async_callback(alice.close)
    await alice.enter("register", name="alice", password=PASSWORD, variants=True)
    await alice.ask("invite", name="ExpertBot", length=1, variant="fevga")
    closed = await alice.expect("invitation_closed")

    assert closed["text"] == "Only CasualBot plays that game, as a casual opponent."
    assert closed["translated"] == "Nur CasualBot spielt dieses Spiel, auf Hobbyniveau."


async def test_a_refusal_keeps_its_values_in_order_right_to_left(server):
    await server.register("bob")
    await operator(server, "ban", target="bob", duration="1d", reason="Rude!")
    login = {"name": "bob", "password": PASSWORD}
    problem = (await server.http.post("/api/v1/session?lang=fa", json=login)).json()

    assert problem["message"].endswith(" UTC. Reason: Rude!")
    assert problem["translated"].endswith("\u2068Rude!\u2069")
    assert "UTC." not in problem["translated"]


def test_a_refusal_that_is_passed_on_can_still_be_translated():
    refusal, german = Refusal(Reason.NOT_ONLINE, "bob"), language_for("de")
    sent = through_bytes(as_sentence(refusal))

    assert sent == str(refusal)
    assert german.translate(sent) == refusal.in_language(german) != sent


async def test_a_list_of_members_is_mailed_in_the_chosen_language(start_server, database_url):
    async with mail_server() as mails:
        server = await start_server(database_url=database_url, smtp_url=mails.url, site_name="X")
        root, file = await appoint(server, "root"), as_argument(b"one@example.org")
        form = await server.http.get(
            "/admin/invitations/list", headers=as_browser(server, root) | GERMAN
        )

        assert '<option value="de" lang="de" selected>' in form.text
        assert await root.refusal("invitelist", file=file, language="xx") == "bad_request"
        await root.ask("invitelist", file=file, language="de")
        assert (await mails.next())["Subject"] == "Einladung zu X"
