"""Exact least squares fits, from sequences, data frames, text and workbooks.

>>> import leastline
>>> leastline.fit([1, 2, 3, 4, 5], [2, 3, 5, 4, 6]).equation
'y = 0.9x + 1.3'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.errors import AssumptionWarning, LeastlineError, Question, Undefined

if TYPE_CHECKING:
    from .api import Data, Result, fit, read

__all__ = ["AssumptionWarning", "Data", "LeastlineError", "Question", "Result", "Undefined", "fit", "read"]


def __getattr__(name: str) -> Any:
    # The page imports this package too, and its start-up must not load the API.
    if name in __all__:
        return getattr(import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
