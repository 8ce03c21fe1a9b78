import shutil
from urllib.parse import quote

import pytest

from course_utils.course.errors import CourseError
from course_utils.export.feedback_zip import zip_feedback
from course_utils.gradebook.grader_record import Record
from course_utils.reports.write import WrittenFeedback, write_feedback
from tests.classroom import LAB, PROJECT, notebook, project, record_of, store
from tests.reports.made_up import Page


def put(course, student, content, name="work.ipynb"):
    (folder := course.folder("submitted", student, LAB)).mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content)


@pytest.fixture
def graded(course):
    """Two were graded, one could not be, and one handed in nothing."""
    course.folder("source", LAB, f"{LAB}.ipynb").rename(course.folder("source", LAB, "work.ipynb"))
    (course.root / "roster.csv").write_text("student_id\nsim001\nsim003\nsim004\n")
    for student, content in {"sim001": notebook(), "no #2": notebook(), "sim003": b""}.items():
        put(course, student, content)
    store(
        course, {"sim001": record_of("1"), "no #2": record_of("1"), "sim003": Record(problem="it is empty")}
    )


def pages_in(course, assignment=LAB):
    return {
        path.parts[-3]: path.read_text("utf-8")
        for path in course.root.glob(f"feedback/*/{assignment}/*.html")
    }


def test_all_who_handed_in_get_a_page_to_which_the_report_links(course, graded):
    written = write_feedback(course, LAB)
    assert written == WrittenFeedback(3, course.root / "reports" / f"{LAB}.html")
    assert set(pages_in(course)) == {"sim001", "no #2", "sim003"}
    for student_id in pages_in(course):
        assert f'href="../feedback/{quote(student_id)}/{LAB}/work.html"' in written.report.read_text("utf-8")


def test_no_stale_page_survives_and_nothing_else_is_removed(course, graded):
    write_feedback(course, LAB)
    kept = [course.root / "feedback/sim001" / name for name in (f"{LAB}/notes.pdf", "02_other/work.html")]
    for path in (*kept, course.root / "feedback/sim001" / LAB / "old name.html"):
        path.parent.mkdir(exist_ok=True)
        path.write_text("earlier")
    put(course, "sim001", b"")
    store(course, {"sim001": Record(problem="it is empty")})
    shutil.rmtree(course.folder("submitted", "no #2"))
    write_feedback(course, LAB)
    assert len(list(course.root.glob(f"feedback/*/{LAB}/*.html"))) == 2
    assert "could not be graded" in pages_in(course)["sim001"]
    assert all(path.is_file() for path in kept)


def test_one_student_can_be_chosen_without_touching_the_others(course, graded):
    assert write_feedback(course, LAB, ["sim001"]).pages == 1
    assert write_feedback(course, LAB, ["sim003"]).pages == 1
    assert set(pages_in(course)) == {"sim001", "sim003"}
    with pytest.raises(CourseError, match="sim999"):
        write_feedback(course, LAB, ["sim999"])


def reason_on(page):
    text = Page(page).text
    assert "could not be graded" in text and "out of" not in text
    for private in ("Bob", "wubob", "originals", "submitted", "course collect"):
        assert private not in text
    return text.partition("The reason: ")[2].partition(". This is not a zero")[0]


@pytest.mark.usefixtures("marked")
@pytest.mark.parametrize(
    ("files", "shown"),
    [
        ({"09-00-00_Bob Wu.pdf": b"%PDF"}, "the file is a PDF, not a notebook"),
        ({"09-00-00_Bob Wu.ipynb": notebook(), "10-00-00_x.ipynb": b""}, "the file is empty"),
        ({"09-00-00_Bob Wu.ipynb": notebook(2), "09-00-00_x.ipynb": notebook(3)}, "more than one notebook"),
    ],
)
def test_work_that_could_not_be_graded_has_a_cause_no_score_and_no_other_name(course, hand_in, files, shown):
    hand_in({f"Lab_aking_attempt_2027-01-30-{name}": content for name, content in files.items()})
    report = Page(write_feedback(course, LAB).report.read_text("utf-8")).text
    assert reason_on(pages_in(course)["aking"]).startswith(shown)
    assert "1 submission could not be graded" in report and "in the download to look at" not in report


@pytest.mark.usefixtures("marked")
def test_a_teams_clash_names_no_teammate(course, hand_in):
    (course.root / "roster.csv").write_text("name,team\nAda King,A\nBob Wu,A\n")
    hand_in({"kingada_11_4_x.ipynb": project(3), "wubob_12_5_x.ipynb": project(5)}, PROJECT)
    write_feedback(course, PROJECT)
    assert reason_on(pages_in(course, PROJECT)["kingada-11"]) == "the team handed in different notebooks"


@pytest.mark.parametrize(
    ("content", "shown"), [(b"%PDF", "the file is a PDF"), (notebook(), "your instructor")]
)
def test_the_graders_words_on_a_file_never_reach_the_page(course, content, shown):
    put(course, "sim001", content, "Bob Wu.ipynb")
    store(course, {"sim001": Record(problem="Bob Wu.ipynb: move it out of submitted/sim001")})
    write_feedback(course, LAB)
    assert reason_on(pages_in(course)["sim001"]).startswith(shown)


def test_a_good_page_is_never_replaced_or_packed_while_its_grade_is_stale(course, graded, tmp_path):
    write_feedback(course, LAB)
    good = pages_in(course)
    put(course, "sim001", notebook(2))
    assert write_feedback(course, LAB).stale == ["sim001"]
    with pytest.raises(CourseError, match=r"Nothing was packed.*\(sim001\).*course grade"):
        zip_feedback(course, LAB, tmp_path / "pages.zip")
    put(course, "no #2", notebook(2))
    with pytest.raises(CourseError, match="No page was written"):
        write_feedback(course, LAB)
    assert pages_in(course) == good and not (tmp_path / "pages.zip").exists()


@pytest.mark.usefixtures("marked")
@pytest.mark.parametrize(("sender", "row"), [("team1_12", "team1-12"), ("wubob_12", "wubob-12")])
def test_a_teams_row_gives_every_members_page(course, hand_in, sender, row):
    (course.root / "roster.csv").write_text("name,team\nAda King,Team 1\nBob Wu,Team 1\nCy Ode,Team 2\n")
    hand_in({f"{sender}_5_x.ipynb": project(3), "odecy_13_6_x.ipynb": project(5)}, PROJECT)
    assert write_feedback(course, PROJECT, [row]).pages == len(pages_in(course, PROJECT)) == 2


@pytest.mark.usefixtures("marked")
def test_provisional_pages_are_counted(course, hand_in):
    hand_in({"kingada_11_501_w.ipynb": notebook("'unmarked'"), "wubob_12_502_w.ipynb": notebook(3)})
    [notice] = write_feedback(course, LAB).notices
    assert notice.startswith("1 page shows a provisional total")
