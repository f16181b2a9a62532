"""Filling a Postgres database with years of play, in SQL so that it takes little time.

Summaries are made up, and only the matches with journals agree with theirs, so the database is
good for timing and for nothing else.
"""

import json
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import asyncpg

from gammond.formats.journal import FORMAT_VERSION, encode_action, encode_terms
from gammond.rules import actions
from gammond.rules.game import Phase
from gammond.rules.match import Match, apply
from gammond.rules.plays import legal_plays
from gammond.rules.terms import Terms
from gammond.store.database import Database
from gammond.store.schema import upgrade

FIRST_DAY, DAYS = "2021-01-01", 1461
BUSY_SHARE = 20
"""Player 1 plays one match in this many, as a house bot would."""
_TERMS = Terms(3, rated=True)
_JOURNAL_KINDS = 20

# A player's name spells their id in letters; see `name_of`.
_USERS = """
INSERT INTO users (id, name, name_key, kind, role, is_bot, preferences, rating, experience,
                   wins, losses, abandoned, created_at)
SELECT n, name, name, 'registered', 'player', n = 1, '{{}}', 1200 + random() * 600,
       floor(random() * 120), 10, 10, 0, '{first_day}'
FROM generate_series(1, {players}) n,
     concat('p_', translate(n::text, '0123456789', 'abcdefghij')) name
"""
_MATCHES = """
INSERT INTO matches (id, format_version, terms, first_o, player0_id, player1_id, status,
                     score0, score1, winner, ending, started_at, changed_at)
SELECT n, {version}, '{terms}', 0, first, 2 + (first + gap) % ({players} - 1), 'finished',
       3 - 2 * winner, 1 + 2 * winner, winner, 'borne_off', at, at
FROM (
    SELECT n, (random() < 0.5)::int AS winner, floor(random() * ({players} - 3))::int AS gap,
           CASE WHEN n % {busy_share} = 0 THEN 1
                ELSE 2 + floor(random() * ({players} - 1))::int END AS first,
           '{first_day}'::timestamptz + interval '{days} days' * n / {matches} AS at
    FROM generate_series(1, {matches}) n
) drawn
"""
_SEATS = """
INSERT INTO seats (user_id, match_id, opponent_id, result, started_at)
SELECT player, id, opponent, CASE WHEN winner = seat THEN 'won' ELSE 'lost' END, started_at
FROM matches,
     LATERAL (VALUES (0, player0_id, player1_id), (1, player1_id, player0_id))
         s (seat, player, opponent)
"""
_RATING_CHANGES = """
INSERT INTO rating_changes (user_id, match_id, reason, rating_before, rating_after,
                            experience_before, experience_after, at)
SELECT user_id, match_id, 'result', 1500, CASE WHEN result = 'won' THEN 1503 ELSE 1497 END, 0, 3,
       started_at
FROM seats
"""
_JOURNALS = """
INSERT INTO journal (match_id, number, kind, seat, detail, at_ms, charged_ms)
SELECT n, number, kind, seat, detail, 0, 0
FROM generate_series({matches} - {journals} + 1, {matches}) n,
     LATERAL (SELECT * FROM examples WHERE example = n % {kinds} ORDER BY number) chosen
"""
_PERFORMANCES = """
INSERT INTO performances (user_id, match_id, loss, decisions)
SELECT user_id, match_id, random(), 60 FROM seats WHERE match_id > {matches} - {journals}
"""
_TABLES = "users", "matches", "seats", "rating_changes", "journal", "performances"
_CONSTRAINTS = """
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
       format('ALTER TABLE %s ADD CONSTRAINT %I %s %s', conrelid::regclass, conname,
              pg_get_constraintdef(oid), 'NOT VALID')
FROM pg_constraint WHERE contype = 'f' AND conrelid::regclass::text = ANY($1)
UNION ALL
SELECT format('DROP INDEX %I', indexname), indexdef
FROM pg_indexes WHERE tablename = ANY($1) AND indexname LIKE 'ix%'
"""


class Size(NamedTuple):
    players: int = 100_000
    matches: int = 1_000_000
    journals: int = 10_000
    """The newest matches have them, and count as analysed."""

    def divided_by(self, divisor: int) -> "Size":
        return Size(*(count // divisor for count in self))


def name_of(user_id: int) -> str:
    return "p_" + str(user_id).translate(str.maketrans("0123456789", "abcdefghij"))


async def seed(url: str, size: Size) -> None:
    """Migrate the empty database at `url` and fill it, the same way each time."""
    database = Database(url)
    async with database.transaction() as migrating:
        await migrating.run_sync(upgrade)
    await database.close()
    connection = await asyncpg.connect(url)
    try:
        await _fill(connection, size)
    finally:
        await connection.close()


async def _fill(connection: asyncpg.Connection, size: Size) -> None:
    await connection.execute("SELECT setseed(0.5); SET maintenance_work_mem = '256MB'")
    await _add_example_journals(connection)
    # Checking keys and updating indexes row by row would take most of the time.
    lifted = await connection.fetch(_CONSTRAINTS, _TABLES)
    for drop, _ in lifted:
        await connection.execute(drop)
    values = size._asdict() | {
        "first_day": FIRST_DAY,
        "days": DAYS,
        "busy_share": BUSY_SHARE,
        "kinds": _JOURNAL_KINDS,
        "version": FORMAT_VERSION,
        "terms": json.dumps(encode_terms(_TERMS)),
    }
    for statement in (_USERS, _MATCHES, _SEATS, _RATING_CHANGES, _JOURNALS, _PERFORMANCES):
        await connection.execute(statement.format(**values))
    for _, restore in lifted:
        await connection.execute(restore)
    for table, count in (("users", size.players), ("matches", size.matches)):
        await connection.execute(
            "SELECT setval(pg_get_serial_sequence($1, 'id'), $2)", table, count
        )
    await connection.execute("VACUUM ANALYZE")
    await connection.execute("CHECKPOINT")


async def _add_example_journals(connection: asyncpg.Connection) -> None:
    rows = [
        (example, number, *encode_action(action))
        for example in range(_JOURNAL_KINDS)
        for number, action in enumerate(random_actions(Random(example), _TERMS), 1)
    ]
    await connection.execute(
        "CREATE TEMPORARY TABLE examples (example int, number int, kind text, seat smallint,"
        " detail text, PRIMARY KEY (example, number))"
    )
    await connection.copy_records_to_table("examples", records=rows)


def random_actions(chance: Random, terms: Terms) -> Iterator[actions.Action]:
    match = Match.start(terms)
    while match.outcome is None:
        game, dice = match.game_in_play, (chance.randint(1, 6), chance.randint(1, 6))
        action: actions.Action
        if game is None:
            action = actions.StartGame(chance.randbytes(32).hex())
        elif game.phase is Phase.OPENING:
            action = actions.OpeningRoll(dice)
        elif game.dice is None:
            action = actions.Roll(game.turn, dice)
        else:
            plays = legal_plays(game.position(game.turn), game.dice)
            action = actions.Move(game.turn, chance.choice(list(plays.values())))
        match = apply(match, action)
        yield action
