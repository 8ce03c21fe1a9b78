"""No point can be had from the released file, and few from a classmate's typed answers."""

from collections import Counter
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier

from course_utils.exercises.hand_work import judge_own
from course_utils.exercises.shared import labels_behind
from course_utils.student.checks.forms import Model
from course_utils.student.checks.judge import points_earned
from course_utils.student.checks.targets import example_of, leaves
from tests.answers import NAMES, key_of

OWN = [(name, exercise) for name in NAMES for exercise in key_of(name).own]
CLASS = [f"s{number}" for number in range(60)]


@pytest.mark.parametrize("name", NAMES)
def test_a_typed_answer_with_points_ships_no_digest_that_a_loop_could_find(name):
    for exercise, test in key_of(name).master.tests.items():
        for part in key_of(name).question(exercise, hidden=False).parts:
            if test.points and not part.calls and not isinstance(part.form, Model):
                targets = [*part.targets, *(target for rival in part.rivals for target in rival.targets)]
                assert all(target.whole for target in targets)
                assert not part.targets or len([*leaves(example_of(part.targets[0].shape))]) >= 10
                assert part.targets or exercise in key_of(name).own, "a typed answer is practice or their own"


def test_all_the_graded_hand_work_of_04_and_a_closing_question_of_01_and_02_is_their_own():
    assert Counter(name[:2] for name, _ in OWN) == {"01": 1, "02": 1, "04": 4}


@pytest.mark.parametrize(("name", "exercise"), OWN)
def test_a_classmates_answers_earn_under_15_per_cent(name, exercise):
    key = key_of(name)
    own, question = key.own[exercise], key.question(exercise, hidden=True)

    def share(author, copier):
        typed = own.right(own.variants.place_of(author))
        seen = {at: [{"value": value, "called": False}] for at, value in enumerate(typed)}
        return points_earned(question, [*key.verdicts(exercise, seen, copier).values()]) / question.points

    assert share("s1", "S1 ") == 1
    assert (
        fmean(share(author, CLASS[at - step]) for at, author in enumerate(CLASS) for step in (1, 2, 3)) < 0.15
    )
    assert len({repr(numbers) for numbers in own.variants.drawn}) > 980


def test_nobody_has_a_twin_in_two_questions():
    questions = key_of("04_practice").own.values()
    places = [[own.variants.place_of(student) for own in questions] for student in CLASS]
    assert max(sum(np.equal(one, other)) for one, other in combinations(places, 2)) <= 1


def test_the_plain_arithmetic_agrees_with_the_libraries():
    own = key_of("04_practice").own
    for place in range(0, 1000, 50):
        rows, query = own["own_neighbours"].variants.drawn[place]
        X, y = [row[:2] for row in rows], [row[2] for row in rows]
        squared, _, votes = own["own_neighbours"].right(place)
        assert squared == cdist([query], X, "sqeuclidean")[0].tolist()
        assert votes == [KNeighborsClassifier(k).fit(X, y).predict([query])[0] for k in (1, 3, 5)]
        labels = labels_behind(*own["own_filter"].variants.drawn[place])
        scores = (
            metrics.accuracy_score,
            metrics.zero_one_loss,
            metrics.precision_score,
            metrics.recall_score,
        )
        assert own["own_filter"].right(place) == pytest.approx([score(*labels) for score in scores])
        assert own["own_journeys"].right(place)[2] == pytest.approx(
            stats.zscore(*own["own_journeys"].variants.drawn[place])
        )


def test_a_ranking_and_votes_that_follow_from_a_named_mistake_keep_their_marks():
    own = key_of("04_practice").own["own_neighbours"]
    for place in range(20):
        rows, query = own.variants.drawn[place]
        blocks = cdist([query], [row[:2] for row in rows], "cityblock")[0]
        order = np.argsort(blocks, kind="stable")
        votes = [Counter(rows[at][2] for at in order[:k]).most_common(1)[0][0] for k in (1, 3, 5)]
        typed = [blocks.tolist(), ["ABCDEFG"[at] for at in order], votes]
        verdicts = judge_own(
            own, place, {at: [{"value": value, "called": False}] for at, value in enumerate(typed)}
        )
        assert [(v.mistake, v.credit) for v in verdicts.values()] == [("no_squaring", 0), ("", 1), ("", 1)]
