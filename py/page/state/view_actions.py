"""Actions on the plot's view."""

from leastline.views.figure.view import View, compute_auto_view

from .store import State

_ZOOM_FACTOR = 1.5


def _zoom_view(state: State, factor: float) -> None:
    state.set_view(View(*(axis.pan_and_zoom(0, factor) for axis in state.view)))


def zoom_in(state: State) -> None:
    _zoom_view(state, _ZOOM_FACTOR)


def zoom_out(state: State) -> None:
    _zoom_view(state, 1 / _ZOOM_FACTOR)


def zoom_to_data(state: State) -> None:
    state.set_view(compute_auto_view(state.analysis))
