"""The table of genes: scores, calls and effects, for any threshold, from one fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from samesign.concordance.calling import call_names, called, fdr_by_direction
from samesign.concordance.evidence import Evidence
from samesign.concordance.fit import DOWN, UP
from samesign.differential.pooling import pool
from samesign.runtime.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class GeneScores:
    z: pd.DataFrame  # scored genes x studies
    scores: Floats  # [UP or DOWN, R - 1, gene]
    effects: pd.DataFrame  # the pooled effect, its interval, and each study's
    infers_unmeasured: bool = False  # as the scores of a run folder of format 1 do

    def partly_measured(self, min_studies: int) -> Bools:
        """The genes that fewer studies measured. They are judged on those, and counted apart."""
        return (self._measured_in < min_studies) & (not self.infers_unmeasured)

    def calls(self, fdr: float, min_effect: float = 0.0) -> Bools:
        """[UP or DOWN, R - 1, gene]."""
        effect = self.effects["effect"].to_numpy()
        allowed = np.stack([effect, -effect]) >= min_effect if min_effect else None
        each = (
            called(self.scores[:, r], fdr, allowed, self.partly_measured(r + 1))
            for r in range(self.z.shape[1])
        )
        return np.stack(list(each), axis=1)

    def counts(self, fdr: float, min_effect: float = 0.0) -> pd.DataFrame:
        """The genes called for every number of studies, the strictest first."""
        calls, required = (
            self.calls(fdr, min_effect),
            pd.RangeIndex(1, self.z.shape[1] + 1, name="min_studies"),
        )
        apart = np.array([self.partly_measured(r) for r in required])
        (up, down), (more_up, more_down) = ((calls & genes).sum(axis=2) for genes in (~apart, apart))
        columns = {"up": up, "down": down, "up_where_measured": more_up, "down_where_measured": more_down}
        return pd.DataFrame(columns, required).iloc[::-1]

    def called_without(self, without_each: Floats, fdr: float) -> list[int]:
        """For each study, how many of the genes that every study measured are called in all the others.

        `without_each` is [study, UP or DOWN, gene].
        """
        whole = self._measured_in == self.z.shape[1]
        return [int(called(scores[:, whole], fdr).sum()) for scores in without_each]

    def table(self, fdr: float, min_studies: int, min_effect: float = 0.0) -> pd.DataFrame:
        """One row a gene, best first."""
        table, order = self.ranked(fdr, min_studies, min_effect)
        return table.iloc[order]

    def ranked(self, fdr: float, min_studies: int, min_effect: float = 0.0) -> tuple[pd.DataFrame, Ints]:
        """One row a gene in the order of `z`, and the order that puts the best first."""
        every_call = self.calls(fdr, min_effect)
        calls = every_call[:, min_studies - 1]
        if min_studies not in self._by_required:
            self._by_required[min_studies] = self._at_any_fdr(min_studies)
        fixed, order = self._by_required[min_studies]
        required = np.arange(1, self.z.shape[1] + 1, dtype=np.uint8)[:, None]
        replicated = (every_call.any(axis=0) * required).max(axis=0).astype(np.int64)
        if not self.infers_unmeasured:
            replicated = np.minimum(replicated, self._measured_in)
        columns = {"call": call_names(calls), **fixed, "replicated_in": replicated}
        parts = [pd.DataFrame(columns, self.z.index), self.effects, self.z.add_prefix("z_in_")]
        place = np.where(calls[UP] | calls[DOWN], self.partly_measured(min_studies), 2).astype(np.int8)
        return pd.concat(parts, axis=1), order[np.argsort(place[order], kind="stable")]

    @cached_property
    def _measured_in(self) -> Ints:
        return self.z.count(axis=1).to_numpy()

    @cached_property
    def _by_required(self) -> dict[int, tuple[dict[str, np.ndarray], Ints]]:
        """Kept so that a moving threshold repeats none of the sorting."""
        return {}

    def _at_any_fdr(self, min_studies: int) -> tuple[dict[str, np.ndarray], Ints]:
        """The columns that no FDR changes, and the genes from the highest score to the lowest."""
        scores = self.scores[:, min_studies - 1]
        z, fdrs = self.z.to_numpy(), fdr_by_direction(scores, self.partly_measured(min_studies))
        rising = np.where(scores[UP] == scores[DOWN], self._leaning >= 0, scores[UP] > scores[DOWN])
        columns = {
            "score_up": scores[UP],
            "score_down": scores[DOWN],
            "fdr_up": fdrs[UP],
            "fdr_down": fdrs[DOWN],
            "measured_in": self._measured_in,
            "same_sign_in": np.where(rising[:, None], z > 0, z < 0).sum(axis=1),
        }
        strength = np.abs(np.nansum(z, axis=1))
        return columns, np.lexsort((-strength, -np.abs(self._leaning), -scores.max(axis=0)))

    @cached_property
    def _leaning(self) -> Floats:
        """The expected number of studies up, less those down. It ranks genes whose scores tie."""
        return (self.scores[UP] - self.scores[DOWN]).sum(axis=0)


def effect_columns(evidence: Evidence, genes: pd.Index, counted: Bools) -> pd.DataFrame:
    """Each study's effect, after the random-effects mean of the `counted` studies and its 95% interval."""
    effect, se = (table.loc[genes] for table in evidence.comparable_effects())
    counted = counted if counted.any() else ~counted
    df = np.nan_to_num(evidence.wide("df").loc[genes].to_numpy(), nan=np.inf, posinf=np.inf)
    se *= 1 + 1.21 / df + 1.44 / df**2  # t's 97.5% point over the normal's, for the errors of small studies
    pooled = pool(effect.to_numpy()[:, counted], se.to_numpy()[:, counted])
    half = (pooled.high - pooled.low) / 2 * np.sqrt(_design_effect(evidence, counted))
    columns = {
        "effect": pooled.effect,
        "effect_low": pooled.effect - half,
        "effect_high": pooled.effect + half,
    }
    return pd.concat([pd.DataFrame(columns, genes), effect.add_prefix("effect_in_")], axis=1)


def _design_effect(evidence: Evidence, counted: Bools) -> float:
    """How many times shared controls raise the variance of the studies' mean."""
    cross = 0.0
    for block in evidence.shared_controls:
        loadings = np.array(block.loadings)[counted[list(block.studies)]]
        cross += loadings.sum() ** 2 - (loadings**2).sum()
    return 1 + cross / counted.sum()
