"""Tail probabilities of Student's t and of F, from the incomplete beta function.

The arithmetic uses 60-digit decimals, which avoids cancellation at millions of degrees of freedom and
underflow of small p values.
"""

import math
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

from leastline.core.rational import HIGH_PRECISION, to_decimal

# Student's t with this many degrees of freedom equals the normal distribution to 20 digits.
NORMAL_DF = 10**24

_HALF_LOG_TWO_PI = Decimal("0.91893853320467274178032973640561763986")
_STIRLING_COEFFICIENTS = ((1, 12), (-1, 360), (1, 1260), (-1, 1680), (1, 1188), (-691, 360360))
_TOLERANCE = Decimal("1e-19")


def _compute_log_gamma(z: Decimal) -> Decimal:
    product = Decimal(1)
    while z < 40:
        product, z = product * z, z + 1
    series = sum(
        numerator / (denominator * z ** (2 * k + 1))
        for k, (numerator, denominator) in enumerate(_STIRLING_COEFFICIENTS)
    )
    return (z - Decimal("0.5")) * z.ln() - z + _HALF_LOG_TWO_PI + series - product.ln()


@lru_cache(maxsize=64)
def _compute_log_beta(a: Decimal, b: Decimal) -> Decimal:
    return _compute_log_gamma(a) + _compute_log_gamma(b) - _compute_log_gamma(a + b)


def _evaluate_continued_fraction(a: Decimal, b: Decimal, x: Decimal) -> Decimal:
    """Return 1 / (1 + d₁ / (1 + d₂ / …)) for the incomplete beta function, by the forward recurrence."""
    previous_numerator, numerator = Decimal(0), Decimal(1)
    previous_denominator = denominator = value = Decimal(1)
    m = 0
    while True:
        odd_term = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        m += 1
        even_term = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        for d in (odd_term, even_term):
            previous_numerator, numerator = numerator, numerator + d * previous_numerator
            previous_denominator, denominator = denominator, denominator + d * previous_denominator
        previous_value, value = value, numerator / denominator
        if abs(value - previous_value) <= _TOLERANCE * value:
            return value


def _compute_tail_and_kernel(f: Decimal, numerator_df: int, denominator_df: int) -> tuple[Decimal, Decimal]:
    """Return P = P(F > f) and −dP/d(ln f)."""
    a, b = Decimal(denominator_df) / 2, Decimal(numerator_df) / 2
    total = denominator_df + numerator_df * f
    x, complement = denominator_df / total, numerator_df * f / total
    kernel = (a * x.ln() + b * complement.ln() - _compute_log_beta(a, b)).exp()
    # The continued fraction converges quickly only below the mean, so use Iₓ(a, b) = 1 − I₁₋ₓ(b, a) above it.
    if complement * (a + b + 2) > b + 1 + (2 * b.sqrt() if b < a else 0):
        return kernel * _evaluate_continued_fraction(a, b, x) / a, kernel
    return 1 - kernel * _evaluate_continued_fraction(b, a, complement) / b, kernel


def compute_f_p_value(f: Fraction, numerator_df: int, denominator_df: int) -> Decimal:
    """Return P(F > f)."""
    if f <= 0:
        return Decimal(1)
    with localcontext(HIGH_PRECISION):
        return _compute_tail_and_kernel(to_decimal(f), numerator_df, denominator_df)[0]


def compute_t_p_value(t: Fraction, df: int) -> Decimal:
    """Return the two-sided p value, P(|T| > |t|)."""
    return compute_f_p_value(t * t, 1, df)


@lru_cache(maxsize=256)
def compute_critical_t(alpha: Fraction, df: int) -> Fraction:
    """Return the t for which P(|T| > t) equals `alpha`, where 0 < `alpha` < 1."""
    with localcontext(HIGH_PRECISION):
        log_alpha = to_decimal(alpha).ln()
        # ln P is concave in ln t², so Newton's method converges monotonically from above.
        log_t_squared = Decimal(math.log(-2 * float(log_alpha)))
        while True:
            tail, kernel = _compute_tail_and_kernel(log_t_squared.exp(), 1, df)
            step = (tail.ln() - log_alpha) * tail / kernel
            log_t_squared += step
            if abs(step) < Decimal("1e-10"):
                return Fraction(Decimal(f"{(log_t_squared / 2).exp():.19e}"))
