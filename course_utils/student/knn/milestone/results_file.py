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
    path = _path(results["is_example"])
    text = json.dumps({"format_version": FORMAT_VERSION, **results}, indent=1, allow_nan=False)
    draft = path.with_suffix(".tmp")
    draft.write_text(text + "\n", encoding="utf-8")
    return draft.replace(path)


def out_of_date(fingerprint: str, k: int | None, is_example: bool) -> str:
    """Return a notice if the saved results are for another table or another chosen K, or else ""."""
    path = _path(is_example)
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        saved = json.loads(path.read_bytes())
        is_same_table = saved.get("fingerprint") == fingerprint
        if not is_same_table or k not in (None, saved["chosen_k"]):
            what = f"K = {saved['chosen_k']}" if is_same_table else "an earlier table"
            return f"{path} holds the results for {what}, until you run the final test again."
    return ""


def _path(is_example: bool) -> Path:
    return EXAMPLE_FILE if is_example and _holds_team_results() else FILE


def _holds_team_results() -> bool:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        return not json.loads(FILE.read_bytes())["is_example"]
    return FILE.exists()
