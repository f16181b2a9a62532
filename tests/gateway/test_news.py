import asyncio

from gammond.model.events import LobbyNews, LoggedIn
from gammond.model.views import Arrival


class Ear:
    closed = None

    def __init__(self):
        self.logins, self.statuses = [], []

    def send(self, event):
        if isinstance(event, LobbyNews):
            self.logins += [item.name for item in event.items if isinstance(item, LoggedIn)]
            self.statuses += [status.name for status in event.statuses]

    def dismiss(self, why, text=""):
        pass


async def test_in_a_wave_of_logins_each_hears_once_of_all_who_came_later(server, monkeypatch):
    monkeypatch.setattr("gammond.gateway.news._PAGE", 4)
    monkeypatch.setattr("gammond.gateway.news._GATHERING_SECONDS", 0.3)
    parts, ears = server.parts, {}
    witness = await server.register("witness")
    await witness.ask("subscribe")
    for account in [await parts.login.new_guest("127.0.0.1") for _ in range(15)]:
        ears[account.name] = Ear()
        await parts.sessions.open(account, ears[account.name], Arrival())
    names = list(ears)
    last = await server.register("last")
    await last.ask("shout", text="All here?")
    await witness.expect("chat", text="All here?")
    await witness.ask("shout", text="Yes.")
    await last.expect("chat", text="Yes.")

    for index, name in enumerate(names):
        assert ears[name].logins == [*names[index + 1 :], "last"]
        assert name not in ears[name].statuses
        assert all(ears[name].statuses.count(later) == 1 for later in names[index + 1 :])


async def test_the_news_goes_on_after_an_exception(server):
    alice, bob = await server.register("alice"), await server.register("bob")
    failed = asyncio.Event()

    async def fail_once(edition):
        del server.parts.news._publish
        failed.set()
        raise ZeroDivisionError

    server.parts.news._publish = fail_once
    await alice.ask("shout", text="Anyone?")
    await failed.wait()
    await alice.ask("shout", text="Anyone now?")
    await bob.expect("chat", text="Anyone now?")
