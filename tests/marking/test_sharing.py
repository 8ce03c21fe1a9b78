"""Files for assistants, and what comes back."""

import json
import subprocess

import pytest

from course_utils.course.create import GITIGNORE
from course_utils.reports.write import write_feedback
from tests import tiny
from tests.conftest import ROOT
from tests.marking.simulated import STUDENTS, Marker, item_of, regrade, resubmit, shared
from tests.reports.made_up import Page
from tests.tiny import HIDDEN_INPUT, NAME, command_here

pytestmark = pytest.mark.slow
ADA, BOB, ZOE, WILL = STUDENTS


def returned(course, data, scores, at=1, **about):
    """`scores` are by an essay's first word."""
    marks = [
        {
            "id": answer["id"],
            "version": answer["version"],
            "at": at,
            "mark": answer["mark"] | {"typed": score, "done": True},
        }
        for word, score in scores.items()
        for answer in data["questions"][0]["answers"]
        if answer["text"].startswith(word)
    ]
    content = {"format": 1, **data["about"], "marks": marks, **about}
    path = course.root / f"{content['marker']}{at}.marks.json"
    path.write_text(json.dumps(content))
    return path.name


def merge(course, *files, ok=True):
    return command_here(course.root, "course", "mark", "90", "--merge", *files, ok=ok)


def texts(data):
    return [answer["text"] for question in data["questions"] for answer in question["answers"]]


def test_each_gets_a_part_with_no_name_id_or_held_score(course):
    files = shared(course, "ann", "ben")
    assert [len(texts(data)) for _, data in files] == [2, 2]
    everything = "".join(path.read_text("utf-8") for path, _ in files)
    for secret in [
        *STUDENTS,
        "Ada",
        "Quill",
        "Wuzzle",
        "zoe",
        "Namesson",
        HIDDEN_INPUT,
        "lacks this exercise",
    ]:
        assert secret not in everything
    assert "has 150 rows" in everything and "Dates will do." in everything


def test_sharing_again_moves_nobody(course):
    before = [texts(data) for _, data in shared(course, "ann", "ben")]
    marker = Marker(course)
    marker.give(next(s for s in STUDENTS if marker.answer(s)["text"][:5] == before[0][0][:5]), [1, 1])
    assert [texts(data) for _, data in shared(course, "ann", "ben")] == [before[0][1:], before[1]]


def test_merging_again_changes_nothing_even_after_an_overrule(course):
    [(_, data)] = shared(course, "ann")
    file = returned(course, data, {"Apples": 1, "Bananas": 2})
    assert "2 marks by ann; 2 saved" in merge(course, file)
    Marker(course).give(ADA, typed=0.5)
    assert "2 already in the gradebook" in merge(course, file)
    assert [(item.score, item.marker) for item in (item_of(course, ADA), item_of(course, BOB))] == [
        (0.5, ""),
        (2, "ann"),
    ]


def test_an_assistant_may_revise_and_an_older_file_does_not_undo_it(course):
    [(_, data)] = shared(course, "ann")
    first, second = (returned(course, data, {"Apples": at}, at) for at in (1, 2))
    assert "1 replacing their own earlier mark" in merge(course, first, second)
    merge(course, first)
    assert (item_of(course, ADA).score, item_of(course, ADA).needs_marking) == (2, False)


def test_what_does_not_fit_waits_for_the_instructor_through_a_regrade(course):
    [(_, data)] = shared(course, "ann")
    tiny.mark(course, ADA, "why", 2)
    resubmit(course, BOB, "Another answer.")
    file = returned(course, data, {"Apples": 1, "Bananas": 1, "Cherries": 99})
    assert "3 for you to settle" in merge(course, file)
    regrade(course, ADA, force=True)
    items = [item_of(course, student) for student in (ADA, BOB, ZOE)]
    assert [(item.score, item.needs_marking) for item in items] == [(2, True), (None, True), (None, True)]
    (dispute,) = items[0].earlier_marks
    assert "ann gave 1," in dispute and "another mark" in dispute
    Marker(course).give(ADA, typed=2.0)
    merge(course, file)
    assert not item_of(course, ADA).needs_marking


def test_the_report_shows_each_markers_mean(course):
    [(_, data)] = shared(course, "ann")
    kind = returned(course, data, {"Apples": 2, "Bananas": 1})
    merge(course, kind, returned(course, data, {"Cherries": 0, "Dates": 0.5}, marker="ben"))
    report = Page(write_feedback(course, NAME).report.read_text("utf-8")).text.replace(" ", "")
    assert "ben20.25-1.25ann21.50+1.25" in report


def test_a_bad_file_is_named_and_nothing_is_merged(course):
    [(page, data)] = shared(course, "ann")
    good = returned(course, data, {"Apples": 1})
    text = (course.root / good).read_text()
    for content, complaint in [
        (page.read_text("utf-8"), "not a file of marks"),
        ("[" * 100_000, "not a file of marks"),
        (" " * 10_000_001, "not a file of marks"),
        (text.replace('"typed": 1', '"typed": NaN'), "mark.typed"),
        (text.replace('"typed": 1', '"typed": null'), "has no score"),
        (text.replace('"ann"', '"<b>"'), "marker"),
        (text.replace(NAME, "91_plain"), "holds marks for '91_plain'"),
        (text.replace(data["about"]["course"], "abc"), "another course or term"),
    ]:
        (course.root / "bad.json").write_text(content, encoding="utf-8")
        said = merge(course, good, "bad.json", ok=False)
        assert complaint in said and "bad.json" in said
    assert item_of(course, ADA).score is None


@pytest.mark.parametrize(
    "words", [["--share", "../ann"], ["--share", "ann,Ann"], ["--share", ""], ["--merge"]]
)
def test_a_slip_on_the_command_line_writes_nothing(course, words):
    assert "Error:" in command_here(course.root, "course", "mark", "90", *words, ok=False)
    assert not course.folder("marking").exists()


@pytest.mark.parametrize("rules", [GITIGNORE, (ROOT / ".gitignore").read_text()], ids=["init", "clone"])
def test_git_ignores_shared_and_returned_files(tmp_path, rules):
    (tmp_path / ".gitignore").write_text(rules)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    files = ["marking/a.ann.marking.html", "in/a.ann.marks.json", "a.ann.marks (1).json"]
    said = tiny.command(tmp_path, "git", "check-ignore", *files, "course_utils/marking/page/page.html")
    assert said.splitlines() == files


def test_a_merge_sends_the_instructor_on_to_whatever_is_left(course):
    [(_, data)] = shared(course, "ann")
    assert "Next: `course mark" in merge(course, returned(course, data, {"Apples": 1}))


def test_a_disputed_mark_that_is_sent_twice_is_shown_once(course):
    [(_, data)] = shared(course, "ann")
    marker = Marker(course)
    student = next(s for s in STUDENTS if marker.answer(s)["text"].startswith("Apples"))
    marker.give(student, [1, 1])
    for at in (1, 2):
        merge(course, returned(course, data, {"Apples": 0}, at=at))
    assert len(Marker(course).answer(student)["offers"]) == 1
