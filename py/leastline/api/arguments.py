"""Conversion of the options of `fit`, which are also the command's flags, to error columns and settings."""

import re
from collections.abc import Collection, Mapping
from fractions import Fraction
from keyword import iskeyword
from numbers import Integral
from typing import Any, NamedTuple

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.options import DecimalOption
from leastline.core.rational import compute_sqrt
from leastline.document.axis_formulas import validate_formula
from leastline.document.axis_limits import AXIS_LIMIT_SETTINGS, LIMIT_SETTINGS, set_axis_limits
from leastline.document.axis_transforms import set_axis_formula
from leastline.document.document import Document
from leastline.document.prediction_input import parse_axis_limit, parse_uncertainty
from leastline.document.settings import SETTINGS, FitSettings
from leastline.document.user_line import get_user_line
from leastline.fitting.models.registry import MODELS, Model
from leastline.fitting.options import ERROR_KINDS, WEIGHTINGS
from leastline.views.diagnostics import format_list

from .containers import is_scalar
from .curve_arguments import add_implied_model, normalize_curve_settings
from .dates import get_time_kind
from .exact_values import format_number_argument, to_fraction
from .input_column import InputColumn, to_exact_x
from .progress import run_task


class ErrorArgument(NamedTuple):
    role: str
    kind: str  # one of ERROR_KINDS
    help: str


FORMULA_WEIGHTS = tuple(name for name in WEIGHTINGS if name not in ("none", *ERROR_KINDS))
ERROR_ARGUMENTS = {
    "sy": ErrorArgument(
        "y_error", "sigma", "standard uncertainties in y: a column, or one for all, as +-0.05 or +-5%"
    ),
    "wy": ErrorArgument("y_error", "column", "York's weights in y, 1/σ²"),
    "weights": ErrorArgument(
        "y_error", "column", f"relative weights: a column, or {', '.join(FORMULA_WEIGHTS)}"
    ),
    "sx": ErrorArgument("x_error", "sigma", "the same in x, for york or as error bars"),
    "wx": ErrorArgument("x_error", "column", "York's weights in x, 1/σ²"),
}
# Both set `sample_weight`.
SAMPLE_ARGUMENTS = {
    "sample_weight": "the unknown's weight",
    "sample_sigma": "the unknown's standard uncertainty, with --sy",
}
SERIES_ARGUMENTS = {
    "group": "one fit for each value of this column",
    "series": "several y columns, with commas between them, each as a series",
    "replicates": "several y columns as replicates of one",
}
BARS_ONLY = "bars_only"  # the uncertainties are drawn, and do not weight the fit
# Not arguments themselves: they follow from the arguments above, or from how the points were entered.
_IMPLIED_SETTINGS = (
    "weighting",
    "x_errors",
    "y_errors",
    "x_uncertainty",
    "y_uncertainty",
    "sample_weight",
    "sketched",
)
_UNIFORM_UNCERTAINTY = re.compile(r"(?:\+/?-|±) ?[-\d.].*|\d*[.,]\d+|[\d.,]+ ?%")
SETTING_ARGUMENTS = {name: option for name, option in SETTINGS.items() if name not in _IMPLIED_SETTINGS}


