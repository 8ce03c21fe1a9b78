"""Sort the files of one download into attempts, and decide whose each is."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC
from pathlib import Path

from ..course import Course
from .labels import Label, agrees, labels
from .ledger import Attempt, Basis, File, Kind, Ledger
from .names import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, Origin, Parts, origins, readings_of
from .people import Directory, Person, id_key, may_be_same, safe_id, same_name, squashed
from .register import Register, Student

Found = Sequence[tuple[Parts, File]]
Sent = list[tuple[Origin, File]]


class Owners:
    def __init__(self, course: Course, assignment: str, ledger: Ledger, roster: Directory) -> None:
        self.register = Register(course)
        self._course, self._assignment, self._roster = course, assignment, roster
        self._team_work = course.is_team_work(assignment)
        self._collected = {f.digest: f for attempt in ledger.attempts for f in attempt.notebooks}
        self._in_lms = {attempt.student_id for attempt in ledger.attempts if attempt.basis == Basis.LMS}

    def attempts(self, found: Found, alone: bool) -> list[Attempt]:
        """`alone` says that the instructor gave one file, not a zip or a folder."""
        receipts = {
            parts[-1]: self._first_line(file)
            for parts, file in found
            if file.original and "_attempt_" in parts[-1] and parts[-1].endswith(".txt")
        }
        senders: dict[tuple[str, str], Sent] = defaultdict(list)
        loose, nobodys = [], []
        for (parts, file), origin in zip(
            found, origins([parts for parts, _ in found], receipts), strict=True
        ):
            if origin:
                if origin.is_receipt:
                    file.kind, file.problem = Kind.CLUTTER, "Blackboard's receipt"
                senders[origin.lms, origin.lms_id or origin.name].append((origin, file))
            elif parts and parts[-1].lower() == "index.html":
                nobodys.append(replace(file, kind=Kind.CLUTTER, problem="the download's list of contents"))
            elif parts:
                loose.append((parts, file))
            else:
                nobodys.append(file)
        namesakes = Counter(squashed(sent[0][0].name) for sent in senders.values())
        attempts = [a for sent in senders.values() for a in self._from_lms(sent, namesakes)]
        return attempts + self._from_labels(loose, alone) + [Attempt([file]) for file in nobodys]

    def stands_for_somebody(self, path: Path) -> bool:
        name = path.resolve().name
        return path.is_dir() and bool(self.register.with_id(name) or readings_of((name,)).keys() - {CANVAS})

    def _first_line(self, file: File) -> str:
        with open(self._course.root / file.original, encoding="utf-8-sig", errors="replace") as text:
            return text.readline(500)

    def _from_lms(self, sent: Sent, namesakes: Counter[str]) -> list[Attempt]:
        first = sent[-1][0]
        typed = next((file for _, file in sent if file.typed_name or file.typed_id), sent[0][1])
        # What is typed in somebody else's name, or for a whole team, says nothing of the sender.
        typed_id = typed.typed_id if may_be_same(typed.typed_name, first.name) and not self._team_work else ""
        key = f"{first.lms}:{first.lms_id or first.name}"
        if first.lms == MOODLE:
            key += f":{self._assignment}"
        known = self.register.with_key(key)
        student = known[0] if known else self._newcomer(first, typed_id, namesakes[squashed(first.name)] > 1)
        # Canvas runs a name together, and Blackboard may give none.
        better = first.lms == CANVAS and same_name(first.name, typed.typed_name)
        self.register.note(student, typed.typed_name if better else first.name, typed_id, key)
        self._in_lms.add(student.id)
        name = student.name if first.lms == CANVAS or not first.name else first.name
        return [self._lms_attempt(student, name, group) for group in _by_attempt(sent)]

    def _newcomer(self, origin: Origin, typed_id: str, has_namesake: bool) -> Student:
        """Somebody known under another key, or else a new student."""
        if origin.lms == BLACKBOARD:
            known = self.register.with_id(origin.lms_id)
            taken = known and any(key.startswith(BLACKBOARD) for key in known.keys)
            return known if known and not taken else self.register.add(origin.lms_id)
        if origin.lms != MOODLE:
            wanted = f"{safe_id(origin.name)[:30]}-{origin.lms_id}" if origin.name else origin.lms_id
        else:  # its participant numbers change with every assignment, so only names carry over
            wanted = origin.name
        named = [
            student
            for student in self.register.named(origin.name)
            if not (
                student.id in self._in_lms or any(k.startswith((CANVAS, BRIGHTSPACE)) for k in student.keys)
            )
        ]
        doubtful = has_namesake or len(named) > 1 or len(self._roster.named(origin.name)) > 1
        for student in named:
            if student.may_have_typed(typed_id) and (not doubtful or (typed_id and student.typed_id)):
                return student
        by_hand = self.register.with_id(safe_id(wanted))
        if by_hand and not by_hand.keys and not by_hand.name:
            return by_hand
        return self.register.add(
            f"{wanted}-{origin.lms_id}" if doubtful and origin.lms == MOODLE else wanted, origin.lms_id
        )

    def _lms_attempt(self, student: Student, name: str, sent: Sent) -> Attempt:
        origin = max(sent, key=lambda pair: (pair[1].kind == Kind.NOTEBOOK, pair[0].upload))[0]
        files = [file for _, file in sent]
        attempt = Attempt(files, student.id, Basis.LMS, name, origin.lms, origin.lms_id, origin.prefix)
        attempt.late, attempt.order = origin.late, max(origin.upload for origin, _ in sent)
        if origin.time:
            time = origin.time.replace(tzinfo=self._course.timezone).astimezone(UTC)
            attempt.submitted_at, attempt.order = time.isoformat(), int(f"{origin.time:%Y%m%d%H%M%S}")
        return attempt

    def _from_labels(self, loose: Found, alone: bool) -> list[Attempt]:
        attempts: dict[tuple[str, str, int], Attempt] = {}
        pairs = zip(labels(loose, self._assignment), (file for _, file in loose), strict=True)
        # The best evidence first: a PDF or a nameless file can then join a student who is already known.
        ranked = sorted(
            pairs, key=lambda p: (not p[0].is_folder, p[1].kind != Kind.NOTEBOOK, not p[0].personal)
        )
        for at, (label, file) in enumerate(ranked):
            student, basis = self._owner(label, file, alone)
            if student is None:
                attempts["", "", at] = Attempt([file])
                continue
            key = student.id, basis, at if basis == Basis.INSIDE else 0
            attempts.setdefault(key, Attempt([], student.id, basis, student.name)).files.append(file)
        return list(attempts.values())

    def _owner(self, label: Label, file: File, alone: bool) -> tuple[Student | None, Basis]:
        key = f"label:{squashed(label.personal)}" if label.personal else ""
        basis = Basis.CHOSEN if alone else Basis.LABEL
        if student := self._labelled(label, file, key):
            return self._note(student, file, key), basis
        earlier = self._collected.get(file.digest)
        renamed = alone and earlier and earlier.name.rpartition("/")[2] != file.name
        typed = file.typed_id or file.typed_name
        if label.personal and (label.is_folder or renamed or not typed):
            if not label.is_folder and file.kind == Kind.OTHER:
                return None, Basis.NOBODY
            student = self.register.add(label.personal)
            self.register.note(
                student, "" if renamed else file.typed_name, "" if renamed else file.typed_id, key
            )
            return student, basis
        if not typed:
            return None, Basis.NOBODY
        if student := self._typed(file):
            if not agrees(label.personal, student.name, student.id, student.typed_id):
                return student, Basis.INSIDE
        else:
            student = self.register.add(typed)
        self.register.note(student, file.typed_name, file.typed_id, key)
        return student, basis if agrees(label.personal, file.typed_name, file.typed_id) else Basis.INSIDE

    def _note(self, student: Student, file: File, key: str) -> Student:
        if student.name and not may_be_same(student.name, file.typed_name):
            return student
        return self.register.note(student, file.typed_name, file.typed_id, key)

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
        fitting = [student for student in known if student.may_have_typed(file.typed_id)]
        if not label.is_folder:
            fitting = [student for student in fitting if may_be_same(student.name, file.typed_name)]
        elif not fitting and not self._team_work:
            fitting = [s for s in self.register.who_typed(file.typed_id) if agrees(label.personal, s.name)]
            fitting = [s for s in fitting if not any(k.startswith("label:") for k in s.keys)]
        elif self._team_work:
            fitting = known
        return fitting[0] if len(fitting) == 1 else None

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


def _by_attempt(sent: Sent) -> list[Sent]:
    """One download holds one attempt a student, unless the names give times or show a file sent again."""
    groups: dict[object, Sent] = defaultdict(list)
    last_upload: dict[str, int] = defaultdict(int)
    for origin, _ in sent:
        last_upload[_first_name_of(origin)] = max(last_upload[_first_name_of(origin)], origin.upload)
    for origin, file in sent:
        replaced = origin.upload if origin.upload < last_upload[_first_name_of(origin)] else 0
        groups[origin.time, origin.late, replaced].append((origin, file))
    return list(groups.values())


def _first_name_of(origin: Origin) -> str:
    """Canvas renames a second `work.ipynb` to `work-1.ipynb`."""
    return re.sub(r"-\d+(?=\.\w+$)", "", origin.rest)
