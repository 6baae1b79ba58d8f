"""Find summary rows in one linear pass. Such a row needs two signs: its arithmetic and its structure."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from math import inf, isnan, nan, prod, sqrt, sumprod
from typing import NamedTuple

from leastline.core.errors import LeastlineError
from leastline.core.tasks import Task
from leastline.reader.decision import Certainty, Decision
from leastline.reader.parsers.cells import parse_cells
from leastline.reader.sources.cell_source import CellSource
from leastline.table.source import parse_line_numbers
from leastline.table.table import Table

from .summary_signs import BLANK_LINE, NO_LABEL, TOTAL_LABELS, find_signs

_MAX_COLUMNS = 12
# The chance of a coincidence, below which arithmetic counts with a sign other than a label, and alone.
_MAX_CHANCE_WITH_SIGN, _MAX_CHANCE_ALONE = 0.1, 0.01


class _Aggregate(NamedTuple):
    """Of one column's values in some rows."""

    size: int = 0
    total: float = 0
    sum_of_squares: float = 0
    minimum: float = inf
    maximum: float = -inf

    def add(self, values: Sequence[float]) -> _Aggregate:
        values = [value for value in values if not isnan(value)]
        return _Aggregate(
            self.size + len(values),
            self.total + sum(values),
            self.sum_of_squares + sumprod(values, values),
            min([self.minimum, *values]),
            max([self.maximum, *values]),
        )

    def compute(self, statistic: str) -> float:
        mean = self.total / self.size
        deviation = sqrt(max(self.sum_of_squares - mean * self.total, 0) / max(self.size - 1, 1))
        values = {"sum": self.total, "mean": mean, "standard deviation": deviation, "count": self.size}
        return (values | {"minimum": self.minimum, "maximum": self.maximum}).get(statistic, nan)


class _Column(NamedTuple):
    values: list[float]  # NaN where missing
    decimal_places: list[int]


class _Match(NamedTuple):
    statistic: str
    chance: float  # that a row of data would match as closely


def _match_value(value: float, unit: float, aggregate: _Aggregate, statistic: str) -> _Match | None:
    """Return a match if `value`, whose last digit is worth `unit`, is that statistic within its rounding."""
    # Each term of a sum may be rounded too.
    tolerance = max(unit / 2, min(aggregate.size * unit / 2, abs(value) / 100) if statistic == "sum" else 0)
    if not abs(aggregate.compute(statistic) - value) <= tolerance + abs(value) * 1e-12:
        return None
    spread = max(aggregate.maximum - aggregate.minimum, abs(value) if statistic == "sum" else 0, unit)
    # Beside zeros, a repeated value is their sum.
    is_repeat = statistic == "sum" and aggregate.minimum >= 0 and value <= aggregate.maximum + tolerance
    return _Match(statistic, 1 if is_repeat else min(2 * tolerance / spread, 1))


def _match_row(columns: Sequence[_Column], row: int, scope: Sequence[_Aggregate], sign: str) -> _Match | None:
    """Return how `row` summarizes `scope`, if it does in every column that it fills.

    Beside sums, a rate or an x may lie anywhere in its column's range, as a weighted mean does.
    """
    is_labelled = sign not in (BLANK_LINE, NO_LABEL, "")
    statistics = (sign,) if is_labelled and sign not in TOTAL_LABELS else ("sum", "mean")
    matches, rate_count = [], 0
    for column, aggregate in zip(columns, scope, strict=True):
        if isnan(value := column.values[row]):
            continue
        if aggregate.size < (1 if sign == "sum" else 2):
            return None
        candidates = (
            _match_value(value, 10.0 ** -column.decimal_places[row], aggregate, name) for name in statistics
        )
        if match := next(filter(None, candidates), None):
            matches.append(match)
        elif aggregate.minimum <= value <= aggregate.maximum:
            rate_count += 1
        else:
            return None
    sum_count = sum(match.statistic == "sum" and match.chance < 1 for match in matches)
    if not matches or (rate_count and sum_count < (1 if is_labelled else 2)):
        return None
    return _Match("sum" if sum_count else matches[-1].statistic, prod(match.chance for match in matches))


