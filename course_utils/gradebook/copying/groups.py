"""Add up the clues, and gather the students whose work is alike."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import fsum

from ..standing import Item, Standing
from .cell_ids import cell_id_clues
from .clues import ENOUGH, Clue
from .code import code_clues
from .essays import essay_clues
from .fits import fit_clues
from .handed_out import HandedOut
from .linked import linked
from .wrong_answers import wrong_answer_clues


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
