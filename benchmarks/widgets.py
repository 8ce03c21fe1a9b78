"""Time each widget's controls beside the usual `interact`, refit and matplotlib redraw.

Everything runs in one real kernel. A step starts when a control takes its new state, as it does on a
message from the browser, and ends when the picture has been serialised and handed to the kernel's socket.
The controls take turns, so that a busy spell on the machine falls on all of them alike.

    python benchmarks/widgets.py
"""

import itertools
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from jupyter_client.manager import run_kernel

ROOT = Path(__file__).resolve().parent.parent
ROUNDS, STEPS_A_ROUND = 20, 10
USUAL = "The usual way: `interact`, refit, matplotlib", "K"

Step = Callable[[], None]


def moving(control: Any, values: Iterable[Any], trait: str = "value", **also: bool) -> Step:
    states = itertools.cycle(values)
    return lambda: control.set_state({trait: next(states), **also})


def sweeping(control: Any) -> Step:
    """Through every state of a selection, a whole-number slider or a checkbox."""
    if hasattr(control, "options"):
        return moving(control, range(len(control.options)), "index")
    return moving(control, range(control.min, control.max + 1) if hasattr(control, "max") else [True, False])


def sweeps(**labels: str) -> dict[str, Callable[[dict[str, Any]], Step]]:
    def plan(name: str) -> Callable[[dict[str, Any]], Step]:
        return lambda controls: sweeping(controls[name])

    return {label: plan(name) for name, label in labels.items()}


def dragging(controls: dict[str, Any], lengths: np.ndarray) -> Step:
    """A drag moves both sliders."""
    across, up = (
        moving(controls["length"], lengths.tolist()),
        moving(controls["width"], (lengths / 3).tolist()),
    )

    def step() -> None:
        across()
        up()

    return step


def usual_way() -> Step:
    import matplotlib.pyplot as plt
    from ipywidgets import interact
    from sklearn.datasets import load_iris
    from sklearn.inspection import DecisionBoundaryDisplay
    from sklearn.neighbors import KNeighborsClassifier

    X, y = load_iris(return_X_y=True)

    def draw(k: int) -> None:
        model = KNeighborsClassifier(k).fit(X[:, 2:], y)
        DecisionBoundaryDisplay.from_estimator(model, X[:, 2:], response_method="predict", alpha=0.3)
        plt.scatter(X[:, 2], X[:, 3], c=y)
        plt.show()

    return moving(interact(draw, k=(1, 50)).widget.children[0], range(1, 51))


