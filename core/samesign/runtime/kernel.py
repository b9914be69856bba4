"""The decorators for compiled code, with a cache that is never stale and works on a read-only install."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.core.runtime import rtsys
from numba.misc.appdirs import AppDirs

F = TypeVar("F", bound=Callable[..., Any])

PACKAGE = Path(__file__).parents[1]
SAFE_MATH = {"contract", "reassoc", "nsz", "arcp"}  # lets loops vectorise; NaN and infinity still work
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": SAFE_MATH}
_OPTIONS["forceinline"] = (
    True  # or a kernel that calls another rounds differently once it comes from the cache
)
_IMPORT = re.compile(r"^from samesign\.([\w.]+) import (?:\(([^)]*)\)|(.*))", re.MULTILINE)


def kernel(function: F) -> F:
    """Compile a function that Python calls. Kernels take arrays and return numbers."""
    compiled = numba.njit(function, **_OPTIONS)
    if not numba.config.DISABLE_JIT:
        compiled._cache = _KernelCache(function)  # what `cache=True` does, with our own locator
    return cast(F, compiled)


def helper(function: F) -> F:
    """Compile a function that only kernels call. It is inlined, so a loop that calls it can vectorise."""
    return cast(F, numba.njit(function, no_cfunc_wrapper=True, **_OPTIONS))


def _imported(source: Path) -> Iterator[Path]:
    for module, bracketed, plain in _IMPORT.findall(source.read_text(encoding="utf-8")):
        base = PACKAGE.joinpath(*module.split("."))
        names = re.findall(r"\w+", bracketed or plain)
        yield from filter(Path.is_file, [base.with_suffix(".py"), *(base / f"{name}.py" for name in names)])


@cache
def source_stamp(source: Path) -> str:
    """A hash of a module and of all that it imports from this package, directly or not.

    numba's own stamp covers one file, and so misses a change to a helper or a constant in another.
    """
    found, queue = {source}, [source]
    while queue:
        new = set(_imported(queue.pop())) - found
        found |= new
        queue += new
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(found))).hexdigest()


class _BesideSource(caching.InTreeCacheLocator):
    """The module's __pycache__, whether or not it can be written."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_BesideSource":
        return cls(function, file)

    def get_source_stamp(self) -> str:
        return source_stamp(Path(self._py_file))


class _OwnFolder(_BesideSource):
    """NUMBA_CACHE_DIR if that is set, and otherwise the user's cache folder."""

    def get_cache_path(self) -> str:
        root = numba.config.CACHE_DIR or AppDirs("samesign", appauthor=False).user_cache_dir
        return os.fspath(Path(root, self.get_suitable_cache_subpath(self._py_file)))


def _cache_at(locator: type[_BesideSource]) -> type:
    storage = type("Storage", (caching.CompileResultCacheImpl,), {"_locator_classes": [locator]})
    return type("Cache", (caching.FunctionCache,), {"_impl_class": storage})


_PLACES = (
    [_cache_at(_OwnFolder)] if numba.config.CACHE_DIR else [*map(_cache_at, (_BesideSource, _OwnFolder))]
)


class _KernelCache(caching.NullCache):
    """Reads from any place that has the kernel and writes to the first that allows it.

    So a read-only install serves what was compiled when it was built, and with no place to write a kernel
    is merely compiled again.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._places = [place(function) for place in _PLACES]

    def load_overload(self, signature: object, context: object) -> object:
        rtsys.initialize(context)  # all that stored code needs; numba's own method loads the whole compiler
        for place in self._places:
            with suppress(OSError):
                if (compiled := place._load_overload(signature, context)) is not None:
                    return compiled
        return None

    def save_overload(self, signature: object, compiled: object) -> None:
        for place in self._places:
            with suppress(OSError):
                place.save_overload(signature, compiled)
                return
