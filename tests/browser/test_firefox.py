"""A short run in Debian's Firefox, which Playwright cannot drive."""

import asyncio
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support import expected_conditions as conditions
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browser import plays_heard
from tests.support.json_client import PATIENCE_SECONDS
from tests.support.programs import require_program

_NOTE_ERRORS = """window.errors = [];
    addEventListener("error", ({message}) => errors.push(message));
    addEventListener("unhandledrejection", ({reason}) => errors.push(`${reason}`));"""


@pytest.fixture
def firefox():
    options = FirefoxOptions()
    options.binary_location = str(Path(require_program("firefox-esr")).resolve())
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)  # it has no business beyond loopback
    options.set_preference("ui.prefersReducedMotion", 1)
    with Firefox(options, FirefoxService(require_program("geckodriver"))) as driver:
        yield driver


def shown(driver, xpath):
    wait = WebDriverWait(driver, PATIENCE_SECONDS, poll_frequency=0.1)
    return wait.until(conditions.visibility_of_element_located((By.XPATH, xpath)))


def press(driver, label):
    shown(driver, f"//button[.='{label}' and not(@disabled or @aria-disabled)]").click()


async def test_a_guest_plays_by_mouse_and_keyboard(server, firefox, rolls):
    def sit_down():
        firefox.get(server.url)
        firefox.execute_script(_NOTE_ERRORS)
        shown(firefox, "(//*[@id='offers']//button)[last()]").click()

    def play():
        shown(firefox, "//button[.='Swap dice']")
        start, end = (shown(firefox, f"//*[@id='board']//*[.='{n}']") for n in (8, 5))
        ActionChains(firefox).drag_and_drop(start, end).perform()
        shown(firefox, "//button[.='Undo']")
        ActionChains(firefox).send_keys("1", Keys.ENTER).perform()

    def win():
        press(firefox, "Accept")
        shown(firefox, "//h2[.='You win the match']")
        assert firefox.switch_to.active_element.get_attribute("id") == "result"
        assert firefox.execute_script("return errors") == []
        shown(firefox, "//a[.='Review']").click()
        shown(firefox, "//*[contains(@class, 'diagram')]//*[@class='frame']")

    rolls += [(3, 1), (3, 1)]
    bob = await server.register("bob")
    await bob.ask("seek", length=1, rated=False)
    await asyncio.to_thread(sit_down)
    await bob.until(lambda: bob.state)
    if "move" in bob.allowed:
        await bob.ask("move", notation="8/5 6/5")
    await asyncio.to_thread(play)
    mine = await bob.until(lambda: [play for play in plays_heard(bob) if play["seat"] != bob.seat])
    assert mine[0]["steps"] == [[8, 5], [8, 7]]
    await bob.ask("resign")
    await asyncio.to_thread(win)