def our_widgets() -> tuple[dict[tuple[str, str], Step], dict[str, float]]:
    """A step for each control, and the seconds that each widget first took to make."""
    from course_utils.student.knn.failures import averaging, boundaries, noise, shifting, streets, threshold
    from course_utils.student.knn.widgets.condensing import condensing_replay
    from course_utils.student.knn.widgets.elbow import elbow_replay
    from course_utils.student.knn.widgets.playground import playground
    from course_utils.student.knn.widgets.scaling import scaling_explorer
    from tests.student.knn.widgets.examples import split, trace

    steps, making, parts, run = {}, {}, split(), trace()
    flip, lengths = [True, False], np.arange(85, 108) / 20
    in_playground = {
        "K": lambda c: moving(c["k"], range(1, c["k"].max + 1)),
        "petal length": lambda c: moving(c["length"], lengths.tolist()),
        "petal width": lambda c: moving(c["width"], (np.arange(26, 41) / 20).tolist()),
        "drag": lambda c: dragging(c, lengths),
        "Play": lambda c: moving(c["shown"], range(c["k"].value + 1), playing=True),
        "Step": lambda c: c["step"].click,
        "regions": lambda c: moving(c["regions"], flip),
        "zoom": lambda c: moving(c["zoom"], flip),
        "flowers": lambda c: moving(c["flowers"], [1, 0], "index"),
    }
    plans = {
        "Playground, nine flowers, regions on": (lambda: playground(regions=True), in_playground),
        "Playground, 150 flowers, regions on": (
            lambda: playground(k=25, flowers="all", regions=True),
            in_playground,
        ),
        "Elbow replay, 1,000 rows": (
            lambda: elbow_replay(*parts),
            {"K": lambda c: moving(c["k"], range(1, 60)), "Play, Step": lambda c: c["step"].click},
        ),
        "Scaling explorer": (
            scaling_explorer,
            {
                "unit": lambda c: moving(c["unit"], range(4), "index"),
                "scaling": lambda c: moving(c["scaled"], flip),
                "K": lambda c: moving(c["k"], range(1, 8)),
            },
        ),
        "Condensing replay, 150 rows": (
            lambda: condensing_replay(run),
            {
                "store": lambda c: moving(c["stored"], range(1, c["stored"].max + 1)),
                "Play, Step": lambda c: c["step"].click,
            },
        ),
        "Boundary explorer": (boundaries.boundary_explorer, sweeps(k="K", chosen="training set")),
        "Street explorer": (streets.street_explorer, sweeps(manhattan="distance", weighted="weights", k="K")),
        "Noise explorer": (noise.noise_explorer, sweeps(noise="columns")),
        "Threshold explorer": (threshold.threshold_explorer, sweeps(threshold="threshold")),
        "Height explorer": (averaging.height_explorer, sweeps(age="age", k="K")),
        "Digit explorer": (shifting.digit_explorer, sweeps(which="digit", shift="shift", copies="copies")),
    }
    for widget, (make, controls) in plans.items():
        making[widget] = seconds(make)
        steps |= {(widget, name): plan(make().controls) for name, plan in controls.items()}
    return steps, making


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure() -> str:
    """The table. This runs in the kernel."""
    from course_utils.student.knn.widgets.playground import _regions

    steps, making = our_widgets()
    steps = {USUAL: usual_way(), **steps}
    times: dict[tuple[str, str], list[float]] = {name: [] for name in steps}
    for _, (name, step) in itertools.product(range(ROUNDS), steps.items()):
        _regions.cache_clear()
        times[name] += [1000 * seconds(step) for _ in range(STEPS_A_ROUND)]

    usual = np.percentile(times[USUAL], [50, 95])
    lines = [
        "| Widget | Control | Median (ms) | p95 (ms) | Slowest (ms) | Faster: median | Faster: p95 |",
        "|---|---|--:|--:|--:|--:|--:|",
    ]
    for (widget, control), taken in times.items():
        median, p95, slowest = np.percentile(taken, [50, 95, 100])
        lines.append(
            f"| {widget} | {control} | {median:.1f} | {p95:.1f} | {slowest:.0f} "
            f"| {usual[0] / median:.0f}× | {usual[1] / p95:.0f}× |"
        )
    lines += [
        "",
        f"{ROUNDS * STEPS_A_ROUND} steps each. Regions are voted on afresh every {STEPS_A_ROUND} steps.",
    ]
    lines += ["", "| Widget | Making it (ms) |", "|---|--:|"]
    return "\n".join(lines + [f"| {widget} | {1000 * taken:.0f} |" for widget, taken in making.items()])


def main() -> None:
    code = f"import runpy; print(runpy.run_path({str(Path(__file__).resolve())!r})['measure']())"
    pictures = []

    def relay(message: dict[str, Any]) -> None:
        content = message["content"]
        if message["msg_type"] == "stream":
            getattr(sys, content["name"]).write(content["text"])
        elif message["msg_type"] == "error":
            sys.exit("\n".join(content["traceback"]))
        elif message["msg_type"] == "display_data" and "image/png" in content["data"]:
            pictures.append(message["msg_id"])

    with run_kernel(cwd=ROOT) as kernel:
        kernel.execute_interactive(code, output_hook=relay)
    if len(pictures) < ROUNDS * STEPS_A_ROUND:
        sys.exit(f"The usual way sent only {len(pictures)} pictures, so its times are not to be trusted.")


if __name__ == "__main__":
    main()
