"""An administrator's step: `python -m samesign.cli.warm_up` compiles every kernel into the installation.

Jobs then compile nothing, even if the installation is read-only and each job has a new home folder.
"""

import compileall
import os
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import samesign
from samesign.options.concord import MODELS
from samesign.options.merge import METHODS

PACKAGE = Path(samesign.__file__).parent
GENES = 400


def run_every_kernel() -> None:
    """Run small jobs that between them call every kernel."""
    from samesign.formats.decimals import read_decimals
    from samesign.jobs.example import example

    read_decimals(["gene\t1.5"], 2, [1])  # which only large files need
    sheet, gene_sets, truth = example()
    sheet = sheet[:3].assign(
        data=[table[table.index.isin(truth.index[:GENES])] for table in sheet["data"][:3]]
    )
    sheet["data"][0].iloc[::7, 0] = float("nan")  # for the imputation
    samesign.concord(sheet, model=MODELS, gene_sets=gene_sets, out=Path.home() / "run")
    graded = np.random.default_rng(0).normal(size=(GENES, 4)) @ np.vstack([np.full(3, 3.0), 2 * np.eye(3)])
    samesign.concord(z=pd.DataFrame(graded, truth.index[:GENES], list("ABC")))  # where every gene changes
    samesign.combine(sheet, method="xde", iterations=30)
    for method in METHODS:
        samesign.merge(sheet, method=method, bootstraps=2, sweeps=20)
    samesign.evaluate(sheet, method="standardize", repeats=1)


def uncompiled_kernels(place: Path) -> list[str]:
    compiled = {file.name.partition("-")[0] for file in place.rglob("*.nbc")}
    kernels = (
        f"{source.stem}.{name}"
        for source in PACKAGE.rglob("*.py")
        for name in re.findall(r"^@kernel\ndef (\w+)", source.read_text(encoding="utf-8"), re.MULTILINE)
    )
    return [kernel for kernel in kernels if kernel not in compiled]


def main() -> None:
    place = Path(os.environ.get("NUMBA_CACHE_DIR") or PACKAGE)
    if not os.access(place, os.W_OK):
        sys.exit(f"error: {place} cannot be written to. Run this as the owner of the installation.")
    print(f"Compiling samesign into {place}.", flush=True)
    sys.dont_write_bytecode = False  # for the libraries too, which some installers leave uncompiled
    compileall.compile_dir(PACKAGE, quiet=1)
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"HOME": home, "XDG_CACHE_HOME": home}  # a kernel found in one's own cache is not saved
        run_every_kernel()
    if missed := uncompiled_kernels(place):
        sys.exit(f"error: These kernels were not stored, so jobs will compile them: {', '.join(missed)}.")
    print("Done.")


if __name__ == "__main__":
    main()
