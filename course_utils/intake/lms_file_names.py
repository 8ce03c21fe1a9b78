"""Read who sent each file, and when, from the name that an LMS gave it."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from ..people.names import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE

MAX_NAME = 600

# A group's name may end in a number: team_1_1234_5678_work.ipynb. Canvas's own are longer, and no years.
_NUMBER_IN_NAME = r"_\d\d?_[1-9]\d{2,18}_(?:(?!20\d\d_)[1-9]\d{2,18}_|(?:text|link)\.html$)"
_CANVAS = re.compile(  # kingada_LATE_1234_5678_work.ipynb: user 1234, upload 5678
    r"(?:(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]{5})"
    rf"|(?P<name>[^\sA-Z]*?)(?:(?P<late>_LATE|_late)|(?!{_NUMBER_IN_NAME}))_(?P<id>[1-9]\d{{0,18}}))"
    r"_(?:(?P<order>[1-9]\d{0,18})_|(?=(?:text|link)\.html$))"
)
# Ada King_77_assignsubmission_file: participant 77
_MOODLE = re.compile(r"(?P<name>[^_]+)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+")
# Lab 2_aking_attempt_2027-01-30-10-00-00_work.ipynb: user aking
_BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})")
_BRIGHTSPACE = re.compile(  # 1234-99 - Ada King - Jan 30, 2027 1149 AM - work.ipynb: user 1234
    r"(?P<id>\d+)-(?P<folder>\d+) - (?P<name>.+?) ?- "
    r"(?P<time>(?:[^-]{0,25}\b20\d\d\b[^-]{0,20}?|20\d\d-\d\d-\d\d[^-]{0,12}?))(?= - |$)"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

Parts = tuple[str, ...]


@dataclass
class Origin:
    """What an LMS's name for a file says about its sender."""

    lms: str
    lms_id: str
    name: str
    prefix: str
    rest: str  # what follows the prefix: the student's own name for the file
    time: datetime | None = None  # on the clock of whoever downloaded it
    upload: int = 0  # Canvas numbers its uploads in order
    late: bool = False


def origins(paths: Sequence[Parts], receipts: Mapping[str, str]) -> list[Origin | None]:
    """Return each path's origin, or None where no LMS named the file.

    `receipts` holds the start of Blackboard's text files, by file name. A student can name a file as another
    LMS would, so the LMS that explains the most files decides.
    """
    readings = [readings_of(parts) for parts in paths]
    _drop_canvas_lookalikes(paths, readings)
    votes = Counter(lms for found in readings for lms in found)
    chosen = [found[max(found, key=votes.__getitem__)] if found else None for found in readings]
    _find_usernames([origin for origin in chosen if origin and origin.lms == BLACKBOARD], receipts)
    _find_brightspace_ids([origin for origin in chosen if origin and origin.lms == BRIGHTSPACE])
    return chosen


def readings_of(parts: Parts) -> dict[str, Origin]:
    """Return how each LMS would read a path, the most particular pattern first.

    Each reading is of the outermost folder or file name that fits.
    """
    found = {}
    short = [part for part in parts if len(part) <= MAX_NAME]
    for pattern, read in _READERS.items():
        if match := next(filter(None, map(pattern.match, short)), None):
            origin = read(match, match.string[match.end() :])
            found[origin.lms] = origin
    return found


def _canvas(found: re.Match[str], rest: str) -> Origin:
    lms_id = f"anon_{found['anon']}" if found["anon"] else found["id"]
    late = bool(found["late"] or found["late_anon"])
    upload = int(found["order"] or 0)
    return Origin(CANVAS, lms_id, found["name"] or "", found[0], rest, None, upload, late)


def _moodle(found: re.Match[str], rest: str) -> Origin:
    return Origin(MOODLE, found["id"] or "", found["name"], found[0], rest)


def _blackboard(found: re.Match[str], rest: str) -> Origin:
    return Origin(BLACKBOARD, found["head"], "", found[0], rest, _time(*map(int, found["time"].split("-"))))


