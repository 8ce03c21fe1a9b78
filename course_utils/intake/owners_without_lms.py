"""Decide whose a file is when no LMS has named it: by its folder, its name, or what was typed in it."""

import re
from collections.abc import Sequence

from ..people.names import BLACKBOARD, CANVAS, Directory, Person, id_key, may_be_same, squashed
from ..people.student_ids import Register, Student
from .ledger import Attempt, Basis, File, FileKind, Ledger
from .names_in_paths import Found, PathName, agrees, could_be_work, path_names


class OwnersWithoutLms:
    """Finds the student behind each file that no LMS named, and adds newcomers to the register."""

    def __init__(self, register: Register, roster: Directory, ledger: Ledger, team_work: bool) -> None:
        self.register, self._roster, self._team_work = register, roster, team_work
        self._teams = {squashed(person.team) for person in roster.people if team_work} - {""}
        self._collected = {f.digest: f for a in ledger.attempts if not a.lms for f in a.notebooks}
        self._handed_in = {attempt.student_id for attempt in ledger.attempts}
        self._decided = {
            (file.name, file.digest): (register.students[attempt.student_id], Basis(attempt.basis))
            for attempt in ledger.attempts
            if attempt.basis in (Basis.PATH, Basis.INSIDE) and attempt.student_id in register.students
            for file in attempt.files
        }

    def attempts(self, found: Found, everyday: re.Pattern[str], alone: bool) -> list[Attempt]:
        """Return the files sorted into attempts. A file with no owner is an attempt by itself."""
        pairs = list(zip(path_names(found, everyday), (file for _, file in found), strict=True))
        # The best evidence first: a PDF or a nameless file can then join a student who is already known.
        pairs.sort(key=lambda p: p[0].is_folder and not (p[1].typed_id or p[1].typed_name))
        pairs.sort(key=lambda p: (not p[0].is_folder, p[1].kind != FileKind.NOTEBOOK, not p[0].personal))
        folders: dict[PathName, tuple[Student, Basis]] = {}
        attempts: dict[object, Attempt] = {}
        nobodys = []
        for path, file in pairs:
            before = None if alone else self._decided.get((file.name, file.digest))
            owner = before or folders.get(path) or self._owner(path, file, alone)
            if owner is None:
                nobodys.append(file)
                continue
            if path.is_folder:
                folders[path] = owner
            student, basis = owner
            attempt = Attempt([], student.id, basis, student.name, prefix=squashed(path.personal))
            claim = (path if path.is_folder else file.digest) if basis == Basis.INSIDE else None
            attempts.setdefault((student.id, basis, claim), attempt).files.append(file)
        works = [attempt for attempt in attempts.values() if any(map(could_be_work, attempt.files))]
        nobodys += [f for a in attempts.values() if not any(map(could_be_work, a.files)) for f in a.files]
        return works + [Attempt([file]) for file in nobodys]

    def _owner(self, path: PathName, file: File, alone: bool) -> tuple[Student, Basis] | None:
        """Return a file's student and how that is known, or None.

        `ada/x.ipynb` is Ada's, whatever is typed in it; `petals.ipynb` belongs to the student who is named
        inside.
        """
        if self._is_submission_number(path, file) and (student := self._typed(file)):
            return student, Basis.INSIDE
        key = f"label:{squashed(path.personal)}" if path.personal else ""
        basis = Basis.CHOSEN if alone else Basis.PATH
        earlier = self._collected.get(file.digest)
        renamed = alone and earlier and earlier.name.rpartition("/")[2] != file.name
        said, typed = (file.typed_name, file.typed_id), file.typed_id or file.typed_name
        student = self._named_by(path, file, key)
        is_name = path.is_folder or renamed or not typed or squashed(path.personal) in self._teams
        if student is None and path.personal and is_name:
            if file.kind == FileKind.OTHER and not (path.is_folder and could_be_work(file)):
                return None
            student = self.register.add(path.personal)
        if student:
            # The instructor may be correcting what was typed, and a notebook may be a classmate's.
            trusted = not renamed and may_be_same(student.name, file.typed_name)
            return self.register.note(student, *(said if trusted else ("", "")), key), basis
        if not typed or (not file.typed_id and len(self.register.named(typed)) > 1):
            return None  # nobody, or one of two namesakes
        student = self._typed(file) or self.register.note(self.register.add(typed), *said)
        if agrees(path.personal, student.name, student.id, student.typed_id):
            return self.register.note(student, *said, key), basis
        return student, Basis.INSIDE

    def _is_submission_number(self, path: PathName, file: File) -> bool:
        """Whether a folder's number is a submission's, and no student's id.

        `4711/` is a submission's if the roster lacks 4711 but has the student named in the notebook.
        """
        known, number = self.register.with_id(path.whole), squashed(path.personal)
        if not path.is_folder or not number.isdigit() or number in self._teams:
            return False
        again = known and known.id in self._handed_in and known.may_have_typed(file.typed_id)
        listed = self._roster.find(file.typed_name, typed_id=file.typed_id)
        return len(listed) == 1 and not again and not self._roster.with_id(path.personal)

    def _named_by(self, path: PathName, file: File, key: str) -> Student | None:
        """Return the known student whom a path names: `King, Ada.ipynb` gives the roster's `s100`."""
        if student := self.register.with_id(path.whole):
            return student
        if not path.personal:
            return None
        listed = self._roster.with_id(path.personal) or self._roster.find(path.personal)
        if len(listed) > 1:
            listed = [person for person in listed if person in self._roster.with_id(file.typed_id)]
        if len(listed) == 1:
            return self._student_for(listed[0])
        known = self.register.with_key(key) or self.register.named(path.personal)
        if not self._team_work:  # a team's notebook may name any of its members
            known = [student for student in known if student.may_have_typed(file.typed_id)]
        if not path.is_folder and not self._team_work:
            known = [student for student in known if may_be_same(student.name, file.typed_name)]
        if path.is_folder and not known:  # known from an LMS or a notebook, and now in a folder of their own
            known = [s for s in self.register.who_typed(file.typed_id) if agrees(path.personal, s.name, s.id)]
            known = [s for s in known if not any(old.startswith("label:") for old in s.keys)]
        return known[0] if len(known) == 1 else None

    def _typed(self, file: File) -> Student | None:
        """Return the student whose name and ID are typed in a notebook, or None.

        The roster's student comes first; then one who is known by both, by the ID, or by the name.
        """
        listed = self._roster.find(file.typed_name, typed_id=file.typed_id)
        if len(listed) == 1:
            return self._student_for(listed[0])
        named = [s for s in self.register.named(file.typed_name) if s.may_have_typed(file.typed_id)]
        by_id = self.register.who_typed(file.typed_id) + self._with_ids([file.typed_id])
        return next(iter([student for student in by_id if student in named] or by_id or named), None)

    def _with_ids(self, ids: Sequence[str]) -> list[Student]:
        kinds = ("roster", "id", BLACKBOARD, CANVAS)
        keys = [f"{kind}:{id_key(text)}" for text in ids if text for kind in kinds]
        return [student for key in keys for student in self.register.with_key(key)]

    def _student_for(self, person: Person) -> Student:
        """Return the register's student for a person on the roster, adding them if need be."""
        known = [student for student in self._with_ids(person.ids) if may_be_same(student.name, person.name)]
        named = self.register.named(person.name)
        if len(self._roster.named(person.name)) > 1 or len(named) > 1:
            named = [student for student in named if person in self._roster.with_id(student.typed_id)]
        wanted = person.ids[0] if person.ids else person.name
        student = next(iter(known or named), None) or self.register.add(wanted)
        return self.register.note(student, person.name, key=f"roster:{id_key(wanted)}")
