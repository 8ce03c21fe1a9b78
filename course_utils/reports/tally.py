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

StudentItem = tuple[Standing, Item]  # a student, and their answer to one exercise


class Result(Enum):
    """How one exercise turned out, in the order in which charts stack them. A value is a sign and words."""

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


@dataclass
class MistakeTally:
    """Who made one named mistake, where, what they were told, and what they wrote."""

    id: str
    students: dict[str, Standing] = field(default_factory=dict)
    exercises: Counter[str] = field(default_factory=Counter)  # by title
    messages: Counter[str] = field(default_factory=Counter)
    answers: Counter[str] = field(default_factory=Counter)

    @property
    def message(self) -> str:
        """The message that was given most often."""
        return self.messages.most_common(1)[0][0]

    @property
    def example(self) -> str:
        """The commonest answer with this mistake."""
        return self.answers.most_common(1)[0][0]


@dataclass
class ExerciseTally:
    """The whole class's answers to one exercise."""

    work: list[StudentItem]

    @property
    def item(self) -> Item:
        """One student's item, for what is the same in all: the title, section, objective and points."""
        return self.work[0][1]

    @cached_property
    def results(self) -> dict[Result, int]:
        """How many answers had each result, in the order of `Result`."""
        counts = Counter(result_of(item) for _, item in self.work)
        return {result: counts[result] for result in Result if counts[result]}

    @cached_property
    def credits(self) -> list[float]:
        """The credit of each answer that has one."""
        return [credit for _, item in self.work if (credit := credit_of(item)) is not None]

    @property
    def earned(self) -> float | None:
        """The mean credit, or None if no answer has one yet."""
        return fmean(self.credits) if self.credits else None

    @property
    def lost(self) -> float:
        """The share of the whole class's marks that is lost, so two marked essays do not speak for all."""
        return sum(1 - credit for credit in self.credits) / len(self.work)

    @property
    def missed(self) -> int:
        """How many students fell short of full credit."""
        return sum(credit < 1 for credit in self.credits)

    @cached_property
    def mistakes(self) -> list[MistakeTally]:
        """The named mistakes in this exercise, the commonest first."""
        return by_mistake(self.work)


@dataclass(frozen=True)
class ObjectiveTally:
    """How the class did on the exercises of one lesson objective."""

    objective: str
    exercises: int
    earned: float | None
    struggling: int  # students with under half of its marks


@dataclass(frozen=True)
class Band:
    """One column of the histogram: how many final and provisional totals are in a range of scores."""

    lowest: int  # per cent
    final: int
    provisional: int

    @property
    def count(self) -> int:
        """How many totals are in the band."""
        return self.final + self.provisional


@dataclass(frozen=True)
class MarkerTally:
    """One marker's mean for one question beside the others', so that a harsh marker is seen."""

    marker: str  # empty for the instructor
    answers: int
    mean: float
    others: float | None  # the mean of all the other markers' answers


def result_of(item: Item) -> Result:
    """Return how an answer turned out. The score decides, since a marker may have overruled the grader."""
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
    """Return the grader's outcome in words that suit a finished piece of work."""
    return _OF_OUTCOME.get(outcome, Result.WRONG)


def credit_of(item: Item) -> float | None:
    """Return an answer's credit from 0 to 1, even without points; None if unmarked or skipped practice."""
    result = result_of(item)
    if result is Result.WAITING or is_skipped_practice(item):
        return None
    if not item.max_score:
        return float(result is Result.RIGHT)
    return min(max((item.score or 0) / item.max_score, 0), 1)


def is_skipped_practice(item: Item) -> bool:
    """Whether the answer is blank and carries no points, and so says nothing of what the student can do."""
    return not item.max_score and result_of(item) is Result.BLANK


def needs_another_look(item: Item) -> bool:
    """Whether the student should go over this exercise again."""
    return result_of(item) not in (Result.RIGHT, Result.WAITING) and not is_skipped_practice(item)


def named_mistakes(item: Item) -> list[Verdict]:
    """Return the verdicts that name a mistake: none if the marker gave full marks after all."""
    return [] if result_of(item) is Result.RIGHT else [each for each in item.verdicts if each.mistake]


def work_of(standings: list[Standing]) -> list[StudentItem]:
    """Return every answer in the class, each with its student."""
    return [(standing, item) for standing in standings for item in standing.items]