def _add_rows(
    scope: Sequence[_Aggregate], columns: Sequence[_Column], start: int, stop: int
) -> list[_Aggregate]:
    return [
        aggregate.add(column.values[start:stop]) for aggregate, column in zip(scope, columns, strict=True)
    ]


def _scan_rows(columns: Sequence[_Column], signs: Mapping[int, str]) -> dict[int, str]:
    """Return the statistic of each signed row that summarizes the rows above it.

    Those are the rows since the last sign, since the last summary row, or all of them.
    """
    empty = [_Aggregate()] * len(columns)
    since_sign = since_summary = whole = empty
    summaries: dict[int, str] = {}
    start = 0  # of the rows that are in no scope yet
    for row, sign in sorted(signs.items()):
        if row > start:
            since_summary = _add_rows(empty if start - 1 in summaries else since_summary, columns, start, row)
            # A labelled row that did not match may still be a summary, with an error in it.
            is_after_label = signs.get(start, NO_LABEL) not in (BLANK_LINE, NO_LABEL)
            since_sign = _add_rows(empty, columns, start + is_after_label, row)
            whole = _add_rows(whole, columns, start, row)
        matches = (_match_row(columns, row, scope, sign) for scope in (since_sign, since_summary, whole))
        max_chance = _MAX_CHANCE_WITH_SIGN if sign in (BLANK_LINE, NO_LABEL) else inf
        if match := next((match for match in matches if match and match.chance < max_chance), None):
            summaries[row] = match.statistic
        elif sign not in (BLANK_LINE, NO_LABEL) and summaries.get(row - 1, "sum") != "sum":
            summaries[row] = "summary"  # another statistic in the same footer
        start = row + (row in summaries)
    return summaries


def _mask_rows(columns: Sequence[_Column], rows: Collection[int]) -> list[_Column]:
    return [
        column._replace(values=[nan if row in rows else value for row, value in enumerate(column.values)])
        if rows
        else column
        for column in columns
    ]


def _confirm_signs(columns: Sequence[_Column], signs: Mapping[int, str]) -> dict[int, str]:
    """Return the summary rows, whether they stand below their rows or, with a label, above them."""
    summaries, last = _scan_rows(columns, signs), len(columns[0].values) - 1
    labelled = [row for row, sign in signs.items() if sign in TOTAL_LABELS]
    if remaining := {last - row: signs[row] for row in labelled if row not in summaries}:
        reversed_columns = [
            _Column(values[::-1], places[::-1]) for values, places in _mask_rows(columns, summaries)
        ]
        summaries |= {
            last - row: statistic for row, statistic in _scan_rows(reversed_columns, remaining).items()
        }
    # If most rows with such a label do not match, it names a category, and the rest match by chance.
    if 2 * sum(row in summaries for row in labelled) < len(labelled) - 1:
        return {row: statistic for row, statistic in summaries.items() if row not in labelled}
    return summaries


def _load_columns(source: CellSource, table: Table) -> Task[list[_Column]]:
    numeric = (
        index
        for index, column in enumerate(table.columns[: len(source.column_origins)])
        if column.kind == "number"
    )
    columns = {index: _Column([], []) for index in islice(numeric, _MAX_COLUMNS)}
    for block_index, block in enumerate(table.blocks):
        unloaded = columns.keys() - block.columns.keys()
        cells = source.read_chunk(block.chunk, unloaded).columns if unloaded and block.chunk else {}
        for index, (values, decimal_places) in columns.items():
            numbers = block.get_column(index)
            with suppress(LeastlineError):  # an unused column may hold a number past the limit
                numbers = parse_cells(cells[index], table.columns[index]) if index in cells else numbers
            values += (
                nan if row in numbers.missing_cells else value for row, value in enumerate(numbers.floats)
            )
            decimal_places += numbers.decimal_places
        yield block_index / len(table.blocks)
    return list(columns.values())


