"""Formgrader in a real browser: its button, the rubric, inert content, and a mark through to export."""

import base64
import csv

from course_utils.gradebook.writing import open_gradebook
from tests import tiny
from tests.jupyterlab import jupyterlab
from tests.tiny import FULL, NAME, Work, auto_scores, command_here, hand_in

RUN = "window.ran=1"
ACTIVE = f"""Far rows are *not* alike.

<script>{RUN}</script>

</div><img class="theirs" src=x onerror="{RUN}"> [link](javascript:{RUN}) ![picture](x.svg)

$\\href{{javascript:{RUN}}}{{x}}$ <iframe class="theirs" srcdoc="<script>parent.ran=1</script>"></iframe>
"""


def lively(course):
    work = Work(course).set("why", ACTIVE).add("# Tiny", ACTIVE, "markdown").below("## Hand in", ACTIVE)
    work.above(
        "gap",
        f"from IPython.display import *\nx = {ACTIVE!r}\nprint(x); display(HTML(x), Javascript({RUN!r}))",
    )
    work.add("pair_test", f"%%html\n{ACTIVE}").add("pair_test", f"raise ValueError({ACTIVE!r})")
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" class="theirs" onload="{RUN}"/>'
    pictures = (f'x" class="theirs" onerror="{RUN}', base64.b64encode(svg.encode()).decode())
    work["print('from"]["outputs"] = [
        {
            "output_type": "display_data",
            "data": data,
            "metadata": {"image/png": {"width": f'1" onload="{RUN}'}},
        }
        for data in (
            {"text/html": ACTIVE, "image/svg+xml": svg, "application/javascript": RUN, "text/plain": ACTIVE},
            *({"image/png": picture} for picture in pictures),
        )
    ]
    return work


def test_from_the_autograde_button_to_the_exported_total(course, browser, tmp_path):
    hand_in(course, "ann", lively(course)).with_name("page.html").write_text(ACTIVE)
    command_here(course.root, "course", "release", "90")
    with jupyterlab(course.root, env={"PATH": tiny.environment()["PATH"]}) as lab:
        page = lab.visit(browser, "lab")  # which sets the cookies that Formgrader needs
        page.goto(f"{lab.address}formgrader/manage_submissions/{NAME}")
        page.locator("td.autograde a").click()
        page.locator("#success-modal").wait_for()
        assert auto_scores(course) == {"ann": FULL}

        with open_gradebook(course) as gradebook:
            submission = gradebook.find_submission_notebook(NAME, NAME, "ann").id
        page.goto(f"{lab.address}formgrader/submissions/{submission}/")
        page.wait_for_function("document.querySelector('input#gap_test').placeholder == 1")
        assert page.get_by_text("says that far rows are less alike").is_visible()
        assert page.locator(".nbgrader_cell em", has_text="not").is_visible()
        assert page.get_by_text(f"<script>{RUN}</script>").count() >= 3
        active = ".theirs, script, iframe, svg, img, [href^=javascript], [onerror], [onload]"
        assert page.locator("#notebook").locator(active).count() == 0
        assert page.evaluate("window.ran") is None
        assert page.request.get(f"{page.url.split('?')[0]}page.html").status == 404

        for field, text, api in (("input#why", "1.5", "grade"), ("#why-comment", "Say why.", "comment")):
            with page.expect_response(
                lambda r, api=api: f"/api/{api}/" in r.url and r.request.method == "PUT"
            ):
                page.locator(field).fill(text)
                page.locator(field).blur()
        page.screenshot(path=tmp_path / "formgrader.png", full_page=True)
        command_here(course.root, "course", "grade", "90", "--force")  # with Formgrader still open

    command_here(course.root, "course", "export", "-o", "grades.csv")
    with (course.root / "grades.csv").open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert (row["status"], float(row["score"])) == ("graded", 7.5)
    command_here(course.root, "course", "feedback", "90")
    feedback = course.folder("feedback", "ann", NAME, f"{NAME}.html").read_text()
    assert "Say why." in feedback and "less alike" not in feedback and "<script" not in feedback
