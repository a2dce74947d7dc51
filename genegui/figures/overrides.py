"""Protection for the methods that Qt itself calls."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_held: list[list[Exception]] = []


def contained(fallback: object = None) -> Callable[[F], F]:
    """Report an exception and return `fallback`: one that escapes from an override can crash PySide."""

    def decorate(method: F) -> F:
        @wraps(method)
        def guarded(*arguments: Any) -> Any:
            try:
                return method(*arguments)
            except Exception as error:
                if _held:
                    _held[-1].append(error)
                else:
                    sys.excepthook(type(error), error, error.__traceback__)
                return fallback

        return cast(F, guarded)

    return decorate


@contextmanager
def raising_afterwards() -> Iterator[None]:
    """Raise the first contained exception once Qt has returned, so that no half-drawn figure is saved."""
    _held.append([])
    try:
        yield
    finally:
        errors = _held.pop()
    if errors:
        raise errors[0]
