"""One study against the consensus of the others, and against chance.

Co-expressed genes move together by chance, so a study with meaningless labels can correlate well with the
rest. It is therefore compared with rotations of its own samples, or of those that it borrows.
"""

from typing import NamedTuple

import numpy as np

from samesign.concordance.borrowed import Borrowed, independent_draws
from samesign.concordance.evidence import Evidence
from samesign.concordance.selection import correlations
from samesign.differential.residuals import Residuals
from samesign.differential.rotations import (
    SIGNAL_ROTATIONS,
    own_signal,
    p_of_first,
    rotatable,
    rotations,
    top_sizes,
)
from samesign.runtime.arrays import Bools, Floats, Ints
from samesign.studies.origin import independent_of

AGREEMENT_LEVEL = 0.04  # two-sided, so 2% of noise studies pass on the side that counts
SIGNAL_LEVEL = 0.005
AGREEMENT_ROTATIONS = 1999
SMALL_DF = 10  # with no more, a study's own samples say too little of its noise, and the other studies help

# Real samples come in clusters, and a few of them split along one by chance too often for the test of signal
# to stand alone. A study with so few degrees of freedom needs the product of its two p-values to be small.
TINY_DF, PRODUCT_LEVEL = 4, 0.004

WEAK_Z = 2.0  # a study is weak below this mean z on the others' strongest genes
OWN_TOP_Z = 4.0  # unless its own ten strongest genes reach this
QUIET_GENES = 50  # imagined at zero, when a study's shift is taken from the genes that are quiet elsewhere
TABLE_DF = 200.0  # so many that a table's z-scores are rotated nearly as they are


class Studies(NamedTuple):
    evidence: Evidence
    rows: Ints  # of the evidence
    z: Floats  # 0 where not measured
    seen: Bools
    between: Floats
    spreads: Floats  # [one, another]: the other's standard deviation on the genes of the one, at least 1
    borrowed: Borrowed | None


class Findings(NamedTuple):
    correlation: float  # with the other studies' consensus
    corrected: float  # the same, if neither had noise
    top_z: float  # the mean z on the consensus's strongest genes, positive where the signs agree
    p_agreement: float
    p_signal: float
    rotations: int  # of its own samples
    chance: str  # what it was compared with, in words
    linked: bool
    has_signal: bool
    strong: bool
    tiny: bool


def leading(correlation: Floats) -> Floats:
    """The studies' weights in their first principal component."""
    vector = np.linalg.eigh(correlation + 1e-9 + np.diag(1 - np.diag(correlation)))[1][:, -1]
    return vector if vector.sum() >= 0 else -vector


def reliability(variance: float) -> float:
    """The share of the variance of z-scores that is not noise."""
    return max(1 - 1 / max(variance, 1), 0.05)


