"""Change a number in a key's NUMBERS: no text keeps the old one, and the master's solution follows."""

import re

import pytest

from course_utils.course.key_numbers import ordinal, read_numbers, spelt
from course_utils.course.master import Role, read_master
from course_utils.course.paths import PACKAGE
from course_utils.course.released_text import released_source
from course_utils.exercises.key import Key
from course_utils.student.checks.checker import assess
from course_utils.student.checks.verdict import Outcome
from tests.answers import NAMES, key_of, solutions

# For each entry: a new value, the exercises that use it, and phrases where an old number means another thing.
CHANGES = {
    "01": {
        "walk": ((5, 12), "warm_up"),
        "songs": (310, "vocabulary count_distances"),
        "new_songs": (12, "count_distances"),
        "song_k": (9, "count_distances"),
        "widths": (
            [53, 56, 57, 48, 50, 62, 61],
            "one_distance basket_distances tied_distance",
            "(54, 60)",
            "| 52",
        ),
        "heights": ([69, 64, 68, 56, 59, 55, 57], "one_distance basket_ranking tied_distance"),
        "kinds": (["lime", "lime", "lime", "lemon", "lemon", "mandarin", "mandarin"], "basket_votes"),
        "mystery": ((57, 62), "one_distance basket_distances basket_ranking basket_votes"),
        "basket_ks": ([1, 3, 5], "basket_votes"),
        "second_fruit": ((53, 58), "tied_distance"),
        "tie_k": (6, "tied_distance"),
        "five_nearest": (["mandarin", "lime", "lime", "lemon", "mandarin"], "tied_vote"),
        "vote_ks": ([1, 2, 3, 5], "tied_vote", "4th"),
    },
    "02": {
        "plum_lines": (["7,40,6.5,0", "8,71,16.5,1"], "read_table"),
        "weights": ([30, 33, 38, 42, 57, 64], "z_by_hand"),
        "truly_ripe": ([0, 0, 0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 0, 0], "matrix_by_hand"),
        "called_ripe": ([1, 1, 1, 1, 0, 0, 1, 1, 0, 1, 0, 0, 1, 0], "matrix_by_hand"),
        "spam": ([[71, 12], [8, 37]], "precision_and_recall"),
        "faults": ([[140, 10], [18, 12]], "finish_report"),
        "small_k": (21, "use_replay"),
        "large_k": (51, "use_replay"),
    },
    "03": {
        "petal_k": (9, "petal_model"),
        "field_test": ([[21, 4, 0], [1, 26, 8], [0, 3, 17]], "three_classes"),
        "playground_query": ((4.85, 1.65), "use_playground"),
        "playground_k": (21, "use_playground"),
        "dog_k": (6, "use_explorer"),
        "wine_k": (9, "wine_matrix"),
    },
    "04": {
        "example_query": ((4.4, 1.3), "page_distances any_query"),
        "query": ((4.94, 1.58), "page_distances page_votes any_query"),
        "ks": ([1, 3, 7], "page_votes"),
        "matrix": ([[230, 20], [15, 235]], "page_metrics"),
        "values": ([3, 5, 9, 14, 19], "page_z_scores"),
        "example_flower": ([5.1, 3.3, 1.6, 0.3], "page_flower"),
        "flower": ([6.8, 3.1, 5.6, 2.2], "page_flower"),
        "last_k": (12, "page_scores"),
    },
    "05": {"early_store": (6, "read_replay")},
    "07": {
        "ks": ([3, 25, 51], "predict_boundary"),
        "error_pairs": ([(0.41, 0.43), (0.02, 0.27), (0.14, 0.15)], "name_trouble"),
        "noise_columns": (75, "predict_noise"),
        "noise_choices": ([0.95, 0.8, 0.55, 0.33], "predict_noise"),
        "shift_choices": ([0.98, 0.7, 0.4, 0.1], "predict_shift"),
        "stroke": ([0, 0, 12, 0, 0], "stroke_and_blank"),
        "meadow_k": (21, "both_choices"),
        "low_threshold": (0.3, "predict_trade"),
        "most_missed": (2, "read_threshold"),
        "old_age": (75, "predict_old_tree"),
        "height_choices": ([14, 25, 32, 46], "predict_old_tree"),
        "tree_k": (6, "height_regressor"),
    },
    "starter": {
        "minutes": ([13, 16, 10, 17, 58], "average typical line"),
        "kilometres": ([[3.5], [4.2], [2.1], [4.4], [5.5]], "line"),
        "alpha": (7, "line"),
    },
}
FILES = {name[:2]: (key_of(name).master.path, key_of(name).path) for name in NAMES}
FILES["starter"] = (PACKAGE / "exercises/starter.ipynb", PACKAGE / "exercises/starter.py")


