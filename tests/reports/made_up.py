"""Standings of simulated students, and pages read back as text."""

from datetime import UTC, datetime
from html.parser import HTMLParser

from course_utils.gradebook.standing import Item, Standing, Status
from course_utils.student.checks.verdict import Outcome, Verdict

RIGHT = Verdict("answer", Outcome.RIGHT, credit=1)
BLANK = Verdict("answer", Outcome.BLANK, "Replace the dots `...` with your answer, and run that cell.")
WRONG = Verdict("answer", Outcome.WRONG, "Your function runs, but its result is off.")
NO_ROOT = Verdict("answer", Outcome.MISTAKE, "That is the *squared* distance.", mistake="no_root")
PERCENT = Verdict("answer", Outcome.MISTAKE, "That is a percentage.", mistake="percent")
TWO_DAYS_LATE = {"due": datetime(2027, 1, 1, tzinfo=UTC), "submitted_at": datetime(2027, 1, 3, tzinfo=UTC)}


def exercise(number, *verdicts, points=2, **changes):
    score = points * sum(verdict.credit for verdict in verdicts) / len(verdicts)
    names = {"title": f"Exercise {number}", "section": f"Section {number}", "objective": f"Aim {number}"}
    fields = {"score": score, "answer": f"# Your answer: e{number}\nanswer = {number}", **names, **changes}
    return Item(
        f"e{number}",
        max_score=points,
        written=False,
        digest="",
        commented=[],
        verdicts=list(verdicts),
        **fields,
    )


def essay(score, answer="Because of the units.", **changes):
    fields = {"score": score, "needs_marking": score is None, **changes}
    return Item("why", "Essay", "Section 9", "Aim 9", 3, True, answer, "", [], **fields)


def student(number, *items, **changes):
    status = Status.NEEDS_MARKING if any(item.needs_marking for item in items) else Status.GRADED
    fields = {
        "student_id": f"sim{number:03}",
        "name": f"Simulated Student {number:02}",
        "status": status,
        "max_score": sum(item.max_score for item in items) or 7,
        **changes,
    }
    return Standing(assignment="01_example", items=list(items), **fields)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self._pieces = [], [], []
        self.feed(html)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += [name for name, _ in attributes]

    def handle_data(self, data):
        if "body" in self.tags:
            self._pieces.append(data)

    def between(self, start, end):
        return self.text.partition(start)[2].partition(end)[0]
