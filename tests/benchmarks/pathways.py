"""How often a pathway is still called after it is silenced or reversed in one study; and random sets.

python tests/benchmarks/pathways.py [TRIALS]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import SHARED, print_table

import samesign

sys.path.append(str(Path(__file__).parents[1]))
from jobs.relabelling import read_sheet

SETS = {"hallmark": "h.all.v7.0.symbols.gmt", "Reactome": "ReactomePathways.gmt"}
TISSUES = ["BRCA", "COAD", "HNSC", "KIRC", "LIHC", "LUAD"]


@cache
def collections():
    tcga = {row["study"]: row for row in read_sheet(SHARED / "data/tcga_paired")}
    return {
        "TCGA, 3 tissues": [tcga[name] for name in TISSUES[:3]],
        "TCGA, 6 tissues": [tcga[name] for name in TISSUES],
        "Colorectal": read_sheet(SHARED / "data/crc_rnaseq"),
        "Leukaemia": read_sheet(SHARED / "data/leukemia"),
    }


@cache
def gene_sets(name):
    lines = (SHARED / "data/genesets" / SETS[name]).read_text().splitlines()
    return {cells[0]: cells[2:] for cells in (line.split("\t") for line in lines)}


def called(result):
    return result.gene_sets.index[result.gene_sets["call"] != "none"]


def with_true_labels(name, rows, kind):
    sheet, rng = pd.DataFrame(rows), np.random.default_rng(2027)
    found = samesign.concord(sheet, gene_sets=gene_sets(kind), min_set_size=10)
    extra = {
        f"random{n}": rng.choice(found.genes.index, rng.integers(10, 100), replace=False) for n in range(1000)
    }
    among_random = called(samesign.concord(sheet, gene_sets=gene_sets(kind) | extra, min_set_size=10))
    bare = called(samesign.concord(z=found.zscores, gene_sets=gene_sets(kind), min_set_size=10))
    random = among_random.isin(extra).sum()
    return [name, kind, len(called(found)), len(among_random) - random, random, len(bare)]


def spoiled(row, members, how, rng):
    """The study with one set's genes silenced, by turning pairs over at random, or reversed in every pair."""
    samples, data = row["samples"].set_index("sample"), row["data"].copy()
    pairs = samples.reset_index().pivot(index="patient", columns="group", values="sample")
    turned = pairs[rng.random(len(pairs)) < (0.5 if how == "silent" else 1)]
    genes, columns = data.index.isin(members), [*turned["tumor"], *turned["normal"]]
    data.loc[genes, columns] = data.loc[genes, [*turned["normal"], *turned["tumor"]]].to_numpy()
    return row | {"data": data}


def trial(best, how, seed):
    """Whether the set is still called: from the samples, and from the z-scores alone."""
    rng, rows = np.random.default_rng(seed), list(collections()["TCGA, 3 tissues"])
    name, study = best[seed % len(best)], rng.integers(len(rows))
    rows[study] = spoiled(rows[study], gene_sets("hallmark")[name], how, rng)
    found = samesign.concord(pd.DataFrame(rows), gene_sets=gene_sets("hallmark"), threads=1)
    bare = samesign.concord(z=found.zscores, gene_sets=gene_sets("hallmark"), threads=1)
    return name in called(found), name in called(bare)


def main(trials):
    header = [
        "Collection",
        "Sets",
        "Called",
        "Among 1,000 random sets",
        "Random sets called",
        "From z-scores",
    ]
    print_table(header, (with_true_labels(*each, kind) for each in collections().items() for kind in SETS))
    sheet = pd.DataFrame(collections()["TCGA, 3 tissues"])
    best = list(called(samesign.concord(sheet, gene_sets=gene_sets("hallmark"))))
    with ProcessPoolExecutor() as pool:
        rows = (
            [
                how,
                *(
                    f"{n} of {trials}"
                    for n in np.sum(list(pool.map(partial(trial, best, how), range(trials))), 0)
                ),
            ]
            for how in ("silent", "reversed")
        )
        print_table(["In one study it is", "Still called, from samples", "From z-scores"], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
