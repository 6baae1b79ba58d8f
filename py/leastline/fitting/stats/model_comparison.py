"""Comparison of the least squares models by AICc, on the same points and weights."""

import math
from fractions import Fraction
from typing import NamedTuple

from leastline.core.errors import Undefined
from leastline.core.rational import HIGH_PRECISION, to_decimal, to_float
from leastline.core.tasks import Task
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.models.registry import MODELS
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points


class ModelScore(NamedTuple):
    model: str
    residual_sd: Fraction | None = None
    aicc: float | None = None
    diagnostics: tuple[Diagnostic, ...] = ()


def _score_fit(name: str, fit: Fit) -> ModelScore:
    if fit.trusts_uncertainties:
        # No variance is estimated, so AIC needs no small-sample correction.
        return ModelScore(
            name, fit.residual_sd, to_float(fit.sse + 2 * fit.free_parameter_count), fit.warnings
        )
    n, k = fit.n, fit.free_parameter_count + 1  # the variance counts as a parameter
    if n <= k + 1 or not fit.sse:
        reason = (
            Diagnostic("aicc_too_few_points", values=(k + 2,))
            if n <= k + 1
            else Diagnostic("aicc_perfect_fit")
        )
        return ModelScore(name, fit.residual_sd, None, (reason, *fit.warnings))
    aicc = n * (float(HIGH_PRECISION.ln(to_decimal(fit.sse))) - math.log(n)) + 2 * k * n / (n - k - 1)
    return ModelScore(name, fit.residual_sd, aicc, fit.warnings)


def compare_models(points: Points, options: FitOptions, selected_model: str) -> Task[list[ModelScore]]:
    """Return the scores of the standard models and `selected_model`, each fitted by least squares in y."""
    scores, options = [], options.replace(by_logs=False)
    # Constraints apply only to the selected model, although other models reuse its parameter names.
    unconstrained_options = options.replace(start="", fix="", bounds="")
    for name, model in MODELS.items():
        if model.is_comparable and (model.is_always_compared or name == selected_model):
            try:
                fit = yield from model.fit(
                    points, options if name == selected_model else unconstrained_options
                )
            except Undefined as error:
                scores.append(ModelScore(name, diagnostics=(Diagnostic("fit_failed", cause=str(error)),)))
            else:
                scores.append(_score_fit(name, fit))
    return scores
