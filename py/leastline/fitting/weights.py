"""The weights of the points, and of a new observation."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import repeat
from operator import mul

from leastline.core.errors import Undefined
from leastline.core.rational import HIGH_PRECISION
from leastline.core.tasks import Task, map_with_progress
from leastline.table.decimal_array import DecimalArray
from leastline.table.numeric_array import NumericArray

from .options import WEIGHTINGS, FitOptions
from .points import PointBlock, Points

# Derived weights are rounded, since exact sums of 1/x² would grow by thousands of digits.
_WEIGHT_CONTEXT = Context(prec=17, rounding=ROUND_HALF_UP)

_MAX_WEIGHT = Fraction(10**150)

# By weighting: the column that a weight comes from, and the power to which it is raised.
_WEIGHT_SOURCES = {
    "1/x": ("x", -1),
    "1/x2": ("x", -2),
    "1/y": ("y", -1),
    "1/y2": ("y", -2),
    "sigma": ("y_error", -2),
    "column": ("y_error", 1),
}


def _raise_to_power(column: NumericArray, power: int) -> NumericArray:
    """Return `column` raised to `power`, which is 1, −1 or −2."""
    if power == 1:
        return column
    divisors = column.mantissas if power == -1 else map(mul, column.mantissas, column.mantissas, strict=True)
    weights = list(map(_WEIGHT_CONTEXT.divide, repeat(Decimal(column.divisor**-power)), divisors))
    exponent = min(weights).adjusted() - _WEIGHT_CONTEXT.prec
    mantissas = list(map(int, map(HIGH_PRECISION.scaleb, weights, repeat(Decimal(-exponent)))))
    return DecimalArray(mantissas, exponent + power * column.exponent)


def apply_weights(points: Points, weighting: str) -> Task[Points]:
    """Return `points` weighted by `weighting`, which is not "none". Reject weights that are not positive."""
    role, power = _WEIGHT_SOURCES[weighting]
    if role == "y_error":
        noun = "uncertainty" if weighting == "sigma" else "weight"
        if not points.has_column(role):
            raise Undefined(f"Choose the column that holds each point's {noun}.")
        yield from points.require_positive(role, f"Each {noun} must be a number greater than 0")
    else:
        requirement = f"The weight {WEIGHTINGS[weighting]} needs {role} {'≠' if power == -2 else '>'} 0"
        yield from points.require_positive(role, requirement, allow_negative=power == -2)

    def add_weights(block: PointBlock) -> PointBlock:
        return block.derive(weighting, lambda: {"weights": _raise_to_power(getattr(block, role), power)})

    points = yield from points.map_blocks(add_weights)
    bounds = yield from map_with_progress(
        lambda block: block.weights.bounds if block.weights else (), points.blocks
    )
    if not all(1 / _MAX_WEIGHT <= bound <= _MAX_WEIGHT for pair in bounds for bound in pair):
        raise Undefined(
            "The weights must lie between 1e-150 and 1e150: rescale the column that they come from."
        )
    return points


def compute_observation_weight[Real: (Fraction, float)](
    options: FitOptions, x: Real, y: Real
) -> Real | Fraction | None:
    """Return the weight of a new observation at (`x`, `y`).

    Return None if the weight is undefined there, or if it needs `options.sample_weight` and that is not set.
    """
    if options.weighting == "none":
        return Fraction(1)
    role, power = _WEIGHT_SOURCES[options.weighting]
    if role == "y_error":
        return options.sample_weight**power if options.sample_weight else None
    value = x if role == "x" else y
    return None if value == 0 or value**power < 0 else value**power
