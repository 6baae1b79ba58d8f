"""Actions on the table's cells: typing, pasting and renaming a column."""

from collections.abc import Sequence

from leastline.core.tasks import Task
from leastline.document import cell_input
from leastline.document.axis_transforms import remap_formulas
from leastline.document.cell_input import can_be_single_column, enter_cell, is_multi_column_text
from leastline.document.document import Document
from leastline.table.edits import rename_column
from leastline.table.source import ReadOptions

from .import_actions import import_text
from .notifications import Notification
from .prompts import OptionOverrides, update_with_prompts
from .store import State


class CellEdit:
    """The keystrokes of one edit of one cell, which form one undo step."""

    def __init__(self, state: State, row_index: int, column_index: int) -> None:
        self.state, self.row_index, self.column_index = state, row_index, column_index
        self._parse_error = ""

    def set_text(self, text: str) -> None:
        def update_document(document: Document) -> Task[Document]:
            # Start from before the edit, so that incomplete text such as 2026-0 has no lasting effect.
            original = self.state.history.get_document_before(self).table
            table, self._parse_error = yield from enter_cell(
                original, self.row_index, self.column_index, text
            )
            return document.replace_table(table)

        if self.state.check_editable():
            self.state.update_document(update_document, gesture=self, reset_view=True)

    def _report_parse_error(self) -> None:
        if self._parse_error:
            consequence = (
                " The row is left out." if self.column_index in self.state.table.selection.axes else ""
            )
            self.state.notify(Notification(self._parse_error + consequence, is_error=True))

    def finish(self) -> None:
        self.state.enqueue_callback(self._report_parse_error)

    def cancel(self) -> None:
        self.state.cancel_gesture(self)


def paste_cells(state: State, row_index: int, column_indices: Sequence[int], text: str) -> None:
    """Paste `text` from `row_index` down. `column_indices` lists the target column and those to its right."""

    def fill_cells(document: Document, overrides: OptionOverrides) -> Task[Document]:
        options = ReadOptions(**overrides)
        table = yield from cell_input.paste_cells(document.table, row_index, column_indices, text, options)
        return document.replace_table(table)

    targets_xy = column_indices[0] == state.table.selection.x and len(column_indices) == 2
    if not state.table.row_count and targets_xy and is_multi_column_text(text):
        import_text(state, text)  # which also reads a title, a header row and units
    elif state.check_editable():
        update_with_prompts(state, fill_cells, {}, "Pasting…", reset_view=True)


def paste_on_header(state: State, column_index: int, text: str) -> None:
    if can_be_single_column(text):
        paste_cells(state, 0, [column_index], text)
    else:
        import_text(state, text)


def set_column_name(state: State, column_index: int, name: str) -> None:
    """Rename a column, and clear its axis's custom label, which the header would show instead of `name`."""

    def update_document(document: Document) -> Document:
        labels = {
            f"{axis}_label": "" for axis in "xy" if getattr(document.table.selection, axis) == column_index
        }
        renamed = document.replace_table(rename_column(document.table, column_index, name))
        return remap_formulas(document, renamed.replace_settings(**labels), {})

    if name.strip() and state.check_editable():
        state.update_document(update_document)
