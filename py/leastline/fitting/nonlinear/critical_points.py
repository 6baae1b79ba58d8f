"""Locate a function's extrema, poles and domain edges numerically."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from leastline.core.rational import bisect_root

type VectorFunction = Callable[[Sequence[float]], Sequence[float]]  # not finite where it is undefined

_GOLDEN_SECTION = (3 - math.sqrt(5)) / 2
_EXTREMUM_TOLERANCE = 1e-16  # relative to y
_STEP_NOISE = 1e-14  # relative to y


def find_domain_edge(function: VectorFunction, inside: float, outside: float) -> float:
    """Return the last x at which `function` is defined, going from `inside` its domain to `outside`."""
    edge = inside

    def classify_x(x: float) -> float:
        nonlocal edge
        if not math.isfinite(function([x])[0]):
            return -1.0
        edge = x
        return 1.0

    bisect_root(classify_x, inside, outside)
    return edge


def _refine_extremum(
    function: VectorFunction, xs: Sequence[float], ys: Sequence[float], is_precise: bool
) -> float:
    """Return the x of the extremum that three points bracket, by parabolic and golden-section steps."""
    sign = math.copysign(1, ys[1] - ys[2])
    (low, best, high), (y_low, y_best, y_high) = xs, (sign * y for y in ys)
    for iteration in range(120):
        left, right = best - low, high - best
        x = best + _GOLDEN_SECTION * (right if right > left else -left)
        if x == best:
            break
        rise, fall = (y_best - y_low) / (left or math.nan), (y_best - y_high) / (right or math.nan)
        if 0 < rise + fall < math.inf:
            slope = (rise * right - fall * left) / (left + right)
            step = slope * (left + right) / (rise + fall) / 2
            if not is_precise and slope * step <= _EXTREMUM_TOLERANCE * (
                abs(y_best) + y_best - min(y_low, y_high)
            ):
                break
            # Every third step is a golden section: parabolic steps alone can stall on one side of a kink.
            x = best + step if iteration % 3 < 2 and low < best + step < high and best + step != best else x
        y = sign * function([x])[0]
        if y_best < y < math.inf:
            low, y_low, high, y_high = (
                (best, y_best, high, y_high) if x > best else (low, y_low, best, y_best)
            )
            best, y_best = x, y
        else:
            low, y_low, high, y_high = (low, y_low, x, y) if x > best else (x, y, high, y_high)
    return best


def find_critical_points(
    function: VectorFunction,
    xs: Sequence[float],
    *,
    max_extrema: int | None = None,
    center: float = 0.0,
    is_precise: bool = False,
) -> list[float]:
    """Return the sorted points between which `function` is monotonic, as far as the sorted `xs` resolve.

    They are the domain edges, and the `max_extrema` extrema or poles that are nearest to `center`.
    `is_precise` refines those to the resolution of floats. Otherwise it stops once a parabola predicts no
    gain, which is several times faster but can be premature at a kink or pole.
    """
    ys = function(xs)
    edges, brackets, direction, last_change = [], [], 0.0, 0
    for k, (y0, y1) in enumerate(pairwise(ys)):
        step = y1 - y0
        if _STEP_NOISE * abs(y1) < step * direction < math.inf:
            last_change = k
        elif math.isfinite(y0) != (is_defined := math.isfinite(y1)):
            inside, outside = (xs[k + 1], xs[k]) if is_defined else (xs[k], xs[k + 1])
            edges.append(find_domain_edge(function, inside, outside))
            direction = 0.0
        elif is_defined and abs(step) > _STEP_NOISE * abs(y1):
            if step * direction < 0:
                brackets.append((last_change, k, k + 1))
            direction, last_change = math.copysign(1, step), k
    brackets.sort(key=lambda bracket: abs(xs[bracket[1]] - center))
    extrema = [
        _refine_extremum(function, [xs[i] for i in bracket], [ys[i] for i in bracket], is_precise)
        for bracket in brackets[:max_extrema]
    ]
    return sorted(edges + extrema)
