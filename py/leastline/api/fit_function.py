"""The public `fit` function."""

from typing import Any

from leastline.core.errors import LeastlineError

from .data import Data
from .frame_data import FrameData
from .frames import Frame, is_tabular
from .input_column import InputColumn
from .result import Result


def fit(xs: Any, ys: Any = None, **options: Any) -> Result:
    """Fit `ys` against `xs`; `fit(read(…))` and `fit(frame, x=…, y=…)` work too.

    docs/python.md lists the options.
    """
    if isinstance(xs, Data):
        if ys is not None:
            raise LeastlineError("The result of read has its own ys: omit ys, or pass its xs in place of it.")
        return xs.fit(**options)
    has_multiple_ys = any(options.get(name) is not None for name in ("series", "replicates"))
    if ys is None and is_tabular(xs) and not (has_multiple_ys and getattr(xs, "ndim", 2) == 1):
        return FrameData(Frame.from_source(xs), **options).fit()
    if has_multiple_ys and ys is not None:
        raise LeastlineError(
            "Pass only one of ys, series and replicates. group combines with ys or replicates."
        )
    if "x" in options or "y" in options:
        raise TypeError("The options 'x' and 'y' name columns, so they need a data frame.")
    x = InputColumn.from_values(xs, "x")
    y = None if has_multiple_ys else InputColumn.from_values(ys, "y")
    return FrameData(Frame(), x=x, y=y, **options).fit()
