"""The `course` command, run in this process in a course's folder."""

import csv
import shlex
from contextlib import chdir

from click.testing import CliRunner

from course_utils.cli import main


def run(root, command, ok=True):
    with chdir(root):
        result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
    assert (result.exit_code == 0) == ok, result.output
    return result.output


def exported(root, options=""):
    """The plain export's rows, by name."""
    run(root, f"export {options} -o grades.csv")
    with open(root / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def configure(course, *lines):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.writelines(f"{line}\n" for line in lines)
