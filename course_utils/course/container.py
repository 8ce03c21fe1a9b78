"""The Linux container that comes with a course folder: its files, and the command that runs it."""

import gzip
import io
import os
import tarfile
from pathlib import Path

from .paths import CONFIG, PACKAGE, TEMPLATE, is_clone, manual_files
from .storage import write_if_changed

IN_IMAGE = "COURSE_IN_CONTAINER"  # the Dockerfile sets it
IMAGE = "knn-course"
FILES = ("Dockerfile", ".dockerignore", ".devcontainer/devcontainer.json")
# This package is on no public index, so a folder that is not a clone carries its source.
TOOLS = ".devcontainer/course-tools.tar.gz"
_BESIDE_THE_PACKAGE = ("pyproject.toml", "README.md", "LICENSE", CONFIG, *FILES)


def add_container(folder: Path) -> None:
    """The tools become those that are running. The other files may have been edited, and are kept."""
    if is_clone(folder):
        return
    for name in FILES:
        if not (folder / name).exists():
            text = (TEMPLATE / name).read_bytes()
            write_if_changed(folder / name, text.replace(b"COPY . ", f"ADD {TOOLS} ".encode()))
    if not is_current(folder):
        write_if_changed(folder / TOOLS, gzip.compress(_source_archive(), compresslevel=6, mtime=0))


def is_current(folder: Path) -> bool:
    """Whether the folder's image would hold the tools that are running."""
    if is_clone(folder):
        return True
    try:  # unpacked, since two systems compress the same bytes differently
        carried = gzip.decompress((folder / TOOLS).read_bytes())
    except (OSError, EOFError):
        return False
    return carried == _source_archive() and all((folder / name).exists() for name in FILES)


def tools_in(folder: Path) -> str:
    """What to give `pip install`, in that folder."""
    return "." if is_clone(folder) else TOOLS


def command(inside: str) -> str:
    """For a shell in the course folder. The user is named so that what is written belongs to them."""
    user = f" --user {os.getuid()}:{os.getgid()}" if hasattr(os, "getuid") else ""
    # Git Bash turns /course into a Windows path in any --volume, and after "source=.", but not after "./".
    mount = '--mount "type=bind,source=./,target=/course"'
    run = f"docker run --rm --network none{user} {mount} {IMAGE} {inside}"
    return f"docker build --tag {IMAGE} . && {run}"


def _source_archive() -> bytes:
    """Laid out as a clone is, and with no dates, so that the same tools always give the same bytes."""
    code = [path for path in PACKAGE.rglob("*") if not path.is_relative_to(PACKAGE / "template")]
    beside = [
        *TEMPLATE.glob("source/*/*"),
        *TEMPLATE.glob("exercises/*.py"),
        *manual_files().values(),
        *(TEMPLATE / name for name in _BESIDE_THE_PACKAGE),
    ]
    files = {path.relative_to(PACKAGE.parent).as_posix(): path for path in code}
    files |= {path.relative_to(TEMPLATE).as_posix(): path for path in beside}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, path in sorted(files.items()):
            if path.is_file() and path.parent.name not in ("__pycache__", ".ipynb_checkpoints"):
                member, content = tarfile.TarInfo(name), path.read_bytes()
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()
