"""Each system that has no sandbox is told its own way forward."""

import os
import platform

import pytest

from course_utils.course import container
from course_utils.sandbox import back_ends
from course_utils.sandbox.inside.confine import Obstacle
from tests.tiny import NAME, command_here, hand_in, make_course

GRADE = f"course grade {NAME}"
DOCKER = (
    "docker build --tag knn-course . && docker run --rm --network none "
    f'--user {os.getuid()}:{os.getgid()} --mount "type=bind,source=./,target=/course" knn-course {GRADE}'
)


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    hand_in(make_course(tmp_path), "ann", b"{}")
    container.add_container(tmp_path)
    monkeypatch.delenv(container.IN_IMAGE, raising=False)

    def said(obstacle, system="Linux", release="6.1.0", *options):
        monkeypatch.setattr(back_ends, "obstacle", lambda: obstacle)
        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(platform, "release", lambda: release)
        return command_here(tmp_path, "course", "grade", "90", *options, ok=False)

    return said


@pytest.mark.parametrize(
    ("host", "step"),
    [
        ((Obstacle.NOT_LINUX, "Darwin"), f"folder: `{DOCKER}`"),
        ((Obstacle.NOT_LINUX, "Windows"), f"pip install {container.TOOLS}`"),
        ((Obstacle.NO_LANDLOCK, "Linux", "4.4.0-19041-Microsoft"), "wsl --update"),
        ((Obstacle.NO_LANDLOCK,), f"`{DOCKER} --no-sandbox`"),
        ((Obstacle.NO_SECCOMP,), "apt install libseccomp2"),
    ],
)
def test_the_cause_and_the_step(refusal, host, step):
    said = refusal(*host)
    assert host[0] in said and step in said and said.endswith(f"`{GRADE} --no-sandbox`\n")


def test_the_command_does_what_was_asked(refusal):
    assert f"`{DOCKER} --force`" in refusal(Obstacle.NOT_LINUX, "Darwin", "24.0", "--force")


def test_a_container_without_landlock_says_what_it_still_protects(refusal, monkeypatch):
    monkeypatch.setenv(container.IN_IMAGE, "1")
    said = refusal(Obstacle.NO_LANDLOCK)
    assert "from the network" in said and "could read the keys" in said
    assert said.endswith(f"`{DOCKER} --no-sandbox`\n")


@pytest.mark.parametrize("lost", ["Dockerfile", container.TOOLS])
def test_a_folder_without_its_container_is_upgraded_first(refusal, tmp_path, lost):
    (tmp_path / lost).unlink()
    assert "`course upgrade`, then `docker" in refusal(Obstacle.NOT_LINUX, "Darwin")
    command_here(tmp_path, "course", "upgrade")
    assert "upgrade" not in refusal(Obstacle.NOT_LINUX, "Darwin")
