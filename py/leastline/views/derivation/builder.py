"""Selection of the derivation for a model."""

from leastline.core.errors import Undefined
from leastline.core.tasks import Task
from leastline.document.analysis import Analysis
from leastline.views.equation import get_time_variable_name
from leastline.views.figure.illustration import Illustration
from leastline.views.fit_description import describe_conditions, describe_fit

from . import line, origin
from .context import DerivationContext
from .elements import Step

_LINE_DERIVATIONS = {"line": line.build_steps, "origin": origin.build_steps}


def _build_model_steps(analysis: Analysis) -> Task[list[Step]]:
    model = analysis.document.model
    if not model.derivation:
        raise Undefined(
            "The steps cover the least squares lines, the named curves and typed formulas, not this model"
            f" ({model.title})."
        )
    if not analysis.points.n:
        raise Undefined("Add some points, and the working appears here with your own numbers.")
    if model.derivation in _LINE_DERIVATIONS:
        if not analysis.fit and analysis.document.fit_options.weighting != "none":
            raise Undefined(analysis.error_message)
        # Each block caches its sums, so these are not computed again.
        points = analysis.fit.points if analysis.fit else analysis.points
        return _LINE_DERIVATIONS[model.derivation](
            DerivationContext(analysis, points, (yield from points.compute_moments()))
        )
    from . import curve

    steps = yield from curve.build_steps(analysis)
    return [step._replace(illustration=Illustration("residuals")) for step in steps]


def build_derivation(analysis: Analysis) -> Task[list[Step]]:
    """Return the steps for `analysis`, or raise an error that says why it has none."""
    steps = yield from _build_model_steps(analysis)
    document = analysis.document
    if document.time_axis_description:
        steps[0].parts.insert(
            0, f"Here {get_time_variable_name(document)} is in {document.time_axis_description}."
        )
    if describe_conditions(analysis) or document.formulas or document.series_name:
        steps[0].parts.insert(0, f"What is fitted: {describe_fit(analysis)}.")
    return steps
