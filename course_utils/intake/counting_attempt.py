"""Decide which attempt of each student counts, and so every file's fate. Nothing here touches the disk."""

from collections import defaultdict

from ..people.names import id_key, name_keys, same_name, squashed
from ..student.words import counted
from .ledger import Attempt, Basis, Fate, File, FileKind, Ledger, Receipt
from .names_in_paths import could_be_work

_WORST_FIRST = [
    FileKind.DAMAGED,
    FileKind.REFUSED,
    FileKind.FOREIGN,
    FileKind.OTHER,
    FileKind.ARCHIVE,
    FileKind.CLUTTER,
]


def decide_what_counts(ledger: Ledger, assignment: str, team_work: bool) -> dict[str, Receipt]:
    """Set every file's fate. Return the receipt of each student who has an attempt that counts."""
    chosen = {f.digest: a.student_id for a in ledger.attempts if a.basis == Basis.CHOSEN for f in a.files}
    owned = {f.digest: a.student_id for a in ledger.attempts if a.student_id for f in a.notebooks}
    receipts = {}
    for student, attempts in ledger.by_student().items():
        if not student:
            for attempt in attempts:
                _without_owner(attempt.files[0], owned, assignment)
            continue
        own = []
        for attempt in attempts:
            attempt.counts = False
            owner = chosen.get((attempt.notebooks or attempt.files)[0].digest, student)
            moved = attempt.basis == Basis.INSIDE and owner != student
            cause = f"collected again as the work of {owner}" if moved else "a later attempt counts"
            _set_fate(attempt.files, Fate.SUPERSEDED, cause)
            if not moved:
                own.append(attempt)
        if own:
            receipts[student] = _receipt(own, assignment)
    if not team_work:
        _note_borrowed_names(ledger)
    return receipts


def how_to_choose(assignment: str, student_id: str) -> str:
    """Return the advice on how to make one file count as a student's work."""
    return f"copy it to {student_id}.ipynb and run `course collect {assignment} {student_id}.ipynb`"


def _receipt(attempts: list[Attempt], assignment: str) -> Receipt:
    """Mark the one of a student's attempts that counts, and return its receipt."""
    vouched, claims = _vouched_and_claims(attempts)
    latest = _latest(vouched) if vouched else next((claim for claim in claims if claim.notebooks), claims[0])
    latest.counts = True
    how = how_to_choose(assignment, latest.student_id)
    main, problem = _main_file(latest, how)
    earlier = [file for attempt in vouched if attempt is not latest for file in attempt.notebooks[:1]]
    if earlier and not latest.notebooks:
        problem += f". An earlier attempt is at {earlier[-1].original}; to grade that, {how}"
    elif not latest.notebooks:
        problem += f". If you are sent a good one, {how}"

    known = {file.work for attempt in (*vouched, latest) for file in attempt.notebooks}
    settled = max((attempt.download for attempt in vouched if attempt.basis == Basis.CHOSEN), default=-1)
    for claim in claims:
        file = (claim.notebooks or claim.files)[0]
        if claim is latest or claim.download < settled or file.work in known:
            continue
        clash = (
            f"two files claim to be one student's work ({file.original}, "
            f"{main.original or main.name}). For the one that counts, {how}; "
            "if one is another student's, do the same with that student's id"
        )
        if claim.notebooks or claim.basis == Basis.INSIDE:
            _set_fate([file], Fate.ATTENTION, file.problem or clash)
        if not vouched and claim.notebooks and _first_seen(claim, attempts) == _first_seen(latest, attempts):
            problem = clash
            _set_fate([main], Fate.ATTENTION, clash)

    in_lms = [attempt for attempt in vouched if attempt.basis == Basis.LMS]
    sender = latest if latest.basis == Basis.LMS or not in_lms else _latest(in_lms)
    # The same work keeps the time at which it reached the LMS, however it reached us afterwards.
    same_work = [attempt for attempt in in_lms if main.work in {file.work for file in attempt.notebooks}]
    when = same_work[-1] if same_work and latest is not sender else latest
    who = sender.name, sender.lms, sender.lms_id
    return Receipt(*who, main.original, when.submitted_at, when.late, problem)


def _vouched_and_claims(attempts: list[Attempt]) -> tuple[list[Attempt], list[Attempt]]:
    """Split attempts into those that may displace others, and mere claims.

    A claim rests on a name typed inside the notebook, or is a stray file in an LMS's zip.
    """
    from_lms = {attempt.download for attempt in attempts if attempt.basis == Basis.LMS}
    vouched: list[Attempt] = []
    claims: list[Attempt] = []
    for attempt in attempts:
        is_stray = attempt.basis == Basis.PATH and attempt.download in from_lms
        if attempt.basis != Basis.INSIDE and not is_stray:
            vouched.append(attempt)
        elif older := [c for c in claims if _same_file(c, attempt) and c.download < attempt.download]:
            claims[claims.index(older[0])] = attempt
        else:
            claims.append(attempt)
    return vouched, claims


