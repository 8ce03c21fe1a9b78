"""Two questions that scikit-learn asks of Python on every call, and whose answers never change.

On a small table they are an eighth of a fit.
"""

import inspect
from functools import cache
from inspect import Signature, getattr_static, signature
from types import FunctionType
from typing import Any

_known_signature = cache(signature)


def shorten_introspection() -> None:
    """Call it before scikit-learn is imported."""
    vars(inspect).update(getattr_static=_getattr_static, signature=_signature)


def _getattr_static(obj: Any, attr: str, *default: Any, **options: Any) -> Any:
    """Arrays, tables and lists have none of the marks that the narwhals library looks for."""
    if default and attr.startswith("__narwhals_") and type(obj).__module__ in ("numpy", "pandas", "builtins"):
        return default[0]
    return getattr_static(obj, attr, *default, **options)


def _signature(obj: Any, **options: Any) -> Signature:
    if not options and type(obj) is FunctionType and str(obj.__module__).startswith("sklearn."):
        return _known_signature(obj)
    return signature(obj, **options)
