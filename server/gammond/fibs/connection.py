"""One user of the text protocol."""

from gammond.club.club import Club
from gammond.club.events import Event
from gammond.connection import Connection, Refused, Wire
from gammond.rules.actions import Departure


class TextConnection(Connection[str]):
    def __init__(self, club: Club, wire: Wire, address: str) -> None:
        super().__init__(club, wire, address)

    def greet(self) -> None:
        self.write(b"login: ")

    def received(self, data: bytes) -> None:
        raise NotImplementedError

    async def handle(self, command: str) -> None:
        raise NotImplementedError

    def refuse(self, error: Refused, command: str | None) -> None:
        raise NotImplementedError

    def send(self, event: Event) -> None:
        raise NotImplementedError

    def say_goodbye(self, why: Departure, text: str) -> None:
        raise NotImplementedError
