"""Every widget, worked with mouse and keyboard in a real JupyterLab."""

import re
from contextlib import contextmanager

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.jupyterlab import errors, run_all

IMPORTS = """\
from course_utils.student.knn.failures import averaging, boundaries, noise, shifting, streets, threshold
from course_utils.student.knn.widgets.condensing import condensing_replay
from course_utils.student.knn.widgets.elbow import elbow_replay
from course_utils.student.knn.widgets.playground import playground
from course_utils.student.knn.widgets.scaling import scaling_explorer
from tests.student.knn.widgets.examples import split, trace
"""
# Colab's widget manager draws version 7 models without asking their version. JupyterLab's asks, so the
# kernel is made to claim the versions that JupyterLab has.
LIKE_COLAB = """\
import sys, types
import ipywidgets

assert ipywidgets.__version__ < "8"
sys.modules["google.colab"] = types.ModuleType("google.colab")

def claiming(*args, get_state=ipywidgets.Widget.get_state, **options):
    state = get_state(*args, **options)
    return state | {key: "2.0.0" for key in state if key.endswith("_module_version")}

ipywidgets.Widget.get_state = claiming
"""
CALLS = ["playground()", "elbow_replay(*split())", "scaling_explorer()", "condensing_replay(trace())"]
TITLES = ["KNN playground", "Elbow replay", "Scaling explorer", "Condensing replay"]
EXPLORERS = [
    "averaging.height_explorer()",
    "boundaries.boundary_explorer()",
    "noise.noise_explorer()",
    "shifting.digit_explorer()",
    "streets.street_explorer()",
    "threshold.threshold_explorer()",
]
SCRIPTLESS = """\
broken = playground()
header = broken.children[0]
header.value = header.value.replace("onload=", "data-never=").replace("KNN playground", "Scriptless")
broken
"""
CHOICE = """\
from ipywidgets import SelectionSlider
from course_utils.student.widgets.panel import Panel
size = SelectionSlider(options=["small", "large"], description="Size")
Panel("Choice", "", [[size]], {"size": size}, lambda: ("", size.value))
"""
# What a reader would trip over: anything cut off, and axis numbers that are tiny or touch.
FLAWS = """panel => {
  const cut = [...panel.querySelectorAll('.live-column, .live-below, .live-controls')]
    .filter(part => part.scrollWidth > part.clientWidth + 1).map(part => `cut off: ${part.innerText}`);
  const ticks = [...panel.querySelectorAll('.live-ticks')].flatMap(axis => {
    const boxes = [...axis.children].map(tick => tick.getBoundingClientRect()).filter(box => box.width);
    const touch = (a, b) => b && a.right > b.left && a.top < b.bottom;
    return boxes.some((box, at) => box.height < 12 || touch(box, boxes[at + 1])) ? [axis.textContent] : [];
  });
  const top = part => part.getBoundingClientRect().top;
  const names = [...panel.querySelectorAll('.live-axis')]
    .filter(name => top(name) < top(name.closest('.live-column')))
    .map(name => `cut off: ${name.textContent}`);
  return [...cut, ...ticks, ...names];
}"""
SOON = {"timeout": 30_000}


pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["python3", "colab"])
def page(request, run_in_lab):
    if colab := request.param == "colab":
        request.getfixturevalue("colab_python")
    sources = [LIKE_COLAB + IMPORTS if colab else IMPORTS, *CALLS, *EXPLORERS, SCRIPTLESS, CHOICE]
    page = run_in_lab([nbformat.v4.new_code_cell(source) for source in sources], request.param)
    expect(page.locator(".live-says")).to_have_count(len(sources) - 1, **SOON)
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


def readout(widget, label):
    return widget.locator(".widget-hslider", has_text=label).locator(".widget-readout")


def click_bar(widget, label, share):
    bar = widget.locator(".widget-hslider", has_text=label).locator(".slider")
    bar.click(position={"x": share * bar.bounding_box()["width"], "y": 2})


