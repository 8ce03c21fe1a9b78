"""How many planted copies are found among real essays, how many other pairs are shown, and how fast.

python benchmarks/copying.py ESSAYS.csv [accuracy] [speed]

ESSAYS.csv has the columns question_id, question (on a question's first row) and answer. Ours is taken from
SAF, by Filighera, Parihar, Steuer, Meuser and Ochs (ACL 2022; github.com/SebOchs/SAF; MIT licence, © 2021
Sebastian Ochs and Anna Filighera). Nobody has labelled it for copying, so another pair may be a real copy.
"""

import argparse
import csv
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean

from timing import heading, row
from traitlets.config import Config

from course_utils.course.folder import Course
from course_utils.course.master import Master
from course_utils.course.paths import TEMPLATE
from course_utils.course.released_text import released_source, solved_source
from course_utils.demo.homework import worked
from course_utils.demo.rewording import reworded
from course_utils.demo.slips import slips_for
from course_utils.gradebook.standing import Item, Standing, Status
from course_utils.reports.class_report import class_report
from course_utils.similar.groups import similar_work
from course_utils.similar.phrases import HandedOut, handed_out
from course_utils.student.checks.cell_runs import ANSWER_LINE
from course_utils.student.checks.verdict import Outcome, Verdict

CLASSES = 40  # for each question
TUNED_ON = ("10.1_TC", "2.2_DLL", "5.7")

Disguise = Callable[[str, Random], str]


@dataclass
class Question:
    prompt: str
    essays: list[str] = field(default_factory=list)


@dataclass
class Trials:
    found: list[bool] = field(default_factory=list)  # for each planted copy
    others: list[int] = field(default_factory=list)  # for each class
    duplicates: list[int] = field(default_factory=list)  # those of `others` that are almost word for word


def read_questions(path: Path) -> dict[str, Question]:
    questions: dict[str, Question] = {}
    with path.open(encoding="utf-8", newline="") as file:
        for line in csv.DictReader(file):
            questions.setdefault(line["question_id"], Question(line["question"])).essays.append(
                line["answer"]
            )
    return questions


