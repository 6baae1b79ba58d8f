"""The first two steps for any line: the residual of one point, and the sum of squares."""

from collections.abc import Sequence
from fractions import Fraction

from leastline.core.number_format import format_number, round_for_display
from leastline.fitting.options import WEIGHTINGS
from leastline.formula.expression import Expression, X, Y, make_linear_combination
from leastline.views.figure.illustration import Illustration

from .context import RESIDUAL, DerivationContext, E, select_table_points
from .elements import Parts, Step, get_relation, state_identity

type Terms = Sequence[tuple[Fraction, Expression | None]]
_WEIGHT_DESCRIPTIONS = {"sigma": "1 over the square of its uncertainty", "column": "given in the table"}


def build_residual_step(ctx: DerivationContext, has_intercept: bool = True) -> Step:
    def build_residual(
        x: Expression, y: Expression, m: Expression = ctx.m, b: Expression = ctx.b
    ) -> Expression:
        return y - (ctx.build_line(m, x, b) if has_intercept else m * x)

    slope, intercept = (ctx.fit and ctx.fit.slope_intercept) or (Fraction(0), ctx.mean_y)
    # The largest residual is the easiest to see on the plot.
    row, x, y = max(
        filter(None, select_table_points(ctx.points)), key=lambda p: abs(p[2] - slope * p[1] - intercept)
    )
    constraint = "" if has_intercept else "The line must pass through (0, 0), so only its slope is free. "
    parts: Parts = [
        f"{constraint}A point's error, or residual, is how far it lies above the line. "
        "It is negative for a point below.",
        state_identity(RESIDUAL, build_residual(X, Y)),
        f"For your point at x {get_relation(round_for_display(x, 4))} {format_number(x)}:",
        ctx.substitute_numbers(lambda x, y: (RESIDUAL, build_residual(x, y)), [x, y]),
    ]
    if ctx.fit:
        parts += [
            "For the best line, which the next steps find:",
            ctx.show_calculation(
                RESIDUAL, y - slope * x - intercept, (build_residual, (x, y, slope, intercept))
            ),
        ]
    return Step("Measure how far a line misses", parts, Illustration("error", row))


def build_sse_step(ctx: DerivationContext, residual: Expression, expanded: Expression, terms: Terms) -> Step:
    """Return the step that defines E. `terms` are the (coefficient, factor) pairs of `expanded`."""
    coefficients, factors = zip(*terms, strict=True)
    weighting = ctx.document.fit_options.weighting
    rule = _WEIGHT_DESCRIPTIONS.get(weighting, WEIGHTINGS[weighting])
    weights = (
        f" Each square is multiplied by its point's weight w, which is {rule}." if ctx.is_weighted else ""
    )
    return Step(
        "Square the errors",
        [
            "Squaring stops errors above and below from cancelling, and makes a big miss count most."
            f"{weights} The best line has the least total, E.",
            state_identity(E, ctx.build_sum(residual**2)),
            "Multiplied out, that is:",
            state_identity(E, expanded),
            ctx.substitute_numbers(
                lambda *values: (E, make_linear_combination(list(zip(values, factors, strict=True)))),
                coefficients,
            ),
        ],
        Illustration("squares"),
    )
