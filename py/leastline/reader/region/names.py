"""Convert header rows to one name for each column."""

import re
from collections.abc import Sequence

from leastline.core.limits import MAX_LABEL
from leastline.core.sequences import forward_fill
from leastline.core.units import split_label
from leastline.reader.decode.typed_cells import TYPED_POINT
from leastline.reader.dialect.fixed_width import split_at_edges
from leastline.reader.dialect.tokenizer import DELIMITERS, split_line
from leastline.reader.parsers.cells import classify_cell
from leastline.table.source import Dialect

from .signatures import SourceRow

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%‰°1]|°? ?[CFK]|deg ?[CF]?|"
    r"(?:[pnµμumcdhkMG]?(?:m|g|s|l|L|A|V|N|W|J|M|Hz|Pa|mol|Ω|[Oo]hm|bar|eV|AU)"
    r"|min|h|hr|sec|pp[mb]|rpm|dB|psi|lbs?|ft|in|a\.u\.)[23²³]?(?:[/·*^].*)?"
    r"|(?i:seconds?|sekunden?|minutes?|hours?|days?|years?|volts?|amps?|"
    r"met(?:er|re)s?|counts|units?|degrees?|USD|EUR|euros?|dollars?)"
    # Or a short word with a sign that names do not have, such as €, m² or kg/ha.
    r"|(?=\S{1,12}$)\S*[€$£¥%‰°²³⁻µΩ/^]\S*|[а-яА-Я]{1,2}"
)
# A comment that is a sentence or a setting, and so no header.
_REMARK = re.compile(
    r"^[^\t]*(?::\s|\s:|=)|^(?!.*(?:\t|  |,\S|,.*,|;))"
    r"(?:.*[^\W\d]{3}[.!?]$|\w+ \d+$|[A-Z][a-z]+(?: [a-z]{2,})+$"
    r"|.*\b(?:the|are|is|was|not|by|from|for|and|with) )"
)


def _clean_names(cells: Sequence[str]) -> list[str]:
    """Return printable names, without the empty ones at the end."""
    texts = (cell[:MAX_LABEL].replace(TYPED_POINT, ".") for cell in cells)
    names = [" ".join("".join(c if c.isprintable() else " " for c in text).split()) for text in texts]
    return names[: max((index + 1 for index, name in enumerate(names) if name), default=0)]


def split_names(row: SourceRow, separator: str, column_count: int) -> list[str]:
    """Return `column_count` names by any separator that gives so many, or else none."""
    line = row.text
    cells = _clean_names(split_line(line, separator))
    # The mark is part of a name in “# of cars” and “% late”.
    is_mark_in_name = re.match(r'[#%] (?:of|de|di|von) |% [a-z]{3}|.*[\t,;][#%]|"?#"?[\t,;]', line)
    if separator in DELIMITERS and len(cells) == column_count and is_mark_in_name:
        return cells
    if row.is_comment:
        line = re.sub(r'^[\s"]*[#%/!]+\s?', "", line.rstrip(",; \t"))
        if _REMARK.search(line.strip()):
            return []
    words_with_units = re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", line)
    splits = [split_line(line, name) for name in (separator, "tab", "semicolon", "comma", "aligned")]
    names = (_clean_names([cell.strip(",; ") for cell in split]) for split in (*splits, words_with_units))
    return next((split for split in names if len(split) == column_count), [])


def are_units(cells: Sequence[str]) -> bool:
    """Return whether most of `cells` are units. Half will do, unless those are single letters."""
    words = [cell for cell in cells if cell and classify_cell(cell) != "number"]
    units = list(filter(_UNIT.fullmatch, words))
    is_clear = any(len(unit) > 1 or not unit.isalpha() for unit in units)
    return any(classify_cell(unit) == "text" for unit in units) and 2 * len(units) + is_clear > len(words)


def _split_header_row(row: SourceRow, dialect: Dialect, has_row_names: bool) -> list[str]:
    names, is_delimited = _clean_names(row.cells), dialect.separator in DELIMITERS
    if not is_delimited or len(names) < 2:
        # A printed data frame indents its names past the row names, and a name may have several words.
        name_count = dialect.filled - 1 if has_row_names and row.text.startswith("   ") else dialect.filled
        names = (
            split_names(row, dialect.separator, dialect.width if is_delimited else name_count)
            or split_names(row, dialect.separator, dialect.filled)
            or (names if is_delimited else [])
        )
    if not (names or is_delimited or row.is_comment):
        names = (
            split_names(row, dialect.separator, dialect.filled - 1)
            if has_row_names and not dialect.edges
            else []
        )
        if not names and dialect.edges:
            return _clean_names(split_at_edges(row.text, dialect))
    # R and pandas write no name above the row names.
    lacks_corner = (
        has_row_names
        and len(names) == dialect.filled - 1
        and not (is_delimited and len(row.cells) > len(names))
    )
    return ["", *names] if lacks_corner else names


def _prefix_group(group: str, name: str) -> str:
    """Return `name` after its group, whose unit stays at the end."""
    quantity, unit = split_label(group)
    return (
        f"{quantity} {name} ({unit})"
        if unit and name and not split_label(name)[1]
        else f"{group} {name}".strip()
    )


def build_column_names(header: Sequence[SourceRow], dialect: Dialect, has_row_names: bool) -> list[str]:
    """Return a name for each cell of a row, which is empty where the header has none."""
    rows = [_split_header_row(row, dialect, has_row_names) for row in header]
    upper, lower = ((row + [""] * dialect.width)[: dialect.width] for row in [[], [], *rows][-2:])
    names = lower[: dialect.filled]
    if any(upper) and are_units(names):
        units = (unit.strip("()[] -") for unit in lower)
        return [
            f"{name} ({unit})" if name and unit not in ("", split_label(name)[1]) else name or unit
            for name, unit in zip(upper, units, strict=True)
        ]
    # Repeated names, or a first name that takes both rows, show that the upper row has groups.
    if any(upper) and (len(set(names)) < len(names) or (upper[0] and not names[0])):
        return list(
            map(_prefix_group, forward_fill([name or None for name in upper], ""), lower, strict=True)
        )
    return lower
