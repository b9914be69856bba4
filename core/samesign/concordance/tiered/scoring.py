"""An on-off gene's posterior in one class and state, shared out by the number of studies that pass."""

from samesign.concordance.tiered.layout import BLOCK, Layout
from samesign.concordance.tiered.tables import (
    ABOVE,
    BELOW,
    MODE,
    OPPOSITE,
    POSTERIOR,
    SAME,
    SILENT,
    Room,
    Tables,
)
from samesign.concordance.tiered.tally import Tally, add_study
from samesign.runtime.arrays import Floats
from samesign.runtime.kernel import helper
from samesign.runtime.vector_math import normal_cdf

SO_FAR, AT_NODE, OVER_NODES = range(3)  # the distributions of the count that are being built up
NO_LAPSE, ONE_LAPSE = range(2)
PASSES, LAPSES_AND_PASSES, LAPSES_AND_FAILS = range(3)  # one study's chances


@helper
def fill_beyond_floor(layout: Layout, emission: Floats, floor: Floats, beyond: Floats, block: int) -> None:
    """For each active state and column, the posterior chance that the effect is larger than the floor."""
    for column in range(len(layout.study)):
        k, shift = layout.study[column], layout.shift[column]
        quiet = emission[BELOW, -2, k]
        for state in range(len(beyond)):
            tier, sign = state >> 1, 1.0 - 2.0 * (state & 1)
            mode = emission[MODE, tier, k]
            gain_below, gain_above = (
                1 - emission[BELOW, tier, k] / quiet,
                1 - emission[ABOVE, tier, k] / quiet,
            )
            sharp_below, sharp_above = (2 * quiet / gain_below) ** 0.5, (2 * quiet / gain_above) ** 0.5
            for g in range(BLOCK):
                gap = sign * (layout.z[block, k, g] - shift) - mode
                gain, sharp = (gain_below, sharp_below) if gap < 0 else (gain_above, sharp_above)
                margin = (mode + gain * gap - floor[k]) * sharp
                beyond[state, column, g] = normal_cdf(margin if gap == gap else 0.0)


@helper
def score_class(
    layout: Layout, tables: Tables, room: Room, tally: Tally, block: int, c: int, state: int, side: int
) -> None:
    """Given class, state and node the studies are independent, so the count grows one study at a time."""
    counts, share = room.counts, room.share[c, state]
    layers, seen = 2 if c == 0 else 1, 0
    for g in range(BLOCK):
        counts[SO_FAR, NO_LAPSE, 0, g], counts[SO_FAR, ONE_LAPSE, 0, g] = room.rows[POSTERIOR, g], 0.0
    for unit in range(len(layout.unit_edges) - 1):
        low, high = layout.unit_edges[unit], layout.unit_edges[unit + 1]
        before, at = seen, SO_FAR if high - low == 1 else AT_NODE
        for node in range(low, high):
            seen = before
            for layer in range(layers if at == AT_NODE else 0):
                for r in range(seen + 1):
                    for g in range(BLOCK):
                        counts[AT_NODE, layer, r, g] = counts[SO_FAR, layer, r, g] * share[node, g]
            for column in range(layout.node_edges[node], layout.node_edges[node + 1]):
                _fill_chances(layout, tables, room, block, c, state, side, column)
                _add_marginal(room, tally.passing[block, side, layout.study[column]], c, state, node)
                if c == 0:
                    add_study(counts[at, ONE_LAPSE], seen, room.chances[PASSES])
                    _add_lapse(counts[at], seen, room.chances)
                add_study(counts[at, NO_LAPSE], seen, room.chances[PASSES])
                seen += 1
            into = SO_FAR if node == high - 1 else OVER_NODES
            for layer in range(layers if at == AT_NODE else 0):
                for r in range(seen + 1):
                    for g in range(BLOCK):
                        earlier = counts[OVER_NODES, layer, r, g] if node > low else 0.0
                        counts[into, layer, r, g] = counts[AT_NODE, layer, r, g] + earlier
    for layer in range(layers):
        weight = tables.no_lapse if c == 0 and layer == NO_LAPSE else 1.0
        for r in range(seen):
            for g in range(BLOCK):
                tally.exactly[block, side, r, g] += weight * counts[SO_FAR, layer, r + 1, g]


@helper
def _add_lapse(counts: Floats, seen: int, chances: Floats) -> None:
    for r in range(seen + 1):
        none, here, above = counts[NO_LAPSE, r], counts[ONE_LAPSE, r], counts[ONE_LAPSE, r + 1]
        for g in range(BLOCK):
            here[g] += none[g] * chances[LAPSES_AND_FAILS, g]
            above[g] += none[g] * chances[LAPSES_AND_PASSES, g]


@helper
def _fill_chances(
    layout: Layout, tables: Tables, room: Room, block: int, c: int, state: int, side: int, column: int
) -> None:
    """The chance that this column passes, and for the consistent class the odds of its lapsing."""
    k, density, chances = layout.study[column], room.density, room.chances
    same, silent, opposite = (
        tables.pattern[c, k, SAME],
        tables.pattern[c, k, SILENT],
        tables.pattern[c, k, OPPOSITE],
    )
    lapses_silent, lapses_opposite = tables.lapse[k, SILENT], tables.lapse[k, OPPOSITE]
    way = (state & ~1) | side
    toward, lapses_toward = (same, 0.0) if way == state else (opposite, lapses_opposite)
    along, quiet, against = (
        density[state, column],
        density[len(density) - 2, column],
        density[state ^ 1, column],
    )
    for g in range(BLOCK):
        measured = layout.z[block, k, g] == layout.z[block, k, g]
        either = same * along[g] + silent * quiet[g] + opposite * against[g]
        beyond = density[way, column, g] * room.beyond[way, column, g] / either
        lapses = (lapses_silent * quiet[g] + lapses_opposite * against[g]) / either
        lapses_and_passes = lapses_toward * beyond if measured else lapses
        chances[PASSES, g] = toward * beyond if measured else 1.0
        chances[LAPSES_AND_PASSES, g] = lapses_and_passes
        chances[LAPSES_AND_FAILS, g] = lapses - lapses_and_passes


@helper
def _add_marginal(room: Room, passing: Floats, c: int, state: int, node: int) -> None:
    """Add to the posterior that this one study passes."""
    chances = room.chances
    for g in range(BLOCK):
        lapses = chances[LAPSES_AND_PASSES, g] + chances[LAPSES_AND_FAILS, g]
        consistent = chances[PASSES, g] * (room.factor[state, g] - lapses) + chances[LAPSES_AND_PASSES, g]
        here = room.rows[POSTERIOR, g] * room.share[c, state, node, g]
        passing[g] += here * (consistent if c == 0 else chances[PASSES, g])
