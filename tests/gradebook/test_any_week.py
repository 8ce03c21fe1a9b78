"""Seeded, random weeks on the real grader and gradebook, against a model of what the grades must be."""

import csv
import random
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, field

import pytest
from nbformat.v4 import new_markdown_cell

from course_utils.course.folder import Course
from course_utils.export.grades import export_plain
from course_utils.gradebook.final_standings import final_standings
from course_utils.gradebook.standing import Status
from course_utils.gradebook.writing import open_gradebook
from course_utils.grading.whole_class import grade_class
from course_utils.intake.collect import collect
from course_utils.sandbox import back_ends
from tests import tiny
from tests.classroom import empty_gradebook, give_mark, killed_at, zipped
from tests.tiny import NAME, Work

pytestmark = pytest.mark.slow

STUDENTS = ["ann", "bob"]
# Each answer, and the share of the points that the grader gives it. None is a person's to give.
ANSWERS = {
    "gap_test": {"gap = 5 ** 0.5": 1, "gap = 5 ** 0.5  # done": 1, "gap = 5": 0, "": 0},
    "why": {"Far rows differ.": None, "They are less alike.": None, "": 0},
}
CELLS = {"gap_test": "gap", "why": "why"}
STEPS = 60


@dataclass
class Exercise:
    """All that a person has decided about one student's exercise."""

    marks: dict = field(default_factory=dict)  # by answer and points
    comments: dict = field(default_factory=dict)  # by answer
    undecided: bool = False  # a mark has been in force since a person last accepted the automatic score

    def score(self, answer, points, share):
        if (answer, points) in self.marks:
            self.undecided = True
            return self.marks[answer, points]
        return None if self.undecided or share is None else share * points


