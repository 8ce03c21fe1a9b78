"""Seeded rewrites of a solved notebook, as untidy beginners write. Each leaves the answers right."""

import re
from random import Random

from course_utils.course.master import Role
from tests.tiny import Work

OWN_FILE = "ours.csv"  # lies beside the student's notebook, and never reaches the grader


class Exercise:
    def __init__(self, work, master, name, number):
        self.work, self.name, self.tag = work, name, f"_{number}"
        test = master.tests[name]
        self.test, self.names, self.cell = test.id, test.graded_call[1], master.answers_for(test)[-1].id
        self.source = work[self.cell]["source"]
        given = [cell for cell in master.cells[: master.cells.index(test)] if cell.role is Role.GIVEN]
        self.given = given[-1].id
        self.is_function = f"def {self.names[0]}(" in self.source

    def check(self, suffix=""):
        return f'check("{self.name}", {", ".join(name + suffix for name in self.names)})'

    def each(self, line):
        return "\n".join(line.format(name, tag=self.tag) for name in self.names)

    def first(self, above, line):
        """Make the answer need `line`: at the start of its function, or else before it counts."""
        if self.is_function:
            source = re.sub(
                rf"(?m)^def {self.names[0]}\(.*:\n", lambda head: f"{head[0]}    {line}\n", self.source
            )
        else:
            source = f"{self.source}\n{self.names[0]} = [{line}, {self.names[0]}][1]"
        self.work.set(self.cell, f"{above}\n{source}")


def another_name(e):
    e.work.set(e.cell, f"{e.source}\n" + e.each("{0}{tag} = {0}\n{0} = ..."))
    e.work.set(e.test, f"{e.check(e.tag)}\n" + e.each("{0} = {0}{tag}"))


def corrected_twin(e):
    e.work.below(e.cell, e.each("{0}{tag} = {0}\n{0} = None"))
    e.work.add(e.test, f"{e.check(e.tag)}\n" + e.each("{0} = {0}{tag}"))


def dots_left_above(e):
    e.work.blank(e.cell).add(e.test, e.source.partition("\n")[2] + f"\n{e.check()}")


def mended_and_checked_again(e):
    e.work.blank(e.cell).copy(e.test).add(e.test, e.source.partition("\n")[2])


def line_after_the_check(e):
    e.work.below(e.test, e.each("{0}{tag} = {0}\n{0} = 0")).add(e.test, e.each("{0} = {0}{tag}"))


def line_in_a_given_cell(e):
    e.work.below(e.given, f"mine{e.tag} = 1")
    e.first("", f"mine{e.tag}")


def progress_bar(e):
    e.first("from tqdm.auto import tqdm", "list(tqdm(range(2), disable=True))")


def pretty_table(e):
    e.first("import tabulate", "tabulate.tabulate([[1]])")


def own_folder(e):
    e.first(f"!mkdir out{e.tag}\nimport pathlib", f"pathlib.Path('out{e.tag}/b.csv').write_text('1')")


def own_file_above(e):
    e.work.above(e.cell, f"import pandas\nours = pandas.read_csv({OWN_FILE!r})\nprint(ours.shape)")


def annotations(e):
    e.work.above(e.cell, f"from __future__ import annotations\ndef note{e.tag}(x: Unknown): pass")
    e.work.below(e.cell, f"note{e.tag}(1)")


def captured(e):
    e.work.add(e.given, f"%%capture out{e.tag}\nprint('loading')")
    e.first("", f"out{e.tag}.show()")


def result_before_last(e):
    e.work.below(e.cell, f"[{e.names[0]}]")
    e.work.add(e.cell, f"{e.names[0]} = Out[sorted(Out)[-2]][0]").add(e.cell, f"'{e.tag}'")


def tidy(e):
    pass


def needs_own_file(e):
    """No grader can run this one, so a mark that it costs must be held."""
    e.first(f"own{e.tag} = open({OWN_FILE!r}).read()", f"own{e.tag}")


HABITS = [another_name, corrected_twin, dots_left_above, mended_and_checked_again, line_after_the_check]
HABITS += [
    line_in_a_given_cell,
    progress_bar,
    pretty_table,
    own_folder,
    own_file_above,
    annotations,
    captured,
]
HABITS += [result_before_last, tidy]


def rewritten(course, name, seed):
    """The notebook, and each exercise's habit. One in five notebooks has a habit that must be held."""
    random, master, work = Random(f"{name} {seed}"), course.master(name), Work(course, name)
    work.signed(f"sim{seed:03}")
    habits = {exercise: random.choice(HABITS) for exercise in master.tests}
    if seed % 5 == 4:
        habits[random.choice([name for name, test in master.tests.items() if test.points])] = needs_own_file
    for number, (exercise, habit) in enumerate(habits.items()):
        habit(Exercise(work, master, exercise, number))
    return random.choice([lambda w: w, Work.saved_by_colab, Work.stripped])(work), habits
