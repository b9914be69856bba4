"""A run's genes from up to down, for gene set enrichment tools."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

GENE_TABLES = ("genes", "combined", "tests")  # of concord, combine and merge


def signed_scores(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.Series]:
    """For each table of genes that have a direction: the evidence for up against down."""
    if "merged_samples" in tables and len(set(tables["merged_samples"]["group"].dropna()) - {""}) > 2:
        return {}  # the statistic is then F, which has no sign
    found = (name for name in GENE_TABLES if name in tables and tables[name].index.name == "gene")
    return {name: _signed(tables[name]) for name in found}


def _signed(table: pd.DataFrame) -> pd.Series:
    if "score_up" in table:
        return table["score_up"] - table["score_down"]
    if "z" in table or "direction" not in table:
        return table["z" if "z" in table else "statistic"]
    strength = -np.log10(table["p"].clip(lower=np.finfo(float).tiny))
    return strength.where(table["direction"] == "up", -strength)
