"""A time that is split over adjacent columns, such as Year, Month and Day, or a date and a clock."""

import re
from collections.abc import Collection, Sequence

from leastline.core.errors import quote_text
from leastline.reader.decision import ColumnOverrides, Decision, assume, offer
from leastline.reader.parsers.time_fields import normalize_time_field
from leastline.table.column import Column
from leastline.table.source import ReadOptions

from .defaults import ColumnSample

type _Parts = tuple[tuple[int, str], ...]  # each column and its field, the largest first

_FIELD_NAMES = {
    "year": r"y(?:ea)?r|yy|y{4}|jahr|année|a[ñn]n?o|jaar|år|rok|год|年",
    "quarter": r"q(?:uarter|tr|uartal)|trimestre",
    "month": r"mo|mm|mon(?:th|at)?|mois|m[eê]se?|maand|månad|месяц|月",
    "day": r"day|dd|dy|tag|jour|d[ií]a|giorno|dag|день|日",
    "day_of_year": r"doy|day.of.year|yday|julian.?day",
    "hour": r"h(?:ou)?r|hh|stunde|heure|h?ora|uur|час|時|时|(?:hours|hrs|h)(?=,min)",
    "minute": r"min(?:s|ut[eo][ns]?)?(?!,max)|mn|mi|мин|分",
    "second": r"se[ck](?:s|onde?s?|unden?)?|segundos?|ss|сек|秒",
}
_CLOCK_NAME = re.compile(
    r"(?i)$|(?:.*\W)?(?:time|zeit|uhrzeit|heure|hora|hour|clock|tid|czas|время|時刻|时间)\b"
)
_NEXT_FIELDS = {
    "year": ("month", "quarter", "day_of_year"),
    "month": ("day",),
    **dict.fromkeys(("date", "day", "day_of_year"), ("hour", "clock")),
    "hour": ("minute", "half"),
    "minute": ("second", "half"),
    **dict.fromkeys(("second", "clock"), ("half",)),
}


def _find_field(sample: ColumnSample, next_name: str) -> str:
    """Return the field of a time that a column is named for and that its cells keep to, if any."""
    column, cells = sample.column, list(filter(None, sample.cells))
    names = ",".join(re.sub(r" ?[(\[].*", "", name.lower()) for name in (column.name, next_name))
    fields = [field for field, pattern in _FIELD_NAMES.items() if re.match(f"(?:{pattern}),", names)]
    if column.kind == "duration":
        fields = ["clock"] if _CLOCK_NAME.match(column.name) else []
    elif column.kind != "number":
        fields = ["date"] if column.kind == "date" and column.order != "serial" else ["half"]
    field = "month" if column.spelling == "month_name" else "".join(fields[:1])
    # The other cells may be the labels of summary rows.
    valid_count = sum(bool(field and normalize_time_field(cell, field)) for cell in cells)
    return field if cells and valid_count >= 0.75 * len(cells) else ""


def _find_parts(samples: Sequence[ColumnSample]) -> _Parts:
    """Return the first time whose fields are in adjacent columns."""
    names = [*(sample.column.name for sample in samples[1:]), ""]
    indexes: dict[str, int] = {}
    for index, field in enumerate(map(_find_field, samples, names, strict=True)):
        indexes.setdefault(field, index)
    for first in ("year", "month", "date", "day", "hour", "minute", "clock"):
        fields: list[str] = [first] if first in indexes else []
        while following := fields and [
            field for field in _NEXT_FIELDS.get(fields[-1], ()) if field in indexes
        ]:
            fields.append(following[0])
        for length in range(len(fields), 1, -1):
            columns = [indexes[field] for field in fields[:length]]
            if max(columns) - min(columns) < length:
                return tuple(zip(columns, fields, strict=False))
    return ()


def _join_columns(columns: Sequence[Column], parts: _Parts) -> Column:
    (first, field), name = parts[0], " + ".join(filter(None, (columns[index].name for index, _ in parts)))
    if field == "date":
        return columns[first]._replace(name=name, parts=parts)
    if field in ("year", "month"):
        return Column(name, "date", spelling="no_year" if field == "month" else "", parts=parts)
    return Column(name, "duration", order="ms" if field == "minute" else "", parts=parts)


def join_split_time(
    samples: Sequence[ColumnSample], axes: Sequence[int], selected: Collection[int], options: ReadOptions
) -> list[Column]:
    """Return the columns with a split time as one. `axes` are the default ones while it is apart."""
    columns, parts = [sample.column for sample in samples], _find_parts(samples)
    fields = dict(parts)
    if not parts or not any(column.is_numeric for index, column in enumerate(columns) if index not in fields):
        return columns
    first, joined = parts[0][0], _join_columns(columns, parts)
    overrides, names = ColumnOverrides(options, first), [quote_text(columns[index].name) for index in fields]
    # Over several years, the year alone is an x.
    is_x_alone = fields[first] == "year" and len(set(samples[first].values)) > 2
    is_relevant = min(fields) <= max(axes) and (joined.kind == "date" or not fields.keys().isdisjoint(axes))
    if answer := overrides.find("joined", "apart"):
        decision = Decision(joined if answer == "joined" else columns[first])
    elif set(fields.values()) <= {"date", "clock", "half"}:
        decision = Decision(joined._replace(name=columns[first].name))
    elif is_relevant and not is_x_alone and fields.keys().isdisjoint(selected):
        decision = assume(
            joined, f"{', '.join(names[:-1])} and {names[-1]} are one time", "apart", "Keep them apart"
        )
    else:
        decision = offer(
            columns[first], f"{names[0]} is read without {' and '.join(names[1:])}", "joined", "Join them"
        )
    columns[first] = overrides.resolve(decision)
    return columns
