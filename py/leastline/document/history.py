"""Undo and redo, limited by the step count and by the memory that only past documents hold."""

from collections import deque
from typing import NamedTuple

from leastline.table.table import Table

from .document import Document

MAX_UNDO_BYTES = 48_000_000
MAX_UNDO_STEPS = 500


class _Entry[Context](NamedTuple):
    document: Document
    context: Context
    byte_size: int = 0  # of the data that the next document does not share


def _count_unshared_bytes(old: Table, new: Table) -> int:
    shared_blocks, source = set(new.blocks), old.source
    size = sum(block.byte_size for block in old.blocks if block not in shared_blocks)
    if source and source is not new.source:
        size += sum(map(len, (source.text, source.original, source.workbook, source.encoded)))
    return size


class History[Context]:
    """The current document with its undo and redo stacks.

    Each method that leaves a document takes a context, such as the viewport, and it is returned when that
    document is restored. Consecutive commits with the same gesture, such as one drag, are one undo step.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self._undo_stack: deque[_Entry[Context]] = deque()
        self._redo_stack: list[_Entry[Context]] = []
        self._gesture: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_stack)

    def is_gesture_active(self, gesture: object) -> bool:
        return gesture is not None and gesture == self._gesture

    def get_document_before(self, gesture: object) -> Document:
        """Return the document at the start of `gesture`, or the current one if it is not active."""
        return self._undo_stack[-1].document if self.is_gesture_active(gesture) else self.document

    def commit(self, document: Document, context: Context, gesture: object = None) -> None:
        if not self.is_gesture_active(gesture):
            self._push_undo_step(context, document)
        self.document, self._gesture = document, gesture
        self._redo_stack.clear()

    def end_gesture(self) -> None:
        self._gesture = None

    def revert(self) -> Context:
        """Undo the last step without making it available to `redo`."""
        entry = self._undo_stack.pop()
        self.document, self._gesture = entry.document, None
        return entry.context

    def undo(self, context: Context) -> Context:
        self._redo_stack.append(_Entry(self.document, context))
        return self.revert()

    def redo(self, context: Context) -> Context:
        entry = self._redo_stack.pop()
        self._push_undo_step(context, entry.document)
        self.document, self._gesture = entry.document, None
        return entry.context

    def _push_undo_step(self, context: Context, successor: Document) -> None:
        stack = self._undo_stack
        stack.append(
            _Entry(self.document, context, _count_unshared_bytes(self.document.table, successor.table))
        )
        total_size = sum(entry.byte_size for entry in stack)
        # The last step is always kept, whatever its size.
        while len(stack) > MAX_UNDO_STEPS or (total_size > MAX_UNDO_BYTES and len(stack) > 1):
            total_size -= stack.popleft().byte_size
