"""Add up the clues, gather the students whose work is alike, and say who they are."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from math import fsum

from ..gradebook.standing import Item, Standing
from ..student.words import counted
from .clues import ENOUGH, Clue, cell_id_clues, code_clues, fit_clues, wrong_answer_clues
from .essays import essay_clues, linked
from .phrases import HandedOut

MAX_NAMED = 20  # or a group of 600 would take 600 ids in each of 600 rows


@dataclass(frozen=True)
class Pair:
    one: Standing  # one member stands for a team
    other: Standing
    clues: list[Clue]

    @property
    def ids(self) -> tuple[str, str]:
        return self.one.student_id, self.other.student_id

    @property
    def strength(self) -> float:
        return fsum(clue.strength for clue in self.clues)


@dataclass(frozen=True)
class Group:
    members: list[Standing]  # by id, with every member of a team
    pairs: list[Pair]  # enough to link them all; the strongest first


def similar_work(standings: list[Standing], ours: HandedOut) -> list[Group]:
    """The strongest evidence first."""
    by_id = {each.student_id: each for each in sorted(standings, key=_id)}
    teams = defaultdict(list)
    for each in by_id.values():
        teams[each.team, "" if each.team else each.student_id].append(each)
    # A team's notebook is compared once, under its first member, so teammates never meet.
    authors = {team[0].student_id: team for team in teams.values()}
    author_of = {each.student_id: author for author, team in authors.items() for each in team}

    clues = defaultdict(list)
    for clue in _clues({author: by_id[author] for author in authors if by_id[author].items}, ours):
        one, other = (author_of.get(student) for student in clue.between)
        if one and other and one != other:
            clues[min(one, other), max(one, other)].append(clue)
    pairs = [Pair(by_id[one], by_id[other], found) for (one, other), found in sorted(clues.items())]
    pairs = sorted((pair for pair in pairs if pair.strength >= ENOUGH), key=lambda pair: -pair.strength)

    gathered = linked(pair.ids for pair in pairs)
    groups = [
        Group(sorted((each for author in found for each in authors[author]), key=_id), [])
        for found in gathered
    ]
    group_of = {author: group for found, group in zip(gathered, groups, strict=True) for author in found}
    for pair in pairs:
        group_of[pair.one.student_id].pairs.append(pair)
    return groups


def _id(standing: Standing) -> str:
    return standing.student_id


def _clues(work: dict[str, Standing], ours: HandedOut) -> Iterator[Clue]:
    questions: dict[tuple[str, bool], dict[str, Item]] = defaultdict(dict)
    for student, standing in work.items():
        for item in standing.items:
            questions[item.id, item.written][student] = item
    for (_, written), answers in questions.items():
        yield from (essay_clues if written else wrong_answer_clues)(answers, ours)
    yield from code_clues(work, ours)
    yield from fit_clues(work)
    yield from cell_id_clues(work)


def similar_to(groups: list[Group]) -> dict[str, list[str]]:
    """By student id. Those with whom they were paired come first, and teammates are left out."""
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
    if not groups:
        return []
    students = counted(sum(len(group.members) for group in groups), "student")
    where = "The class report, which `course feedback` writes, shows it side by side."
    return [f"{assignment}: the work of {students} is unusually alike. {where}"]
