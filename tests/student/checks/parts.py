"""Small questions for testing the checker without a notebook or a key."""

import json

from course_utils.student.checks.json_values import pack_input, to_plain
from course_utils.student.checks.judge import judge
from course_utils.student.checks.observe import observe
from course_utils.student.checks.questions import Part
from course_utils.student.checks.targets import Readable, seal


def read(form, answer):
    return form.read(to_plain(answer), [])


def value_part(form, right, **options):
    return Part("answer", form, [seal(read(form, right), form.decimals, "salt")], **options)


def function_part(form, oracle, *calls, **options):
    targets = [Readable(read(form, oracle(*call)), form.decimals) for call in calls]
    return Part("answer", form, targets, calls=[pack_input(list(call)) for call in calls], **options)


def verdict(part, answer):
    """Judged in one process, as in a notebook; it must come out the same after JSON, as in the grader."""
    results = observe(answer, part.calls, part.from_scratch)
    found = judge(part, results)
    assert judge(part, json.loads(json.dumps(results))) == found
    return found
