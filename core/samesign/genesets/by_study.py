"""Whether a set moves within each study alone. Members that move together by chance count for less."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from samesign.concordance.borrowed import borrow_noise
from samesign.concordance.evidence import Evidence
from samesign.concordance.tiered.null import null_centres, surely_shifted
from samesign.differential.residuals import MOST_DRAWS
from samesign.differential.rotations import Z_LIMIT, rotatable
from samesign.differential.tails import z_from_t
from samesign.runtime.arrays import Bools, Floats
from samesign.studies.gene_sets import GeneSets
from samesign.studies.origin import independent_of

TABLE_CORRELATION = 0.4  # taken to hold between a set's members, where no study has samples to measure it
LEAST_BORROWED_CORRELATION = 0.05  # a set may hang together more in the table's samples than in the lenders'
LEAST_WEIGHT = 0.01  # of a member that does not move in the other studies


class _Study(NamedTuple):
    statistics: Floats  # [gene]; 0 where not measured
    draws: np.ndarray | None  # [gene, draw]: of its own noise, or borrowed
    assumed_correlation: Floats | None  # [set]: between members; None if the draws are the study's own
    shift: float  # of all its genes


def sets_by_study(evidence: Evidence, z: pd.DataFrame, counted: Bools, sets: GeneSets) -> pd.DataFrame:
    """Each set's `z_in_STUDY`, `p_up_in_STUDY` and `p_down_in_STUDY`; NaN where no member was measured.

    The z-score tests the members' summed statistics, as fry does (Wu et al. 2010). For a p-value, each member
    is weighted by how far it moves that way in the other `counted` studies. Those weights owe nothing to
    this study's noise, so the test stays exact. A set whose z-score leans the other way has a p-value of 1.
    """
    values = z.to_numpy().clip(-Z_LIMIT, Z_LIMIT)
    seen, filled, shifts = ~np.isnan(values), np.nan_to_num(values), surely_shifted(null_centres(values))
    members = sparse.csr_array(
        (np.ones(len(sets.members)), sets.members, sets.offsets), (len(sets.names), len(z))
    )
    sampled = all(study.residuals for study in evidence.studies)
    borrowed = None if sampled else borrow_noise(evidence, z.index)
    columns: dict[str, dict[str, Floats]] = {"z": {}, "p_up": {}, "p_down": {}}
    for place, name in enumerate(z.columns):
        if residuals := evidence.studies[place].residuals_on(z.index, MOST_DRAWS):
            rows = rotatable(residuals)
            study = _Study(rows[0], rows[1:].T, None, shifts[place])
        else:
            least = TABLE_CORRELATION if borrowed is None else LEAST_BORROWED_CORRELATION
            assumed = np.maximum(_correlation_if_silent(members, filled[:, place], seen[:, place]), least)
            study = _Study(
                filled[:, place], None if borrowed is None else borrowed.draws.T, assumed, shifts[place]
            )
        others = counted & independent_of(place, len(counted), evidence.shared_controls)
        elsewhere = filled[:, others].sum(axis=1) / seen[:, others].sum(axis=1).clip(1)
        columns["z"][name] = _set_z(members, seen[:, place] * 1.0, study._replace(shift=0.0))
        whole = _set_z(members, seen[:, place] * 1.0, study)
        for side, sign in (("p_up", 1), ("p_down", -1)):
            weighted = _set_z(members, seen[:, place] * np.maximum(sign * elsewhere, LEAST_WEIGHT), study)
            columns[side][name] = np.where(sign * whole <= 0, 1.0, special.ndtr(-sign * weighted))
    flat = {f"{kind}_in_{name}": column for kind, each in columns.items() for name, column in each.items()}
    return pd.DataFrame(flat, pd.Index(sets.names, name="set"))


def _correlation_if_silent(members: sparse.csr_array, z: Floats, seen: Bools) -> Floats:
    """If a set does not move, its members' z-scores scatter about their mean by 1 less their correlation."""
    size, total, squares = members @ seen, members @ z, members @ z**2
    return 1 - (squares - total**2 / size.clip(1)) / (size - 1).clip(1)


def _set_z(members: sparse.csr_array, weights: Floats, study: _Study) -> Floats:
    """Each set's weighted sum of statistics, as a z-score against its noise."""
    size, total = members @ weights, members @ (weights * study.statistics)
    variance, df = np.zeros(len(size)), np.inf
    if study.draws is not None:
        variance, df = (
            np.mean((members @ (weights[:, None] * study.draws)) ** 2, axis=1),
            study.draws.shape[1],
        )
    if study.assumed_correlation is not None:
        alone = members @ weights**2
        variance = np.maximum(variance, alone + study.assumed_correlation * (size**2 - alone))
    # A shift of all genes may explain a set's movement away, but never create it.
    total = np.sign(total) * np.clip(abs(total) - np.sign(total) * size * study.shift, 0, abs(total))
    return np.where(size > 0, z_from_t(total / np.sqrt(variance.clip(1e-300)), df), np.nan)


def p_in_each(by_study: pd.DataFrame, counted: Bools, required: int) -> Floats:
    """[UP or DOWN, set]: the p-value against a set's moving that way in fewer than `required` studies.

    This is Benjamini and Heller's (2008) partial conjunction, doubled for the two directions. It is never
    below the p-value of the set's summed z-scores in the deciding studies, so that a set which is half up and
    half down is not called by its luck. Only the `counted` studies can confirm a set. A table of format 1
    has no study's column, and its calls stand.
    """
    if by_study.columns.empty or required > counted.sum():
        return np.full((2, len(by_study)), 0.0 if by_study.columns.empty else 1.0)
    z, *p = (by_study.filter(regex=f"^{kind}_in_").to_numpy()[:, counted] for kind in ("z", "p_up", "p_down"))
    deciding = np.sort(np.nan_to_num(p, nan=1.0), axis=2)[:, :, required - 1] * (counted.sum() - required + 1)
    summed = np.sort(np.nan_to_num([-z, z]), axis=2)[:, :, :required].sum(axis=2)
    return np.minimum(2 * np.maximum(deciding, special.ndtr(summed / np.sqrt(required))), 1)
