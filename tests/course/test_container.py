"""A course folder carries all that its image needs. No image is built here."""

import gzip
import json
import re
import subprocess
import sys
import tarfile
import zipfile

import pytest

from course_utils.course import container
from course_utils.course.create import MANUAL, init_course
from tests.conftest import ROOT
from tests.tiny import command_here


@pytest.fixture
def folder(tmp_path):
    init_course(tmp_path / "course")
    return tmp_path / "course"


def test_the_image_and_the_dev_container_find_their_files(folder):
    for root, source in ((folder, container.TOOLS), (ROOT, ".")):
        dockerfile = (root / "Dockerfile").read_text()
        assert re.findall(r"^(?:COPY|ADD) (?!--from)(\S+)", dockerfile, re.MULTILINE) == [source]
        assert (root / source).exists() and f"{container.IN_IMAGE}=1" in dockerfile
        settings = json.loads((root / ".devcontainer/devcontainer.json").read_text())
        assert (root / ".devcontainer" / settings["build"]["dockerfile"]).samefile(root / "Dockerfile")
        assert f"WORKDIR {settings['workspaceFolder']}\n" in dockerfile


def test_the_build_is_sent_the_tools_and_nothing_else(folder):
    rules = [line for line in (folder / ".dockerignore").read_text().splitlines() if line[0] != "#"]
    with tarfile.open(folder / container.TOOLS) as archive:
        needed = {name.partition("/")[0] for name in archive.getnames()}
    assert rules[0] == "*" and {rule[1:] for rule in rules if rule[0] == "!"} == needed


def test_git_keeps_the_tools(folder):
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    kept = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=folder, text=True)
    assert {container.TOOLS, *container.FILES} <= set(kept.splitlines())


@pytest.mark.parametrize(
    "old", [gzip.compress(b"an earlier release", mtime=0), b"damaged", gzip.compress(b"cut", mtime=0)[:-9]]
)
def test_upgrade_renews_the_tools_and_keeps_an_edited_dockerfile(folder, old):
    current = (folder / container.TOOLS).read_bytes()
    (folder / container.TOOLS).write_bytes(old)
    (folder / "Dockerfile").write_text("mine")
    command_here(folder, "course", "upgrade")
    assert (folder / container.TOOLS).read_bytes() == current
    assert (folder / "Dockerfile").read_text() == "mine"


@pytest.mark.slow
def test_the_carried_tools_build_a_package_that_would_carry_the_same(folder, tmp_path):
    subprocess.run(["tar", "xf", folder / container.TOOLS, "--one-top-level=tools"], cwd=tmp_path, check=True)
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=tmp_path / "tools", check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("tools/dist/*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    init = "from course_utils.cli import main; main(['init', '../second'])"
    subprocess.run([sys.executable, "-c", init], cwd=tmp_path / "installed", check=True)
    for name in (container.TOOLS, *container.FILES):
        assert (tmp_path / "second" / name).read_bytes() == (folder / name).read_bytes()


def test_the_images_python_and_ours_agree_on_what_decides_a_score(colab_python):
    """Or work graded in the container would be out of date outside it. Colab's Python is the image's."""
    code = (
        "from course_utils.course.statements import read_code; [line] = read_code(input()).statements; "
        "print(line.text, sorted(line.binds), sorted(line.needs))"
    )
    cell = """a = [x for x in b], {y for y in c}, {k: v for k, v in d}, f"{e['key']}" """
    ours, theirs = (
        subprocess.check_output([python, "-c", code], input=cell, cwd=ROOT, text=True)
        for python in (sys.executable, colab_python)
    )
    assert ours == theirs and "['a'] ['b', 'c', 'd', 'e']" in ours


def test_a_folder_has_the_manual_of_its_tools(folder):
    page = folder / MANUAL / "instructors.md"
    page.write_text("that of an earlier release")
    command_here(folder, "course", "upgrade")
    assert page.read_bytes() == (ROOT / "docs" / page.name).read_bytes()
