"""Files that are refused, while the rest is collected."""

import io
import stat
import zipfile

import pytest

from course_utils.course.errors import CourseError
from course_utils.intake import download
from course_utils.intake.collect import collect
from course_utils.intake.ledger import Fate
from tests.classroom import LAB, answers, notebook, zipped

GOOD = {"ada_1_5_x.ipynb": notebook()}


@pytest.mark.parametrize(
    "name", ["../out.ipynb", "a/../../ada_1_9_out.ipynb", "..\\out.ipynb", "C:\\out.ipynb"]
)
def test_a_path_that_escapes_is_refused(course, hand_in, tmp_path, name):
    (refused,) = [e for e in hand_in(GOOD | {name: notebook(2)}).values() if e.fate is Fate.ATTENTION]
    assert "out of the folder" in refused.cause
    assert answers(course) == {"ada-1": "1"} and not list(tmp_path.rglob("*out.ipynb"))


def test_links_are_not_followed(course, tmp_path):
    master = course.master(LAB).path
    link = zipfile.ZipInfo("bob_2_6_x.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    collect(course, LAB, zipped(tmp_path / "d.zip", GOOD | {link: str(master)}))
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "cy_3_7_x.ipynb").symlink_to(master)
    (tmp_path / "folder" / "di_4_8_x").symlink_to(master.parent)
    collect(course, LAB, tmp_path / "folder")
    assert ["link" in answer for answer in answers(course).values()] == [False, True, True, True]


def test_what_is_too_large_is_refused_unread(course, hand_in, monkeypatch):
    monkeypatch.setattr(download, "MAX_INNER_FILES", 2)
    crowded = zipped(io.BytesIO(), {f"{n}.ipynb": notebook() for n in range(3)}).getvalue()
    hand_in(GOOD | {"bob_2_6_x.ipynb": b" " * 30_000_001, "cy_3_7_x.zip": crowded})
    good, large, many = answers(course).values()
    assert good == "1" and "larger than 30 MB" in large and "more than 2 files" in many
    assert not list(course.folder("originals").rglob("bob*"))


def test_a_download_past_the_limit_is_refused_whole(course, hand_in, monkeypatch):
    monkeypatch.setattr(download, "MAX_BYTES", 10)
    with pytest.raises(CourseError, match="in parts"):
        hand_in(GOOD)
    assert not course.folder("originals").exists()


def test_a_damaged_member_costs_only_itself(course, tmp_path):
    path = tmp_path / "d.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("ada_1_5_x.ipynb", notebook(1))
        archive.writestr("bob_2_6_x.ipynb", notebook(7777))
    path.write_bytes(path.read_bytes().replace(b"7777", b"8888"))
    collect(course, LAB, path)
    assert answers(course)["ada-1"] == "1" and answers(course)["bob-2"].startswith("the file is damaged")


def test_names_zipped_on_a_mac_keep_their_accents(course, tmp_path):
    path = zipped(tmp_path / "d.zip", {"Zo???_1_assignsubmission_file/x.ipynb": notebook()})
    path.write_bytes(path.read_bytes().replace(b"Zo???", "Zoe\u0308".encode()))
    assert [entry.file[:4] for entry in collect(course, LAB, path)] == ["Zoë_"]


@pytest.mark.parametrize(
    ("name", "cause"), [("absent.zip", "no file"), ("cut.zip", "cut short"), ("course", "own")]
)
def test_a_wrong_path_is_named(course, tmp_path, name, cause):
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    with pytest.raises(CourseError, match=cause):
        collect(course, LAB, tmp_path / name)
