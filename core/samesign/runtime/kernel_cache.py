"""Compiled kernels kept on disk: never stale, and served from a read-only installation.

numba's own cache stamps one source file, and so misses a change to a helper in another. It also numbers its
files and lists them in an index that it writes first, so a kill, a full disk or a rival process can leave the
index pointing at other code. Here a file's name says what it holds.
"""

import hashlib
import inspect
import pickle
import re
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.misc.appdirs import AppDirs

PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from samesign\.([\w.]+) import (?:\(([^)]*)\)|(.*))", re.MULTILINE)


class KernelCache(caching.NullCache):
    """Reads from any folder that has the kernel and writes to the first that allows it.

    With no place to write, a kernel is merely compiled again.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._source = Path(inspect.getfile(function))
        self._name = f"{self._source.stem}.{function.__name__}"

    def load_overload(self, signature: object, context: Any) -> object:
        rtsys.initialize(context)  # all that stored code needs, so the compiler itself is never loaded
        for path in self._paths(signature, context):
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                return CompileResult._rebuild(context, *pickle.loads(path.read_bytes()))
        return None

    def save_overload(self, signature: object, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        for path in self._paths(signature, compiled.target_context):
            with suppress(OSError):
                _write_whole(path, serialize.dumps(compiled._reduce()))
                for other in path.parent.glob(f"{self._name}-*"):
                    if _source_stamp(self._source) not in other.name:
                        other.unlink(missing_ok=True)
                return

    def _paths(self, signature: object, context: Any) -> list[Path]:
        """In NUMBA_CACHE_DIR if that is set; otherwise beside the source, then in the user's cache folder."""
        build = _hash(
            str((signature, context.codegen().magic_tuple(), numba.__version__, sys.version)).encode()
        )
        name = f"{self._name}-{_source_stamp(self._source)}-{build}.nbc"
        root = numba.config.CACHE_DIR or AppDirs("samesign", appauthor=False).user_cache_dir
        own = Path(root, _hash(bytes(self._source.parent)), name)
        return [own] if numba.config.CACHE_DIR else [self._source.parent / "__pycache__" / name, own]


def _write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{secrets.token_hex(4)}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _imported(source: Path) -> Iterator[Path]:
    for module, bracketed, plain in _IMPORT.findall(source.read_text(encoding="utf-8")):
        base = PACKAGE.joinpath(*module.split("."))
        names = re.findall(r"\w+", bracketed or plain)
        yield from filter(Path.is_file, [base.with_suffix(".py"), *(base / f"{name}.py" for name in names)])


@cache
def _source_stamp(source: Path) -> str:
    """A hash of a module and of all that it imports from this package, directly or not."""
    found, queue = {source}, [source]
    while queue:
        new = set(_imported(queue.pop())) - found
        found |= new
        queue += new
    return _hash(b"".join(path.read_bytes() for path in sorted(found)))
