import math

import numpy as np
import pandas as pd
import pytest

from course_utils.student.checks.verdict import Outcome
from tests.answers import key_of, run_master, verdicts

NAME = "01_knn_by_hand"
SQUARED = [53, 10, 36, 25, 17, 89, 58]


def counting_loop(kind, ranked_kinds, k):
    votes = 0
    for position in range(k):
        print("looking at", position)
        if ranked_kinds[position] == kind:
            votes += 1
    return votes


def searching_loop(distances, kinds, beats=lambda new, best: new < best):
    best = 0
    for position, distance in enumerate(distances):
        if beats(distance, distances[best]):
            best = position
    return kinds[best]


FAIR = [
    ("vocabulary", ("Training set", "Feature", "LABEL", " query ")),
    ("vocabulary", ["training_set", "features", "a label", "the query"]),
    ("vocabulary", ["training set", "feature", "class", "query"]),
    ("basket_votes", ["lemons", "limes", "lemons", "lemons"]),
    ("count_function", lambda kind, kinds, k: [voter.lower() for voter in kinds[:k]].count(kind.lower())),
    ("count_distances", 3600.0),
    ("one_distance", 7.28),
    ("one_distance", math.dist((52, 67), (54, 60))),
    ("one_distance", np.linalg.norm([2, 7])),
    ("basket_distances", SQUARED),
    ("basket_distances", np.array(SQUARED, dtype=float)),
    ("basket_distances", dict(zip("ABCDEFG", SQUARED, strict=True))),
    ("basket_ranking", list("bedcagf")),
    ("basket_ranking", pd.Series(SQUARED, index=list("ABCDEFG")).sort_values().index),
    ("basket_votes", ("Lemon", "Lime", "Lemon", "Lemon")),
    ("tied_distance", {"E", "C", "G", "B"}),
    ("tied_distance", ["B", "C", "E", "G"]),
    ("tied_vote", np.array(["lime", "lemon", "mandarin", "lemon"])),
    ("measure_function", lambda w, h, w2, h2: (w2 - w) * (w2 - w) + pow(h2 - h, 2)),
    ("measure_function", lambda w, h, w2, h2: math.hypot(w - w2, h - h2) ** 2),
    ("measure_function", lambda w, h, w2, h2: np.square([w - w2, h - h2]).sum()),
    ("count_function", counting_loop),
    ("count_function", lambda kind, kinds, k: sum(voter == kind for voter in kinds[0:k])),
    ("count_function", lambda kind, kinds, k: (np.array(kinds)[:k] == kind).sum()),
    ("nearest_function", searching_loop),
    ("nearest_function", lambda distances, kinds: np.array(kinds)[np.argmin(distances)]),
    ("nearest_function", lambda distances, kinds: pd.Series(distances, index=kinds).idxmin()),
]

MISTAKEN = [
    ("warm_up", 7, "no_squaring"),
    ("warm_up", 25, "no_root"),
    ("vocabulary", ["sample", "feature", "label", "query"], "sample_for_training_set"),
    ("count_distances", 7 * 15, "only_k_distances"),
    ("one_distance", 53, "no_root"),
    ("one_distance", 53**1 / 2, "halved_for_root"),
    ("basket_distances", [45, 10, 36, -25, -17, 39, 40], "negative_square"),
    ("count_function", lambda kind, kinds, k: kinds[:k].count("kind"), "name_in_quotes"),
    ("count_function", lambda kind, kinds, k: counting_loop("lime", kinds, k), "fixed_kind"),
    ("count_function", lambda kind, kinds, k: counting_loop(kind, kinds, 2), "fixed_k"),
    ("nearest_function", lambda distances, kinds: kinds[min(distances)], "distance_for_position"),
    ("one_distance", (7, 28), "decimal_comma"),
    ("one_distance", math.sqrt(2**2), "last_feature_missed"),
    ("one_distance", math.sqrt(-(2**2) + 7**2), "negative_square"),
    ("basket_distances", [round(squared**0.5, 2) for squared in SQUARED], "root_taken"),
    ("basket_distances", [9, 4, 6, 7, 5, 13, 10], "no_squaring"),
    ("basket_distances", sorted(SQUARED), "ranked_too_soon"),
    ("basket_ranking", list("FGACDEB"), "farthest"),
    ("basket_ranking", [5, 1, 4, 3, 2, 7, 6], "number_for_name"),
    ("basket_votes", ["lemon", "lime", "lemon", "mandarin"], "kth_neighbour_only"),
    ("tied_distance", list("BGCF"), "tie_to_later_row"),
    ("tied_distance", list("BGCEF"), "both_tied_rows"),
    ("tied_vote", ["lime", "lime", "mandarin", "mandarin"], "tie_to_first_seen"),
    ("measure_function", lambda w, h, w2, h2: math.sqrt((w - w2) ** 2 + (h - h2) ** 2), "root_taken"),
    ("measure_function", lambda w, h, w2, h2: (w - w2) ^ 2 + (h - h2) ^ 2, "caret_for_power"),
    ("measure_function", lambda w, h, w2, h2: (w - h) ** 2 + (w2 - h2) ** 2, "features_mixed"),
    ("measure_function", lambda w, h, w2, h2: print((w - w2) ** 2 + (h - h2) ** 2), "print_for_return"),
    ("count_function", lambda kind, kinds, k: len([x for x in kinds if x == kind]), "k_ignored"),
    ("count_function", lambda kind, kinds, k: counting_loop(kind, kinds, k - 1), "one_voter_short"),
    ("nearest_function", lambda distances, kinds: distances.index(min(distances)), "position_for_label"),
    ("nearest_function", lambda d, kinds: kinds[d.index(max(d))], "farthest"),
    ("nearest_function", lambda d, kinds: searching_loop(d, kinds, lambda a, b: a <= b), "tie_to_later_row"),
]


