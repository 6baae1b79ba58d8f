"""Sentinels, which are numbers that stand for a missing value."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from leastline.core.errors import quote_text
from leastline.core.tasks import Task, map_with_progress
from leastline.reader.decision import ColumnOverrides, Decision, ask, assume
from leastline.reader.parsers.number_shapes import normalize_text
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray

_NINES = ["-99", *(sign + "9" * length for sign in ("-", "") for length in range(3, 8))]
_SENTINELS = frozenset(float(whole + fraction) for whole in _NINES for fraction in ("", ".9", ".99", ".999"))
_NUMBER = r"(?<![\w.,-])-?\d{1,20}(?:[.,]\d{1,9})?(?:[eE]\+?\d\d)?(?![\w%-])"
_MISSING = r"(?:missing|no[ _-]?data|fill[ _]?value|not available|\bn/?a\b|\bnull|fehl|manqu|faltan|欠測|缺)"
_DEFINITION = (
    rf"{_NUMBER} *(?:=|means|indicates) *{_MISSING}|{_MISSING}[\w ]*(?:=|code:?|\bas|value:) *{_NUMBER}"
)


def _find_numbers(text: str) -> set[float]:
    return {float(number.replace(",", ".")) for number in re.findall(_NUMBER, text)}


def find_declared_sentinels(text: str) -> set[float]:
    """Return the numbers that the lines around a table declare to be missing values."""
    sentinels: set[float] = set()
    for line in re.sub(r"[,;](?=-)|(?<=\D),", " ", normalize_text(text)).split("\n"):
        if re.search(_MISSING, line, re.IGNORECASE):
            # Other numbers on such a line are counts and years, unless the line defines them.
            sentinels |= {number for number in _find_numbers(line) if number < 0 or number in _SENTINELS}
            sentinels |= _find_numbers(" ".join(re.findall(_DEFINITION, line[:300], re.IGNORECASE)))
    return sentinels


def mask_sentinels(numbers: DecimalArray, sentinels: Collection[float]) -> DecimalArray:
    masked = {row: numbers.format_cell(row) for row, value in enumerate(numbers.floats) if value in sentinels}
    mantissas = [0 if row in masked else mantissa for row, mantissa in enumerate(numbers.mantissas)]
    missing_cells = {**masked, **numbers.missing_cells}
    return DecimalArray(mantissas, numbers.exponent, missing_cells, decimal_places=numbers.decimal_places)


def _collect_values(numbers: DecimalArray, declared: set[float]) -> tuple[set[float], list[float]]:
    """Return the possible sentinels in `numbers`, and the extremes of its other values."""
    bounds, suspects = list(map(float, numbers.bounds)), _SENTINELS | declared
    if not (declared or numbers.missing_cells) and suspects.isdisjoint(bounds):
        return set(), bounds
    values = {value for row, value in enumerate(numbers.floats) if row not in numbers.missing_cells}
    others = sorted(values.difference(suspects))
    return values.intersection(suspects), others[:2] + others[2:][-1:]


def decide_sentinels(
    column: Column, arrays: Sequence[DecimalArray], declared: set[float], overrides: ColumnOverrides
) -> Task[Decision[Column]]:
    """Return `column` with its sentinels: those `declared`, and listed ones far outside the other values."""
    answer = overrides.find("missing", "measured")
    arrays = list(filter(len, arrays))
    bounds = yield from map_with_progress(lambda numbers: numbers.bounds, arrays)
    extremes = (min(low for low, _ in bounds), max(high for _, high in bounds)) if bounds else ()
    if answer == "measured" or (not declared and _SENTINELS.isdisjoint(map(float, extremes))):
        return Decision(column)
    results = yield from map_with_progress(partial(_collect_values, declared=declared), arrays)
    suspects, others = (
        {value for values, _ in results for value in values},
        [value for _, values in results for value in values],
    )
    sentinels = suspects & declared
    for value in sorted(suspects - declared) if len(others) > 1 else ():
        low, high = min(others), max(others)
        distance, size = max(low - value, value - high), max(-low, high)
        is_only_negative = value < 0 <= low and distance > high - low
        is_far = distance > 10 * (high - low) and (is_only_negative or abs(value) > 5 * size)
        is_far = is_far or (is_only_negative and value <= -999)
        is_outside = is_only_negative or distance > 3 * max(high - low, size / 2) or value <= -999 < 0 <= low
        if is_far or (is_outside and answer):
            sentinels.add(value)
        elif is_outside:
            text, answers = f"{value:.15g}", {"measured": "a measurement", "missing": "a missing value"}
            return ask(
                column, f"{text} in {quote_text(column.name)} is far from the other values", answers, text
            )
    column = column._replace(missing=tuple(f"{value:.15g}" for value in sorted(sentinels)))
    if answer or not sentinels:
        return Decision(column)
    return assume(
        column,
        f"{' or '.join(column.missing)} in {quote_text(column.name)} is a missing value",
        "measured",
        "Fit it",
    )
