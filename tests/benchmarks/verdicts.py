"""Verdicts and calls when the labels of real studies are true, swapped or shuffled, or a study is tiny.

python tests/benchmarks/verdicts.py [SHUFFLES]
"""

import sys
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
        found = samesign.concord(pd.DataFrame(rows))
    except samesign.InputError as error:  # a shuffle may put the brighter arrays in one group
        print(f"Stopped, so no verdict and no call: {error}", file=sys.stderr)
        return [None] * len(rows), 0
    return found.agreement["verdict"].tolist(), int((found.genes["call"] != "none").sum())


def trial(name, shuffles, rng):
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


def tiny_studies(name, n, runs, rng):
    """A study of n against n beside two of 10 against 10: first noise, from one group; then real."""
    collection = cohorts.load(SHARED / "data" / name)
    let_through = counted = 0
    for seed in rng.integers(2**32, size=runs):
        drawn, _ = cohorts.split(collection, 3, 10, seed)
        case, control = drawn[2]
        one_group = (case, control)[seed % 2]
        noise = [*drawn[:2], (one_group[:, :n], one_group[:, n : 2 * n])]
        let_through += outcome(cohorts.as_sheet(noise))[1] > 0
        real = [*drawn[:2], (case[:, :n], control[:, :n])]
        counted += outcome(cohorts.as_sheet(real))[0][2] in ("agrees", "weak", "differs")
    return [name, f"{n} against {n}", f"{let_through} of {runs}", f"{counted} of {runs}"]


if __name__ == "__main__":
    count, generator = int(sys.argv[1]) if sys.argv[1:] else 40, np.random.default_rng(2027)
    header = ["Collection", "True labels", "One swapped: `reversed`, and no call"]
    header += [
        "One shuffled: `no signal`, and no call",
        "All shuffled: no call",
        "Random sets called, of 1,000",
    ]
    names = ("crc_rnaseq", "leukemia", "breast", "tcga_paired")
    print_table(header, (trial(name, count, generator) for name in names))
    print_table(
        ["Collection", "Tiny study", "Noise: a gene is called", "Real: it counts"],
        (tiny_studies(name, n, 5 * count, generator) for name in ("tcga_paired", "leukemia") for n in (2, 3)),
    )
