from gammond.club.events import LobbyNews, LoggedIn
from gammond.club.member import Arrival


class Ear:
    def __init__(self):
        self.logins, self.statuses = [], []

    def send(self, event):
        if isinstance(event, LobbyNews):
            self.logins += [item.name for item in event.items if isinstance(item, LoggedIn)]
            self.statuses += [status.name for status in event.statuses]

    def dismiss(self, why, text=""):
        pass


async def test_in_a_wave_of_logins_each_hears_once_of_all_who_came_later(server, monkeypatch):
    monkeypatch.setattr("gammond.club.news._PAGE", 4)
    monkeypatch.setattr("gammond.club.news._GATHERING_SECONDS", 0.3)
    club, ears = server.club, {}
    witness = await server.register("witness")
    await witness.ask("subscribe")
    for account in [await club.accounts.new_guest("127.0.0.1") for _ in range(15)]:
        ears[account.name] = Ear()
        await club.door.enter(account, ears[account.name], Arrival())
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
