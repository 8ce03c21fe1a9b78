"""What a command says where the code page is narrow or the disk is full."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tiny import NAME, command_here, make_course


def test_piped_output_keeps_names_that_the_code_page_lacks(tmp_path):
    words = [
        sys.executable,
        "-c",
        "from course_utils.cli import main; main()",
        "init",
        str(tmp_path / "Ł 课程"),
    ]
    narrow = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    made, refused = (subprocess.run(words, env=narrow, capture_output=True) for _ in range(2))
    assert made.returncode == 0 and "Ł 课程" in made.stdout.decode()
    assert refused.returncode == 1 and "Ł 课程 already has" in refused.stderr.decode()


@pytest.mark.slow
@pytest.mark.parametrize("door", [("course", "release"), ("nbgrader", "generate_assignment")])
def test_a_full_disk_is_shown_with_its_path(tmp_path, monkeypatch, door):
    course, write = make_course(tmp_path), Path.write_bytes

    def write_bytes(path, content):
        if path.is_relative_to(course.folder("release")):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    said = command_here(course.root, *door, NAME, ok=False)
    assert f"No space left on device: '{course.folder('release', NAME)}" in said and "Traceback" not in said
