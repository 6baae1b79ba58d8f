"""The derivation by calculus: the normal equations, and three methods of solving them."""

from collections.abc import Sequence
from fractions import Fraction

from leastline.formula.expression import (
    LITERAL_0,
    LITERAL_2,
    Expression,
    X,
    Y,
    make_linear_combination,
)
from leastline.views.figure.illustration import Illustration

from .context import DX, DY, DerivationContext, E, build_mean, build_partial
from .elements import Formula, Parts, Step, Substitution, state_identity

Ex = Expression
type Equation = Sequence[Fraction]  # the coefficients of m and of b, and the right side


def _get_normal_equations(ctx: DerivationContext) -> tuple[Equation, Equation]:
    return (ctx.sxx, ctx.sx, ctx.sxy), (ctx.sx, ctx.n, ctx.sy)


def _format_equation(ctx: DerivationContext, equation: Equation) -> Formula:
    return ctx.substitute_numbers(
        lambda p, q, right: (make_linear_combination([(p, ctx.m), (q, ctx.b)]), right), equation
    )


def _build_gradient_step(ctx: DerivationContext) -> Step:
    m, b = ctx.m, ctx.b
    return Step(
        "Find the bottom of the bowl",
        [
            f"At its lowest, E is flat: a small change in {m.text} or in {b.text} makes no difference, "
            "so both derivatives are zero.",
            state_identity(
                build_partial(E, m),
                LITERAL_2 * m * ctx.SXX + LITERAL_2 * b * ctx.SX - LITERAL_2 * ctx.SXY,
                LITERAL_0,
            ),
            state_identity(
                build_partial(E, b),
                LITERAL_2 * m * ctx.SX + LITERAL_2 * ctx.N * b - LITERAL_2 * ctx.SY,
                LITERAL_0,
            ),
            "Halved and rearranged, these are the normal equations.",
            state_identity(ctx.SXX * m + ctx.SX * b, ctx.SXY),
            state_identity(ctx.SX * m + ctx.N * b, ctx.SY),
            *(_format_equation(ctx, equation) for equation in _get_normal_equations(ctx)),
        ],
        Illustration("squares"),
    )


def _show_quotient(
    ctx: DerivationContext,
    name: Ex,
    symbols: Ex,
    formula: Substitution,
    numerator: Fraction,
    denominator: Fraction,
) -> Parts:
    return [
        state_identity(name, symbols),
        ctx.show_calculation(
            name,
            numerator / denominator,
            formula,
            (Ex.__truediv__, (numerator, denominator)),
            as_fraction=True,
        ),
    ]


def build_determinant(a: Ex, b: Ex, c: Ex, d: Ex) -> Ex:
    return a * b - c * d


def _eliminate_unknown(ctx: DerivationContext, unknown: Ex, *multiples: tuple[Fraction, Equation]) -> Parts:
    upper, lower = ([factor * value for value in equation] for factor, equation in multiples)
    return [
        _format_equation(ctx, upper),
        _format_equation(ctx, lower),
        f"Subtract the lower from the upper, and {unknown.text} drops out.",
        _format_equation(ctx, [above - below for above, below in zip(upper, lower, strict=True)]),
    ]


def _solve_by_sums(ctx: DerivationContext) -> Parts:
    def build_denominator(n: Ex, sxx: Ex, sx: Ex) -> Ex:
        return n * sxx - sx**2

    def build_solution(a: Ex, b: Ex, c: Ex, d: Ex, *rest: Ex) -> Ex:
        return build_determinant(a, b, c, d) / build_denominator(*rest)

    denominator_values, denominator_symbols = (ctx.n, ctx.sxx, ctx.sx), (ctx.N, ctx.SXX, ctx.SX)
    (first, second), denominator = _get_normal_equations(ctx), ctx.n * ctx.sxx - ctx.sx**2
    n, sx, sxx = ("Σw", "Σwx", "Σwx²") if ctx.is_weighted else ("N", "Σx", "Σx²")
    slope_parts: Parts = [
        f"Multiply the first equation by {n} and the second by {sx}, "
        f"so that the terms in {ctx.b.text} match.",
        *_eliminate_unknown(ctx, ctx.b, (ctx.n, first), (ctx.sx, second)),
        "Divide. In symbols, that was:",
    ]
    intercept_parts: Parts = [
        f"Now multiply the second equation by {sxx} and the first by {sx}.",
        *_eliminate_unknown(ctx, ctx.m, (ctx.sxx, second), (ctx.sx, first)),
    ]
    if not ctx.sx:
        slope_parts, intercept_parts = (
            [f"{sx} is 0, so each equation has only one unknown. The general formulas agree."],
            [],
        )
    slope = build_solution(ctx.N, ctx.SXY, ctx.SX, ctx.SY, *denominator_symbols)
    if not denominator:
        return [
            *slope_parts,
            state_identity(ctx.m, slope),
            ctx.show_calculation(
                build_denominator(*denominator_symbols), denominator, (build_denominator, denominator_values)
            ),
        ]
    return [
        *slope_parts,
        *_show_quotient(
            ctx,
            ctx.m,
            slope,
            (build_solution, (ctx.n, ctx.sxy, ctx.sx, ctx.sy, *denominator_values)),
            ctx.n * ctx.sxy - ctx.sx * ctx.sy,
            denominator,
        ),
        *intercept_parts,
        *_show_quotient(
            ctx,
            ctx.b,
            build_solution(ctx.SXX, ctx.SY, ctx.SX, ctx.SXY, *denominator_symbols),
            (build_solution, (ctx.sxx, ctx.sy, ctx.sx, ctx.sxy, *denominator_values)),
            ctx.sxx * ctx.sy - ctx.sx * ctx.sxy,
            denominator,
        ),
    ]


