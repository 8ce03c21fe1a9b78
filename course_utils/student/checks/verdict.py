"""What judging concludes."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    """From the most to the least in need of the student's attention."""

    MISTAKE = "a known mistake"
    WRONG = "not right yet"
    FORM = "wrong form"
    BLANK = "not attempted"
    RECORDED = "recorded"
    RIGHT = "right"


_WORST_FIRST = tuple(Outcome)


@dataclass(frozen=True)
class Verdict:
    """`message` is the author's text. `detail` quotes what the student's code produced, which may
    carry a hidden input, so it never goes into feedback."""

    part: str
    outcome: Outcome
    message: str = ""
    detail: str = ""
    mistake: str = ""
    credit: float = 0
    held: bool = False  # it may deserve more, for the reason in `message`, so a person decides


def overall(verdicts: list[Verdict]) -> Outcome:
    return min((verdict.outcome for verdict in verdicts), key=_WORST_FIRST.index)