@contextmanager
def far_from_the_kernel(page):
    """Every message arrives late, as in Colab."""
    page.evaluate("""() => {
      const send = (window.sendNow = WebSocket.prototype.send);
      WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 250) };
    }""")
    try:
        yield
    finally:
        page.evaluate("() => { WebSocket.prototype.send = sendNow }")


@contextmanager
def kernel_silent(page):
    """No message reaches the kernel until afterwards, as when it is busy."""
    page.evaluate("""() => {
      window.sendNow = WebSocket.prototype.send;
      window.held = [];
      WebSocket.prototype.send = function (data) { held.push([this, data]) };
    }""")
    try:
        yield
    finally:
        page.evaluate("""() => {
          WebSocket.prototype.send = sendNow;
          held.forEach(([socket, data]) => socket.send(data));
        }""")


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


def test_a_quick_drag_far_from_the_kernel_ends_with_sliders_and_picture_together(page):
    widget = panel(page, "KNN playground")
    widget.get_by_label("Zoom in").uncheck()
    area = widget.locator("[data-spans^='0.7 ']")
    area.hover()
    box = area.bounding_box()
    with far_from_the_kernel(page):
        page.mouse.down()
        for length, width in [(2, 0.5), (6.3, 2.3), (5.86, 1.69)]:
            x, y = (length - 0.7) / 6.6, (3 - width) / 3.3
            page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=8)
        page.mouse.up()
        says(widget, "(5.85, 1.7)")
        press(widget, "Rewind")  # its answer comes after all that the drag sent
        says(widget, "No neighbour has voted")
    handle(widget, re.compile("^K")).press("ArrowRight")
    says(widget, "(5.85, 1.7)")
    assert readout(widget, "Petal").all_inner_texts() == ["5.85", "1.70"]


def test_end_goes_to_the_largest_k_for_the_flowers_on_show(page):
    widget = panel(page, "KNN playground")
    k = handle(widget, re.compile("^K"))
    for flowers, most in [("the nine", 9), ("all 150", 50), ("the nine", 9)]:
        widget.get_by_role("combobox").select_option(label=flowers)
        expect(k).to_have_attribute("aria-valuemax", f"{most}.0", **SOON)
        k.press("Home")
        says(widget, "With K = 1,")
        k.press("End")
        says(widget, f"With K = {most},")


def test_says_when_the_kernel_is_silent_until_it_answers(page):
    widget = panel(page, "Height explorer")
    with kernel_silent(page):
        handle(widget, re.compile("^K")).press("ArrowRight")
        expect(widget.get_by_role("alert")).to_contain_text("If a cell is running, wait for it", **SOON)
    says(widget, "its 4 neighbours")
    expect(widget.get_by_role("alert")).to_have_count(0, **SOON)


def test_a_press_that_changes_nothing_is_answered_too(page):
    widget = panel(page, "Noise explorer")
    with kernel_silent(page):
        handle(widget, "Columns").press("Home")
        expect(widget.locator(".live-waiting")).to_have_count(1)
    expect(widget.locator(".live-waiting")).to_have_count(0, **SOON)


def test_says_when_the_kernel_has_restarted(run_in_lab):
    page = run_in_lab([nbformat.v4.new_code_cell(IMPORTS + "playground()")])
    widget = panel(page, "KNN playground")
    says(widget, "With K = 3")
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }")
    expect(widget.get_by_role("alert")).to_contain_text("no longer connected", **SOON)
    run_all(page)
    handle(widget, re.compile("^K")).press("ArrowRight")
    says(widget, "With K = 4")
    expect(widget.get_by_role("alert")).to_have_count(0, **SOON)
    page.close()


@pytest.mark.parametrize("code", ["playground()", "from course_utils.student.knn.drills import *\ndrills()"])
def test_version_7_outside_colab_is_told_to_upgrade(run_in_lab, colab_python, code):
    page = run_in_lab([nbformat.v4.new_code_cell(IMPORTS + code)], "colab")
    expect(page.get_by_text("Click to show javascript error")).to_be_visible(**SOON)
    expect(page.get_by_text("%pip install --upgrade ipywidgets")).to_be_visible(**SOON)
    page.close()


