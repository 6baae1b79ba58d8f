"""Split the unit from a number, and convert between units."""

import re
from fractions import Fraction
from functools import lru_cache

from leastline.core.units import METRIC
from leastline.reader.decode.typed_cells import TYPED_POINT

from .number_shapes import normalize_text
from .numbers import CURRENCY

_PREFIX_EXPONENTS = dict(
    zip("fpnµumcdhkKMGT", (-15, -12, -9, -6, -6, -3, -2, -1, 2, 3, 3, 6, 9, 12), strict=True)
)
# Only these take prefixes: otherwise a pt would be a picotonne, and a min a thousandth of an inch.
_METRIC_UNIT = re.compile(rf"(?:{METRIC})(?:/.+)?")
_SECONDS = {
    "sec": 1,
    "second": 1,
    "min": 60,
    "minute": 60,
    "h": 3600,
    "hr": 3600,
    "hour": 3600,
    "d": 86400,
    "day": 86400,
    "week": 604800,
}
# The suffixes of a count or a sum of money, as in 1.2k or $3bn.
_MULTIPLIER_EXPONENTS = {
    **dict.fromkeys(("k", "K", "thousand"), 3),
    **dict.fromkeys(("M", "m", "mn", "Mio", "Mio.", "million"), 6),
    **dict.fromkeys(("B", "bn", "G", "Mrd", "Mrd.", "billion"), 9),
    "T": 12,
    "trillion": 12,
    "万": 4,
    "億": 8,
    "亿": 8,
}
_MULTIPLIER = "|".join(map(re.escape, sorted(_MULTIPLIER_EXPONENTS, key=len, reverse=True)))
_NUMBER_WITH_UNIT = re.compile(
    rf"(?P<sign>[-+(]? ?)(?P<prefix>{CURRENCY})?(?P<number>[-+( ]*[\d.,' {TYPED_POINT}]*\d(?:[eE][-+]?\d+)?)"
    rf" ?(?P<suffix>(?:{_MULTIPLIER}) {CURRENCY}|(?:[^\W\d_]|[%‰°€$£¥₹₽]|/(?!\d))[^\s,;:()]{{0,14}})?"
    r"(?P<close>\)?)"
)


def split_unit(cell: str) -> tuple[str, str]:
    """Return the number in `cell` and its unit or currency, or `cell` and an empty string."""
    if len(cell) > 200 or not (match := _NUMBER_WITH_UNIT.fullmatch(normalize_text(cell).strip())):
        return cell, ""
    prefix, suffix = match["prefix"] or "", match["suffix"] or ""
    # 1h30 and 2x10-3 hold several numbers, whereas 5 m2 holds one. 2nd is an ordinal.
    is_other_suffix = re.search(r"(?<![-^\d])(?:\d\d|[014-9])$|^[xX]10|^(?:st|nd|rd|th)$", suffix)
    if is_other_suffix or not (prefix or suffix) or (prefix and suffix not in ("", *_MULTIPLIER_EXPONENTS)):
        return cell, ""
    return match["sign"] + match["number"] + match["close"], suffix + prefix


@lru_cache(maxsize=256)
def parse_multiplier(unit: str) -> tuple[int, str] | None:
    """Return the power of ten and the currency, if any, of a `unit` such as k or M$."""
    match = re.fullmatch(rf"({_MULTIPLIER})? ?({CURRENCY})?", unit)
    return (_MULTIPLIER_EXPONENTS.get(match[1], 0), match[2] or "") if match else None


@lru_cache(maxsize=256)
def get_base_unit(unit: str) -> tuple[Fraction, str]:
    """Return the size of `unit` in its base unit, and that unit. An unknown unit is its own base."""
    if unit == "%":
        return Fraction(1, 100), ""
    if seconds := _SECONDS.get(unit) or (len(unit) > 2 and _SECONDS.get(unit.removesuffix("s"))):
        return Fraction(seconds), "s"
    size = Fraction(1)
    if (
        not _METRIC_UNIT.fullmatch(unit)
        and unit[:1] in _PREFIX_EXPONENTS
        and _METRIC_UNIT.fullmatch(unit[1:])
    ):
        size, unit = Fraction(10) ** _PREFIX_EXPONENTS[unit[0]], unit[1:]
    return size, re.sub(r"^[Oo]hms?|^l\b", lambda match: "L" if match[0] == "l" else "Ω", unit)


@lru_cache(maxsize=256)
def get_conversion_factor(unit: str, target: str) -> Fraction | None:
    """Return the factor from `unit` to `target`, or None if they measure different quantities."""
    multiplier = parse_multiplier(unit)
    if multiplier and parse_multiplier(target) == (0, target) and multiplier[1] in ("", target):
        return Fraction(10) ** multiplier[0]
    (size, base), (target_size, target_base) = get_base_unit(unit), get_base_unit(target)
    return size / target_size if base == target_base else None
