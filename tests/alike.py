"""Simulated classes in which every essay is different, for planting copies in."""

from random import Random

from course_utils.similar.groups import similar_work
from course_utils.similar.phrases import HandedOut
from tests.reports.made_up import RIGHT, essay, exercise, student

NOTHING = HandedOut()
WORDS = [
    start + end
    for start in "bdfghklmnprstvwz"
    for end in map("".join, zip("aeiou" * 7, "bdgklmn" * 5, strict=True))
]
CODE = """\
def tally(readings):
    bucket = {}  # one slot per kind, filled as we go
    for reading in sorted(readings, reverse=True):
        bucket[reading] = bucket.get(reading, 0) + 1
    champion = max(bucket, key=bucket.get)  # ties go to the first, I hope
    return champion
"""


def prose(seed, sentences=5):
    random = Random(seed)
    return " ".join(" ".join(random.choices(WORDS, k=12)).capitalize() + "." for _ in range(sentences))


def writer(number, text=None, *items, **changes):
    return student(
        number,
        essay(1, text or prose(number)),
        *(items or [exercise(at, RIGHT) for at in range(3)]),
        **changes,
    )


def with_others(planted, size=30):
    """`planted` are numbered from 0."""
    return [*planted, *map(writer, range(len(planted), size))]


def found(planted, size=30, ours=NOTHING):
    groups = similar_work(with_others(planted, size), ours)
    return [[int(each.student_id[3:]) for each in group.members] for group in groups]
