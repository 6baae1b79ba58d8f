"""The warning under the plot about curved residuals and outliers, which is computed in the background."""

from contextlib import suppress
from typing import TYPE_CHECKING

from leastline.core.errors import Undefined
from leastline.core.tasks import Task
from leastline.fitting.models.fit_result import Fit
from page.browser import dom
from page.browser.app import App
from page.browser.timer import Timer

if TYPE_CHECKING:  # not imported at start-up
    from leastline.fitting.stats.residual_analysis import ResidualAnalysis

_MAX_SMALL_FIT_POINTS = 2000
_SMALL_FIT_DELAY, _LARGE_FIT_DELAY = 0.06, 0.3  # seconds, in which the fit itself is painted


class ResidualWarning:
    def __init__(self, app: App) -> None:
        self.app = app
        self._fit: Fit | None = None
        self._timer = Timer(self._start_check)
        self._cached: tuple[Fit, ResidualAnalysis] | None = None

    def get_diagnostics(self, fit: Fit) -> Task[ResidualAnalysis]:
        """Return the diagnostics of `fit`. The last result is cached, since the Stats panel needs it too."""
        from leastline.fitting.stats.residual_analysis import analyse_residuals

        if not self._cached or self._cached[0] is not fit:
            self._cached = None  # free its large arrays first
            self._cached = fit, (yield from analyse_residuals(fit))
        return self._cached[1]

    async def _check_residuals(self, fit: Fit) -> None:
        await self.app.jobs.wait_until_idle()
        from leastline.views.fit_warnings import format_short_warning

        with suppress(OverflowError, Undefined):
            diagnostics = await self.app.jobs.run(self.get_diagnostics(fit), background=True)
            dom.set_optional_text("warning", format_short_warning(fit, diagnostics, self.app.document))

    def _start_check(self) -> None:
        if self._fit:
            self.app.jobs.start("warning", self._check_residuals(self._fit))

    def schedule_check(self) -> None:
        """Check the residuals after a delay, if the fit has changed."""
        fit = None if self.app.drag_gesture else self.app.fit
        if fit is not self._fit:
            self._fit = fit
            self.app.jobs.cancel("warning")
            self._timer.cancel()
            if not self.app.drag_gesture:
                dom.set_visible("warning", False)
            if fit and fit.df > 0:
                # A timer, since a task cancelled in its sleep retains `fit` until the next collection.
                self._timer.restart(_SMALL_FIT_DELAY if fit.n <= _MAX_SMALL_FIT_POINTS else _LARGE_FIT_DELAY)
