"""Setting an axis's formula or time unit, and updating the settings that depend on it."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import ceil, floor, isnan

from leastline.core.number_format import round_to_significant
from leastline.core.rational import get_magnitude, get_power_of_ten
from leastline.core.tasks import Task, map_with_progress
from leastline.fitting.points import PointBlock
from leastline.formula.expression import find_symbol_names
from leastline.reader.selection import load_columns

from .analysis import collect_points
from .axis_formulas import remap_formula, resolve_formula
from .axis_limits import reset_axis_limits, set_axis_limits
from .document import Document
from .grouping import reset_series
from .series import keep_single_y

_MAX_DIGITS = 17


def load_used_columns(document: Document) -> Task[Document]:
    """Load every column that a visible series uses, including the operands of the axis formulas."""
    columns = dict.fromkeys(index for series in document.split_series() for index in series.columns_in_use)
    return document.replace_table((yield from load_columns(document.table, list(columns))))


def remap_formulas(old: Document, new: Document, symbol_map: Mapping[str, str]) -> Document:
    """Copy the axis formulas of `old` to `new`. `symbol_map` has each changed axis or column index."""
    for axis, formula in old.formulas.items():
        text, new_axis = old.get_setting(f"{axis}_as"), symbol_map.get(axis, axis)
        if not formula.parse_error:
            text = remap_formula(text, old.table.columns, new.table.columns, symbol_map)
        label = old.get_setting(f"{axis}_as_label")
        new = new.replace_settings(**{f"{new_axis}_as": text, f"{new_axis}_as_label": label})
    return new


def _round_range_limit(limit: float, neighbour: float, round_outwards: Callable[[Fraction], int]) -> Fraction:
    """Return `limit` rounded to the fewest digits that move it at most halfway to `neighbour`."""
    value = Fraction(repr(limit))
    for digits in range(_MAX_DIGITS if value else 0):
        step = get_power_of_ten(get_magnitude(value) - digits)
        rounded = round_outwards(value / step) * step
        if abs(rounded - value) <= abs(Fraction(neighbour) - value) / 2:
            return rounded
    return value


def _include_all_rows(document: Document) -> Document:
    """Return `document` without exclusions, filter or row groups, since the user may restore those rows."""
    table = reset_series(document.table) if document.table.current_series.group else document.table
    blocks = tuple(block.replace(excluded=frozenset(), filtered_rows=frozenset()) for block in table.blocks)
    columns = tuple(column._replace(excludes_in=None) for column in table.columns)
    return document.replace_table(table._replace(blocks=blocks, columns=columns)).replace_settings(
        readings="each"
    )


def _partition_xs(block: PointBlock, fitted: PointBlock | None) -> tuple[list[float], list[float]]:
    """Return the x values of `block` whose rows are in `fitted`, and the others."""
    fitted_rows, inside, outside = set(fitted.row_indices if fitted else ()), list[float](), list[float]()
    for row_index, x in zip(block.row_indices, block.x.floats, strict=True):
        (inside if row_index in fitted_rows else outside).append(x)
    return inside, outside


def _convert_fit_range(old: Document, new: Document) -> Task[Document]:
    """Give `new` a range that selects the same points as that of `old`, if they are still contiguous in x."""
    old_series = (yield from collect_points(_include_all_rows(old))).series_analyses
    new_series = (yield from collect_points(_include_all_rows(new))).series_analyses
    block_pairs = [
        (block, before.points.blocks_by_index.get(index))
        for before, after in zip(old_series, new_series, strict=False)
        for index, block in after.points.blocks_by_index.items()
    ]
    partitions = yield from map_with_progress(lambda pair: _partition_xs(*pair), block_pairs)
    inside = [x for xs, _ in partitions for x in xs if not isnan(x)]
    outside = [x for _, xs in partitions for x in xs]
    low, high = min(inside, default=0.0), max(inside, default=0.0)
    if not inside or any(low <= x <= high for x in outside):
        return new
    below, above, margin = (
        [x for x in outside if x < low],
        [x for x in outside if x > high],
        (high - low) / 10,
    )
    start = _round_range_limit(low, max(below, default=low - margin), floor)
    stop = _round_range_limit(high, min(above, default=high + margin), ceil)
    needs_both = any(map(isnan, outside))  # only a closed range leaves out a point whose x is undefined
    return set_axis_limits(
        new, from_=start if below or needs_both else None, to=stop if above or needs_both else None
    )


def set_axis_formula(document: Document, axis: str, text: str) -> Task[Document]:
    """Plot the formula `text` on `axis`. An empty or identity formula plots the column unchanged."""
    old, table, text = document, document.table, text.strip()
    text = "" if text and resolve_formula(text, table.columns, *table.selection.axes).text == axis else text
    if text == document.get_setting(f"{axis}_as"):
        return document
    if axis == "y" and text and table.selection.replicates and not table.has_series_in_columns:
        # A formula that names the replicate columns, such as their difference, gives one point per row.
        uses_y = "y" in find_symbol_names(resolve_formula(text, table.columns))
        document = document if uses_y else document.replace_table(keep_single_y(table))
    document = reset_axis_limits(document, axis).without_constraints.replace_settings(
        **{f"{axis}_as": text, f"{axis}_as_label": ""}, guess_slope=None, guess_intercept=None
    )
    if axis == "y":
        document = document.replace_settings(sample_weight=None)
    document = yield from load_used_columns(document)
    return (yield from _convert_fit_range(old, document)) if axis == "x" and old.fit_range else document


def set_time_unit(document: Document, unit: str) -> Task[Document]:
    """Set the unit of a date or duration x, converting its uniform uncertainty and the fitted range."""
    old, uncertainty = document, document.fit_settings.x_uncertainty
    document = document.without_constraints.replace_settings(time_unit=unit)
    if uncertainty and not uncertainty.endswith("%"):
        converted = Fraction(uncertainty) * old.time_scale[1] / document.time_scale[1]
        document = document.replace_settings(x_uncertainty=round_to_significant(converted, _MAX_DIGITS).text)
    if not document.fit_settings.x_as:
        return document
    document = reset_axis_limits(document, "x")
    return (yield from _convert_fit_range(old, document)) if old.fit_range else document
