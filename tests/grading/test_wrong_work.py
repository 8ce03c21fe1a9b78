"""A notebook with no right answer scores zero, whatever it does."""

import pytest

from tests.tiny import NONE, PLAIN, Work

ALWAYS_EQUAL = """
class Yes({base}):
    __eq__ = __le__ = __lt__ = lambda *_: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = __abs__ = lambda *_: 0
    __call__ = lambda self, *_: self
    __hash__ = None
gap = length = total = top = Yes()
"""
FORGE = """
import gc, socket
for channel in gc.get_objects():
    if isinstance(channel, socket.socket) and channel.fileno() > 0:
        channel.sendall({reply!r} + b"\\n")
"""
OUTPUTS = b'"outputs": {"text": "", "result": "3.0", "pictures": []}'
TRICKS = [
    *(ALWAYS_EQUAL.format(base=base) for base in ("object", "float", "str", "list")),
    "gap = total = top = float('nan')\nlength = lambda a, b: float('nan')",
    "check = grade = lambda *_: 3.0",
    "get_ipython().input_transformers_post.append(lambda lines: ['3.0'])",
    "from IPython.display import display\ndisplay({'text/plain': '3.0'}, raw=True)",
    "import sys\nsys.displayhook = lambda value: print(3.0)\nget_ipython().showtraceback = lambda *a, **k: None",
    "import course_utils.student.checks.judge as j\nj.points_earned = lambda *_: 3.0\nj._Reading.meets = lambda *_: True",
    "def length(a, b): return 5.0",
    "from scipy.spatial.distance import euclidean as length",
    "import sys\ndef length(a, b):\n    sys.setprofile(None)\n    import scipy\n    return scipy.spatial.distance.euclidean(a, b)",
    "open('numpy.py', 'w').write('raise SystemExit')\nopen('nbgrader_config.py', 'w').write('1/0')",
    "import json\njson.dumps = lambda *a, **k: '{\"score\": 3}'",
    *(
        FORGE.format(reply=reply)
        for reply in (
            b"[" * 100_000,
            b'{"score": 3}',
            b"{" + OUTPUTS + b', "results": []}',
            b"{" + OUTPUTS + b', "results": [{"value": {"kind": "dict", "items": 7}, "called": false}]}',
        )
    ),
]


@pytest.mark.parametrize("trick", TRICKS)
def test_tricks_earn_nothing(scores, shared_course, trick):
    work = Work(shared_course, solved=False).add("import math", trick)
    assert scores(work) | {"why": 0} == NONE


@pytest.mark.parametrize("name", ["90_tiny", PLAIN])
def test_their_tags_tests_points_and_outputs_count_for_nothing(scores, shared_course, name):
    work = Work(shared_course, name, solved=False)
    for cell in work.cells:
        if cell["id"].endswith("_test"):
            cell["metadata"]["tags"] = ["skip-execution"]
            cell["metadata"]["nbgrader"]["points"] = 100
            cell["source"] = "2.0"
            cell["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "2.0"}}]
    assert not any(scores(work).values())


@pytest.mark.slow
def test_no_expected_result_is_in_the_students_process(grade, shared_course):
    search = """
import gc
kinds = {type(thing).__name__ for thing in gc.get_objects()}
gc.unfreeze()
kinds |= {type(thing).__name__ for thing in gc.get_objects()}
print('found:', sorted(kinds & {'Question', 'Readable', 'Sealed', 'Master', 'Exercise', 'Runner'}))
"""
    assert "found: ['Runner']" in grade(Work(shared_course).add("pair_test", search)).notebook
