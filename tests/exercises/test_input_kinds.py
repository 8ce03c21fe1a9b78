"""Hidden inputs are of no kind that the public ones lack, and each public one says what it tests."""

import copy
from dataclasses import replace

import numpy as np
import pytest

from course_utils.exercises import Example, Symptom
from course_utils.release.audit import _part_confusions
from tests.answers import key_of
from tests.exercises.functions import FUNCTIONS


def kinds_of(argument):
    """Its container, and what is in it."""
    kinds = {type(argument).__name__} if np.ndim(argument) else set()
    for value in np.asarray(argument, dtype=object).flat:
        if isinstance(value, str):
            kinds.add("words")
        else:
            kinds |= {"numbers", *["fractions"] * bool(value % 1)}
    return kinds


@pytest.mark.parametrize(("name", "exercise", "at"), FUNCTIONS)
def test_the_public_inputs_show_every_kind(name, exercise, at):
    part = key_of(name).exercises[exercise].parts[at]
    assert len(part.public) >= 2, "only a second call shows what a function keeps from the first"
    assert all(example.about for example in part.public)
    for place in range(len(part.public[0])):
        public, hidden = (
            set().union(*(kinds_of(call[place]) for call in calls)) for calls in (part.public, part.hidden)
        )
        assert hidden <= public, f"argument {place}"


def test_an_example_is_its_arguments():
    example = copy.deepcopy(Example("words", "a", 2))
    assert (example, example.about) == (("a", 2), "words")
    with pytest.raises(TypeError, match="starts with what it tests"):
        Example([1, 2], 3)


@pytest.mark.parametrize(
    ("fails_with", "words"), [(("wrods",), "no public Example says that"), ((), "some that it fails with")]
)
def test_release_refuses_a_symptom_that_no_example_can_show(fails_with, words):
    key = key_of("05_knn_from_scratch")
    [declared], [part] = key.exercises["vote"].parts, key.question("vote", hidden=False).parts
    part = replace(part, symptoms=[Symptom("odd", "Odd.", (part.about[0],), fails_with)])
    [problem] = _part_confusions(declared, part)
    assert words in problem
