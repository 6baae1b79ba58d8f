"""Recognition of the unit in an axis label, and formatting of quotients and powers of units."""

import re
from typing import NamedTuple

from .number_format import SUPERSCRIPTS

# Voltage (V), Voltage [V], U / V, U in V.
_LABEL = re.compile(
    r"(?P<name>.*?\S)(?:(?P<gap> ?)(?:\((?P<round>(?:[^()]|\([^()]*\))+)\)|\[(?P<square>[^][]+)\])"
    r"| (?:/|in) (?P<after>\S{1,12}(?: \S+[-⁻]\S+)*))"
)
# Brackets may instead hold a function's argument: ln[A], 1/[S], V(t).
_FUNCTION = re.compile(r"(?i)(?:.*\W)?(?:ln|log\d*|lg|sin|cos|tan|exp|sqrt)|.*[-+*/·×√]")
_VARIABLES = ("t", "x", "y", "n", "T")
# The units that take SI prefixes.
METRIC = "m|g|s|l|L|A|V|N|W|J|M|F|H|C|T|S|K|Ω|Hz|Pa|mol|[Oo]hms?|bar|eV|Wh|Ah|VA|Bq|Gy|Sv|cal|Da|bps"
# Brackets may also hold a remark, as in (boys), (DC) or (595 nm), so only these count as units.
# The pattern is compiled on first use, to shorten start-up.
_KNOWN_UNIT = (
    rf"[fpnµμumcdhkMGT]?(?:{METRIC}|Ω|U|B|Nm|rad|t|Eq)|min|h|d|wk|yr|y|[°º][CF]?|℃|%|‰|Å|in|ft|yd|mi|oz|lbf?|gal|ha|cd|lx"
    r"|mph|rpm|pp[mbt]|deg|dBm?|atm|psi|mmHg|[Tt]orr|cps|cpm|bpm|px|a\.?u\.?|AU|R[FL]U|CFU|IU|[kM]?[$€£¥₹]|USD|EUR|GBP"
    r"|(?i:(?:micro|milli|centi|kilo)?(?:met(?:er|re)|gram|lit(?:er|re)|sec(?:ond)?|volt|amp(?:ere)?|watt|joule|newton)s?"
    r"|(?:min(?:ute)?|hour|hr|day|week|month|year|yr|degree|radian|mile|pound|lb|ton(?:ne)?|count|dollar|euro)s?"
    r"|inch(?:es)?|feet|kelvin|(?:thousand|million|billion)s?)"
)
TIME_SYMBOLS = {
    "seconds": "s",
    "minutes": "min",
    "hours": "h",
    "days": "day",
    "weeks": "week",
    "years": "year",
}
# Maps full-width characters to ASCII. NFKC would also turn s² into s2.
HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: ord(" ")}


def _is_unit(text: str, requires_all_known: bool) -> bool:
    """Return whether `text` is a unit. Unless `requires_all_known`, a quotient needs only one known part."""
    words = re.findall(r"[°º]?[^\W\d⁰¹²³⁴-⁹]+(?:\.[a-z]\.?)?|[kM]?[%‰°℃$€£¥₹]", text)
    is_known = [bool(re.fullmatch(_KNOWN_UNIT, word)) for word in words]
    is_setting = re.search(r"[=:,;]|(?:^|[^\W\d] )(?!10{0,9}(?![\d.])|\d+ ?/)\d", text)
    return not is_setting and any(is_known) and (all(is_known) or ("/" in text and not requires_all_known))


class Quantity(NamedTuple):
    name: str
    unit: str  # empty if unknown


def split_label(label: str) -> Quantity:
    """Return the name and the unit in `label`. The unit is empty unless it is recognised."""
    match = _LABEL.fullmatch(label.translate(HALF_WIDTH).strip())
    if not match or _FUNCTION.fullmatch(match["name"]):
        return Quantity(label, "")
    unit = (match["round"] or match["square"] or match["after"]).strip().removeprefix("in ")
    unit = re.sub(r" ?(?:±|\+/-) ?[\d.,]+ ?", " ", unit).strip()  # drop a tolerance
    is_argument = match["round"] and not match["gap"] and (unit in _VARIABLES or match["name"] in "fguσδΔ")
    if is_argument or len(unit) > 20 or not _is_unit(unit, requires_all_known=bool(match["after"])):
        return Quantity(label, "")
    return Quantity(match["name"], TIME_SYMBOLS.get(unit.lower(), unit))


def _add_parentheses(unit: str, operator_pattern: str) -> str:
    return f"({unit})" if re.search(operator_pattern, unit) else unit


def divide_units(numerator: str, denominator: str, power: int = 1) -> str:
    """Return the unit numerator / denominator^power. Neither may be empty."""
    if numerator == denominator and power == 1:
        return ""
    if numerator.endswith(f"/{denominator}") and numerator.count("/") == 1 and denominator.isalpha():
        numerator, power = numerator.removesuffix(f"/{denominator}"), power + 1
    return f"{_add_parentheses(numerator, '/')}/{raise_unit(denominator, power)}"


def raise_unit(unit: str, power: int) -> str:
    if power == 1:
        return _add_parentheses(unit, r"[/·* ]")
    return _add_parentheses(unit, r"[/·* ^\d⁰¹²³⁴-⁹]") + str(power).translate(SUPERSCRIPTS)
