"""Missing values filled from each gene's ten nearest genes (Troyanskaya et al. 2001).

Distance is the mean squared difference over the samples that both genes have. As in R's impute.knn,
neighbours are sought within blocks of similar genes, so the time grows linearly with the genes.
"""

import numpy as np

from samesign.runtime.arrays import Bools, Floats, Ints
from samesign.runtime.parallel import map_items

NEIGHBOURS = 10
BLOCK, MARGIN = 1500, 20


def impute(values: Floats) -> Floats:
    """The matrix (genes x samples) without NaN. Every gene must have some value."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    from samesign.merging.neighbours import fill_block  # only a study with gaps waits for numba

    result = np.where(missing, 0, values)
    np.copyto(result, (result.sum(axis=1) / (~missing).sum(axis=1))[:, None], where=missing)
    blocks = _blocks(result.astype(np.float32), np.arange(len(values)), missing.sum(axis=1) > 0)
    fills = map_items(fill_block, (values, result), blocks)
    for (genes, wanted), filled in zip(blocks, fills, strict=True):
        result[genes[wanted]] = filled
    return result


def _blocks(rows: np.ndarray, genes: Ints, wanted: Bools) -> list[tuple[Ints, Bools]]:
    """Halve the genes along their first principal component until each part is small enough.

    A part fills its `wanted` genes. It also has some from across each cut, as neighbours for those beside it.
    """
    if not wanted.any():
        return []
    if genes.size <= BLOCK:
        return [(genes, wanted)]
    centred = rows[genes]
    centred -= centred.mean(axis=0)
    score = centred.sum(axis=1)
    for _ in range(2):
        direction = score @ centred
        score = centred @ (direction / max(np.linalg.norm(direction), 1e-30))
    order, middle = np.argsort(score, kind="stable"), genes.size // 2
    blocks = []
    for half, size in ((order, middle), (order[::-1], genes.size - middle)):
        own, part = np.arange(size + MARGIN) < size, half[: size + MARGIN]
        blocks += _blocks(rows, genes[part], wanted[part] & own)
    return blocks
