"""Every widget, worked with mouse and keyboard in a real JupyterLab."""

import re
from importlib.metadata import version

import nbformat
import pytest
from playwright.sync_api import expect

from tests.jupyterlab import errors

IMPORTS = """\
from course_utils.student.knn.widgets.condensing import condensing_replay
from course_utils.student.knn.widgets.elbow import elbow_replay
from course_utils.student.knn.widgets.playground import playground
from course_utils.student.knn.widgets.scaling import scaling_explorer
from tests.student.knn.widgets.examples import split, trace
"""
# Colab's widget manager draws version 7 models without asking their version. JupyterLab's asks, so the
# kernel is made to claim the versions that JupyterLab has.
ANY_VERSION = f"""\
import ipywidgets

def claiming(*args, get_state=ipywidgets.Widget.get_state, **options):
    state = get_state(*args, **options)
    claimed = "{version("anywidget")}" if state.get("_model_module") == "anywidget" else "2.0.0"
    return state | {{key: claimed for key in state if key.endswith("_module_version")}}

ipywidgets.Widget.get_state = claiming
"""
CALLS = ["playground()", "elbow_replay(*split())", "scaling_explorer()", "condensing_replay(trace())"]
TITLES = ["KNN playground", "Elbow replay", "Scaling explorer", "Condensing replay"]
SOON = {"timeout": 30_000}


pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["python3", "colab"])
def page(request, run_in_lab):
    if colab := request.param == "colab":
        request.getfixturevalue("colab_python")
    sources = [(ANY_VERSION + 'assert ipywidgets.__version__ < "8"\n') * colab + IMPORTS, *CALLS]
    page = run_in_lab([nbformat.v4.new_code_cell(source) for source in sources], request.param)
    expect(page.locator(".live-says")).to_have_count(len(CALLS), **SOON)
    yield page
    assert errors(page) == []
    page.close()


def set_theme(page, theme):
    page.evaluate("theme => jupyterapp.commands.execute('apputils:change-theme', {theme})", theme)
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", theme, **SOON)
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def panel(page, title):
    return page.locator(".live-panel", has_text=title)


def says(widget, words):
    expect(widget.locator("[aria-live=polite]")).to_contain_text(words, **SOON)


def press(widget, name):
    widget.get_by_role("button", name=name, exact=True).click()


def handle(widget, label):
    return widget.locator(".widget-hslider", has_text=label).get_by_role("slider")


def test_playground(page):
    widget = panel(page, "KNN playground")
    says(widget, "With K = 3, the new flower at (4.7, 1.7) is predicted to be virginica")
    press(widget, "Step")
    says(widget, "Neighbour 1 of 3 is F2")
    press(widget, "Rewind")
    says(widget, "No neighbour has voted")
    press(widget, "Play")
    says(widget, "With K = 3")

    handle(widget, "Petal width").press("ArrowRight")
    says(widget, "(4.7, 1.75)")
    handle(widget, re.compile("^K")).press("ArrowRight")
    says(widget, "With K = 4")

    area = widget.locator(".live-area")
    area.scroll_into_view_if_needed()
    box = area.bounding_box()

    def move_to(length, width):
        x, y = (length - 4.2) / 1.2, (2.05 - width) / 0.8
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)

    move_to(4.7, 1.75)
    page.mouse.down()
    for spot in [(4.5, 1.5), (5.1, 1.75)]:  # the second follows a redraw under the pointer
        move_to(*spot)
        says(widget, str(spot))
    page.mouse.up()
    move_to(4.4, 1.4)

    widget.get_by_label("Decision regions").check()
    expect(widget.locator("image")).to_be_visible(**SOON)
    widget.get_by_role("combobox").select_option(label="all 150")
    expect(widget.locator("table")).to_contain_text("row 77", **SOON)
    says(widget, "(5.1, 1.75)")
    clipped = "columns => columns.filter(column => column.scrollWidth > column.clientWidth).length"
    assert widget.locator(".live-column").evaluate_all(clipped) == 0


@pytest.mark.parametrize(
    ("title", "label", "words"),
    [("Elbow replay", "K", "At K = {} "), ("Condensing replay", "Rows in the store", "With {} row")],
)
def test_replay(page, title, label, words):
    widget = panel(page, title)
    handle(widget, label).press("ArrowRight")
    says(widget, words.format(2))
    press(widget, "Step")
    says(widget, words.format(3))
    press(widget, "Play")
    says(widget, re.compile(words.format(r"([5-9]|\d\d)")))
    expect(widget.get_by_role("button", name="Pause", exact=True)).to_be_visible()
    press(widget, "Rewind")
    says(widget, words.format(1))


def test_scaling(page):
    widget = panel(page, "Scaling explorer")
    says(widget, "collie, by the vote of Fly, Skye and Moss")
    handle(widget, "Weigh in").drag_to(widget.get_by_text("Weigh in"))
    says(widget, "whippet")
    widget.get_by_label("Scale the features").check()
    says(widget, "tonnes, scaling on and K = 3, the new dog is predicted to be a collie, by the vote of Fly")
    handle(widget, re.compile("^K")).press("End")
    says(widget, "K = 7")


@pytest.mark.parametrize("title", TITLES)
def test_fills_the_screen(page, title):
    widget = panel(page, title)
    press(widget, "Full screen")
    page.wait_for_function("document.fullscreenElement?.matches('.live-panel')")
    try:
        assert widget.bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
        expect(widget.locator(".live-says")).to_be_in_viewport(ratio=1)
    finally:
        press(widget, "Leave full screen")
        page.wait_for_function("!document.fullscreenElement")


def test_follows_the_theme(page):
    colours = "w => [getComputedStyle(w.querySelector('text')).fill, getComputedStyle(w).backgroundColor]"
    for theme, sign in [("JupyterLab Dark", 1), ("JupyterLab Light", -1)]:
        set_theme(page, theme)
        for title in TITLES:
            ink, paper = (int(re.search(r"\d+", rgb)[0]) for rgb in panel(page, title).evaluate(colours))
            assert sign * (ink - paper) > 200
