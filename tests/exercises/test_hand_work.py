"""The week's hand work: one slip costs once, form costs nothing, and an answer for other numbers is held."""

import math
from collections import Counter
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from random import Random
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from course_utils.exercises.hand_work import judge_own, other_variants
from course_utils.student.checks.cell_runs import CellRun
from course_utils.student.checks.checker import assess
from course_utils.student.checks.observe import observe
from course_utils.student.checks.verdict import Outcome
from course_utils.student.knn import sketches
from course_utils.student.knn.flowers import nine_flowers
from tests.answers import NAMES, key_of

KEYS = {exercise: key_of(name) for name in NAMES for exercise in key_of(name).own}
OWN = {exercise: key.own[exercise] for exercise, key in KEYS.items()}
BASKETS = ["own_basket", "own_neighbours"]


def seen(answers):
    return {at: observe(answer, None) for at, answer in enumerate(answers)}


def marks(exercise, place, *answers):
    """For each part: 1, 0 or "held"."""
    return ["held" if v.held else v.credit for v in judge_own(OWN[exercise], place, seen(answers)).values()]


def checked(exercise, *answers, source=""):
    return assess(KEYS[exercise].question(exercise, hidden=False), answers, run=CellRun(source))


def worked_from(exercise, place, distances, later_row_first=False):
    """The distances, with the ranking and the votes that follow from them."""
    kinds = dict(zip("ABCDEFG", (row[2] for row in OWN[exercise].variants.drawn[place][0]), strict=False))
    letters = sorted(kinds, reverse=later_row_first)
    ranking = sorted(letters, key=lambda letter: distances["ABCDEFG".index(letter)])
    votes = [Counter(kinds[letter] for letter in ranking[:k]).most_common(1)[0][0] for k in (1, 3, 5)]
    return distances, ranking, votes


def standardised(values, mean, std=None):
    """As on paper: worked on from all the digits, and written down with two."""
    std = std or math.sqrt(fmean((value - mean) ** 2 for value in values))
    return mean, round(std, 2), [round((value - mean) / std, 2) for value in values]


# A fine form is never lost for its form.


def written(number, places, rounding):
    return float(Decimal(repr(round(number, 9))).quantize(Decimal(1).scaleb(-places), rounding))


def number_writers(asked):
    """Ways to write a number that must be accepted, and ways that may be refused."""
    fine = [float, np.float32, lambda x: Fraction(x).limit_denominator(10**6), lambda x: Decimal(repr(x))]
    for places in range(asked, asked + 3):
        fine += [lambda x, n=places: round(x, n)]
        fine += [lambda x, n=places, way=way: written(x, n, way) for way in (ROUND_HALF_UP, ROUND_DOWN)]
    return fine, [
        str,
        lambda x: f"{x:.{asked}f}".replace(".", ","),
        lambda x: round(x, asked - 1),
        lambda x: round(x, asked - 2 or None),
    ]


def in_containers(entries, names, random):
    """Ways to hold a list that must be accepted, and ways that may be refused."""
    fine = [entries, tuple(entries), np.array(entries), pd.Series(entries), pd.DataFrame({"a": entries})]
    shuffled = random.sample(range(len(entries)), len(entries))
    doubtful = [" ".join(map(str, entries)), set(entries), pd.Series(entries).iloc[shuffled]]
    doubtful += [{f"row {at}": entries[at] for at in shuffled}, list(enumerate(entries))]
    if names:
        labels = [int(name) if name.isdigit() else random.choice([name, name.lower()]) for name in names]
        series = pd.Series(entries, labels)
        fine += [series.sort_values(), series.iloc[shuffled].to_dict(), series.sort_values().to_frame()]
        fine += [series.iloc[shuffled].to_frame().T]
    return fine, doubtful


def a_spelling(part, rules, right, random):
    """One way to write the right answer, and whether the check must accept it."""
    entries = right if isinstance(right, list) else [right]
    if isinstance(entries[0], str):
        fine, doubtful = [str.upper, str.title, " {} ".format], []
    else:
        fine, doubtful = number_writers(part.form.decimals)
    if rules.is_share:
        doubtful += [lambda x, n=places: round(100 * x, n) for places in (0, 1, 2)] + ["{:.1%}".format]
    write = random.choice(fine + doubtful)
    entries = [write(entry) for entry in entries]
    if not isinstance(right, list):
        return random.choice([entries[0], np.array(entries), pd.Series(entries)]), write in fine
    boxes, doubtful_boxes = in_containers(entries, part.form.entries, random)
    at = random.randrange(len(boxes + doubtful_boxes))
    return (boxes + doubtful_boxes)[at], write in fine and at < len(boxes)