def _brightspace(found: re.Match[str], rest: str) -> Origin:
    lms_id = f"{found['id']}-{found['folder']}"
    time = _brightspace_time(found["time"].lower())
    return Origin(BRIGHTSPACE, lms_id, found["name"], found[0] + (" - " if rest else "/"), rest, time)


_READERS = {_MOODLE: _moodle, _BRIGHTSPACE: _brightspace, _BLACKBOARD: _blackboard, _CANVAS: _canvas}


def _brightspace_time(text: str) -> datetime | None:
    """Return the time in a Brightspace name, or None if it is in another language than English.

    `dec 5, 2024 1149 pm` and `5 december 2024 2349` both give 23:49.
    """
    found = re.fullmatch(r"(.*)(20\d\d),?\s+(\d\d?)[:_.]?(\d\d)\s*(?:([ap])\.?m\.?)?\s*", text)
    month = found and re.search("|".join(_MONTHS), found[1])
    day = found and re.search(r"\d\d?", found[1])
    if not (found and month and day):
        return None
    hour = int(found[3])
    if found[5] == "a":
        hour %= 12
    elif found[5] == "p":
        hour = hour % 12 + 12
    return _time(int(found[2]), _MONTHS.index(month[0]) + 1, int(day[0]), hour, int(found[4]), 0)


def _time(year: int, month: int, day: int, hour: int, minute: int, second: int) -> datetime | None:
    try:
        return datetime(year, month, day, hour, minute, second) if 1970 < year < 3000 else None
    except ValueError:
        return None


def _drop_canvas_lookalikes(paths: Sequence[Parts], readings: list[dict[str, Origin]]) -> None:
    """Delete the Canvas reading of names that only look like Canvas's.

    `ada/lab_2_1_final.ipynb` beside `bob/...` is Ada's own name for her file: Canvas uses one folder for all.
    """
    folders: dict[Parts, list[dict[str, Origin]]] = defaultdict(list)
    for parts, found in zip(paths, readings, strict=True):
        if origin := found.get(CANVAS):
            depth = next(at for at, part in enumerate(parts) if part.startswith(origin.prefix))
            folders[parts[:depth]].append(found)
    homes = {parts[:-1] for parts in paths if parts and parts[-1].lower().endswith(".ipynb")}
    for folder, group in folders.items():
        alone = len({found[CANVAS].lms_id for found in group}) == 1
        if folder and alone and any(home[: len(folder)] != folder for home in homes):
            for found in group:
                del found[CANVAS]


def _find_usernames(found: list[Origin], receipts: Mapping[str, str]) -> None:
    """Cut the assignment's title off each Blackboard id, and take any name from the receipt.

    `Lab_2_a_king` is `a_king` if a receipt says so, or if a classmate's is `Lab_2_bwu`.
    """
    people, titles = {}, set()
    for origin in found:
        said = re.match(r"[^:\n]{1,20}: *(.*) \((.+)\)", receipts.get(f"{origin.prefix}.txt", ""))
        if said and origin.lms_id.endswith(f"_{said[2]}"):
            people[origin.lms_id] = said[2], said[1]
            titles.add(origin.lms_id.removesuffix(said[2]))
    shared = os.path.commonprefix([origin.lms_id[:-1] for origin in found])
    titles = titles or {shared[: shared.rfind("_") + 1]}
    for origin in found:
        head = origin.lms_id
        title = max((title for title in titles if head.startswith(title)), key=len, default="")
        username = head.removeprefix(title) if title else head.rpartition("_")[2]
        origin.lms_id, origin.name = people.get(head, (username, ""))


def _find_brightspace_ids(found: list[Origin]) -> None:
    """Cut each Brightspace id down to the student's own number.

    The number that the class shares is the assignment's: `11-77, 12-77` and `77-11, 77-12` give 11, 12.
    """
    pairs = {tuple(origin.lms_id.split("-")) for origin in found}
    names = {origin.name for origin in found}
    first_is_shared = len(names) > 1 and len(pairs) > 1 and len({first for first, _ in pairs}) == 1
    for origin in found:
        first, second = origin.lms_id.split("-")
        origin.lms_id = second if first_is_shared else first
