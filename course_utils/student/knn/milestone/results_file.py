"""The file that week 6 reads."""

import contextlib
import json
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1
FILE = Path("knn_results.json")
EXAMPLE_FILE = Path("knn_results_example.json")


def save_results(results: dict[str, Any]) -> Path:
    """Write `FILE`, except that the example's results never replace a team's."""
    path = EXAMPLE_FILE if results["is_example"] and _holds_team_results() else FILE
    text = json.dumps({"format_version": FORMAT_VERSION, **results}, indent=1, allow_nan=False)
    draft = path.with_suffix(".tmp")
    draft.write_text(text + "\n", encoding="utf-8")
    return draft.replace(path)


def _holds_team_results() -> bool:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        return not json.loads(FILE.read_bytes())["is_example"]
    return FILE.exists()
