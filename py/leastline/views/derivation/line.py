"""The derivation of the least squares line."""

from fractions import Fraction

from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats.goodness_of_fit import compute_r_squared
from leastline.formula.expression import (
    LITERAL_2,
    Expression,
    X,
    Y,
    make_call,
    make_symbol,
)
from leastline.views.figure.illustration import Illustration

from . import normal_equations, parabolas
from .context import RESIDUAL, DerivationContext, E, R, build_mean
from .elements import Parts, Step, format_approximately, state_identity
from .normal_equations import build_determinant
from .residuals import build_residual_step, build_sse_step

Ex = Expression


def _build_sse_step(ctx: DerivationContext) -> Step:
    m, b = ctx.m, ctx.b
    expanded = (
        ctx.SYY
        - LITERAL_2 * m * ctx.SXY
        - LITERAL_2 * b * ctx.SY
        + m**2 * ctx.SXX
        + LITERAL_2 * m * b * ctx.SX
        + ctx.N * b**2
    )
    terms = [
        (ctx.syy, None),
        (-2 * ctx.sxy, m),
        (-2 * ctx.sy, b),
        (ctx.sxx, m**2),
        (2 * ctx.sx, m * b),
        (ctx.n, b**2),
    ]
    return build_sse_step(ctx, Y - ctx.build_line(m, X, b), expanded, terms)


def _build_sums_step(ctx: DerivationContext) -> Step:
    totals = "these six totals" if ctx.is_weighted else "their number and these five totals"
    parts: Parts = [
        f"E depends on the points only through {totals}.",
        ctx.build_sums_table(),
        ctx.show_calculation(ctx.N, ctx.n),
    ]
    return Step("Add up the columns", parts)


def _build_check_step(ctx: DerivationContext, fit: Fit) -> Step:
    def build_minimum_sse(syy: Ex, m: Ex, sxy: Ex, b: Ex, sy: Ex) -> Ex:
        return syy - m * sxy - b * sy

    def build_residual_sum(sy: Ex, m: Ex, sx: Ex, n: Ex, b: Ex) -> Ex:
        return sy - m * sx - n * b

    def build_correlation(n: Ex, sx: Ex, sy: Ex, sxx: Ex, sxy: Ex, syy: Ex) -> Ex:
        return build_determinant(n, sxy, sx, sy) / make_call("sqrt", (n * sxx - sx**2) * (n * syy - sy**2))

    assert fit.slope_intercept is not None
    (m, b), weighted = fit.slope_intercept, ctx.weighted_prefix
    parts: Parts = [
        "At its minimum E has a shorter form, and no other line has a smaller E than this.",
        state_identity(E, build_minimum_sse(ctx.SYY, ctx.m, ctx.SXY, ctx.b, ctx.SY)),
        ctx.show_calculation(E, fit.sse, (build_minimum_sse, (ctx.syy, m, ctx.sxy, b, ctx.sy))),
        f"The {weighted}residuals above and below the line balance exactly.",
        state_identity(ctx.build_sum(RESIDUAL), build_residual_sum(ctx.SY, ctx.m, ctx.SX, ctx.N, ctx.b)),
        ctx.show_calculation(
            ctx.build_sum(RESIDUAL), Fraction(0), (build_residual_sum, (ctx.sy, m, ctx.sx, ctx.n, b))
        ),
        f"The line passes through the point of {weighted}means: at the mean of x, it gives the mean of y.",
        state_identity(ctx.build_line(ctx.m, build_mean(X), ctx.b), build_mean(Y)),
        ctx.show_calculation(build_mean(Y), ctx.mean_y, (ctx.build_line, (m, ctx.mean_x, b))),
    ]
    if fit.correlation is None or (r_squared := compute_r_squared(fit)) is None:
        parts.append("Every y is the same, so r and R² would divide by zero and are undefined.")
    else:
        square = make_symbol("R") ** 2
        parts += [
            "r says how closely the points follow a line, and R² what share of y's variation it explains.",
            state_identity(R, build_correlation(ctx.N, ctx.SX, ctx.SY, ctx.SXX, ctx.SXY, ctx.SYY)),
            ctx.show_calculation(
                R, fit.correlation, (build_correlation, (ctx.n, ctx.sx, ctx.sy, ctx.sxx, ctx.sxy, ctx.syy))
            ),
            state_identity(square, R**2),
            ctx.show_calculation(square, r_squared),
        ]
    return Step("Check the answer", [*parts, ctx.describe_slope(m)], Illustration("means"))


def build_steps(ctx: DerivationContext) -> list[Step]:
    method = (
        normal_equations
        if ctx.document.lesson_settings.steps_form in normal_equations.SOLUTION_METHODS
        else parabolas
    )
    steps: list[Step] = [
        build_residual_step(ctx),
        _build_sse_step(ctx),
        _build_sums_step(ctx),
        *method.build_steps(ctx),
    ]
    if ctx.fit:
        return [*steps, _build_check_step(ctx, ctx.fit)]
    x_text = format_approximately(ctx.points.x_bounds[0], 17)
    cause = "there is only one point" if ctx.points.n == 1 else f"every x is {x_text}"
    steps[-1].parts.append(
        f"The denominator is zero because {cause}. "
        "Every line through the point of means then has the same E, so no slope is best."
    )
    return steps
