"""The z-scores as the kernel reads them, with the noise of shared control groups laid out for quadrature.

Given the noise u of their control group, comparisons against it are independent, each shifted by its loading
times u. So a *unit* of such studies is a weighted sum over *nodes* (values of u), and each node has one
*column* a study. All other studies make up one unit with a single node.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samesign.runtime.arrays import Floats, Ints
from samesign.studies.origin import SharedControl

BLOCK = 256  # genes; every innermost loop runs over a block, and so compiles to vector instructions
PIECE = 8 * BLOCK
REACH = 4.5  # of the nodes, in standard deviations of u
STRIDE = 1.5  # between nodes, in posterior standard deviations of u: the trapezoid rule then errs by 0.03%
TOP_LOADING = 0.98  # the number of nodes grows without bound as a loading nears 1


class Layout(NamedTuple):
    z: Floats  # [block, study, gene of the block]; NaN is unmeasured, and pads the last block
    genes: int
    shared_variance: Floats  # [study]: the part of the noise that u explains
    unit_edges: Ints  # unit i has the nodes unit_edges[i]:unit_edges[i + 1]
    node_edges: Ints  # node i has the columns node_edges[i]:node_edges[i + 1]
    node_weight: Floats
    study: Ints  # [column]
    shift: Floats  # [column]


def lay_out(z: Floats, shared_controls: Sequence[SharedControl] = ()) -> Layout:
    """Arrange z, which is genes x studies."""
    loading = np.zeros(z.shape[1])
    for control in shared_controls:
        loading[list(control.studies)] = np.clip(control.loadings, -TOP_LOADING, TOP_LOADING)
    units = [sorted(control.studies) for control in shared_controls]
    alone = sorted(set(range(z.shape[1])).difference(*units))
    unit_edges, node_edges, weights, study, shift = [0], [0], [], [], []
    for members in sorted(filter(None, [alone, *units])):
        for noise, weight in zip(*_nodes(loading[members]), strict=True):
            study += members
            shift += list(noise * loading[members])
            weights.append(weight)
            node_edges.append(len(study))
        unit_edges.append(len(weights))
    return Layout(
        in_blocks(z, np.nan),
        len(z),
        loading**2,
        np.array(unit_edges, dtype=np.int64),
        np.array(node_edges, dtype=np.int64),
        np.array(weights),
        np.array(study, dtype=np.int64),
        np.array(shift),
    )


def pieces(genes: int) -> list[slice]:
    """The genes in runs of whole blocks, so that no step needs much work space."""
    return [slice(start, start + PIECE) for start in range(0, genes, PIECE)]


def in_blocks(values: Floats, padding: float) -> Floats:
    """[gene, column] -> [block, column, gene of the block]."""
    padded = np.concatenate([values, np.full((-len(values) % BLOCK, values.shape[1]), padding)])
    return aligned(padded.reshape(-1, BLOCK, values.shape[1]).transpose(0, 2, 1))


def _nodes(loading: Floats) -> tuple[Floats, Floats]:
    """Values of u and their weights, as close together as these studies can tell apart."""
    if not loading.any():
        return np.zeros(1), np.ones(1)
    stride = STRIDE / np.sqrt(1 + np.sum(loading**2 / (1 - loading**2)))
    steps = np.ceil(REACH / stride)
    noise = stride * np.arange(-steps, steps + 1)
    weight = np.exp(-0.5 * noise**2)
    return noise, weight / weight.sum()


def aligned(values: Floats) -> Floats:
    """A copy that starts on a cache line, because vector loads that straddle two take twice as long."""
    buffer = np.empty(values.size + 8)
    start = -buffer.ctypes.data % 64 // 8
    copy = buffer[start : start + values.size].reshape(values.shape)
    copy[...] = values
    return copy
