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
from .tally import by_marker


def class_report(
    title: str,
    standings: list[Standing],
    entries: list[Entry],
    links: Mapping[str, str] | None = None,
    similar: Sequence[Group] = (),
) -> str:
    """`links` holds the address of each student's feedback page, by student id."""
    standings = sorted(
        standings, key=lambda each: ((each.name or each.student_id).casefold(), each.student_id)
    )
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
        names=_names(standings),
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
        markers=by_marker(work),
        queues=_marking_queues(work),
        doubts=_alike([(f"{item.title}: {item.doubt}", each) for each, item in work if item.doubt]),
        earlier=[(each, item) for each, item in work if item.needs_marking and item.earlier_marks],
        failures=_alike([(each.reason, each) for each in groups[Status.NEEDS_ATTENTION]]),
        flags=_alike([(flag, each) for each in standings for flag in each.flags]),
        late=_alike([(each.lateness, each) for each in standings if each.is_late]),
        adjustments=_alike([(note, each) for each in standings for note in each.adjustments]),
        repairs=_alike([(repair, each) for each in standings for repair in each.repairs]),
        similar=side_by_side(similar, _names(standings)),
        entries=entries,
        fates=Counter(entry.fate for entry in entries),
        loose_files=_loose_files(entries, groups[Status.NEEDS_ATTENTION]),
    )


def _names(standings: list[Standing]) -> dict[str, str]:
    """Two students with one name stay two."""
    bearers = Counter(each.name for each in standings)
    return {
        each.student_id: f"{each.name} ({each.student_id})"
        if each.name and bearers[each.name] > 1
        else each.name or each.student_id
        for each in standings
    }


def _marking_queues(work: list[tally.Work]) -> list[tuple[str, list[Standing]]]:
    """A team's notebook is marked once, under the id that it was handed in by."""
    waiting = {
        (each.marked_under or each.student_id, item.id): (
            replace(each, student_id=each.marked_under) if each.marked_under else each,
            item,
        )
        for each, item in sorted(work, key=lambda pair: not pair[0].marked_under)
        if item.needs_marking or item.score is None
    }
    return [
        (queue.item.title, [each for each, _ in queue.work])
        for queue in tally.by_exercise([*waiting.values()])
    ]


def _alike(notes: list[tuple[str, Standing]]) -> list[tuple[str, list[Standing]]]:
    """Each note once, with the students whom it concerns; the commonest first."""
    groups: dict[str, dict[str, Standing]] = defaultdict(dict)
    for note, standing in notes:
        groups[note][standing.student_id] = standing
    return sorted(((note, list(who.values())) for note, who in groups.items()), key=lambda row: -len(row[1]))


def _loose_files(entries: list[Entry], ungraded: list[Standing]) -> list[Entry]:
    """Files that need attention, unless their student is already listed because of them."""
    listed = {(each.marked_under or each.student_id, file) for each in ungraded for file in each.faulty_files}
    return [e for e in entries if e.fate is Fate.ATTENTION and (e.student_id, e.file) not in listed]
