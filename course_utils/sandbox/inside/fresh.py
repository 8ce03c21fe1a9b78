"""Serve the grader's steps from a Python of their own, where a warm parent cannot be forked."""

import os
import socket
import sys
from importlib import import_module

from .libraries import import_libraries
from .postponed import postpone, when_loaded

# A notebook's first cells import these, and few answers use them.
FOR_DEMOS = ("matplotlib", "matplotlib.pyplot", "seaborn", "requests")
# scikit-learn imports these for models that few notebooks use. A name that is missing here only costs time.
FOR_OTHER_MODELS = {
    "numpy": "f2py testing",
    "scipy": "interpolate optimize stats",
    "scipy.integrate": "trapezoid",
    "scipy.interpolate": "BSpline",
    "scipy.io": "loadmat",
    "scipy.optimize": "linear_sum_assignment linprog minimize",
    "scipy.optimize._linesearch": "line_search_wolfe1 line_search_wolfe2 scalar_search_wolfe1",
    "scipy.stats": "chi2 gmean rankdata",
    "sklearn.callback._progressbar": "ProgressBar",
    "sklearn.decomposition": "PCA",
}


def main(port: int, libraries: list[str]) -> None:
    others = [f"{package}.{name}" for package, names in FOR_OTHER_MODELS.items() for name in names.split()]
    postpone([*FOR_DEMOS, *others])
    # A notebook that has imported these expects to find `matplotlib.pyplot`, and seaborn's colour maps.
    when_loaded("matplotlib", lambda _: [import_module(name) for name in ("matplotlib.pyplot", "seaborn")])
    from .runner import new_runner

    runner = new_runner()
    import_libraries(libraries, for_many=False)
    postpone(FOR_DEMOS)  # a notebook that asks for one of the others gets the real thing
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # to nowhere: the log is for start-up errors alone
    with socket.create_connection(("127.0.0.1", port)) as channel:
        channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        channel.sendall(f"{os.environ.pop('COURSE_TOKEN')} {os.getpid()}".encode())
        runner.serve(channel, forked=False)