def as_typed(answer, decimals):
    """The numbers in the cell's text. With `decimals`, the zeros at their ends are typed too."""
    entries = answer.values() if isinstance(answer, dict) else np.ravel(np.array(answer, dtype=object))
    return " ".join(
        f"{float(x):.{decimals}f}" if decimals and not isinstance(x, str) else str(x) for x in entries
    )


@pytest.mark.parametrize("exercise", OWN)
def test_each_way_to_write_a_right_answer_earns_its_marks_or_is_refused_at_once(exercise):
    own, random, outcomes = OWN[exercise], Random(exercise), Counter()
    for _ in range(300):
        place, at = random.randrange(1000), random.randrange(len(own.parts))
        answer, is_fine = a_spelling(own.parts[at], own.rules[at], own.right(place)[at], random)
        answers = [*own.right(place)[:at], answer, *own.right(place)[at + 1 :]]
        source = (
            f"{own.parts[at].name} = {as_typed(answer, own.parts[at].form.decimals if is_fine else None)}"
        )
        outcome = checked(exercise, *answers, source=source)[at].outcome
        outcomes[outcome] += 1
        if is_fine or outcome is Outcome.RECORDED:
            assert outcome is Outcome.RECORDED, answer
            assert marks(exercise, place, *answers) == [1] * len(answers), answer
    assert outcomes[Outcome.RECORDED] > 100 and outcomes.total() - outcomes[Outcome.RECORDED] > 30


@pytest.mark.parametrize(
    ("exercise", "answers", "source", "words"),
    [
        ("own_matrix", [81.1, 0.811], "", "between 0 and 1"),
        ("own_matrix", [44 / 15 + 44, 0.811], "", "brackets"),
        ("own_matrix", [math.nan, 0.811], "", "not a number"),
        ("own_matrix", [0.8, 0.811], "my_precision = 0.8", "too few decimal"),
        ("own_matrix", [0.81, 0.811], "my_precision = round(60 / 74, 2)", "too few decimal"),
        ("own_matrix", [1, 0.811], "my_precision, my_recall = 1, 0.811", "too few decimal"),
        ("own_journeys", [32, 12, ...], "my_mean = 32\nmy_std = 12", "too few decimal"),
        ("own_journeys", [32, -12.25, ...], "", "below 0"),
        ("own_basket", [..., list("ABBCE"), ...], "", "only once"),
        ("own_basket", [[5, 4, 3, 2, 1], ..., ...], "a = [(54 - 52) ^ 2]", "not a power"),
        ("own_basket", [pd.Series([5, 4, 3, 2, 1]).sort_values(), ..., ...], "", "their order"),
    ],
)
def test_what_can_be_told_without_the_answer_is_refused_at_once(exercise, answers, source, words):
    [refused] = [v for v in checked(exercise, *answers, source=source) if v.outcome is Outcome.FORM]
    assert words in refused.message


@pytest.mark.parametrize(
    "source", ["44 / 55", "0.800", "0.800  # or 0.8", "round(56 / 70, 3)", "44 / 55\nother = round(0.8, 1)"]
)
def test_a_share_that_really_is_round_is_not_refused(source):
    assert checked("own_matrix", 0.8, 0.811, source=f"my_precision = {source}")[0].outcome is Outcome.RECORDED


def test_the_grader_accepts_percentages_and_two_decimals_and_holds_one():
    for place in range(50):
        right = OWN["own_filter"].right(place)
        assert marks("own_filter", place, *(round(100 * share, 1) for share in right)) == [1] * 4
        assert marks("own_filter", place, *(round(share, 2) for share in right)) == [1] * 4
        assert 0 not in marks("own_filter", place, *(round(share, 1) for share in right))
    assert fmean(marks("own_matrix", place, 0.8, 0.8).count(1) for place in range(200)) / 2 < 0.1


def test_values_under_the_wrong_labels_are_wrong():
    squared, *rest = OWN["own_basket"].right(0)
    assert marks("own_basket", 0, dict(zip("BACDE", squared, strict=True)), *rest) == [0, 1, 1]


