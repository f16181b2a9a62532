import json
from dataclasses import replace

from gammond.formats.record import MatchRecord
from gammond.rules import actions
from gammond.rules.actions import Departure, Ending
from gammond.rules.journal import Automatic, Entry, MatchLog
from gammond.rules.terms import Terms, TimeControl
from tests.support.random_matches import PLAIN, random_match


def as_json(log, **options):
    return json.loads(MatchRecord.of(log, **options).model_dump_json())


def test_the_public_names_hold_the_match():
    log = random_match(2, Terms(3))
    match, record = log.final_state(), as_json(log)

    assert (record["players"], record["length"]) == (["alice", "bob"], 3)
    assert (record["score"], record["winner"]) == (
        list(match.score),
        log.players[match.outcome.winner],
    )
    assert [game["dice"]["seed"] for game in record["games"]] == [
        s.hex() for s in log.seeds.values()
    ]
    numbers = [action["number"] for game in record["games"] for action in game["actions"]]
    assert numbers == list(range(1, len(log.entries) + 1))


def test_tied_opening_rolls_are_listed_by_seat_with_the_nonces_of_their_moment():
    done = [
        actions.StartGame(),
        actions.OpeningRoll((2, 2)),
        actions.AddNonce(1, "n"),
        actions.OpeningRoll((1, 5)),
    ]

    record = as_json(MatchLog(("alice", "bob"), Terms(1), [Entry(action) for action in done]))

    assert record["games"][0]["dice"]["rolls"] == [
        {"dice": [2, 2], "nonces": ["", ""]},
        {"dice": [1, 5], "nonces": ["", "n"]},
    ]


def test_the_seed_of_a_game_in_play_is_withheld_even_if_the_log_has_it():
    log = random_match(2, Terms(1), habits=PLAIN)
    unfinished = replace(log, entries=log.entries[:-1])

    assert log.seeds[1].hex() not in MatchRecord.of(unfinished, positions=True).model_dump_json()


def test_positions_are_given_on_request():
    log = random_match(2, Terms(1), habits=PLAIN)
    start, *_, last = as_json(log, positions=True)["games"][0]["actions"]

    assert "position" not in as_json(log)["games"][0]["actions"][0]
    assert (start["position"]["pips"], start["position"]["position_id"]) == (
        [167, 167],
        "4HPwATDgc/ABMA",
    )
    assert last["position"]["board"][last["seat"]][0] == 15
    assert "off" in last["notation"]


def test_everything_in_a_journal_survives_the_record():
    entries = [
        Entry(actions.Adjourn(None, Departure.RESTART, None), at_ms=5),
        Entry(actions.Resume()),
        Entry(actions.StartGame()),
        Entry(actions.OpeningRoll((3, 1)), automatic=Automatic.ROLL),
        Entry(actions.Disconnect(0), charged_ms=1200),
        Entry(actions.Reconnect(0)),
        Entry(actions.AddTime(1, 3600)),
        Entry(actions.VoidGame()),
        Entry(actions.Ready(1)),
        Entry(actions.Adjourn(1, Departure.LEFT, 1)),
        Entry(actions.Forfeit(1, Ending.ABANDONED)),
    ]
    terms = Terms(5, rated=True, clock=TimeControl(60, 10))
    log = MatchLog(("alice", "bob"), terms, entries, id=7, tags={"Event": "Final"})

    assert MatchRecord.model_validate_json(MatchRecord.of(log).model_dump_json()).to_log() == log
