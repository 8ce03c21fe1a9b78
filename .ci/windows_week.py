"""The instructor's week, with names that code page 1252 lacks and all output piped. `.ci/windows` runs it."""

import csv
import json
import locale
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from course_utils.course.folder import Course
from course_utils.demo.homework import name_of
from course_utils.demo.students import simulated_download
from course_utils.gradebook.final_standings import final_standings

NAMES = ("Zoë Müller", "李雷", "Łukasz Żółć")
ASSISTANTS = ("José", "美玲")
UNREADABLE = "王芳_900_901_宿題.ipynb"


def course(folder: Path, *words: str, ok: bool = True) -> str:
    done = subprocess.run(["course", *words], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    said = done.stdout.decode(errors="replace")
    print(f"> course {' '.join(words)}\n{said}")
    assert (done.returncode == 0) == ok and "Traceback" not in said
    return said


def squashed(name: str) -> str:
    """As Canvas puts it in a file's name."""
    return name.replace(" ", "").lower()


def hand_in(folder: Path) -> None:
    """A Canvas download and gradebook for NAMES, and a student whose file is damaged."""
    here = Course(folder)
    download = simulated_download(here, here.assignment("02"), len(NAMES), folder.parent, damage=False)

    def renamed(text: str) -> str:
        for number, name in enumerate(NAMES, 1):
            text = text.replace(name_of(number), name).replace(squashed(name_of(number)), squashed(name))
        return text

    with zipfile.ZipFile(download.zip) as given, zipfile.ZipFile(folder / "提出.zip", "w") as archive:
        for member in given.namelist():
            notebook = renamed(json.dumps(json.loads(given.read(member))))
            archive.writestr(renamed(member).replace(".ipynb", " résumé 李.ipynb"), notebook)
        archive.writestr(UNREADABLE, "{")
    (folder / "roster.csv").write_bytes(renamed(download.roster.read_text("utf-8")).encode())
    (folder / "canvas.csv").write_bytes(renamed(download.gradebook.read_text("utf-8")).encode())


def week(home: Path) -> None:
    folder = home / "Cours d'été 课程"
    assert folder.name in course(home, "init", folder.name)
    assert "Released" in course(folder, "release", "02")
    hand_in(folder)

    refusal = course(folder, "grade", "02", "提出.zip", ok=False)
    assert UNREADABLE in refusal and "wsl --install" in refusal and not (folder / "autograded").exists()
    course(folder, "grade", "02", "--no-sandbox")
    standings = final_standings(Course(folder), "02_knn_classification")
    assert {each.name for each in standings if any(item.score for item in each.items)} == set(NAMES)

    course(folder, "mark", "02", "--share", ",".join(ASSISTANTS))
    shared = [page.read_text("utf-8") for page in folder.glob("marking/**/*.html")]
    assert len(shared) == len(ASSISTANTS)

    course(folder, "feedback", "02", "--zip", "返却.zip")
    pages = "".join(page.read_text("utf-8") for page in folder.glob("feedback/*/*/*.html"))
    assert all(name in pages for name in NAMES) and zipfile.is_zipfile(folder / "返却.zip")

    said = course(folder, "export", "-o", "成績.csv")
    said += course(folder, "export", "--into", "canvas.csv", "-o", "upload.csv")
    assert "成績.csv" in said and "\N{REPLACEMENT CHARACTER}" not in said
    for file in ("成績.csv", "upload.csv"):
        cells = {
            cell for row in csv.reader((folder / file).read_text("utf-8-sig").splitlines()) for cell in row
        }
        assert cells.issuperset(NAMES), file


if __name__ == "__main__":
    assert (os.name, locale.getpreferredencoding()) == ("nt", "cp1252")
    sys.stdout.reconfigure(encoding="utf-8")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        os.environ["COURSE_DATA"] = str(Path(temporary, "absent"))  # so that nothing is downloaded
        week(Path(temporary))
    print("The week ran on Windows Python.")
