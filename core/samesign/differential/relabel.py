"""A study's labels shuffled, and its values made ready to be scored against any labelling."""

from collections.abc import Sequence

import numpy as np

from samesign.differential.design import ALIASED, Design, centred
from samesign.differential.linear import residuals
from samesign.runtime.arrays import Floats, Ints


def shuffled(group: Ints, design: Design, seeds: Sequence[int]) -> Ints:
    """seeds x samples: the groups shuffled, within each subject if the study is paired."""
    keys = np.array([np.random.default_rng(seed).random(len(group)) for seed in seeds]).reshape(
        -1, len(group)
    )
    if design.subjects is None:
        return group[np.argsort(keys, axis=1)]
    labels = np.empty(keys.shape, dtype=np.int64)
    labels[:, design.subjects.order] = group[np.argsort(design.subjects.of_sample + keys, axis=1)]
    return labels


def directions(labels: Ints, null: Design) -> tuple[Floats, Floats]:
    """What the null model leaves of each labelling: a unit vector, or 0 if nothing, and its length."""
    x = centred(labels.astype(np.float64), null.subjects)
    x -= x @ null.basis.T @ null.basis
    length = np.linalg.norm(x, axis=1, keepdims=True)
    return x / np.where(length > ALIASED, length, np.inf), length


def null_residuals(design: Design, values: Floats, weights: Floats | None) -> tuple[Floats, ...]:
    """samples x genes, and each gene's sum of squares."""
    left = residuals(design.without_tested(), values)
    seen = ~np.isnan(left)
    weight = left.shape[1] / np.maximum(seen.sum(axis=1), 1)  # as if no value were missing
    if weights is not None:
        weight /= (1 / weights).mean(axis=1, where=seen)
    left = np.where(seen, left, 0) * np.sqrt(weight)[:, None]
    return left.T, np.einsum("gs,gs->g", left, left)
