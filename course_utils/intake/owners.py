"""Sort the files of one download into attempts, and decide whose each is."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC
from pathlib import Path

from ..course.folder import Course
from ..people.names import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, may_be_same, safe_id, same_name, squashed
from ..people.roster import read_roster
from ..people.student_ids import Register, Student
from .ledger import Attempt, Basis, File, FileKind, Ledger
from .lms_file_names import Origin, origins, readings_of
from .names_in_paths import Found, everyday_words
from .owners_without_lms import OwnersWithoutLms

Sent = list[tuple[Origin, File]]


class Owners:
    """Finds the student behind each file of a download, and adds newcomers to the register."""

    def __init__(self, course: Course, assignment: str, ledger: Ledger) -> None:
        self.register = Register(course)
        self._course, self._assignment, self._roster = course, assignment, read_roster(course)
        self._team_work = course.is_team_work(assignment)
        self._without_lms = OwnersWithoutLms(self.register, self._roster, ledger, self._team_work)
        self._in_lms = {attempt.student_id for attempt in ledger.attempts if attempt.basis == Basis.LMS}

    def attempts(self, found: Found, alone: bool) -> list[Attempt]:
        """Return the files sorted into attempts, each with its student if one can be told.

        `alone` says that the instructor gave one file, not a zip or a folder.
        """
        receipts = {
            parts[-1]: self._first_line(file)
            for parts, file in found
            if file.original and "_attempt_" in parts[-1] and parts[-1].endswith(".txt")
        }
        senders: dict[tuple[str, str], Sent] = defaultdict(list)
        plain, nobodys = [], []
        for (parts, file), origin in zip(found, origins([p for p, _ in found], receipts), strict=True):
            if origin:
                if origin.lms == BLACKBOARD and origin.rest == ".txt":
                    file.kind, file.problem = FileKind.CLUTTER, "Blackboard's receipt"
                senders[origin.lms, origin.lms_id or origin.name].append((origin, file))
            elif parts and parts[-1].lower() == "index.html":
                nobodys.append(
                    replace(file, kind=FileKind.CLUTTER, problem="the download's list of contents")
                )
            elif parts:
                plain.append((parts, file))
            else:
                nobodys.append(file)
        namesakes = Counter(squashed(sent[0][0].name) for sent in senders.values())
        attempts = [a for sent in senders.values() for a in self._from_lms(sent, namesakes)]
        everyday = everyday_words(self._assignment, self._course.assignments)
        attempts += self._without_lms.attempts(plain, everyday, alone)
        return attempts + [Attempt([file]) for file in nobodys]

    def stands_for_somebody(self, path: Path) -> bool:
        """Whether a folder is named for one student.

        A known student's `ada/` is, and so is Moodle's `Ada King_77_assignsubmission_file/`; `Downloads/` is
        not.
        """
        name = path.resolve().name
        return path.is_dir() and bool(self.register.with_id(name) or readings_of((name,)).keys() - {CANVAS})

    def _first_line(self, file: File) -> str:
        with open(self._course.root / file.original, encoding="utf-8-sig", errors="replace") as text:
            return text.readline(500)

    def _from_lms(self, sent: Sent, namesakes: Counter[str]) -> list[Attempt]:
        """Find or add the student who sent these files through an LMS, and return their attempts."""
        first = sent[-1][0]
        typed = next((file for _, file in sent if file.typed_name or file.typed_id), sent[0][1])
        # What is typed in somebody else's name, or for a whole team, says nothing of the sender.
        typed_id = typed.typed_id if may_be_same(typed.typed_name, first.name) and not self._team_work else ""
        key = f"{first.lms}:{first.lms_id or first.name}"
        if first.lms == MOODLE:
            key += f":{self._assignment}"
        known = self.register.with_key(key)
        student = known[0] if known else self._newcomer(first, typed_id, namesakes[squashed(first.name)] > 1)
        if first.name and not self._team_work and not same_name(first.name, student.name):
            student.name = ""  # it has changed, or was their team's
        # Canvas runs a name together, and Blackboard may give none.
        better = first.lms == CANVAS and same_name(first.name, typed.typed_name)
        self.register.note(student, typed.typed_name if better else first.name, typed_id, key)
        self._in_lms.add(student.id)
        name = student.name if first.lms == CANVAS or not first.name else first.name
        return [self._lms_attempt(student, name, group) for group in _by_attempt(sent)]

    def _newcomer(self, origin: Origin, typed_id: str, has_namesake: bool) -> Student:
        """Return the student behind an LMS id that is new to the register, adding them if need be.

        Moodle's `Ada King_9` is last week's `ada-king`; with a namesake, only if the typed IDs agree.
        """
        if origin.lms == BLACKBOARD:
            known = self.register.with_id(origin.lms_id)
            taken = known and any(key.startswith(BLACKBOARD) for key in known.keys)
            return known if known and not taken else self.register.add(origin.lms_id)
        if origin.lms != MOODLE:
            wanted = f"{safe_id(origin.name)[:30]}-{origin.lms_id}" if origin.name else origin.lms_id
        else:  # its participant numbers change with every assignment, so only names carry over
            wanted = origin.name
        others = (s for s in self.register.named(origin.name) if s.id not in self._in_lms)
        named = [s for s in others if not any(key.startswith((CANVAS, BRIGHTSPACE)) for key in s.keys)]
        doubtful = has_namesake or len(named) > 1 or len(self._roster.named(origin.name)) > 1
        for student in named:
            if student.may_have_typed(typed_id) and (not doubtful or (typed_id and student.typed_id)):
                return student
        by_hand = self.register.with_id(safe_id(wanted))
        if by_hand and not by_hand.keys and not by_hand.name:
            return by_hand
        numbered = doubtful and origin.lms == MOODLE
        return self.register.add(f"{wanted}-{origin.lms_id}" if numbered else wanted, origin.lms_id)

    def _lms_attempt(self, student: Student, name: str, sent: Sent) -> Attempt:
        origin = max(sent, key=lambda pair: (pair[1].kind == FileKind.NOTEBOOK, pair[0].upload))[0]
        files = [file for _, file in sent]
        attempt = Attempt(files, student.id, Basis.LMS, name, origin.lms, origin.lms_id, origin.prefix)
        attempt.late, attempt.order = origin.late, max(origin.upload for origin, _ in sent)
        if origin.time:
            time = origin.time.replace(tzinfo=self._course.timezone).astimezone(UTC)
            attempt.submitted_at, attempt.order = time.isoformat(), int(f"{origin.time:%Y%m%d%H%M%S}")
        return attempt


def _by_attempt(sent: Sent) -> list[Sent]:
    """Split one sender's files into attempts.

    They are one attempt unless their times differ or a file came again, as with Canvas's `work-1.ipynb` after
    `work.ipynb`.
    """
    own_names = [re.sub(r"-\d+(?=\.\w+$)", "", origin.rest) for origin, _ in sent]
    last_upload = dict(sorted(zip(own_names, (origin.upload for origin, _ in sent), strict=True)))
    groups: dict[object, Sent] = defaultdict(list)
    for name, (origin, file) in zip(own_names, sent, strict=True):
        replaced = origin.upload if origin.upload < last_upload[name] else 0
        groups[origin.time, origin.late, replaced].append((origin, file))
    return list(groups.values())
