"""The quiz fits ten minutes, its key is right, and its numbers are nobody's."""

import re

import pytest

from course_utils.course.drawn_numbers import DrawnNumbers, start_new_term, write_drawn
from course_utils.course.errors import CourseError
from course_utils.exercises.key import Key
from course_utils.handouts.write import write_handouts
from tests.handouts.lesson import SUMS, files_in, page, sums_course, words
from tests.tiny import NAME


def pairs_in(path):
    return [(int(a), int(b)) for a, b in re.findall(r"(?:Take|a is) (\d+) ?(?:and|b is) (\d+)", words(path))]


@pytest.mark.parametrize(
    ("change", "asked"),
    [
        (("Look.", "See."), ["sum", "larger"]),
        (('"my_product", 7', '"my_product", 6'), ["sum", "product"]),
        (('"second", 2', '"second", 1'), ["sum"]),
        (('["Add."],', '["Add."], in_quiz=False,'), ["larger"]),
        (('"my_sum", 4', '"my_sum", 11'), ["larger"]),
    ],
)
def test_it_asks_what_fits_of_the_first_question_on_each_objective(tmp_path, change, asked):
    write_handouts(sums_course(tmp_path, change), tmp_path / "out")
    assert re.findall(r"Find the <i>(\w+)</i>", words(tmp_path / "out/quiz/version-A.html")) == asked


def test_the_key_has_each_versions_answers_and_the_sheet_has_none(tmp_path):
    write_handouts(sums_course(tmp_path), tmp_path / "out", versions=3)
    sections = page(tmp_path / "out/quiz/answer-key.html").find_all("section")
    for letter, section in zip("ABC", sections, strict=True):
        sheet = tmp_path / f"out/quiz/version-{letter}.html"
        (a, b), (_, larger) = pairs_in(sheet)
        assert [bold.text for bold in section.select(".answer p b")] == [str(a + b), str(larger)]
        assert section.select_one(".mistakes tr").text.split() == f"✗ {b - a} That is <b>less</b>.".split()
        assert f"Added: {a + b}." in section.text
        assert not re.search("Added|less|my_|own_numbers", words(sheet))
    assert "Multiplied" not in sections[0].select_one(".working").text


def test_no_numbers_are_a_students_though_most_draws_are(tmp_path):
    course = sums_course(tmp_path)
    write_handouts(course, tmp_path / "out", versions=26)
    theirs = {tuple(pair) for own in Key(course.master(SUMS)).own.values() for pair in own.variants.drawn}
    examples = pairs_in(tmp_path / f"out/solutions/{SUMS}.html")
    sheets = [pairs_in(path) for path in tmp_path.glob("out/quiz/version-*")]
    assert len(theirs) > 45 * 45 / 2 and len(examples) == 2
    assert theirs.isdisjoint(examples)
    for question in zip(*sheets, strict=True):
        assert len(set(question) - theirs - set(examples)) == 26


def test_a_draw_with_no_numbers_to_spare_is_refused(tmp_path):
    course = sums_course(tmp_path, ("(10, 54)", "(10, 11)"), ("(55, 99)", "(55, 56)"))
    with pytest.raises(CourseError, match="first: its draw gives too few numbers"):
        write_handouts(course, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_draw_that_changed_since_the_release_is_refused(tmp_path):
    course = sums_course(tmp_path)
    master, key = course.master(SUMS), tmp_path / f"exercises/{SUMS}.py"
    write_drawn(master, DrawnNumbers(0, {name: own.drawn for name, own in Key(master).own.items()}))
    key.write_text(key.read_text().replace("(10, 54)", "(11, 54)"))
    with pytest.raises(CourseError, match="other numbers than students were given"):
        write_handouts(course, tmp_path / "out")


def test_only_a_new_term_changes_the_pages(tmp_path):
    course = sums_course(tmp_path)
    write_handouts(course, tmp_path / "one")
    write_handouts(course, tmp_path / "two", versions=6)
    write_handouts(course, tmp_path / "two")
    before = files_in(tmp_path / "one")
    assert files_in(tmp_path / "two") == before
    start_new_term(course.master(SUMS))
    write_handouts(course, tmp_path / "one")
    same = {name for name, content in files_in(tmp_path / "one").items() if content == before[name]}
    assert not [name for name in same if re.match(rf"quiz/\w|solutions/{SUMS}", name)]


def test_one_assignment_gets_its_own_page_and_quiz(tmp_path):
    course = sums_course(tmp_path)
    assert "no quiz" in write_handouts(course, tmp_path / "out", "90")[-1]
    assert sorted(files_in(tmp_path / "out")) == ["solutions/.gitignore", f"solutions/{NAME}.html"]
    write_handouts(course, tmp_path / "out", "92")
    assert len(pairs_in(tmp_path / f"out/quiz-{SUMS}/version-D.html")) == 2
