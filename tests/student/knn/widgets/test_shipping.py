"""The widgets as students get them: from a zip, on Colab's versions."""

import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.conftest import ROOT

SCRIPT = """
import sys
sys.path[:0] = sys.argv[1:]
from examples import split, trace
from shipped.knn.widgets.condensing import condensing_replay
from shipped.knn.widgets.elbow import elbow_replay
from shipped.knn.widgets.playground import playground
from shipped.knn.widgets.scaling import scaling_explorer
assert "matplotlib" not in sys.modules

for panel, control, value in [
    (playground(regions=True), "k", 7),
    (elbow_replay(*split()), "k", 12),
    (scaling_explorer(), "unit", "grams"),
    (condensing_replay(trace()), "stored", 5),
]:
    panel.controls[control].value = value
    print(repr(panel), panel.sentence, sep="|")
"""


@pytest.mark.slow
def test_every_widget_runs_from_a_zip_on_colabs_versions(colab_python, tmp_path):
    student = ROOT / "course_utils" / "student"
    with zipfile.ZipFile(tmp_path / "shipped.zip", "w") as archive:
        for path in student.rglob("*"):
            if path.suffix in (".py", ".js", ".css"):
                archive.write(path, "shipped" / path.relative_to(student))
    arguments = [colab_python, "-c", SCRIPT, tmp_path / "shipped.zip", Path(__file__).parent]
    run = subprocess.run(arguments, capture_output=True, text=True, cwd=tmp_path)
    assert (run.returncode, run.stderr) == (0, "")
    for line, words in zip(
        run.stdout.splitlines(), ["F4 and F9", "K = 12", "bulldog", "5 rows"], strict=True
    ):
        plain, sentence = line.split("|")
        assert len(plain) < 110, "ipywidgets cuts text/plain short there"
        assert "run the cells from the top" in plain
        assert words in sentence
