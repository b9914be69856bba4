"""The arrays that the kernel reads, works in and fills.

A *state* is 2 * tier + (1 if down), so `state ^ 1` is its mirror image. Two more states follow the tiers':
silence, and the outliers among the silent. Class 0 is the consistent class, and the last class is the null.
"""

from typing import NamedTuple

import numpy as np

from samesign.concordance.tiered.layout import BLOCK, Layout, aligned
from samesign.runtime.arrays import Floats

SAME, SILENT, OPPOSITE = range(3)
MODE, BELOW, ABOVE, LOG_HEIGHT = range(4)  # of an emission; BELOW and ABOVE are 1 / (2 variance)
COUNT, GAP_BELOW, GAP_ABOVE, SQUARE_BELOW, SQUARE_ABOVE = range(5)  # moments about the mode
INVERSE, POSTERIOR, SPARE = range(3)  # rows of work space


class Tables(NamedTuple):
    """The model."""

    emission: Floats  # [MODE..., tier, study]; silence and outliers are the last two tiers
    weight: Floats  # [class, state]
    pattern: Floats  # [class, study, SAME...]; all SAME in class 0
    lapse: Floats  # [study, SAME...]: in class 0, that this study alone is SILENT, or alone OPPOSITE
    no_lapse: float


class Counts(NamedTuple):
    """Expected counts, shaped as the tables that they estimate."""

    moments: Floats  # [COUNT..., tier, study]
    weight: Floats
    pattern: Floats  # in class 0, the lapses


class Room(NamedTuple):
    """Work space for one block. Genes are the last axis."""

    density: Floats  # [state, column]; that of silence includes the outliers'
    mass: Floats  # [state, column]: posterior
    joint: Floats  # [class, state]: with the gene's z-scores; in class 0, before `factor`
    share: Floats  # [class, state, node]: the node's share of its unit's sum
    odds: Floats  # [state, node]: of a lapse in the node's columns
    factor: Floats  # [state]: what lapses multiply class 0's joint by
    rows: Floats  # [INVERSE...]
    beyond: Floats  # [active state, column]: the chance that the effect is larger than the floor
    chances: Floats  # [3]: of one study's passing and lapsing
    counts: Floats  # [3, lapses, r]: distributions of the number of studies that pass


def make_room(layout: Layout, tables: Tables) -> Room:
    classes, states = tables.weight.shape
    columns, nodes = len(layout.study), len(layout.node_weight)

    def filled(value: float, *shape: int) -> Floats:
        return aligned(np.broadcast_to(value, (*shape, BLOCK)))

    return Room(
        density=filled(0.0, states + 2, columns),
        mass=filled(0.0, states + 2, columns),
        joint=filled(0.0, classes, states),
        share=filled(1.0, classes, states, nodes),
        odds=filled(0.0, states, nodes),
        factor=filled(0.0, states),
        rows=filled(0.0, 3),
        beyond=filled(0.0, states, columns),
        chances=filled(0.0, 3),
        counts=filled(0.0, 3, 2, len(tables.lapse) + 1),
    )


def no_counts(tables: Tables) -> Counts:
    return Counts(
        *map(np.zeros, [(5, *tables.emission.shape[1:]), tables.weight.shape, tables.pattern.shape])
    )