@pytest.fixture(scope="module")
def master():
    return run_master(NAME)


@pytest.mark.parametrize(("exercise", "answer"), FAIR)
def test_a_fair_spelling_earns_full_marks(exercise, answer):
    assert [verdict.credit for verdict in verdicts(NAME, exercise, answer)] == [1]


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(("exercise", "answer", "mistake"), MISTAKEN)
def test_a_typical_slip_is_named(exercise, answer, mistake, hidden):
    [verdict] = verdicts(NAME, exercise, answer, hidden=hidden)
    assert (verdict.mistake, verdict.credit) == (mistake, 0)


def test_a_function_that_only_knows_the_examples_earns_nothing():
    def by_heart(distances, kinds):
        return {40: "mandarin", 31: "mandarin", 8: "lemon", 2.5: "mandarin", 4: "lemon"}.get(
            distances[0], "lime"
        )

    assert verdicts(NAME, "nearest_function", by_heart, hidden=False)[0].outcome is Outcome.RIGHT
    assert verdicts(NAME, "nearest_function", by_heart)[0].credit == 0


@pytest.mark.parametrize(
    "loop",
    [
        lambda distances, kinds: searching_loop([999, *distances], [None, *kinds]),
        lambda distances, kinds: searching_loop(distances, [None, *kinds[1:]]),
        lambda distances, kinds: searching_loop(distances[:-1], kinds),
    ],
    ids=["starts from 999", "forgets the first kind", "stops one short"],
)
def test_a_loop_that_would_lose_marks_fails_the_visible_check(loop):
    assert verdicts(NAME, "nearest_function", loop, hidden=False)[0].outcome is not Outcome.RIGHT


def test_a_first_timer_is_told_right_or_wrong_on_every_exercise_but_their_own_basket():
    key = key_of(NAME)
    untold = {name for name in key.exercises for p in key.question(name, hidden=False).parts if not p.targets}
    assert untold == {"own_basket"}


def test_the_worked_example_has_the_lessons_numbers(master):
    ranked = master["ranked"]
    assert list(ranked.index) == ["F2", "F7", "F6", "F5", "F3", "F8", "F4", "F9", "F1"]
    assert list(ranked["squared_distance"]) == [0.01, 0.02, 0.05, 0.08, 0.09, 0.13, 0.17, 0.17, 13.14]


def test_scikit_learn_flips_twice_as_the_text_says(capsys):
    run_master(NAME)
    assert "K = 1: versicolor\nK = 3: virginica\nK = 5: versicolor" in capsys.readouterr().out


def test_the_distances_given_for_the_tie_belong_to_the_basket(master):
    squared = ((master["basket"][["width", "height"]] - [57, 60]) ** 2).sum(axis=1)
    prompt = next(cell.source for cell in key_of(NAME).master.cells if "second fruit" in cell.source)
    assert " | ".join(map(str, squared)) in prompt


def test_the_prose_quotes_the_flowers_as_they_are(master):
    prose = " ".join(cell.source for cell in key_of(NAME).master.cells)
    length, width, _, squared, distance = master["ranked"].loc["F8"]
    assert f"F8 is at ({length}, {width})" in prose
    assert rf"\sqrt{{{squared}}} \approx {distance}" in prose