# One slip costs once.


@pytest.mark.slow
def test_a_slip_in_the_mean_or_in_the_standard_deviation_costs_that_step_alone():
    for place in range(300):
        [values], (mean, std, _) = OWN["own_journeys"].variants.drawn[place], OWN["own_journeys"].right(place)
        assert marks("own_journeys", place, *standardised(values, mean - 1)) == [0, 1, 1]
        assert marks("own_journeys", place, *standardised(values, mean, std * 1.07)) == [1, 0, 1]
        assert marks("own_journeys", place, *standardised(values, mean * 1.5)) == [0, "held", "held"]
        assert marks("own_journeys", place, ..., *standardised(values, mean, std * 1.07)[1:]) == [0, 0, 1]


def test_the_error_rate_follows_from_the_accuracy():
    outcomes = Counter()
    for place in range(300):
        accuracy, error, *rest = OWN["own_filter"].right(place)
        near = accuracy - 0.031
        outcomes[*marks("own_filter", place, near, 1 - near, *rest)] += 1
        outcomes[*marks("own_filter", place, accuracy * 0.93, error * 0.93, *rest)] += 1  # one wrong total
        assert marks("own_filter", place, accuracy / 2, 1 - accuracy / 2, *rest)[1] in ("held", 1)
    assert outcomes[0, 1, 1, 1] > 0.98 * 600  # the rest fit other numbers by chance, and are held


@pytest.mark.parametrize("exercise", BASKETS)
def test_the_ranking_and_the_votes_follow_from_the_distances(exercise):
    for place in range(100):
        squared = OWN[exercise].right(place)[0]
        tied = [squared[1], *squared[1:]]
        for later_row_first in (False, True):
            assert marks(exercise, place, *worked_from(exercise, place, tied, later_row_first)) == [0, 1, 1]
        assert marks(exercise, place, tied, ..., worked_from(exercise, place, tied)[2]) == [0, 0, 1]

        rows, query = OWN[exercise].variants.drawn[place]
        blocks = [abs(x - query[0]) + abs(y - query[1]) for x, y, _ in rows]  # a named mistake
        assert marks(exercise, place, *worked_from(exercise, place, blocks, True)) == [0, 1, 1]
        miscopied = [(x - query[0] - 9) ** 2 + (y - query[1]) ** 2 for x, y, _ in rows]
        assert 0 not in marks(exercise, place, *worked_from(exercise, place, miscopied))[1:]


def test_a_number_that_is_miscopied_once_and_then_used_throughout_holds_the_later_steps():
    costs_twice = 0
    for place in range(100):
        [[first, *rest]] = OWN["own_journeys"].variants.drawn[place]
        values = [first + 3, *rest]
        assert 0 not in marks("own_journeys", place, *standardised(values, fmean(values)))[1:]
        [[real, [missed, caught]]] = OWN["own_filter"].variants.drawn[place]
        answers = [part.oracle([real, [missed, caught + 9]]) for part in OWN["own_filter"].parts]
        costs_twice += marks("own_filter", place, *answers).count(0) > 1
    assert costs_twice <= 3  # by chance, a share may be a named mistake


def test_sorted_distances_with_no_labels_keep_half_their_marks():
    squared, *rest = OWN["own_neighbours"].right(0)
    assert marks("own_neighbours", 0, sorted(squared), *rest) == [0.5, 1, 1]


def test_a_step_that_does_not_follow_earns_nothing():
    mean, std, z = OWN["own_journeys"].right(0)
    assert marks("own_journeys", 0, mean - 1, std + 3, [score + 0.3 for score in z]) == [0, 0, 0]


# An answer that is right for other numbers is held.


def rounded(answers, parts, short=0):
    return [
        answer
        if str in map(type, np.ravel(answer).tolist())
        else np.round(answer, part.form.decimals - short)
        for answer, part in zip(answers, parts, strict=True)
    ]


@pytest.mark.parametrize("exercise", OWN)
def test_an_answer_for_other_numbers_is_held_and_its_variant_is_found(exercise):
    own, missed = OWN[exercise], 0
    for place in range(200):
        theirs = rounded(own.right(place + 500), own.parts)
        found = other_variants(own, place, seen(theirs))
        assert not found or (place + 500 in found and 0 not in marks(exercise, place, *theirs))
        missed += not found
    assert missed <= 2  # by chance, each of two shares may be right for them or a named mistake


