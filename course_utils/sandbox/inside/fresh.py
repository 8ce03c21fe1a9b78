"""Serve the grader's steps from a Python of their own, where a warm parent cannot be forked."""

import os
import socket
import sys
from importlib import import_module

from ...course.postponed_imports import postponed, when_loaded
from .libraries import import_libraries

# A notebook's first cells import these, and few answers use them.
FOR_DEMOS = ("matplotlib", "matplotlib.pyplot", "seaborn", "requests")
# scikit-learn imports these for models that few notebooks use. A name that is missing here only costs time.
FOR_OTHER_MODELS = {
    "scipy": "interpolate optimize stats",
    "scipy.integrate": "trapezoid",
    "scipy.interpolate": "BSpline",
    "scipy.optimize": "linear_sum_assignment linprog minimize",
    "scipy.optimize._linesearch": "line_search_wolfe1 line_search_wolfe2 scalar_search_wolfe1",
    "scipy.stats": "chi2 gmean rankdata",
    "sklearn.decomposition": "PCA",
}


@postponed(FOR_DEMOS)
def main(port: int, libraries: list[str]) -> None:
    # A notebook that has imported these expects to find `matplotlib.pyplot`, and seaborn's colour maps.
    when_loaded("matplotlib", lambda _: [import_module(name) for name in ("matplotlib.pyplot", "seaborn")])
    from .runner import new_runner

    runner = new_runner()
    with postponed(f"{home}.{name}" for home, names in FOR_OTHER_MODELS.items() for name in names.split()):
        import_libraries(libraries, for_many=False)
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # to nowhere: the log is for start-up errors alone
    with socket.create_connection(("127.0.0.1", port)) as channel:
        channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        channel.sendall(f"{os.environ.pop('COURSE_TOKEN')} {os.getpid()}".encode())
        runner.serve(channel, forked=False)
