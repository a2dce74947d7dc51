"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the fraction done and the stage in plain words. Any thread may call it; it raises to cancel."""


def silent(fraction: float, stage: str) -> None:
    """The callback for a caller who is not watching."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """A callback for the stretch of the work from `start` to `end`."""
    return lambda fraction, stage: progress(start + fraction * (end - start), stage)
