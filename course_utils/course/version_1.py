"""What a folder of version 1 looked like, and how its masters and keys are written today."""

import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# Below `course_utils`: modules, and then single names that left their module.
_MOVED = {
    "student.cards": "student.checks.verdict",
    "student.checker": "student.checks.checker",
    "student.class_plots": "student.knn.class_plots",
    "student.data": "student.knn.classified_data",
    "student.delimited": "student.tables.delimited",
    "student.diagnoses": "student.checks.diagnoses",
    "student.drills": "student.knn.drills",
    "student.first_aid": "student.checks.cell_errors",
    "student.flowers": "student.knn.flowers",
    "student.forms": "student.checks.forms",
    "student.judge": "student.checks.judge",
    "student.kept_rows": "student.knn.kept_rows",
    "student.marker": "student.checks.cell_runs",
    "student.milestone.advice": "student.knn.milestone.advice",
    "student.milestone.cells": "student.tables.column_types",
    "student.milestone.elbow": "student.knn.milestone.elbow",
    "student.milestone.files": "student.tables.sheets",
    "student.milestone.forms": "student.knn.milestone.forms",
    "student.milestone.guard": "student.knn.milestone.guard",
    "student.milestone.loader": "student.tables.loader",
    "student.milestone.opening": "student.knn.milestone.opening",
    "student.milestone.pictures": "student.knn.milestone.pictures",
    "student.milestone.pieces": "student.knn.milestone.pieces",
    "student.milestone.project": "student.knn.milestone.project",
    "student.milestone.repairs": "student.knn.milestone.repairs",
    "student.milestone.results": "student.knn.milestone.results_file",
    "student.milestone.words": "student.tables.messages",
    "student.observe": "student.checks.observe",
    "student.palette": "student.widgets.palette",
    "student.plain": "student.checks.json_values",
    "student.problems": "student.knn.drill_problems",
    "student.released": "student.checks.checker",
    "student.sheet": "student.checks.questions",
    "student.sketches": "student.knn.sketches",
    "student.split_form": "student.knn.split_form",
    "student.targets": "student.checks.targets",
    "student.tumours": "student.knn.tumours",
    "student.verdict": "student.checks.verdict",
    "student.widgets.condensing": "student.knn.widgets.condensing",
    "student.widgets.drawing": "student.widgets.chart",
    "student.widgets.elbow": "student.knn.widgets.elbow",
    "student.widgets.neighbours": "student.knn.widgets.neighbours",
    "student.widgets.playground": "student.knn.widgets.playground",
    "student.widgets.regions": "student.knn.widgets.regions",
    "student.widgets.scaling": "student.knn.widgets.scaling",
    "student.workbench": "student.knn.from_scratch",
    "student.widgets.controls.Panel": "student.widgets.panel.Panel",
    "student.palette.MARKERS": "student.widgets.palette.SHAPES",
    "student.diagnoses.MISTAKES": "student.knn.mistakes.MISTAKES",
    "exercises.known": "exercises.shared.known",
    "exercises.declare.known": "exercises.shared.known",
    "exercises.OBJECTIVES": "exercises.knn_week.OBJECTIVES",
    "exercises.declare.OBJECTIVES": "exercises.knn_week.OBJECTIVES",
}
_FROM_IMPORT = re.compile(r"(?m)^([ \t]*)from (course_utils[\w.]*) import (\([^)]*\)|[^\n#;]*[\w*])")
_DOTTED = re.compile(r"(?<!from )\bcourse_utils(?:\.\w+)+")
_LESSON = """

# The objectives, Classified Data, and that a model is checked by its K.
from course_utils.exercises.knn_week import KNN_WEEK  # noqa: E402

LESSON = KNN_WEEK
"""
LEFT_BY_THE_MILESTONE = "knn_results*.json"


def upgraded_code(code: str) -> str:
    """`from course_utils.student.flowers import x` gives `from course_utils.student.knn.flowers import x`."""

    def imports(found: re.Match[str]) -> str:
        indent, module, listed = found.groups()
        entries = [entry.split() for entry in re.sub(r"#.*|[()]", "", listed).split(",") if entry.strip()]
        if entries == [["*"]] and module == "course_utils.exercises":
            entries += [[name] for name in ("known", "OBJECTIVES") if re.search(rf"\b{name}[(\[.]", code)]
            entries = [entry for entry in entries if not re.search(rf"import {re.escape(entry[0])}\b", code)]
        homes = defaultdict(list)
        for name, *alias in entries:
            home, _, new = _moved(f"{module}.{name}").rpartition(".")
            called = alias[-1] if alias else name
            homes[home].append(new if new == called else f"{new} as {called}")
        if list(homes.values()) == [[" ".join(entry) for entry in entries]]:
            return f"{indent}from {next(iter(homes))} import {listed}"  # as it was laid out
        return "\n".join(f"{indent}from {home} import {', '.join(names)}" for home, names in homes.items())

    return _DOTTED.sub(lambda found: _moved(found[0]), _FROM_IMPORT.sub(imports, code))


def upgraded_key(code: str) -> str:
    return (
        upgraded_code(code) if re.search(r"(?m)^LESSON\b", code) else upgraded_code(code).rstrip() + _LESSON
    )


def upgraded_master(content: bytes) -> bytes:
    """The same bytes, if there is nothing to change."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and (code := upgraded_code(source)) != source:
            cell["source"] = code.splitlines(keepends=True)
    if b"knn_results" in content:
        notebook["metadata"].setdefault("course", {}).setdefault("writes", [LEFT_BY_THE_MILESTONE])
    if notebook == json.loads(content):
        return content
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def key_for_plain_master(content: bytes) -> str:
    """Every notebook was given Classified Data. Now one without a key needs a key that asks for it."""
    return f"KEY = []{_LESSON}" if re.search(rb"(?i)classified(%20|[ _+-])?data", content) else ""


def _moved(dotted: str) -> str:
    package, *names = dotted.split(".")
    for length in range(len(names), 0, -1):
        if new := _MOVED.get(".".join(names[:length])):
            return ".".join([package, new, *names[length:]])
    return dotted


def revisions_before_the_pull(root: Path) -> list[str]:
    """In a clone: the last checkout of version 1, and any edits that were stashed on top of it."""

    def lines(*words: str) -> Iterator[list[str]]:
        return (line.split() for line in (git(root, *words) or b"").decode().splitlines())

    visited = [line[0] for walk in (["-g"], []) for line in lines("log", *walk, "--format=%H", "HEAD")]
    last = next((commit for commit in visited if git(root, "show", f"{commit}:./course_utils/key.py")), None)
    if last is None:
        return []
    dropped = [line[2] for line in lines("fsck", "--unreachable", "--no-reflogs") if line[1:2] == ["commit"]]
    stashed = [line[0] for line in lines("stash", "list", "--format=%H")] + dropped
    on_top = [
        line[0] for line in lines("log", "--no-walk", "--format=%H %P", last, *stashed) if line[1:2] == [last]
    ]
    return [last, *on_top]


def git(root: Path, *words: str) -> bytes | None:
    """None if it fails, as outside a repository."""
    try:
        done = subprocess.run(["git", *words], cwd=root, capture_output=True, check=False)
    except FileNotFoundError:
        return None
    return None if done.returncode else done.stdout
