"""Replacement of a document's table with newly read data."""

import re

from leastline.core.tasks import Task
from leastline.reader.report import is_single_column
from leastline.table.table import Table

from .axis_transforms import load_used_columns
from .column_roles import copy_selection
from .document import Document
from .export_metadata import restore_exported_fit
from .grouping import drop_empty_series
from .loader import create_document
from .replicate_detection import copy_series_layout
from .settings import FitSettings

_MAX_HEADER_LENGTH = 20_000  # characters


def _get_column_signature(table: Table) -> list[tuple[str, str]]:
    columns = table.columns[: table.source.width] if table.source else table.columns
    return [(column.name, column.kind) for column in columns]


def _sample_first_column(table: Table) -> set[float]:
    values = table.blocks[0].columns.get(0)
    return set(values.floats) if values else set()


def _is_in_header(table: Table, name: str) -> bool:
    """Return whether every word of `name` is in the source's header, as a renamed column's old name is."""
    chunk = table.blocks[0].chunk
    header = table.source.text[: chunk.start][-_MAX_HEADER_LENGTH:] if table.source and chunk else ""
    return set(re.findall(r"\w+", name)) <= set(re.findall(r"\w+", header))


def _is_revision(old: Table, new: Table) -> bool:
    """Return whether `new` has the columns of `old` and, if it has no header, half of its first column."""
    old_signature, new_signature = _get_column_signature(old), _get_column_signature(new)
    if not old.row_count or len(old_signature) != len(new_signature):
        return False
    is_headerless = bool(new.source and not new.source.header_line)
    if is_headerless:
        old_values = _sample_first_column(old)
        if 2 * len(old_values & _sample_first_column(new)) < len(old_values):
            return False
    return all(
        kind == new_kind
        and (name == new_name or (index in old.renamed and (is_headerless or _is_in_header(old, new_name))))
        for index, ((name, kind), (new_name, new_kind)) in enumerate(
            zip(old_signature, new_signature, strict=True)
        )
    )


def replace_data(old: Document, table: Table) -> Task[Document]:
    """Return a document for `table`, with all the settings of `old` if it is a revision of that one's table.

    Other data, and data that replaces a credited example, keeps only the user's preferences.
    """
    if not _is_revision(old.table, table) or old.figure_settings.credit:
        return (yield from create_document(table, previous=old))
    has_row_numbers = is_single_column(old.table) and is_single_column(table)
    column_count = len(_get_column_signature(old.table)) + (1 if has_row_numbers else 0)
    column_map = {index: index for index in range(column_count)}
    table = yield from copy_selection(old.table, table, column_map)
    table = drop_empty_series((yield from copy_series_layout(old.table, table, column_map)))
    document = old._replace(table=table, other_sheets=()).replace_settings(
        locked=True, sketched=False, view=""
    )
    document = yield from load_used_columns(document)
    if document.role_columns.keys() != old.role_columns.keys():
        # An error column that the user added is lost with the old rows.
        model = FitSettings.model.default if old.model.error_columns else old.fit_settings.model
        document = document.replace_settings(model=model, weighting="none", sample_weight=None)
    return (yield from restore_exported_fit(document))
