"""What happens to a notebook between release and hand-in. None of it should cost a mark."""

import copy
from collections.abc import Callable
from random import Random
from typing import Any

Notebook = dict[str, Any]

DRIVE_MOUNT = 'from google.colab import drive\n\ndrive.mount("/content/drive")\n'


def save_as_colab_does(notebook: Notebook, random: Random) -> None:
    """Add Colab's metadata and badge, move cell ids into the metadata, and strip the ends of lines."""
    notebook["nbformat_minor"] = 0
    notebook["metadata"].update(
        colab={"provenance": []}, widgets={"application/vnd.jupyter.widget-state+json": {}}
    )
    badge = {"cell_type": "markdown", "id": "view-in-github", "metadata": {}, "source": "Open in Colab"}
    notebook["cells"].insert(0, badge)
    for cell in notebook["cells"]:
        cell["metadata"]["id"] = cell.pop("id")
        cell["source"] = "\n".join(line.rstrip() for line in cell["source"].split("\n"))


def copy_a_cell(notebook: Notebook, random: Random) -> None:
    """Paste a copy of one answer cell below it."""
    for cell in _some_answer(notebook, random):
        notebook["cells"].insert(notebook["cells"].index(cell) + 1, {**copy.deepcopy(cell), "id": "copied"})


def lose_metadata(notebook: Notebook, random: Random) -> None:
    """Wipe every cell's metadata, and give the cell a new id."""
    for cell in notebook["cells"]:
        cell.update(metadata={}, id=random.randbytes(4).hex())


def mount_drive(notebook: Notebook, random: Random) -> None:
    """Start one answer cell with the lines that mount Google Drive."""
    for cell in _some_answer(notebook, random):
        cell["source"] = DRIVE_MOUNT + cell["source"]


# Students take these in turn, so that even a small class shows them all.
DAMAGES: list[list[Callable[[Notebook, Random], None]]] = [
    [save_as_colab_does],
    [copy_a_cell, save_as_colab_does],
    [lose_metadata],
    [mount_drive, save_as_colab_does],
]


def _some_answer(notebook: Notebook, random: Random) -> list[dict[str, Any]]:
    """Return a list of one code cell to answer in; it is empty if all the answers are written ones."""
    answers = [
        cell
        for cell in notebook["cells"]
        if cell["cell_type"] == "code" and cell["metadata"].get("nbgrader", {}).get("solution")
    ]
    return random.sample(answers, min(len(answers), 1))
