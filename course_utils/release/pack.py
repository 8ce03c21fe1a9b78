"""Pack the code that a notebook uses, and its public check data, into its set-up cell."""

import base64
import bz2
import io
import re
import zipfile
from collections.abc import Iterable

from ..course.drawn_numbers import EDITION_SIGN, read_drawn
from ..course.errors import CourseError
from ..course.released_text import PACKED_SIGN
from ..course.supporting_files import files_needed
from ..exercises.key import Key
from ..student.checks.forms import Form, Several

# The packed code keeps its own names, so every way of importing it works as in the master.
# Recovery tells these statements from a student's by the `_PACKED` or `_unpack` in each.
_LOADER = """\
# This cell holds the answer checks and the interactive pictures, compressed so that
# the notebook needs no other file. It installs nothing. There is no need to read it.
{sign}"{payload}"


def _unpack():
    import base64, bz2, io, sys, tempfile, zipfile

    if getattr(sys.modules.get("course_utils"), "packed", "") != _PACKED:
        sys.path.insert(0, tempfile.mkdtemp())
        zipfile.ZipFile(io.BytesIO(bz2.decompress(base64.b64decode(_PACKED)))).extractall(sys.path[0])
        for name in [name for name in sys.modules if name.partition(".")[0] in ("course_utils", "helpers")]:
            del sys.modules[name]
        __import__("course_utils").packed = _PACKED


_unpack()
_unpacked = "Set-up has run. Run it again each time you reopen this notebook."

{body}
print(_unpacked)"""
_QUESTIONS = "course_utils/notebook.py"


def packed_setup(key: Key, setup: str, code: Iterable[str]) -> str:
    """Return the source of the set-up cell, with the modules that the notebook needs packed into it.

    `code` is every code cell as students get it, so what only a solution imports is left out.
    """
    questions = _questions_module(key)
    needed = files_needed([*code, questions], key.master.course_root, _may_ship)
    if secret := [name for name in needed if not _may_ship(name) and name != _QUESTIONS]:
        raise CourseError(
            f"{key.master.assignment}: the students' notebook would need {max(secret, key=len)}, which is "
            "never released. Put what they may have in helpers/."
        )
    files = {name: path.read_bytes() for name, path in needed.items()} | {_QUESTIONS: questions.encode()}
    if any(name.startswith("helpers/") for name in files):
        files.setdefault("helpers/__init__.py", b"")
    if not re.match("# ?@title", setup):
        setup = f"#@title Set-up\n{setup}"
    title, _, body = setup.partition("\n")
    title = title.replace("# @title", "#@title")
    if key.own:
        title += f"\n{EDITION_SIGN}{key.edition}, term {read_drawn(key.master).term}"
    return f"{title}\n{_LOADER.format(sign=PACKED_SIGN, payload=_compress(files), body=body)}"


def unpack(setup_source: str) -> dict[str, str]:
    """Return the text of each file inside a packed set-up cell, by its path."""
    payload = setup_source.partition(PACKED_SIGN)[2].split('"')[1]
    with zipfile.ZipFile(io.BytesIO(bz2.decompress(base64.b64decode(payload)))) as archive:
        return {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}


def _may_ship(name: str) -> bool:
    return name.startswith(("course_utils/__init__.py", "course_utils/student/", "helpers/"))


def _questions_module(key: Key) -> str:
    """Return the source of the module that holds a release's public questions."""
    questions = [key.question(exercise, hidden=False) for exercise in key.master.tests]
    parts = [part for question in questions for part in question.parts]
    forms = {type(form) for part in parts for form in _forms_within(part.form)}
    lines = ["from math import inf, nan"]
    lines += [
        f"from course_utils.student.checks.{name} import *"
        for name in ("checker", "questions", "targets", "variants")
    ]
    for form in sorted(forms, key=lambda form: form.__name__):
        if not _may_ship(f"{form.__module__.replace('.', '/')}/"):
            raise CourseError(
                f"{key.path.name}: students need the form {form.__name__}; define it in helpers/."
            )
        lines.append(f"from {form.__module__} import {form.__name__}")
    lines.append(f"QUESTIONS = {questions!r}")
    lines.append(f"_released = Released(QUESTIONS, {key.shipped!r}, {dict(key.lesson.error_notes)!r})")
    lines += [f"{name} = _released.{name}" for name in ("connect", "own_numbers", "shipped")]
    return "\n".join(lines) + "\n"


def _forms_within(form: Form) -> list[Form]:
    """Return a form and all the forms nested in it."""
    members = form.members if isinstance(form, Several) else ()
    return [form, *(inner for member in members for inner in _forms_within(member))]


def _compress(files: dict[str, bytes]) -> str:
    """Return the files as a compressed zip in base64, the same on every machine."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # the same bytes on Windows
            archive.writestr(entry, files[name])
    # bzip2, because deflate's output differs between zlib builds.
    return base64.b64encode(bz2.compress(buffer.getvalue())).decode()
