"""Serialization of a document as JSON lines: a head, the blocks, the source, then other sheets."""

import json
import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from leastline.core.limits import MAX_COLUMNS, MAX_LABEL, MAX_ROWS, MAX_SERIES
from leastline.core.number_format import format_exact
from leastline.core.options import ChoiceOption
from leastline.core.safe_json import parse_json
from leastline.core.tasks import Task, map_with_progress
from leastline.document.document import Document
from leastline.document.settings import SETTING_GROUPS, SETTINGS
from leastline.table.block import serial_numbers
from leastline.table.column import Column
from leastline.table.source import Assumption, Dialect, ReadOptions, SkippedLine, Source
from leastline.table.table import ColumnSelection, RowFilter, RowGroup, Series, Table

from . import schema
from .blocks import decode_block, encode_block
from .migrations import MIGRATIONS, drop_withdrawn_fields
from .schema import (
    SETTINGS_SCHEMA,
    VERSION,
    Record,
    UnknownFieldError,
    decode_fields,
    drop_empty_fields,
    encode_fields,
    require_known_fields,
    require_valid,
)
from .targets import LINK, CorruptDataError, PayloadTooLargeError, Target, UnsupportedVersionError

_SLICE_LENGTH = 600_000  # a multiple of 3, so that each slice of bytes is valid base64 without padding
_HEAD_FIELDS = (
    *("version", "columns", "series", "current", "codes", "origin", "blocks"),
    *("fit", "picture", "lesson", "filter"),
)
_PRIVATE_HEAD_FIELDS = ("source", "renamed", "sheets")


class SerializedPart(NamedTuple):
    """One line, encoded on demand. Equal keys mean equal lines, so storage can skip those that it has."""

    key: str
    encode: Callable[[], str]


def _make_part(key: str, encode_record: Callable[..., Record], *arguments: Any) -> SerializedPart:
    return SerializedPart(key, lambda: json.dumps(encode_record(*arguments), separators=(",", ":")))


def _encode_source(source: Source) -> Record:
    sizes = {name: len(contents) for name, contents in encode_fields(schema.SOURCE_BULK, source).items()}
    return encode_fields(schema.SOURCE, source) | {
        "options": encode_fields(schema.READ_OPTIONS, source.options),
        "dialect": encode_fields(schema.DIALECT, source.dialect),
        "sizes": sizes,
        "slices": sum(len(range(0, size, _SLICE_LENGTH)) for size in sizes.values()),
    }


def _encode_series(series: Series, target: Target) -> Record:
    record = encode_fields(schema.SELECTION, series.selection) | encode_fields(schema.SERIES_STYLE, series)
    record |= encode_fields(schema.ROW_GROUP, series.group) if series.group else {}
    return record if target.is_private else {name: record[name] for name in schema.SERIES if name in record}


def _encode_head(document: Document, target: Target) -> Record:
    table, column_schema = document.table, schema.STORED_COLUMN if target.is_private else schema.COLUMN
    series_records = [_encode_series(series, target) for series in table.series]
    return drop_empty_fields(
        {
            "version": VERSION,
            "columns": [encode_fields(column_schema, column) for column in table.columns],
            "series": any(series_records) and series_records,
            "current": table.current,
            "codes": table.code_column is not None and table.code_column + 1,
            "origin": table.date_origin and format_exact(table.date_origin),
            **{
                name: encode_fields(fields, getattr(document, group))
                for group, (name, fields) in SETTINGS_SCHEMA.items()
            },
            "blocks": len(table.blocks),
            "filter": table.row_filter and encode_fields(schema.FILTER, table.row_filter),
            "renamed": sorted(table.renamed),
            "source": table.source and _encode_source(table.source),
            "sheets": len(document.other_sheets),
        }
    )


def _encode_slice(name: str, contents: str | bytes, start: int) -> Record:
    data = contents[start : start + _SLICE_LENGTH]
    return {name: data if isinstance(data, str) else b2a_base64(data, newline=False).decode()}


def serialize_document(document: Document, target: Target) -> Iterator[SerializedPart]:
    yield _make_part(f"head-{next(serial_numbers)}", _encode_head, document, target)
    for block in document.table.blocks:
        yield _make_part(f"block-{block.serial}", encode_block, block, target is LINK)
    if source := document.table.source:
        for name, contents in encode_fields(schema.SOURCE_BULK, source).items():
            for start in range(0, len(contents), _SLICE_LENGTH):
                yield _make_part(f"{name}-{source.serial}-{start}", _encode_slice, name, contents, start)
    for sheet in document.other_sheets:
        yield from serialize_document(sheet, target)


def _decode_source(record: Record, records: Iterator[Record]) -> Task[Source]:
    options, dialect, sizes, slice_count = map(record.pop, ("options", "dialect", "sizes", "slices"))
    slices = yield from map_with_progress(lambda _: next(records, {}), range(slice_count))
    fields = decode_fields(schema.SOURCE, record)
    for name, field in schema.SOURCE_BULK.items():
        texts = (part[name] for part in slices if name in part)
        contents = "".join(texts) if isinstance(field.default, str) else b"".join(map(a2b_base64, texts))
        require_valid(len(contents) == sizes.get(name, 0))
        fields[field.attribute] = contents
    fields["skipped"] = tuple(SkippedLine(*line) for line in fields["skipped"])
    fields["assumptions"] = tuple(Assumption(*assumption) for assumption in fields["assumptions"])
    return Source(
        options=ReadOptions(**decode_fields(schema.READ_OPTIONS, options)),
        dialect=Dialect(**decode_fields(schema.DIALECT, dialect)),
        serial=next(serial_numbers),
        **fields,
    )


