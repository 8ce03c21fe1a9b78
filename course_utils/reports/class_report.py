"""The instructor's page: what to reteach, what is left to do, and the figures behind both."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean, median

from ..gradebook.standing import Standing, Status
from ..intake.ledger import Entry, Fate
from ..similar.groups import Group
from . import tally
from .pages import render
from .side_by_side import side_by_side


def class_report(
    title: str,
    standings: list[Standing],
    entries: list[Entry],
    links: Mapping[str, str] | None = None,
    similar: Sequence[Group] = (),
) -> str:
    """Return the class report as HTML. `links` holds each feedback page's address, by student id."""
    standings = sorted(
        standings, key=lambda each: ((each.name or each.student_id).casefold(), each.student_id)
    )
    names = _names(standings)
    work = tally.work_of(standings)
    exercises = tally.by_exercise(work)
    totals = [total for each in standings if (total := each.so_far) is not None]
    groups: dict[str, list[Standing]] = {status: [] for status in Status}
    for each in standings:
        groups.setdefault(each.settled or each.status, []).append(each)
    return render(
        "class_report.html",
        title=title,
        standings=standings,
        names=names,
        links=links or {},
        Status=Status,
        groups=groups,
        totals=totals,
        median=median(totals) if totals else None,
        mean=fmean(totals) if totals else None,
        topics=tally.to_reteach(exercises),
        threshold=tally.WORTH_RETEACHING,
        bands=tally.distribution(standings),
        exercises=exercises,
        objectives=tally.by_objective(work),
        mistakes=tally.by_mistake(work),
        markers=tally.by_marker(work),
        queues=_marking_queues(work),
        doubts=_by_note([(f"{item.title}: {item.doubt}", each) for each, item in work if item.doubt]),
        earlier=[(each, item) for each, item in work if item.needs_marking and item.earlier_marks],
        failures=_by_note([(each.reason, each) for each in groups[Status.NEEDS_ATTENTION]]),
        flags=_by_note([(flag, each) for each in standings for flag in each.flags]),
        late=_by_note([(each.lateness, each) for each in standings if each.is_late]),
        adjustments=_by_note([(note, each) for each in standings for note in each.adjustments]),
        repairs=_by_note([(repair, each) for each in standings for repair in each.repairs]),
        similar=side_by_side(similar, names),
        entries=entries,
        fates=Counter(entry.fate for entry in entries),
        loose_files=_loose_files(entries, groups[Status.NEEDS_ATTENTION]),
    )


def _names(standings: list[Standing]) -> dict[str, str]:
    """Return what to call each student, by id. Two students with one name are told apart by their ids."""
    bearers = Counter(each.name for each in standings)
    names = {}
    for each in standings:
        if each.name and bearers[each.name] > 1:
            names[each.student_id] = f"{each.name} ({each.student_id})"
        else:
            names[each.student_id] = each.name or each.student_id
    return names


def _marking_queues(work: list[tally.StudentItem]) -> list[tuple[str, list[Standing]]]:
    """Return the title of each exercise that is left to mark, with the students who wait.

    A team's notebook is marked once, under the id that it was handed in by.
    """
    waiting = {}
    for each, item in sorted(work, key=lambda pair: not pair[0].marked_under):  # teams first
        if item.needs_marking or item.score is None:
            sender = replace(each, student_id=each.marked_under) if each.marked_under else each
            waiting[sender.student_id, item.id] = sender, item
    queues = []
    for exercise in tally.by_exercise(list(waiting.values())):
        queues.append((exercise.item.title, [each for each, _ in exercise.work]))
    return queues


def _by_note(notes: list[tuple[str, Standing]]) -> list[tuple[str, list[Standing]]]:
    """Return each note once, with the students whom it concerns; the commonest first."""
    groups: dict[str, dict[str, Standing]] = defaultdict(dict)
    for note, standing in notes:
        groups[note][standing.student_id] = standing
    return sorted(((note, list(who.values())) for note, who in groups.items()), key=lambda row: -len(row[1]))


def _loose_files(entries: list[Entry], ungraded: list[Standing]) -> list[Entry]:
    """Return the files that need attention, unless their student is already listed because of them."""
    listed = {(each.marked_under or each.student_id, file) for each in ungraded for file in each.faulty_files}
    return [e for e in entries if e.fate is Fate.ATTENTION and (e.student_id, e.file) not in listed]
