import builtins
import sys

import pytest

from course_utils.course.postponed_imports import postponed, when_loaded


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs code beside a package `orchard`, with the modules `plums` and `pears`."""
    (tmp_path / "orchard").mkdir()
    (tmp_path / "orchard/__init__.py").write_text("")
    for name in ("plums", "pears"):
        (tmp_path / f"orchard/{name}.py").write_text(f"def pick(count): return [{name!r}] * count")
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    yield lambda code: exec(code, names) or names
    for name in ("orchard", "orchard.plums", "orchard.pears"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("statement", "use"),
    [
        ("import orchard.plums", "orchard.plums.pick"),
        ("import orchard.plums as plums", "plums.pick"),
        ("from orchard import pears, plums", "plums.pick"),
        ("from orchard.plums import pick", "pick"),
    ],
)
def test_a_module_is_loaded_at_its_first_use_even_after_the_block(run, statement, use):
    before = builtins.__import__
    with postponed(["orchard.plums", "orchard.plums.pick"]):
        run(statement)
        run(statement)
    assert "orchard.plums" not in sys.modules and builtins.__import__ is before
    assert run(f"picked = {use}(2)")["picked"] == ["plums", "plums"]


def test_a_hook_runs_once_before_the_use_however_the_module_is_loaded(run):
    seen = []
    with postponed(["orchard.plums"]):
        when_loaded("orchard.plums", seen.append)
        assert not seen
        run("from orchard.plums import pick; import orchard.plums as plums; plums.size = 3")
    assert seen == [sys.modules["orchard.plums"]] and seen[0].size == 3
