"""Which attempt of each student counts, and so what becomes of every file. Nothing here touches the disk."""

from collections import defaultdict
from dataclasses import replace

from ..people.names import id_key, name_keys, same_name, squashed
from .ledger import Attempt, Basis, Fate, File, Kind, Ledger
from .names_in_paths import could_be_work
from .receipt import Receipt

_WORST_FIRST = [Kind.DAMAGED, Kind.REFUSED, Kind.FOREIGN, Kind.OTHER, Kind.ARCHIVE, Kind.CLUTTER]


def settle(ledger: Ledger, assignment: str, team_work: bool) -> dict[str, Receipt]:
    """Set every file's fate. Returns the receipt of each student who has an attempt that counts."""
    chosen = {f.digest: a.student_id for a in ledger.attempts if a.basis == Basis.CHOSEN for f in a.files}
    owned = {f.digest: a.student_id for a in ledger.attempts if a.student_id for f in a.notebooks}
    receipts = {}
    for student, attempts in ledger.by_student().items():
        if not student:
            for attempt in attempts:
                _nobodys(attempt.files[0], owned, assignment)
            continue
        own = []
        for attempt in attempts:
            attempt.counts = False
            owner = chosen.get(attempt.files[0].digest, student)
            if attempt.basis == Basis.INSIDE and owner != student:
                _mark(attempt.files, Fate.SUPERSEDED, f"collected again as the work of {owner}")
            else:
                _mark(attempt.files, Fate.SUPERSEDED, "a later attempt counts")
                own.append(attempt)
        if own:
            receipts[student] = _receipt(own, assignment)
    if not team_work:
        _note_borrowed_names(ledger)
    return receipts


def how_to_choose(assignment: str, student_id: str) -> str:
    return f"copy it to {student_id}.ipynb and run `course collect {assignment} {student_id}.ipynb`"


def _receipt(attempts: list[Attempt], assignment: str) -> Receipt:
    vouched, claims = _split(attempts)
    latest = _latest(vouched) if vouched else next((claim for claim in claims if claim.notebooks), claims[0])
    latest.counts = True
    how = how_to_choose(assignment, latest.student_id)
    main, problem = _judge(latest, how)
    earlier = [file for attempt in vouched if attempt is not latest for file in attempt.notebooks]
    if problem and earlier and not latest.notebooks:
        problem += f". An earlier attempt is at {earlier[-1].original}; to grade that, {how}"
    elif problem and not latest.notebooks:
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
            _mark([file], Fate.ATTENTION, file.problem or clash)
        if not vouched and claim.notebooks and _first_seen(claim, attempts) == _first_seen(latest, attempts):
            problem = clash
            _mark([main], Fate.ATTENTION, clash)

    in_lms = [attempt for attempt in vouched if attempt.basis == Basis.LMS]
    sender = latest if latest.basis == Basis.LMS or not in_lms else _latest(in_lms)
    receipt = Receipt(sender.name, sender.lms, sender.lms_id, main.original, problem=problem)
    # The same work keeps the time at which it reached the LMS, however it reached us afterwards.
    timed = (
        [latest] if latest is sender else [a for a in in_lms if main.work in {f.work for f in a.notebooks}]
    )
    when = timed[-1] if timed else latest
    return replace(receipt, submitted_at=when.submitted_at, marked_late=when.late)


def _split(attempts: list[Attempt]) -> tuple[list[Attempt], list[Attempt]]:
    """Attempts that may displace others, and mere claims: a name typed inside, a stray in an LMS's zip."""
    from_lms = {attempt.download for attempt in attempts if attempt.basis == Basis.LMS}
    vouched: list[Attempt] = []
    claims: list[Attempt] = []
    for attempt in attempts:
        if attempt.basis != Basis.INSIDE and (
            attempt.basis != Basis.LABEL or attempt.download not in from_lms
        ):
            vouched.append(attempt)
        elif older := [c for c in claims if _same_file(c, attempt) and c.download < attempt.download]:
            claims[claims.index(older[0])] = attempt
        else:
            claims.append(attempt)
    return vouched, claims


def _same_file(one: Attempt, other: Attempt) -> bool:
    """A name that anybody's file could have, such as the notebook's own, shows nothing."""
    return one is other or bool(one.prefix and one.prefix == other.prefix)


def _first_seen(claim: Attempt, attempts: list[Attempt]) -> int:
    return min(attempt.download for attempt in attempts if _same_file(attempt, claim))


def _latest(attempts: list[Attempt]) -> Attempt:
    """The last one collected, unless its LMS says that it is older than one that came before."""
    latest, highest = attempts[0], defaultdict[str, int](int)
    for attempt in attempts:
        if not attempt.order or attempt.order >= highest[attempt.lms]:
            latest = attempt
        highest[attempt.lms] = max(highest[attempt.lms], attempt.order)
    return latest


def _judge(attempt: Attempt, how: str) -> tuple[File, str]:
    """The file that stands for the attempt, and why it cannot be graded, if so."""
    notebooks = attempt.notebooks
    if not notebooks:
        main = min(attempt.files, key=lambda file: _WORST_FIRST.index(Kind(file.kind)))
        problem = "no notebook was handed in" if main.kind in (Kind.ARCHIVE, Kind.CLUTTER) else main.problem
        for file in attempt.files:
            _mark([file], Fate.CLUTTER if file.kind == Kind.ARCHIVE else Fate.ATTENTION, file.problem)
        main.fate, main.cause = Fate.ATTENTION, problem
        return main, problem
    for file in attempt.files:
        if file.kind in (Kind.DAMAGED, Kind.REFUSED):
            _mark([file], Fate.ATTENTION, f"{file.problem}; the notebook beside it was taken")
        else:
            _mark(
                [file], Fate.CLUTTER, file.problem if file.kind == Kind.ARCHIVE else "sent with the notebook"
            )
    if len({file.work for file in notebooks}) > 1:
        places = ", ".join(file.original for file in notebooks[:5])
        problem = f"one attempt holds {len(notebooks)} different notebooks ({places}). Choose one, {how}"
        _mark(notebooks, Fate.ATTENTION, problem)
        return notebooks[0], problem
    _mark(notebooks[1:], Fate.CLUTTER, "a copy of the notebook that is graded")
    _mark(notebooks[:1], Fate.GRADED, "")
    return notebooks[0], ""


def _nobodys(file: File, owned: dict[str, str], assignment: str) -> None:
    if file.digest in owned:
        _mark([file], Fate.SUPERSEDED, f"the same file is collected as the work of {owned[file.digest]}")
    elif file.kind == Kind.NOTEBOOK:
        how = how_to_choose(assignment, "STUDENT")
        _mark([file], Fate.ATTENTION, f"nothing says whose {file.original} is. If you know, {how}")
    else:
        worrying = file.kind != Kind.ARCHIVE and could_be_work(file)
        _mark([file], Fate.ATTENTION if worrying else Fate.CLUTTER, file.problem)


def _note_borrowed_names(ledger: Ledger) -> None:
    """The LMS's word stands, but a notebook that carries a classmate's name or ID is worth a look."""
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


def _mark(files: list[File], fate: Fate, cause: str) -> None:
    for file in files:
        file.fate, file.cause = (Fate.CLUTTER, file.problem) if file.kind == Kind.CLUTTER else (fate, cause)
