"""The main axes of co-expression, found in all studies' residuals together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samesign.differential.residuals import Residuals
from samesign.runtime.arrays import Bools, Floats

MOST_DRAWS = 160  # from all studies together
FEWEST_DRAWS = 3
MOST_AXES = 30
AXES_FOR_EACH_DRAW = 0.7
GENES_FOR_EACH_AXIS = 25
FOLDS = 8
LEAST_AXIS_NOISE = (
    0.3  # where genes are independent, every direction has a variance of 1 and none is chance's
)
MOST_EXPLAINED = 0.8  # of a gene's noise
OWN_SHARE = 0.5  # a study's noise is taken to lie halfway between its own and that of all studies
PRIOR_DRAWS = 10.0  # the weight of the other genes and studies in a gene's noise off the axes


class Axes(NamedTuple):
    basis: Floats  # [gene, axis], orthonormal
    noise: Floats  # [axis, study]: the variance of the study's chance imbalance along the axis
    leftover: Floats  # [gene, study]: the variance of the noise that lies off the axes


def draws_wanted(studies: int) -> int:
    """From each of so many studies with samples."""
    return max(MOST_DRAWS // max(studies, 1), FEWEST_DRAWS)


def find_axes(residuals: Sequence[Residuals | None], measured: Bools) -> Axes | None:
    """Return None if there are too few samples. A study without samples borrows the others' average."""
    genes, studies = measured.shape
    sampled = [(study, each.draws) for study, each in enumerate(residuals) if each is not None]
    most = draws_wanted(len(sampled))
    owner = np.array([study for study, draws in sampled for _ in draws[:most]])
    if len(owner) < FEWEST_DRAWS:
        return None
    draws = np.vstack([draws[:most] for _, draws in sampled], dtype=np.float64)
    gram = draws @ draws.T
    sizes, turns = _eigen(gram)
    count = min(MOST_AXES, int(AXES_FOR_EACH_DRAW * len(sizes)), genes // GENES_FOR_EACH_AXIS)
    if not count:
        return None
    bulk = sizes[count:].mean()
    sizes, turns = sizes[:count], turns[:, :count]
    basis = draws.T @ (turns / np.sqrt(sizes))
    pooled = np.maximum(_held_out_variances(gram, count) - bulk / genes, LEAST_AXIS_NOISE)

    noise, seen = np.repeat(pooled[:, None], studies, axis=1), np.zeros((genes, studies))
    off_axes = np.zeros((genes, studies))
    for study, _ in sampled:
        own = owner == study
        noise[:, study] *= 1 - OWN_SHARE + OWN_SHARE * len(owner) * (turns[own] ** 2).mean(axis=0)
        explained = (turns[own] * (np.sqrt(sizes) - bulk / np.sqrt(sizes))) @ basis.T
        off_axes[:, study] = ((draws[own] - explained) ** 2).mean(axis=0)
        seen[:, study] = own.sum() * (draws[own].any(axis=0) & measured[:, study])
    return Axes(basis, noise, _leftover(basis**2 @ noise, off_axes, seen, measured))


def _eigen(gram: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues that are not zero, largest first, and their vectors."""
    sizes, turns = np.linalg.eigh(gram)
    kept = np.flatnonzero(sizes > 1e-6 * sizes[-1])[::-1]
    return sizes[kept], turns[:, kept]


def _held_out_variances(gram: Floats, count: int) -> Floats:
    """The variance of new noise along each axis. The draws that chose an axis overstate it."""
    folds = min(FOLDS, len(gram))
    squares = np.zeros(count)
    for fold in range(folds):
        held = np.arange(len(gram)) % folds == fold
        sizes, turns = (part[..., :count] for part in _eigen(gram[np.ix_(~held, ~held)]))
        squares[: len(sizes)] += ((gram[np.ix_(held, ~held)] @ turns) ** 2).sum(axis=0) / sizes
    return _falling(squares / len(gram))


def _falling(values: Floats) -> Floats:
    """The nearest sequence that never rises (isotonic regression), by its min-max formula."""
    sums = np.concatenate([[0], np.cumsum(values)])
    first, last = np.ogrid[: len(values), : len(values)]
    means = np.where(last >= first, (sums[last + 1] - sums[first]) / np.maximum(last - first + 1, 1), -np.inf)
    best_end = np.maximum.accumulate(means[:, ::-1], axis=1)[:, ::-1]
    return np.where(last >= first, best_end, np.inf).min(axis=0)


def _leftover(on_axes: Floats, off_axes: Floats, draws: Floats, measured: Bools) -> Floats:
    """Each gene's share of noise off the axes, from its few draws and from how it behaves in other studies.

    All arrays are genes x studies, and `draws` counts those behind each value of `off_axes`.
    """
    seen = draws > 0
    relative = np.where(seen, off_axes, 0) / ((off_axes * seen).sum(axis=0) / seen.sum(axis=0).clip(1)).clip(
        1e-9
    )
    others = seen.sum(axis=1, keepdims=True) - seen
    elsewhere = (relative.sum(axis=1, keepdims=True) - relative + (others == 0)) / others.clip(1)
    relative = (PRIOR_DRAWS * (1 + elsewhere) / 2 + draws * relative) / (PRIOR_DRAWS + draws)
    described = measured & seen.any(axis=1, keepdims=True)
    wanted = ((1 - np.minimum(on_axes, MOST_EXPLAINED)) * described).sum(axis=0)
    scaled = relative * wanted / (relative * described).sum(axis=0).clip(1e-9)
    return np.where(described, scaled.clip(1 - MOST_EXPLAINED), 1.0)
