"""A train/test split as an answer. It is described, not listed, so that an unseeded one can be named."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..checks.forms import Form, Labels, Table, WrongForm
from ..checks.json_values import to_plain, unpack_input


@dataclass(frozen=True)
class Split(Form):
    """An answer that is the train/test split returned by a function of `(X, y, test_size, seed)`."""

    expects = "four things: `X_train, X_test, y_train, y_test`"
    shows_examples = False

    def read(self, value: Any, arguments: list[Any]) -> Any:
        """Return the size of each of the four parts, then a phrase for the order of the rows."""
        if not isinstance(value, list) or len(value) != 4:
            raise WrongForm(value)
        kinds = ["rows" if _is_table(part) else "labels" for part in value]
        parts = [_read_part(part) for part in value]
        sizes = [f"{len(part)} {kind}" for part, kind in zip(parts, kinds, strict=True)]
        if kinds != ["rows", "rows", "labels", "labels"]:
            return [*sizes, "out of order"]

        X, y, _, seed = unpack_input(arguments)
        given = list(zip(_read_part(to_plain(X)), _read_part(to_plain(y)), strict=True))
        found = list(zip(parts[1] + parts[0], parts[3] + parts[2], strict=False))
        if found == [given[at] for at in np.random.RandomState(seed).permutation(len(given))]:
            return [*sizes, "shuffled by the seed"]
        return [*sizes, "shuffled otherwise" if sorted(found) == sorted(given) else "other rows"]


def _is_table(part: Any) -> bool:
    return isinstance(part, list) and all(isinstance(row, list) and len(row) > 1 for row in part)


def _read_part(part: Any) -> Any:
    return (Table() if _is_table(part) else Labels()).read(part, [])
