"""The grid's HTML, and the reusable table rows through which it is updated."""

from typing import Any, NamedTuple

from page.markup import format_aria_bool, render_icon

SLOT_COUNT = 10  # the rows in the DOM, whatever the table's length


class CellContent(NamedTuple):
    text: str = ""
    class_name: str = (
        ""  # "invalid" for text that is not a value, or "excluded-replicate" for an excluded replicate
    )


def _render_slot(slot_index: int, editable_count: int, derived_count: int) -> str:
    described_by = f'aria-describedby="row-{slot_index}"'
    editable_cells = "".join(
        f'<td><input id="cell-{slot_index}-{index}" aria-labelledby="heading-{index}" {described_by} '
        'size="1" autocomplete="off" spellcheck="false" enterkeyhint="next"></td>'
        for index in range(editable_count)
    )
    return (
        f'<tr><th scope="row" id="row-{slot_index}"></th>{editable_cells}'
        + '<td class="derived"></td>' * derived_count
        + f'<td><label><input id="use-{slot_index}" type="checkbox" tabindex="-1" '
        f'aria-label="Use in the fit" {described_by}></label></td>'
        f'<td class="remove"><button id="remove-{slot_index}" class="icon" tabindex="-1" '
        f'aria-label="Remove" {described_by}>{render_icon("close")}</button></td></tr>'
    )


def render_empty_grid(editable_count: int, derived_count: int) -> str:
    header_cells = "".join(
        f'<th scope="col"><button id="heading-{index}"></button></th>'
        if index < editable_count
        else f'<th scope="col" class="derived"><span id="heading-{index}"></span></th>'
        for index in range(editable_count + derived_count)
    )
    rows = "".join(_render_slot(index, editable_count, derived_count) for index in range(SLOT_COUNT))
    return (
        f'<thead><tr aria-rowindex="1"><th scope="col" class="narrow">#</th>{header_cells}'
        '<th scope="col" class="narrow">Use</th>'
        '<th scope="col" class="narrow remove"><span class="visually-hidden">Remove</span>'
        f"</th></tr></thead><tbody>{rows}</tbody>"
    )


class RowSlot:
    """One <tr> and the values last written to it, so that unchanged ones are not written again."""

    def __init__(self, element: Any) -> None:
        self._element, self._row_header = element, element.firstChild
        *self.inputs, self._checkbox = element.querySelectorAll("input")
        self._derived_cells = list(element.querySelectorAll(".derived"))
        self._derived_texts: list[str] = []
        self._row_index: int | None = None
        # None marks a value that the user may have changed since.
        self.row_style: tuple[bool, str] | None = None
        self.contents: list[CellContent | None] = [None] * len(self.inputs)

    def set_row(self, row_index: int, is_hidden: bool, class_name: str, derived_texts: list[str]) -> None:
        if self._row_index != row_index:
            self._row_index = row_index
            self._row_header.textContent, self._element.ariaRowIndex = str(row_index + 1), str(row_index + 2)
        if self.row_style != (is_hidden, class_name):
            self.row_style = self._element.hidden, self._element.className = is_hidden, class_name
            self._checkbox.checked = "excluded" not in class_name
        if self._derived_texts != derived_texts:
            self._derived_texts = derived_texts
            for cell, text in zip(self._derived_cells, derived_texts, strict=True):
                cell.textContent = text

    def set_cell(self, input_index: int, content: CellContent) -> None:
        if self.contents[input_index] != content:
            self.contents[input_index], field = content, self.inputs[input_index]
            field.value, field.className = content
            field.ariaInvalid = format_aria_bool(content.class_name == "invalid")
