"""The grammar of a number. It applies to a cell's shape, which is the cell with every digit set to 0."""

import re
from functools import lru_cache
from typing import NamedTuple

from leastline.core.limits import MAX_DIGITS
from leastline.reader.decode.typed_cells import TYPED_POINT

from .plain_decimals import ZERO_DIGITS

_ASCII_EQUIVALENTS = str.maketrans(
    dict.fromkeys("−–—‒‑‐－﹣", "-")
    | dict.fromkeys("\xa0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u200e\u200f\u202a\u202c\ufeff", "")
    | {"’": "'", "．": ".", "，": ",", "＋": "+", "٫": ".", "ᴇ": "e", "μ": "µ", "\u2126": "Ω"}
    | {"⁄": "/", "／": "/", "：": ":", "％": "%", "￥": "¥"}
    | {chr(zero + digit): str(digit) for zero in (0xFF10, 0x660, 0x6F0, 0x966) for digit in range(10)}
)
_FROM_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_POWER_OF_TEN = r"10(?:\^|\*\*)[({]?([-+]?\d+)[)}]?"
_NUMBER = re.compile(
    r"(?P<open>\( ?)?(?P<sign>[-+]?) *(?P<mantissa>[01](?:[0.,' ]*[0.])?|[.,]0+)"
    r"(?: ?[eEdD](?P<exponent_sign>[-+]?)(?P<exponent>0+))?(?P<minus>-)?(?P<close> ?\))?"
)
_DIGIT_GROUPS = re.compile(r"0{1,3}(?P<gap>[.,' ])000(?:(?P=gap)000)*|0{1,2},(?:00,)+000")


class NumberShape(NamedTuple):
    sign: int  # 0 if the cell is not a number
    decimal_places: int = 0
    exponent_digits: int = 0
    exponent_sign: int = 0
    proven_separator: str = ""  # the decimal separator that this shape proves
    ambiguous_separator: str = ""  # one that could also group thousands, as in 1,250
    is_too_long: bool = False


def normalize_text(text: str) -> str:
    """Return `text` with typographic digits, signs and powers of ten in ASCII, and without `[1]` notes."""
    if not text.isascii():
        text = text.translate(_ASCII_EQUIVALENTS)
        text = re.sub(
            r"10([⁺⁻]?[⁰¹²³⁴-⁹]+)", lambda match: "10^" + match[1].translate(_FROM_SUPERSCRIPTS), text
        )
    if "[" in text:
        text = re.sub(r"(?<=[\d%])(?:\[(?:note )?\w{1,3}\])++", "", text)
    # A search for one rare character is much faster than for a string that starts with a digit.
    if ("^" in text and "10^" in text) or ("*" in text and "10**" in text):
        text = re.sub(r" ?[×xX*·⋅∙] ?" + _POWER_OF_TEN, r"e\1", text)
        text = re.sub(r"(?<![\d.,])" + _POWER_OF_TEN, r"1e\1", text)
    return text


def get_shape(cell: str) -> bytes:
    return normalize_text(cell).encode("utf-8", "replace").translate(ZERO_DIGITS)


@lru_cache(maxsize=4096)
def parse_shape(shape: bytes) -> NumberShape:
    # Spreadsheets mark a number that is kept as text with ' or ="…".
    text = shape.decode(errors="replace").strip().lstrip("'=").strip('" ')
    match = _NUMBER.fullmatch(text.replace(TYPED_POINT, "."))
    if not match or bool(match["open"]) != bool(match["close"]):
        return NumberShape(0)
    negation_count = (match["sign"] == "-") + bool(match["open"]) + bool(match["minus"])
    mantissa, exponent = match["mantissa"], match["exponent"] or ""
    separators = re.findall("[.,]", mantissa)
    separator = separators[-1] if separators and separators.count(separators[-1]) == 1 else ""
    whole, _, fraction = mantissa.partition(separator) if separator else (mantissa, "", "")
    group_separators = set(whole) - set("01")
    is_grouping_valid = not group_separators or _DIGIT_GROUPS.fullmatch(whole)
    if negation_count > 1 or not is_grouping_valid or not re.fullmatch(r"0*|(?:000 )+0{1,3}", fraction):
        return NumberShape(0)
    proven = separator or ("," if "." in group_separators else "." if "," in group_separators else "")
    ambiguous = ""
    if TYPED_POINT in text:
        proven = ""
    elif fraction == "000" and whole in ("0", "00", "000") and not exponent:
        proven, ambiguous = "", separator
    return NumberShape(
        -1 if negation_count else 1,
        fraction.count("0"),
        len(exponent),
        -1 if match["exponent_sign"] == "-" else 1,
        proven,
        ambiguous,
        mantissa.count("0") > MAX_DIGITS or len(exponent) > 4,
    )
