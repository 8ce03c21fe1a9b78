"""The course's student ids. Each is made once and kept, so that it is the same in every assignment."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain, count

from ..course.folder import Course
from ..course.storage import read_record, write_record
from .names import id_key, name_keys, safe_id, squashed


@dataclass
class Student:
    """A student whom the course has seen, as stored."""

    id: str
    name: str = ""
    typed_id: str = ""  # the first that they typed in a notebook
    keys: list[str] = field(default_factory=list)  # what else has stood for them, such as `Canvas:1234`

    def may_have_typed(self, typed_id: str) -> bool:
        """Whether this ID agrees with the first that the student typed. A blank agrees with any."""
        return not typed_id or not self.typed_id or id_key(typed_id) == id_key(self.typed_id)


@dataclass
class _StudentsFile:
    """The contents of `students.json`."""

    students: list[Student] = field(default_factory=list)


class Register:
    """Every student seen so far, indexed by id, name, typed ID and other keys."""

    def __init__(self, course: Course) -> None:
        self._path = course.folder("originals", "students.json")
        self.students: dict[str, Student] = {}
        self._index: dict[str, dict[str, Student]] = defaultdict(dict)
        for student in read_record(_StudentsFile, self._path).students:
            self._enter(student)
        for folder in sorted(course.folder("submitted").glob("*/")):  # filled by hand, or by nbgrader
            if folder.name not in self.students:
                self._enter(Student(folder.name))

    def save(self) -> None:
        """Write the students to `students.json`."""
        write_record(self._path, _StudentsFile(list(self.students.values())))

    def with_key(self, key: str) -> list[Student]:
        """Return the students who are known by a key, such as `Canvas:1234`."""
        return list(self._index.get(key, {}).values())

    def with_id(self, text: str) -> Student | None:
        """Return the student with this course id, ignoring case, or None."""
        return next(iter(self.with_key(f"id:{text.casefold()}")), None)

    def named(self, name: str) -> list[Student]:
        """Return the students with this name, whether the surname comes first or last."""
        found = (student for key in sorted(name_keys(name)) for student in self.with_key(f"name:{key}"))
        return list({student.id: student for student in found}.values())

    def who_typed(self, typed_id: str) -> list[Student]:
        """Return the students whose first typed ID is this one."""
        return self.with_key(f"typed:{id_key(typed_id)}") if typed_id else []

    def add(self, wanted: str, distinction: str = "") -> Student:
        """Add a student with an unused id, and return them.

        `Ada King` gets `ada-king`; if that is taken, `ada-king-2` or `ada-king-DISTINCTION`.
        """
        base = safe_id(wanted)
        endings = chain(["", f"-{safe_id(distinction or '2')}"], (f"-{number}" for number in count(3)))
        return self._enter(Student(next(base + end for end in endings if not self.with_id(base + end))))

    def note(self, student: Student, name: str = "", typed_id: str = "", key: str = "") -> Student:
        """Record a student's name, typed ID and key, and return the student.

        What was known first stays, except that Canvas's `kingada` gives way to `Ada King`.
        """
        if not student.name or (" " in name and squashed(student.name) in name_keys(name)):
            student.name = student.name if " " in student.name else name
        student.typed_id = student.typed_id or typed_id
        if key and key not in student.keys:
            student.keys.append(key)
        return self._enter(student)

    def _enter(self, student: Student) -> Student:
        """Index a student under all their keys, and return them."""
        self.students[student.id] = student
        keys = [f"id:{student.id.casefold()}", f"typed:{id_key(student.typed_id)}", *student.keys]
        for key in keys + [f"name:{key}" for key in name_keys(student.name)]:
            self._index[key][student.id] = student
        return student
