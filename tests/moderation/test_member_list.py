"""Lists of members, as spreadsheets save them, and the invitations that come of them."""

import base64
import csv
import re

import pytest

from gammond.model.refusals import Refusal
from gammond.moderation.member_list import read_people
from tests.support.console import as_browser, page
from tests.support.notifications import all_sent, mail_server
from tests.support.pictures import as_argument
from tests.support.raw import eventually
from tests.support.server import PASSWORD
from tests.support.staff import appoint, operator, session

CLEAN = "Name,Email\nZoë One,one@example.org\nPlayer Two,two@example.org\nNo Address,\n"
PEOPLE = [("Zoë One", "one@example.org"), ("Player Two", "two@example.org"), ("No Address", "")]


@pytest.mark.parametrize(
    "file",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"sep=;\n{CLEAN}".replace(",", ";").encode("cp1252"),
        f"Members,\nSpring,\n,\n{CLEAN},\n\n{CLEAN.partition('No Address')[0]}".encode(),
        CLEAN.replace(",", " , ").replace("Email", "E-MAIL ADDRESS").encode(),
        f"{CLEAN}-----,\nTotal: 3,\n".encode(),
        CLEAN.partition("\n")[2].encode(),
        "Nr;E-Mail;Name;Vorname;Notiz\n1;mailto:one@example.org;One;Zoë;a, b\n"
        '2;two@example.org;Two;Player;"two\nlines"\n3;-;Address;No\n4;ONE@example.org\n'.encode(),
    ],
)
def test_however_it_was_saved(file):
    assert read_people(file) == PEOPLE


def test_either_column_is_enough():
    assert read_people(b'Name\n"One, Player"\nTwo\n') == [("One, Player", ""), ("Two", "")]
    assert read_people(b"one@example.org\nTwo <two@example.org>\n") == [
        ("", "one@example.org"),
        ("Two", "two@example.org"),
    ]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b"", "lists nobody"),
        (b"Name,Email\n", "lists nobody"),
        (b"One\nTwo\n", "lists nobody"),
        (b"PK\x03\x04 a workbook", "save it as CSV"),
        (b"Name,Email\n\nOne,one@example\n", "Row 3: 'one@example' is not one"),
        (b'Email\n"a@example.org\nBcc: b@example.org"\n', "Row 2: "),
        (b"Name,Reach at\nOne,one@example.org\n", "Row 2: 'one@example.org' is not in a column"),
        (b'Name,Email\n"One,one@example.org\nTwo,two@example.org\n', "Row 2: "),
        (b"Name\n" + b"One\n" * 501, "at most 500 people"),
        (b"Name\n" + b" " * 600_000, "at most 512 KiB"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_bad_file_is_refused_with_its_cause(file, message):
    with pytest.raises(Refusal) as refused:
        read_people(file)
    assert message in str(refused.value)


async def join(server, name, code):
    return await session(server, action="register", name=name, password=PASSWORD, code=code)


async def test_without_mail_the_console_gives_links_to_hand_out(server):
    root = await appoint(server, "root")
    await operator(server, "registration", mode="invitation")

    async def upload(text):
        files = {"file": ("list.csv", text.encode())}
        headers = as_browser(server, root) | {"Accept": "text/html"}
        return await server.http.post("/admin/invitations/list", files=files, headers=headers)

    refused = await upload(CLEAN + "Four,four@\n")
    assert (refused.status_code, "Row 5: " in refused.text) == (400, True)
    assert (await operator(server, "invitecodes")).data["codes"] == []

    shown = await upload(CLEAN + "=<b>,\n")
    assert "=&lt;b&gt;" in shown.text
    download = base64.b64decode(re.search('base64,([^"]+)', shown.text)[1]).decode("utf-8-sig")
    _, *rows = csv.reader(download.splitlines())
    assert [(name, email) for name, email, _ in rows] == [*PEOPLE, ("'=<b>", "")]
    first, second, *_ = (link.removeprefix(f"{server.url}/#join=") for *_, link in rows)
    assert await join(server, "one", first) == "ok"
    assert await join(server, "two", first) == "bad_invitation_code"
    assert await join(server, "two", second) == "ok"
    entry = (await operator(server, "audit")).data["entries"][0]
    assert (entry["actor"], entry["action"]) == ("root", "invitelist")
    assert "Links to hand out: 4." in entry["detail"]


async def test_mails_outlast_a_refusal_and_a_restart(start_server, database_url):
    async with mail_server() as mails:
        settings = {"database_url": database_url, "smtp_url": mails.url, "site_name": "Tavla"}
        server = await start_server(**settings)
        root = await appoint(server, "root")
        await mails.confirm(root)
        await operator(server, "registration", mode="invitation")
        mails.refused.add("two@example.org")

        answer = await root.ask(
            "invitelist", file=as_argument(f"{CLEAN}Me,ROOT@example.org".encode())
        )
        assert answer["mailed"] == ["one@example.org", "two@example.org"]
        assert [each["name"] for each in answer["links"]] == ["No Address"]
        assert answer["known"] == ["ROOT@example.org"]
        first = await mails.next()
        assert (first["To"], first["Subject"]) == ("one@example.org", "You are invited to Tavla")
        await eventually(lambda: server.parts.notifying._tallies["mail"].counts.failed)
        assert "two@example.org" in await page(server, root, "/admin/invitations/list")
        again = await root.ask("invitelist", file=as_argument(b"two@example.org"))
        assert (again["mailed"], again["known"]) == ([], ["two@example.org"])

        await server.stop()
        mails.refused.clear()
        server = await start_server(**settings)
        second = await mails.next()
        await all_sent(server)

    assert len((await operator(server, "invitecodes")).data["codes"]) == 3
    assert (await operator(server, "unsentinvites")).data["addresses"] == []
    for name, mail in (("one", first), ("two", second)):
        assert await join(server, name, re.search(r"#join=(\S+)", mail.get_content())[1]) == "ok"
