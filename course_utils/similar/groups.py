"""Add up the clues, gather the students whose work is alike, and say who they are."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from math import fsum

from ..gradebook.standing import Item, Standing
from ..student.words import counted
from .clues import ENOUGH, Clue, cell_id_clues, code_clues, fit_clues, wrong_answer_clues
from .essays import essay_clues
from .phrases import HandedOut, linked

MAX_NAMED = 20  # or a group of 600 would take 600 ids in each of 600 rows


@dataclass(frozen=True)
class Pair:
    """Two students or teams, and the clues that their work is alike."""

    one: Standing  # one member stands for a team
    other: Standing
    clues: list[Clue]

    @property
    def ids(self) -> tuple[str, str]:
        """The two student ids."""
        return self.one.student_id, self.other.student_id

    @property
    def strength(self) -> float:
        """The total strength of the clues."""
        return fsum(clue.strength for clue in self.clues)


@dataclass(frozen=True)
class Group:
    """Students who are joined by a chain of similar pairs."""

    members: list[Standing]  # by id, with every member of a team
    pairs: list[Pair]  # enough to link them all; the strongest first


def similar_work(standings: list[Standing], provided: HandedOut) -> list[Group]:
    """Return the groups of students whose work is unusually alike, with the strongest evidence first."""
    authors = _authors(standings)
    pairs = _similar_pairs(authors, provided)
    groups, group_of = [], {}
    for ids in linked([pair.ids for pair in pairs]):
        members = [member for author in ids for member in authors[author]]
        group = Group(sorted(members, key=_id), pairs=[])
        groups.append(group)
        group_of.update(dict.fromkeys(ids, group))
    for pair in pairs:
        group_of[pair.one.student_id].pairs.append(pair)
    return groups


def similar_to(groups: list[Group]) -> dict[str, list[str]]:
    """Return the ids of the others in each student's group: direct partners first, and no teammates."""
    named = {}
    for group in groups:
        partners = defaultdict(list)
        for pair in group.pairs:
            partners[pair.one.student_id].append(pair.other)
            partners[pair.other.student_id].append(pair.one)
        for member in group.members:
            others = (
                other.student_id
                for other in chain(partners[member.student_id], group.members)
                if other is not member and not (member.team and other.team == member.team)
            )
            named[member.student_id] = list(dict.fromkeys(islice(others, 2 * MAX_NAMED)))[:MAX_NAMED]
    return named


def notice_of(groups: list[Group], assignment: str) -> list[str]:
    """Return a line that tells the instructor of similar work, or no line if there is none."""
    if not groups:
        return []
    students = counted(sum(len(group.members) for group in groups), "student")
    where = "The class report, which `course feedback` writes, shows it side by side."
    return [f"{assignment}: the work of {students} is unusually alike. {where}"]


def _authors(standings: list[Standing]) -> dict[str, list[Standing]]:
    """Return each team, or student without one, under its first member's id.

    A team's notebook is compared once, under that member, so teammates never meet.
    """
    by_id = {each.student_id: each for each in sorted(standings, key=_id)}
    teams = defaultdict(list)
    for each in by_id.values():
        key = ("team", each.team) if each.team else ("student", each.student_id)
        teams[key].append(each)
    return {team[0].student_id: team for team in teams.values()}


def _similar_pairs(authors: dict[str, list[Standing]], provided: HandedOut) -> list[Pair]:
    """Return the pairs of authors whose clues add up to enough, the strongest first."""
    author_of = {each.student_id: author for author, team in authors.items() for each in team}
    graded = {author: team[0] for author, team in authors.items() if team[0].items}
    clues = defaultdict(list)
    for clue in _clues(graded, provided):
        one, other = (author_of.get(student) for student in clue.between)
        if one and other and one != other:
            clues[min(one, other), max(one, other)].append(clue)
    pairs = [Pair(authors[one][0], authors[other][0], found) for (one, other), found in sorted(clues.items())]
    return sorted((pair for pair in pairs if pair.strength >= ENOUGH), key=lambda pair: -pair.strength)


def _clues(work: dict[str, Standing], provided: HandedOut) -> Iterator[Clue]:
    """Yield every clue of every kind. `work` is by student id."""
    questions: dict[tuple[str, bool], dict[str, Item]] = defaultdict(dict)
    for student, standing in work.items():
        for item in standing.items:
            questions[item.id, item.written][student] = item
    for (_, written), answers in questions.items():
        if written:
            yield from essay_clues(answers, provided)
        else:
            yield from wrong_answer_clues(answers, provided)
    yield from code_clues(work, provided)
    yield from fit_clues(work)
    yield from cell_id_clues(work)


def _id(standing: Standing) -> str:
    return standing.student_id
