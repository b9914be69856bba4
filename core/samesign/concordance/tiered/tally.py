"""How many studies pass, gathered over every account of a gene, and the scores that follow from it.

A study passes on a side if its true effect is beyond the floor there. One that did not measure the gene
passes on both sides, and is taken off the count at the end.
"""

from typing import NamedTuple

import numpy as np

from samesign.concordance.tiered.layout import BLOCK
from samesign.runtime.arrays import Bools, Floats
from samesign.runtime.kernel import helper


class Tally(NamedTuple):
    """Posterior probabilities, as [block, UP or DOWN, place, gene of the block]."""

    exactly: Floats  # that exactly place + 1 studies pass
    passing: Floats  # that the study in this place passes

    def of(self, piece: slice) -> "Tally":
        """A view of the genes in this run of whole blocks."""
        blocks = slice(piece.start // BLOCK, piece.stop // BLOCK)
        return Tally(self.exactly[blocks], self.passing[blocks])


def no_tally(blocks: int, studies: int) -> Tally:
    return Tally(*(np.zeros((blocks, 2, studies, BLOCK)) for _ in Tally._fields))


@helper
def add_study(counts: Floats, seen: int, passes: Floats) -> None:
    """Extend `counts[r, gene]`, the chance that r of the studies `seen` pass, by one more study."""
    for g in range(BLOCK):
        counts[seen + 1, g] = 0.0
    for r in range(seen, -1, -1):
        here, above = counts[r], counts[r + 1]
        for g in range(BLOCK):
            moved = here[g] * passes[g]
            above[g] += moved
            here[g] -= moved


def scores_from(tally: Tally, unmeasured: Bools) -> tuple[Floats, Floats]:
    """Return the posterior that at least R studies pass, as [side, R - 1, gene], and that all pass but for
    one given study, as [side, study, gene].

    `unmeasured` is studies x genes. Where fewer than R studies measured a gene, all of those must pass.
    """
    studies, genes = unmeasured.shape
    scores, without_each = np.empty((2, studies, genes)), np.empty((2, studies, genes))
    needed = np.minimum(np.arange(studies)[:, None] + unmeasured.sum(axis=0), studies - 1)
    for side in range(2):
        exactly, passing = (
            part[:, side].transpose(1, 0, 2).reshape(studies, -1)[:, :genes] for part in tally
        )
        at_least = np.cumsum(exactly[::-1], axis=0)[::-1].clip(0, 1)
        scores[side] = np.take_along_axis(at_least, needed, axis=0)
        # Where one study alone fails, each takes the blame in proportion to its own odds of failing.
        blame = np.where(unmeasured, 0.0, 1 / passing.clip(1e-12, 1 - 1e-12) - 1)
        without_each[side] = (at_least[-1] + exactly[-2] * blame / blame.sum(axis=0)).clip(0, 1)
    return scores, without_each
