"""A collect that is killed is finished without being given the download again."""

from itertools import count

import pytest

from course_utils.course.errors import CourseError
from course_utils.gradebook.final_standings import final_standings
from course_utils.intake.collect import collect, finish_collecting
from course_utils.intake.ledger import unfinished_path
from tests.classroom import LAB, answers, killed_at, make_course, notebook, snapshot, zipped

FILES = {f"simulated{n}_{n}_{n}_x.ipynb": notebook(n) for n in (1, 2)}


@pytest.mark.parametrize("download_stays", [True, False])
def test_at_any_write(tmp_path, download_stays):
    for write in count(2):  # the first two put the job on record
        course, download = make_course(tmp_path / str(write)), zipped(tmp_path / "download.zip", FILES)
        with course.locked(), killed_at(write):
            collect(course, LAB, download)
        if not unfinished_path(course, LAB).exists():
            assert write < 4 or len(answers(course)) == 2
            if answers(course):
                break
            continue
        with pytest.raises(CourseError, match="partly collected"):
            final_standings(course, LAB)
        if not download_stays:
            download.unlink()
        try:
            finish_collecting(course, LAB)
        except CourseError as error:
            assert not download_stays and "Give the download again" in str(error)
        else:
            assert sorted(answers(course).values()) == ["1", "2"]
        assert len(final_standings(course, LAB)) == len(answers(course))


def test_a_finished_or_refused_download_leaves_nothing_to_do(course, hand_in):
    hand_in(FILES)
    with pytest.raises(CourseError, match="was not collected"):
        hand_in({f"simulated{n}_{n}_9{n}_x.pdf": b"%PDF" for n in (1, 2, 3)})
    before = snapshot(course.root)
    finish_collecting(course, LAB)
    assert snapshot(course.root) == before
