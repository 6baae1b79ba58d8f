"""The derivation of the least squares line through the origin."""

from fractions import Fraction

from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats.goodness_of_fit import compute_r_squared
from leastline.formula.expression import (
    LITERAL_0,
    LITERAL_1,
    LITERAL_2,
    X,
    Y,
    make_linear_combination,
    make_symbol,
)
from leastline.views.figure.illustration import Illustration

from .context import DerivationContext, E, build_partial
from .elements import Parts, Step, state_identity
from .normal_equations import SOLUTION_METHODS
from .parabolas import build_slope_step
from .residuals import build_residual_step, build_sse_step


def _build_calculus_steps(ctx: DerivationContext) -> list[Step]:
    m = ctx.m
    gradient_parts: Parts = [
        f"At its lowest, E is flat: a small change in {m.text} makes no difference.",
        state_identity(build_partial(E, m), LITERAL_2 * m * ctx.SXX - LITERAL_2 * ctx.SXY, LITERAL_0),
        state_identity(ctx.SXX * m, ctx.SXY),
        ctx.substitute_numbers(
            lambda sxx, sxy: (make_linear_combination([(sxx, m)]), sxy), [ctx.sxx, ctx.sxy]
        ),
    ]
    solution_parts: Parts = [
        "One equation has one unknown, so divide.",
        state_identity(m, ctx.SXY / ctx.SXX),
        ctx.show_slope(ctx.sxy, ctx.sxx) if ctx.sxx else ctx.show_calculation(ctx.SXX, ctx.sxx),
    ]
    return [
        Step("Find the bottom of the bowl", gradient_parts, Illustration("squares")),
        Step("Solve the equation", solution_parts, Illustration("residuals")),
    ]


def _build_check_step(ctx: DerivationContext, fit: Fit, slope: Fraction) -> Step:
    square = make_symbol("R") ** 2
    parts: Parts = [
        "No other line through the origin has a smaller E. "
        "Without an intercept, the residuals need not sum to zero.",
        state_identity(E, ctx.SYY - ctx.m * ctx.SXY),
        ctx.show_calculation(E, fit.sse, (lambda syy, m, sxy: syy - m * sxy, (ctx.syy, slope, ctx.sxy))),
    ]
    if (r_squared := compute_r_squared(fit)) is not None:
        parts += [
            "This R² is uncentred: it compares the line with y = 0 rather than with the mean of y.",
            state_identity(square, LITERAL_1 - E / ctx.SYY),
            ctx.show_calculation(square, r_squared, (lambda e, syy: LITERAL_1 - e / syy, (fit.sse, ctx.syy))),
        ]
    return Step("Check the answer", [*parts, ctx.describe_slope(slope)], Illustration("residuals"))


def build_steps(ctx: DerivationContext) -> list[Step]:
    m, by_calculus = ctx.m, ctx.document.lesson_settings.steps_form in SOLUTION_METHODS
    terms = [(ctx.syy, None), (-2 * ctx.sxy, m), (ctx.sxx, m**2)]
    steps = [
        build_residual_step(ctx, has_intercept=False),
        build_sse_step(ctx, Y - m * X, ctx.SYY - LITERAL_2 * m * ctx.SXY + m**2 * ctx.SXX, terms),
        Step(
            "Add up the columns",
            ["E depends on the points only through the last three totals.", ctx.build_sums_table()],
        ),
        *(
            _build_calculus_steps(ctx)
            if by_calculus
            else [build_slope_step(ctx, (ctx.SXX, ctx.SXY, ctx.SYY), ctx.sxx, ctx.sxy, ctx.syy)]
        ),
    ]
    if ctx.fit and ctx.fit.slope_intercept:
        return [*steps, _build_check_step(ctx, ctx.fit, ctx.fit.slope_intercept[0])]
    steps[-1].parts.append("The denominator is zero because every x is 0, so no slope is best.")
    return steps
