"""One account in several tabs, and on several devices."""

from playwright.async_api import expect

from tests.support.browser import button, enter_play, plays_heard, register
from tests.support.json_play import act


async def test_two_devices_show_one_match_and_either_may_move(server, page, open_page, rolls):
    rolls += [(1, 3), (2, 1), (4, 2)]
    await register(page, server, "alice")
    phone = await open_page(storage_state=await page.context.storage_state())
    late, slow = [], ['"type":"nonce"', '"type":"move"']

    def relay(link):
        """The phone's nonces and plays are slow, so that they lose every race."""
        to_server = link.connect_to_server()

        def send(message):
            if any(kind in message for kind in slow):
                late.append(lambda: to_server.send(message))
            else:
                to_server.send(message)

        link.on_message(send)

    await phone.route_web_socket("**/ws", relay)
    await phone.goto(server.url)
    await expect(phone.locator("#account")).to_have_text("alice")
    bob = await server.register("bob")
    await bob.ask("invite", name="alice", length=1)
    await button(page, "Accept").click()

    for device in (phone, page):
        await enter_play(device)
    for device in (phone, page):
        await button(device, "Confirm").click()
    await bob.until(lambda: plays_heard(bob))
    slow.clear()
    for send in late:
        send()

    await act(bob)
    await enter_play(phone)
    await button(phone, "Confirm").click()
    await bob.until(lambda: len(plays_heard(bob)) == 3)
    for device in (phone, page):
        plays = device.get_by_role("log", name="Table chat").get_by_role("img")
        await expect(plays).to_have_count(3)
        assert await device.locator(".toast").count() == 0
