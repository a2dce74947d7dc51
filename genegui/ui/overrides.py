"""Protection for the methods that Qt itself calls."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def contained(fallback: object = None) -> Callable[[F], F]:
    """Report an exception and return `fallback`: one that escapes from an override can crash PySide."""

    def decorate(method: F) -> F:
        @wraps(method)
        def guarded(*arguments: Any) -> Any:
            try:
                return method(*arguments)
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)
                return fallback

        return cast(F, guarded)

    return decorate
