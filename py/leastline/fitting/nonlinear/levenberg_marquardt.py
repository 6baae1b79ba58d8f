"""Levenberg–Marquardt minimization within bounds."""

import math

from leastline.core.tasks import Task

from .jacobian import Jacobian
from .objectives import RELATIVE_ROUNDING, Objective, Trial

_MAX_CANCELLATION = 1e8  # times the largest |y|


def _is_diverging(objective: Objective, old: Trial, new: Trial) -> bool:
    """Return whether a dominant linear parameter grew by 20% with no gain beyond rounding noise."""
    reduction = old.sse - new.sse - (1e-7 * objective.y_norm) ** 2
    problem, sample = objective.problem, objective.sample
    growing = [i for i in problem.linear_indexes if abs(new.values[i]) > 1.2 * abs(old.values[i])]
    if reduction > 1e-2 * old.sse or not growing:
        return False
    relative_size = max(
        abs(new.values[i]) * max(map(abs, column))
        for term in problem.terms
        if any(i in growing for i in term.linear_indexes)
        for i, column in zip(term.linear_indexes, term.evaluate_basis(sample.xs, old.values), strict=True)
        if i in growing
    ) / (max(map(abs, sample.ys)) or 1.0)
    noise_floor = 1e3 * RELATIVE_ROUNDING * relative_size * objective.y_norm * math.sqrt(old.sse)
    return relative_size > 0.5 and reduction <= 1e-6 * old.sse + noise_floor


def _has_catastrophic_cancellation(objective: Objective, trial: Trial) -> bool:
    """Return whether the curve is a difference of terms so large that rounding noise could fit the data."""
    problem, (xs, ys, _) = objective.problem, objective.sample
    if not problem.cancelling_indexes:
        return False
    magnitude = problem.measure_cancellation([xs[0], xs[len(xs) // 2], xs[-1]], trial.values)
    return magnitude > _MAX_CANCELLATION * (max(map(abs, ys)) or math.inf)


def is_local_minimum(objective: Objective, trial: Trial) -> bool:
    """Return whether the Jacobian at `trial` has full rank and predicts a reduction of under 1%."""
    columns = objective.linearize(trial)
    if not columns or not all(column[k] for k, column in enumerate(columns)):
        return False
    return Jacobian(objective, trial, columns).max_reduction < 1e-2 * trial.sse


def _apply_corrector_step(objective: Objective, trial: Trial, damping: float) -> Task[Trial]:
    """Return `trial` after a more damped step, which corrects a long step out of a curved valley."""
    if trial.sse == math.inf or not (columns := objective.linearize(trial)):
        return trial
    jacobian = Jacobian(objective, trial, columns)
    corrected = yield from jacobian.evaluate_step(jacobian.compute_step(30 * damping))
    return corrected if corrected.sse < trial.sse else trial


def minimize_sse(
    objective: Objective,
    trial: Trial,
    tolerance: float,
    max_trials: int,
    damping: float = 1e-2,
    best_trial: Trial | None = None,
) -> Task[Trial]:
    """Return the local minimum reached from `trial`, where a step gains less than `tolerance` × SSE.

    Given `best_trial`, it stops early if its recent rate of convergence cannot reach that SSE, and returns
    `best_trial` itself if it is converging to that minimum.
    """
    sse_history, best_sse = [trial.sse], best_trial.sse if best_trial else math.inf
    slow_step_count, previous_max_reduction, previous_step = 0, math.inf, None
    while max_trials > 0 and trial.sse < math.inf and (columns := objective.linearize(trial)):
        jacobian = Jacobian(objective, trial, columns)
        max_reduction, noise = jacobian.max_reduction, RELATIVE_ROUNDING * objective.y_norm
        if max_reduction <= tolerance * trial.sse + noise * noise:
            break
        # From this far above, a different minimum is unlikely to predict the same SSE within 2%.
        predicted_sse = trial.sse - max_reduction
        if best_trial and max_reduction > 10 * best_sse and abs(predicted_sse - best_sse) < 0.02 * best_sse:
            return best_trial
        # Below the noise floor, changes in the SSE are rounding error but the gradient is still accurate.
        noise_floor = 8 * noise * math.sqrt(trial.sse)
        is_below_noise = max_reduction < noise_floor
        if is_below_noise:
            if max_reduction >= previous_max_reduction:
                break
            damping = min(damping, 1e-20)
        is_converging_slowly = 0.02 * previous_max_reduction < max_reduction < 0.01 * trial.sse
        previous_max_reduction, damping_growth = max_reduction, 4.0
        while True:
            step = jacobian.compute_step(damping)
            predicted = step.predicted_reduction
            is_full_step = predicted > 0.9 * max_reduction
            if previous_step and is_full_step and is_converging_slowly:
                step = jacobian.extrapolate_step(step, previous_step)
            candidate = yield from jacobian.evaluate_step(step)
            is_long = (
                len(step.indexes) > 1 and damping < 0.01 and predicted > max(0.1 * trial.sse, noise_floor)
            )
            if is_long and trial.sse - candidate.sse < 0.25 * predicted:
                candidate = yield from _apply_corrector_step(objective, candidate, damping)
            max_trials -= 1
            reduction = trial.sse - candidate.sse
            is_acceptable = reduction > 0 or (is_below_noise and reduction > -noise_floor)
            if is_acceptable and not _has_catastrophic_cancellation(objective, candidate):
                break
            if max_trials <= 0 or (damping > 1 and predicted <= tolerance * trial.sse + noise_floor):
                return trial
            damping, damping_growth = max(damping * damping_growth, 1e-20), damping_growth * 2
            previous_step = None
        if _is_diverging(objective, trial, candidate):
            break
        if reduction > 0.75 * predicted:
            damping /= 10 if predicted > 0.1 * max_reduction else 100
        elif reduction < 0.25 * predicted:
            damping *= 3
        is_slow = max_reduction > noise_floor and reduction <= tolerance * trial.sse
        slow_step_count = slow_step_count + 1 if is_slow else 0
        trial, previous_step = candidate, step if is_full_step else None
        if not trial.sse or slow_step_count > 2:
            break
        sse_history.append(trial.sse)
        if len(sse_history) > 4:
            extrapolated_sse = trial.sse * (trial.sse / sse_history[-4]) ** min(max_trials / 3, 5)
            if extrapolated_sse > 1.2 * best_sse:
                break
    return trial
