"""The derivation without calculus: E is a parabola in each unknown, minimised by completing the square."""

from fractions import Fraction

from leastline.core.number_format import format_minus_sign, round_for_display
from leastline.core.rational import compute_sqrt
from leastline.formula.expression import (
    LITERAL_1,
    LITERAL_2,
    Expression,
    X,
    Y,
    make_call,
    make_group,
    make_linear_combination,
    make_symbol,
    make_term,
)
from leastline.formula.renderer import render_expression
from leastline.views.figure.illustration import Illustration

from .context import DX, DY, DerivationContext, E, R, build_mean
from .elements import Parabola, Parts, Step, get_relation, state_identity
from .normal_equations import solve_for_intercept

Ex = Expression
_SXX, _SXY, _SYY = make_symbol("S_xx"), make_symbol("S_xy"), make_symbol("S_yy")


def _format_assignment(name: Ex, value: Fraction) -> str:
    rounded = round_for_display(value, 4)
    return f"{name.text} {get_relation(rounded)} {format_minus_sign(rounded.text)}"


def build_slope_step(
    ctx: DerivationContext, symbols: tuple[Ex, Ex, Ex], sxx: Fraction, sxy: Fraction, syy: Fraction
) -> Step:
    """Return the step that minimises E = sxx·m² − 2·sxy·m + syy."""
    m, (xx, xy, yy), title = ctx.m, symbols, f"Find the best {ctx.m.text}"

    def complete_square(leading: Ex, shift: Ex, minimum: Ex) -> tuple[Ex, Ex]:
        square = make_linear_combination([(LITERAL_1, m), (shift, None)]) ** 2
        return E, make_linear_combination([(leading, square), (minimum, None)])

    parts: Parts = [
        state_identity(E, xx * m**2 - LITERAL_2 * xy * m + yy),
        ctx.substitute_numbers(
            lambda p, q, r: (E, make_linear_combination([(p, m**2), (q, m), (r, None)])), [sxx, -2 * sxy, syy]
        ),
        f"This is a parabola in {m.text}. Complete the square."
        if sxx
        else "Completing the square would give:",
        state_identity(E, xx * (m - xy / xx) ** 2 + yy - xy**2 / xx),
    ]
    if not sxx:
        return Step(title, [*parts, ctx.show_calculation(xx, sxx)])
    slope, minimum = sxy / sxx, syy - sxy**2 / sxx
    parts += [
        ctx.substitute_numbers(complete_square, [sxx, -slope, minimum]),
        "A square is never negative, so E is least where the bracket is zero.",
        state_identity(m, xy / xx),
        ctx.show_slope(sxy, sxx),
    ]
    vertex_label = f"{_format_assignment(m, slope)}, {_format_assignment(E, minimum)}"
    return Step(title, parts, Illustration("squares"), Parabola(m.text, vertex_label))


def _build_intercept_step(ctx: DerivationContext) -> Step:
    m, b, sums = ctx.m, ctx.b, ctx.moments
    best = build_mean(Y) - m * build_mean(X)

    def complete_square(n: Ex, x: Ex, y: Ex, xx: Ex, xy: Ex, yy: Ex) -> tuple[Ex, Ex]:
        square = make_term(n, make_linear_combination([(LITERAL_1, b), (x, m), (y, None)]) ** 2)
        return E, make_linear_combination([(LITERAL_1, square), (xx, m**2), (xy, m), (yy, None)])

    values = [ctx.n, ctx.mean_x, -ctx.mean_y, sums.centred_xx, -2 * sums.centred_xy, sums.centred_yy]
    return Step(
        f"Find the best {b.text} for any {m.text}",
        [
            f"Hold {m.text} still, and slide the line up and down. E is then a parabola in {b.text}.",
            state_identity(
                E,
                ctx.N * b**2
                - LITERAL_2 * make_group(ctx.SY - m * ctx.SX) * b
                + ctx.build_sum((Y - m * X) ** 2),
            ),
            f"Write ⟨ ⟩ for a {ctx.weighted_prefix}mean, and complete the square.",
            *ctx.show_means((X, ctx.sx), (Y, ctx.sy)),
            state_identity(
                E, ctx.N * (b + m * build_mean(X) - build_mean(Y)) ** 2 + ctx.build_sum((DY - m * DX) ** 2)
            ),
            ctx.substitute_numbers(complete_square, values),
            f"Only the first bracket has {b.text} in it, and E is least where that is zero. "
            "So whatever its slope, the best line passes through the point of means.",
            state_identity(b, best),
        ],
        Illustration("means"),
        Parabola(b.text, f"{b.text} = {render_expression(best)}"),
    )


