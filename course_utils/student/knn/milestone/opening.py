"""Open a team's table, or the bundled example, make it fit for KNN, and show its check-up."""

from dataclasses import asdict
from os import PathLike
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
from IPython.display import display
from sklearn.datasets import load_breast_cancer

from ...tables.loader import Loaded, load_table
from ...tables.messages import TableProblem
from .advice import Finding
from .check_up import CheckUp, call_to_paste
from .preparing import prepare
from .project import Project
from .repairs import USES, Repairs, as_list


def open_project(
    data_file: str | PathLike[str] = "",
    target: str = "",
    *,
    numbers: Any = (),
    categories: Any = (),
    leave_out: Any = (),
    gap_marks: Any = None,
    drop_incomplete_rows: bool = False,
    drop_rare_classes: bool = False,
    cut_target_at: Any = (),
    sheet: str = "",
    decimal: str = "",
) -> Project:
    """Read a CSV or Excel file, make it fit for KNN, and say how. Your file itself is never changed.

    data_file: the file's name; "" gives the bundled example.
    target: the name of the column to predict.
    numbers, categories, leave_out: names of columns, to overrule what the check-up does with them.
    gap_marks: values that stand for a gap, such as {"blood pressure": 0}.
    drop_incomplete_rows: whether to drop the rows that have a gap, instead of filling it.
    drop_rare_classes: whether to drop the classes that have fewer than 8 rows.
    cut_target_at: numbers at which to cut a continuous target into classes.
    sheet, decimal: which Excel sheet, and "." or ",". You are asked if they are needed.
    """
    address = str(data_file).strip() if isinstance(data_file, (str, PathLike)) else None
    project = Project("(none)" if address is None else PureWindowsPath(address).name or address)
    print(f"===== {project.source} =====")
    check_up = CheckUp()
    try:
        if address is None:
            raise TableProblem(
                "data_file must be the name of a file, in quotes. If you have a DataFrame, save it first "
                'with df.to_csv("ours.csv", index=False).'
            )
        loaded = load_table(address, str(target), str(sheet), decimal) if address else _example(target)
        project.file_name, project.target, check_up.notes = loaded.file_name, loaded.target, loaded.notes
        project.repairs = Repairs(
            numbers=list(map(str, as_list(numbers))),
            categories=list(map(str, as_list(categories))),
            leave_out=list(map(str, as_list(leave_out))),
            gap_marks=_marks(gap_marks),
            cut_target_at=np.array(as_list(cut_target_at)).tolist(),
            drop_incomplete_rows=_switch(drop_incomplete_rows),
            drop_rare_classes=_switch(drop_rare_classes),
        )
        prepare(project, loaded.table, check_up)
    except TableProblem as problem:
        check_up.findings = [Finding("problem", str(problem).strip())]
    if address and (not check_up.stops or check_up.findings[0].setting):
        settings = asdict(project.repairs) | {"sheet": sheet, "decimal": decimal}
        stated = {
            name: value for name, value in settings.items() if value or (name in USES and check_up.lines)
        }
        call = {"data_file": address, "target": project.target, **stated}
        check_up.call = call_to_paste(call, check_up.findings)
    display(check_up)
    return project


def _marks(setting: Any) -> dict[str, Any]:
    if setting and not isinstance(setting, dict):
        raise TableProblem('Write gap_marks with curly brackets, as in gap_marks={"blood pressure": 0}.')
    return {str(name): np.array(mark).tolist() for name, mark in (setting or {}).items()}


def _switch(setting: Any) -> bool:
    """Return a setting that must be True or False.

    The text "False" counts as true in Python, and would drop rows that the student meant to keep.
    """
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
