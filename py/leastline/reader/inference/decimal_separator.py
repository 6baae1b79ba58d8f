"""Decide whether 1,250 is 1.25 or 1250: from the column's cells, then from other columns and the locale."""

import re
from collections.abc import Sequence

from leastline.core.errors import quote_text
from leastline.reader.decision import Decision, ask, assume, offer
from leastline.reader.decode.locale import uses_point_grouping
from leastline.reader.parsers.number_shapes import normalize_text
from leastline.reader.parsers.numbers import (
    CURRENCY,
    DECIMAL_SEPARATORS,
    DecimalEvidence,
    collect_decimal_evidence,
)
from leastline.table.column import Column

from .column_cells import ColumnCells

# Prices in these have no third decimal place. Those of fuel and shares in dollars or pounds do.
_CENT_CURRENCY = re.compile(rf"(?![$£]$|USD|GBP)(?:{CURRENCY}|kr\.?|zł|Kč|Ft|lei)")
_OTHER = {"point": "comma", "comma": "point"}


def _describe_readings(cell: str) -> dict[str, str]:
    """Return the value of an ambiguous `cell` under each decimal separator."""
    whole, separator, fraction = re.findall(r"(\d+)([.,])(\d{3})", normalize_text(cell))[0]
    decimal = f"{whole}.{fraction}".rstrip("0").rstrip(".")
    return {
        name: decimal if DECIMAL_SEPARATORS[name] == separator else whole + fraction
        for name in ("comma", "point")
    }


def ask_decimal_separator(column: Column, cell: str) -> Decision[Column]:
    location = f" in {quote_text(column.name)}" if column.name else ""
    statement = f"{quote_text(cell)}{location} may have a decimal separator or a thousands separator"
    return ask(column, statement, _describe_readings(cell), cell, "decimal")


def _assume_separator(column: Column, decimal: str, cell: str) -> Decision[Column]:
    readings, other = _describe_readings(cell), _OTHER[decimal]
    decide = offer if DECIMAL_SEPARATORS[decimal] in cell else assume
    statement = f"{quote_text(cell)} is {readings[decimal]}"
    return decide(column._replace(decimal=decimal), statement, other, f"Read it as {readings[other]}")


def _has_hundreds(cells: Sequence[str]) -> bool:
    """Return whether a separator stands just where a count passes 999, as in 820, 990, 1.180."""
    numbers = [match for cell in cells if (match := re.fullmatch(r"\D*(\d+)([.,]\d{3})?\D*", cell))]
    wholes = [int(match[1]) for match in numbers if not match[2] and int(match[1])]
    return (
        bool(wholes)
        and 100 <= max(wholes) < 1000
        and min(int(match[1]) for match in numbers if match[2] or match is numbers[0]) < 10
    )


def decide_decimal_separator(
    cells: ColumnCells, column: Column, evidence: DecimalEvidence
) -> Decision[Column]:
    cell, source = evidence.ambiguous_cell, cells.source
    proven = next(iter(evidence.proven)) if len(evidence.proven) == 1 else ""
    if answer := cells.overrides.find(*DECIMAL_SEPARATORS):
        return Decision(column._replace(decimal=answer))
    if proven == "comma" and "." in cell and not source.options.decimal:
        return _assume_separator(column, proven, cell)
    if proven or source.options.decimal or not cell:
        return Decision(column._replace(decimal=proven or source.options.decimal or column.decimal))
    if evidence.proven:
        return ask_decimal_separator(column, cell)
    written = "comma" if "," in normalize_text(cell) else "point"
    # Where commas separate cells, or no cell has one, other columns can only prove the point.
    may_have_commas = (
        source.text.find('"' if source.dialect.separator == "comma" else ",", cells.chunks[0].start) >= 0
    )
    peers: set[str] = set()
    for peer, texts in cells.iter_peer_cells():
        peers |= collect_decimal_evidence(texts if may_have_commas else texts[:100], peer.unit).proven
    if len(peers) == 1:
        decimal = peers.pop()
        return (
            Decision(column._replace(decimal=decimal))
            if decimal in (written, "point")
            else _assume_separator(column, decimal, cell)
        )
    has_hundreds = source.dialect.separator != "comma" and _has_hundreds(cells.sample())
    if written == "comma" and not peers and (has_hundreds or column.unit in ("$", "£")):
        return (
            _assume_separator(column, "point", cell)
            if has_hundreds
            else Decision(column._replace(decimal="point"))
        )
    if written == "comma" or peers or has_hundreds or _CENT_CURRENCY.fullmatch(column.unit):
        return ask_decimal_separator(column, cell)
    # Semicolons separate cells where the comma is decimal, and commas do where it is not.
    separator = source.dialect.separator
    if separator == "semicolon" or (separator != "comma" and uses_point_grouping(source.options.language)):
        return _assume_separator(column, "point", cell)
    return Decision(column._replace(decimal="point"))
