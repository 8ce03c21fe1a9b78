"""Load Classified Data from a nearby file, the cache or the lesson's address, or else make a stand-in."""

import contextlib
import hashlib
import io
import os
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pandas as pd

URL = (
    "https://raw.githubusercontent.com/tirthajyoti/Machine-Learning-with-Python/master/"
    "Datasets/Classified%20Data"
)
SHA256 = "8680b73ea41ca97a9be8341300bcb62db7cb16005a86282fc7c0b9de51fa0fa3"
FILE_NAME = "Classified Data"
NEARBY = tuple(Path(FILE_NAME + ending) for ending in ("", ".csv", ".txt"))  # browsers add an ending
FEATURES = ("WTT", "PTI", "EQW", "SBI", "LQE", "QWG", "FDJ", "PJF", "HQE", "NXJ")
LABEL = "TARGET CLASS"
MAX_BYTES = 1_000_000
TIMEOUT_SECONDS = 10.0


class Unavailable(Exception):
    """The real file could not be had; the text says why."""


def load_classified_data(url: str = URL) -> pd.DataFrame:
    """Return the lesson's table, as `pd.read_csv(url, index_col=0)` does, or a stand-in with a notice."""
    try:
        content = local_copy() or download(os.environ.get("COURSE_DATA") or url)
    except Unavailable as reason:
        ignored = "".join(
            f"The file '{path}' here is not the lesson's, or was changed on saving, so it was not used.\n"
            for path in NEARBY
            if os.path.isfile(path)
        )
        print(
            f"Classified Data could not be loaded: {reason}.\n{ignored}"
            "You are working on a made-up stand-in of the same shape, so your numbers will differ from\n"
            "those quoted below. The exercises and your marks are not affected.\n"
            f"For the real numbers, put the file '{FILE_NAME}' beside this notebook and run this cell again."
        )
        content = stand_in()
    return pd.read_csv(io.BytesIO(content), index_col=0)


def local_copy() -> bytes | None:
    """Return the real file, if it lies in the working folder or the cache."""
    for path in (*NEARBY, _cache_path()):
        with contextlib.suppress(OSError, Unavailable), path.open("rb") as file:
            return _verified(file.read(MAX_BYTES))
    return None


def download(address: str) -> bytes:
    """Return the real file from a URL or a path. A download is cached."""
    remote = "://" in address
    try:
        with urlopen(address, timeout=TIMEOUT_SECONDS) if remote else open(address, "rb") as source:
            content = _verified(source.read(MAX_BYTES))
    except (OSError, HTTPException, ValueError) as error:
        raise Unavailable(f"it could not be read ({getattr(error, 'reason', error)})") from error
    if remote:
        with contextlib.suppress(OSError):  # a read-only home only costs another download
            _cache_path().parent.mkdir(parents=True, exist_ok=True)
            _cache_path().write_bytes(content)
    return content


def stand_in() -> bytes:
    """Return a seeded CSV file with the real one's columns, size and class balance."""
    random = np.random.RandomState(5)
    labels = random.permutation(np.repeat([0, 1], 500))
    gaps = np.array([0.3, -0.22, 0.3, 0.02, 0.02, -0.22, 0.02, 0.24, 0.32, 0.01])
    values = 1 + np.outer(labels - 0.5, gaps) + random.normal(0, 0.24, (1000, len(FEATURES)))
    table = pd.DataFrame(values.round(6), columns=list(FEATURES)).assign(**{LABEL: labels})
    return str(table.to_csv(lineterminator="\n")).encode()


def _verified(content: bytes) -> bytes:
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise Unavailable("the file found is not the lesson's (its checksum differs)")
    return content


def _cache_path() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "knn-course", FILE_NAME)
