"""The model menu, and the fields for the selected model's options and weights."""

from collections.abc import Iterator

from leastline.core.options import TextOption
from leastline.document.document import Document
from leastline.document.settings import FitSettings
from leastline.fitting.models.registry import MODELS
from leastline.fitting.options import ERROR_KINDS
from page.browser import dom
from page.browser.app import App
from page.markup import render_field, render_field_group, render_select

from .column_select import render_column_select

_ERROR_COLUMN_LABELS = {"x_error": "Errors in x", "y_error": "Errors in y"}


def _iter_model_fields(document: Document) -> Iterator[str]:
    model = document.model
    if model.degree:
        degrees = (
            (name, str(other.degree)) for name, other in MODELS.items() if other.module == model.module
        )
        yield render_select("degree", "Degree", 'data-setting="model"', degrees, document.fit_settings.model)
    for option in model.options:
        if not isinstance(option, TextOption):  # CurveFields shows a formula and its constraints
            yield render_field(option, document.get_setting(option.name))
    for role, kind_option in model.error_columns:
        if not document.get_uniform_error(role):
            yield render_field_group(
                render_column_select(document, role, _ERROR_COLUMN_LABELS[role]),
                render_field(kind_option, document.get_setting(kind_option.name)),
            )


def _iter_weight_fields(document: Document) -> Iterator[str]:
    has_error_columns = bool(document.model.error_columns)
    if document.fit_settings.weighting in ERROR_KINDS and not (
        has_error_columns or document.get_uniform_error("y_error")
    ):
        yield render_column_select(document, "y_error", "Column", "weights")
    if document.fit_options.weighting == "sigma" or has_error_columns:
        yield render_field(FitSettings.errors_from, document.fit_settings.errors_from, "set-errors_from")


def _show_polynomial_option(model_name: str) -> None:
    """Make `model_name` the only visible polynomial in the model menu."""
    for name in (name for name, model in MODELS.items() if model.degree):
        dom.get_element("model").querySelector(f"[value={name}]").hidden = name != model_name


def render_model_fields(app: App) -> None:
    document = app.document
    if app.drag_gesture or app.queue.changes:
        return
    dom.set_fields("weight-fields", _iter_weight_fields(document))
    has_changed = dom.set_fields("model-fields", () if app.question else _iter_model_fields(document))
    if has_changed and document.model.degree:
        _show_polynomial_option(document.fit_settings.model)
    dom.set_visible("curve", document.model.is_nonlinear and not app.question)
    if document.model.is_nonlinear:
        from .curve_fields import CurveFields

        app.get_component(CurveFields).render()
