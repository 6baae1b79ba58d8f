"""Result tables as HTML, with a button on each term that shows its definition."""

from collections.abc import Sequence
from typing import Any

import js

from leastline.views.report.table import Cell, Entry, IntervalCell, IntervalHeader, ResultTable, Term
from page.markup import escape_html, render_paragraph
from page.state.notifications import Notification

from .app import App

_TEXT_COLUMN_CLASS = ' class="text-column"'  # aligned left


def _render_header_cell(entry: str | Term | IntervalHeader, scope: str, is_text_column: bool = False) -> str:
    if not entry:
        return "<td></td>"
    if isinstance(entry, str):
        html = escape_html(entry)
    else:
        term, definition = map(escape_html, entry)
        term = f"{term} interval" if isinstance(entry, IntervalHeader) else term
        html = (
            f'<button class="term" data-action="show-definition" name="{term}" title="{definition}">'
            f"{term}</button>"
        )
    return f'<th scope="{scope}"{_TEXT_COLUMN_CLASS if is_text_column else ""}>{html}</th>'


def _split_at_line_breaks(entry: Cell | IntervalCell) -> list[str]:
    """Return the parts of `entry` between which a line may break. A number is never split."""
    if isinstance(entry, Cell):
        return [entry.text, f"({entry.annotation})"] if entry.annotation else [entry.text]
    return [entry.low.text] if entry.low.value is None else [entry.low.text, f"to {entry.high.text}"]


def _render_cell(
    entry: Entry | IntervalHeader, is_text_column: bool = False, is_row_header: bool = False
) -> str:
    if isinstance(entry, Cell | IntervalCell):
        spans = (f"<span>{escape_html(text)}</span>" for text in _split_at_line_breaks(entry))
        return f"<td>{' '.join(spans)}</td>"
    if is_row_header or not isinstance(entry, str):
        return _render_header_cell(entry, "row")
    return f"<td{_TEXT_COLUMN_CLASS if is_text_column else ''}>{escape_html(entry)}</td>"


def _get_header_and_rows(table: ResultTable) -> tuple[Sequence[Any], Sequence[Sequence[Any]]]:
    """Return the header and rows of `table` as displayed, transposed if the table asks for it."""
    if not table.is_transposed:
        return table.header, table.rows
    header, *rows = zip(table.header, *table.rows, strict=True)
    return header, rows


def render_table(table: ResultTable, show_title: bool = True, row_buttons: Sequence[str] = ()) -> str:
    """Return `table` as HTML. `row_buttons` is empty, or has the HTML of one button for each row."""
    header, rows = _get_header_and_rows(table)
    text_columns = [
        all(isinstance(entry, str | Term | IntervalHeader) for entry in column)
        for column in zip(*rows, strict=True)
    ]
    header_cells = "".join(
        _render_header_cell(entry, "col", is_text_column)
        for entry, is_text_column in zip(
            header[:-1] if table.has_remark_column else header, text_columns, strict=False
        )
    )
    body = ""
    for (row_header, *entries), button in zip(rows, row_buttons or [""] * len(rows), strict=True):
        # A remark and a button get a row of their own, which leaves the width to the numbers.
        remark = escape_html(str(entries.pop())) if table.has_remark_column else ""
        cells = "".join(map(_render_cell, entries, text_columns[1:], strict=False))
        body += f"<tr>{_render_cell(row_header, is_row_header=True)}{cells}</tr>"
        if remark or button:
            body += f'<tr class="remark"><td colspan="{len(entries) + 1}">{remark} {button}</td></tr>'
    head = f"<thead><tr>{header_cells}</tr></thead>" if header_cells else ""
    html = f'<table class="results" aria-label="{table.title}">{head}<tbody>{body}</tbody></table>'
    sections = (
        f"<h2>{table.title}</h2>" if show_title else "",
        f'<div class="scroll">{html}</div>' if body else "",
        render_paragraph(" ".join(table.notes), "note") if table.notes else "",
    )
    return f'<div class="table-block">{"".join(sections)}</div>'


def show_definition(app: App, term: str, definition: str) -> None:
    app.notify(Notification(f"{term}: {definition}"))


def update_scroll_focus(app: App, panel_name: str) -> None:
    """Make the overflowing tables and formulas of a panel, and only those, scrollable by keyboard.

    style.css also adds a hint below such a table. Measuring forces a layout, so a drag skips it.
    """
    if app.drag_gesture:
        return
    for container in js.document.querySelectorAll(f"#panel-{panel_name} :is(.scroll, .formula)"):
        if container.scrollWidth > container.clientWidth:
            container.tabIndex = 0
        else:
            container.removeAttribute("tabindex")
