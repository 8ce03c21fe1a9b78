import sys
from types import SimpleNamespace

import pytest

import course_utils.gradebook
from course_utils.intake.collect import collect
from tests.classroom import LAB, make_course, standings, zipped


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course")


@pytest.fixture
def hand_in(course, tmp_path):
    """Collect a zip of these files; returns each file's entry by name."""

    def run(files, assignment=LAB):
        found = collect(course, assignment, zipped(tmp_path / "download.zip", files))
        assert len(found) >= len(files)
        return {entry.file: entry for entry in found}

    return run


@pytest.fixture
def marked(monkeypatch):
    """In place of the grader: an answer that is a number is the score out of 8; any other awaits marking."""

    results = SimpleNamespace(standings=standings)
    monkeypatch.setitem(sys.modules, "course_utils.gradebook.scores", results)
    monkeypatch.setattr(course_utils.gradebook, "scores", results, raising=False)