def _same_file(one: Attempt, other: Attempt) -> bool:
    """Whether two attempts are one file, sent again.

    `petals.ipynb` twice is; `Untitled.ipynb`, which could be anybody's, is not.
    """
    return one is other or bool(one.prefix and one.prefix == other.prefix)


def _first_seen(claim: Attempt, attempts: list[Attempt]) -> int:
    """Return the number of the first download that held a claim's file."""
    return min(attempt.download for attempt in attempts if _same_file(attempt, claim))


def _latest(attempts: list[Attempt]) -> Attempt:
    """Return the last attempt collected, unless its LMS says that it is older.

    Of uploads 5, 9 and then 7, the latest is 9.
    """
    latest, highest = attempts[0], defaultdict[str, int](int)
    for attempt in attempts:
        if not attempt.order or attempt.order >= highest[attempt.lms]:
            latest = attempt
        highest[attempt.lms] = max(highest[attempt.lms], attempt.order)
    return latest


def _main_file(attempt: Attempt, how: str) -> tuple[File, str]:
    """Set the fates of an attempt's files. Return the main file, and any reason that it cannot be graded."""
    notebooks = attempt.notebooks
    if not notebooks:
        main = min(attempt.files, key=lambda file: _WORST_FIRST.index(file.kind))
        problem = (
            "no notebook was handed in" if main.kind in (FileKind.ARCHIVE, FileKind.CLUTTER) else main.problem
        )
        for file in attempt.files:
            _set_fate([file], Fate.CLUTTER if file.kind == FileKind.ARCHIVE else Fate.ATTENTION, file.problem)
        main.fate, main.cause = Fate.ATTENTION, problem
        return main, problem
    for file in attempt.files:
        if file.kind in (FileKind.DAMAGED, FileKind.REFUSED):
            _set_fate([file], Fate.ATTENTION, f"{file.problem}; the notebook beside it was taken")
        else:
            cause = file.problem if file.kind == FileKind.ARCHIVE else "sent with the notebook"
            _set_fate([file], Fate.CLUTTER, cause)
    _set_fate(notebooks, Fate.CLUTTER, "an untouched copy, or a further save of the same work")
    rivals, problem = [file for file in notebooks if not file.spare], ""
    if len(rivals) > 1:
        places = ", ".join(file.original for file in rivals[:5])
        problem = (
            f"one attempt holds {counted(len(rivals), 'different notebook')} ({places}). Choose one, {how}"
        )
    _set_fate(rivals, Fate.ATTENTION if problem else Fate.GRADED, problem)
    return rivals[0], problem


def _without_owner(file: File, owned: dict[str, str], assignment: str) -> None:
    """Set the fate of a file that is no known student's."""
    if file.digest in owned:
        _set_fate([file], Fate.SUPERSEDED, f"the same file is collected as the work of {owned[file.digest]}")
    elif file.kind == FileKind.NOTEBOOK:
        how = how_to_choose(assignment, "STUDENT")
        _set_fate([file], Fate.ATTENTION, f"nothing says whose {file.original} is. If you know, {how}")
    else:
        worrying = file.kind != FileKind.ARCHIVE and could_be_work(file)
        _set_fate([file], Fate.ATTENTION if worrying else Fate.CLUTTER, file.problem)


def _note_borrowed_names(ledger: Ledger) -> None:
    """Flag each graded notebook that carries a classmate's name or ID. The LMS's word still stands."""
    graded = [(a, f) for a in ledger.attempts for f in a.files if f.fate == Fate.GRADED]
    named = {key: attempt.student_id for attempt, _ in graded for key in name_keys(attempt.name)}
    typed = defaultdict(list)
    for attempt, file in graded:
        typed[id_key(file.typed_id)].append(attempt.student_id)
    for attempt, file in graded:
        other = named.get(squashed(file.typed_name), attempt.student_id)
        if other != attempt.student_id and not same_name(file.typed_name, attempt.name):
            file.cause = f"the name typed in the notebook is that of {other}"
        elif file.typed_id and len(sharers := typed[id_key(file.typed_id)]) > 1:
            other = next(student for student in sharers if student != attempt.student_id)
            file.cause = f"the ID typed in the notebook is also in that of {other}"


def _set_fate(files: list[File], fate: Fate, cause: str) -> None:
    """Give the files a fate and its cause, except that clutter stays clutter."""
    for file in files:
        file.fate, file.cause = (
            (Fate.CLUTTER, file.problem) if file.kind == FileKind.CLUTTER else (fate, cause)
        )
