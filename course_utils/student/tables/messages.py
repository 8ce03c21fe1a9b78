"""How a table's problems are put into words, and finding the file or column that a student means."""

import difflib
import json
import re
import textwrap
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path, PureWindowsPath

ENDINGS = (".csv", ".tsv", ".txt", ".data", ".dat", ".xlsx", ".xlsm", ".xls")


class TableProblem(Exception):
    """The text names the cause and what to do. A student sees it without a traceback."""


def some(items: Iterable[object], most: int = 6) -> str:
    """The first few items, and how many are left: `a, b and 3 more`."""
    texts = [textwrap.shorten(str(item)[:200], 70, placeholder="…") for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def quoted(items: Iterable[object], most: int = 6) -> str:
    return some((f'"{item}"' for item in items), most)


def literal(value: object) -> str:
    """Python that can be pasted: a name is whole, and the quotes inside it are escaped."""
    return str(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)


def literals(names: Collection[str], most: int = 40) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(literal, list(names)[:most])) + rest


def rows(numbers: Collection[int]) -> str:
    """Rows by the numbers that a spreadsheet shows."""
    return f"{'row' if len(numbers) == 1 else 'rows'} {some(numbers, 5)}"


def name_key(name: str) -> str:
    """A name without what people vary: ` Target_CLASS` gives `targetclass`."""
    return re.sub(r"[\s_\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name)).casefold()


def file_named(address: str, notes: list[str]) -> Path:
    """The file at `address`, or else its namesake beside the notebook: `/content/Ours` finds `ours.csv`."""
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
    drive = " Google Drive is there only after you choose Mount Drive in that panel."
    raise TableProblem(
        f'There is no file "{address}" where this notebook runs. In Colab, open the Files panel (the '
        "folder icon on the left) and upload it: Colab cannot see your computer, and forgets uploads "
        f"when a session ends.{drive * address.startswith('/content/drive')} "
        "In JupyterLab, put it in the notebook's folder. Then give just its name."
        + (f" The tables that I can see are {quoted(nearby)}." if nearby else "")
    )


def column_named(name: object, columns: Iterable[str], setting: str) -> str:
    """The column that the student means by `name` in the named setting."""
    names = list(columns)
    wanted = str(name)
    alike = [column for column in names if column == wanted] or [
        column for column in names if name_key(column) == name_key(wanted)
    ]
    if len(alike) == 1:
        return alike[0]
    if alike:
        raise TableProblem(f'{setting}: "{wanted}" could be any of {literals(alike)}. Spell it exactly.')
    close = difflib.get_close_matches(wanted, names, 1)
    raise TableProblem(
        (f'{setting}: there is no column "{wanted}". ' if wanted else f"Set {setting} to a column's name. ")
        + (f"Did you mean {literal(close[0])}? " if close else "")
        + f"The columns are {literals(names)}."
    )
