"""Pack the student code that a notebook uses, and its public check data, into its set-up cell."""

import ast
import base64
import bz2
import io
import re
import zipfile
from collections.abc import Iterator

from ..course.errors import CourseError
from ..course.paths import PACKAGE
from ..course.released_text import PACKED_SIGN
from ..exercises.key import Key
from ..student.checks.forms import Form, Several

STUDENT = PACKAGE / "student"
PACKED_NAME = "knn_week"

_LOADER = """\
# This cell holds the answer checks and the interactive pictures, compressed so that
# the notebook needs no other file. It installs nothing. There is no need to read it.
{sign}"{payload}"


def _unpack():
    import base64, bz2, sys, tempfile

    with tempfile.NamedTemporaryFile(suffix=".zip", delete=False) as archive:
        archive.write(bz2.decompress(base64.b64decode(_PACKED)))
    sys.path.insert(0, archive.name)


_unpack()
"""


def packed_setup(key: Key, source: str) -> str:
    source = source.replace("course_utils.notebook", f"{PACKED_NAME}.checks.released")
    source = source.replace("course_utils.student", PACKED_NAME)
    sheet = _sheet(key)
    files = {f"sheet_{key.master.assignment}.py": sheet}
    wanted = [*_imports(source, ""), *_imports(sheet, "")]
    while wanted:
        for name in _files_of(wanted.pop()):
            if name not in files:
                files[name] = (STUDENT / name).read_text(encoding="utf-8")
                wanted += _imports(files[name], name.rpartition("/")[0]) if name.endswith(".py") else []
    title, _, body = (
        source.partition("\n") if re.match("# ?@title", source) else ("#@title Set-up", "", source)
    )
    title = title.replace("# @title", "#@title")
    return f"{title}\n{_LOADER.format(sign=PACKED_SIGN, payload=_compress(files))}\n{body}"


def unpack(setup_source: str) -> dict[str, str]:
    """The files inside a packed set-up cell."""
    payload = setup_source.partition(PACKED_SIGN)[2].split('"')[1]
    with zipfile.ZipFile(io.BytesIO(bz2.decompress(base64.b64decode(payload)))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def _sheet(key: Key) -> str:
    questions = [key.question(exercise, hidden=False) for exercise in key.master.tests]
    forms = {type(form) for question in questions for part in question.parts for form in _within(part.form)}
    imports = [
        "from math import inf, nan",
        "from .checks.questions import *",
        "from .checks.targets import *",
    ]
    for form in sorted(forms, key=lambda form: form.__name__):
        if not form.__module__.startswith("course_utils.student."):
            raise CourseError(
                f"The form {form.__name__} must be defined in course_utils/student to be released."
            )
        imports.append(f"from {form.__module__.removeprefix('course_utils.student')} import {form.__name__}")
    return "\n".join([*imports, f"QUESTIONS = {questions!r}", f"SHIPPED = {key.shipped!r}", ""])


def _within(form: Form) -> list[Form]:
    members = form.members if isinstance(form, Several) else ()
    return [form, *(inner for member in members for inner in _within(member))]


def _imports(source: str, folder: str) -> Iterator[str]:
    """The paths below `student/`, without an ending, that a module in `folder` may import."""
    code = re.sub(r"^[%!].*", "", source, flags=re.MULTILINE)
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom):
            names = node.module.split(".") if node.module else []
            if node.level:
                parents = folder.split("/") if folder else []
                names = parents[: len(parents) - node.level + 1] + names
            elif names.pop(0) != PACKED_NAME:
                continue
            yield from ("/".join([*names, alias.name]) for alias in node.names)


def _files_of(module: str) -> Iterator[str]:
    """A module's file, the packages above it, and scripts or styles that share its name."""
    names = module.split("/")
    candidates = ["__init__.py"]
    for depth in range(1, len(names) + 1):
        candidates += ["/".join(names[:depth]) + ending for ending in ("/__init__.py", ".py")]
    for name in candidates:
        if (STUDENT / name).is_file():
            yield name
            text = (STUDENT / name).read_text(encoding="utf-8")
            for asset in re.findall(r"""["']([\w-]+\.(?:js|css))["']""", text):
                yield (STUDENT / name).with_name(asset).relative_to(STUDENT).as_posix()


def _compress(files: dict[str, str]) -> str:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(f"{PACKED_NAME}/{name}")
            entry.create_system = 3  # the same bytes on Windows
            archive.writestr(entry, files[name])
    # bzip2, because deflate's output differs between zlib builds.
    return base64.b64encode(bz2.compress(buffer.getvalue())).decode()
