"""What nbgrader's rows have no room for: the ticks behind a score, who gave it, and marks in dispute.

Ticks are kept by answer, and count only while nbgrader's row holds the score that was saved with them. So
they leave and return with a mark that is set aside, and a score typed in Formgrader takes their place.
"""

from dataclasses import dataclass, field, replace

from .grader_record import Scored
from .rubrics import RubricLine, score_of


@dataclass(frozen=True)
class Mark:
    """What a person has said of one answer. With neither ticks nor `typed`, the automatic score stands."""

    ticks: dict[str, bool] = field(default_factory=dict)  # for each line that the rubric had at the time
    typed: float | None = None  # it counts instead of the ticks
    comment: str = ""
    done: bool = False  # out of the queue
    marker: str = ""  # empty for the instructor

    def score(self, lines: list[RubricLine], max_score: float) -> float | None:
        """Return the typed score, or else what the ticks are worth; None if there is neither."""
        return score_of(self.ticks, lines, max_score) if self.ticks and self.typed is None else self.typed


@dataclass(frozen=True)
class Ticked:
    """The ticks and the marker behind one answer's score, as stored."""

    cell: str
    digest: str  # of the answer and its points
    score: float
    ticks: dict[str, bool]
    typed: bool
    marker: str


@dataclass(frozen=True)
class IncomingMark:
    """A mark that was made away from the gradebook: in a shared file, or in a page that was out of date."""

    cell: str
    version: str  # of the answer, as the marker saw it
    mark: Mark
    at: int = 0  # by the marker's clock; it only puts their own marks in order
    dispute: str = ""  # why it was not applied
    open: bool = False  # the instructor has yet to look

    def in_words(self, lines: list[RubricLine], max_score: float) -> list[str]:
        """Return lines that tell the instructor what was given, and why it was not applied."""
        score, comment = self.mark.score(lines, max_score), self.mark.comment
        given = "kept the automatic score" if score is None else f"gave {score:g}"
        said = f"{self.mark.marker or 'You'} {given}, but {self.dispute}."
        return [said, f"Comment: {comment}"] if comment else [said]


@dataclass(frozen=True)
class RubricRemark:
    """What a student is told about one line of the rubric."""

    good: bool
    text: str


@dataclass(frozen=True)
class Marking:
    """One student's ticks and incoming marks, as stored."""

    ticked: list[Ticked] = field(default_factory=list)
    offers: list[IncomingMark] = field(default_factory=list)

    def of_answer(self, item: Scored) -> Ticked | None:
        """Return the ticks that were saved for this very answer, or None."""
        return next(
            (each for each in self.ticked if (each.cell, each.digest) == (item.id, item.digest)), None
        )

    def behind(self, item: Scored, score: float | None) -> Ticked | None:
        """Return the answer's ticks if they were saved with this score, or else None."""
        found = self.of_answer(item)
        return found if found and found.score == score else None

    def with_ticks(self, item: Scored, new: Ticked | None) -> "Marking":
        """Return a copy with the answer's ticks replaced by `new`, or removed if that is None."""
        old = self.of_answer(item)
        return replace(self, ticked=[each for each in [*self.ticked, new] if each and each is not old])

    def disputes(self, cell: str) -> list[IncomingMark]:
        """Return the incoming marks on a cell that were not applied, whether settled or not."""
        return [incoming for incoming in self.offers if incoming.cell == cell and incoming.dispute]

    def open_disputes(self, cell: str) -> list[IncomingMark]:
        """Return a cell's unsettled disputes. A mark that was sent twice is there once."""
        return list({repr((m.mark, m.dispute)): m for m in self.disputes(cell) if m.open}.values())

    def mark(self, item: Scored, score: float | None, waiting: bool, comment: str) -> Mark:
        """Return an answer's Mark, given the score, the flag and the comment in nbgrader's rows."""
        done = not (waiting or any(incoming.open for incoming in self.disputes(item.id)))
        if found := self.behind(item, score):
            return Mark(found.ticks, score if found.typed else None, comment, done, found.marker)
        return Mark({}, score, comment, done)

    def following(
        self, item: Scored, score: float | None, lines: list[RubricLine]
    ) -> tuple["Marking", float | None]:
        """Return this marking brought in line with the rubric, and what the answer's ticks are then worth."""
        if not (found := self.behind(item, score)):
            return self if score is None else self.with_ticks(item, None), score
        worth = found.score if found.typed else score_of(found.ticks, lines, item.max_score)
        return self if worth == score else self.with_ticks(item, replace(found, score=worth)), worth


def rubric_remarks(ticks: dict[str, bool], lines: list[RubricLine]) -> list[RubricRemark]:
    """Return what a student is told of each line of the rubric.

    Nothing is said of a line that was added after the answer was marked.
    """
    said = [(line, ticks[line.id]) for line in lines if line.id in ticks]
    words = [RubricRemark(has == (line.points >= 0), line.has if has else line.lacks) for line, has in said]
    return [each for each in words if each.text]
