"""HTML fragments for form fields. The build inserts the static ones into index.html."""

from collections.abc import Iterable
from typing import Any

from leastline.core.errors import LeastlineError
from leastline.core.limits import MAX_LABEL
from leastline.core.options import BoolOption, ChoiceOption, DecimalOption, Option
from leastline.fitting.models.registry import MENU_GROUPS, MODELS

# Values of a column <select> that are not column indices.
NO_COLUMN, NEW_COLUMN, SEVERAL_COLUMNS = "-1", "new", "several"

type SelectOptions = Iterable[tuple[object, str]]  # value and label


def parse_column_value(value: str) -> int | None:
    """Return the column index in an option's `value`, or None for `NO_COLUMN`."""
    return None if value == NO_COLUMN else int(value)


def escape_html(text: str) -> str:
    # Importing the html package would slow start-up.
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def format_aria_bool(value: bool) -> str:
    return "true" if value else "false"


def render_icon(name: str) -> str:
    """Return an <svg> that references the symbol `i-NAME` of index.html."""
    return f'<svg><use href="#i-{name}"/></svg>'


def render_paragraph(text: str, class_name: str = "") -> str:
    attribute = f' class="{class_name}"' if class_name else ""
    return f"<p{attribute}>{escape_html(text)}</p>"


def render_options(options: SelectOptions, selected_value: object = None) -> str:
    return "".join(
        f'<option value="{escape_html(str(value))}"{" selected" if value == selected_value else ""}>'
        f"{escape_html(label)}</option>"
        for value, label in options
    )


def render_model_options() -> str:
    """Return the model menu's option groups. Of the polynomials, only the lowest degree is visible."""
    min_degree = min(model.degree for model in MODELS.values() if model.degree)
    return "".join(
        f'<optgroup label="{group}">'
        + "".join(
            f'<option value="{name}"{" hidden" if model.degree > min_degree else ""}>'
            f"{'Polynomial' if model.degree else model.title}</option>"
            for name, model in MODELS.items()
            if model.group == group
        )
        + "</optgroup>"
        for group in MENU_GROUPS
    )


def render_select(
    element_id: str, label: str, attributes: str, options: SelectOptions, selected_value: object
) -> str:
    select = f'<select id="{element_id}" {attributes}>{render_options(options, selected_value)}</select>'
    return f"<label>{label}{select}</label>"


def render_checkbox(label: str, attributes: str, is_checked: bool) -> str:
    checkbox = f'<input type="checkbox" {attributes}{" checked" if is_checked else ""}>'
    return f'<label class="check">{checkbox}{escape_html(label)}</label>'


def render_field(option: Option[Any], value: Any, element_id: str = "") -> str:
    """Return a labelled control that shows `value` and is bound to the setting `option`."""
    element_id, binding = element_id or option.name.replace("_", "-"), f'data-setting="{option.name}"'
    if isinstance(option, ChoiceOption):
        choices = ((key, label) for key, label in option.choices.items() if key)
        return render_select(element_id, option.label, binding, choices, value)
    if isinstance(option, BoolOption):
        return render_checkbox(option.label, f'id="{element_id}" {binding}', value)
    attributes = (
        'data-number inputmode="decimal"' if isinstance(option, DecimalOption) else f'maxlength="{MAX_LABEL}"'
    )
    text = escape_html(str(option.serialize(value)))
    text_input = f'<input id="{element_id}" {binding} {attributes} autocomplete="off" value="{text}">'
    return f"<label>{option.label}{text_input}</label>"


def render_field_group(*fields: str) -> str:
    """Return `fields` in a container that keeps them on one line."""
    return f'<div class="fields field-group">{"".join(fields)}</div>'


def render_error(error: LeastlineError) -> str:
    """Return the message of `error`. A formula error also shows the formula, with the invalid span marked."""
    from leastline.formula.parser import FormulaError

    if not isinstance(error, FormulaError):
        return render_paragraph(str(error), "alert")
    prefix, invalid_span, suffix = map(
        escape_html,
        (error.text[: error.start], error.text[error.start : error.stop], error.text[error.stop :]),
    )
    formula = f"<code>{prefix}<mark>{invalid_span or ' '}</mark>{suffix}</code>"
    return f'<p class="alert">{formula} {escape_html(error.reason)}</p>'
