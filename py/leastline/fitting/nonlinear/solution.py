"""The result of the exact and the numerical solver."""

from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

type Direction = dict[str, Fraction]  # a vector in parameter space


class ParameterStatus(Enum):
    """Why a parameter has no standard error."""

    FIXED = auto()
    AT_BOUND = auto()
    UNIDENTIFIABLE = auto()
    DIVERGENT = auto()


class Solution(NamedTuple):
    values: dict[str, Fraction]
    sse: Fraction
    statuses: dict[str, ParameterStatus]
    # Directions v whose J·v are orthogonal, each with ‖J·v‖². The unit covariance is Σ v·vᵀ/‖J·v‖².
    orthogonal_directions: list[tuple[Direction, Fraction]]
    flat_directions: list[Direction]  # along which the SSE does not increase
    estimated_count: int  # the degrees of freedom that the parameters use
    nonlinear_names: tuple[str, ...] = ()
    is_stalled: bool = False  # the gradient of the SSE is not 0, as at a kink
    # If the formula is a polynomial in x: the coefficients of each basis function, and those of the offset.
    polynomials: tuple[dict[str, list[Fraction]], list[Fraction]] | None = None

    def get_names_with_status(self, status: ParameterStatus) -> list[str]:
        return [name for name in self.values if self.statuses.get(name) is status]
