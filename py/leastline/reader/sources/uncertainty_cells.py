"""Split a cell such as 2.5 ± 0.1, 200 ± 5% or 2.05(3) into its value and its uncertainty."""

import re
from decimal import Context, Decimal
from functools import lru_cache

from leastline.reader.parsers.units import split_unit

_PLUS_MINUS = re.compile(
    r"(?P<open>\()?(?P<value>[^±]+?) ?(?:±|\+/-|\+-) ?(?P<error>[\d.,]+(?:[eE][-+]?\d+)?)"
    r"(?(open)\))(?P<suffix>.*)"
)
_CONCISE = re.compile(r"(?P<value>[-+−]?\d+(?:[.,](?P<fraction>\d+))?)\((?P<error>[\d.,]+)\)(?P<suffix>.*)")
_DECIMAL = re.compile(r"[-+−]?(\d{1,50}(?:[.,]\d{1,50})?)([^\d%]*|[eE][-+]?\d+)")
_EXACT = Context(prec=250)


def _format_error(error: Decimal, suffix: str) -> str:
    """Return `error` with an exponent in place of a decimal separator, which could be ambiguous."""
    exponent = re.fullmatch(r"[eE]([-+]?\d{1,3})", suffix)
    _, digits, power = error.scaleb(int(exponent[1]) if exponent else 0, _EXACT).as_tuple()
    return f"{''.join(map(str, digits))}e{power}{'' if exponent else suffix}"


def _convert_relative_error(value: str, percentage: str) -> str:
    value_match, percentage_match = _DECIMAL.fullmatch(value), _DECIMAL.fullmatch(percentage)
    # The uncertainty of 1,250 would depend on how its comma is read.
    if not (value_match and percentage_match) or re.fullmatch(r"[1-9]\d{0,2},\d{3}", value_match[1]):
        return f"{percentage}% of {value}"
    size, percent = (Decimal(match[1].replace(",", ".")) for match in (value_match, percentage_match))
    return _format_error(_EXACT.multiply(size, percent).scaleb(-2, _EXACT).normalize(_EXACT), value_match[2])


@lru_cache(maxsize=4096)
def split_uncertainty(cell: str) -> tuple[str, str]:
    """Return the value in `cell` and its uncertainty, which is empty if it has none."""
    text = cell.strip()[:400]
    if match := _PLUS_MINUS.fullmatch(text):
        value, error, suffix = match["value"], match["error"], match["suffix"]
        if suffix.strip() == "%" and not (match["open"] or "%" in value):
            return value, _convert_relative_error(value, error)
        # A unit or a power of ten after both belongs to both.
        return value if split_unit(value)[1] else value + suffix, error + suffix
    if not (match := _CONCISE.fullmatch(text)):
        return cell, ""
    value, error, suffix = match["value"], match["error"], match["suffix"]
    if error.isdecimal():  # it counts in the value's last decimal place
        return value + suffix, _format_error(
            Decimal(error).scaleb(-len(match["fraction"] or ""), _EXACT), suffix
        )
    return value + suffix, error + suffix