class Week:
    def __init__(self, root, seed):
        self.root, self.random = root, random.Random(seed)
        self.blank = Work(tiny.make_course(root), solved=False)
        (root / "gradebook.db").write_bytes(empty_gradebook())
        self.points, self.has_essay, self.tests, self.prose = {"gap_test": 1, "why": 2}, True, 0, 0
        self.sent, self.graded, self.uploads = {}, {}, 0
        self.exercises = {(student, cell): Exercise() for student in STUDENTS for cell in ANSWERS}
        self.write_master()

    @property
    def course(self):
        return Course(self.root)

    def write_master(self):
        cells = [c for c in tiny.tiny_cells() if self.has_essay or "far apart" not in c.source]
        for cell in cells:
            if (marks := cell.metadata.get("nbgrader", {})).get("grade_id") in self.points:
                marks["points"] = self.points[marks["grade_id"]]
        cells.append(new_markdown_cell(f"Edition {self.prose}"))
        tiny.write_master(self.root, NAME, cells)
        key = tiny.KEY.replace("Pythagoras.", f"Hint {self.prose}.").replace("9.5", f"9.5 + {self.tests}")
        (self.root / "exercises" / f"{NAME}.py").write_text(f"{key}# Edition {self.prose}\n")

    def what_decides(self, student):
        points = {cell: n for cell, n in self.points.items() if self.has_essay or cell != "why"}
        return self.sent[student], points, self.tests

    def notebook(self, answers):
        work = deepcopy(self.blank)
        for cell, text in answers.items():
            if text:
                work.set(CELLS[cell], text)
        return bytes(work)

    def download(self):
        files = {}
        for student in self.random.sample(STUDENTS, 1) if self.sent else STUDENTS:
            answers = {cell: self.random.choice(list(texts)) for cell, texts in ANSWERS.items()}
            self.sent[student] = None if self.uploads > 2 and self.random.random() < 0.15 else answers
            self.uploads += 1
            name = f"Lab_{student}_attempt_2027-01-30-10-{self.uploads:02}-00_x.ipynb"
            files[name] = self.notebook(answers) if self.sent[student] else b"{ cut short"
        return zipped(self.root.with_name("download.zip"), files)

    def collect(self):
        collect(self.course, NAME, self.download())

    def kill_collect(self):
        download = self.download()
        with killed_at(self.random.randrange(2, 22)):  # the first two put the job on record
            collect(self.course, NAME, download)
        self.grade()

    def edit_points(self):
        cell = self.random.choice(list(self.points))
        self.points[cell] = 3 - self.points[cell]
        self.write_master()

    def edit_prose(self):
        self.prose += 1
        self.write_master()

    def edit_key(self):
        self.tests = 1 - self.tests
        self.write_master()

    def drop_or_restore_essay(self):
        self.has_essay = not self.has_essay
        self.write_master()

    def grade(self):
        grade_class(self.course, NAME, force=self.random.random() < 0.2)
        self.graded = {student: self.what_decides(student) for student in STUDENTS}

    def kill_grade(self):
        with killed_at(self.random.randrange(10)):
            grade_class(self.course, NAME, force=True)
        self.grade()

    def mark(self):
        course = self.course
        items = [(s.student_id, i) for s in final_standings(course, NAME) for i in s.items if i.id in ANSWERS]
        for student, item in self.random.sample(items, min(len(items), 2)):
            exercise, answer = self.exercises[student, item.id], self.sent[student][item.id]
            accepts = item.needs_marking and item.auto_score is not None and self.random.random() < 0.5
            score = None if accepts else self.random.choice([0, 0.5, item.max_score])
            comment = "" if accepts else self.random.choice(["", f"Remark {self.random.random()}"])
            with open_gradebook(course) as gradebook:
                give_mark(gradebook, course.master(NAME), student, item, score, comment)
            exercise.undecided = not accepts
            exercise.marks |= {} if accepts else {(answer, item.max_score): score}
            exercise.comments |= {answer: comment} if comment else {}

    def expected(self, student):
        """Each exercise's final score and comment; or the status of work that has none."""
        answers, points, _ = self.what_decides(student)
        if answers is None:
            return Status.NEEDS_ATTENTION
        if self.graded.get(student) != self.what_decides(student):
            return Status.NOT_GRADED
        found = {}
        for cell, most in points.items():
            exercise, answer = self.exercises[student, cell], answers[cell]
            found[cell] = (
                exercise.score(answer, most, ANSWERS[cell][answer]),
                exercise.comments.get(answer, ""),
            )
        return found

    def check(self):
        for standing in final_standings(self.course, NAME):
            items = [item for item in standing.items if item.id in ANSWERS]
            found = {item.id: (None if item.needs_marking else item.score, item.comment) for item in items}
            assert (found or standing.status) == self.expected(standing.student_id)
            for item in items:
                if item.needs_marking and self.exercises[standing.student_id, item.id].undecided:
                    copy = self.course.folder("autograded", standing.student_id, NAME, f"{NAME}.ipynb")
                    assert item.earlier_marks[0] in copy.read_text()

    def export(self):
        export_plain(self.course, [NAME], output := self.root / "grades.csv")
        for row in csv.DictReader(output.read_text("utf-8-sig").splitlines()):
            expected = self.expected(row["student_id"])
            scores = [None] if isinstance(expected, Status) else [score for score, _ in expected.values()]
            assert (float(row["score"]) if row["score"] else None) == (
                None if None in scores else sum(scores)
            )


@pytest.fixture(scope="module")
def one_warm_parent(tmp_path_factory):
    course = tiny.make_course(tmp_path_factory.mktemp("course"))
    launcher = back_ends.launcher_for(course.limits, course.private_folders, True)

    class Shared:
        def __getattr__(self, name):
            return (lambda: None) if name == "close" else getattr(launcher, name)

    with closing(launcher), pytest.MonkeyPatch.context() as patch:
        patch.setattr(back_ends, "launcher_for", lambda *_: Shared())
        yield


@pytest.mark.parametrize("seed", range(3))
def test_the_grades_are_always_the_models(tmp_path, one_warm_parent, seed):
    week = Week(tmp_path / "course", seed)
    weights = {
        week.collect: 3,
        week.kill_collect: 2,
        week.grade: 5,
        week.kill_grade: 2,
        week.mark: 5,
        week.edit_points: 2,
        week.edit_prose: 1,
        week.edit_key: 1,
        week.drop_or_restore_essay: 1,
        week.export: 1,
    }
    for action in [week.collect, week.grade, *week.random.choices([*weights], [*weights.values()], k=STEPS)]:
        print(action.__name__)  # shown if it fails
        action()
        week.check()
