"""The result of every model: a fitted function with its error estimates and diagnostics."""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from leastline.core.rational import compute_sqrt
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.distributions import NORMAL_DF
from leastline.fitting.options import ERROR_KINDS, FitOptions
from leastline.fitting.points import PointBlock, Points

from .fitted_function import Dimension, FittedFunction, Parameter

type FitMethod = Literal[
    "linear", "origin", "nonlinear", "log_linear", "deming", "orthogonal", "york", "theil_sen"
]


class BuiltinQuantity(NamedTuple):
    """A formula of the parameters that a model always reports, such as a half-life."""

    name: str
    formula: str
    dimension: Dimension | None


class Fit(FittedFunction):
    """A fitted function with the statistics of its fit. Variances are on the fitted scale."""

    method: FitMethod = "linear"
    is_least_squares = True  # it minimizes Σw·(y − ŷ)² on the fitted scale
    has_intercept = True
    has_anova = False
    builtin_quantities: tuple[BuiltinQuantity, ...] = ()
    parameters_without_stderr: frozenset[str] = frozenset()  # fixed, at a bound or unidentifiable
    warnings: tuple[Diagnostic, ...] = ()  # reasons to doubt the parameters
    notes: tuple[Diagnostic, ...] = ()  # details of the method
    no_stderr_reason: Diagnostic | None = None  # set if the method gives no standard errors
    no_prediction_interval_reason: Diagnostic | None = None

    def __init__(
        self,
        points: Points,
        options: FitOptions,
        parameters: Sequence[Parameter],
        sse: Fraction,
        sst: Fraction,
    ) -> None:
        self.points, self.options, self.parameters = points, options, parameters
        self.n = points.n
        self.free_parameter_count = len(parameters)
        self.sse = sse  # the weighted sum of squared residuals
        self.sst = sst  # the weighted sum of squares about the mean
        self.total_sum_of_squares = sst  # the denominator of R²

    @property
    def df(self) -> int:
        """The residual degrees of freedom."""
        return self.n - self.free_parameter_count

    @property
    def residual_sd(self) -> Fraction | None:
        return compute_sqrt(self.sse / self.df) if self.df > 0 else None

    @cached_property
    def correlation(self) -> Fraction | None:
        """Pearson's r, for a straight line with an intercept."""
        return None

    @property
    def has_uncertainties(self) -> bool:
        """Whether the weights are 1/σ², which makes `sse` a χ²."""
        return self.options.weighting == "sigma"

    @property
    def trusts_uncertainties(self) -> bool:
        """Whether standard errors come from the stated uncertainties, not from the residuals."""
        return self.has_uncertainties and self.options.errors_from == "stated"

    @property
    def needs_observation_weight(self) -> bool:
        """Whether a prediction interval needs `options.sample_weight`."""
        return self.options.weighting in ERROR_KINDS and not self.no_prediction_interval_reason

    @property
    def error_df(self) -> int:
        """The degrees of freedom of `error_scale`."""
        return NORMAL_DF if self.trusts_uncertainties else self.df

    @cached_property
    def error_scale(self) -> Fraction | None:
        """The variance of an observation of weight 1, or None if it cannot be estimated."""
        if self.no_stderr_reason:
            return None
        if self.trusts_uncertainties:
            return Fraction(1)
        return self.sse / self.df if self.df > 0 else None

    @property
    def no_error_scale_reason(self) -> Diagnostic:
        """The reason, given that `error_scale` is None."""
        return self.no_stderr_reason or Diagnostic("no_residual_df")

    @cached_property
    def covariance(self) -> list[list[Fraction]] | None:
        if (scale := self.error_scale) is None:
            return None
        return [[scale * entry for entry in row] for row in self.compute_unscaled_covariance()]

    @cached_property
    def standard_errors(self) -> list[Fraction | None]:
        matrix = self.covariance
        return [
            compute_sqrt(matrix[i][i])
            if matrix and parameter.name not in self.parameters_without_stderr
            else None
            for i, parameter in enumerate(self.parameters)
        ]

    def is_identifiable(self, gradient: dict[str, Fraction]) -> bool:
        """Return whether the data determine a function of the parameters that has this `gradient`."""
        return True

    def has_stderr(self, gradient: dict[str, Fraction]) -> bool:
        """Return whether `covariance` applies to a function of the parameters that has this `gradient`."""
        return True

    @abstractmethod
    def compute_unscaled_covariance(self) -> list[list[Fraction]]:
        """Return the covariance of the parameters, in units of `error_scale`."""

    @abstractmethod
    def compute_leverages(self, xs: Sequence[float]) -> list[float]:
        """Return the variance of the fitted value at each of `xs`, in units of `error_scale`."""

    def compute_leverage(self, x: Fraction) -> Fraction:
        return Fraction(self.compute_leverages([float(x)])[0])

    def compute_block_leverages(self, block: PointBlock) -> list[float]:
        return self.compute_leverages(block.x.floats)
