"""Pages in Debian's chromium."""

import pytest
from playwright.async_api import async_playwright, expect

from gammond.engine.availability import unavailable_reason
from gammond.rules import dice
from tests.support.browser import DESKTOP
from tests.support.json_client import PATIENCE_SECONDS
from tests.support.programs import require_program

NO_ADDRESS_BAR = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"
"""Even headless, chromium would spend a second on each window's address bar."""

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture
async def open_page():
    """Opens blank pages that share no cookies: `await open_page(viewport=UPRIGHT)`.

    The test fails if a script throws, or if the Content-Security-Policy blocks anything.
    """
    chromium = require_program("chromium")
    problems = []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            problems.append(message.text)

    def note_error(thrown):
        problems.append(thrown.error.stack or thrown.error.message)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=[NO_ADDRESS_BAR])

        async def new_page(**options):
            usual = {"viewport": DESKTOP, "reduced_motion": "reduce"}
            context = await browser.new_context(**usual | options)
            context.on("weberror", note_error)
            context.on("console", note_violation)
            return await context.new_page()

        yield new_page
        await browser.close()
    assert problems == []


@pytest.fixture
def rolls(monkeypatch):
    """The next rolls of a server in this process. An opening roll is by seat; bob's is first."""
    waiting, rolled, fair = [], {}, dice.roll

    def roll(seed, index, nonces):
        key = seed, index
        if key not in rolled:
            rolled[key] = waiting.pop(0) if waiting else fair(seed, index, nonces)
        return rolled[key]

    monkeypatch.setattr(dice, "roll", roll)
    return waiting


@pytest.fixture
async def server_with_bots(start_server):
    if reason := unavailable_reason():
        pytest.skip(reason)
    return await start_server(no_bots=False)


@pytest.fixture
async def page(open_page):
    return await open_page()