def key_with(folder, which, **changed):
    master, key = FILES[which]
    numbers = read_numbers(key) | changed
    (folder / "source/lesson").mkdir(parents=True)
    (folder / "exercises").mkdir()
    (folder / "source/lesson/lesson.ipynb").write_bytes(master.read_bytes())
    written_out = r"(?ms)^(NUMBERS[^=\n]*= )(\{[^\n]*\}$|.*?^\})"
    text = re.sub(written_out, lambda found: found[1] + repr(numbers), key.read_text("utf-8"))
    (folder / "exercises/lesson.py").write_text(text, "utf-8")
    return Key(read_master(folder / "source/lesson"))


def usual_names(which):
    return next((solutions(name) for name in NAMES if name.startswith(which)), {})


def texts_of(key, exercise):
    """The cells from its heading to its answer, its hints, and what its mistakes say."""
    test, declared = key.master.tests[exercise], key.exercises[exercise]
    cells = [cell for cell in key.master.cells[: key.master.cells.index(test)] if cell.title == test.title]
    prompt = cells[0].source.rpartition("### ")[2].partition("\n")[2]
    later = [
        released_source(key.master, cell) if cell.cell_type == "code" else cell.source for cell in cells[1:]
    ]
    return "\n".join(
        [prompt, *later, *declared.hints, *(m.message for p in declared.parts for m in p.mistakes)]
    )


def numbers_in(text):
    return set(re.findall(r"(?<![\w.])\d+(?:\.\d+)?(?![\d]|\.\d)", text))


def test_every_entry_is_changed_below():
    entries = {which: set(read_numbers(key)) for which, (_, key) in FILES.items()}
    assert {which: set(changes) for which, changes in CHANGES.items()} == {
        w: e for w, e in entries.items() if e
    }


@pytest.mark.parametrize(
    ("which", "entry"), [(which, entry) for which in CHANGES for entry in CHANGES[which]]
)
@pytest.mark.slow
def test_a_changed_number_leaves_no_stale_one(tmp_path, which, entry):
    new, exercises, *other_uses = CHANGES[which][entry]
    old = read_numbers(FILES[which][1])[entry]
    before = next((key_of(name) for name in NAMES if name.startswith(which)), None)
    before = before or key_with(tmp_path / "before", which)
    after = key_with(tmp_path / "after", which, **{entry: new})
    assert after.numbers[entry] == new != old
    assert [cell.source for cell in after.master.cells] != [cell.source for cell in before.master.cells]

    gone = numbers_in(repr(old)) - numbers_in(repr(new)) - {"0", "1"}
    in_words = {spelt(old), ordinal(old)} if isinstance(old, int) else set()
    for exercise in exercises.split():
        text = texts_of(after, exercise)
        for phrase in other_uses:
            text = text.replace(phrase, "")
        assert numbers_in(text) & gone == set(), text
        assert in_words & set(re.findall(r"\w+", text)) == set(), text

    names = {**usual_names(which), "progress": lambda: None}
    answers = [c for e in exercises.split() for c in after.master.answers_for(after.master.tests[e])]
    for cell, was in zip(after.master.cells, before.master.cells, strict=True):
        is_new = which == "starter" or cell.source != was.source
        if cell in answers or (is_new and cell.role in (Role.GIVEN, Role.ANSWER)):
            exec(cell.source, names)
    for exercise in exercises.split():
        given = [names[part.name] for part in after.exercises[exercise].parts]
        assert {v.outcome for v in assess(after.question(exercise, hidden=True), given)} == {Outcome.RIGHT}


def test_a_rubric_and_its_model_answer_follow_the_numbers(tmp_path):
    key = key_with(tmp_path, "01", kinds=CHANGES["01"]["kinds"][0])
    [answer] = [cell.source for cell in key.master.cells if cell.id == "everyone_votes"]
    for text in (answer, repr(key.written["everyone_votes"].rubric)):
        assert "called a lime" in text and "called a lemon" not in text
