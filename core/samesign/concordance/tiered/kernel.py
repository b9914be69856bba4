"""One pass of the on-off model over the genes: the likelihood, and the expected counts or the scores."""

import numpy as np

from samesign.concordance.tiered.counting import add_moments, count_consistent, count_motif
from samesign.concordance.tiered.layout import BLOCK, Layout
from samesign.concordance.tiered.likelihood import TINY, fill_densities, fill_joint, fill_lapses
from samesign.concordance.tiered.scoring import fill_beyond_floor, score_class
from samesign.concordance.tiered.tables import INVERSE, POSTERIOR, Counts, Room, Tables, make_room, no_counts
from samesign.concordance.tiered.tally import Tally, no_tally
from samesign.runtime.arrays import Floats
from samesign.runtime.kernel import kernel

# A class and state is passed over where its posterior in a whole block is less than this many genes.
LEAST_COUNTED, LEAST_SCORED = 1e-4, 1e-6


def expected_counts(layout: Layout, tables: Tables, room: Room) -> tuple[float, Counts]:
    """The E-step: the log of the product of the genes' densities, and the counts."""
    blocks, studies, _ = layout.z.shape
    counts, total = no_counts(tables), np.full((blocks, BLOCK), TINY)
    _sweep(layout, tables, room, np.zeros(studies), total, counts, no_tally(0, studies), 0.0)
    return float(np.log(total.ravel()[: layout.genes]).sum()), counts


def add_scores(layout: Layout, tables: Tables, floor: Floats, tally: Tally, weight: float) -> None:
    """Add `weight` times the posterior to the tally. `floor` is each study's least effect that counts."""
    total = np.full((len(layout.z), BLOCK), TINY)
    _sweep(layout, tables, make_room(layout, tables), floor, total, no_counts(tables), tally, weight)


@kernel
def _sweep(
    layout: Layout,
    tables: Tables,
    room: Room,
    floor: Floats,
    total: Floats,
    counts: Counts,
    tally: Tally,
    weight: float,
) -> None:
    """Add to `total`, and to `tally` or, if that is empty, to `counts`. One kernel compiles sooner."""
    classes, states = tables.weight.shape
    joint, factor, rows = room.joint, room.factor, room.rows
    scoring = len(tally.exactly) > 0
    for block in range(len(total)):
        fill_densities(layout, tables.emission, room.density, block)
        if scoring:
            fill_beyond_floor(layout, tables.emission, floor, room.beyond, block)
        for state in range(states):
            for c in range(classes if state == 0 else classes - 1):  # the null needs only one state
                fill_joint(layout, tables, room, c, state)
                if c == 0:
                    fill_lapses(layout, tables, room, state)
                for g in range(BLOCK):
                    total[block, g] += joint[c, state, g] * (factor[state, g] if c == 0 else 1.0)
        for g in range(BLOCK):
            share = weight if scoring else 1.0
            rows[INVERSE, g] = share / total[block, g] if block * BLOCK + g < layout.genes else 0.0
        for state in range(states):
            for c in range(classes if state == 0 else classes - 1):
                mass = 0.0
                for g in range(BLOCK):
                    rows[POSTERIOR, g] = joint[c, state, g] * rows[INVERSE, g]
                    mass += rows[POSTERIOR, g] * (factor[state, g] if c == 0 else 1.0)
                counts.weight[c, state] += mass
                if mass < (LEAST_SCORED if scoring else LEAST_COUNTED):
                    continue
                if scoring:
                    for side in range(2 if c < classes - 1 else 0):  # in the null class no study passes
                        score_class(layout, tables, room, tally, block, c, state, side)
                elif c == 0:
                    count_consistent(layout, tables.lapse, room, counts.pattern, state)
                else:
                    count_motif(layout, tables.pattern, room, counts.pattern, c, state)
        if not scoring:
            add_moments(layout, tables.emission, room, counts.moments, block)