def trials(
    questions: list[Question], size: int = 60, disguise: Disguise = reworded, classes: int = CLASSES
) -> Trials:
    """One student in twenty copies. A source is any essay, however short."""
    result, copies = Trials(), max(size // 20, 1)
    for question in questions:
        ours = HandedOut.of([question.prompt])
        for seed in range(classes):
            random = Random(seed)
            essays = random.sample(question.essays, size - copies)
            essays += [disguise(essay, random) for essay in essays[:copies]]
            groups = similar_work([_student(at, [_essay(text)]) for at, text in enumerate(essays)], ours)
            members = [[int(each.student_id) for each in group.members] for group in groups]
            source = {size - copies + at: at for at in range(copies)}
            result.found += [any({*pair} <= {*group} for group in members) for pair in source.items()]
            # Every two real essays in one group are a pair, whether or not they were compared.
            real = [{source.get(at, at) for at in group} for group in members]
            others = {pair for group in real for pair in combinations(sorted(group), 2)}
            result.others.append(len(others))
            result.duplicates.append(sum(_are_duplicates(essays[a], essays[b]) for a, b in others))
    return result


def accuracy(questions: dict[str, Question]) -> None:
    tuning = [question for name, question in questions.items() if name in TUNED_ON]
    held_out = [question for name, question in questions.items() if name not in TUNED_ON]
    rows = {
        "Tuned on": trials(tuning),
        "Held out": trials(held_out),
        **{f"{name}{' (tuned on)' * (name in TUNED_ON)}": trials([one]) for name, one in questions.items()},
        "Held out, twice the rewording": trials(held_out, disguise=partial(reworded, effort=2)),
        "Held out, capitals and punctuation lost too": trials(
            held_out, disguise=lambda essay, random: " ".join(_words(reworded(essay, random)))
        ),
        "Held out, classes of 24": trials(held_out, 24),
        "Held out, classes of 8": trials(held_out, 8),
    }
    heading("Questions", "Copies", "Found", "Other pairs a class", "Word for word", "At most", "Over one")
    for label, result in rows.items():
        means = (f"{fmean(counts):.2f}" for counts in (result.others, result.duplicates))
        over = fmean(count > 1 for count in result.others)
        row(label, len(result.found), f"{fmean(result.found):.1%}", *means, max(result.others), f"{over:.0%}")

    heading("Held out, 60 students: sharing one source", "In the largest group")
    for size in (3, 10, 30):
        row(size, f"{fmean(ring(question, size, seed) for question in held_out for seed in range(10)):.0%}")


def ring(question: Question, size: int, seed: int) -> float:
    """The share of a source and its copies, each reworded in its own way, that is shown as one group."""
    random = Random(seed)
    source, *others = random.sample(question.essays, 61 - size)
    essays = [source, *(reworded(source, random) for _ in range(size - 1)), *others]
    numbers = random.sample(range(60), 60)
    standings = [_student(number, [_essay(text)]) for number, text in zip(numbers, essays, strict=True)]
    groups = similar_work(standings, HandedOut.of([question.prompt]))
    shown = (sum(int(each.student_id) in numbers[:size] for each in group.members) for group in groups)
    return max(shown, default=0) / size


def speed(questions: dict[str, Question]) -> None:
    master = Course(TEMPLATE, Config()).master("02_knn_classification")
    essays = [essay.split() for question in questions.values() for essay in question.essays]
    source = " ".join(sorted(essays, key=len)[len(essays) // 2])

    def distinct(random: Random) -> str:
        """Twenty runs of four words from real essays."""
        starts = [(essay, random.randrange(len(essay))) for essay in random.choices(essays, k=20)]
        return " ".join(word for essay, at in starts for word in essay[at : at + 4])

    heading(
        "Essays", "Students", "Search, CPU s", "Report, CPU s", "Groups", "Largest", "Adds to the page, kB"
    )
    for label, write in (("All different", distinct), ("All from one", lambda r: reworded(source, r))):
        for size in (60, 600, 2400):
            standings = [_simulated(master, seed, write(Random(seed))) for seed in range(size)]
            start = time.process_time()
            groups = similar_work(standings, handed_out(master))
            searched = time.process_time()
            page = class_report("", standings, [], similar=groups)
            times = f"{searched - start:.2f}", f"{time.process_time() - searched:.2f}"
            added = (len(page) - len(class_report("", standings, []))) // 1000
            row(label, size, *times, len(groups), max((len(g.members) for g in groups), default=0), added)


def _simulated(master: Master, seed: int, essay: str) -> Standing:
    """The demo's code, with a comment of its own in each answer and the verdict that its slip stands for."""
    cells = [
        {"source": released_source(master, cell), "metadata": {"nbgrader": {"grade_id": cell.id}}}
        for cell in master.cells
    ]
    notebook = json.loads(worked(json.dumps({"cells": cells}).encode(), master, seed))
    typed = {cell.id: node["source"] for cell, node in zip(master.cells, notebook["cells"], strict=True)}
    items, random = [_essay(essay)], Random(seed)
    for cell in (cell for test in master.tests.values() for cell in master.answers_for(test)):
        answer, outcome = ANSWER_LINE.sub("", typed[cell.id]), Outcome.RIGHT
        for slip in slips_for(master.assignment, cell):
            if answer == slip.applied_to(solved_source(cell)):
                outcome = Outcome.MISTAKE if slip.mistake else Outcome.WRONG
        answer += f"\n# {' '.join(random.choices(essay.split(), k=5))}"
        items.append(replace(_essay(answer), id=cell.id, written=False, verdicts=[Verdict(cell.id, outcome)]))
    return replace(_student(seed, items), own_cell_ids=[random.randbytes(4).hex() for _ in range(3)])


def _are_duplicates(one: str, other: str) -> bool:
    """Judged without the detector: nine words in ten are the same, in the same order."""
    return SequenceMatcher(None, _words(one), _words(other), autojunk=False).ratio() >= 0.9


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _essay(text: str) -> Item:
    return Item("essay", "Essay", "", "", 1, True, text, "", [], score=1)


def _student(number: int, items: list[Item]) -> Standing:
    return Standing(f"{number:04}", "", "", Status.GRADED, len(items), items)


if __name__ == "__main__":
    parts = {"accuracy": accuracy, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("essays", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    options = parser.parse_args()
    for part in options.parts:
        parts[part](read_questions(options.essays))
