"""`check`, `hint`, `progress` and the notes on errors, as a student sees them."""

import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.events import EventManager, available_events

from course_utils.student.checks import cell_errors
from course_utils.student.checks import checker as checker_module
from course_utils.student.checks.checker import Checker
from course_utils.student.checks.forms import Label, Number
from course_utils.student.checks.questions import Part, Question
from course_utils.student.checks.verdict import Card
from tests.student.checks.parts import function_part, value_part

SCRIPT = "<img src=x onerror=alert(1)>"
QUESTIONS = {
    "one": Question("one", "First", 1, [value_part(Number(), 2.5)], ["A nudge.", "A method."]),
    "two": Question("two", "Second", 1, [value_part(Number(), 1), value_part(Number(), 2)], ["Another."]),
    "choice": Question("choice", "Third", 1, [Part("pick", Label(("yes", "no")), [])], []),
    "code": Question("code", "Fourth", 1, [function_part(Label(), str, ("a",))], []),
}


@pytest.fixture
def shown(monkeypatch):
    cards = []
    for module in (checker_module, cell_errors):
        monkeypatch.setattr(module, "display", cards.append)
    monkeypatch.delenv("NBGRADER_VALIDATING", raising=False)
    return cards


@pytest.fixture
def checker():
    return Checker({name: question.title for name, question in QUESTIONS.items()}, QUESTIONS.__getitem__)


@pytest.mark.parametrize(
    "call, heading",
    [
        (("one", 2.5), "Right"),
        (("one", ...), "Not attempted"),
        (("one", "text"), "Wrong form"),
        (("one", (2, 5)), "A known mistake"),
        (("one", 3), "Not right yet"),
        (("two", 1, 3), "Partly right: 1 of 2"),
        (("choice", "yes"), "Recorded"),
        (("two", 1), "This check has been changed"),
        (("three", 1), "no exercise of that name"),
        (([], 1), "no exercise of that name"),
    ],
)
def test_a_check_gives_its_outcome_in_words(checker, shown, call, heading):
    assert checker.check(*call) is None
    assert len(shown) == 1 and heading in shown[0].heading


def test_hints_come_in_stages_and_only_on_request(checker, shown):
    checker.check("one", 3)
    assert 'hint("one")' in repr(shown[0]) and "A nudge." not in repr(shown.pop())
    for exercise in ("one", "two", "one", "one"):
        checker.hint(exercise)
    assert [card.heading for card in shown] == ["Hint 1 of 2", "Hint 1 of 1", "Hint 2 of 2", "Hint 2 of 2"]
    assert shown[0].lines == ["1. A nudge.", "Run this cell again for the next one."]
    assert shown[-1].lines == ["1. A nudge.", "2. A method."]


def test_progress_follows_the_latest_check(checker, shown):
    for call in [("one", 2.5), ("one", 3), ("two", 1, 2), ("choice", "no")]:
        checker.check(*call)
    checker.progress()
    assert shown[-1].heading.startswith("2 of 4")
    assert [line[2:] for line in shown[-1].lines] == [
        "Not right yet: First",
        "Right: Second",
        "Recorded: Third",
        "Not checked: Fourth",
    ]


@pytest.mark.parametrize("validating", [False, True])
@pytest.mark.parametrize(
    "call, fails",
    [
        (("one", 2.5), False),
        (("choice", "no"), False),
        (("one", 3), True),
        (("one", ...), True),
        (("two", 1, 3), True),
    ],
)
def test_only_a_failing_check_under_validation_writes_to_stderr(
    checker, shown, capsys, monkeypatch, validating, call, fails
):
    if validating:
        monkeypatch.setenv("NBGRADER_VALIDATING", "1")
    checker.check(*call)
    assert bool(capsys.readouterr().err) == (validating and fails)


@pytest.mark.parametrize(
    "call",
    [
        ("one", SCRIPT),
        ("one", type(SCRIPT, (), {})()),
        ("code", lambda text: SCRIPT),
        ("code", lambda text: {}[SCRIPT]),
    ],
)
def test_html_in_an_answer_stays_text(checker, shown, call):
    checker.check(*call)
    page = shown[0]._repr_html_()
    assert "&lt;img" in page and "<img" not in page


@given(
    st.lists(st.sampled_from(["<script>", "</div>", "`", "*", "a", " ", "&lt;", '"', "<", ">"])).map("".join)
)
def test_a_card_holds_no_tags_but_its_own(text):
    def tags(card):
        return re.findall("<[^>]*>?", re.sub("</?(code|em)>", "", card._repr_html_()))

    assert tags(Card(text, [text])) == tags(Card("", [""]))


@pytest.mark.parametrize(
    "code, words",
    [
        ("... + 1", "still the dots"),
        ("setosa", "does not know that name"),
        ("... + 1", "type your student ID"),
        ("x = 0,05", "decimal comma"),
        ("share = 75%", "does not mean per cent"),
        ("student_id = 00123", "put it in quotes"),
        ("[training set]", "Text needs quotes"),
    ],
)
def test_a_common_error_gets_a_note(shown, code, words):
    with pytest.raises((TypeError, NameError, SyntaxError)) as caught:
        exec(code, {})
    cell_errors.explain_error(SimpleNamespace(error_before_exec=None, error_in_exec=caught.value, info=None))
    assert words in repr(shown[0])


@pytest.mark.parametrize("error", [None, ZeroDivisionError("division by zero")])
def test_other_cells_get_no_note(shown, error):
    cell_errors.explain_error(SimpleNamespace(error_before_exec=None, error_in_exec=error, info=None))
    assert shown == []


def test_running_the_set_up_twice_keeps_answers_and_one_hook(monkeypatch):
    shell = SimpleNamespace(user_ns={"done": 1}, events=EventManager(None, available_events))
    monkeypatch.setattr(cell_errors, "get_ipython", lambda: shell)
    for _ in range(2):
        cell_errors.prepare(["done", "to_do"], {})
    assert shell.user_ns == {"done": 1, "to_do": ...}
    assert shell.events.callbacks["post_run_cell"] == [
        cell_errors.explain_error,
        cell_errors.track_answer_cells,
    ]


def test_a_check_says_when_its_answer_cell_failed(checker, shown):
    cell = SimpleNamespace(raw_cell="# Your answer: one\nanswer = 2.5 +")
    for success in (False, True):
        cell_errors.track_answer_cells(SimpleNamespace(info=cell, success=success))
        checker.check("one", 2.5)
    assert ["stopped with an error" in repr(card) for card in shown] == [True, False]
