"""Properties of the file-name parsers and of student ids."""

import doctest
import importlib
import pkgutil
import re
import subprocess
import sys
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils import intake, people
from course_utils.intake.lms_file_names import origins
from course_utils.people.names import id_key, safe_id, same_name

NAMES = st.from_regex(r"[A-ZÉŁ][a-zé'ß]{1,8}([ -][A-Z李][a-zñ]{1,8}){0,2}", fullmatch=True)
FILES = st.from_regex(r"[A-Za-z0-9_ ()-]{1,25}\.ipynb", fullmatch=True)
NUMBERS = st.integers(1, 10**9)
TIMES = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)).map(
    lambda t: t.replace(second=0, microsecond=0, fold=0)
)


def read(path):
    (origin,) = origins([tuple(path.split("/"))], {})
    return origin


@pytest.mark.slow
@given(NAMES, st.booleans(), NUMBERS, NUMBERS, FILES)
def test_canvas(name, late, user, upload, file):
    name = re.sub(r"\W", "", name).lower()
    origin = read(f"{name}{'_LATE' * late}_{user}_{upload}_{file}")
    assert (origin.name, origin.late, origin.lms_id, origin.upload) == (name, late, str(user), upload)
    assert origin.rest == file


@pytest.mark.parametrize(
    ("file", "name", "user"),
    [
        ("team_1_1234_5678_work.ipynb", "team_1", "1234"),
        ("team_12_LATE_1234_5678_work.ipynb", "team_12", "1234"),
        ("team_1_1234_text.html", "team_1", "1234"),
        ("ada_1234_5678_2_work.ipynb", "ada", "1234"),
        ("ada_12_5678_2027_work.ipynb", "ada", "12"),
    ],
)
def test_a_canvas_group_whose_name_ends_in_a_number(file, name, user):
    assert (read(file).name, read(file).lms_id) == (name, user)


def test_canvas_anonymous_and_text_entries():
    origin = read("LATE_anon_aB3dE_77_x.ipynb")
    assert (origin.lms_id, origin.late, origin.name) == ("anon_aB3dE", True, "")
    assert read("ada_12_link.html").lms_id == "12"
    assert read("ada_12345_02_knn.ipynb") is None


@given(NAMES, NUMBERS, st.sampled_from(["/", "_/", "_"]), FILES)
def test_moodle(name, number, joint, file):
    origin = read(f"{name}_{number}_assignsubmission_file{joint}{file}")
    assert (origin.lms, origin.name, origin.lms_id) == ("Moodle", name, str(number))


@given(
    st.from_regex(r"[A-Za-z0-9_ ]{1,15}", fullmatch=True),
    st.from_regex(r"[a-z][a-z0-9._]{1,8}", fullmatch=True),
    TIMES,
    FILES,
)
def test_blackboard(title, user, time, file):
    start = f"{title}_{user}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
    (origin,) = origins([(f"{start}_{file}",)], {f"{start}.txt": f"Name: A (B) C ({user})"})
    assert (origin.lms_id, origin.name, origin.time) == (user, "A (B) C", time)


@given(NAMES, NUMBERS, TIMES, st.sampled_from([" - ", "/"]), FILES)
def test_brightspace(name, user, time, joint, file):
    clock = f"{time:%I%M %p}".lstrip("0")
    origin = read(f"{user}-77 - {name} - {time:%b} {time.day}, {time.year} {clock}{joint}{file}")
    assert (origin.lms_id, origin.name, origin.time) == (str(user), name, time)


def test_a_date_that_cannot_be_read_is_unknown():
    assert read("1-2 - Ada - 5 févr. 2027 1149 - x.ipynb").time is None
    assert read("L_ada_attempt_2027-13-45-10-00-00_x.ipynb").time is None


def test_a_students_own_file_name_cannot_pose_as_a_classmate():
    paths = [("ada_1_5_x.ipynb",), ("eve_2_6_ada_attempt_2027-01-01-10-00-00_x.ipynb",)]
    assert [origin.lms_id for origin in origins(paths, {})] == ["1", "2"]


@given(st.lists(st.lists(st.text() | FILES, max_size=3).map(tuple), max_size=5))
def test_any_paths_can_be_read(paths):
    assert len(origins(paths, {})) == len(paths)


@given(st.text() | st.sampled_from(["..", "CON", "nul.txt", "a*[b]", "<b>", "-rf", "李明", "a" * 500]))
def test_ids_are_safe_everywhere(text):
    assert re.fullmatch(r"[a-z0-9]([a-z0-9._-]{0,60}[a-z0-9])?", safe_id(text))
    assert ".." not in safe_id(text) and safe_id(text).split(".")[0] not in ("con", "nul")


def test_names_and_ids_as_people_write_them():
    assert same_name("Zoë de la Peña", "delapeñazoë") and same_name("KING, Ada", "Ada King")
    assert not same_name("Amy Lee", "May Lee")
    assert {id_key(text) for text in ("#0012345", "12345.0", '="012345"', " 12,345")} == {"12345"}


def test_ids_come_out_as_they_always_have():
    ids = {"Ada King": "ada-king", "kingada-1234": "kingada-1234", "A.King_2": "a.king_2", "O’Neil": "oneil"}
    ids |= {"King, Jr.": "king-jr", "Łukasz Søn": "lukasz-son", "Strauß": "strauss", "a@b.edu": "a-b.edu"}
    assert {text: safe_id(text) for text in ids} == ids


def test_the_examples_in_docstrings_hold():
    names = [
        m.name for room in (intake, people) for m in pkgutil.iter_modules(room.__path__, f"{room.__name__}.")
    ]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) >= 4 and not any(result.failed for result in results)


def test_the_package_imports_nothing_slow():
    modules = "import course_utils.intake.collect; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", modules], capture_output=True, text=True, check=True)
    assert not {"pandas", "sklearn", "nbgrader", "sqlalchemy"} & set(loaded.stdout.split())
