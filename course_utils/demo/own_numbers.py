"""What a simulated student types for a question on their own numbers."""

from functools import lru_cache
from random import Random
from typing import Any

from ..course.master import Cell, Master
from ..exercises.key import Key

SLIP_RATE = 0.2  # for each answer of an average student; made up, like the students


def typed_answer(master: Master, cell: Cell, student_id: str, weakness: float, random: Random) -> str:
    """Return the lines that the student types, or "" if the cell answers another kind of question."""
    key = _key(master)
    own = next((own for name, own in key.own.items() if cell in master.answers_for(master.tests[name])), None)
    if own is None:
        return ""
    numbers, lines = own.variants.drawn[own.variants.place_of(student_id)], []
    for part in own.parts:
        slips = part.mistakes if random.random() < SLIP_RATE * weakness else ()
        method = random.choice(slips).method if slips else part.oracle
        lines.append(f"{part.name} = {_rounded(method(*numbers), part.form.decimals)!r}")
    return "\n".join(lines)


@lru_cache(maxsize=8)
def _key(master: Master) -> Key:
    return Key(master)


def _rounded(value: Any, decimals: int) -> Any:
    if isinstance(value, list):
        return [_rounded(each, decimals) for each in value]
    return round(value, decimals) if isinstance(value, float) else value
