"""A walk over the screens in a pseudo-language: any Latin word has bypassed the catalogue."""

import re

import pytest
from playwright.async_api import expect

from gammond.web.console import SECTIONS
from tests.support.browser import UPRIGHT, button, overflow
from tests.support.engine import needs_engine
from tests.support.languages import pseudo
from tests.support.practice import import_blunders
from tests.support.server import PASSWORD
from tests.support.short_matches import finished_match
from tests.support.staff import appoint, operator
from tests.support.tournaments import one_of_each_status

SCREENS = [
    ["/", "Play a bot"],
    ["/", "Find an opponent"],
    ["/", "Challenge a friend", "Get the link"],
    ["/", "#account button", "Notifications"],
    ["/", "#account button", "Change password"],
    ["/", "#account button", "Display name"],
    ["/", "#account button", "Recovery code"],
    ["/", "#account button", "Second factor"],
    ["/", "#account button", "Delete account"],
    ["/#player=bob", "Report"],
    ["/#player=bob", "Message"],
    ["/learn"],
    ["/learn/variants"],
    ["/language"],
    ["/players"],
    ["/players/alice"],
    ["/players/nobody"],
    ["/matches/{match}", "#verify"],
    ["/tournaments"],
    ["/tournaments/new"],
    ["/tournaments/1"],
    ["/tournaments/2"],
    ["/tournaments/3"],
    ["/nothing"],
]
"""An address, and what alice then presses: a button's English label, or a selector with `#`."""

STUDY_SCREENS = [
    ["/analysis", "Set up"],
    ["/players/bob"],
    ["/practice?kind=cube", "#cube button >> nth=-1", "Next card"],
    ["/daily"],
]

CONSOLE_SCREENS = [
    *([section.path] for section in SECTIONS),
    ["/admin/reports/1"],
    ["/admin/players/bob"],
    ["/admin/fair-play?name=bob"],
    ["/admin/invitations/list"],
]

SAME_IN_ANY_LANGUAGE = re.compile(
    r"alice|bob|nobody|gammond|json|API|UTC|XGID|Esc|Enter|bar[/:]|/off|(windows-|cp|gb|big)\d+"
    r"|MB|/about|/privacy|/rules"
)
TEXTS = """() => {
    const skipped = "script, noscript, pre, code, kbd, time, [translate=no]";
    const named = ["aria-label", "title", "placeholder", "alt"];
    return [...document.querySelectorAll("title, body *")]
        .filter((element) => !element.closest(skipped))
        .flatMap((element) => [
            ...named.map((name) => element.getAttribute(name) ?? ""),
            ...[...element.childNodes].map((node) => (node instanceof Text ? node.data : "")),
        ]);
}"""


async def untranslated(page):
    texts = await page.evaluate(TEXTS)
    latin = re.compile(r"[A-Za-z]{2}")
    return {text.strip() for text in texts if latin.search(SAME_IN_ANY_LANGUAGE.sub("", text))}


async def press(page, what):
    await (page.locator(what) if what[0] == "#" else button(page, pseudo(what)).last).click()


async def walk(page, server, screens, **values):
    found = set()
    for number, (address, *presses) in enumerate(screens):
        path, _, fragment = address.format(**values).partition("#")
        await page.goto(
            f"{server.url}{path}{'&' if '?' in path else '?'}screen={number}#{fragment}"
        )
        if path == "/":
            await expect(page.locator("#account")).to_contain_text("alice")
        for what in presses:
            found |= await untranslated(page)
            await press(page, what)
        await page.wait_for_load_state("networkidle")
        found |= await untranslated(page)
        assert (await overflow(page))[0] == 0, address
    return found


@pytest.mark.timeout(300)
async def test_no_text_bypasses_the_catalogue(add_language, server, open_page):
    add_language("fa")
    bob = await server.register("bob")
    alice = await server.register("alice")
    match = await finished_match(alice, bob)
    await one_of_each_status(server, alice, bob)
    page = await open_page(viewport=UPRIGHT, locale="fa-IR")
    await page.goto(server.url)
    await press(page, "Log in")
    await page.locator("dialog [name=name]").fill("alice")
    await page.locator("dialog [name=password]").fill("not the password")
    await press(page, "Log in")
    await expect(page.locator("dialog .error")).to_have_text(pseudo("Wrong name or password."))
    found = await untranslated(page)
    await page.locator("dialog [name=password]").fill(PASSWORD)
    await press(page, "Log in")
    await expect(page.locator("#account")).to_contain_text("alice")

    found |= await walk(page, server, SCREENS, match=match)

    await page.goto(server.url)
    await expect(page.locator("#account")).to_contain_text("alice")
    await bob.ask("invite", name="alice", length=3)
    await button(page, pseudo("Accept")).wait_for()
    found |= await untranslated(page)
    await press(page, "Accept")
    await press(page, "#resign")
    await button(page, pseudo("A single game")).wait_for()
    found |= await untranslated(page)
    await page.keyboard.press("Escape")
    await press(page, "#table-menu")
    await press(page, "Keys")
    found |= await untranslated(page)
    await page.keyboard.press("Escape")
    await expect(page.locator("html")).to_have_attribute("dir", "rtl")
    await expect(page.locator("#board .board")).to_have_css("direction", "ltr")
    await bob.ask("concede", match=bob.state["match"])
    await button(page, pseudo("Rematch")).wait_for()

    assert sorted(found | await untranslated(page)) == []


@pytest.mark.timeout(300)
async def test_no_text_of_the_console_bypasses_it(add_language, server, open_page):
    add_language("fa")
    alice, bob = await appoint(server, "alice"), await server.register("bob")
    await finished_match(alice, bob)
    await bob.ask("tell", name="alice", text="سلام")
    await alice.ask("report", name="bob", text="سلام")
    await alice.ask("note", name="bob", text="سلام")
    await operator(server, "ban", target="203.0.113.0/24", duration="1d")
    await operator(server, "invitecode")
    page = await open_page(viewport=UPRIGHT, locale="fa-IR")
    cookie = {"name": "gammond_token", "value": alice.token, "url": server.url}
    await page.context.add_cookies([cookie])
    assert sorted(await walk(page, server, CONSOLE_SCREENS)) == []


@needs_engine
@pytest.mark.timeout(300)
async def test_no_text_of_the_study_pages_bypasses_it(add_language, start_server, open_page):
    add_language("fa")
    server = await start_server(analyse_here=False)
    await server.register("bob")
    await import_blunders(server, "bob")
    page = await open_page(viewport=UPRIGHT, locale="fa-IR")
    login = {"name": "bob", "password": PASSWORD}
    assert (await page.request.post(f"{server.url}/api/v1/session", data=login)).ok
    assert sorted(await walk(page, server, STUDY_SCREENS)) == []
