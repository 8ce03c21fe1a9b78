"""How each exercise turned out, and a class's counts: by exercise, objective, mistake, score and marker."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from statistics import fmean

from ..gradebook.standing import Item, Standing
from ..student.checks.verdict import Outcome, Verdict

BANDS = 10
MAX_TOPICS = 3
WORTH_RETEACHING = 0.2  # the share of an exercise's marks that the class lost

Work = tuple[Standing, Item]


class Result(Enum):
    """In the order in which charts stack them. The value is a sign and the words."""

    RIGHT = "✓", "full marks"
    PARTLY = "◐", "part marks"
    MISTAKE = "✗", "a known mistake"
    WRONG = "✗", "not right"
    BLANK = "○", "not attempted"
    WAITING = "…", "not marked yet"

    def __init__(self, sign: str, words: str) -> None:
        self.sign, self.words, self.style = sign, words, self.name.lower()


_OF_OUTCOME = {
    Outcome.RIGHT: Result.RIGHT,
    Outcome.MISTAKE: Result.MISTAKE,
    Outcome.BLANK: Result.BLANK,
    Outcome.RECORDED: Result.WAITING,
}


def result_of(item: Item) -> Result:
    """The score decides, since a marker may have overruled the automatic outcome."""
    if item.score is None or item.needs_marking:
        return Result.WAITING
    if not item.max_score:
        return result_of_outcome(item.outcome) if item.outcome else Result.RIGHT
    if item.score > 0:
        return Result.RIGHT if item.score >= item.max_score else Result.PARTLY
    if item.outcome is Outcome.BLANK or (item.written and not item.answer.strip()):
        return Result.BLANK
    return Result.MISTAKE if item.outcome is Outcome.MISTAKE else Result.WRONG


def result_of_outcome(outcome: Outcome) -> Result:
    return _OF_OUTCOME.get(outcome, Result.WRONG)


def credit_of(item: Item) -> float | None:
    """From 0 to 1, also without points. None if it waits for a marker, or is skipped practice."""
    result = result_of(item)
    if result is Result.WAITING or is_skipped_practice(item):
        return None
    if not item.max_score:
        return float(result is Result.RIGHT)
    return min(max((item.score or 0) / item.max_score, 0), 1)


def is_skipped_practice(item: Item) -> bool:
    """It says nothing of what the student can do."""
    return not item.max_score and result_of(item) is Result.BLANK


def needs_another_look(item: Item) -> bool:
    return result_of(item) not in (Result.RIGHT, Result.WAITING) and not is_skipped_practice(item)


def named_mistakes(item: Item) -> list[Verdict]:
    """None if the marker gave full marks after all."""
    return [] if result_of(item) is Result.RIGHT else [each for each in item.verdicts if each.mistake]


@dataclass
class MistakeTally:
    id: str
    students: dict[str, Standing] = field(default_factory=dict)
    exercises: Counter[str] = field(default_factory=Counter)  # by title
    messages: Counter[str] = field(default_factory=Counter)
    answers: Counter[str] = field(default_factory=Counter)

    @property
    def message(self) -> str:
        return self.messages.most_common(1)[0][0]

    @property
    def example(self) -> str:
        return self.answers.most_common(1)[0][0]


@dataclass
class ExerciseTally:
    work: list[Work]

    @property
    def item(self) -> Item:
        """For what is the same in everyone's: the title, section, objective and points."""
        return self.work[0][1]

    @cached_property
    def results(self) -> dict[Result, int]:
        counts = Counter(result_of(item) for _, item in self.work)
        return {result: counts[result] for result in Result if counts[result]}

    @cached_property
    def credits(self) -> list[float]:
        return [credit for _, item in self.work if (credit := credit_of(item)) is not None]

    @property
    def earned(self) -> float | None:
        return fmean(self.credits) if self.credits else None

    @property
    def lost(self) -> float:
        """Of the whole class's marks, so that the first two essays to be marked do not speak for all."""
        return sum(1 - credit for credit in self.credits) / len(self.work)

    @property
    def missed(self) -> int:
        return sum(credit < 1 for credit in self.credits)

    @cached_property
    def mistakes(self) -> list[MistakeTally]:
        return by_mistake(self.work)


@dataclass(frozen=True)
class ObjectiveTally:
    objective: str
    exercises: int
    earned: float | None
    struggling: int  # students with under half of its marks


