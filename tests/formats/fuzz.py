"""Damage valid files at random, and require of samesign a result or an InputError.

PYTHONPATH=tests python tests/formats/fuzz.py --seconds 300 [--seed 1] [--only gct12 cls] [--keep FOLDER]
"""

import argparse
import gzip
import io
import random
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr

import samesign
from formats import making
from formats.making import delimited
from samesign.studies.describe import describe_file
from samesign.studies.gene_sets import load_gene_sets
from samesign.studies.load import load_collection
from samesign.studies.zscores import read_zscores

GENES = pd.Index([f"G{i}" for i in range(130)])
GROUPS = ["tumour"] * 4 + ["normal"] * 4
WORDS = [
    *(mark.encode() for mark in "\t\n\r,;| \"'#!^=:*\0\ufeff²٣\u2028\\/~(<"),
    *b"NA nan inf -inf 0 -1 1e308 -1e308 1e-320 1,234 1.2.3 999999 99999999999 1-Mar Total".split(),
    *b"gene sample group tumour normal file age p logFC df=0 counts as-is ln".split(),
    *(b"", b"\t\t\t", b"\xff", b"column 1", b"9" * 5000, b"x" * 200_000),
]
LONGEST = 20  # CPU seconds for one case, past which it counts as a hang


def _values(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(9, 2, (len(GENES), 1)) + rng.normal(0, 0.5, (len(GENES), 8))
    values[:20, :4] += 2
    return pd.DataFrame(values.round(3), GENES, [f"GSM{seed}{j}" for j in range(8)])


@cache
def originals():
    """Each valid file: the column of the sheet that takes it, its content, and other cells of its row."""
    frame, z = _values(1), np.random.default_rng(0).normal(0, 2, (len(GENES), 2)).round(3)
    counts = (2**frame * np.arange(1, 9)).round()
    probes = {f"{number}_at": gene for number, gene in enumerate(GENES)}
    samples = [["sample", "group", "patient", "age"]]
    samples += zip(frame, GROUPS, [1, 2, 3, 4] * 2, [50, 61, 47, 70, 58, 66, 39, 52], strict=True)
    numbers = zip(GENES, z[:, 0].tolist(), (2 * ndtr(-abs(z[:, 0]))).tolist(), strict=True)
    deseq2 = [[gene, 50.5, t / 4, 0.25, t, p, min(1, 3 * p)] for gene, t, p in numbers]
    header = ["", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"]
    table, by_probe = {"samples": "", "positive": "tumour"}, {"data": "probes"}
    sets = {"one": list(GENES[:30]), "two": list(GENES[20:40]), "three": list(GENES[90:])}
    return {
        "tsv": ("data", delimited(making.plain(frame)), {}),
        "linear": ("data", delimited(making.plain(2**frame), ";").replace(b".", b","), {}),
        "as-is": ("data", delimited(making.plain(frame.T), ","), {"scale": "as-is"}),
        "probes": ("data", delimited(making.plain(frame.set_axis(probes))), {"annotation": "chip"}),
        "featureCounts": ("data", delimited(making.feature_counts(counts)), {}),
        "gct12": ("data", delimited(making.gct12(frame)), {}),
        "gct13": ("data", delimited(making.gct13(frame, GROUPS)), {"samples": ""}),
        "res": ("data", delimited(making.res(2**frame)), {}),
        "odf": ("data", delimited(making.odf(frame)), {}),
        "series": ("data", delimited(making.series_matrix(frame, GROUPS)), {"samples": ""}),
        "gds": ("data", delimited(making.data_set(frame, GROUPS)), {"samples": ""}),
        "xlsx": ("data", making.workbook(making.plain(frame)), {}),
        "h5ad": ("data", making.h5ad(frame, GROUPS, "csr"), {"samples": ""}),
        "deseq2": ("data", delimited([header, *deseq2], ","), table),
        "galaxy": ("data", delimited(deseq2), table),
        "fold": ("data", delimited([["id", "FC", "p"], *([r[0], 2 ** r[2], r[5]] for r in deseq2)]), table),
        "samples": ("samples", delimited(samples), {"covariates": "age"}),
        "pairs": ("samples", delimited(samples, ","), {"pair": "patient"}),
        "cls": ("samples", delimited(making.cls(GROUPS, numbered=True), " "), {}),
        "gpl": ("annotation", delimited(making.platform(probes)), by_probe),
        "chip": ("annotation", delimited(making.chip(probes)), by_probe),
        "gmt": ("gene_sets", delimited(making.gmt(sets)), {}),
        "gmx": ("gene_sets", delimited(making.gmx(sets)), {}),
        "z": ("z", delimited(making.plain(pd.DataFrame(z, GENES, ["A", "B"]))), {}),
        "sheet": ("sheet", _sheet({"subset": "patient=1|2|3", "covariates": "factor(patient)"}), {}),
        "other": ("", delimited(making.gct13(_values(2), GROUPS)), {}),
    }


def _sheet(cells):
    row = {"study": "A", "data": "tsv", "samples": "samples", "case": "tumour", "control": "normal"}
    other = row | {"study": "B", "data": "other", "samples": ""}
    blank = dict.fromkeys(("order", "group", "columns", "scale"), "")
    return pd.DataFrame([row | blank | cells, other]).to_csv(sep="\t", index=False).encode()


def damaged(content, rng):
    if content.startswith(b"PK") and rng.random() < 0.8:  # within the archive, past its checksums
        stream = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
            chosen = rng.choice([name for name in old.namelist() if name.startswith("xl/w")])
            for name in old.namelist():
                new.writestr(name, _changed(old.read(name), rng) if name == chosen else old.read(name))
        return stream.getvalue()
    for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
        content = _changed(content, rng)
    if rng.random() < 0.1:
        content = gzip.compress(content, mtime=0)
        content = _changed(content, rng) if rng.random() < 0.5 else content
    return content


def _changed(content, rng):
    at = int(len(content) * rng.random() ** rng.choice([1, 5]))  # most of a format's grammar is at its start
    word, lines = rng.choice(WORDS), content.split(b"\n")
    line = content.count(b"\n", 0, at)
    match rng.randrange(12):
        case 0:
            return content[:at]
        case 1:
            other = rng.choice(list(originals().values()))[1]
            return content[:at] + other[rng.randrange(len(other)) :]
        case 2:
            return content[:at] + bytes([rng.randrange(256)]) + content[at + 1 :]
        case 3:
            return content[:at] + word + content[at:]
        case 4:
            return content[:at] + content[at + rng.choice([1, 5, 50, 2000]) :]
        case 5:
            return content.replace(rng.choice([b"\t", b"\n", b",", b".", b" ", b"G"]), word[:20])
        case 6:
            return b"\n".join(
                lines[:line] + lines[line : line + 1] * rng.choice([0, 2, 70]) + lines[line + 1 :]
            )
        case 7:  # one column throughout
            cell = rb"(?m)^((?:[^\t,\n]*[\t,]){%d})[^\t,\n]*" % rng.randrange(10)
            return content[:at] + re.sub(cell, lambda found: found[1] + word[:20], content[at:])
        case 8:  # one row throughout
            lines[line] = re.sub(rb"(?<=[\t,;])[^\t,;]*", lambda _: word[:20], lines[line])
            return b"\n".join(lines)
    token = rb"\d+" if rng.random() < 0.3 else rb'[^\t,;\n <>"=]+'
    return content[:at] + re.sub(token, lambda _: word, content[at:], count=1)


def prepare(folder):
    for name, (_, content, _) in originals().items():
        (folder / name).write_bytes(content)


def use(folder, name, content, *, check):
    """Put the file through all that reads its kind; with `check`, on through the tests and the fit."""
    column, _, cells = originals()[name]
    (path := folder / "damaged").write_bytes(content)
    with suppress(samesign.InputError):
        describe_file(path)
    if column == "gene_sets":
        return load_gene_sets(path, GENES)
    if column == "z":
        return samesign.concord(z=path, threads=1) if check else read_zscores(path)
    (sheet := folder / "studies.tsv").write_bytes(
        content if column == "sheet" else _sheet({column: path.name} | cells)
    )
    return samesign.check(sheet, threads=1) if check else load_collection(sheet)


def kinds():
    return [name for name, (column, _, _) in originals().items() if column]


def attempt(folder, name, seed, *, check):
    with suppress(samesign.InputError), warnings.catch_warnings(action="error", category=RuntimeWarning):
        use(folder, name, damaged(originals()[name][1], random.Random(f"{name} {seed}")), check=check)


class Hang(BaseException):
    pass


def _interrupt(*_):
    raise Hang


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="A folder for the first file that shows each fault.")
    parser.add_argument("--only", nargs="+", choices=kinds(), default=kinds())
    given = parser.parse_args()
    signal.signal(signal.SIGVTALRM, _interrupt)
    faults, end = set(), time.monotonic() + given.seconds
    with tempfile.TemporaryDirectory() as temporary:
        prepare(folder := Path(temporary))
        use(folder, "tsv", originals()["tsv"][1], check=True)  # compiling is no hang
        for case in count():
            if time.monotonic() > end:
                break
            name, seed = given.only[case % len(given.only)], given.seed * 10**7 + case
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST)
                attempt(folder, name, seed, check=seed % 3 == 0)
            except (Exception, Hang) as error:
                own = [at for at in traceback.extract_tb(error.__traceback__) if "samesign" in at.filename]
                if (fault := f"{type(error).__name__} at {own[-1].filename}:{own[-1].lineno}") not in faults:
                    faults.add(fault)
                    print(f"{name} {seed}: {fault}: {str(error)[:150]}", flush=True)
                    if given.keep:
                        given.keep.mkdir(parents=True, exist_ok=True)
                        shutil.copy(folder / "damaged", given.keep / f"{name}-{seed}")
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{case:,} cases, {len(faults)} kinds of fault")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
