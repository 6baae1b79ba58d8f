"""Error bars: their lengths, and their default columns."""

from contextlib import suppress

from leastline.core.errors import LeastlineError
from leastline.core.tasks import Task
from leastline.fitting.points import PointBlock
from leastline.table.numeric_array import NumericArray

from .document import ERROR_ROLES, Document


def get_error_bar_lengths(document: Document, block: PointBlock, axis: str) -> NumericArray | None:
    """Return the half-length of each point's error bar along `axis`, or None if there are no bars."""
    role = ERROR_ROLES[axis]
    errors = block.x_error if axis == "x" else block.y_error
    if errors is None or document.get_error_kind(role) == "sigma":
        return errors
    from leastline.fitting.transforms import convert_weights_to_sigmas

    return convert_weights_to_sigmas(errors) if document.has_absolute_errors(role) else None


def select_linked_errors(document: Document) -> Task[Document]:
    """Give each axis that has no error column the uncertainties linked to its column, if they parse."""
    from leastline.reader.selection import select_columns

    for axis, role in ERROR_ROLES.items():
        table, selection = document.table, document.table.selection
        linked = table.find_error_column(selection.get_axis(axis))
        if linked is None or linked in selection.axes or table.columns[linked].is_weight:
            continue
        if selection.get_column(role) is None and document.get_error_kind(role) == "sigma":
            with suppress(LeastlineError):
                table = yield from select_columns(table, selection.assign_roles({role: linked}))
                document = document.replace_table(table)
    return document