def format_flag(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")


def _format_input_value(value: Any, name: str) -> str:
    """Return `value` as text for one of the page's input fields."""
    if get_time_kind(value):
        return InputColumn([value], name).labels[0] or str(value)
    text = format_number_argument(value, name)
    # With a fourth decimal place, 1.234 cannot be parsed as thousands.
    return text if isinstance(value, str) else re.sub(r"\.\d{3}$", r"\g<0>0", text)


def format_uniform_uncertainty(value: Any, name: str) -> str:
    return f"±{parse_uncertainty(_format_input_value(value, name))}"


def parse_weight_formula(value: Any) -> str:
    """Return the weighting that `value` names, such as 1/x2, or "" if it names a column."""
    formula = value.replace("^", "").replace("²", "2") if isinstance(value, str) else ""
    return formula if formula in FORMULA_WEIGHTS else ""


def _format_input_list(entries: Any, name: str) -> str:
    """Return one line for each entry: a value or its replicates, prefixed by its key in a dictionary."""

    def format_entry(entry: Any) -> str:
        return "\t".join(
            _format_input_value(value, name) for value in ([entry] if is_scalar(entry) else entry)
        )

    if isinstance(entries, Mapping):
        return "\n".join(
            f"{' '.join(str(key).split())}:\t{format_entry(entry)}" for key, entry in entries.items()
        )
    return "\n".join(map(format_entry, [entries] if is_scalar(entries) else entries))


def _parse_uniform_uncertainty(value: Any, name: str) -> str:
    """Return the uncertainty in +-0.05, 0.05 or 5%, or "" if `value` is a column, as a bare integer is."""
    if not isinstance(value, str | Integral | InputColumn):
        value = format_uniform_uncertainty(value, name)
    is_uniform = isinstance(value, str) and _UNIFORM_UNCERTAINTY.fullmatch(value.strip())
    return parse_uncertainty(value) if is_uniform else ""


def _split_error_arguments(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the error columns by role, and the settings that the error arguments imply."""
    error_columns, settings = {}, {}
    for role, kind_settings in (("y_error", ("weighting", "y_errors")), ("x_error", ("x_errors",))):
        names = [name for name in ERROR_ARGUMENTS if ERROR_ARGUMENTS[name].role == role and name in options]
        if len(names) > 1:
            raise LeastlineError(f"Give {names[0]} or {names[1]}, not both.")
        for name in names:
            value, kind = options[name], ERROR_ARGUMENTS[name].kind
            if name == "weights" and (formula := parse_weight_formula(value)):
                settings["weighting"] = formula
                continue
            if kind == "sigma" and (uncertainty := _parse_uniform_uncertainty(value, name)):
                settings[role.replace("error", "uncertainty")] = uncertainty
            else:
                error_columns[role] = value
            settings |= dict.fromkeys(kind_settings, kind)
    return error_columns, settings


def _compute_sample_weight(options: dict[str, Any], weighting: str | None) -> Fraction | None:
    """Return the `sample_weight` setting: an uncertainty if `weighting` is "sigma", and else a weight."""
    if "sample_sigma" in options and weighting != "sigma":
        raise LeastlineError("The uncertainty of an unknown (sample_sigma) needs uncertainties in y (sy).")
    if "sample_weight" in options and weighting not in ERROR_KINDS:
        raise LeastlineError(
            "The weight of an unknown (sample_weight) needs a column of weights or uncertainties."
        )
    weight, sigma = (
        to_fraction(options[name], name) if name in options else None for name in SAMPLE_ARGUMENTS
    )
    if sigma is not None:
        return sigma
    return 1 / compute_sqrt(weight) if weighting == "sigma" and weight and weight > 0 else weight


def _get_model(settings: Mapping[str, Any]) -> Model:
    return MODELS[FitSettings.model.parse(settings.get("model", FitSettings.model.default))]


def override_options(defaults: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Return `defaults` updated by `overrides`. A new model drops the options of other models."""
    explicit = add_implied_model({name: value for name, value in overrides.items() if value is not None})
    if "model" not in explicit:
        return {**defaults, **explicit}
    inapplicable = {option for model in MODELS.values() for option in model.options} - {
        *_get_model(explicit).options
    }
    return {
        name: value for name, value in defaults.items() if SETTINGS.get(name) not in inapplicable
    } | explicit


def _check_model_options(settings: dict[str, Any], bars_only: bool) -> None:
    model = _get_model(settings)
    are_bars_drawn = bars_only or settings.get("extremes")
    if "x_errors" in settings and not (model.error_columns or are_bars_drawn):
        raise LeastlineError(
            "Uncertainties in x are used only by the york model, by the extreme lines, or as bars only."
        )
    for name, value in settings.items():
        model_names = [key for key, other in MODELS.items() if SETTINGS[name] in other.options]
        if value and model_names and SETTINGS[name] not in model.options:
            noun = "models" if len(model_names) > 1 else "model"
            raise LeastlineError(
                f"The option {name.replace('_', ' ')} applies only to the {noun} {format_list(model_names)}."
            )


def pop_series_options(options: dict[str, Any]) -> dict[str, Any]:
    """Remove `group`, `series` and `replicates` from `options`, and return those that are set."""
    series_options = {
        name: value for name in SERIES_ARGUMENTS if (value := options.pop(name, None)) is not None
    }
    if "series" in series_options and len(series_options) > 1:
        other_name = next(name for name in series_options if name != "series")
        raise LeastlineError(f"Give series or {other_name}, not both.")
    return series_options


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    """Raise unless the argument `name` is None or one of `choices`."""
    if value not in (None, *choices):
        raise LeastlineError(f"{name} must be one of {', '.join(choices)}, not {quote_text(str(value))}.")


def split_column_keys(keys: Any, names: Collection[str]) -> list[Any]:
    """Return `keys` as a list. A string is split at commas, unless it is one of the column `names`."""
    if isinstance(keys, str) and keys not in names:
        return list(keys.split(","))
    return [keys] if is_scalar(keys) else list(keys)


def _convert_setting(name: str, value: Any) -> Any:
    option = SETTING_ARGUMENTS[name]
    if option in (FitSettings.at, FitSettings.unknowns):
        return _format_input_list(value, name)
    if isinstance(option, DecimalOption) and name not in LIMIT_SETTINGS:
        return to_fraction(value, name)
    return bool(value) if getattr(value, "dtype", None) == "bool" else value


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the error columns by role, and the settings."""
    explicit = {
        (f"{name}_" if iskeyword(name) else name): value
        for name, value in options.items()
        if value is not None
    }
    bars_only = bool(explicit.pop(BARS_ONLY, False))
    error_columns, settings = _split_error_arguments(explicit)
    if bars_only and settings.get("weighting") == "sigma":
        del settings["weighting"]
    for name, value in explicit.items():
        if name in SETTING_ARGUMENTS:
            settings[name] = _convert_setting(name, value)
        elif name not in ERROR_ARGUMENTS | SAMPLE_ARGUMENTS:
            raise TypeError(f"There is no option {name!r}.")
    if explicit.keys() & SAMPLE_ARGUMENTS:
        settings["sample_weight"] = _compute_sample_weight(explicit, settings.get("weighting"))
    settings = normalize_curve_settings(settings)
    _check_model_options(settings, bars_only)
    return error_columns, settings


def apply_settings(document: Document, settings: Mapping[str, Any]) -> Document:
    """Return `document` with `settings` applied, except for the axis limits, whose units depend on them."""
    remaining = {name: value for name, value in settings.items() if name not in LIMIT_SETTINGS}
    selection = document.table.selection
    for axis in "xy":
        if (text := remaining.pop(f"{axis}_as", None)) is not None:
            validate_formula(
                SETTINGS[f"{axis}_as"].parse(text), document.table.columns, selection.x, selection.y
            )
            document = run_task(set_axis_formula(document, axis, text))
    document = document.replace_settings(**remaining)
    if remaining.keys() & {"guess_slope", "guess_intercept"} and not get_user_line(document):
        raise LeastlineError(
            "A guess needs both its slope and its intercept, and an unweighted straight line."
        )
    return document


def apply_axis_limits(document: Document, settings: Mapping[str, Any]) -> Document:
    def convert_limit(name: str, value: Any) -> Fraction | None:
        is_y = name in AXIS_LIMIT_SETTINGS["y"]
        if isinstance(value, str):
            return parse_axis_limit(document, name, value)
        return to_fraction(value, name) if is_y else to_exact_x(value, name, document)

    return set_axis_limits(
        document, **{name: convert_limit(name, settings[name]) for name in LIMIT_SETTINGS if name in settings}
    )
