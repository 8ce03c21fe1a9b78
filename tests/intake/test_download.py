"""Files that are refused, while the rest is collected."""

import io
import json
import shutil
import stat
import zipfile

import pytest

from course_utils.course.errors import CourseError, Unreadable
from course_utils.intake import download
from course_utils.intake.collect import collect
from course_utils.intake.find_notebook import pick_notebook
from course_utils.intake.ledger import Fate, ledger_path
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


@pytest.mark.slow
@pytest.mark.parametrize("bar", ["█", "é", "🟩"])
def test_a_notebook_is_no_larger_for_being_copied_as_ascii(course, hand_in, bar):
    sent = json.loads(notebook(7))
    sent["cells"][1]["outputs"] = [{"output_type": "stream", "text": bar * (17_000_000 // len(bar.encode()))}]
    files = {"ada_1_5_x.ipynb": json.dumps(sent, ensure_ascii=False).encode()}
    hand_in(files)
    assert pick_notebook(course, LAB, "ada-1")[0][1].source == "x02 = 7"
    copy = course.folder("submitted", "ada-1", LAB, f"{LAB}.ipynb")
    assert copy.read_bytes() == json.dumps(sent, separators=(",", ":")).encode()  # as ledgers know it


def test_a_notebook_put_there_by_hand_has_the_same_limit(course):
    (folder := course.folder("submitted", "ada", LAB)).mkdir(parents=True)
    (folder / "x.ipynb").write_bytes(notebook() + b" " * 30_000_000)
    with pytest.raises(Unreadable, match="larger than 30 MB"):
        pick_notebook(course, LAB, "ada")


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("what?.ipynb", "what_.ipynb"),
        ("nul.ipynb", "nul_.ipynb"),
        ("é" * 200 + ".ipynb", "é" * 50 + ".ipynb"),
    ],
)
def test_an_original_gets_a_name_that_is_legal_everywhere(course, hand_in, sent, kept):
    hand_in({f"ada/{sent}": notebook()})
    assert [path.name for path in course.folder("originals").rglob("*.ipynb")] == [kept]


def test_an_original_stays_under_the_name_that_the_ledger_has(course, hand_in):
    hand_in({"ada/Q&A.ipynb": notebook()})
    (original,) = course.folder("originals").rglob("*.ipynb")
    older = original.rename(original.with_name("Q_A.ipynb"))
    ledger = ledger_path(course, LAB)
    ledger.write_text(ledger.read_text().replace(f"{older.parent.name}/Q&A", f"{older.parent.name}/Q_A"))
    shutil.rmtree(course.folder("submitted"))
    hand_in({"ada/Q&A.ipynb": notebook()})
    assert answers(course) == {"ada": "1"} and list(course.folder("originals").rglob("*.ipynb")) == [older]
