"""The console, as a browser with no scripts uses it."""

from html import unescape


def as_browser(server, client):
    return {"Cookie": f"gammond_token={client.token}", "Origin": server.url}


async def page(server, client, path):
    """The text of a page that must open."""
    response = await server.http.get(path, headers=as_browser(server, client))
    assert response.status_code == 200, response.text
    return unescape(response.text)


async def submit(server, client, order, /, **fields):
    """Send an order's form. Returns the error's code, or "ok"."""
    headers = as_browser(server, client)
    response = await server.http.post(f"/admin/orders/{order}", data=fields, headers=headers)
    server.http.cookies.clear()
    return "ok" if response.status_code == 303 else response.json()["code"]
