"""From a table as it came to rows that the students' functions can take as they are."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...tables.messages import TableProblem, some
from ...words import counted
from .advice import on_classes, on_features, on_rows
from .check_up import CheckUp, Line
from .columns import Column, planned
from .encoding import filled, indicators
from .project import Project
from .repairs import USES, asked_uses, rows_kept, with_classes, with_gaps_marked
from .split import split_positions

MOST_PLAIN_COLUMNS = 30  # more columns of numbers that needed nothing share one line


def prepare(project: Project, table: pd.DataFrame, check_up: CheckUp) -> None:
    """Give the project its rows, unless a finding stops the work."""
    target, repairs, notes = project.target, project.repairs, check_up.notes
    asked = asked_uses(repairs, table, target)
    table = with_classes(
        with_gaps_marked(table, repairs.gap_marks, notes), target, repairs.cut_target_at, notes
    )
    features = table.drop(columns=target)
    in_use: dict[bytes, str] = {}
    # Numbers go first, so that they are kept when a column of words says the same.
    names = [*features.select_dtypes("number"), *features.select_dtypes(exclude="number")]
    plans = {name: planned(table[name], table[target], asked.get(name, ""), in_use, notes) for name in names}
    columns = [plans[name] for name in features]
    used = pd.DataFrame({c.name: c.cells for c in columns if c.use != "leave_out"}, table.index)
    kept = rows_kept(pd.concat([used, table[target]], axis=1), target, repairs, notes)
    labels = table[target][kept]
    check_up.findings = list(on_classes(labels))
    if check_up.stops:
        return

    training = split_positions(labels)[0]
    encoded = [_encoded(column, labels, training) for column in columns]
    lines = [line for _, line in encoded]
    plain = [line.column for line in lines if line.done == "Kept."]
    hidden = set(plain[MOST_PLAIN_COLUMNS:])
    sizes = some(f"{label} ({size:,})" for label, size in labels.value_counts().items())
    check_up.lines = [
        Line(target, counted(labels.nunique(), "class", "classes"), "", f"The target: {sizes}."),
        *(line for line in lines if line.column not in hidden),
    ]
    if hidden:
        check_up.lines.append(Line(f"and {len(hidden):,} more", "numbers", "", "Kept."))
    rows = pd.concat([*(features for features, _ in encoded), labels], axis=1)
    if len(rows.columns) == 1:
        raise TableProblem(
            "There is no feature. KNN needs a column of numbers or categories besides the target."
        )
    if len(taken := rows.columns[rows.columns.duplicated()]):
        raise TableProblem(f'Rename the column "{taken[0]}" in your file: a category needs that name.')

    check_up.findings += [*on_features(used.loc[kept], labels), *on_rows(table.loc[kept])]
    check_up.summary = (
        f"Ready for KNN: {counted(len(rows), 'row')} and {counted(len(rows.columns) - 1, 'feature')}."
    )
    if check_up.findings:
        check_up.summary += " Read the warnings below the table."
    uses: dict[str, Any] = {
        use: [c.name for c in columns if c.use == use and c.name not in hidden] for use in USES
    }
    project.rows, project.warnings, project.repairs = rows, check_up.findings, replace(repairs, **uses)
    notes += filter(None, [project.stale_results()])
    if any(finding.id == "small_class" for finding in check_up.findings):
        warnings.filterwarnings("ignore", "The least populated class")  # the check-up says it more plainly


def _encoded(column: Column, labels: pd.Series, training: np.ndarray) -> tuple[pd.DataFrame, Line]:
    """Return the features that a column becomes, and its line in the check-up."""
    cells = column.cells[labels.index]
    if column.use == "leave_out":
        features, done = pd.DataFrame(index=labels.index), column.remark
    else:
        features, done = (
            filled(cells, training) if column.use == "numbers" else indicators(cells, labels, training)
        )
    done = f"Left out: {done}." if features.empty else f"{done} {column.remark}".strip()
    gaps = f"{cells.isna().sum():,}" if cells.hasnans else ""
    return features, Line(column.name, column.kind.value, gaps, done)