def by_exercise(work: list[StudentItem]) -> list[ExerciseTally]:
    """Return a tally for each exercise, in the notebook's order."""
    groups = defaultdict(list)
    for standing, item in work:
        groups[item.id].append((standing, item))
    return [ExerciseTally(group) for group in groups.values()]


def by_mistake(work: list[StudentItem]) -> list[MistakeTally]:
    """Return a tally for each named mistake, the commonest first. A student who repeats one counts once."""
    tallies: dict[str, MistakeTally] = {}
    for standing, item in work:
        messages = {each.mistake: each.message for each in named_mistakes(item)}
        for mistake, message in messages.items():
            tally = tallies.setdefault(mistake, MistakeTally(mistake))
            tally.students[standing.student_id] = standing
            tally.exercises[item.title] += 1
            tally.messages[message] += 1
            tally.answers[item.answer] += 1
    return sorted(tallies.values(), key=lambda tally: -len(tally.students))


def by_objective(work: list[StudentItem]) -> list[ObjectiveTally]:
    """Return a tally for each objective, the weakest first."""
    groups = defaultdict(list)
    for standing, item in work:
        if item.objective:
            groups[item.objective].append((standing, item))
    tallies = [_objective_tally(objective, group) for objective, group in groups.items()]
    return sorted(tallies, key=lambda tally: (tally.earned is None, tally.earned))


def by_marker(work: list[StudentItem]) -> list[tuple[Item, list[MarkerTally]]]:
    """Return each question that an assistant marked, with its markers' tallies. A team counts once."""
    questions = defaultdict(list)
    answers = {(each.marked_under or each.student_id, item.id): item for each, item in work}
    for item in answers.values():
        if item.by_person:
            questions[item.id].append(item)
    return [(items[0], _marker_tallies(items)) for items in questions.values() if _any_assistant(items)]


def to_reteach(exercises: list[ExerciseTally]) -> list[ExerciseTally]:
    """Return the hardest exercise of each section that gave trouble, the worst first."""
    hardest: dict[str, ExerciseTally] = {}
    for exercise in sorted(exercises, key=lambda exercise: -exercise.lost):
        if round(exercise.lost, 6) >= WORTH_RETEACHING:
            hardest.setdefault(exercise.item.section, exercise)
    return list(hardest.values())[:MAX_TOPICS]


def distribution(standings: list[Standing]) -> list[Band]:
    """Return the histogram of totals. Only graded work is in it: "could not grade" is not a zero."""
    counts: Counter[tuple[int, bool]] = Counter()  # by band, and by whether the score is final
    for each in standings:
        if (total := each.so_far) is not None and each.max_score:
            band = int(round(BANDS * total / each.max_score, 6))
            counts[min(max(band, 0), BANDS - 1), each.score is not None] += 1
    bands = [Band(100 * band // BANDS, counts[band, True], counts[band, False]) for band in range(BANDS)]
    return bands if counts else []


def _objective_tally(objective: str, work: list[StudentItem]) -> ObjectiveTally:
    by_student = defaultdict(list)
    for standing, item in work:
        by_student[standing.student_id].append(item)
    shares = map(_share_earned, by_student.values())
    return ObjectiveTally(
        objective,
        exercises=len({item.id for _, item in work}),
        earned=_share_earned([item for _, item in work]),
        struggling=sum(share is not None and share < 0.5 for share in shares),
    )


def _share_earned(items: list[Item]) -> float | None:
    """Return the share earned of the marks decided so far. If none has points, exercises count alike."""
    marked = [(credit, item.max_score) for item in items if (credit := credit_of(item)) is not None]
    if not marked:
        return None
    credits, points = zip(*marked, strict=True)
    return fmean(credits, points if any(points) else None)


def _any_assistant(items: list[Item]) -> bool:
    return any(item.marker for item in items)


def _marker_tallies(items: list[Item]) -> list[MarkerTally]:
    """Return a tally for each marker of one question's answers, the lowest mean first."""

    def tally(marker: str) -> MarkerTally:
        own = [item.score or 0 for item in items if item.marker == marker]
        others = [item.score or 0 for item in items if item.marker != marker]
        return MarkerTally(marker, len(own), fmean(own), fmean(others) if others else None)

    return sorted(map(tally, {item.marker for item in items}), key=lambda each: (each.mean, each.marker))
