"""Downloads of each LMS, resubmissions, and interrupted runs."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from course_utils.course.errors import CourseError
from course_utils.intake.collect import collect
from course_utils.intake.ledger import Fate, entries, read_receipt
from tests.classroom import LAB, PROJECT, answers, make_course, notebook, snapshot, zipped

# Two simulated students called John Smith, and one with an accent.
DOWNLOADS = {
    "Canvas": {
        "smithjohn_11_901_Copy of 02 (1).ipynb": "smithjohn-11",
        "smithjohn_LATE_12_902_work.ipynb": "smithjohn-12",
        "de_la_peñazoë_13_903_a_1_2_b.ipynb": "de_la_penazoe-13",
    },
    "Moodle": {
        "John Smith_11_assignsubmission_file_/work.ipynb": "john-smith-11",
        "John Smith_12_assignsubmission_file/deep/work.ipynb": "john-smith-12",
        "Zoë Peña_13_assignsubmission_file_work_1_2_.ipynb": "zoe-pena",
    },
    "Blackboard": {
        "Lab_2_1_jsmith_attempt_2027-01-30-10-00-00_work.ipynb": "jsmith",
        "Lab_2_1_j_smith2_attempt_2027-01-30-11-00-00_work.ipynb": "j_smith2",
        "Lab_2_1_ZPena_attempt_2027-01-30-12-00-00_work.ipynb": "zpena",
    },
    "Brightspace": {
        "11-77 - John Smith - Dec 5, 2026 1149 AM - a - b.ipynb": "john-smith-11",
        "12-77 - John Smith - Dec 5, 2026 149 PM/work.ipynb": "john-smith-12",
        "13-77 - Zoë Peña-Ruiz - 5 December 2026 2349 - work.ipynb": "zoe-pena-ruiz-13",
    },
}


def files_of(lms, wrapper=""):
    return {wrapper + name: notebook(number) for number, name in enumerate(DOWNLOADS[lms])}


def receipt(course, student):
    return read_receipt(course.folder("submitted", student, LAB))


def choose(course, tmp_path, original, student, assignment=LAB):
    """Do as the messages say."""
    collect(course, assignment, Path(shutil.copy(course.root / original, tmp_path / f"{student}.ipynb")))


@pytest.mark.parametrize("wrapper", ["", "KNN lab (1)/", "Downloads/ada_1_x/"])
@pytest.mark.parametrize("lms", DOWNLOADS)
def test_each_lms_is_recognised(course, hand_in, lms, wrapper):
    clutter = {"__MACOSX/._work.ipynb": b"x", f"{wrapper}.DS_Store": b"x", f"{wrapper}index.html": b"<html>"}
    found = hand_in(files_of(lms, wrapper) | clutter)
    assert answers(course) == {student: str(n) for n, student in enumerate(DOWNLOADS[lms].values())}
    assert {name for name, entry in found.items() if entry.fate is Fate.CLUTTER} == set(clutter)
    assert {receipt(course, student).lms for student in course.students(LAB)} == {lms}
    assert set(entries(course, LAB)) == set(found.values())


@pytest.mark.parametrize("lms", DOWNLOADS)
def test_collecting_again_in_any_wrapping_rewrites_nothing(course, hand_in, tmp_path, lms):
    hand_in(files_of(lms))
    before = snapshot(course.root)
    zipfile.ZipFile(tmp_path / "download.zip").extractall(tmp_path / "unzipped")
    collect(course, LAB, tmp_path / "unzipped")
    hand_in(files_of(lms))
    assert {entry.fate for entry in hand_in(files_of(lms, "again/")).values()} == {Fate.GRADED}
    assert snapshot(course.root) == before


def test_a_zip_of_the_zip(course, hand_in, tmp_path):
    hand_in({"submissions.zip": zipped(tmp_path / "inner.zip", files_of("Canvas")).read_bytes()})
    assert set(answers(course)) == set(DOWNLOADS["Canvas"].values())


def test_the_original_is_untouched_and_the_copy_is_plain(course, hand_in):
    sent = b"\xef\xbb\xbf" + notebook()
    hand_in({"ada_LATE_1_2_x.ipynb.txt": sent})
    folder = course.folder("submitted", "ada-1", LAB)
    assert (course.root / read_receipt(folder).original).read_bytes() == sent
    assert json.loads((folder / f"{LAB}.ipynb").read_text("ascii")) == json.loads(notebook())
    assert read_receipt(folder).marked_late
    assert not (folder / "timestamp.txt").exists()


def test_times_are_read_in_the_course_time_zone(tmp_path):
    course = make_course(tmp_path / "course", 'c.Course.timezone = "America/New_York"')
    collect(course, LAB, zipped(tmp_path / "d.zip", files_of("Brightspace")))
    assert receipt(course, "john-smith-12").submitted_at == "2026-12-05T18:49:00+00:00"
    stamp = course.folder("submitted", "john-smith-12", LAB, "timestamp.txt")
    assert stamp.read_text() == "2026-12-05 18:49:00 UTC"


def test_blackboards_receipt_gives_the_name_and_the_username(course, hand_in):
    start = "Lab_a_b_attempt_2027-01-30-10-00-00"
    found = hand_in(
        {f"{start}.txt": "Name: Ada King (a_b)\r\nAssignment: Lab", f"{start}_x.ipynb": notebook()}
    )
    assert receipt(course, "a_b").name == "Ada King"
    assert found[f"{start}.txt"].fate is Fate.CLUTTER


ORDERED = [
    ("ada_1_50_x.ipynb", "ada_1_100_x-1.ipynb"),
    ("L_ada_attempt_2027-01-09-10-00-00_x.ipynb", "L_ada_attempt_2027-01-10-09-00-00_a.ipynb"),
    ("1-2 - Ada - Jan 9, 2027 1259 PM - x.ipynb", "1-2 - Ada - Jan 9, 2027 101 PM - a.ipynb"),
]


@pytest.mark.parametrize("order", [["old", "new"], ["new", "old"], ["old new"], ["new", "old new", "old"]])
@pytest.mark.parametrize(("old", "new"), ORDERED)
def test_the_latest_attempt_counts_in_any_order_of_collection(course, hand_in, old, new, order):
    files = {"old": (old, notebook(1)), "new": (new, notebook(2))}
    for download in order:
        hand_in(dict(files[which] for which in download.split()))
    assert list(answers(course).values()) == ["2"]
    assert {e.file: e.fate for e in entries(course, LAB)} == {old: Fate.SUPERSEDED, new: Fate.GRADED}
    assert {p.read_bytes() for p in course.folder("originals").rglob("*.ipynb")} == {notebook(1), notebook(2)}


@pytest.mark.parametrize("name", ["Ada_1_assignsubmission_file/x.ipynb", "ada/x.ipynb", "ada.ipynb"])
def test_without_times_a_changed_file_is_the_resubmission(course, hand_in, name):
    hand_in({name: notebook(1)})
    hand_in({name: notebook("...")})
    assert hand_in({name: notebook(1)})[name].fate is Fate.SUPERSEDED  # the first download again
    assert answers(course) == {"ada": "..."}
    hand_in({name: notebook(1), "Bob_2_assignsubmission_file/x.ipynb": notebook()})  # she went back to it
    assert answers(course)["ada"] == "1"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("x.ipynb", notebook()[:90], "cut short"),
        ("x.ipynb", b"", "empty"),
        ("x.pdf", b"%PDF-1.7", "PDF"),
        ("x.py", b"x = 1", "not a notebook"),
        ("x.ipynb", notebook(assignment=PROJECT), PROJECT),
        ("x.zip", b"PK", "damaged"),
    ],
)
def test_a_bad_latest_attempt_needs_attention_until_one_is_chosen(
    course, hand_in, tmp_path, name, content, cause
):
    hand_in({"ada_1_5_good.ipynb": notebook(7)})
    good = receipt(course, "ada-1").original
    late = {f"ada_LATE_1_6_{name}": content}
    assert [entry.fate for entry in hand_in(late).values()] == [Fate.ATTENTION]
    assert cause in answers(course)["ada-1"] and good in answers(course)["ada-1"]
    choose(course, tmp_path, good, "ada-1")
    hand_in(late | {"bob_2_7_x.ipynb": notebook()})
    assert answers(course)["ada-1"] == "7"
    assert (receipt(course, "ada-1").lms_id, receipt(course, "ada-1").marked_late) == ("1", False)


def test_other_files_beside_a_good_notebook_are_no_problem(course, hand_in):
    others = {
        "ada_1_6_x.pdf": b"%PDF",
        "ada_1_7_d.csv": b"a,b",
        "ada_1_8_y.ipynb": notebook(assignment=PROJECT),
    }
    found = hand_in({"ada_1_5_x.ipynb": notebook(), "ada_1_9_z.ipynb": notebook() + b"\n"} | others)
    assert answers(course) == {"ada-1": "1"}
    assert sorted(entry.fate for entry in found.values()) == [Fate.GRADED] + [Fate.CLUTTER] * 4


def test_two_notebooks_in_one_attempt_are_settled_by_choosing(course, hand_in, tmp_path):
    files = {"ada_1_5_draft.ipynb": notebook(1), "ada_1_6_mine.ipynb": notebook(2)}
    assert {entry.fate for entry in hand_in(files).values()} == {Fate.ATTENTION}
    problem = answers(course)["ada-1"]
    assert f"course collect {LAB} ada-1.ipynb" in problem
    for name in ("mine", "draft", "mine"):  # an instructor may change their mind
        (original,) = course.folder("originals").rglob(f"*_{name}.ipynb")
        assert original.relative_to(course.root).as_posix() in problem
        choose(course, tmp_path, original, "ada-1")
        hand_in(files)
        assert answers(course) == {"ada-1": "2" if name == "mine" else "1"}
    assert Fate.ATTENTION not in {entry.fate for entry in entries(course, LAB)}


def test_a_students_zip_is_opened_one_level_deep(course, hand_in):
    def zip_of(files):
        return zipped(io.BytesIO(), files).getvalue()

    own = {"w/x.ipynb": notebook(3), "w/.ipynb_checkpoints/x.ipynb": notebook(4), "bob_2_6_x.csv": b"1"}
    hand_in({"ada_1_5_w.zip": zip_of(own), "cy_3_7_w.zip": zip_of({"w.zip": zip_of(own)})})
    assert answers(course)["ada-1"] == "3" and answers(course)["cy-3"].startswith("a zip inside")


def test_moodle_ids_are_stable_across_assignments(course, hand_in):
    def download(assignment, people):
        files = {
            f"{name}_{number}_assignsubmission_file/x.ipynb": notebook(typed, name, typed, assignment)
            for name, number, typed in people
        }
        hand_in(files, assignment)

    course.policy.team_assignments.clear()
    download(LAB, [("Ada King", 1, "100"), ("John Smith", 2, "200"), ("John Smith", 3, "300")])
    download(PROJECT, [("Ada King", 9, "100"), ("John Smith", 8, "200"), ("John Smith", 7, "300")])
    assert answers(course) == answers(course, PROJECT) and len(answers(course)) == 3


def test_moodle_namesakes_in_separate_downloads_stay_two(course, hand_in):
    hand_in({"John Smith_2_assignsubmission_file/x.ipynb": notebook(2)})
    hand_in({"John Smith_3_assignsubmission_file/x.ipynb": notebook(3)})
    assert answers(course) == {"john-smith": "2", "john-smith-3": "3"}


def test_a_notebook_put_there_by_hand_is_kept(course, hand_in):
    folder = course.folder("submitted", "ada", LAB)
    folder.mkdir(parents=True)
    (folder / "mine.ipynb").write_bytes(notebook(5))
    hand_in({"ada/x.ipynb": notebook(6)})
    assert answers(course) == {"ada": "6"} and not (folder / "mine.ipynb").exists()
    (folder / f"{LAB}.ipynb").write_bytes(notebook(7))  # mended in place
    hand_in({"ada/x.ipynb": notebook(6)})
    assert answers(course) == {"ada": "7"}
    hand_in({"ada/x.ipynb": notebook(8)})
    assert answers(course) == {"ada": "8"}
    kept = {path.read_bytes() for path in course.folder("originals").rglob("*.ipynb")}
    assert kept == {notebook(number) for number in (5, 6, 7, 8)}


def test_a_download_for_another_assignment_changes_nothing(course, hand_in):
    hand_in(files_of("Canvas"))
    before = answers(course)
    with pytest.raises(CourseError, match=PROJECT):
        hand_in({name.replace("_90", "_99"): notebook(assignment=PROJECT) for name in DOWNLOADS["Canvas"]})
    hand_in(files_of("Canvas"))
    assert answers(course) == before


def test_a_kill_at_any_write_is_mended_by_the_next_run(tmp_path, monkeypatch):
    first = zipped(tmp_path / "1.zip", files_of("Brightspace") | {"x.ipynb": notebook(5, "Cy", "c3")})
    changed = {name.replace("5, 2026", "6, 2026"): notebook(9) for name in files_of("Brightspace")}
    second = zipped(tmp_path / "2.zip", changed | {"Di_4_assignsubmission_file/x.ipynb": notebook(4)})
    replace = Path.replace

    def outcome(writes):
        course = make_course(tmp_path / str(writes))
        collect(course, LAB, first)
        course.folder("submitted", "john-smith-11", LAB, f"{LAB}.ipynb").write_bytes(notebook("'by hand'"))
        left = iter(range(writes))

        def dying(path, target):
            if next(left, None) is None:
                raise KeyboardInterrupt
            return replace(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", dying)
            try:
                collect(course, LAB, second)
            except KeyboardInterrupt:
                killed.append(writes)
        collect(course, LAB, second)
        return {
            path.relative_to(course.root): content for path, (_, content) in snapshot(course.root).items()
        }

    killed = []
    whole = outcome(1000)
    assert all(outcome(writes) == whole for writes in range(20))
    assert 10 < len(killed) < 20


def test_a_ledger_from_a_newer_release_is_refused(course, hand_in):
    hand_in(files_of("Canvas"))
    course.folder("originals", LAB, "ledger.json").write_text('{"format": 99}')
    with pytest.raises(CourseError, match="newer release"):
        entries(course, LAB)
