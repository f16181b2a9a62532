"""Reading the people out of a list of members, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from anyascii import anyascii

from gammond.accounts.accounts import check_email
from gammond.formats.reading.charsets import decode
from gammond.formats.reading.transcript import MatchFileError
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable

MOST_PEOPLE = 500
MOST_BYTES = 512 * 1024

_LONGEST_NAME = 80
_LONGEST_HEADING = 60
_DELIMITERS = ",;\t|"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Headings are compared as lower-case ASCII letters.
_ADDRESS_HEADING = re.compile(
    r"(your|contact|primary|member|adresse|adres)?(e?mail|courriel|correo|eposta)"
    r"(address|adresse|adres|adresi|electronico|value)?s?"
)
_NAME_HEADINGS = (
    re.compile(r"(first|given|fore|vor)name|prenom|nombre|voornaam|nome|ad"),
    re.compile(r"(full|your|member|player|display)?names?|member|player|naam|nom|isim|adsoyad"),
    re.compile(r"(last|family|sur|nach)name|apellidos?|achternaam|cognome|soyad"),
)
"""In the order in which they make up a name."""
_NO_VALUE = re.compile(r"\W*|#?n/a|none|null", re.IGNORECASE)
_TOTAL = re.compile(r"(grand |sub)?totals?\b[\W\d]*", re.IGNORECASE)
_NAME_AND_ADDRESS = re.compile(r"([^<>]*)<([^<>]*)>")

Row: TypeAlias = tuple[int, Sequence[str]]
"""With its number, as the spreadsheet shows it."""


class Person(NamedTuple):
    """With a name, an address, or both."""

    name: str
    address: str


class _Columns(NamedTuple):
    names: Sequence[int]
    address: int | None


def read_people(file: bytes) -> list[Person]:
    """Each address once. One bad row refuses the whole file, so that it can be sent again.

    >>> read_people(b"Members\\n\\nSurname;First name;E-mail\\nOne;Player;one@example.org\\n")
    [Person(name='Player One', address='one@example.org')]
    """
    columns, rows = _table(_text_of(file))
    people: dict[str | int, Person] = {}
    for number, cells in rows:
        person = _person(number, cells, columns)
        if any(person):
            people.setdefault(person.address.lower() or number, person)
        if len(people) > MOST_PEOPLE:
            raise Refusal(Reason.LIST_TOO_LONG, number=MOST_PEOPLE)
    if not people:
        raise Refusal(Reason.NOBODY_LISTED)
    return list(people.values())


def _text_of(file: bytes) -> str:
    if file.startswith(_WORKBOOK_STARTS):
        raise Refusal(Reason.NOT_CSV)
    if len(file) > MOST_BYTES:
        raise Refusal(Reason.LIST_TOO_LARGE, number=MOST_BYTES // 1024)
    try:
        return decode(file)
    except MatchFileError as error:
        raise Refusal(Reason.BAD_FILE, str(error)) from None


def _table(text: str) -> tuple[_Columns, list[Row]]:
    """The delimiter is the one under which the headings, or else the addresses, stand alone."""
    tables = [_rows(text, delimiter) for delimiter in _DELIMITERS]
    if headed := [found for rows in tables if (found := _below_headings(rows))]:
        return max(headed, key=lambda found: _weight(found[0]))
    for rows in tables:
        addresses = (at for _, cells in rows[:1] for at, cell in enumerate(cells) if _is_one(cell))
        if (address := next(addresses, None)) is not None:
            return _Columns([0] if address else [1], address), rows
    raise Refusal(Reason.NOBODY_LISTED)


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [[printable(cell) for cell in cells] for cells in reader]
    except csv.Error:
        raise Refusal(Reason.NOT_CSV) from None
    return [(number, cells) for number, cells in enumerate(rows, 1) if any(cells)]


def _below_headings(rows: list[Row]) -> tuple[_Columns, list[Row]] | None:
    """A title may stand above them, but no person."""
    found = []
    for at, (_, cells) in enumerate(rows[:20]):
        if any(map(_is_one, cells)):
            break
        if _weight(columns := _columns(cells)):
            found.append((columns, rows[at + 1 :]))
    return max(found, key=lambda each: _weight(each[0]), default=None)


def _weight(columns: _Columns) -> int:
    return len(columns.names) + 2 * (columns.address is not None)


def _columns(cells: Sequence[str]) -> _Columns:
    plain = (anyascii(cell[:_LONGEST_HEADING]).lower().partition("(")[0] for cell in cells)
    headings = [re.sub("[^a-z]", "", each) for each in plain]

    def first(kind: re.Pattern[str]) -> int | None:
        return next((at for at, heading in enumerate(headings) if kind.fullmatch(heading)), None)

    given, whole, family = map(first, _NAME_HEADINGS)
    # Beside a given name alone, "Name" is the family's.
    parts = (given, family) if given is not None and family is not None else (given, whole, family)
    return _Columns([at for at in parts if at is not None], first(_ADDRESS_HEADING))


def _person(number: int, cells: Sequence[str], columns: _Columns) -> Person:
    if _weight(columns) > 1 and _columns(cells) == columns:  # the headings of a second page
        return Person("", "")
    row = dict(enumerate(cells))
    name = " ".join(" ".join(row.get(at, "") for at in columns.names).split())
    cell = "" if columns.address is None else row.get(columns.address, "")
    if _NO_VALUE.fullmatch(cell):
        # An unknown heading, or a quotation mark that is never closed, must not hide an address.
        if stray := name if "@" in name else next(filter(_is_one, cells), None):
            raise Refusal(Reason.STRAY_ADDRESS, stray[:_LONGEST_NAME], number)
        is_nobody = _NO_VALUE.fullmatch(name) or _TOTAL.fullmatch(name)
        return Person("" if is_nobody else name[:_LONGEST_NAME], "")
    if not _is_one(cell):
        raise Refusal(Reason.BAD_LIST_ADDRESS, cell[:_LONGEST_NAME], number)
    beside, address = _split(cell)
    return Person((name or beside)[:_LONGEST_NAME], address)


def _split(cell: str) -> tuple[str, str]:
    """A cell may be `Name <address>`, or a `mailto:` link."""
    both = _NAME_AND_ADDRESS.fullmatch(cell)
    name, address = both.groups() if both else ("", cell)
    return name.strip(' "'), address.strip(" '").removeprefix("mailto:")


def _is_one(cell: str) -> bool:
    """Whether the cell holds one address."""
    name, address = _split(cell)
    try:
        check_email(address)
    except Refusal:
        return False
    return "@" not in name
