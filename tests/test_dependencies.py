"""What the package imports, it declares: another package's dependencies may change."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.conftest import ROOT


def imported():
    for path in ROOT.glob("course_utils/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_every_imported_distribution_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    modules = {name.partition(".")[0] for name in imported()}
    modules -= {*sys.stdlib_module_names, "course_utils"}
    providers = packages_distributions()
    undeclared = {
        module for module in modules if declared.isdisjoint(map(canonicalize_name, providers.get(module, [])))
    }
    assert "pandas" in modules and not undeclared
