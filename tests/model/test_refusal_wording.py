"""The counts and lengths of time in refusals."""

import pytest

from gammond.model.refusals import Reason, Refusal
from gammond.rules.errors import Fault, IllegalAction


@pytest.mark.parametrize(
    ("refusal", "text"),
    [
        (Refusal(Reason.MUTED, number=1), "You are muted for another 1 minute."),
        (Refusal(Reason.MUTED, number=10_080), "You are muted for another 7 days."),
        (Refusal(Reason.RATE_LIMITED, "tries", 3600), "Too many tries. Try again in 1 hour."),
        (Refusal(Reason.QUOTA_SPENT, number=1), "You may have 1 match analysed in 24 hours."),
        (Refusal(Reason.QUOTA_SPENT, number=2), "You may have 2 matches analysed in 24 hours."),
        (Refusal(Reason.TOO_MANY_REPORTS, number=1), "You already have an open report."),
        (IllegalAction(Fault.TOO_MANY_STEPS, 1), "This roll allows only 1 step."),
        (IllegalAction(Fault.WRONG_DISTANCE, 1), "No die is left to move 1 pip."),
    ],
)
def test_a_refusal_is_worded_for_its_number(refusal, text):
    assert str(refusal) == text
