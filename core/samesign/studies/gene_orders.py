"""Knowing a sample again in a run made apart, after it was logged or scaled anew, without its values.

All that is kept of a sample is which gene is the higher in some pairs of genes, drawn by their names alone.
No transformation that keeps a sample's order of genes changes that.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesign.runtime.arrays import Bools
from samesign.studies.identifiers import shuffled_rank
from samesign.studies.study import Study

ONE_PAIR_IN = 4  # so that most genes are in no pair, and few in two
MOST_PAIRS = 6_000
CLOSE = 0.1  # a copy differs in less than this share of the pairs in which neighbouring samples differ
FEWEST_DIFFERENCES = 10  # between neighbouring samples


class GeneOrders(NamedTuple):
    pairs: NDArray[np.uint64]  # each a hash of two genes' names
    higher: Bools  # [pair, sample]: whether the first gene is the higher


def gene_orders(study: Study) -> GeneOrders:
    """A gene is paired with the next by `shuffled_rank`, so studies of like genes draw like pairs."""
    ranks = shuffled_rank(study.genes.tolist())
    rows = np.argsort(ranks)
    starts = np.flatnonzero(ranks[rows[:-1]] % ONE_PAIR_IN == 0)[:MOST_PAIRS]
    first, second = rows[starts], rows[starts + 1]
    gaps = study.values[first] - study.values[second]
    whole = ~np.isnan(gaps).any(axis=1)
    return GeneOrders((ranks[first] ^ (ranks[second] >> np.uint64(1)))[whole], gaps[whole] > 0)


def same_samples(one: GeneOrders, other: GeneOrders) -> list[tuple[int, int]]:
    """The samples of `one` and of `other` that are the same."""
    _, rows, other_rows = np.intersect1d(one.pairs, other.pairs, return_indices=True)
    x, y = one.higher[rows].astype(np.float32), other.higher[other_rows].astype(np.float32)
    near = np.minimum.outer(_to_neighbour(x), _to_neighbour(y))
    same = (_differences(x, y) < CLOSE * near) & (near >= FEWEST_DIFFERENCES)
    return [(i, j) for i, j in np.argwhere(same).tolist()]


def _differences(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return x.T @ (1 - y) + (1 - x).T @ y


def _to_neighbour(x: np.ndarray) -> np.ndarray:
    differences = _differences(x, x)
    np.fill_diagonal(differences, len(x))
    return differences.min(axis=1)
