"""Notifications in the browser: the switches, the links in mails, and the service worker."""

import json

import pytest
from playwright.async_api import expect

from tests.support.browser import UPRIGHT, accessibility_violations, button, overflow, register
from tests.support.notifications import mail_server, push_service, settings_for
from tests.support.raw import eventually
from tests.support.server import PASSWORD

# Chromium would subscribe at its maker's service, so it is handed the test's own subscription.
OWN_SUBSCRIPTION = """
const given = %s;
const unsubscribe = async () => localStorage.clear();
const subscription = { ...given, toJSON: () => given, unsubscribe };
PushManager.prototype.subscribe = async () => (localStorage.subscribed = 1) && subscription;
PushManager.prototype.getSubscription = async () => (localStorage.subscribed ? subscription : null);
"""
SHOWN = """async () => {
    const registration = await navigator.serviceWorker.ready;
    await new Promise((resolve) => setTimeout(resolve, 300));
    const [shown] = await registration.getNotifications();
    return shown && [shown.title, shown.body, shown.data];
}"""


@pytest.fixture
async def site(start_server):
    async with mail_server() as mails, push_service() as pushes:
        yield await start_server(**settings_for(mails, pushes)), mails, pushes


async def open_notifications(page):
    await button(page, "alice").click()
    await button(page, "Notifications").click()
    await page.get_by_role("dialog", name="Notifications").wait_for()


async def test_mail_from_the_first_address_to_a_new_password(site, open_page):
    (server, mails, _), page = site, await open_page(viewport=UPRIGHT)
    await register(page, server, "alice")
    await open_notifications(page)
    await page.get_by_label("It is my turn").uncheck()
    await button(page, "Add an email address").click()
    await page.get_by_role("textbox", name="Email address").fill("alice@example.org")
    await page.get_by_label("Your password").fill(PASSWORD)
    await button(page, "Mail me a link").click()
    await expect(page.get_by_role("dialog")).to_contain_text("To confirm alice@example.org")

    await page.goto(await mails.link())
    await button(page, "Confirm").click()
    await page.get_by_role("link", name="Back to the lobby").click()
    await open_notifications(page)
    await expect(page.get_by_label("By email to alice@example.org")).to_be_checked()
    await expect(page.get_by_label("It is my turn")).not_to_be_checked()
    assert await accessibility_violations(page) == []
    assert (await overflow(page))[0] == 0

    other = await open_page()
    await other.goto(f"{server.url}/#login")
    await button(other, "Lost password").click()
    await button(other, "Reset by email").click()
    await other.get_by_label("Email address").fill("alice@example.org")
    await button(other, "Mail me a link").click()
    await other.goto(await mails.link())
    await other.get_by_label("New password").fill("a-new-password")
    await button(other, "Set the password").click()
    await expect(other.locator("#account")).to_have_text("alice")


async def test_a_push_reaches_the_screen_until_the_player_logs_out(site, open_page):
    (server, _, pushes), page = site, await open_page(permissions=["notifications"])
    device, bob = pushes.new_device(), await server.register("bob")
    device.server_key = (await bob.ask("notifications"))["push_key"]
    await page.add_init_script(OWN_SUBSCRIPTION % json.dumps(device.subscription))
    await register(page, server, "alice")
    tools = await page.context.new_cdp_session(page)
    problems = (await tools.send("Page.getInstallabilityErrors"))["installabilityErrors"]
    assert {each["errorId"] for each in problems} <= {"in-incognito"}
    await open_notifications(page)
    await page.get_by_label("On this device").check()
    await until_devices(page, server, 1)

    await page.goto(f"{server.url}/learn")
    await eventually(lambda: not server.session_of("alice"))
    await bob.ask("message", name="alice", text="hello")
    await tools.send("ServiceWorker.enable")
    pushed = {"origin": server.url, "registrationId": "0", "data": json.dumps(await device.next())}
    shown = None
    while not shown:  # chromium drops a push that is injected before its worker is known to it
        await tools.send("ServiceWorker.deliverPushMessage", pushed)
        shown = await page.evaluate(SHOWN)
    assert shown == ["gammond", "bob has left you a message.", "/"]

    await page.goto(server.url)
    await button(page, "alice").click()
    await button(page, "Log out").click()
    await button(page, "Log in").wait_for()
    assert (await (await server.login("alice")).ask("notifications"))["devices"] == 0


async def until_devices(page, server, count):
    export = f"{server.url}/api/v1/account/export"
    while len((await (await page.request.get(export)).json())["notification_channels"]) != count:
        continue
