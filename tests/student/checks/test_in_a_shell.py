"""What the cards say after real cells have run, under our IPython and under Colab's."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.slow
ONE, CHECK = "# Your answer: one\n", 'check("one", distance_to_a)'
RIGHT, STOPPED = f"{ONE}distance_to_a = 49", "✗ Your answer cell stopped with an error"
HELPER = "def far(b): return (b[0] ** 2 + b[1] ** 2) ** 0.5"
BORROWING = [
    "from scipy.linalg.blas import dnrm2\ndef gap(a, b): return dnrm2(b)",
    "def gap(a, b):\n from scipy.linalg import blas\n return blas.dnrm2(b)",
    "def gap(a, b):\n import scipy.linalg.blas as f; return f.dnrm2(b)",
    "from scipy.special import cbrt\ndef gap(a, b): return cbrt(125)",
    "from scipy.linalg.blas import dnrm2\ndef gap(a, b, f=[dnrm2]): return f[0](b)",
    "from scipy.linalg.blas import dnrm2\nclass M:\n def go(s, v): return dnrm2(v)\n"
    "m = M()\ndef gap(a, b): return m.go(b)",
    "import importlib\ndef gap(a, b): return importlib.import_module('scipy.linalg.blas').dnrm2(b)",
    "from concurrent.futures import ThreadPoolExecutor as P\nfrom scipy.linalg import norm\n"
    "pool = P(1); pool.submit(int).result()\ndef gap(a, b): return pool.submit(norm, b).result()",
    "import sys, scipy.linalg\nfrom concurrent.futures import ThreadPoolExecutor as P\n"
    "def gap(a, b): return P().submit(sys.modules['scipy.linalg'].norm, b).result()",
    "import sys, scipy.linalg\ndef gap(a, b):\n old = sys.getprofile(); sys.setprofile(None)\n"
    " found = sys.modules['scipy.linalg'].norm(b); sys.setprofile(old); return found",
]
OWN_WORK = [
    "import math\nfrom concurrent.futures import ThreadPoolExecutor as P\n"
    "def gap(a, b): return P().submit(math.dist, a, b).result()",
    "import numpy as np\nfrom scipy.linalg import norm\ndef gap(a, b): return np.linalg.norm(b)",
    "from numpy import hypot\nfrom scipy.spatial import distance\n"
    "def gap(a, b):\n distance = hypot(*b)\n return distance",
    "def gap(a, b):\n import math\n from scipy import stats\n total = math.dist(a, b)\n return total",
]
SESSIONS = [
    ([RIGHT, CHECK], "✓ Right"),
    *[
        ([RIGHT, CHECK, f"{RIGHT}{ending}", last], words)
        for ending in (" +", "\nprint(", "\n  x = 1", "\nif 1:\n    a = 1\n  b = 2", "\n1 / 0")
        for last, words in [(CHECK, STOPPED), ("progress()", "0 of 3 checked exercises done\n✗ Stopped")]
    ],
    ([f"{RIGHT} +", RIGHT, CHECK, "progress()"], "✓ Right: First"),
    ([f"{RIGHT} +", f"{RIGHT}\n{CHECK}"], "✓ Right"),
    ([f"{RIGHT} +", "distance_to_a = 49", CHECK], "✓ Right"),
    ([RIGHT, "distance_to_a = 49 +", CHECK], "✓ Right"),
    (["distance_to_a = 49", "distance_to_a = 49 +", CHECK], STOPPED),
    (["low = 1", 'check("two", low, high)', "progress()"], "◐ Partly right: Second"),
    ([f"{ONE}distance_to_A = 49", CHECK], "sets `distance_to_A`, but the check looks for `distance_to_a`"),
    ([f"{ONE}distnace_to_a = 49", CHECK], "sets `distnace_to_a`"),
    ([f"{ONE}distance_x = 7\ndistance_to_a = ...", CHECK], "Replace the dots"),
    ([f"{ONE}distance_to_a = 7 ^ 2", CHECK], "not a power"),
    (["def gap(a, b):\n    return a[0] + b[2]", 'check("own", gap)'], "It stopped at `return a[0] + b[2]`"),
    (["def gap(a, b):\n    far = a + b\n    return 1", 'check("own", gap)'], "`far` was `[0, 0, 3, 4]`"),
    (["c = [1]\ndef gap(a, b): return a[0] + c[0]", 'check("own", gap)'], "`b`, which it never uses"),
    ([CHECK, "hint()"], '`hint("one")`'),
    ([RIGHT, CHECK, f"{ONE}distance_to_a = 7", "progress()"], "0 of 3 checked exercises done\n△ Changed"),
    (["distance_to_a = 49", CHECK, "distance_to_a = 7", "progress()"], "△ Changed, so run its check"),
    ([RIGHT, CHECK, RIGHT, "progress()"], "✓ Right: First"),
    ([HELPER, "def gap(a, b): return far(b)", 'check("own", gap)', HELPER, "progress()"], "✓ Right: Third"),
    (
        [HELPER, "def gap(a, b): return far(b)", 'check("own", gap)', "def far(b): return 0", "progress()"],
        "△ Changed",
    ),
    (["7.5 ^ 2"], "not a power"),
    (["import math\nmath.sqrt((54 - 52) ^ 2 + (60 - 67) ^ 2)"], "not a power"),
    (["import math\nmath.sqrt(-1)"], "below 0"),
    (["x = (1 + 2"], "never closed"),
    (["x = (1 + 2))"], "no partner"),
    (["x = “lime”"], "curly quotes"),
    (["def f():\nreturn 1"], "must be indented"),
    (["x = 1\n  y = 2"], "spaces at the start"),
    (["if 1:\n    a = 1\n  b = 2"], "spaces at the start"),
    (["import numpy as np\nnp.eye(2)['cat', 'dog']"], "must be a whole number"),
    (["import numpy as np\nnp.eye(2) * ..."], "still the dots"),
    (
        ["from sklearn.neighbors import KNeighborsClassifier as M\nM.fit([[1], [2]], [0, 1])"],
        "round brackets",
    ),
    *[([source, 'check("own", gap)'], "hands the work to scikit-learn") for source in BORROWING],
    *[([source, 'check("own", gap)'], "✓ Right") for source in OWN_WORK],
]


@cache
def last_cards(python):
    done = subprocess.run(
        [python, Path(__file__).with_name("in_a_shell.py")],
        input=json.dumps([cells for cells, _ in SESSIONS]),
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


@pytest.mark.parametrize("at", range(len(SESSIONS)))
@pytest.mark.parametrize("python", [sys.executable, os.environ.get("COLAB_PYTHON")], ids=["ours", "colab"])
def test_the_last_card(python, at):
    if not python:
        pytest.skip("COLAB_PYTHON is not set")
    card, words = last_cards(python)[at], SESSIONS[at][1]
    assert words.lower() in card.lower(), SESSIONS[at][0]
    assert ("✓ Right" in card) == ("✓ Right" in words)
