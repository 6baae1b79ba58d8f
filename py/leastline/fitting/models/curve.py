"""The nonlinear least squares fit of a named curve or a custom formula."""

from fractions import Fraction

from leastline.core.errors import Undefined
from leastline.core.tasks import Task
from leastline.fitting.nonlinear.constraints import Constraints, parse_constraints
from leastline.fitting.nonlinear.estimation import estimate_parameters
from leastline.fitting.nonlinear.solution import ParameterStatus, Solution
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points, require_distinct_x
from leastline.formula.curve import Curve, parse_curve
from leastline.formula.parser import FormulaError

from .curve_fit import CurveFit
from .fit_result import Fit
from .named_curves import CurveDefinition, get_curve_definition
from .overflow import resolve_overflow
from .x_offset import choose_distant_x_offset, choose_x_offset


def _require_domain(points: Points, definition: CurveDefinition) -> Task[None]:
    if definition.x_domain == "> 0":
        yield from points.require_positive("x", f"The {definition.title.lower()} model needs x > 0")
    elif definition.x_domain and points.x_bounds[0] < 0:
        index, block = next(item for item in points.blocks_by_index.items() if item[1].x.bounds[0] < 0)
        point = points.describe_row(block.get_row(index, block.x.mantissas.index(min(block.x.mantissas))))
        raise Undefined(f"{definition.title} needs x ≥ 0, which fails at {point}: exclude or correct it.")


def _require_positive_constraints(definition: CurveDefinition, constraints: Constraints) -> None:
    """Reject constraints that make a positive parameter nonpositive.

    The other parameters would change their meaning: a negative `hill` swaps `y0` and `yinf`.
    """
    for name in definition.positive_parameters:
        _, upper_bound = constraints.bounds.get(name, (None, None))
        values = (constraints.fixed.get(name), constraints.start.get(name), upper_bound)
        if any(value is not None and value <= 0 for value in values):
            raise Undefined(
                f"In this curve {name} is above 0. For other values, type the formula as your own."
            )


def _solve_with_x_offset(
    points: Points, definition: CurveDefinition, curve: Curve, constraints: Constraints
) -> Task[tuple[Solution, Fraction | None]]:
    """Return the solution and its x offset, if it needs one.

    The fitted rate decides the offset. Data far from 0 starts with a trial offset, to avoid overflow.
    """
    positive, offset_dependent = definition.positive_parameters, definition.offset_dependent_parameters
    if not definition.rate_parameter or {*constraints.fixed, *constraints.bounds}.intersection(
        offset_dependent
    ):
        return (yield from estimate_parameters(points, curve, constraints, positive)), None
    trial_offset = choose_distant_x_offset(points) or Fraction(0)
    solution = yield from estimate_parameters(points, curve, constraints, positive, trial_offset)
    x0 = choose_x_offset(points, solution.values[definition.rate_parameter])
    if (x0 or 0) == trial_offset or solution.get_names_with_status(ParameterStatus.DIVERGENT):
        return solution, trial_offset or None
    start = {name: solution.values[name] for name in solution.nonlinear_names if name not in offset_dependent}
    solution = yield from estimate_parameters(
        points, curve, constraints._replace(start=start), positive, x0 or Fraction(0), global_search=False
    )
    return solution, x0


def fit_model(
    points: Points, options: FitOptions, name: str = "", warm_start: Fit | None = None
) -> Task[Fit]:
    """Fit the named curve `name`, or `options.formula` if `name` is empty."""
    definition = get_curve_definition(options, name)
    if not definition.formula.strip():
        raise Undefined("There is no formula yet: give one of x, such as a*exp(-x/tau) + c.")
    try:
        curve = parse_curve(definition.formula, tuple(definition.dimensions))
    except FormulaError as error:
        raise Undefined(str(error)) from error
    constraints = parse_constraints(options, curve.parameter_names)
    _require_positive_constraints(definition, constraints)
    require_distinct_x(points, len(curve.parameter_names) - len(constraints.fixed), definition.title)
    yield from _require_domain(points, definition)
    if definition.is_log_linear and options.by_logs:
        from . import log_linear

        return (yield from log_linear.fit_model(points, options, definition, curve))
    if definition.is_log_linear and not any(points.y_bounds):
        raise Undefined("Every y is 0, so a is 0 and b is undefined.")
    if warm_start:
        start = {
            parameter.name: parameter.value
            for parameter in warm_start.parameters
            if parameter.name not in constraints.fixed
        }
        x0 = warm_start.x0
        solution = yield from estimate_parameters(
            points,
            curve,
            constraints._replace(start=start),
            definition.positive_parameters,
            x0 or Fraction(0),
            global_search=False,
        )
    else:
        solution, x0 = yield from _solve_with_x_offset(points, definition, curve, constraints)
        if x0 is None:
            solution = yield from resolve_overflow(points, definition, curve, constraints, solution)
    # A log-linear curve has only a factor and a rate, so no result remains if they are unidentifiable.
    if definition.is_log_linear and solution.flat_directions:
        raise Undefined("The fit did not converge: no curve of this shape is best for these points.")
    sst = (yield from points.compute_moments()).centred_yy
    if not solution.polynomials or name:
        return CurveFit(points, options, definition, curve, solution, sst, x0)
    from .polynomial_formula import PolynomialFormulaFit

    return PolynomialFormulaFit(points, options, definition, curve, solution, sst)
