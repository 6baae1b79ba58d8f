"""A fast path for long sheets, where parsing the XML of every cell would take most of the time.

Rows that repeat the markup of a template row above them are folded into one element that contains only
their values, separated by tabs. The XML parser still reads the template row, and every row that
differs from it.
"""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

FOLDED_TAG = "folded"
# Patterns for the fields that may differ between rows; %s is the byte that ends the field. Only values are
# captured. A search for one byte is twice as fast as for a set, so values are validated afterwards.
_FIELD_PATTERNS = {"value": b"([^%s]++)", "row_number": b"[0-9][^%s]*+", "formula": b"[^%s]*+"}
# Where the markup keeps changing, as in a banded table, further attempts cost more than they save.
_MAX_FAILURES_PER_CHUNK = 8
_MAX_TEMPLATE_BYTES = 8000  # compiling a longer row takes as long as parsing many


class RowSyntax(NamedTuple):
    """How a file format writes a row that can be folded."""

    row_pattern: re.Pattern[bytes]
    field_pattern: re.Pattern[bytes]  # its group names are keys of _FIELD_PATTERNS


def _match_rows(
    template_row: bytes, markup: bytes, field_pattern: re.Pattern[bytes]
) -> tuple[int, bytes, int]:
    """Return the count, the values and the byte length of the leading rows of `markup` that match."""
    first_literal, *literals = field_pattern.split(template_row)[:: field_pattern.groups + 1]
    row_pattern = re.escape(first_literal) + b"".join(
        _FIELD_PATTERNS[field.lastgroup or ""] % literal[:1] + re.escape(literal)
        for field, literal in zip(field_pattern.finditer(template_row), literals, strict=True)
    )
    # The alternative consumes the remaining input, which ends the search at the first row that differs.
    pattern = re.compile(row_pattern + b"|(.+)", re.DOTALL)
    # Each match contributes an empty segment, its values, and the remaining input or None.
    segments, stride = pattern.split(markup), pattern.groups + 1
    remainder = segments[-2] or b""
    row_count = len(segments) // stride - bool(remainder)
    del segments[row_count * stride :], segments[stride - 1 :: stride], segments[:: stride - 1]
    values = b"\t".join(segments)
    # A value must not contain markup or a tab, which the parser would also make of &#9;.
    if values.count(b"\t") != len(segments) - 1 or b"<" in values or b"&#" in values:
        return 0, b"", 0
    return row_count, values, len(markup) - len(remainder)


def fold_rows(chunk: bytes, syntax: RowSyntax) -> bytes:
    """Return the XML `chunk` with each run of rows that repeat a template row folded."""
    output, start, failure_count = [], 0, 0
    while failure_count < _MAX_FAILURES_PER_CHUNK and (template := syntax.row_pattern.search(chunk, start)):
        output.append(chunk[start : template.end()])
        start = template.end()
        if len(template[0]) > _MAX_TEMPLATE_BYTES or start == len(chunk):
            break
        row_count, values, length = _match_rows(template[0], chunk[start:], syntax.field_pattern)
        failure_count += row_count < 2
        if row_count:
            output.append(b'<folded xmlns="" rows="%d">%s</folded>' % (row_count, values))
            start += length
    return b"".join([*output, chunk[start:]])


def unfold_columns(folded: Element) -> list[list[str]]:
    """Return, for each value of the template row, the corresponding values of the rows in `folded`."""
    values = (folded.text or "").split("\t")
    column_count = len(values) // int(folded.attrib["rows"])
    return [values[index::column_count] for index in range(column_count)]
