import pytest
from pydantic import TypeAdapter

from gammond.formats.journal import decode_terms, encode_terms
from gammond.rules.errors import InvalidTerms
from gammond.rules.terms import (
    CLOCK_PRESETS,
    CORRESPONDENCE_PRESETS,
    DAY,
    UNLIMITED,
    Terms,
    TimeControl,
    can_be_rated,
)


@pytest.mark.parametrize(
    ("length", "options", "cause"),
    [
        (-1, {}, "1 to 99 points"),
        (100, {}, "1 to 99 points"),
        (26, {"rated": True}, "1 to 25 points are rated"),
        (UNLIMITED, {"rated": True}, "1 to 25 points are rated"),
        (5, {"jacoby": True}, "need an unlimited session"),
        (5, {"redoubles": 1}, "need an unlimited session"),
        (5, {"auto_doubles": 1}, "need an unlimited session"),
        (UNLIMITED, {"jacoby": True, "cube": False}, "with the cube"),
        (UNLIMITED, {"redoubles": -1}, "Redoubles are 0 to 99"),
        (UNLIMITED, {"redoubles": 100}, "Redoubles are 0 to 99"),
        (UNLIMITED, {"auto_doubles": 13}, "doubles are 0 to 12"),
        (UNLIMITED, {"clock": TimeControl(60, 10)}, "cannot have a clock"),
        (5, {"head_start": (5, 0)}, "starting score"),
        (5, {"head_start": (0, -1)}, "starting score"),
    ],
)
def test_impossible_terms_are_refused_with_their_cause(length, options, cause):
    with pytest.raises(InvalidTerms, match=cause):
        Terms(length, **options)


def test_matches_of_1_to_25_points_can_be_rated():
    assert [length for length in range(100) if can_be_rated(length)] == list(range(1, 26))


@pytest.mark.parametrize(
    ("reserve", "delay", "cause"),
    [(9, 5, "reserve"), (3601, 5, "reserve"), (10, 4, "delay"), (10, 121, "delay")],
)
def test_a_clock_out_of_range_is_refused(reserve, delay, cause):
    with pytest.raises(InvalidTerms, match=cause):
        Terms(5, clock=TimeControl(reserve, delay))


@pytest.mark.parametrize(
    ("reserve", "delay", "complaint"),
    [
        (10, 4, "delay is 5 to 120 seconds, or 5 seconds to 14 days"),
        (DAY, 14 * DAY + 1, "5 seconds to 14 days"),
        (-1, DAY, "10 to 3600 seconds a point, or up to 14 days a point"),
        (14 * DAY + 1, DAY, "up to 14 days a point"),
    ],
)
def test_a_clock_that_suits_no_match_cannot_be_made(reserve, delay, complaint):
    with pytest.raises(InvalidTerms, match=complaint):
        TimeControl(reserve, delay)


def test_clocks_are_written_as_reserve_plus_delay():
    clocks = [*CLOCK_PRESETS.values(), TimeControl(10, 5)]
    assert [str(clock) for clock in clocks] == ["120+12", "60+10", "20+8", "10+5"]


@pytest.mark.parametrize(
    ("length", "clock", "complaint"),
    [
        (5, None, "needs a length and a clock"),
        (UNLIMITED, TimeControl(DAY, DAY), "needs a length and a clock"),
    ],
)
def test_impossible_correspondence_terms(length, clock, complaint):
    with pytest.raises(InvalidTerms, match=complaint):
        Terms(length, clock=clock, correspondence=True)


@pytest.mark.parametrize("clock", CORRESPONDENCE_PRESETS.values())
def test_correspondence_is_stored_and_exported_only_when_it_is_chosen(clock):
    slow, exported = Terms(5, clock=clock, correspondence=True), TypeAdapter(Terms)
    assert decode_terms(encode_terms(slow)) == slow
    assert exported.validate_json(exported.dump_json(slow)) == slow
    assert "correspondence" not in encode_terms(Terms(5))
    assert "correspondence" not in exported.dump_python(Terms(5))
