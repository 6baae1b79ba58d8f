"""The named curves. Each is fitted like a custom formula, with metadata about its parameters."""

from typing import NamedTuple

from leastline.fitting.options import FitOptions

from .fit_result import BuiltinQuantity
from .fitted_function import Dimension

_Y, _X, _PER_X, _DIMENSIONLESS = (1, 0), (0, -1), (0, 1), (0, 0)


class CurveDefinition(NamedTuple):
    title: str
    formula: str
    dimensions: dict[str, Dimension | None]  # by parameter, in display order
    positive_parameters: tuple[str, ...] = ()
    builtin_quantities: tuple[BuiltinQuantity, ...] = ()
    rate_parameter: str = ""  # of its exponential, if it has one
    offset_dependent_parameters: tuple[str, ...] = ()  # those whose meaning changes with an x offset
    x_domain: str = ""  # "> 0" or "≥ 0"
    has_plateau: bool = False  # its parameters diverge if the data do not approach the plateau
    is_log_linear: bool = False


_HALF_LIFE = (BuiltinQuantity("half-life", "ln(2)/k", _X), BuiltinQuantity("doubling time", "-ln(2)/k", _X))
_PERIOD = (BuiltinQuantity("period", "2*pi/w", _X), BuiltinQuantity("frequency", "w/(2*pi)", _PER_X))

NAMED_CURVES = {
    "exp": CurveDefinition(
        "Exponential",
        "a*e^(b*x)",
        {"a": _Y, "b": _PER_X},
        rate_parameter="b",
        offset_dependent_parameters=("a",),
        is_log_linear=True,
    ),
    # a has no fixed dimension, since its unit depends on b.
    "power": CurveDefinition(
        "Power", "a*x^b", {"a": None, "b": _DIMENSIONLESS}, x_domain="> 0", is_log_linear=True
    ),
    "exp-offset": CurveDefinition(
        "Exponential with an offset",
        "a*e^(-k*x) + c",
        {"a": _Y, "k": _PER_X, "c": _Y},
        builtin_quantities=_HALF_LIFE,
        rate_parameter="k",
        offset_dependent_parameters=("a",),
    ),
    "plateau": CurveDefinition(
        "Approach to a plateau",
        "plateau - (plateau - y0)*e^(-k*x)",
        {"y0": _Y, "plateau": _Y, "k": _PER_X},
        positive_parameters=("k",),
        builtin_quantities=(BuiltinQuantity("half-time", "ln(2)/k", _X),),
        rate_parameter="k",
        offset_dependent_parameters=("y0",),
        has_plateau=True,
    ),
    "michaelis-menten": CurveDefinition(
        "Michaelis–Menten",
        "Vmax*x/(Km + x)",
        {"Vmax": _Y, "Km": _X},
        positive_parameters=("Km",),
        x_domain="≥ 0",
        has_plateau=True,
    ),
    "4pl": CurveDefinition(
        "Four-parameter logistic",
        "yinf + (y0 - yinf)/(1 + (x/EC50)^hill)",
        {"y0": _Y, "yinf": _Y, "EC50": _X, "hill": _DIMENSIONLESS},
        positive_parameters=("EC50", "hill"),
        x_domain="≥ 0",
        has_plateau=True,
    ),
    "logistic": CurveDefinition(
        "Logistic growth",
        "K/(1 + e^(-r*(x - xmid)))",
        {"K": _Y, "r": _PER_X, "xmid": _X},
        builtin_quantities=(BuiltinQuantity("early doubling time", "ln(2)/r", _X),),
        has_plateau=True,
    ),
    "gaussian": CurveDefinition(
        "Gaussian peak",
        "A*e^(-0.5*((x - mu)/sigma)^2) + c",
        {"A": _Y, "mu": _X, "sigma": _X, "c": _Y},
        builtin_quantities=(
            BuiltinQuantity("FWHM", "2*sqrt(2*ln(2))*sigma", _X),
            BuiltinQuantity("area", "sqrt(2*pi)*A*sigma", None),
        ),
    ),
    "sine": CurveDefinition(
        "Sine",
        "A*sin(w*x + phase) + c",
        {"A": _Y, "w": _PER_X, "phase": _DIMENSIONLESS, "c": _Y},
        builtin_quantities=_PERIOD,
    ),
    "damped-sine": CurveDefinition(
        "Damped sine",
        "A*e^(-k*x)*sin(w*x + phase) + c",
        {"A": _Y, "k": _PER_X, "w": _PER_X, "phase": _DIMENSIONLESS, "c": _Y},
        builtin_quantities=(*_PERIOD, *_HALF_LIFE),
        rate_parameter="k",
        offset_dependent_parameters=("A", "phase"),
    ),
}


def get_curve_definition(options: FitOptions, name: str = "") -> CurveDefinition:
    """Return the definition of the curve `name`, or of `options.formula` if `name` is empty."""
    return NAMED_CURVES[name] if name else CurveDefinition("The formula", options.formula, {})
