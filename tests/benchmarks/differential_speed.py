"""The per-study tests beside limma and edgeR, in CPU seconds on one thread. Needs Rscript on PATH."""

import sys
import time
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from harness import print_table, timed
from r_peer import run_r

sys.path.insert(0, str(Path(__file__).parents[1]))
from differential.simulated import noise, read_counts, study_of
from samesign.differential.rotations import own_signal
from samesign.differential.score import score_study
from samesign.runtime.parallel import using_threads

cpu = partial(timed, repeats=3, clock=time.process_time)
LIMMA = "design <- model.matrix({}); {}; result <- eBayes(lmFit(y, design))$t[, ncol(design)]"
VOOM = "y <- voom(calcNormFactors(DGEList(y[filterByExpr(y, group = group), ])), design)"


def beside_limma(rng):
    group = np.arange(200) % 2
    change = 0.8 * np.outer(rng.random(20_000) < 0.1, group)
    plain = study_of(noise(rng, 20_000, 200) + change, group)
    gaps = replace(plain, values=np.where(rng.random(change.shape) < 0.05, np.nan, plain.values))
    counts = study_of(read_counts(rng, 20_000, 200, change), group, scale="counts")
    paired = replace(plain, pair=np.arange(200) // 2)
    for name, study in {"log values": plain, "5% missing": gaps, "pairs": paired, "counts": counts}.items():
        formula = "~group" if study.pair is None else "~gl(100, 2) + group"
        code = LIMMA.format(formula, VOOM if study is counts else "NULL")
        theirs, t = run_r(["edgeR"], code, y=study.values, group=group)
        ours, scores = cpu(score_study, study)
        difference = np.abs(scores.statistic[~np.isnan(scores.z)] - t).max()
        yield name, f"{theirs:.2f}", f"{ours:.3f}", f"{theirs / ours:.0f}", f"{difference:.0e}"


def alone(rng):
    small = study_of(noise(rng, 3000, 80), np.arange(80) % 2)
    seconds, _ = cpu(lambda: score_study(small.take(np.arange(79))), repeats=20)
    yield "3,000 x 80, a subsample", f"{seconds:.4f}", ""
    scores = score_study(study_of(noise(rng, 20_000, 200), np.arange(200) % 2), residuals=True)
    yield "20,000 x 200, 199 rotations", f"{cpu(own_signal, scores.residuals)[0]:.3f}", ""
    for scale, values, tests in [
        ("log", noise, ["moderated", "welch", "wilcoxon"]),
        ("counts", read_counts, ["moderated"]),
    ]:
        large = study_of(np.tile(values(rng, 6000, 1000), (10, 1)), np.arange(1000) % 2, scale=scale)
        for test in tests:
            tracemalloc.start()
            seconds, _ = cpu(score_study, large, test, repeats=1)
            yield (
                f"60,000 x 1,000 {scale}, {test}",
                f"{seconds:.2f}",
                f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f}",
            )
            tracemalloc.stop()


if __name__ == "__main__":
    with using_threads(1):
        rng = np.random.default_rng(1)
        print_table(
            ["20,000 x 200", "R s", "samesign s", "Ratio", "Largest difference in t"], list(beside_limma(rng))
        )
        print_table(["Job", "Seconds", "Extra MB"], list(alone(rng)))
