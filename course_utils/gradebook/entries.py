"""Move a person's decisions out of nbgrader's grade and comment rows, and back into them."""

from dataclasses import dataclass, replace

from nbgrader import api

from .decisions import Decision
from .grader_record import Scored


@dataclass(frozen=True)
class Entries:
    """One submission's rows, by the name of their cell."""

    grades: dict[str, api.Grade]
    comments: dict[str, api.Comment]

    def take(self, cell: str, about: Scored | None, stamp: str) -> Decision:
        """Leaves the cell unmarked and in the queue."""
        typed = {}
        for name in about.commented if about else [cell]:
            if (row := self.comments.get(name)) and row.manual_comment:
                typed[name], row.manual_comment = row.manual_comment, None
        about = about and replace(about, verdicts=[])
        decision = Decision(cell, comments=typed, about=about, stamp=stamp)
        if grade := self.grades.get(cell):
            final = grade.needs_manual_grade is False  # a new row has None
            decision = replace(
                decision, score=grade.manual_score, extra_credit=grade.extra_credit, final=final
            )
            grade.auto_score = grade.manual_score = grade.extra_credit = None
            grade.needs_manual_grade = True
        return decision

    def put(self, item: Scored, decision: Decision) -> None:
        grade = self.grades[item.id]
        grade.auto_score, grade.needs_manual_grade = item.auto_score, not decision.final
        grade.manual_score, grade.extra_credit = decision.score, decision.extra_credit
        for name, text in decision.comments.items():
            # An answer cell may have been renamed, or be shared with another exercise.
            if row := self.comments.get(name if name in item.commented else item.commented[0]):
                row.manual_comment = "\n\n".join(dict.fromkeys(filter(None, [row.manual_comment, text])))