def test_nobody_else_is_told_to_upgrade(page):
    expect(page.get_by_text("%pip install")).to_have_count(0)


def test_all_but_dragging_works_if_the_script_never_runs(page):
    widget = panel(page, "Scriptless")
    handle(widget, "Petal width").press("ArrowRight")
    says(widget, "(4.7, 1.75)")
    expect(widget.get_by_text("drag it")).to_be_hidden()
    expect(panel(page, "KNN playground").get_by_text("drag it")).to_be_visible()


def test_a_box_that_would_ignore_text_takes_none(page):
    box = readout(panel(page, "Choice"), "Size")
    box.click(force=True)
    expect(box).not_to_be_focused()
    expect(box).to_have_text("small")


def test_keys_go_to_the_control_that_was_clicked(page):
    widget = panel(page, "KNN playground")
    click_bar(widget, "Petal length", 0.25)
    clicked = float(readout(widget, "Petal length").inner_text())
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    says(widget, f"({clicked - 0.1:g}, ")
    flowers = widget.get_by_role("combobox")
    flowers.select_option(label="all 150")
    flowers.press("ArrowUp")
    expect(widget.locator("table")).to_contain_text("F1", **SOON)
    expect(flowers).to_be_focused()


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
    with far_from_the_kernel(page):
        click_bar(widget, label, 0.8)
        expect(widget.get_by_role("button", name="Play", exact=True)).to_be_visible(**SOON)
        paused = int(readout(widget, label).inner_text())
        assert paused == pytest.approx(
            0.8 * float(handle(widget, label).get_attribute("aria-valuemax")), abs=2
        )
        says(widget, words.format(paused))
    press(widget, "Rewind")
    says(widget, words.format(1))


def test_scaling(page):
    widget = panel(page, "Scaling explorer")
    says(widget, "collie, by the vote of Fly, Skye and Moss")
    widget.get_by_role("combobox").select_option(label="tonnes")
    says(widget, "whippet")
    widget.get_by_label("Scale the features").check()
    says(widget, "tonnes, scaling on and K = 3, the new dog is predicted to be a collie, by the vote of Fly")
    handle(widget, re.compile("^K")).press("End")
    says(widget, "K = 7")


@pytest.mark.parametrize("unit", ["grams", "tonnes"])
def test_stays_readable_in_a_narrow_window(page, unit):
    dogs, size = panel(page, "Scaling explorer"), page.viewport_size
    dogs.get_by_role("combobox").select_option(label=unit)
    dogs.get_by_label("Scale the features").uncheck()
    says(dogs, f"{unit}, scaling off")
    try:
        for width in (390, 420, 500, 683, 900, 1280):  # 420 is what the file list leaves of 683
            page.set_viewport_size(size | {"width": width})
            page.wait_for_function("document.querySelector('.jp-Notebook').offsetWidth > innerWidth - 99")
            page.wait_for_function("document.querySelector('.jp-Notebook').offsetWidth < innerWidth")
            panels = page.locator(".live-panel").all()
            assert [flaw for widget in panels for flaw in widget.evaluate(FLAWS)] == [], width
    finally:
        page.set_viewport_size(size)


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


def test_the_elbows_curves_stand_out_in_the_dark(page):
    curves = """w => [...w.querySelectorAll('.live-ahead path')]
      .map(curve => [getComputedStyle(curve).stroke, getComputedStyle(curve.parentNode).opacity])"""
    set_theme(page, "JupyterLab Dark")
    try:
        training, test = panel(page, "Elbow replay").evaluate(curves)
    finally:
        set_theme(page, "JupyterLab Light")
    for stroke, opacity in (training, test):
        seen = 17 + float(opacity) * (np.array(re.findall(r"\d+", stroke), float) - 17)
        luminance = (seen / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)
        assert (luminance + 0.05) / 0.056 > 3, "WCAG's least contrast for a graphic, on #111"
