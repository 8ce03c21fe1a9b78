"""Decide whose a file is when no LMS has named it: by its folder, its name, or what was typed in it."""

from collections.abc import Sequence

from ..people.names import BLACKBOARD, CANVAS, Directory, Person, id_key, may_be_same, squashed
from ..people.student_ids import Register, Student
from .ledger import Attempt, Basis, File, Kind, Ledger
from .lms_file_names import Parts
from .names_in_paths import Label, agrees, could_be_work, labels


class LooseFiles:
    def __init__(self, register: Register, roster: Directory, ledger: Ledger, team_work: bool) -> None:
        self.register, self._roster, self._team_work = register, roster, team_work
        self._teams = {squashed(person.team) for person in roster.people if team_work} - {""}
        self._collected = {f.digest: f for a in ledger.attempts if not a.lms for f in a.notebooks}
        self._decided = {
            (file.name, file.digest): (register.students[attempt.student_id], Basis(attempt.basis))
            for attempt in ledger.attempts
            if attempt.basis in (Basis.LABEL, Basis.INSIDE) and attempt.student_id in register.students
            for file in attempt.files
        }

    def attempts(self, found: Sequence[tuple[Parts, File]], assignment: str, alone: bool) -> list[Attempt]:
        pairs = list(zip(labels(found, assignment), (file for _, file in found), strict=True))
        # The best evidence first: a PDF or a nameless file can then join a student who is already known.
        pairs.sort(key=lambda p: (not p[0].is_folder, p[1].kind != Kind.NOTEBOOK, not p[0].personal))
        folders: dict[Label, tuple[Student, Basis]] = {}
        attempts: dict[tuple[str, str, str], Attempt] = {}
        nobodys = []
        for label, file in pairs:
            before = None if alone else self._decided.get((file.name, file.digest))
            owner = before or folders.get(label) or self._owner(label, file, alone)
            if owner is None:
                nobodys.append(file)
                continue
            if label.is_folder:
                folders[label] = owner
            student, basis = owner
            attempt = Attempt([], student.id, basis, student.name, prefix=squashed(label.personal))
            key = student.id, basis, file.digest if basis == Basis.INSIDE else ""
            attempts.setdefault(key, attempt).files.append(file)
        works = [attempt for attempt in attempts.values() if any(map(could_be_work, attempt.files))]
        nobodys += [
            file for a in attempts.values() if not any(map(could_be_work, a.files)) for file in a.files
        ]
        return works + [Attempt([file]) for file in nobodys]

    def _owner(self, label: Label, file: File, alone: bool) -> tuple[Student, Basis] | None:
        key = f"label:{squashed(label.personal)}" if label.personal else ""
        basis = Basis.CHOSEN if alone else Basis.LABEL
        earlier = self._collected.get(file.digest)
        renamed = alone and earlier and earlier.name.rpartition("/")[2] != file.name
        typed = file.typed_id or file.typed_name
        student = self._labelled(label, file, key)
        is_name = label.is_folder or renamed or not typed or squashed(label.personal) in self._teams
        if student is None and label.personal and is_name:
            if file.kind == Kind.OTHER and not (label.is_folder and could_be_work(file)):
                return None
            student = self.register.add(label.personal)
        if student:
            # The instructor may be correcting what was typed, and a notebook may be a classmate's.
            trusted = not renamed and may_be_same(student.name, file.typed_name)
            said = (file.typed_name, file.typed_id) if trusted else ("", "")
            return self.register.note(student, *said, key), basis
        if not typed:
            return None
        student = self._typed(file) or self.register.note(
            self.register.add(typed), file.typed_name, file.typed_id
        )
        if agrees(label.personal, student.name, student.id, student.typed_id):
            return self.register.note(student, file.typed_name, file.typed_id, key), basis
        return student, Basis.INSIDE

    def _labelled(self, label: Label, file: File, key: str) -> Student | None:
        """The student whom the folder's or the file's name stands for, if it is one whom we know."""
        if student := self.register.with_id(label.whole):
            return student
        if not label.personal:
            return None
        listed = self._roster.with_id(label.personal) or self._roster.find(label.personal)
        if len(listed) > 1:
            listed = [person for person in listed if person in self._roster.with_id(file.typed_id)]
        if len(listed) == 1:
            return self._student_for(listed[0])
        known = self.register.with_key(key) or self.register.named(label.personal)
        if not self._team_work:  # a team's notebook may name any of its members
            known = [student for student in known if student.may_have_typed(file.typed_id)]
        if not label.is_folder and not self._team_work:
            known = [student for student in known if may_be_same(student.name, file.typed_name)]
        if label.is_folder and not known:  # known from an LMS or a notebook, and now in a folder of their own
            typed = [
                s for s in self.register.who_typed(file.typed_id) if agrees(label.personal, s.name, s.id)
            ]
            known = [s for s in typed if not any(old.startswith("label:") for old in s.keys)]
        return known[0] if len(known) == 1 else None

    def _typed(self, file: File) -> Student | None:
        listed = self._roster.find(file.typed_name, typed_id=file.typed_id)
        if len(listed) == 1:
            return self._student_for(listed[0])
        named = [s for s in self.register.named(file.typed_name) if s.may_have_typed(file.typed_id)]
        by_id = self.register.who_typed(file.typed_id) + self._with_ids([file.typed_id])
        return next(iter([student for student in by_id if student in named] or by_id or named), None)

    def _with_ids(self, ids: Sequence[str]) -> list[Student]:
        keys = [
            f"{kind}:{id_key(text)}" for text in ids if text for kind in ("roster", "id", BLACKBOARD, CANVAS)
        ]
        return [student for key in keys for student in self.register.with_key(key)]

    def _student_for(self, person: Person) -> Student:
        known = [student for student in self._with_ids(person.ids) if may_be_same(student.name, person.name)]
        named = self.register.named(person.name)
        if len(self._roster.named(person.name)) > 1 or len(named) > 1:
            named = [student for student in named if person in self._roster.with_id(student.typed_id)]
        wanted = person.ids[0] if person.ids else person.name
        student = next(iter(known or named), None) or self.register.add(wanted)
        return self.register.note(student, person.name, key=f"roster:{id_key(wanted)}")
