"""Verdicts and calls when the labels of real studies are true, swapped or shuffled, or a study is tiny.

python tests/benchmarks/verdicts.py [SHUFFLES]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import SHARED, print_table

import samesign

sys.path.append(str(Path(__file__).parents[1]))
from concordance import cohorts
from jobs.relabelling import read_sheet, shuffled, swapped


def outcome(rows):
    try:
        found = samesign.concord(pd.DataFrame(rows), threads=1)
    except samesign.InputError as error:  # a shuffle may put the brighter arrays in one group
        print(f"Stopped, so no verdict and no call: {error}", file=sys.stderr)
        return [None] * len(rows), 0
    return found.agreement["verdict"].tolist(), int((found.genes["call"] != "none").sum())


def trial(shuffles, name):
    rng = np.random.default_rng(2027)
    rows = read_sheet(SHARED / "data" / name)
    true = samesign.concord(pd.DataFrame(rows))
    sets = {f"s{n}": rng.choice(true.genes.index, rng.integers(10, 100), replace=False) for n in range(1000)}
    random_sets = samesign.concord(pd.DataFrame(rows), gene_sets=sets).gene_sets["call"] != "none"

    def changed(places, change, verdict):
        runs = [(k, *outcome([*rows[:k], change(rows[k]), *rows[k + 1 :]])) for k in places]
        named, silent = sum(v[k] == verdict for k, v, _ in runs), sum(not calls for *_, calls in runs)
        return f"{named} and {silent} of {len(runs)}"

    all_shuffled = sum(not outcome([shuffled(row, rng) for row in rows])[1] for _ in range(shuffles))
    return [
        name,
        ", ".join(
            f"{count} {verdict}" for verdict, count in true.agreement["verdict"].value_counts().items()
        ),
        changed(range(len(rows)), swapped, "reversed"),
        changed(np.arange(shuffles) % len(rows), lambda row: shuffled(row, rng), "no signal"),
        f"{all_shuffled} of {shuffles}",
        int(random_sets.sum()),
    ]


def tiny_studies(runs, name, n):
    """A study of n against n beside two of 10 against 10: first noise, from one group; then real."""
    collection = cohorts.load(SHARED / "data" / name)
    let_through = counted = 0
    for seed in range(2000, 2000 + runs):
        drawn, _ = cohorts.split(collection, 3, 10, seed)
        case, control = drawn[2]
        one_group = (case, control)[seed % 2]
        noise = [*drawn[:2], (one_group[:, :n], one_group[:, n : 2 * n])]
        let_through += outcome(cohorts.as_sheet(noise))[1] > 0
        real = [*drawn[:2], (case[:, :n], control[:, :n])]
        counted += outcome(cohorts.as_sheet(real))[0][2] in ("agrees", "weak", "differs")
    return [name, f"{n} against {n}", f"{let_through} of {runs}", f"{counted} of {runs}"]


def main(count):
    header = ["Collection", "True labels", "One swapped: `reversed`, and no call"]
    header += [
        "One shuffled: `no signal`, and no call",
        "All shuffled: no call",
        "Random sets called, of 1,000",
    ]
    with ProcessPoolExecutor() as pool:
        print_table(
            header, pool.map(partial(trial, count), ("crc_rnaseq", "leukemia", "breast", "tcga_paired"))
        )
        print_table(
            ["Collection", "Tiny study", "Noise: a gene is called", "Real: it counts"],
            pool.map(partial(tiny_studies, 5 * count), ["tcga_paired"] * 2 + ["leukemia"] * 2, [2, 3] * 2),
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)
