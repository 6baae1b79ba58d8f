"""Links that open a fit in a hosted copy of the page."""

import re

from leastline.core.errors import LeastlineError, quote_text
from leastline.document.analysis import Analysis
from leastline.document.document import Document
from leastline.document.serialization.link import MAX_LINK_CHARACTERS
from leastline.views.figure.view import compute_initial_view
from leastline.views.preview.encoder import build_link_with_preview

from .progress import run_task


def _require_decimals(document: Document) -> None:
    """Raise if a plotted value has no finite decimal form, since a link would round it."""
    table = document.table
    for series in document.split_series():
        for column_index in series.columns_in_use:
            if any(block.get_column(column_index).divisor != 1 for block in table.blocks):
                raise LeastlineError(
                    f"A link holds decimals, and {quote_text(table.columns[column_index].name)} has a "
                    "fraction with no finite decimal form: pass floats."
                )


def build_link(analysis: Analysis, address: str) -> str:
    """Return the link to `analysis` at `address`. Any fragment in `address` is replaced."""
    prefix = str(address).partition("#")[0] + "#"
    if not re.fullmatch(r"(?i)https?://[^\s/?#]+\S*", prefix):
        raise LeastlineError(
            f"{quote_text(str(address))} is not the address of a page, such as https://example.org/leastline/."
        )
    _require_decimals(analysis.document)
    link = run_task(
        build_link_with_preview(prefix, analysis.document, analysis, compute_initial_view(analysis))
    )
    if not link:
        raise LeastlineError(
            f"This fit is too large for a link ({MAX_LINK_CHARACTERS:,} characters): "
            "use fewer rows or fewer digits, or send the data as a file."
        )
    return link
