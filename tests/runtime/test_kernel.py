"""The kernel cache, tried in other processes on a copy of the runtime."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from samesign.runtime.kernel import kernel
from samesign.runtime.kernel_cache import PACKAGE
from samesign.runtime.vector_math import exp

CALL = """
import pathlib, sys
refused = {"writable": None, "read-only": "__pycache__", "full": ""}[sys.argv[1]]
real = pathlib.Path.write_bytes
def write_bytes(path, content):  # permissions do not stop root
    if refused is None or refused not in str(path):
        return real(path, content)
    real(path, content[:100])
    raise OSError
pathlib.Path.write_bytes = write_bytes
from samesign.runtime.outer import answer
print(answer(), "cached" if answer.stats.cache_hits else "compiled")
"""


@pytest.fixture
def install(tmp_path):
    runtime = tmp_path / "samesign" / "runtime"
    runtime.mkdir(parents=True)
    (runtime.parent / "__init__.py").touch()
    for name in ("kernel.py", "kernel_cache.py"):
        shutil.copy(PACKAGE / "runtime" / name, runtime)
    (runtime / "outer.py").write_text(
        "from samesign.runtime.inner import VALUE\nfrom samesign.runtime.kernel import kernel\n\n"
        "@kernel\ndef answer():\n    return VALUE\n"
    )

    def call(value, mode, home):
        (runtime / "inner.py").write_text(f"VALUE = {value}\n")
        environment = {k: v for k, v in os.environ.items() if k not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
        environment |= {"HOME": str(tmp_path / home), "PYTHONDONTWRITEBYTECODE": "1"}
        words = [sys.executable, "-c", CALL, mode]
        return subprocess.run(
            words, cwd=tmp_path, env=environment, capture_output=True, text=True
        ).stdout.strip()

    return call


def test_the_cache_is_never_stale_and_serves_a_read_only_install(install):
    assert install(1, "writable", "first") == "1 compiled"
    assert install(1, "read-only", "fresh") == "1 cached"
    assert install(2, "read-only", "fresh") == "2 compiled"  # only another file has changed
    assert install(2, "read-only", "fresh") == "2 cached"


def test_a_failed_or_damaged_write_never_serves_other_code(install, tmp_path):
    assert install(1, "writable", "home") == "1 compiled"
    assert install(2, "full", "home") == "2 compiled"
    assert install(2, "writable", "home") == "2 compiled"
    (stored,) = tmp_path.rglob("outer.answer*")  # the old kernel and the drafts are gone
    stored.write_bytes(stored.read_bytes()[:100])
    assert install(2, "writable", "home") == "2 compiled"


def test_exp_matches_numpy():
    @kernel
    def each(x):
        return np.array([exp(value) for value in x])

    x = np.linspace(-700, 700, 20_001)
    np.testing.assert_allclose(each(x), np.exp(x), rtol=1e-13)
