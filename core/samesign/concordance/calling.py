"""Scores to false discovery rates and calls. Directions run along the first axis: UP, then DOWN."""

from itertools import product

import numpy as np

from samesign.concordance.fit import DOWN, UP
from samesign.runtime.arrays import Bools, Floats

LEAST_SCORE = 0.5  # a called gene must itself be more likely true than not, however good its list is


def list_fdr(score: Floats) -> Floats:
    """For each score, 1 − the mean of those at least as high (Lai et al. 2017, section 2.5)."""
    order = np.argsort(-score)
    ranked = score[order]
    running = np.cumsum(1 - ranked) / np.arange(1, score.size + 1)
    fdr = np.empty_like(score)
    fdr[order] = running[np.searchsorted(-ranked, -ranked, side="right") - 1]  # ties share their last value
    return fdr.clip(0, 1)


def fdr_by_direction(scores: Floats, apart: Bools | None = None) -> Floats:
    """The genes marked `apart` make lists of their own, so that the FDR holds for them and for the rest."""
    fdr = np.empty_like(scores)
    for side, genes in product((UP, DOWN), _lists(scores.shape[1], apart)):
        fdr[side, genes] = list_fdr(scores[side, genes])
    return fdr


def fdr_of_the_rest(scores: Floats, apart: Bools) -> Floats:
    """The FDRs of the genes that are not `apart`, for a curve. If there are none, it stands at 1."""
    return np.ones((2, 1)) if apart.all() else fdr_by_direction(scores[:, ~apart])


def called(scores: Floats, fdr: float, allowed: Bools | None = None, apart: Bools | None = None) -> Bools:
    """Which genes are called in each direction. Those marked `apart` make lists of their own.

    Keeping only the `allowed` ones may drop a list's surest genes, so what is left must be within `fdr` too.
    """
    calls = scores >= LEAST_SCORE
    for side, genes in product((UP, DOWN), _lists(scores.shape[1], apart)):
        likely = calls[side] & genes
        calls[side, likely] = list_fdr(scores[side, likely]) <= fdr
    return calls if allowed is None else called(np.where(calls & allowed, scores, 0.0), fdr, apart=apart)


def _lists(genes: int, apart: Bools | None) -> list[Bools]:
    return [np.ones(genes, bool)] if apart is None else [~apart, apart]


def call_names(calls: Bools) -> np.ndarray:
    return np.array(["none", "up", "down", "mixed"])[calls[UP] + 2 * calls[DOWN]]
