"""Actions on settings, column roles, sheets and read options."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from leastline.core.options import DecimalOption, TextOption
from leastline.core.tasks import Task
from leastline.document import column_roles
from leastline.document.axis_transforms import set_time_unit
from leastline.document.document import Document
from leastline.document.loader import get_required_library
from leastline.document.reparse import get_source_bytes, reparse_source, switch_sheet
from leastline.document.settings import SETTINGS, FitSettings
from leastline.document.user_line import get_user_line
from leastline.reader.typed_input import parse_typed_number
from leastline.table.source import ReadOptions, Source
from leastline.views.figure.view import round_to_step
from page.markup import NEW_COLUMN, parse_column_value

from .prompts import OptionOverrides, update_with_prompts
from .store import State

# The setters of the options that may bring further columns into use, or reinterpret those in use.
_COLUMN_OPTION_SETTERS: dict[object, Callable[[Document, str], Task[Document]]] = {
    FitSettings.model: column_roles.set_model,
    FitSettings.weighting: column_roles.set_weighting,
    FitSettings.time_unit: set_time_unit,
}
_ROLE_BY_KIND_OPTION = {option_name: role for role, option_name in column_roles.ERROR_KIND_SETTINGS.items()}


def load_source_bundle(state: State, source: Source) -> Task[None]:
    """Load the bundle that parses `source`. A document restored from storage has not needed it yet."""
    if file_bytes := get_source_bytes(source):
        yield from state.load_bundle(get_required_library(file_bytes))


def apply_overrides(state: State, document: Document, overrides: OptionOverrides) -> Task[Document]:
    """Return `document` with its source parsed again under `overrides`."""
    if not (source := document.table.source) or not overrides:
        return document
    yield from load_source_bundle(state, source)
    return (yield from reparse_source(document, source.options.replace(**overrides)))


def update_columns(state: State, update: Callable[[Document], Task[Document]]) -> None:
    """Queue an `update` that may parse further columns, and so may have to ask about their format."""

    def update_document(document: Document, overrides: OptionOverrides) -> Task[Document]:
        return (yield from update((yield from apply_overrides(state, document, overrides))))

    update_with_prompts(state, update_document, {})


def set_read_option(state: State, option_name: str, text: str) -> None:
    value = int(text) if isinstance(ReadOptions.declared[option_name].default, int) else text
    update_with_prompts(state, partial(apply_overrides, state), {option_name: value})


def select_sheet(state: State, sheet_name: str) -> None:
    def update_document(document: Document, overrides: OptionOverrides) -> Task[Document]:
        source = document.table.source
        if not source or source.options.sheet == sheet_name:
            return document
        yield from load_source_bundle(state, source)
        return (yield from switch_sheet(document, ReadOptions(sheet=sheet_name, **overrides)))

    update_with_prompts(state, update_document, {})


def select_column(state: State, role: str, value: str) -> None:
    """Assign `role` to the column `value`, which is an index or NEW_COLUMN."""
    if value == NEW_COLUMN:
        state.update_document(lambda document: column_roles.add_error_column(document, role))
    else:
        update_columns(
            state, lambda document: column_roles.assign_role(document, role, parse_column_value(value))
        )


def swap_axes(state: State) -> None:
    update_columns(state, column_roles.swap_axes)


def set_option(state: State, option_name: str, value: Any) -> None:
    """Set an option from its control's `value`: a bool for a checkbox, and text otherwise."""
    option = SETTINGS[option_name]
    if isinstance(option, DecimalOption):
        value = (
            None if option is FitSettings.sample_weight and not value.strip() else parse_typed_number(value)
        )
    if option in _COLUMN_OPTION_SETTERS:
        update_columns(state, lambda document: _COLUMN_OPTION_SETTERS[option](document, value))
    elif role := _ROLE_BY_KIND_OPTION.get(option_name):
        state.update_document(lambda document: column_roles.set_error_kind(document, role, value))
    else:
        gesture = option if isinstance(option, TextOption) else None  # a text's keystrokes are one undo step
        state.update_document(
            lambda document: document.replace_settings(**{option_name: value}), gesture=gesture
        )


def set_confidence_level(state: State, text: str) -> None:
    """Set the confidence level from `text`: a fraction if it is below 1, and a percentage otherwise."""
    value = parse_typed_number(text.rstrip("% "))
    state.update_settings(level=value if value < 1 else value / 100)


def set_editing(state: State, is_editing: bool) -> None:
    state.update_settings(locked=not is_editing)


def toggle_guess(state: State) -> None:
    """Remove the user's line, or add one. It starts level in the middle of the view, whatever the fit is."""
    if get_user_line(state.document):
        state.update_settings(guess_slope=None, guess_intercept=None, residuals_of="none")
        return
    y_axis = state.view.y
    step = Fraction(10) ** math.floor(math.log10(y_axis.to_value(0.6) - y_axis.to_value(0.5)))
    intercept = round_to_step(Fraction(y_axis.to_value(0.5)), step)
    state.update_settings(guess_slope=0, guess_intercept=intercept, residuals_of="guess", squares=True)