@dataclass(frozen=True)
class Band:
    lowest: int  # per cent
    final: int
    provisional: int

    @property
    def count(self) -> int:
        return self.final + self.provisional


def work_of(standings: list[Standing]) -> list[Work]:
    return [(standing, item) for standing in standings for item in standing.items]


def by_exercise(work: list[Work]) -> list[ExerciseTally]:
    """In the notebook's order."""
    groups = defaultdict(list)
    for standing, item in work:
        groups[item.id].append((standing, item))
    return [ExerciseTally(group) for group in groups.values()]


def by_mistake(work: list[Work]) -> list[MistakeTally]:
    """The commonest first. A student who repeats a mistake counts once."""
    tallies: dict[str, MistakeTally] = {}
    for standing, item in work:
        for mistake, message in {each.mistake: each.message for each in named_mistakes(item)}.items():
            tally = tallies.setdefault(mistake, MistakeTally(mistake))
            tally.students[standing.student_id] = standing
            tally.exercises[item.title] += 1
            tally.messages[message] += 1
            tally.answers[item.answer] += 1
    return sorted(tallies.values(), key=lambda tally: -len(tally.students))


def by_objective(work: list[Work]) -> list[ObjectiveTally]:
    """The weakest first."""
    groups = defaultdict(list)
    for standing, item in work:
        if item.objective:
            groups[item.objective].append((standing, item))
    tallies = []
    for objective, group in groups.items():
        students = defaultdict(list)
        for standing, item in group:
            students[standing.student_id].append(item)
        tallies.append(
            ObjectiveTally(
                objective,
                exercises=len({item.id for _, item in group}),
                earned=_share([item for _, item in group]),
                struggling=sum(share is not None and share < 0.5 for share in map(_share, students.values())),
            )
        )
    return sorted(tallies, key=lambda tally: (tally.earned is None, tally.earned))


def to_reteach(exercises: list[ExerciseTally]) -> list[ExerciseTally]:
    """The hardest exercise of each section that gave trouble, the worst first."""
    hardest: dict[str, ExerciseTally] = {}
    for exercise in sorted(exercises, key=lambda exercise: -exercise.lost):
        if round(exercise.lost, 6) >= WORTH_RETEACHING:
            hardest.setdefault(exercise.item.section, exercise)
    return list(hardest.values())[:MAX_TOPICS]


def distribution(standings: list[Standing]) -> list[Band]:
    """Only work that has been graded is in it: "could not grade" is not a zero."""
    counts = Counter(
        (min(max(int(round(BANDS * total / each.max_score, 6)), 0), BANDS - 1), each.score is not None)
        for each in standings
        if (total := each.so_far) is not None and each.max_score
    )
    bands = [Band(100 * band // BANDS, counts[band, True], counts[band, False]) for band in range(BANDS)]
    return bands if counts else []


def _share(items: list[Item]) -> float | None:
    """Of the marks that have been decided. If none carries points, each exercise counts alike."""
    marked = [(credit, item.max_score) for item in items if (credit := credit_of(item)) is not None]
    if not marked:
        return None
    credits, points = zip(*marked, strict=True)
    return fmean(credits, points if any(points) else None)


@dataclass(frozen=True)
class MarkerTally:
    marker: str  # empty for the instructor
    answers: int
    mean: float
    others: float | None  # the mean of all the other markers' answers


def by_marker(work: list[Work]) -> list[tuple[Item, list[MarkerTally]]]:
    """Only the questions that an assistant marked; the lowest mean first. A team's answer counts once."""
    questions = defaultdict(list)
    for item in {(each.marked_under or each.student_id, item.id): item for each, item in work}.values():
        if item.by_person:
            questions[item.id].append(item)
    return [(items[0], _tallies(items)) for items in questions.values() if any(i.marker for i in items)]


def _tallies(items: list[Item]) -> list[MarkerTally]:
    def tally(marker: str) -> MarkerTally:
        own = [item.score or 0 for item in items if item.marker == marker]
        others = [item.score or 0 for item in items if item.marker != marker]
        return MarkerTally(marker, len(own), fmean(own), fmean(others) if others else None)

    return sorted(map(tally, {item.marker for item in items}), key=lambda each: (each.mean, each.marker))