def _decode_series(record: Record, target: Target, column_count: int, code_column: int | None) -> Series:
    require_known_fields(record, schema.STORED_SERIES if target.is_private else schema.SERIES)
    fields = decode_fields(schema.STORED_SERIES, record)
    selection = ColumnSelection(*map(fields.pop, ColumnSelection._fields))
    code, value = fields.pop("code"), fields.pop("value")
    series = Series(
        selection=selection,
        group=None if code_column is None else RowGroup(code_column, code, value),
        **fields,
    )
    require_valid(
        all(type(i) is int and 0 <= i < column_count for i in (*selection.ys, *selection.column_indexes))
    )
    require_valid(len(set(selection.ys)) == len(selection.ys))
    require_valid(0 <= series.style_index < MAX_SERIES and len(series.name) <= MAX_LABEL)
    return series


def _decode_table_head(head: Record, target: Target) -> Table:
    """Return the table that `head` describes, without its blocks and source."""
    column_schema = schema.STORED_COLUMN if target.is_private else schema.COLUMN
    columns = tuple(Column(**decode_fields(column_schema, record)) for record in head["columns"])
    require_valid(len(columns) <= 2 * MAX_COLUMNS)
    for column in columns:
        require_valid(column.kind in ("number", "date", "duration", "text", "empty"))
        require_valid(len(column.label.encode()) <= 10 * MAX_LABEL)
    current, code_position, origin = head.get("current", 0), head.get("codes", 0), head.get("origin", "0")
    require_valid(type(code_position) is int and 0 <= code_position <= len(columns))
    code_column = code_position - 1 if code_position else None
    series = tuple(
        _decode_series(record, target, len(columns), code_column) for record in head.get("series", [{}])
    )
    needs_names = len(series) > 1 or code_column is not None
    require_valid(len(series) <= MAX_SERIES and (not needs_names or all(entry.name for entry in series)))
    require_valid(type(current) is int and current >= 0 and not series[current].hidden)
    require_valid(re.fullmatch(r"-?[0-9]{1,14}(\.[0-9]{1,120})?(e-[0-9]{1,2})?", origin))
    filter_fields = decode_fields(schema.FILTER, head.get("filter", {}))
    row_filter = None if filter_fields["column"] is None else RowFilter(**filter_fields)
    require_valid(not row_filter or row_filter.column < len(columns))
    table = Table(columns, (), series, current, row_filter, Fraction(origin))
    return table.replace_selection(table.selection)  # row groups share the current series' columns


def _decode_settings(head: Record) -> dict[str, Any]:
    groups = {
        group: decode_fields(fields, head.get(name, {})) for group, (name, fields) in SETTINGS_SCHEMA.items()
    }
    for values in groups.values():
        for name, value in values.items():
            if isinstance(option := SETTINGS[name], ChoiceOption) and value not in option.choices:
                raise UnknownFieldError
    return {group: SETTING_GROUPS[group](**values) for group, values in groups.items()}


def _decode_document(head: Record, records: Iterator[Record], target: Target) -> Task[Document]:
    require_known_fields(head, (*_HEAD_FIELDS, *_PRIVATE_HEAD_FIELDS))
    require_valid(target.is_private or head.keys().isdisjoint(_PRIVATE_HEAD_FIELDS))
    head = drop_withdrawn_fields(head) if target.is_private else head
    table, settings = _decode_table_head(head, target), _decode_settings(head)
    plotted_columns = {i for series in table.series for i in (series.selection.x, *series.selection.ys)}
    blocks, block_count, row_count, byte_size = [], head.get("blocks", 0), 0, 0
    require_valid(0 <= block_count <= MAX_ROWS // 10)
    for index in range(block_count):
        blocks.append(block := decode_block(next(records, {}), len(table.columns), "source" in head))
        row_count, byte_size = row_count + len(block), byte_size + block.byte_size
        require_valid(
            row_count <= MAX_ROWS and (target.is_private or plotted_columns <= block.columns.keys())
        )
        if byte_size > target.memory_limit:
            raise PayloadTooLargeError(target)
        yield index / block_count
    source = (yield from _decode_source(head["source"], records)) if "source" in head else None
    sheets = []
    for _ in range(head.get("sheets", 0)):
        sheets.append((yield from _decode_document(next(records, {}), records, target)))
    table = table._replace(blocks=tuple(blocks), source=source, renamed=frozenset(head.get("renamed", ())))
    return Document(table, **settings, other_sheets=tuple(sheets))


def deserialize_document(lines: Iterable[str | bytes], target: Target) -> Task[Document]:
    """Return the document in `lines`, of any released version. Raise rather than return a part of it."""
    try:
        records: Iterator[Record] = map(parse_json, lines)
        head = next(records, {})
        version = head["version"]
        if version > VERSION:
            raise UnsupportedVersionError(target)
        while head["version"] != VERSION:
            records = MIGRATIONS[head["version"]](head, records)
            head = next(records)
        document = yield from _decode_document(head, records, target)
        require_valid(not any(True for _ in records))
    except UnknownFieldError:
        # Only the current version can gain fields.
        raise (UnsupportedVersionError if version == VERSION else CorruptDataError)(target) from None
    except UnsupportedVersionError, PayloadTooLargeError:
        raise
    except ValueError, TypeError, LookupError, AttributeError, RecursionError:
        raise CorruptDataError(target) from None
    return document
