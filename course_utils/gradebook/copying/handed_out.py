"""What anyone might write without seeing a classmate's work, and so is no evidence."""

import ast
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from ...course.master import Master, Role, key_file
from ...course.released_text import released_source, solved_source
from .phrases import Phrase, in_code, plain, prose_phrases


@dataclass(frozen=True)
class HandedOut:
    prose: frozenset[Phrase] = frozenset()
    code: frozenset[Phrase] = frozenset()

    @classmethod
    def of(cls, texts: Iterable[str], solutions: Iterable[str] = ()) -> "HandedOut":
        """Code like the solution's is simply right. An essay like the model answer is not excused."""
        texts = list(texts)
        return cls(
            frozenset(plain(phrase) for text in texts for phrase in prose_phrases(text)),
            frozenset(found.phrase for text in [*texts, *solutions] for found in in_code(text)),
        )


def handed_out(master: Master) -> HandedOut:
    return HandedOut.of(
        [*(released_source(master, cell) for cell in master.cells), *_hints_and_messages(master)],
        [solved_source(cell) for cell in master.cells if cell.role is Role.ANSWER],
    )


def _hints_and_messages(master: Master) -> list[str]:
    """Every string in the key. It is parsed and not run, as running it would load the lesson's libraries."""
    with suppress(OSError, SyntaxError, ValueError):
        nodes = ast.walk(ast.parse(key_file(master).read_bytes()))
        return [
            node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]
    return []
