"""Gene scores to set scores and calls. Directions run along the first axis: UP, then DOWN."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samesign.concordance.calling import LEAST_SCORE, call_names, fdr_by_direction
from samesign.concordance.fit import DOWN, UP
from samesign.differential.multiple import benjamini_hochberg
from samesign.genesets.competitive import competitive_p, set_sums
from samesign.genesets.enrichment import enrichment_scores, leading_members
from samesign.runtime.arrays import Bools, Floats
from samesign.runtime.notes import InputError, Note
from samesign.studies.gene_sets import GeneSets

MOST_LEADING = 20
MEASURES = ("score", "fdr", "p", "q", "p_in_each")


@dataclass(frozen=True, eq=False)
class SetScores:
    """Each array is [UP or DOWN, set], and NaN for a set with too few members."""

    score: Floats  # Lai's CES
    fdr: Floats  # of the list by CES
    p: Floats  # competitive
    q: Floats  # its Benjamini-Hochberg value
    p_in_each: Floats  # against its moving so in fewer studies than are required

    def calls(self, fdr: float) -> Bools:
        """A set must stand out from other genes, and also move that way in each study required.

        CES alone is no FDR, since half of all random sets pass their expected count. The last test is
        adjusted over the sets that pass the others, so that sets of no interest do not hide the rest.
        """
        tested = np.where(self.enriched(fdr), self.p_in_each, np.nan)
        return np.array([benjamini_hochberg(p) <= fdr for p in tested])

    def enriched(self, fdr: float) -> Bools:
        return (self.fdr <= fdr) & (self.score >= LEAST_SCORE) & (self.q <= fdr)


def score_sets(scores: Floats, sets: GeneSets, min_size: int, p_in_each: Floats) -> SetScores:
    """`scores` is [UP or DOWN, gene]. A set's expected share of concordant members is their mean."""
    large = np.diff(sets.offsets) >= min_size
    if not large.any():
        cause = f"No gene set has {min_size} members among the {scores.shape[1]:,} genes that were scored."
        raise InputError(
            Note(cause, "Check the sets' identifiers, or lower --min-set-size.", field="gene_sets")
        )
    result = np.full((4, 2, large.size), np.nan)
    ces, fdr, p, q = result
    for side in (UP, DOWN):
        score = np.array(scores[side])
        ces[side, large] = enrichment_scores(score, sets.offsets, sets.members, score.mean())[large].clip(
            0, 1
        )
        p[side, large] = competitive_p(score, sets.offsets, sets.members)[large]
        q[side] = benjamini_hochberg(p[side])
    fdr[:, large] = fdr_by_direction(ces[:, large])
    return SetScores(ces, fdr, p, q, np.where(large, p_in_each, np.nan))


def set_table(
    scored: SetScores, sets: GeneSets, scores: Floats, z: pd.DataFrame, by_study: pd.DataFrame, fdr: float
) -> pd.DataFrame:
    """One row a set, best first. `z` is genes x studies, and `by_study` is from `sets_by_study`."""
    calls = scored.calls(fdr)
    table = pd.DataFrame(
        {"size": np.diff(sets.offsets), "call": call_names(calls)}, pd.Index(sets.names, name="set")
    )
    for name in MEASURES:
        table[f"{name}_up"], table[f"{name}_down"] = getattr(scored, name)
    table["listed"] = sets.listed
    for name, sign in (("positive_in_all", z > 0), ("negative_in_all", z < 0)):
        table[name] = set_sums(sign.all(axis=1).to_numpy(), sets.offsets, sets.members)
    falling = scored.p[DOWN] < scored.p[UP]
    genes, leading = z.index.to_numpy(), np.full(len(table), "", dtype=object)
    for side, rows in ((UP, np.flatnonzero(~falling)), (DOWN, np.flatnonzero(falling))):
        members = leading_members(scores[side], sets.offsets, sets.members, rows, MOST_LEADING)
        leading[rows] = [", ".join(genes[places].tolist()) for places in members]
    table["leading_genes"] = leading
    table[by_study.columns] = by_study.to_numpy()
    excess = np.array([set_sums(s - s.mean(), sets.offsets, sets.members) for s in scores]).max(axis=0)
    return table.iloc[
        np.lexsort((-excess / np.sqrt(table["size"] + 1), scored.p.min(axis=0), ~calls.any(axis=0)))
    ]


def stored_set_scores(table: pd.DataFrame) -> SetScores:
    """The scores in a table of sets. One of format 1 has no test in each study, and its calls stand."""
    table = table.reindex(
        columns=[f"{name}_{side}" for name in MEASURES for side in ("up", "down")], fill_value=0.0
    )
    return SetScores(*table.to_numpy(np.float64).T.reshape(len(MEASURES), 2, -1))
