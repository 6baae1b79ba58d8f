"""Tasks: generators that yield their progress, so that the page can run them in slices or cancel them."""

from collections.abc import Callable, Generator, Sequence

from .errors import OVERFLOW_MESSAGE, Undefined

# Yields the completed fraction of its current pass, and returns its result.
type Task[T] = Generator[float, None, T]
# Yielded in place of a fraction while the task waits for an external event.
WAITING = -1.0


def run_to_completion[T](task: Task[T], on_progress: Callable[[float], None] | None = None) -> T:
    """Run `task` and return its result. `on_progress` receives each fraction that it yields."""
    try:
        while True:
            fraction = next(task)
            if on_progress:
                on_progress(fraction)
    except StopIteration as stop:
        result: T = stop.value
        return result
    except OverflowError:
        raise Undefined(OVERFLOW_MESSAGE) from None


def map_with_progress[T, R](function: Callable[[T], R], items: Sequence[T]) -> Task[list[R]]:
    """Return `function` applied to each of `items`, yielding the progress after each."""
    results = []
    for index, item in enumerate(items):
        results.append(function(item))
        yield (index + 1) / len(items)
    return results
