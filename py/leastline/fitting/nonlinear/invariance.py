"""Find the parameters that absorb a shift or scaling of x, as a absorbs a shift in a·e^(bx)."""

import math
from collections.abc import Sequence

from leastline.formula.compiler import CompiledExpressions
from leastline.formula.curve import Curve
from leastline.formula.derivative import compute_derivative
from leastline.formula.expression import Expression

from .objectives import zero_non_finite
from .qr import factorize_qr, solve_least_squares
from .solution import ParameterStatus, Solution

_GRID_SIZE = 200
_TOLERANCE = 1e-7  # relative to the change in the curve


def find_absorbing_parameters(
    curve: Curve, solution: Solution, x_change: Expression, x_bounds: Sequence[float]
) -> list[str]:
    """Return the parameters that compensate for `x_change` (1 for a shift, x for a scaling), if any can."""
    (expression, names), (low, high) = curve, x_bounds
    free_names = [name for name in names if solution.statuses.get(name) is not ParameterStatus.FIXED]
    derivatives = [compute_derivative(expression, name) for name in free_names]
    evaluate = CompiledExpressions([*derivatives, x_change * compute_derivative(expression, "x")], names)
    xs = [low + (high - low) * k / _GRID_SIZE for k in range(_GRID_SIZE + 1)]
    columns = list(map(zero_non_finite, evaluate(xs, [float(solution.values[name]) for name in names])))
    r_factor, threshold = factorize_qr(columns), _TOLERANCE * math.hypot(*columns[-1])
    if not r_factor or r_factor[-1][-1] > threshold:
        return []
    steps = zip(free_names, solve_least_squares(r_factor), columns, strict=False)
    return [name for name, step, column in steps if abs(step) * math.hypot(*column) > threshold]
