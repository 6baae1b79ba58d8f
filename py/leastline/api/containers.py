"""Conversion from and to NumPy, pandas and Polars containers, without importing those libraries."""

import sys
from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from importlib.util import find_spec
from typing import Any

from leastline.core.errors import LeastlineError
from leastline.core.limits import check_rows


def is_library_instance(value: Any, library: str, *classes: str) -> bool:
    """Return whether `value` is an instance of one of `classes` in `library`, if that is already imported."""
    module = sys.modules.get(library)
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in classes))


def is_frame(value: Any) -> bool:
    return is_library_instance(value, "pandas", "DataFrame") or is_library_instance(
        value, "polars", "DataFrame", "LazyFrame"
    )


def is_scalar(value: Any) -> bool:
    return isinstance(value, str | bytes) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0


def get_named_columns(frame: Any) -> list[tuple[Any, Any]]:
    """Return the (key, values) pairs of a data frame or a dictionary."""
    if is_library_instance(frame, "polars", "DataFrame", "LazyFrame"):
        return [(column.name, column) for column in frame.lazy().collect().get_columns()]
    return list(frame.items())


def _from_pandas(values: Any) -> Any:
    """Return `values` as a NumPy array or a list. Zoned times are converted to UTC."""
    pandas = sys.modules["pandas"]
    series = pandas.Series(values)
    if isinstance(series.dtype, pandas.CategoricalDtype):
        categories = series.cat.categories
        if categories.dtype.kind in "fMm":
            return _from_pandas(series.astype(categories.dtype))
        return series.astype(object).tolist()
    if isinstance(series.dtype, pandas.PeriodDtype):
        series = series.dt.to_timestamp()
    if isinstance(series.dtype, pandas.DatetimeTZDtype):
        series = series.dt.tz_convert(None)
    if is_library_instance(series.dtype, "numpy", "dtype"):
        return series.to_numpy()
    numpy_dtype = getattr(series.dtype, "numpy_dtype", None)
    if numpy_dtype is None or numpy_dtype.kind not in "iuf":
        return series.tolist()
    return sys.modules["numpy"].ma.array(
        series.to_numpy(numpy_dtype, na_value=0), mask=series.isna().to_numpy()
    )


def _from_polars(series: Any) -> Any:
    polars, dtype = sys.modules["polars"], series.dtype
    # to_numpy would convert integers with nulls to floats, which loses digits.
    is_float_or_time = dtype.is_float() or dtype in (polars.Date, polars.Datetime, polars.Duration)
    if find_spec("numpy") and (
        is_float_or_time or (dtype in (polars.Int32, polars.Int64) and not series.null_count())
    ):
        return series.to_numpy()
    if dtype == polars.Float32:
        series = series.cast(polars.String).cast(polars.Float64)
    return series.to_list()


def unwrap_sequence(values: Any, name: str) -> Any:
    """Return a copy of `values`: a NumPy array of numbers, dates or durations, or else a list."""
    if is_scalar(values) or isinstance(values, Mapping | Set):
        raise LeastlineError(f"{name} must be a sequence of numbers.")
    if isinstance(values, Sized):
        check_rows(len(values))
    if is_library_instance(values, "pandas", "Series", "Index") or is_library_instance(
        values, "pandas.api.extensions", "ExtensionArray"
    ):
        values = _from_pandas(values.to_flat_index() if hasattr(values, "levels") else values)
    elif is_library_instance(values, "polars", "Series"):
        values = _from_polars(values)
    elif (
        hasattr(values, "__array__")
        and not is_library_instance(values, "numpy", "ndarray")
        and "numpy" in sys.modules
    ):
        values = sys.modules["numpy"].asanyarray(values)
    if is_library_instance(values, "numpy", "ndarray"):
        if values.ndim > 1 and values.size != len(values):
            raise LeastlineError(f"{name} has the shape {values.shape}: pass one column.")
        values = values.reshape(-1)
        return values.copy() if values.dtype.kind in "iufMm" else values.tolist()
    cells = list(values)
    check_rows(len(cells))
    return cells


def has_zoned_dtype(values: Any) -> bool:
    dtype = getattr(values, "dtype", None)
    dtype = getattr(getattr(dtype, "categories", None), "dtype", dtype)
    return (getattr(dtype, "tz", None) or getattr(dtype, "time_zone", None)) is not None


def wrap_like(template: Any, values: Sequence[float]) -> Any:
    """Return `values` in the same type of container as `template`."""
    if is_scalar(template):
        return values[0]
    if is_library_instance(template, "pandas", "Series"):
        return sys.modules["pandas"].Series(values, index=template.index, dtype=float)
    if is_library_instance(template, "polars", "Series"):
        return sys.modules["polars"].Series(values, dtype=float)
    if hasattr(template, "__array__") and "numpy" in sys.modules:
        return sys.modules["numpy"].array(values, dtype=float).reshape(getattr(template, "shape", -1))
    return values
