"""Who gets into the console, and how its forms become orders."""

from tests.support.console import as_browser, page, submit
from tests.support.server import PASSWORD
from tests.support.staff import appoint, audit_trail, operator


async def test_a_form_is_an_order_whose_answer_the_next_page_shows(server):
    root = await appoint(server, "root")
    headers = as_browser(server, root)
    fields = {"text": "Club night\r\n<b>Friday</b>", "back": "/admin/server"}

    sent = await server.http.post("/admin/orders/setmotd", data=fields, headers=headers)
    headers["Cookie"] += f"; gammond_answer={sent.cookies['gammond_answer']}"
    shown = await server.http.get(sent.headers["location"], headers=headers)

    assert "The message of the day is set." in shown.text
    assert "Club night\n&lt;b&gt;Friday" in shown.text
    assert "Max-Age=0" in shown.headers["set-cookie"]
    assert (await audit_trail(server))[-1] == ("root", "setmotd", None)


async def test_a_form_leads_back_only_into_the_console(server):
    headers = as_browser(server, await appoint(server, "root"))
    fields = {"back": "//example.org/admin"}
    sent = await server.http.post("/admin/orders/staff", data=fields, headers=headers)
    assert sent.headers["location"] == "/admin"


async def test_the_role_is_read_on_each_request(server):
    root = await appoint(server, "root")
    assert "Message of the day" in await page(server, root, "/admin/server")
    assert await submit(server, root, "delete", name="root") == "forbidden"
    await operator(server, "grant", name="root", role="moderator")
    assert await submit(server, root, "announce", text="Hello") == "forbidden"
    await operator(server, "revoke", name="root")
    assert await submit(server, root, "staff") == "forbidden"


async def test_roles_and_resets_ask_for_the_password_again(server):
    root = await appoint(server, "root")
    await server.register("bob")
    for order in ("grant", "revoke", "reset"):
        assert await submit(server, root, order, name="bob") == "wrong_password"
        assert (await audit_trail(server))[-1] != ("root", order, "bob")
        assert await submit(server, root, order, name="bob", password=PASSWORD) == "ok"
        assert (await audit_trail(server))[-1] == ("root", order, "bob")
