"""Staff for a server in the test's own event loop, and visitors from chosen addresses."""

from tests.support.server import PASSWORD

BEHIND_PROXY = {"trusted_networks": "", "trusted_proxies": "127.0.0.1"}
"""Settings under which a client on loopback can claim an address with `coming_from`."""


def coming_from(address):
    return {"X-Forwarded-For": address}


def bearer(client):
    return {"Authorization": f"Bearer {client.token}"}


async def operator(server, order, /, **arguments):
    """Give an order as `gammond user` does, without its process."""
    answer = await server.parts.staff.give(order, None, arguments)
    await server.delivered()
    return answer


async def appoint(server, name, role="administrator"):
    """A JSON client with a new account that has the role."""
    client = await server.register(name)
    await operator(server, "grant", name=name, role=role)
    await client.expect("notice", topic="moderation")
    return client


async def register_from(server, name, address):
    client = await server.connect(additional_headers=coming_from(address))
    await client.enter("register", name=name, password=PASSWORD)
    return client


async def session(server, address="127.0.0.1", **fields):
    """Log in, register or recover over HTTP. Returns the error's code, or "ok"."""
    response = await server.http.post("/api/v1/session", json=fields, headers=coming_from(address))
    server.http.cookies.clear()
    return "ok" if response.is_success else response.json()["code"]


async def audit_trail(server):
    """Oldest first, as (actor, action, subject)."""
    entries = (await operator(server, "audit")).data["entries"]
    return [(each["actor"], each["action"], each["subject"]) for each in reversed(entries)]
