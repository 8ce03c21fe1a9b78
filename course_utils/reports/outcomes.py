"""How one exercise turned out, in words that suit a finished piece of work."""

from enum import Enum

from ..gradebook.standing import Item
from ..student.checks.verdict import Outcome, Verdict


class Result(Enum):
    """In the order in which charts stack them. The value is a sign and the words."""

    RIGHT = "✓", "full marks"
    PARTLY = "◐", "part marks"
    MISTAKE = "✗", "a known mistake"
    WRONG = "✗", "not right"
    BLANK = "○", "not attempted"
    WAITING = "…", "not marked yet"

    def __init__(self, sign: str, words: str) -> None:
        self.sign, self.words, self.style = sign, words, self.name.lower()


_OF_OUTCOME = {
    Outcome.RIGHT: Result.RIGHT,
    Outcome.MISTAKE: Result.MISTAKE,
    Outcome.BLANK: Result.BLANK,
    Outcome.RECORDED: Result.WAITING,
}


def result_of(item: Item) -> Result:
    """The score decides, since a marker may have overruled the automatic outcome."""
    if item.score is None or item.needs_marking:
        return Result.WAITING
    if not item.max_score:
        return result_of_outcome(item.outcome) if item.outcome else Result.RIGHT
    if item.score > 0:
        return Result.RIGHT if item.score >= item.max_score else Result.PARTLY
    if item.outcome is Outcome.BLANK or (item.written and not item.answer.strip()):
        return Result.BLANK
    return Result.MISTAKE if item.outcome is Outcome.MISTAKE else Result.WRONG


def result_of_outcome(outcome: Outcome) -> Result:
    return _OF_OUTCOME.get(outcome, Result.WRONG)


def credit_of(item: Item) -> float | None:
    """From 0 to 1, also without points. None if it waits for a marker, or is skipped practice."""
    result = result_of(item)
    if result is Result.WAITING or is_skipped_practice(item):
        return None
    if not item.max_score:
        return float(result is Result.RIGHT)
    return min(max((item.score or 0) / item.max_score, 0), 1)


def is_skipped_practice(item: Item) -> bool:
    """It says nothing of what the student can do."""
    return not item.max_score and result_of(item) is Result.BLANK


def needs_another_look(item: Item) -> bool:
    return result_of(item) not in (Result.RIGHT, Result.WAITING) and not is_skipped_practice(item)


def named_mistakes(item: Item) -> list[Verdict]:
    """None if the marker gave full marks after all."""
    return [] if result_of(item) is Result.RIGHT else [each for each in item.verdicts if each.mistake]
