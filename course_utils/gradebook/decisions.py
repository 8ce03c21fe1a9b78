"""What a person decided about an answer, and what becomes of that when the answer is graded again.

A mark belongs to an answer and its points, and a comment to the answer alone. What no longer fits is kept,
comes back when it fits again, and meanwhile holds the score for a person. Nothing here touches the database.
"""

from dataclasses import dataclass, field, replace

from ..student.words import counted
from .grader_record import Scored


@dataclass(frozen=True)
class Decision:
    """The score, extra credit and comments that a person gave one answer, as stored."""

    cell: str
    score: float | None = None
    extra_credit: float | None = None
    comments: dict[str, str] = field(default_factory=dict)  # by the cell that each was typed under
    final: bool = False  # it was out of the queue; with no `score`, the automatic one stood
    about: Scored | None = None  # what the grader had found, if that is known
    stamp: str = ""  # of the submission and the tests at the time
    note: str = ""  # all that version 1 kept

    @property
    def is_empty(self) -> bool:
        """Whether there is no score, extra credit, comment or note."""
        return self.score is None and not (self.extra_credit or self.comments or self.note)

    def concerns(self, item: Scored) -> bool:
        """Whether the decision was made on this graded cell, or on a cell that takes its comments."""
        return self.cell in (item.id, *item.commented)

    def has_answer_of(self, item: Scored) -> bool:
        """Whether the decision was about the same answer as `item` has, whatever its points."""
        then = self.about
        return bool(then and (then.digest == item.digest or (then.work and then.work == item.work)))

    def fits(self, item: Scored) -> bool:
        """Whether the decision was about the same answer, for the same points."""
        return bool(self.about and self.has_answer_of(item) and self.about.max_score == item.max_score)

    def in_words(self, now: Scored | None = None) -> list[str]:
        """Return the decision as lines for the marker alone.

        For example: `Mark: 0 of 2 points`, `Comment: Copied.`, `The answer was: x = 1`.
        """
        then, lines = self.about, [self.note] if self.note else []
        if self.score is not None:
            lines.append(
                f"Mark: {self.score:g}" + (f" of {counted(then.max_score, 'point')}" if then else "")
            )
        if self.extra_credit:
            lines.append(f"Extra credit: {self.extra_credit:g}")
        lines += [f"Comment: {comment}" for comment in self.comments.values()]
        if lines and then and now and not self.has_answer_of(now):
            if then.answer != now.answer:
                lines.append(f"The answer was: {then.answer or '(blank)'}")
            elif then.max_score == now.max_score:
                lines.append("The answer reads the same, but other cells or saved outputs have changed.")
        return lines


@dataclass(frozen=True)
class Earlier:
    """One student's decisions that were set aside, as stored. Those of one cell are oldest first."""

    decisions: list[Decision] = field(default_factory=list)


def earlier_marks(earlier: list[Decision], item: Scored) -> list[str]:
    """Return, as lines for the marker, the decisions on this cell that were set aside."""
    return [line for decision in earlier if decision.concerns(item) for line in decision.in_words(item)]


def set_aside(earlier: list[Decision], decision: Decision) -> list[Decision]:
    """Return `earlier` with the decision added, if it is worth keeping.

    An empty decision matters only as a person's last word: that the automatic score should stand.
    """
    own = [each for each in earlier if each.cell in (decision.cell, *_commented(decision))]
    was_held = own or (decision.about and decision.about.doubt)
    if decision.is_empty and not (decision.final and was_held):
        return earlier
    return [*(each for each in earlier if not (each.is_empty and each in own)), decision]


def carried_to(item: Scored, stamp: str, earlier: list[Decision]) -> tuple[Decision, list[Decision]]:
    """Return the decision that stands for a newly graded answer, and the decisions that stay aside."""
    own = [each for each in earlier if each.concerns(item)]
    fitting = [each for each in own if each.fits(item)]
    marked = next((each for each in reversed(fitting) if each.score is not None or each.extra_credit), None)
    comments = {cell: text for d in own if d.has_answer_of(item) for cell, text in d.comments.items()}

    def what_is_left(each: Decision) -> list[Decision]:
        if not (each.concerns(item) and each.has_answer_of(item)):
            return [each]
        left = replace(each, comments={})
        return [] if each is marked or (left.is_empty and not left.final) else [left]

    aside = [left for each in earlier for left in what_is_left(each)]
    if marked and marked.score is not None:
        final = True
    elif item.auto_score is None:
        final = False
    elif own and own[-1].final and own[-1].fits(item):
        final = not item.doubt or _accepted(own[-1], item, stamp)
    else:
        last = next((each for each in reversed(aside) if each.concerns(item)), None)
        final = not item.doubt and (last is None or last.is_empty)
    score, extra_credit = (marked.score, marked.extra_credit) if marked else (None, None)
    return Decision(item.id, score, extra_credit, comments, final, item, stamp), aside


def _accepted(decision: Decision, item: Scored, stamp: str) -> bool:
    """Whether a person has already accepted this doubtful score.

    A doubt may quote the run, so the same notebook need not give the same words twice.
    """
    then = decision.about
    if not (then and then.doubt and then.auto_score == item.auto_score):
        return False
    return then.doubt == item.doubt or decision.stamp == stamp


def _commented(decision: Decision) -> list[str]:
    return decision.about.commented if decision.about else []
