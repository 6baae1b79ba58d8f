"""Leastline's own exported data, in which every row is a point and every cell is meant as written."""

import re

from leastline.table.source import ReadOptions

LAST_COLUMNS = ("Fitted", "Residual", "Included")
NOTE_COLUMN = "Fit"

_HEADER = re.compile(r"[^\n]*([,;\t])" + r"\1".join(LAST_COLUMNS) + rf"(?:\1{NOTE_COLUMN})?\n")
_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab"}
_DAYS_WITHOUT_YEAR = re.compile(r" since \d\d? [A-Z][a-z]{2}\b(?! \d{4})")
_MAX_DATA_COLUMNS = 6  # a series, a time and its count, y, and two uncertainties


def configure_for_own_export(text: str, options: ReadOptions) -> ReadOptions:
    """Return options that leave nothing to inference if `text` is such an export, or else `options`."""
    if not (header := _HEADER.match(text, 0, 3000)) or options != ReadOptions(language=options.language):
        return options
    has_commas = header[1] == ";" or (
        header[1] == "\t" and re.search(r"\d,\d+(?:e[-+]\d+)?\t", text[header.end() : 20_000])
    )
    # Days without a year are written alike on both sides of New Year.
    words = [
        "comma" if has_commas else "point",
        "measured",
        "numbers",
        "values",
        "apart",
        *([] if _DAYS_WITHOUT_YEAR.search(header[0]) else ["restarted"]),
    ]
    read_as = ",".join(f"{position}={word}" for position in range(1, _MAX_DATA_COLUMNS + 1) for word in words)
    return options.replace(
        separator=_SEPARATORS[header[1]], header=1, sums="all", tables="all", read_as=read_as
    )