def _show_slope_from_correlation(ctx: DerivationContext, slope: Fraction) -> Parts:
    def build_standard_deviation(squares: Ex, n: Ex) -> Ex:
        return make_call("sqrt", squares / (n if ctx.is_weighted else n - LITERAL_1))

    def build_correlation(xy: Ex, xx: Ex, yy: Ex) -> Ex:
        return xy / make_call("sqrt", xx * yy)

    def build_slope(r: Ex, sd_y: Ex, sd_x: Ex) -> Ex:
        return r * (sd_y / sd_x)

    sxx, sxy, syy = ctx.moments.centred_xx, ctx.moments.centred_xy, ctx.moments.centred_yy
    if not syy:
        return ["Every y is the same, so r is undefined. The line is level."]
    names, r = (make_symbol("s_x"), make_symbol("s_y")), sxy / compute_sqrt(sxx * syy)
    sx, sy = (compute_sqrt(squares / (ctx.n if ctx.is_weighted else ctx.n - 1)) for squares in (sxx, syy))
    return [
        f"The same totals give the {ctx.weighted_prefix}standard deviations and the correlation r.",
        state_identity(names[0], build_standard_deviation(_SXX, ctx.N)),
        ctx.show_calculation(names[0], sx, (build_standard_deviation, (sxx, ctx.n))),
        state_identity(names[1], build_standard_deviation(_SYY, ctx.N)),
        ctx.show_calculation(names[1], sy, (build_standard_deviation, (syy, ctx.n))),
        state_identity(R, build_correlation(_SXY, _SXX, _SYY)),
        ctx.show_calculation(R, r, (build_correlation, (sxy, sxx, syy))),
        "For each standard deviation in x, the line rises by r standard deviations in y.",
        state_identity(ctx.m, _SXY / _SXX, build_slope(R, names[1], names[0])),
        ctx.show_calculation(ctx.m, slope, (build_slope, (r, sy, sx))),
    ]


def build_steps(ctx: DerivationContext) -> list[Step]:
    sxx, sxy, syy = ctx.moments.centred_xx, ctx.moments.centred_xy, ctx.moments.centred_yy
    slope_step = build_slope_step(ctx, (_SXX, _SXY, _SYY), sxx, sxy, syy)
    slope_step.parts[:0] = [
        f"With that {ctx.b.text}, what is left of E needs three totals, measured from the means.",
        ctx.build_deviations_table(with_yy=True),
        state_identity(_SXX, ctx.build_sum(DX**2)),
        state_identity(_SXY, ctx.build_sum(DX * DY)),
        state_identity(_SYY, ctx.build_sum(DY**2)),
    ]
    steps = [_build_intercept_step(ctx), slope_step]
    if sxx and ctx.document.lesson_settings.steps_form == "correlation":
        steps.append(
            Step(
                "Write the slope with r", _show_slope_from_correlation(ctx, sxy / sxx), Illustration("means")
            )
        )
    if sxx:
        steps[-1].parts.extend(
            [f"The point of means then gives {ctx.b.text}.", *solve_for_intercept(ctx, sxy / sxx)]
        )
    return steps
