"""Without the fork, a notebook still gets its pictures and its downloads."""

from contextlib import closing

import pytest

from course_utils.course.settings import Limits
from course_utils.course.statements import read_code
from course_utils.exercises.knn_week import KNN_WEEK
from course_utils.sandbox.back_ends import launcher_for
from course_utils.sandbox.run import run_steps
from course_utils.sandbox.steps import Execute, Workspace

pytestmark = pytest.mark.slow
FIRST_CELL = "import sys, numpy as np, matplotlib.pyplot as plt, seaborn as sns, requests"


@pytest.fixture(scope="module")
def run():
    def last_reply(cell):
        steps = [Execute(code, len(read_code(code).statements), shown=True) for code in (FIRST_CELL, cell)]
        replies = run_steps(launcher, Workspace(downloads={"plums.csv": b"a,b"}), limits, steps)
        assert not [reply for reply in replies if reply.errors or reply.stops]
        return replies[-1]

    limits = Limits(real_kernel=True, cell_cpu_seconds=60)
    with closing(launcher_for(limits, [], trusted=True)) as launcher:
        launcher.warm(KNN_WEEK.libraries)
        yield last_reply


@pytest.mark.parametrize(
    "cell",
    [
        "plt.imshow(np.eye(2), cmap='rocket'); plt.show(); plt.plot([1, 2]);",
        "sns.histplot([1, 2]); plt.show(); sns.heatmap(np.eye(2));",
        "from matplotlib.colors import ListedColormap\nfrom matplotlib.pyplot import *\n"
        "imshow(np.eye(2), cmap=ListedColormap(['red', 'blue'])); show(); plot([1]);",
        "import matplotlib, pandas\nmatplotlib.use('agg'); pandas.Series([1, 2]).plot()\n"
        "matplotlib.pyplot.show(); plt.plot([1]);",
    ],
    ids=["pyplot", "seaborn", "parts", "pandas"],
)
def test_each_way_into_plotting_shows_its_pictures(run, cell):
    assert len(run(cell).pictures) == 2


def test_a_download_is_stood_in_for(run):
    assert run("requests.get('https://example.invalid/plums.csv').text").result == "'a,b'"
