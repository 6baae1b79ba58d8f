"""Infer whether a column holds numbers, dates, durations or text."""

import re
from collections import Counter
from collections.abc import Sequence

from leastline.core.errors import quote_text
from leastline.reader.decision import ColumnOverrides, Decision, ask, assume, offer
from leastline.reader.parsers.cells import NUMERIC_KINDS, classify_cell
from leastline.reader.parsers.dates import describe_date, format_iso, parse_datetime
from leastline.reader.parsers.durations import TWELVE_HOUR_TIME
from leastline.reader.parsers.months import parse_month
from leastline.reader.parsers.numbers import CURRENCY, PERIOD
from leastline.reader.parsers.rare_numbers import match_fraction, parse_year_span
from leastline.reader.parsers.units import get_conversion_factor, parse_multiplier, split_unit
from leastline.table.column import Column

TYPE_WORDS = ("text", "numbers", "dates", "fractions", "years", "months", "days", "hours", "minutes")
_DATE_NAME = re.compile(r"(?i)(?<![a-z])(?:date|datum|fecha|дата|日付|日期)|(?-i:[a-z]Date)")
_PERIOD_NAME = re.compile(r"(?i)\b(?:days?|tag|jour|d[ií]a|data|month|monat|mois|mes|period\w*|y+-?mm\w*)\b")
_SERIAL_DATE = re.compile(r"[2-5]\d{4}(?:[.,]\d+)?")  # a spreadsheet's days from 1954 to 2064
_ORDERS = ("dmy", "mdy")


def _as_dates(column: Column, spelling: str = "", order: str = "") -> Column:
    return column._replace(kind="date", spelling=spelling, order=order or column.order, unit="")


def _are_dates(cells: Sequence[str], order: str, spelling: str) -> bool:
    return all(format_iso(cell, order, spelling) and parse_datetime(cell, order, spelling) for cell in cells)


def _decide_numbers(column: Column, cells: Sequence[str], overrides: ColumnOverrides) -> Decision[Column]:
    """Decide on plain numbers. They are dates only if the header names a date and every cell is one."""
    answer, example = overrides.find(*TYPE_WORDS), quote_text(cells[0])
    if answer in ("hours", "minutes"):
        return Decision(
            column._replace(kind="duration", unit="", order="hhmm" if answer == "hours" else "mmss")
        )
    if all(map(TWELVE_HOUR_TIME.fullmatch, cells)) and not all(cell.endswith(("pm", "pM")) for cell in cells):
        return Decision(column._replace(kind="duration", unit=""))
    is_date = answer == "dates" or bool(_DATE_NAME.search(column.name))
    if _are_dates(cells, "", "digits"):
        dates, meaning = _as_dates(column, "digits"), describe_date(cells[0], "", "digits")
        if not is_date and _PERIOD_NAME.search(column.name):
            return ask(dates, f"{example} may be a date", {"dates": meaning, "numbers": "a number"}, cells[0])
        if not is_date:
            return (
                offer(column, f"{example} is a number", "dates", "Read it as a date")
                if len(cells) > 2
                else Decision(column)
            )
    elif not is_date:
        return Decision(column)
    elif all(map(_SERIAL_DATE.fullmatch, cells)):
        dates, meaning = _as_dates(column, order="serial"), "a spreadsheet's date"
    elif any(_are_dates(cells, order, "no_year") for order in _ORDERS):
        dates, meaning = _as_dates(column, "no_year"), "a day and a month"
    else:
        return Decision(column)
    return (
        Decision(dates)
        if answer
        else assume(dates, f"{example} is {meaning}", "numbers", "Read it as a number")
    )


def _decide_month_and_number(column: Column, cells: Sequence[str], answer: str) -> Decision[Column]:
    """Decide whether Jan-05 or 01/24 ends in a year or a day."""
    spelling = "" if cells[0][0].isalpha() else "digits"
    months, days = _as_dates(column, spelling), _as_dates(column, "no_year", "mdy")
    if answer in ("months", "days") or not _are_dates(cells, "mdy", "no_year"):
        return Decision(days if answer == "days" else months)
    meanings = {
        "days": describe_date(cells[0], "mdy", "no_year"),
        "months": describe_date(cells[0], "", spelling)[2:],
    }
    # A year changes more slowly than its months, and a day more quickly.
    if len({cell[-2:] for cell in cells}) < len({cell[:-2] for cell in cells}):
        return assume(months, f"{quote_text(cells[0])} is {meanings['months']}", "days", "Read it as a day")
    return ask(days, f"{quote_text(cells[0])} may end in a day or a year", meanings, cells[0])


