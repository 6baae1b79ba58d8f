"""The least squares polynomial, solved exactly with polynomials that are orthogonal on the data."""

from fractions import Fraction
from math import lcm

from leastline.core.errors import Undefined, format_count
from leastline.core.rational import compute_dot_product
from leastline.core.tasks import Task
from leastline.fitting.moments import Moments
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points, require_distinct_x

from .fitted_function import Parameter
from .orthogonal import ZERO, OrthogonalFit, OrthogonalTerm, compute_next_polynomial, to_power_basis

# Above this size, a single multiplication takes long enough to freeze the page.
_MAX_SUM_BITS = 6000


class PolynomialFit(OrthogonalFit):
    is_exact = True
    has_anova = True


def _compute_inner_product(polynomial: list[Fraction], power_sums: list[Fraction]) -> Fraction:
    denominator = lcm(*(c.denominator for c in polynomial))
    numerators = [c.numerator * (denominator // c.denominator) for c in polynomial]
    return Fraction(compute_dot_product(numerators, power_sums[: len(numerators)])) / denominator


def compute_orthogonal_terms(moments: Moments, degree: int) -> Task[list[OrthogonalTerm]]:
    """Return the least squares polynomial as an orthogonal series, by the three-term recurrence."""
    terms: list[OrthogonalTerm] = []
    previous: list[Fraction] = []
    current, alpha, beta = [Fraction(1)], ZERO, ZERO
    for k in range(degree + 1):
        # pₖ is orthogonal to every lower power, so Σw·pₖ² = Σw·pₖ·xᵏ.
        squared_norm = _compute_inner_product(current, moments.x[k:])
        if not squared_norm:
            raise Undefined(
                f"A polynomial of degree {degree} needs {degree + 1} different x values, "
                f"and these points have {format_count(k, 'value')}."
            )
        coefficient = _compute_inner_product(current, moments.xy) / squared_norm
        terms.append(OrthogonalTerm(coefficient, 1 / squared_norm, alpha, beta))
        if k < degree:
            alpha = _compute_inner_product(current, moments.x[k + 1 :]) / squared_norm + (
                current[-2] if k else 0
            )
            beta = squared_norm * terms[-2].variance if k else ZERO
            previous, current = current, compute_next_polynomial(current, previous, alpha, beta)
        yield k / degree
    return terms


def fit_model(points: Points, options: FitOptions, degree: int) -> Task[PolynomialFit]:
    require_distinct_x(points, degree + 1, f"A polynomial of degree {degree}")
    min_unit = min(block.x.unit for block in points.blocks)
    if 2 * degree * int(max(map(abs, points.x_bounds)) / min_unit).bit_length() > _MAX_SUM_BITS:
        raise Undefined(f"The x values span too many digits for an exact polynomial of degree {degree}.")
    moments = yield from points.compute_moments(degree)
    terms = yield from compute_orthogonal_terms(moments, degree)
    coefficients = to_power_basis(terms)
    parameters = {
        power: Parameter(f"c{power}", value, (1, power)) for power, value in enumerate(coefficients)
    }
    sse = moments.yy - _compute_inner_product(coefficients, moments.xy)
    return PolynomialFit(points, options, moments, terms, coefficients, parameters, sse)
