"""Run an answer, written as a student would write it, among the names that a notebook leaves behind."""

import textwrap

import numpy as np
from scipy.spatial.distance import cdist

from tests.answers import key_of, verdicts


def marked(name, namespace, exercise, code, *, hidden=True):
    """The verdicts on `code`: an answer cell or, for a function, its body."""
    master = key_of(name).master
    [cell] = master.answers_for(master.tests[exercise])
    if cell.source.startswith("def "):
        code = f"{cell.source.splitlines()[0]}\n{textwrap.indent(code, '    ')}"
    names = [part.name for part in key_of(name).exercises[exercise].parts]
    scope = {**namespace, **dict.fromkeys(names, ...)}
    exec(code, scope)
    return verdicts(name, exercise, *(scope[name] for name in names), hidden=hidden)


def calls_of(name, exercise):
    [part] = key_of(name).exercises[exercise].parts
    return [*part.public, *part.hidden]


def clear_cut(train, queries, ks):
    """Whether each K-th neighbour is plainly nearer than the next."""
    gaps = np.diff(np.sort(cdist(queries, train)))
    return gaps[:, np.array(ks) - 1].min() > 1e-6
