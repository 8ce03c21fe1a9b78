"""What each LMS says in the names of the files in its download."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ..people.names import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE

MAX_NAME = 600

_CANVAS = re.compile(
    r"(?:(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]{5})"
    r"|(?P<name>[^\sA-Z]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d{0,18}))"
    r"_(?:(?P<order>[1-9]\d{0,18})_|(?=(?:text|link)\.html$))"
)
_MOODLE = re.compile(r"(?P<name>[^_]+)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+")
_BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-(?P<folder>\d+) - (?P<name>.+?) ?- "
    r"(?P<time>(?:[^-]{0,25}\b20\d\d\b[^-]{0,20}?|20\d\d-\d\d-\d\d[^-]{0,12}?))(?= - |$)"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Origin:
    lms: str
    lms_id: str
    name: str
    prefix: str
    rest: str  # what follows the prefix: the student's own name for the file
    time: datetime | None = None  # on the clock of whoever downloaded it
    upload: int = 0  # Canvas numbers its uploads in order
    late: bool = False

    @property
    def is_receipt(self) -> bool:
        return self.lms == BLACKBOARD and self.rest == ".txt"


def origins(paths: Sequence[Parts], receipts: Mapping[str, str]) -> list[Origin | None]:
    """One for each path. `receipts` holds the start of Blackboard's text files, by file name.

    A student can name a file as another LMS would, so the LMS that explains the most files decides.
    """
    readings = [readings_of(parts) for parts in paths]
    _drop_canvas_lookalikes(paths, readings)
    votes = Counter(lms for found in readings for lms in found)
    chosen = [found[max(found, key=votes.__getitem__)] if found else None for found in readings]
    return _with_brightspace_ids(_with_usernames(chosen, receipts))


def readings_of(parts: Parts) -> dict[str, Origin]:
    """The outermost folder or file name that fits each LMS, the most particular pattern first."""
    found = {}
    for read in (_moodle, _brightspace, _blackboard, _canvas):
        if origin := next(filter(None, (read(part) for part in parts if len(part) <= MAX_NAME)), None):
            found[origin.lms] = origin
    return found


def _canvas(part: str) -> Origin | None:
    if not (found := _CANVAS.match(part)):
        return None
    lms_id = f"anon_{found['anon']}" if found["anon"] else found["id"]
    late, upload = bool(found["late"] or found["late_anon"]), int(found["order"] or 0)
    return Origin(CANVAS, lms_id, found["name"] or "", found[0], part[found.end() :], None, upload, late)


def _moodle(part: str) -> Origin | None:
    if not (found := _MOODLE.match(part)):
        return None
    return Origin(MOODLE, found["id"] or "", found["name"], found[0], part[found.end() :])


def _blackboard(part: str) -> Origin | None:
    if not (found := _BLACKBOARD.match(part)):
        return None
    time = _time(*map(int, found["time"].split("-")))
    return Origin(BLACKBOARD, found["head"], "", found[0], part[found.end() :], time)


def _brightspace(part: str) -> Origin | None:
    if not (found := _BRIGHTSPACE.match(part)):
        return None
    lms_id, time = f"{found['id']}-{found['folder']}", _brightspace_time(found["time"].lower())
    rest = part[found.end() :]
    return Origin(BRIGHTSPACE, lms_id, found["name"], found[0] + (" - " if rest else "/"), rest, time)


def _brightspace_time(text: str) -> datetime | None:
    """`Dec 5, 2024 1149 AM` or `5 December 2024 2349`. In another language the time is unknown."""
    found = re.fullmatch(r"(.*)(20\d\d),?\s+(\d\d?)[:_.]?(\d\d)\s*(?:([ap])\.?m\.?)?\s*", text)
    month = found and re.search("|".join(_MONTHS), found[1])
    day = found and re.search(r"\d\d?", found[1])
    if not (found and month and day):
        return None
    hour = int(found[3]) % 12 + 12 * (found[5] == "p") if found[5] else int(found[3])
    return _time(int(found[2]), _MONTHS.index(month[0]) + 1, int(day[0]), hour, int(found[4]), 0)


def _time(year: int, month: int, day: int, hour: int, minute: int, second: int) -> datetime | None:
    try:
        return datetime(year, month, day, hour, minute, second) if 1970 < year < 3000 else None
    except ValueError:
        return None


def _drop_canvas_lookalikes(paths: Sequence[Parts], readings: list[dict[str, Origin]]) -> None:
    """`ada/lab_2_1_final.ipynb` beside `bob/...` is Ada's own name for it: Canvas uses one folder for all."""
    everyone = Counter(parts[0] for parts in paths if len(parts) > 1)
    folders: dict[Parts, list[dict[str, Origin]]] = defaultdict(list)
    for parts, found in zip(paths, readings, strict=True):
        if origin := found.get(CANVAS):
            depth = next(at for at, part in enumerate(parts) if part.startswith(origin.prefix))
            folders[parts[:depth]].append(found)
    homes = {parts[:-1] for parts in paths if parts and parts[-1].lower().endswith(".ipynb")}
    for folder, group in folders.items():
        alone = len({found[CANVAS].lms_id for found in group}) == 1
        if everyone and folder and alone and any(home[: len(folder)] != folder for home in homes):
            for found in group:
                del found[CANVAS]


def _with_usernames(found: list[Origin | None], receipts: Mapping[str, str]) -> list[Origin | None]:
    """Split Blackboard's `{title}_{username}`, both of which may hold underscores."""
    ours = {origin.prefix: origin.lms_id for origin in found if origin and origin.lms == BLACKBOARD}
    people, titles = {}, set()
    for prefix, head in ours.items():
        said = re.match(r"[^:\n]{1,20}: *(.*) \((.+)\)", receipts.get(f"{prefix}.txt", ""))
        if said and head.endswith(f"_{said[2]}"):
            people[head] = said[2], said[1]
            titles.add(head.removesuffix(said[2]))
    heads = set(ours.values())
    shared = os.path.commonprefix([head[:-1] for head in heads])
    titles = titles or {shared[: shared.rfind("_") + 1]}
    for head in heads - people.keys():
        title = max((title for title in titles if head.startswith(title)), key=len, default="")
        people[head] = head.removeprefix(title) if title else head.rpartition("_")[2], ""
    return [
        replace(origin, lms_id=people[origin.lms_id][0], name=people[origin.lms_id][1])
        if origin and origin.lms == BLACKBOARD
        else origin
        for origin in found
    ]


def _with_brightspace_ids(found: list[Origin | None]) -> list[Origin | None]:
    """Of the two numbers, the one that the whole class shares is the assignment's; as a rule the second."""
    pairs = {tuple(origin.lms_id.split("-")) for origin in found if origin and origin.lms == BRIGHTSPACE}
    names = {origin.name for origin in found if origin and origin.lms == BRIGHTSPACE}
    at = int(len(names) > 1 and len({pair[0] for pair in pairs}) == 1 < len(pairs))
    return [
        replace(origin, lms_id=origin.lms_id.split("-")[at])
        if origin and origin.lms == BRIGHTSPACE
        else origin
        for origin in found
    ]
