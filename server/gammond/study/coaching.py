"""What front ends call to help a player get better."""

from dataclasses import dataclass

from gammond.study.daily import Daily
from gammond.study.insights import Insights
from gammond.study.practice import Practice
from gammond.study.tutor import Tutor


@dataclass(frozen=True, slots=True)
class Coaching:
    practice: Practice
    daily: Daily
    insights: Insights
    tutor: Tutor
