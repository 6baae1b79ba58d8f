"""Loading of a document from a text or a file, for the page and the Python API."""

from collections.abc import Collection, Mapping

from leastline.core.tasks import Task
from leastline.reader.decode.file_types import get_required_bundle
from leastline.reader.pipeline import read_bytes, read_text
from leastline.table.column_names import find_counterpart_column
from leastline.table.source import ReadOptions
from leastline.table.table import Table

from .column_roles import set_selection
from .document import Document
from .error_bars import select_linked_errors
from .export_metadata import restore_exported_fit
from .preferences import copy_preferences
from .replicate_detection import infer_series_layout
from .serialization.link import is_saved_fit, unpack_document
from .serialization.targets import FILE


def create_locked_document(table: Table) -> Document:
    """Return a document whose points cannot be dragged, so that a stray click cannot alter measurements."""
    return Document(table).replace_settings(locked=True)


def get_required_library(data: bytes) -> str:
    """Return the library that `load_bytes(data)` will import, for a caller that must fetch it first."""
    return "" if is_saved_fit(data) else get_required_bundle(data)


def load_text(
    text: str, options: ReadOptions = ReadOptions(), selected_columns: Mapping[str, str | int] | None = None
) -> Task[Document]:
    """Return the table in `text` as a locked document of one series."""
    return create_locked_document((yield from read_text(text, options, selected_columns)))


def load_bytes(
    data: bytes, options: ReadOptions = ReadOptions(), selected_columns: Mapping[str, str | int] | None = None
) -> Task[Document]:
    """Return the saved fit in `data`, or its table as a locked document of one series."""
    if is_saved_fit(data):
        return (yield from unpack_document(data.decode("ascii", "replace"), FILE))
    return create_locked_document((yield from read_bytes(data, options, selected_columns)))


def create_document(
    table: Table,
    explicit_axes: Collection[str] = (),
    should_fill_x: bool | None = None,
    *,
    has_explicit_series: bool = False,
    previous: Document | None = None,
) -> Task[Document]:
    """Return the document for a newly read `table`, with its runs, replicates, error bars and exported fit.

    Nothing overrides the columns that the user chose for `explicit_axes`, or y if `has_explicit_series`.
    `should_fill_x` overrides the detection of an x to forward-fill. `previous` supplies the preferences.
    """
    document, selection = create_locked_document(table), table.selection
    if len(explicit_axes) == 1:  # the other axis comes from the same run
        axis, other_axis = ("x", "y") if "x" in explicit_axes else ("y", "x")
        column = find_counterpart_column(table, selection.get_axis(other_axis), selection.get_axis(axis))
        document = yield from set_selection(document, selection.assign_roles({other_axis: column}))
    fixed_axes = {*explicit_axes, "y"} if has_explicit_series else explicit_axes
    table = yield from infer_series_layout(document.table, fixed_axes, should_fill_x)
    document = yield from select_linked_errors(document.replace_table(table))
    document = copy_preferences(document, previous) if previous else document
    return document if explicit_axes else (yield from restore_exported_fit(document))