def examine(shared: Studies, study: int) -> Findings:
    """Test one study against the others' consensus, turned to the side on which the study leans."""
    evidence, _, z, measured, between, spreads, _ = shared
    others, seen = np.arange(z.shape[1]) != study, measured[:, study]
    own, scores = z[seen, study], evidence.studies[study]

    # The weights come from the other studies alone, or the rotations would be no fair comparison.
    weights = leading(between[others][:, others]) / spreads[study, others]
    consensus = (z @ np.insert(weights, study, 0))[seen] / np.linalg.norm(weights)
    consensus *= 1 if weights @ between[others, study] >= 0 else -1
    rank = np.empty(own.size, np.int64)
    rank[np.argsort(-np.abs(consensus), kind="stable")] = np.arange(own.size)
    quiet = (np.abs(consensus) < 1) / (np.count_nonzero(np.abs(consensus) < 1) + QUIET_GENES)

    residuals, chance = _noise(shared, study)
    p_agreement = _p_agreement(shared, study, residuals, consensus, rank, quiet)
    p_signal = (scores.own_signal or own_signal(residuals)).p
    tiny = (len(residuals.draws) if scores.residuals else len(scores.origin.samples) - 2) in range(
        TINY_DF + 1
    )
    has_signal = p_signal * p_agreement <= PRODUCT_LEVEL if tiny else p_signal <= SIGNAL_LEVEL
    if any(study in block.studies for block in evidence.shared_controls):  # it agrees by construction
        has_signal = p_signal <= (AGREEMENT_LEVEL if tiny else SIGNAL_LEVEL)
        linked = has_signal and p_agreement <= AGREEMENT_LEVEL
    else:
        linked = p_agreement <= AGREEMENT_LEVEL

    correlation = correlations(np.column_stack([own, consensus]))[0, 1]
    centred = own - own @ quiet
    top_z = (centred * np.sign(consensus))[rank < np.clip(own.size // 100, 10, 100)].mean()
    own_top = np.sort(np.abs(centred))[-10:].mean()  # an unrelated partner must not make a study look weak
    return Findings(
        correlation=correlation,
        corrected=correlation / np.sqrt(reliability(own.var()) * reliability(consensus.var())),
        top_z=top_z,
        p_agreement=p_agreement,
        p_signal=p_signal,
        rotations=SIGNAL_ROTATIONS if scores.own_signal or scores.residuals else 0,
        chance=chance,
        linked=linked,
        has_signal=has_signal,
        strong=top_z >= WEAK_Z or (has_signal and own_top >= OWN_TOP_Z),
        tiny=tiny,
    )


def _noise(shared: Studies, study: int) -> tuple[Residuals, str]:
    """The study's statistics and draws of its noise, on the genes that it measured; and their source."""
    seen = shared.seen[:, study]
    if own := shared.evidence.studies[study].residuals:
        return own.take(shared.evidence.places[study][shared.rows[seen]]), "rotations of its own samples"
    if shared.borrowed is None:
        draws, source = independent_draws(seen.sum()), "random z-scores"
    else:
        draws, source = shared.borrowed.draws[:, seen], "rotations of the other studies' samples"
    unknown = np.zeros(seen.sum())
    return Residuals(draws, shared.z[seen, study], unknown + TABLE_DF, unknown, unknown, unknown), source


def _p_agreement(
    shared: Studies, study: int, residuals: Residuals, consensus: Floats, rank: Ints, quiet: Floats
) -> float:
    """How often a rotation of the study lies as far along the consensus, either way, as the study does.

    The test takes the best of the consensus's top 10, 40, 160, ... and all genes.
    """
    scores, seen = shared.evidence.studies[study], shared.seen[:, study]
    tops = top_sizes(len(rank))
    directions, elsewhere = (rank[:, None] < tops) * consensus[:, None], np.empty((0, len(tops)))
    if scores.residuals and shared.borrowed and len(residuals.draws) <= SMALL_DF:
        others = independent_of(study, len(shared.between), shared.evidence.shared_controls)
        if (lent := others[shared.borrowed.lenders]).any():
            directions, elsewhere = _off_axes(directions, shared.borrowed.draws[lent][:, seen])
    directions -= np.outer(quiet, directions.sum(axis=0))  # a shift of every gene is no agreement
    along = np.vstack([rotatable(residuals) @ directions.astype(np.float32), elsewhere])
    if shared.borrowed is None:  # nothing shows which genes move together, but its file may say how many do
        known = scores.own_signal.chance_correlation if scores.own_signal else 0.0
        along[1:] *= np.maximum(np.sqrt(1 + tops * known**2), residuals.t.std())
    return p_of_first(np.abs(rotations(AGREEMENT_ROTATIONS, len(along)) @ along))


def _off_axes(directions: Floats, draws: np.ndarray) -> tuple[Floats, Floats]:
    """Turn each column away from the directions in which the other studies' samples vary most.

    Chance agrees far less easily there, so that a small study can show that it does. Also return the
    spread of those studies along the result, each draw held out in turn, to count as one more draw.
    """
    inverse = np.linalg.inv((draws @ draws.T).astype(np.float64) + draws.shape[1] * np.eye(len(draws)))
    weights = inverse @ (draws @ directions)
    held_out = weights / np.diag(inverse)[:, None]
    return directions - draws.T @ weights, np.sqrt(np.mean(held_out**2, axis=0, keepdims=True))
