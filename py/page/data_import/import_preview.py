"""The import preview: a page of the source's lines, and the options with which they were read."""

from collections.abc import Iterator
from operator import is_not
from typing import Any

import js

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.options import ChoiceOption
from leastline.reader.decode.encodings import ENCODINGS
from leastline.reader.report import iter_block_skipped_lines
from leastline.table.source import ReadOptions, Source
from leastline.table.table import Table
from leastline.views.source_grid import list_source_lines
from page.browser import dom, tabs
from page.browser.app import App
from page.markup import render_select
from page.state.notifications import QuestionRows

from .preview_markup import render_head, render_line

_MAX_PAGE_LINES, _MAX_PAGE_CELLS = 50, 5000
_CONTEXT_HEIGHT = 130  # pixels above a marked row: the names and two lines
_CONTEXT_LINES = 2  # shown above the line that the preview moves to


def _iter_read_options(source: Source) -> Iterator[str]:
    options = {
        option: option.choices
        for option in ReadOptions.declared.values()
        if isinstance(option, ChoiceOption) and option.label
        if not (option is ReadOptions.separator and source.workbook)
    }
    encodings = {ReadOptions.encoding: {"": "Automatic"} | ENCODINGS} if source.encoded else {}
    for option, choices in [*encodings.items(), *options.items()]:
        attributes = f'data-change="set-read-option" name="{option.name}"'
        value = getattr(source.options, option.name)
        yield render_select(f"read-{option.name}", option.label, attributes, choices.items(), value)


def _get_page_length(source: Source) -> int:
    return min(_MAX_PAGE_LINES, _MAX_PAGE_CELLS // source.width)


class ImportPreview:
    def __init__(self, app: App) -> None:
        self.app = app
        self._first_line = 1
        self._document_id = app.document_id
        self._question_rows: QuestionRows | None = None
        self._was_opened_by_question = False
        self._grid_inputs: tuple[object, ...] = (None, None, None)  # from which `_grid_html` was built
        self._grid_html = ""
        app.add_listeners(dom.get_element("how-read"), {"toggle": self._scroll_into_view})

    def _scroll_into_view(self, event: Any) -> None:
        if event.target.open and not self._question_rows:
            event.target.scrollIntoView(dom.to_js_object(block="nearest"))

    @property
    def _table(self) -> Table:
        return self._question_rows.table if self._question_rows else self.app.table

    def _follow_question(self) -> None:
        """Open at the rows of a new question, and close once it is answered if it was closed before."""
        question_rows, details = self.app.question_rows, dom.get_element("how-read")
        if question_rows is self._question_rows:
            return
        self._question_rows = question_rows
        if question_rows:
            self._was_opened_by_question |= not details.open
            self._first_line = min(question_rows.lines, default=1) - _CONTEXT_LINES
            details.open = True
            tabs.show_panel(self.app, "data")
            js.scrollTo(0, 0)  # on a phone, the question is at the top of the page
        elif self._was_opened_by_question:
            details.open = self._was_opened_by_question = False

    def render(self) -> None:
        if self._document_id != self.app.document_id:
            self._document_id, self._first_line = self.app.document_id, 1
        self._follow_question()
        table, rows = self._table, self._question_rows
        dom.set_class("how-read", "question", rows)
        dom.set_properties("how-read", inert=bool(self.app.question and not rows))
        if not (table.source and dom.get_element("how-read").open):
            return
        inputs = (self.app.document, rows, self._first_line)
        if any(map(is_not, inputs, self._grid_inputs, strict=True)):
            self._render_page(table, table.source)
            self._grid_inputs = (self.app.document, rows, self._first_line)
        dom.set_html("read-options", "" if rows else "".join(_iter_read_options(table.source)))
        has_changed = dom.set_html("preview-grid", self._grid_html)
        if has_changed and (marked_row := js.document.querySelector("#preview-grid .marked")):
            dom.get_element("preview-scroll").scrollTop = marked_row.offsetTop - _CONTEXT_HEIGHT

    def _render_page(self, table: Table, source: Source) -> None:
        rows, page_length = self._question_rows, _get_page_length(source)
        line_count = source.text.count("\n")
        is_paged = line_count > page_length
        self._first_line = max(1, min(self._first_line, line_count)) if is_paged else 1
        numbers = range(self._first_line, min(self._first_line + page_length, line_count + 1))
        body = "".join(
            render_line(line, source, rows.lines if rows else None)
            for line in list_source_lines(table, numbers)
        )
        head = render_head(table.columns[: source.width], None if rows else self.app.document)
        self._grid_html = f"{head}<tbody>{body}</tbody>"
        dom.set_visible("preview-pages", is_paged)
        dom.set_input_value(dom.get_element("preview-line"), str(numbers.start))
        dom.set_text("preview-line-count", f"of {line_count:,}")
        dom.set_properties("preview-previous", disabled=numbers.start == 1)
        dom.set_properties("preview-next", disabled=numbers.stop > line_count)

    def _move_to_line(self, line: int) -> None:
        self._first_line = line
        dom.get_element("preview-scroll").scrollTop = 0
        self.app.refresh()

    def turn_page(self, step: str) -> None:
        """Move by `step` pages."""
        if source := self._table.source:
            self._move_to_line(self._first_line + int(step) * _get_page_length(source))

    def show_line(self, text: str) -> None:
        digits = "".join(text.replace(",", "").split())
        if not digits.isdecimal() or len(digits) > 9:
            raise LeastlineError(f"{quote_text(text)} is not a line number.")
        self._move_to_line(int(digits))

    def show_next_skipped(self) -> None:
        """Move to the first skipped line below the top of the page, or else to the first of all."""
        table, top_line = self._table, self._first_line + _CONTEXT_LINES
        lines = [line.line for line in table.source.skipped] if table.source else []
        for block in table.blocks:
            block_lines = [line.line for line in iter_block_skipped_lines(table, block)]
            lines += block_lines
            if max(block_lines, default=0) > top_line:
                break
        if lines:
            next_line = min((line for line in lines if line > top_line), default=min(lines))
            self._move_to_line(next_line - _CONTEXT_LINES)
        else:
            self.app.show_toast("No line is skipped.")
