"""Keep the gradebook's list of cells in line with the master's, losing no mark on a cell that leaves."""

import json

from nbformat import from_dict
from nbgrader import api
from nbgrader.utils import compute_checksum
from sqlalchemy import update

from ..course.master import KERNEL, Cell, Master, Role
from ..course.released_text import released_source
from ..course.storage import to_json
from .decisions import Earlier, set_aside
from .entries import Entries
from .fingerprints import content_of
from .grader_record import Record
from .reading import Stored
from .tables import RESULTS, SET_ASIDE, put_row

_CELL_KINDS = {
    api.GradeCell: (Role.TEST, Role.WRITTEN),
    api.SolutionCell: (Role.ANSWER, Role.WRITTEN),
    api.TaskCell: (Role.TASK,),
}


def register(gradebook: api.Gradebook, master: Master) -> None:
    """Bring the gradebook's cells in line with the master. nbgrader refuses to once there are submissions."""
    db = gradebook.db
    assignment = gradebook.update_or_create_assignment(master.assignment)
    if assignment.notebooks:
        assignment.notebooks[0].name = master.path.stem
    else:
        db.add(api.Notebook(name=master.path.stem, assignment=assignment, kernelspec=json.dumps(KERNEL)))
    notebook = assignment.notebooks[0]

    leaving: list[api.BaseCell] = []
    for kind, roles in _CELL_KINDS.items():
        rows = {row.name: row for row in db.query(kind).filter_by(notebook_id=notebook.id)}
        for cell in master.cells:
            if cell.role in roles:
                row = rows.pop(cell.id, None) or kind(name=cell.id, notebook=notebook)
                if kind is not api.SolutionCell:
                    row.max_score, row.cell_type = cell.points, cell.cell_type
                db.add(row)
        leaving += rows.values()
    if leaving:
        _set_marks_aside(gradebook, notebook, {row.name for row in leaving})
    for row in leaving:
        for table in (api.Grade, api.Comment):
            for entry in db.query(table).filter_by(cell_id=row.id).all():
                db.delete(entry)
        db.delete(row)

    # Stock `nbgrader autograde` restores locked cells from these.
    db.query(api.SourceCell).filter_by(notebook_id=notebook.id).delete()
    for cell in master.cells:
        if cell.grade_id and (cell.locked or cell.role in (Role.ANSWER, Role.WRITTEN, Role.TASK)):
            source = cell.source if cell.locked else released_source(master, cell)
            details = {
                "cell_type": cell.cell_type,
                "locked": cell.locked,
                "checksum": _checksum(cell, source),
            }
            db.add(api.SourceCell(name=cell.id, notebook_id=notebook.id, source=source, **details))
    db.commit()


def _checksum(cell: Cell, source: str) -> str:
    marks = {
        "grade": cell.role in _CELL_KINDS[api.GradeCell],
        "solution": cell.role in _CELL_KINDS[api.SolutionCell],
        "locked": cell.locked,
        "grade_id": cell.grade_id,
        "points": cell.points,
    }
    node = {"cell_type": cell.cell_type, "source": source, "metadata": {"nbgrader": marks}}
    return compute_checksum(from_dict(node))


def _set_marks_aside(gradebook: api.Gradebook, notebook: api.Notebook, leaving: set[str]) -> None:
    db, assignment = gradebook.db, notebook.assignment.name
    rows = Stored(db.connection(), assignment)
    stamps, records, earlier = rows.stamps(), rows.records(), rows.earlier()
    # Everyone's rows change, so everyone is due for grading, even if the cells are back by then.
    db.execute(update(RESULTS).where(RESULTS.c.assignment == assignment).values(stamp=""))
    for handed in notebook.submissions:
        student = handed.student.id
        entries = Entries(
            {row.name: row for row in handed.grades}, {row.name: row for row in handed.comments}
        )
        aside, stamp = earlier[student], content_of(stamps.get(student, ""))
        items = [i for i in records.get(student, Record()).items if leaving & {i.id, *i.commented}]
        for item in items:
            aside = set_aside(aside, entries.take(item.id, item, stamp))
        for cell in sorted(leaving):  # whatever is on a cell that we have no record of
            aside = set_aside(aside, entries.take(cell, None, stamp))
        if aside != earlier[student]:
            put_row(db, SET_ASIDE, assignment, student, record=to_json(Earlier(aside)))
