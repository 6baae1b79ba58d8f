"""The <select> that assigns a column to a role."""

from leastline.document.document import Document
from page.markup import NEW_COLUMN, NO_COLUMN, SEVERAL_COLUMNS, render_select


def render_column_select(document: Document, role: str, label: str, id_prefix: str = "pick") -> str:
    """Return the select for `role`, which is x, y, x_error or y_error."""
    table = document.table
    selected_value: object = table.selection.get_column(role)
    options: list[tuple[object, str]] = [
        (index, column.label)
        for index, column in enumerate(table.columns)
        if index == selected_value or (column.is_numeric and (role == "x" or column.kind != "date"))
    ]
    if role == "y":
        options.append((SEVERAL_COLUMNS, "Several columns…"))
        y_indices = dict.fromkeys(index for series in table.series for index in series.selection.ys)
        if len(y_indices) > 1:
            options.insert(
                0, (selected_value := "", ", ".join(table.columns[index].name for index in y_indices))
            )
    elif role != "x":
        placeholder = [(NO_COLUMN, "Choose…")] if selected_value is None else []
        options = [*placeholder, *options, (NEW_COLUMN, "A new column, to type into")]
    attributes = f'data-change="select-column" name="{role}"'
    return render_select(f"{id_prefix}-{role}", label, attributes, options, selected_value)
