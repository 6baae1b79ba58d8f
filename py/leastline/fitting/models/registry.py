"""The registry of models. A model's module is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from leastline.core.errors import OVERFLOW_MESSAGE, Undefined
from leastline.core.options import ChoiceOption, Option
from leastline.core.tasks import Task
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points
from leastline.fitting.weights import apply_weights

from .fit_result import Fit
from .named_curves import NAMED_CURVES, get_curve_definition

if TYPE_CHECKING:
    from leastline.formula.curve import Curve

LINES, CURVES, CUSTOM_FORMULA = MENU_GROUPS = "Lines", "Curves", "Your own formula"


class Model(NamedTuple):
    title: str
    module: str
    arguments: tuple[int | str, ...] = ()  # passed to the module's `fit_model` after the options
    options: tuple[Option[Any], ...] = ()  # the options that are specific to this model
    # The role of each required column, with the option that declares it as uncertainties or weights.
    error_columns: tuple[tuple[str, ChoiceOption], ...] = ()
    supports_weights: bool = True
    is_comparable: bool = True  # it is least squares in y, so its AICc can be ranked
    is_always_compared: bool = True  # otherwise it is compared only when it is selected
    group: str = LINES
    derivation: str = ""  # the key of its step-by-step derivation in `views`

    def parse_curve(self, options: FitOptions) -> Curve | None:
        """Return the curve of a nonlinear model without fitting it. Invalid syntax raises `FormulaError`."""
        if not self.is_nonlinear:
            return None
        from leastline.formula.curve import parse_curve

        definition = get_curve_definition(options, *map(str, self.arguments))
        return parse_curve(definition.formula, tuple(definition.dimensions))

    def resolve_options(self, options: FitOptions) -> FitOptions:
        """Return `options` with the weighting that applies. `error_columns` override the selected one."""
        return options.replace(weighting=options.y_errors) if self.error_columns else options

    @property
    def degree(self) -> int:
        """The degree of a polynomial model, and 0 for any other."""
        return int(self.arguments[0]) if self.module == "polynomial" else 0

    @property
    def is_nonlinear(self) -> bool:
        return self.module == "curve"

    def fit(self, points: Points, options: FitOptions, warm_start: Fit | None = None) -> Task[Fit]:
        """Fit the model. With `warm_start`, a nonlinear model refines it and skips the global search."""
        if options.weighting != "none" and points.n:
            if not self.supports_weights:
                raise Undefined(
                    f"{self.title} cannot use weights: set them to none, or choose another model."
                )
            if all(points.has_column(role) for role, _ in self.error_columns):
                points = yield from apply_weights(points, options.weighting)
        try:
            fit: Fit = yield from import_module(f".{self.module}", __package__).fit_model(
                points, options, *self.arguments, **({"warm_start": warm_start} if self.is_nonlinear else {})
            )
        except OverflowError, ZeroDivisionError:
            raise Undefined(OVERFLOW_MESSAGE) from None
        return fit


_XY_ERROR_COLUMNS = (("x_error", FitOptions.x_errors), ("y_error", FitOptions.y_errors))
_CONSTRAINT_OPTIONS = (FitOptions.start, FitOptions.fix, FitOptions.bounds)


def _create_named_model(name: str) -> Model:
    definition = NAMED_CURVES[name]
    return Model(
        definition.title,
        "curve",
        (name,),
        (FitOptions.by_logs, *_CONSTRAINT_OPTIONS) if definition.is_log_linear else _CONSTRAINT_OPTIONS,
        is_always_compared=definition.is_log_linear,
        group=CURVES,
        derivation="curve",
    )


MODELS = {
    "line": Model("Straight line", "line", derivation="line"),
    "origin": Model("Line through the origin", "origin", derivation="origin"),
    **{
        f"poly{degree}": Model(
            f"Polynomial, degree {degree}",
            "polynomial",
            (degree,),
            is_always_compared=degree <= 3,
            group=CURVES,
        )
        for degree in range(2, 11)
    },
    **{name: _create_named_model(name) for name, curve in NAMED_CURVES.items() if curve.is_log_linear},
    "log": Model("Logarithmic", "logarithmic", group=CURVES),
    **{name: _create_named_model(name) for name, curve in NAMED_CURVES.items() if not curve.is_log_linear},
    "deming": Model(
        "Deming regression",
        "deming",
        options=(FitOptions.variance_ratio,),
        supports_weights=False,
        is_comparable=False,
    ),
    "york": Model("York regression", "york", error_columns=_XY_ERROR_COLUMNS, is_comparable=False),
    "theil-sen": Model("Theil–Sen", "theil_sen", supports_weights=False, is_comparable=False),
    "formula": Model(
        "Your own formula",
        "curve",
        options=(FitOptions.formula, *_CONSTRAINT_OPTIONS),
        is_always_compared=False,
        group=CUSTOM_FORMULA,
        derivation="curve",
    ),
}
