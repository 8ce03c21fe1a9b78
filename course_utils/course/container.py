"""The Linux container that comes with a course folder: its files, and the command that runs it."""

import gzip
import io
import os
import tarfile
from pathlib import Path

from .paths import CONFIG, PACKAGE, TEMPLATE, manual_files
from .storage import write_if_changed

IN_IMAGE = "COURSE_IN_CONTAINER"  # the Dockerfile sets it
IMAGE = "knn-course"
FILES = ("Dockerfile", ".dockerignore", ".devcontainer/devcontainer.json")
# This package is on no public index, so a folder that lacks its source carries an archive of it.
TOOLS = ".devcontainer/course-tools.tar.gz"
_BESIDE_THE_PACKAGE = ("pyproject.toml", "README.md", "LICENSE", CONFIG, *FILES)


def holds_the_tools(folder: Path) -> bool:
    """Whether the folder has this package's source in it, and so its container and manual too."""
    return (folder / PACKAGE.name).is_dir()


def add_container(folder: Path) -> None:
    """Give the folder an archive of the running tools, and any of the container's files that it lacks."""
    for name in FILES:
        if not (folder / name).exists():
            text = (TEMPLATE / name).read_bytes()
            write_if_changed(folder / name, text.replace(b"COPY . ", f"ADD {TOOLS} ".encode()))
    if not is_current(folder):
        write_if_changed(folder / TOOLS, gzip.compress(_source_archive(), compresslevel=6, mtime=0))


def is_current(folder: Path) -> bool:
    """Whether the folder's image would hold the tools that are running."""
    if holds_the_tools(folder):
        return True
    try:  # unpacked, since two systems compress the same bytes differently
        carried = gzip.decompress((folder / TOOLS).read_bytes())
    except (OSError, EOFError):
        return False
    return carried == _source_archive() and all((folder / name).exists() for name in FILES)


def tools_in(folder: Path) -> str:
    """Return what to give `pip install` in that folder, to install the tools."""
    return "." if holds_the_tools(folder) else TOOLS


def command(inside: str) -> str:
    """Return a shell command that builds the image and runs `inside` in it, as the files' owner."""
    user = f" --user {os.getuid()}:{os.getgid()}" if hasattr(os, "getuid") else ""
    # Git Bash turns /course into a Windows path in any --volume, and after "source=.", but not after "./".
    mount = '--mount "type=bind,source=./,target=/course"'
    run = f"docker run --rm --network none{user} {mount} {IMAGE} {inside}"
    return f"docker build --tag {IMAGE} . && {run}"


def _source_archive() -> bytes:
    """Return the tools' source as a tar file. It has no dates, so the same tools give the same bytes."""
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
