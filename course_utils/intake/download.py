"""Read the files in a zip or a folder, one at a time. Nothing is unpacked under a name that came with it."""

import contextlib
import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..course.errors import CourseError
from .ledger import FileKind
from .submission import MAX_NOTEBOOK_BYTES

MB = 1_000_000
MAX_FILE_BYTES = 100 * MB
MAX_INNER_FILES, MAX_INNER_BYTES = 2_000, 200 * MB  # in a student's own zip, unpacked
MAX_FILES, MAX_BYTES = 50_000, 10_000 * MB  # in the whole download

_CLUTTER = re.compile(
    r"(^|/)(__MACOSX|\.ipynb_checkpoints|__pycache__|\.git|\.venv|\.virtual_documents)/"
    r"|(^|/)(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini|~\$[^/]*)$",
    re.IGNORECASE,
)
_ESCAPES = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Member:
    """One file of a download: its content, or why it was not read."""

    name: str  # the file's path in the download
    parts: tuple[str, ...]  # as much of the path as can be trusted to say whose it is
    content: bytes | None = None
    kind: FileKind | None = None  # None if the content has to tell
    problem: str = ""
    in_own_zip: bool = False


@dataclass(frozen=True)
class _Listed:
    """A file that has been listed but not yet read."""

    name: str
    size: int
    read: Callable[[], bytes]
    refusal: str = ""


def members(path: Path) -> Iterator[Member]:
    """Yield each file in a zip or a folder, or the one file that `path` names."""
    if not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    if path.is_dir():
        yield from _members(_within_limits(path, _in_folder(path)))
    elif path.suffix.lower() == ".zip" or (not path.suffix and zipfile.is_zipfile(path)):
        try:
            archive = zipfile.ZipFile(path)
        except _BAD_ZIP:
            raise CourseError(f"{path} is cut short or is not a zip file. Download it again.") from None
        with archive:
            yield from _members(_within_limits(path, _in_zip(archive)))
    else:
        yield from _members([_on_disk(path.resolve(), path.name)])


def _members(listing: list[_Listed], outer: tuple[str, ...] = ()) -> Iterator[Member]:
    """Yield the listed files by name, reading only the safe ones. `outer` is the path of a student's zip."""
    for listed in sorted(listing, key=lambda listed: listed.name):
        name = "/".join([*outer, listed.name])
        parts = (*outer, *(part for part in listed.name.split("/") if part not in ("", ".")))
        if _ESCAPES.search(listed.name):
            yield Member(name, outer, None, FileKind.REFUSED, "its path leads out of the folder")
        elif _CLUTTER.search(listed.name):
            yield Member(name, (), None, FileKind.CLUTTER, "left by an operating system or an editor")
        elif refusal := _refusal(listed):
            yield Member(name, parts, None, FileKind.REFUSED, refusal)
        else:
            yield from _opened(listed, name, parts, nested=bool(outer))


def _opened(listed: _Listed, name: str, parts: tuple[str, ...], nested: bool) -> Iterator[Member]:
    """Read a file and yield it, with the files inside if it is a student's zip."""
    try:
        content = listed.read()
    except _BAD_ZIP:
        yield Member(name, parts, None, FileKind.REFUSED, "the file is damaged, locked or cannot be read")
        return
    if not name.lower().endswith(".zip"):
        yield Member(name, parts, content, in_own_zip=nested)
    elif nested:
        yield Member(name, parts, None, FileKind.REFUSED, "a zip inside a student's zip is not opened")
    else:
        yield from _own_zip(name, parts, content)


def _own_zip(name: str, parts: tuple[str, ...], content: bytes) -> Iterator[Member]:
    """Yield a student's zip and then, unless it is damaged or too large, the files inside."""
    too_big = f"the zip holds more than {MAX_INNER_FILES:,} files or {MAX_INNER_BYTES // MB} MB"
    try:
        # Listing millions of entries would itself take gigabytes, so count their signatures first.
        crowded = content.count(b"PK\x01\x02") > MAX_FILES
        listing = [] if crowded else _in_zip(zipfile.ZipFile(io.BytesIO(content)))
    except _BAD_ZIP:
        yield Member(name, parts, content, FileKind.DAMAGED, "the zip is cut short or damaged")
        return
    if crowded or len(listing) > MAX_INNER_FILES or _bytes_to_read(listing) > MAX_INNER_BYTES:
        yield Member(name, parts, content, FileKind.DAMAGED, too_big)
    else:
        yield Member(name, parts, content, FileKind.ARCHIVE, "a zip, whose files are listed one by one")
        yield from _members(listing, parts)


def _refusal(listed: _Listed) -> str:
    """Return why a file must not be read, or else nothing."""
    limit = MAX_NOTEBOOK_BYTES if listed.name.lower().endswith(".ipynb") else MAX_FILE_BYTES
    return listed.refusal or (f"the file is larger than {limit // MB} MB" if listed.size > limit else "")


def _bytes_to_read(listing: list[_Listed]) -> int:
    return sum(listed.size for listed in listing if not _refusal(listed))


def _within_limits(path: Path, listing: list[_Listed]) -> list[_Listed]:
    """Return the listing, or raise if it is empty or too large."""
    if not listing:
        raise CourseError(f"{path} holds no files.")
    if len(listing) > MAX_FILES or _bytes_to_read(listing) > MAX_BYTES:
        raise CourseError(
            f"{path} holds more than {MAX_FILES:,} files or {MAX_BYTES / 1e9:g} GB. Collect it in parts."
        )
    return listing


def _in_zip(archive: zipfile.ZipFile) -> list[_Listed]:
    def read(info: zipfile.ZipInfo) -> bytes:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)  # bounded, in case the stated size is a lie

    listing = []
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        refusal = ""
        if stat.S_ISLNK(info.external_attr >> 16):
            refusal = "it is a link, not a file"
        elif info.flag_bits & 1:
            refusal = "the file is locked with a password"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "the file is compressed in an unusual way; unzip it and collect the folder"
        if not name.endswith(("/", "\\")):
            listing.append(_Listed(_tidy(name), info.file_size, partial(read, info), refusal))
    return listing


def _in_folder(root: Path) -> list[_Listed]:
    def unreadable(error: OSError) -> None:
        raise CourseError(f"{error.filename} cannot be read: {error.strerror}.")

    listing: list[_Listed] = []
    for folder, folders, files in os.walk(root, onerror=unreadable):
        links = [name for name in folders if Path(folder, name).is_symlink()]
        paths = [Path(folder, name) for name in files + links]
        listing += [_on_disk(path, path.relative_to(root).as_posix()) for path in paths]
        if len(listing) > MAX_FILES:
            break
    return listing


def _on_disk(path: Path, name: str) -> _Listed:
    status = path.lstat()
    refusal = "" if stat.S_ISREG(status.st_mode) else "it is a link or a device, not a file"
    return _Listed(_tidy(name), status.st_size, path.read_bytes, refusal)


def _tidy(name: str) -> str:
    """Return a file's name in NFC, with forward slashes, and with `?` for each unprintable character."""
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "?", name)
