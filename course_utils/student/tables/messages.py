"""Put a table's problems into words, and find the file or the column that a student means by a name."""

import difflib
import json
import re
import textwrap
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path, PureWindowsPath

ENDINGS = (".csv", ".tsv", ".txt", ".data", ".dat", ".xlsx", ".xlsm", ".xls")


class TableProblem(Exception):
    """A table cannot be used. The text names the cause and what to do; a student sees no traceback."""


def some(items: Iterable[object], most: int = 6) -> str:
    """Return the first few items, shortened, and how many are left: `a, b and 3 more`."""
    texts = [textwrap.shorten(str(item)[:200], 70, placeholder="…") for item in items]
    return _first_few(texts, most)


def quoted(items: Iterable[object], most: int = 6) -> str:
    """Return the first few items as `some` does, each in quotes."""
    return some((f'"{item}"' for item in items), most)


def literal(value: object) -> str:
    """Return the value as Python that can be pasted: a name is whole, and its quotes are escaped."""
    return str(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)


def literals(names: Collection[str], most: int = 40) -> str:
    """Return the first few names as Python that can be pasted, and how many are left."""
    return _first_few([literal(name) for name in names], most)


def rows(numbers: Collection[int]) -> str:
    """Return `row 3` or `rows 3, 8`, given the numbers that a spreadsheet shows."""
    return f"{'row' if len(numbers) == 1 else 'rows'} {some(numbers, 5)}"


def name_key(name: str) -> str:
    """Return the name without what people vary: ` Target_CLASS` gives `targetclass`."""
    return re.sub(r"[\s_\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name)).casefold()


def file_named(address: str, notes: list[str]) -> Path:
    """Return the file at `address`, or its namesake beside the notebook: `/content/Ours` finds `ours.csv`."""
    address = address.strip().strip("\"'")
    if "://" in address:
        raise TableProblem(
            "That is a web address. Download the file, put it beside this notebook, and give its name."
        )
    if any(character < " " for character in address):
        raise TableProblem(
            "Python took a backslash in the file's path for a special character. "
            "Put the file beside this notebook and give only its name, or write the path with / signs."
        )
    if (path := Path(address).expanduser()).is_file():
        return path
    name = name_key(PureWindowsPath(address).name)
    nearby = sorted(file for file in Path().iterdir() if file.suffix.lower() in ENDINGS)
    alike = [file for file in nearby if name in (name_key(file.name), name_key(file.stem))]
    if len(alike) == 1:
        notes.append(f'There is no file "{address}", so I read "{alike[0]}", which is beside this notebook.')
        return alike[0]
    if path.is_dir():
        raise TableProblem(f'"{address}" is a folder. Add the name of the file.')
    raise TableProblem(_how_to_upload(address, nearby))


def column_named(name: object, columns: Iterable[str], setting: str) -> str:
    """Return the column that the student means by `name` in the named setting."""
    names = list(columns)
    wanted = str(name)
    alike = [column for column in names if column == wanted]
    if not alike:
        alike = [column for column in names if name_key(column) == name_key(wanted)]
    if len(alike) == 1:
        return alike[0]
    if alike:
        raise TableProblem(f'{setting}: "{wanted}" could be any of {literals(alike)}. Spell it exactly.')
    message = f'{setting}: there is no column "{wanted}".' if wanted else f"Set {setting} to a column's name."
    if close := difflib.get_close_matches(wanted, names, 1):
        message += f" Did you mean {literal(close[0])}?"
    raise TableProblem(f"{message} The columns are {literals(names)}.")


def _first_few(texts: list[str], most: int) -> str:
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def _how_to_upload(address: str, nearby: list[Path]) -> str:
    """Return what to tell a student whose file is not there."""
    message = (
        f'There is no file "{address}" where this notebook runs. In Colab, open the Files panel (the '
        "folder icon on the left) and upload it: Colab cannot see your computer, and forgets uploads "
        "when a session ends."
    )
    if address.startswith("/content/drive"):
        message += " Google Drive is there only after you choose Mount Drive in that panel."
    message += " In JupyterLab, put it in the notebook's folder. Then give just its name."
    if nearby:
        message += f" The tables that I can see are {quoted(nearby)}."
    return message
