"""Listing who is logged in."""


async def test_who_pages_through_the_names_with_a_prefix(server):
    for name in ("al", "Bo", "bob", "BOBBY", "bu"):
        client = await server.register(name)

    async def page(**fields):
        reply = await client.ask("who", prefix="bO", limit=2, **fields)
        return [player["name"] for player in reply["players"]], reply["next"]

    assert await page() == (["Bo", "bob"], "bob")
    assert await page(after="Bo") == (["bob", "BOBBY"], "BOBBY")
    assert await page(after="bob") == (["BOBBY"], None)


async def test_a_server_without_bots_lists_none(server):
    assert (await (await server.connect()).ask("bots"))["bots"] == []
