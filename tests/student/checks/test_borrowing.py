"""A from-scratch answer may not call scikit-learn or SciPy, by any name."""

import math
import sys

import pytest

from course_utils.student.checks.forms import Number
from tests.student.checks.parts import function_part, verdict

CALL = ([0, 0], [3, 4])
FROM_SCRATCH = function_part(Number(), math.dist, CALL, from_scratch=True)
BORROWING = [
    "from scipy.spatial.distance import euclidean as answer",
    "import scipy.spatial.distance as mine\ndef answer(a, b): return mine.cdist([a], [b])",
    "def answer(a, b):\n from sklearn.metrics import pairwise_distances as f\n return f([a], [b])",
    "from scipy.linalg import norm\ndef helper(v): return norm(v)\ndef answer(a, b): return helper(b)",
    "import importlib\ndef answer(a, b): return importlib.import_module('sci' + 'py.linalg').norm(b)",
    "from sklearn.neighbors import KDTree as T\ndef answer(a, b): return T([a]).query([b])[0]",
    "from scipy.spatial import cKDTree as T\ndef answer(a, b): return T([a]).query(b)[0]",
    "import scipy.spatial as s\ndef answer(a, b): return s.cKDTree([a]).query(b)[0]",
    "def answer(a, b):\n from scipy.spatial import cKDTree as T\n return T([a]).query(b)[0]",
    "import sys, scipy.linalg\ndef answer(a, b):\n sys.setprofile(None)\n return scipy.linalg.norm(b)",
]
OWN_WORK = [
    "import numpy as np\ndef answer(a, b): return np.linalg.norm(np.subtract(a, b))",
    "import numpy as scipy\ndef answer(a, b): return scipy.hypot(*b)",
    "import pandas as pd\ndef answer(a, b): return (pd.Series(b) ** 2).sum() ** 0.5",
    "import math, sklearn\nfrom scipy.spatial import cKDTree\nanswer = lambda a, b: math.dist(a, b)",
    "import math\ndef answer(a, b):\n import scipy.io\n from scipy import fft\n return math.dist(a, b)",
    "import math\ndef answer(a, b):\n from scipy.spatial import cKDTree\n return math.dist(a, b)",
    "import math\ndef answer(a, b):\n 'Like scipy and sklearn.'\n return math.dist(a, b)",
]


def written(source):
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    return namespace["answer"]


@pytest.mark.parametrize("source", BORROWING)
def test_borrowing_earns_nothing_where_the_exercise_forbids_it(source):
    found = verdict(FROM_SCRATCH, written(source))
    assert (found.mistake, found.credit) == ("borrowed", 0)
    assert verdict(function_part(Number(), math.dist, CALL), written(source)).credit == 1


@pytest.mark.parametrize("source", OWN_WORK)
def test_numpy_and_unused_imports_are_not_borrowing(source):
    assert verdict(FROM_SCRATCH, written(source)).credit == 1


def test_watching_ends_even_if_the_function_raises():
    before = sys.getprofile()
    assert verdict(FROM_SCRATCH, lambda a, b: 1 / 0).mistake == ""
    assert sys.getprofile() is before