def _explain_edge_row(columns: Sequence[_Column], row: int, sign: str) -> str:
    """Return the one sign that the first or last row has of being a summary, if it has any."""
    if sum(not isnan(column.values[row]) for column in columns) < min(2, len(columns)):
        return ""
    scope = _add_rows([_Aggregate()] * len(columns), _mask_rows(columns, [row]), 0, len(columns[0].values))
    match = _match_row(columns, row, scope, "") if scope[0].size > 2 else None
    # A row of data may equal the means, but a computed mean has more decimal places than its column.
    is_computed = any(
        column.decimal_places[row]
        > max(chain(column.decimal_places[:row], column.decimal_places[row + 1 :]), default=0)
        for column in columns
    )
    if match and match.chance < _MAX_CHANCE_ALONE and (match.statistic == "sum" or is_computed):
        return f"equals the {match.statistic} of the other rows"
    # One long sum is no coincidence, even if the other columns have errors in theirs.
    matches = (
        _match_row([column], row, [aggregate], "")
        for column, aggregate in zip(columns, scope, strict=True)
        if aggregate.size > 4
    )
    if any(match and match.statistic == "sum" and match.chance < _MAX_CHANCE_ALONE**2 for match in matches):
        return "equals the sum of the other rows in one column"
    is_largest = any(
        column.values[row] > aggregate.maximum for column, aggregate in zip(columns, scope, strict=True)
    )
    is_labelled = is_largest if sign == "sum" else sign == "mean" and row > 0
    return f"is labelled as a {sign}, but is not that of the other rows" if is_labelled else ""


def _list_edge_rows(columns: Sequence[_Column]) -> list[int]:
    """Return the last and the first row that have a value."""
    rows = range(len(columns[0].values))
    scans = (
        (row for row in order if not all(isnan(column.values[row]) for column in columns))
        for order in (reversed(rows), rows)
    )
    return list(dict.fromkeys(row for scan in scans for row in islice(scan, 1)))


def _ask_summary_row(
    columns: Sequence[_Column], row: int, line: int, reason: str
) -> Decision[dict[int, str]]:
    values = ", ".join(
        f"{column.values[row]:.10g}" for column in columns[:4] if not isnan(column.values[row])
    )
    answers = {"skip": "a summary row", "keep": "a data point"}
    return Decision({}, answers, Certainty.AMBIGUOUS, f"Line {line} ({values}) {reason}", "sums", (line,))


def find_summary_rows(source: CellSource, table: Table) -> Task[Decision[dict[int, str]]]:
    """Return the reason why each summary row is one, by its line. `table` is as it was read."""
    options = source.options
    if options.sums == "all" or not table.blocks[0].lines:
        return Decision({})
    signs_by_line = yield from find_signs(source, table)
    # A table of several blocks is searched only if a row has a structural sign.
    columns = (yield from _load_columns(source, table)) if signs_by_line or len(table.blocks) == 1 else []
    if not columns:
        return Decision({})
    lines = [line for block in table.blocks for line in block.lines]
    kept_lines = parse_line_numbers(options.keep_lines)
    signs = {
        row: signs_by_line[line]
        for row, line in enumerate(lines)
        if line in signs_by_line and line not in kept_lines
    }
    summaries = _confirm_signs(columns, signs)
    hidden_rows = {row for row, line in enumerate(lines) if line in source.hidden_lines}
    if hidden_rows and options.sums != "keep":
        # Under a filter, a spreadsheet sums only the visible rows.
        summaries |= _confirm_signs(_mask_rows(columns, hidden_rows), {len(lines) - 1: NO_LABEL} | signs)
    reasons = {lines[row]: f"it is the {statistic} of other rows" for row, statistic in summaries.items()}
    columns = _mask_rows(columns, summaries)
    is_label_rare = sum(sign in TOTAL_LABELS and row not in summaries for row, sign in signs.items()) <= 2
    for row in _list_edge_rows(columns):
        explanation = _explain_edge_row(columns, row, signs.get(row, "") if is_label_rare else "")
        if not explanation or lines[row] in kept_lines or options.sums == "keep":
            continue
        if not options.sums:
            return _ask_summary_row(columns, row, lines[row], explanation)
        reasons[lines[row]] = "it is a summary row"
    return Decision(reasons)
