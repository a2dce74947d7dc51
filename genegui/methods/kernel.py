"""The one way to compile a hot loop."""

import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

from genegui import __version__

# The install folder may be read-only, and numba reads this setting on import.
os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("GeneGUI", appauthor=False) / f"kernels-{__version__}"))

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and let other threads run meanwhile."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
