"""The HTML of the import preview's grid."""

from collections.abc import Collection, Sequence

from leastline.document.document import Document
from leastline.table.column import Column
from leastline.table.source import Source
from leastline.views.source_grid import COLUMN_TYPES, SourceLine, get_column_roles, get_column_type
from page.markup import escape_html, format_aria_bool, render_options
from page.state.preview_actions import ADDITIONAL_Y, UNUSED

_MAX_CELL_LENGTH = 200
_SELECT_ACTIONS = {"type": 'data-change="set-column-type"', "role": 'data-change="set-column-role"'}
_ROLE_LABELS = {
    "x": "x",
    "y": "y",
    ADDITIONAL_Y: "Another y",
    "x_error": "Error in x",
    "y_error": "Error in y",
    "group": "Groups",
    UNUSED: "Not used",
}


def _list_roles(column: Column, role: str, has_several_ys: bool) -> list[str]:
    """Return the roles to which `column` can change from `role`. An axis is never left without a column."""
    axes = ["x"] if column.kind == "date" else ["x", "y"] if column.is_numeric else []
    if role == "x" or (role == "y" and not has_several_ys):
        return axes
    additional_y = [ADDITIONAL_Y] if "y" in axes and role != "y" else []
    errors = ["x_error", "y_error"] if column.kind == "number" else []
    return [*axes, *additional_y, *errors, "group", UNUSED]


def _render_column_select(index: int, column: Column, topic: str, labels: dict[str, str], value: str) -> str:
    return (
        f'<select id="column-{topic}-{index}" class="{topic}-{value}" {_SELECT_ACTIONS[topic]} '
        f'name="{index}" aria-label="{topic.capitalize()} of {escape_html(column.name)}">'
        f"{render_options(labels.items(), value)}</select>"
    )


def render_head(columns: Sequence[Column], document: Document | None) -> str:
    """Return the row of column names. With a `document`, each has selects for its type and its role."""
    roles = get_column_roles(document) if document else {}
    has_several_ys = [*roles.values()].count("y") > 1
    cells = []
    for index, column in enumerate(columns):
        role = roles.get(index, UNUSED)
        role_labels = {name: _ROLE_LABELS[name] for name in _list_roles(column, role, has_several_ys)}
        selects = (
            _render_column_select(index, column, "type", COLUMN_TYPES, get_column_type(column)),
            _render_column_select(index, column, "role", role_labels, role),
        )
        name = escape_html(column.name)
        cells.append(
            f'<th scope="col"><span title="{name}">{name}</span>{"".join(selects) if document else ""}</th>'
        )
    labels = "<small>Type</small><small>Role</small>" if document else ""
    return f'<thead><tr><th scope="col"><span>Line</span>{labels}</th>{"".join(cells)}</tr></thead>'


def _render_status_buttons(line: SourceLine, source: Source, number: int) -> str:
    next_status, action = ("skipped", "Skip it") if line.status == "data" else ("data", "Read it as data")
    attributes = f'data-action="set-line-status" value="{number}"'
    status_button = (
        f'<button id="line-status-{number}" class="status" {attributes} name="{next_status}" '
        f'title="{action}" aria-label="Line {number}: {line.status}. {action}">'
        f"{line.status.capitalize()}</button>"
    )
    if not source.has_lines:  # the header option counts the lines of the input
        return status_button
    return status_button + (
        f'<button id="line-header-{number}" {attributes} name="header" title="Use it as the header" '
        f'aria-label="Use line {number} as the header" '
        f'aria-pressed="{format_aria_bool(line.status == "header")}">H</button>'
    )


def render_line(line: SourceLine, source: Source, marked_lines: Collection[int] | None) -> str:
    """Return the rows of `line` and of its reason. With `marked_lines`, it has no status."""
    number = source.get_original_line(line.number) or line.number
    has_status = marked_lines is None and line.status != "blank"
    class_name = line.status if marked_lines is None else "marked" if line.number in marked_lines else ""
    buttons = _render_status_buttons(line, source, number) if has_status else ""
    texts = [escape_html(cell[:_MAX_CELL_LENGTH]) for cell in line.cells]
    if len(texts) == source.width:
        cells = "".join(f"<td>{text}</td>" for text in texts)
    else:
        cells = f'<td class="whole" colspan="{source.width}"><span>{"&emsp;".join(texts)}</span></td>'
    has_reason = has_status and line.reason
    html = (
        f'<tr class="{class_name}"><th scope="row" rowspan="{2 if has_reason else 1}">'
        f"<div><span>{number:,}</span>{buttons}</div></th>{cells}</tr>"
    )
    if has_reason:
        html += (
            f'<tr class="reason"><td class="whole" colspan="{source.width}">'
            f"<span>{escape_html(line.reason)}</span></td></tr>"
        )
    return html