def _solve_by_averages(ctx: DerivationContext) -> Parts:
    def build_denominator(xx: Ex, x: Ex) -> Ex:
        return xx - x**2

    def build_slope(x: Ex, y: Ex, xx: Ex, xy: Ex) -> Ex:
        return (xy - x * y) / build_denominator(xx, x)

    def build_intercept(x: Ex, y: Ex, xx: Ex, xy: Ex) -> Ex:
        return build_determinant(xx, y, x, xy) / build_denominator(xx, x)

    sums = [(X, ctx.sx), (Y, ctx.sy), (X**2, ctx.sxx), (X * Y, ctx.sxy)]
    symbols = [build_mean(term) for term, _ in sums]
    x, y, xx, xy = values = [value / ctx.n for _, value in sums]
    n, average = ("Σw", "a weighted average") if ctx.is_weighted else ("N", "an average")
    parts: Parts = [
        f"Divide both equations by {n}, and every sum becomes {average}, written ⟨ ⟩.",
        *ctx.show_means(*sums),
    ]
    if xx == x * x:
        return [
            *parts,
            state_identity(ctx.m, build_slope(*symbols)),
            ctx.show_calculation(
                build_denominator(symbols[2], symbols[0]), Fraction(0), (build_denominator, (xx, x))
            ),
        ]
    return [
        *parts,
        "Eliminating each unknown in turn gives the other.",
        *_show_quotient(ctx, ctx.m, build_slope(*symbols), (build_slope, values), xy - x * y, xx - x * x),
        *_show_quotient(
            ctx, ctx.b, build_intercept(*symbols), (build_intercept, values), xx * y - x * xy, xx - x * x
        ),
    ]


def solve_for_intercept(ctx: DerivationContext, slope: Fraction) -> Parts:
    """Return the calculation of the intercept from `slope` and the means."""

    def build_intercept(y: Ex, m: Ex, x: Ex) -> Ex:
        return y - m * x

    return [
        state_identity(ctx.b, build_intercept(build_mean(Y), ctx.m, build_mean(X))),
        ctx.show_calculation(
            ctx.b,
            ctx.mean_y - slope * ctx.mean_x,
            (build_intercept, (ctx.mean_y, slope, ctx.mean_x)),
            as_fraction=True,
        ),
    ]


def _solve_by_deviations(ctx: DerivationContext) -> Parts:
    sxx, sxy = ctx.moments.centred_xx, ctx.moments.centred_xy
    parts: Parts = [
        f"The second equation says that the line passes through the {ctx.weighted_prefix}means, "
        "so measure each point from there.",
        *ctx.show_means((X, ctx.sx), (Y, ctx.sy)),
        ctx.build_deviations_table(),
        f"Measured so, the first equation has only {ctx.m.text} left in it.",
        state_identity(ctx.m, ctx.build_sum(DX * DY) / ctx.build_sum(DX**2)),
    ]
    if not sxx:
        return [*parts, ctx.show_calculation(ctx.build_sum(DX**2), sxx)]
    return [*parts, ctx.show_slope(sxy, sxx), *solve_for_intercept(ctx, sxy / sxx)]


SOLUTION_METHODS = {
    "sums": _solve_by_sums,
    "averages": _solve_by_averages,
    "deviations": _solve_by_deviations,
}


def build_steps(ctx: DerivationContext) -> list[Step]:
    solve = SOLUTION_METHODS[ctx.document.lesson_settings.steps_form]
    illustration = Illustration("residuals" if solve is _solve_by_sums else "means")
    return [_build_gradient_step(ctx), Step("Solve the equations", solve(ctx), illustration)]
