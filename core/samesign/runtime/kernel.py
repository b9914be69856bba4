"""The decorators for compiled code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from samesign.runtime.kernel_cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz", "arcp"},  # lets loops vectorise; NaN and infinity still work
    "forceinline": True,  # or a kernel that calls another rounds differently once it comes from the cache
}


def kernel(function: F) -> F:
    """Compile a top-level function that Python calls. Kernels take arrays and return numbers."""
    compiled = numba.njit(function, **_OPTIONS)
    if not numba.config.DISABLE_JIT:
        compiled._cache = KernelCache(function)  # where `cache=True` would put numba's own
    return cast(F, compiled)


def helper(function: F) -> F:
    """Compile a function that only kernels call. It is inlined, so a loop that calls it can vectorise."""
    return cast(F, numba.njit(function, no_cfunc_wrapper=True, **_OPTIONS))
