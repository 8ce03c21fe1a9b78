"""A master as nbgrader prepares it and checks it: what a release starts from."""

import re

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import ValidationError
from nbgrader.preprocessors import CheckCellMetadata, ClearOutput, LockCells

from .errors import CourseError
from .master import KERNEL, Master


def locked_master(master: Master) -> NotebookNode:
    """Return the master as nbgrader locks it, with stable cell ids and no outputs or editor state."""
    notebook = nbformat.read(master.path, as_version=4)
    colab = _colab_switches(notebook.metadata.get("colab"))
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL, "language_info": {"name": "python"}})
    if colab:
        notebook.metadata.colab = nbformat.from_dict(colab)
    notebook.nbformat_minor = 5
    for cell, node in zip(master.cells, notebook.cells, strict=True):
        node.source = cell.source
        node.id = re.sub(r"[^\w-]", "-", cell.id, flags=re.ASCII)[:64]
        kept = {name: node.metadata[name] for name in ("nbgrader", "tags") if node.metadata.get(name)}
        node.metadata = nbformat.from_dict({**kept, "id": node.id})  # Colab keeps only the id in metadata
    try:
        for stage in (LockCells, ClearOutput, CheckCellMetadata):
            notebook, _ = stage().preprocess(notebook, {})
    except ValidationError as error:
        raise CourseError(f"{master.path.name}: {error.message}") from error
    return notebook


def _colab_switches(settings: object) -> dict[str, bool]:
    """Return Colab's on/off settings, such as `generative_ai_disabled`. Others tell of the author."""
    if not isinstance(settings, dict):
        return {}
    return {name: value for name, value in settings.items() if isinstance(value, bool)}
