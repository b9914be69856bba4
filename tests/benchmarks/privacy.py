"""How well a sample's own values could be recovered from a study's first three axes, or from its gene orders.

A sample's own values are its distance from its group's mean. The studies are drawn from TCGA's cohorts.
"""

import sys
from pathlib import Path

import numpy as np
from harness import SHARED, print_table

from samesign.studies.gene_orders import ONE_PAIR_IN, gene_orders
from samesign.studies.identifiers import shuffled_rank
from samesign.studies.study import Study

sys.path.append(str(Path(__file__).parents[1]))
from concordance import cohorts

AXES = 3


def recovered(case, control):
    """The best-recovered sample's correlation: with one axis, the best mix of axes, and its bits."""
    values, n = np.hstack([case, control]), case.shape[1]
    own = np.hstack([x - x.mean(axis=1, keepdims=True) for x in (case, control)])
    own /= own.std(axis=1, keepdims=True).clip(1e-9)
    axes = np.linalg.svd(own, full_matrices=False)[0][:, : min(AXES, 2 * n - 2)]
    along = axes.T @ (own / np.linalg.norm(own, axis=0))

    # One who knows the genes' names knows the pairs.
    genes, group = cohorts.gene_names(len(values)), np.repeat([1, 0], n)
    study = Study("s", genes, cohorts.gene_names(2 * n), values, "log", ("control", "case"), group)
    ranks = shuffled_rank(genes.tolist())
    rows = np.argsort(ranks)
    starts = np.flatnonzero(ranks[rows[:-1]] % ONE_PAIR_IN == 0)
    bits, guess = gene_orders(study).higher * 1.0, np.zeros_like(own)
    bits = np.hstack([x - x.mean(axis=1, keepdims=True) for x in np.hsplit(bits, 2)])
    guess[rows[starts]] += bits
    guess[rows[starts + 1]] -= bits
    by_bits = (guess * own).sum(axis=0) / np.linalg.norm(guess, axis=0) / np.linalg.norm(own, axis=0)
    return abs(along).max(), np.linalg.norm(along, axis=0).max(), by_bits.max()


if __name__ == "__main__":
    collection = cohorts.load(SHARED / "data/tcga_paired")
    found = {
        n: np.median(
            [recovered(*study) for study in cohorts.split(collection, len(collection), n, 0)[0]], axis=0
        )
        for n in (2, 5, 20)
    }
    print_table(
        ["Study", "One axis", "The best mix of three axes", "Gene orders"],
        ([f"{n} against {n}", *(f"{r:.2f}" for r in each)] for n, each in found.items()),
    )