@pytest.mark.parametrize("exercise", ["own_filter", "own_journeys"])
def test_a_longer_answer_is_known_with_a_decimal_too_few(exercise):
    own, found = OWN[exercise], []
    for place in range(200):
        theirs = rounded(own.right(place + 500), own.parts, short=1)
        found.append(place + 500 in other_variants(own, place, seen(theirs)))
    assert fmean(found) > 0.9


def test_one_number_alone_is_never_taken_for_anothers():
    accuracy, error, _, _ = OWN["own_filter"].right(1)
    assert other_variants(OWN["own_filter"], 0, seen([accuracy, error, ..., ...])) == []


def miscopied(numbers, random):
    """The question's numbers, with one of them misread."""
    rows = [row for value in numbers for row in (value if isinstance(value[0], list) else [value])]
    row, copies = random.randrange(len(rows)), [list(row) for row in rows]
    at = random.choice([at for at, entry in enumerate(rows[row]) if not isinstance(entry, str)])
    copies[row][at] = max(copies[row][at] + random.choice([-10, -2, -1, 1, 2, 9, 10]), 1)
    if isinstance(numbers[0][0], list):
        return [copies[: len(numbers[0])], *copies[len(numbers[0]) :]]
    return copies


def an_honest_slip(own, place, random, short):
    """A misread number in one step or in all, a named mistake, or a slip of the pen in one result."""
    numbers, answers = own.variants.drawn[place], list(own.right(place))
    at, kind = random.choice(list(own.numeric_parts)), random.randrange(4)
    if kind == 0:
        misread = miscopied(numbers, random)
        answers = [part.oracle(*misread) for part in own.parts]
    elif kind == 1:
        answers[at] = own.parts[at].oracle(*miscopied(numbers, random))
    elif kind == 2:
        answers[at] = random.choice(own.parts[at].mistakes).method(*numbers)
    else:
        answers[at] = np.multiply(answers[at], random.uniform(0.85, 1.15))
    return rounded(answers, own.parts, short)


@pytest.mark.slow
@pytest.mark.parametrize("short", [0, 1], ids=["as asked", "a decimal too few"])
@pytest.mark.parametrize("exercise", OWN)
def test_under_2_per_cent_of_honest_slips_are_taken_for_other_numbers(exercise, short):
    own, random, tripped = OWN[exercise], Random(exercise), []
    for place in range(1000):
        answers = an_honest_slip(own, place, random, short)
        if marks(exercise, place, *answers) != [1] * len(answers):
            tripped.append(bool(other_variants(own, place, seen(answers))))
    print(exercise, short, sum(tripped), "of", len(tripped))  # the manual's figure, with `pytest -s`
    assert len(tripped) > 500 and fmean(tripped) < 0.02


# No picture works a graded question.


def words_in_picture(monkeypatch, plot, *arguments):
    monkeypatch.setattr(pyplot, "show", lambda: None)
    pyplot.switch_backend("Agg")
    plot(*arguments)
    words = [
        text.get_text() for axes in pyplot.gcf().axes for text in (axes.title, axes.xaxis.label, *axes.texts)
    ]
    pyplot.close("all")
    return " ".join(words)


def test_pictures_show_results_for_the_worked_examples_alone(monkeypatch):
    def theirs(exercise):
        return OWN[exercise].variants.values(OWN[exercise].variants.drawn[0])

    cases = [
        (sketches.plot_matrix_recipes, [sketches.EXAMPLE_MATRIX], [theirs("own_filter")], "÷"),
        (sketches.plot_z_scale, [np.array(sketches.EXAMPLE_VALUES)], [np.array(theirs("own_journeys"))], "z"),
        (sketches.plot_triangle, [nine_flowers(), (4.7, 1.7), "F8"], [*theirs("own_basket"), "A"], "across"),
        (
            sketches.plot_votes,
            [nine_flowers()[::-1], (4.7, 1.7), [1, 3]],
            [*theirs("own_basket"), [1, 3]],
            " 1 ",
        ),
    ]
    for plot, example, own, result in cases:
        assert result in words_in_picture(monkeypatch, plot, *example)
        assert result not in words_in_picture(monkeypatch, plot, *own).replace("K = 1", "")
