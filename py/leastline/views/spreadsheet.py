"""Text, numbers and formulas in the form that a spreadsheet reads."""

import re
from fractions import Fraction

from leastline.core.number_format import round_to_significant
from leastline.core.time_format import SERIAL_OF_EPOCH
from leastline.document.document import Document
from leastline.fitting.models.fit_result import Fit
from leastline.formula.expression import make_number
from leastline.formula.renderer import SPREADSHEET, render_expression

_DIGITS = 15  # the precision at which a spreadsheet parses a literal


def escape_spreadsheet_text(text: str) -> str:
    """Return `text` escaped so that no spreadsheet evaluates it as a formula."""
    text = " ".join(text.split())
    # A spreadsheet set to another locale would start a new cell after a semicolon.
    return re.sub(r"""(^|[;,] ?)(?="*[-=+@＝＋－＠])""", r"\1'", text)


def has_decimal_comma(document: Document) -> bool:
    """Return whether exports use a decimal comma. A German spreadsheet reads 3.125 as 3125."""
    separator = document.figure_settings.export_decimal
    return (document.decimal_separator if separator == "source" else separator) == "comma"


def format_spreadsheet_formula(fit: Fit, document: Document) -> str:
    """Return the fit as a formula of x in cell A2, where a date or a duration counts in days.

    A2 holds x as plotted if the dates have no year, or if the x axis has a transform.
    """
    formula = render_expression(
        fit.build_stable_expression(lambda value: make_number(round_to_significant(value, _DIGITS))),
        SPREADSHEET,
    )
    if (
        document.table.x_column.is_time
        and document.table.x_column.has_year
        and not document.fit_settings.x_as
    ):
        origin, scale = document.time_scale
        serial = round_to_significant(origin / 86400 + SERIAL_OF_EPOCH, _DIGITS).text
        days = f"(A2-({serial}))" if document.table.x_column.kind == "date" else "A2"
        if document.table.x_column.spelling == "past_midnight":
            # The source's times wrap at midnight. Those before the middle of the gap are on the next day.
            middle = sum(fit.points.x_bounds, Fraction(0)) * scale / 2 / 86400
            days = f"(A2+(A2<{round_to_significant(min(middle - Fraction(1, 2), Fraction(1)), 4).text}))"
        per_day = Fraction(86400, scale)
        formula = formula.replace("A2", days if per_day == 1 else f"({days}*{per_day})")
    return "=" + (formula.replace(".", ",") if has_decimal_comma(document) else formula)
