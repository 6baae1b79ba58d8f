"""The settings that belong to the user rather than to a table, and so carry over to new data."""

from .document import Document
from .settings import FigureSettings, FitSettings, LessonSettings

_PREFERENCES = (
    FitSettings.model,
    FitSettings.formula,
    FitSettings.by_logs,
    FitSettings.variance_ratio,
    FitSettings.level,
    FitSettings.limit_alpha,
    FigureSettings.notation,
    FigureSettings.digits,
    FigureSettings.result_on_figure,
    FigureSettings.export_decimal,
    FigureSettings.residual_plot,
    FigureSettings.confidence_band,
    FigureSettings.prediction_band,
    LessonSettings.steps_form,
)


def copy_preferences(document: Document, old: Document) -> Document:
    """Return `document` with the preferences of `old`."""
    preferences = {option.name: old.get_setting(option.name) for option in _PREFERENCES}
    if old.model.error_columns or document.model.error_columns:
        del preferences[FitSettings.model.name]  # such a model depends on its own table's error columns
    return document.replace_settings(**preferences)


def clear_document(old: Document) -> Document:
    """Return an empty document that keeps only the notation and the form of derivation of `old`."""
    return Document().replace_settings(
        notation=old.figure_settings.notation, steps_form=old.lesson_settings.steps_form
    )