def _decide_two_numbers(column: Column, cells: Sequence[str], answer: str) -> Decision[Column]:
    """Decide whether 3/4 is a fraction, a day or a month."""
    pairs = [tuple(map(int, re.findall(r"\d+", cell))) for cell in cells]
    fractions = column._replace(kind="number", spelling="fraction") if "/" in cells[0] else column
    has_date_name = _DATE_NAME.search(column.name) or _PERIOD_NAME.search(column.name)
    is_date = answer != "fractions" and (
        answer in ("dates", "days", "months") or has_date_name or re.search(r"\b0\d", " ".join(cells))
    )
    are_days = any(_are_dates(cells, order, "no_year") for order in _ORDERS)
    are_months = all(0 < month <= 12 < year for month, year in pairs) and len(
        {cell[-2:] for cell in cells}
    ) < len({cell[:-2] for cell in cells})
    if is_date and (are_months or answer == "months"):
        return _decide_month_and_number(column, cells, answer)
    if is_date or not are_days or answer or fractions is column:
        return Decision(_as_dates(column, "no_year") if is_date and are_days else fractions)
    answers = {"fractions": "a fraction", "dates": "a date"}
    return ask(fractions, f"{quote_text(cells[0])} has two readings", answers, cells[0])


def _decide_dates(column: Column, cells: Sequence[str], answer: str) -> Decision[Column]:
    if all(re.fullmatch(r"[^\W\d]+\.?[- /]\d\d", cell) for cell in cells):
        return _decide_month_and_number(column, cells, answer)
    if hint := re.search(r"(?i)(?<!yy[-/.])\b(?:dd?[-/.]mm?|mm?[-/.]dd?)\b|\byy[-/.]mm[-/.]dd", column.name):
        column = column._replace(order={"d": "dmy", "m": "mdy", "y": "ymd"}[hint[0][0].lower()])
    has_years = 2 * sum(bool(format_iso(cell, "dmy")) for cell in cells) >= len(cells)
    return Decision(column if has_years else _as_dates(column, "no_year"))


def _find_usual_unit(cells: Sequence[str]) -> str:
    units = Counter(
        split_unit(cell)[1] or ((match := match_fraction(cell)) and match["unit"])
        for cell in cells
        if not cell[-1].isdigit() or not cell[0].isdigit()
    )
    unit, count = next(((unit, count) for unit, count in units.most_common() if unit), ("", 0))
    # Accounts put the currency on the first row alone.
    return unit if 2 * count >= len(cells) or re.fullmatch(CURRENCY + "|%", unit) else ""


def _is_unreadable(cell: str, unit: str) -> bool:
    """Return whether `cell` starts like a number, but is none in a column of `unit`."""
    cell_unit, kind = split_unit(cell)[1], classify_cell(cell)
    if kind != "number" or not cell_unit:
        return kind == "text" and bool(re.match(r"[^\w\s#]? ?\d", cell))
    return not (get_conversion_factor(cell_unit, unit or cell_unit) or parse_multiplier(cell_unit))


def infer_column_type(name: str, cells: Sequence[str], overrides: ColumnOverrides) -> Decision[Column]:
    """Return the type of a column from distinct `cells`. A remark that repeats thus counts once."""
    answer, kinds = overrides.find(*TYPE_WORDS), list(map(classify_cell, cells))
    filled = [cell for cell, kind in zip(cells, kinds, strict=True) if kind != "missing"]
    kind = max(NUMERIC_KINDS, key=kinds.count)
    values = [cell for cell, cell_kind in zip(cells, kinds, strict=True) if cell_kind == kind]
    if answer == "text" or not filled:
        return Decision(Column(name, "text" if cells else "empty"))
    # The other cells may be the labels of summary rows.
    if sum(map(bool, map(parse_month, filled))) >= max(0.6 * len(filled), 2):
        return Decision(Column(name, spelling="month_name"))
    unit = _find_usual_unit(values) if kind == "number" else ""
    if answer == "numbers" and kind == "number":
        return Decision(Column(name, unit=unit))
    # Words below a column's values label a footer.
    word_count = 0 if kinds[: len(values)] == [kind] * max(len(values), 2) else kinds.count("text")
    # A fit of the cells that happen to be readable is not that of the table.
    is_unreadable = sum(_is_unreadable(cell, unit) for cell in filled) >= max(len(filled) / 4, 2)
    if not values or len(values) < word_count or (is_unreadable and not overrides.find("labels")):
        kind, values, unit = "text", filled, ""
    column = Column(name, kind, unit)
    if len(values) > 1 and all(map(parse_year_span, values)) and answer in ("", "years"):
        years = Column(name, spelling="year_span")
        statement = f"{quote_text(values[0])} is the year {parse_year_span(values[0])}"
        if answer or not (kind == "number" or all(parse_datetime(cell, "") for cell in values)):
            return Decision(years)
        return assume(
            years,
            statement,
            *(("months", "Read it as a month") if kind == "date" else ("fractions", "Read it as a fraction")),
        )
    if all(re.fullmatch(r"\d\d?[-/]\d\d?", cell) for cell in values):
        return _decide_two_numbers(column, values, answer)
    periods = {(match := re.fullmatch(rf"({PERIOD}) ?[\d.]+", cell)) and match[1] for cell in values}
    if len(periods) == 1 and (period := periods.pop()):
        return Decision(Column(name, unit=period))
    # A stopwatch omits the minutes while they are 0.
    if "duration" in kinds and all(re.fullmatch(r"[0-5]?\d(?:[.,]\d+)?", cell) for cell in values):
        return Decision(Column(name, "duration"))
    if kind == "number":
        return _decide_numbers(column, values, overrides)
    return _decide_dates(column, values, answer) if kind == "date" else Decision(column)
