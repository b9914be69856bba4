"""True calls and false shares at a stated 5%, in small studies drawn from real cohorts, beside mashr.

It needs the TCGA, leukaemia, breast and lung collections. `tests/concordance/cohorts.py` has the designs.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from concordance_peers import run_peer
from harness import SHARED, print_table

import samesign
from samesign.runtime.parallel import using_threads

sys.path.append(str(Path(__file__).parents[1]))
from concordance import cohorts

CASES = {  # design, collection, studies, samples a group
    "known": [
        ("resampled", "tcga_paired", 3, 5),
        ("resampled", "tcga_paired", 3, 15),
        ("resampled", "tcga_paired", 6, 8),
        ("resampled", "leukemia", 3, 5),
        ("resampled", "leukemia", 3, 10),
        ("planted", "tcga_paired", 3, 6),
        ("planted", "tcga_paired", 6, 10),
        ("planted", "leukemia", 3, 10),
    ],
    "split": [("split", "tcga_paired", 3, 6), ("split", "tcga_paired", 6, 8), ("split", "leukemia", 3, 8)],
    "other": [
        ("resampled", "tcga_paired", 2, 3),
        ("resampled", "tcga_paired", 2, 10),
        ("resampled", "tcga_paired", 4, 40),
        ("resampled", "tcga_paired", 10, 6),
        ("resampled", "leukemia", 2, 20),
        ("resampled", "breast", 3, 8),
        ("resampled", "lung_parmigiani", 2, 40),
        ("planted", "tcga_paired", 2, 3),
        ("planted", "tcga_paired", 4, 15),
        ("planted", "breast", 3, 12),
        ("planted", "lung_parmigiani", 2, 8),
    ],
}


def from_z_scores(drawn, _):
    z = pd.DataFrame(cohorts.z_scores(drawn), cohorts.gene_names(len(drawn[0][0]))).add_prefix("s")
    return cohorts.coded_calls(samesign.concord(z=z), len(z))


METHODS = {
    "samples": lambda drawn, _: cohorts.calls_from_samples(drawn),
    "z-scores": from_z_scores,
    "mashr": lambda drawn, folder: run_peer("mashr", cohorts.z_scores(drawn), folder)[0],
}


@cache
def collection(name):
    return cohorts.load(SHARED / "data" / name)


def one_run(options, case, seed):
    """For each method: true calls, the false share, and whether it refused the studies."""
    design, name, studies, n = case
    drawn, truth = cohorts.DESIGNS[design](collection(name), studies, n, seed)
    found = []
    for method in options.methods:
        try:
            with using_threads(1):
                found.append((*cohorts.judged(design, METHODS[method](drawn, options.cache), truth), 0))
        except samesign.InputError as error:
            print(f"{case}, seed {seed}: {error}", file=sys.stderr)
            found.append((0, 0, 1))
    return found


def cell(runs):
    true, share, refused = runs.T
    words = f"{true.mean():,.0f} / {share.mean():.1%} ({100 * share.max():.0f})"
    return words + (f", {refused.sum():.0f} refused" if refused.any() else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=list(CASES), default=list(CASES))
    parser.add_argument("--methods", nargs="+", choices=list(METHODS), default=list(METHODS))
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--cache", type=Path, help="a folder that keeps mashr's results between runs")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    with ProcessPoolExecutor() as pool:
        for part in options.parts:
            runs = np.array([list(pool.map(partial(one_run, options, case), seeds)) for case in CASES[part]])
            rows = [
                [f"{design} {name}", f"{studies} x {n}", *map(cell, each.swapaxes(0, 1))]
                for (design, name, studies, n), each in zip(CASES[part], runs, strict=True)
            ]
            true, share = (
                np.exp(np.log(runs[..., 0].mean(axis=1)).mean(axis=0)),
                runs[..., 1].mean(axis=(0, 1)),
            )
            means = (f"{calls:,.1f} / {false:.2%}" for calls, false in zip(true, share, strict=True))
            rows.append(["Geometric mean / mean", "", *means])
            print_table(["Design", "Studies x samples a group", *options.methods], rows)


if __name__ == "__main__":
    main()
