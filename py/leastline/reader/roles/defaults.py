"""Rank the numeric columns, the likeliest x and y first."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from leastline.reader.parsers.cells import classify_cell
from leastline.table.column import Column

from .uncertainties import is_uncertainty_name, may_be_uncertainty_of

_IDENTIFIER = re.compile(
    r"(?i)#|no\.?|nr\.?|№|id|idx|index|row(?:[ _.]?(?:names?|number|no))?|unnamed: ?\d+|"
    r"(?:zip|post) ?(?:code)?|fips|.*[ _.]id|id[ _.].*|(?-i:.*[a-z]I[Dd])"
)
_COUNTER = re.compile(
    r"(?i)(?:num(?:ber)?|obs\w*|trial|run|sample|point|pt|case|subject|record|item|entry|student|patient|pupil"
    r"|participant|rep(?:licate|eat)?|batch|tube|versuch|messung|essai)"
    r"(?:[ _.]?(?:#|no\.?|nr\.?|num(?:ber)?))?"
)
# These may also name a quantity, so the column must count from 0 or 1.
_POSSIBLE_COUNTER = re.compile(
    r"[inN]|(?i:s[lr]?\.? ?no\.?|(?:serial|standard|std\.?|test(?: ?tube)?|flask|vial|reading|measurement"
    r"|experiment|person)(?:[ _]?(?:#|no\.?|number))?)"
)
_FLAG = re.compile(r"(?i)(?:.*[ _.])?(?:flags?|qc|qa|quality|status|valid|ok)(?:[ _.].*)?")
_TIME = re.compile(
    r"(?:t|(?i:time\w*|elapsed|zeit|temps|tiempo|years?|yr|jahr|année|año|days?))(?:[ _(\[/].*)?"
)
_YEAR = re.compile(r"(?i)y(?:ea)?r|yyyy|jahr|année|año")
_CALENDAR_FIELD = re.compile(
    r"(?i)#?(?:mo|mn|mm|dd|dy|hr|hh|mon(?:th|at)?|mois|m[eê]s|day|tag|jour|d[ií]a|hour|doy|q(?:uarter|tr)"
    r"|decimal.?(?:date|year)?)"
)


class ColumnSample(NamedTuple):
    column: Column
    cells: Sequence[str]  # of the first rows, and then of some others

    @property
    def values(self) -> list[str]:
        return [cell for cell in self.cells if classify_cell(cell) != "missing"]

    @property
    def is_whole(self) -> bool:
        return all(re.fullmatch(r"\d+(?:\.0+)?|\D+", cell) for cell in self.values)

    @property
    def is_counter(self) -> bool:
        """Whether it is named as a count of rows or repeats, and holds whole numbers."""
        is_counting = [cell.rstrip(".") for cell in self.cells[:3]] in (list("012"), list("123"))
        return (is_counting and bool(_POSSIBLE_COUNTER.fullmatch(self.column.name))) or (
            bool(_COUNTER.fullmatch(self.column.name)) and self.is_whole
        )


def _is_row_name(sample: ColumnSample, is_corner: bool) -> bool:
    """Return whether a column holds identifiers, or the row numbers that R and pandas put in the corner."""
    # Statistics offices leave the corner above the years empty.
    is_index = (
        is_corner
        and sample.is_whole
        and not all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in sample.values)
    )
    is_zero_padded = sample.column.kind == "number" and any(
        re.fullmatch(r"0\d{3,}", cell) for cell in sample.cells
    )
    return (
        bool(_IDENTIFIER.fullmatch(sample.column.name))
        or sample.column.spelling == "month_name"
        or is_index
        or is_zero_padded
    )


def _is_unlinked_uncertainty(column: Column, columns: Sequence[Column]) -> bool:
    """Return whether `column` is named as an uncertainty, in a unit that another of `columns` has."""
    owners = [other for other in columns if other is not column and other.quantity.unit]
    has_owner = not owners or any(may_be_uncertainty_of(column, owner) for owner in owners)
    return is_uncertainty_name(column.name) and column.quantity.name != "U" and has_owner


def _restates(column: Column, x: Column) -> bool:
    """Return whether `column` is x again: elapsed time beside a clock, or a quantity in another unit."""
    is_other_unit = column.quantity[0] == x.quantity[0] and column.quantity[1] != x.quantity[1]
    return is_other_unit or (x.is_time and (column.is_time or bool(_TIME.fullmatch(column.name))))


def rank_columns(
    samples: Sequence[ColumnSample], hidden: Collection[int] = (), fitted_counters: Collection[int] = ()
) -> list[int]:
    """Return the indexes of the numeric columns, with the default x and y first."""
    columns = [sample.column for sample in samples]
    joined = {index for column in columns for index, _ in column.parts[1:]}
    numeric = [index for index, column in enumerate(columns) if column.is_numeric and index not in joined]
    has_year = any(_YEAR.fullmatch(column.name) or column.kind == "date" for column in columns)
    values = {index: samples[index].values for index in numeric if len(numeric) > 2}
    max_count = max(map(len, values.values()), default=0)

    def list_demerits(index: int) -> tuple[bool, ...]:
        column, distinct = columns[index], set() if columns[index].parts else set(values[index])
        return (
            index in hidden,
            column.name.lower() not in ("x", "y"),
            column.uncertainty_of is not None or _is_unlinked_uncertainty(column, columns),
            2 * len(values[index]) < max_count and not column.parts,
            bool(_FLAG.fullmatch(column.name)),
            _is_row_name(samples[index], not (index or column.name) and any(other.name for other in columns)),
            has_year and bool(_CALENDAR_FIELD.fullmatch(column.name)) and column.kind == "number",
            len(distinct) == 1 < len(values[index]),
            distinct == {"0", "1"} and len(values[index]) > 3 and index != numeric[0],
            samples[index].is_counter and index not in fitted_counters,
        )

    demerits = {index: list_demerits(index) if values else () for index in numeric}
    order = sorted(numeric, key=demerits.__getitem__)
    if len(order) < 2:
        return order
    first, *others = order
    # A date is x wherever it stands.
    dates = [
        index for index in others if demerits[index] == demerits[first] and columns[index].kind == "date"
    ]
    if dates and not columns[first].is_time and columns[first].name.lower() not in ("x", "y"):
        return [dates[0], *(index for index in order if index != dates[0])]
    second, *others = sorted(
        others, key=lambda index: (index in hidden, _restates(columns[index], columns[first]))
    )
    positions = {"x": 0, "y": 2}
    axes = sorted(
        (first, second),
        key=lambda i: (columns[i].kind != "date", positions.get(columns[i].name.lower(), 1), i),
    )
    return axes + others
