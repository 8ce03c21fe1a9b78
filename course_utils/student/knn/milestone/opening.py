"""Open a team's table, or the bundled example, and print its check-up."""

from os import PathLike
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer

from ...tables.loader import Loaded, load_table
from ...tables.messages import TableProblem, quoted, some
from ...words import counted
from .advice import check_up
from .printing import say
from .project import Project
from .repairs import Repairs, as_list, repaired


def open_project(
    data_file: str | PathLike[str] = "",
    target: str = "",
    *,
    leave_out: Any = (),
    categories: Any = (),
    drop_incomplete_rows: bool = False,
    drop_rare_classes: bool = False,
    cut_target_at: Any = (),
    sheet: str = "",
    decimal: str = "",
) -> Project:
    """Read a CSV or Excel file, and say what would spoil KNN. Your file itself is never changed.

    data_file: the file's name; "" gives the bundled example.
    target: the name of the column to predict.
    leave_out: names of columns that should not be features.
    categories: names of columns to turn into one column of 0 or 1 for each value.
    drop_incomplete_rows: whether to drop the rows that have a missing value.
    drop_rare_classes: whether to drop the classes that are too small to split.
    cut_target_at: numbers at which to cut a continuous target into classes.
    sheet, decimal: which Excel sheet, and "." or ",". You are asked if they are needed.
    """
    if not isinstance(data_file, (str, PathLike)):
        say(
            "data_file must be the name of a file, in quotes. If you have a DataFrame, save it first with "
            'df.to_csv("ours.csv", index=False).',
            "STOP: ",
        )
        return Project("(none)")
    address = str(data_file).strip()
    project = Project(PureWindowsPath(address).name or address)
    print(f"===== {project.source} =====")
    notes: list[str] = []
    try:
        loaded = load_table(address, str(target), str(sheet), decimal) if address else _example(target)
        project.file_name, project.target, notes = loaded.file_name, loaded.target, loaded.notes
        project.repairs = Repairs(
            [str(name) for name in as_list(leave_out)],
            [str(name) for name in as_list(categories)],
            np.array(as_list(cut_target_at)).tolist(),
            _switch(drop_incomplete_rows),
            _switch(drop_rare_classes),
        )
        table = repaired(loaded.table, loaded.target, project.repairs, notes)
    except TableProblem as problem:
        say(str(problem).strip(), "STOP: ")
        return project
    for note in notes:
        say(note, "- ")
    features = [name for name in table if name != project.target]
    sizes = table[project.target].value_counts()
    shape = f"{counted(len(table), 'row')} and {counted(len(features), 'feature')}"
    say(f"{shape}: {quoted(features, 12) or 'none'}.")
    say(f'Rows for each value of "{project.target}": ' + some(f"{k} ({n:,})" for k, n in sizes.items()) + ".")
    findings = check_up(table, project.target)
    for finding in findings:
        print()
        say(finding.problem, "STOP: " if finding.stops else "Warning: ")
        say(finding.remedy, "  What to do: ")
    print()
    if any(finding.stops for finding in findings):
        say("Mend each STOP, then run this cell again.")
    else:
        project.rows, project.warnings = table, findings
        say(
            "Ready for KNN, but read the warnings." if findings else "Ready for KNN: I found nothing to mend."
        )
    return project


def _switch(setting: Any) -> bool:
    """The text "False" counts as true in Python, and would drop rows that the student meant to keep."""
    if setting not in (True, False):
        raise TableProblem(f"Write True or False without quotes, in place of {setting!r}.")
    return bool(setting)


def _example(target: str) -> Loaded:
    tumours = load_breast_cancer(as_frame=True)
    table = tumours.data.filter(like="mean ").assign(diagnosis=tumours.target_names[tumours.target])
    notes = ["These are the Wisconsin breast tumour measurements (Wolberg, Street and Mangasarian)."]
    if target not in ("", "diagnosis"):
        notes.append(f'data_file is still empty, so your target "{target}" is not used yet.')
    return Loaded(table, "diagnosis", "", notes)
