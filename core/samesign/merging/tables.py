"""A merge's findings as tables."""

import numpy as np
import pandas as pd

from samesign.differential.multiple import benjamini_hochberg
from samesign.merging.biclusters import Biclustering
from samesign.merging.group_tests import GroupTest
from samesign.runtime.arrays import Floats


def tests_table(test: GroupTest, genes: pd.Index, fdr: float, gain: Floats | None = None) -> pd.DataFrame:
    """Best first: by the information gain if there is one, and otherwise by p."""
    adjusted = benjamini_hochberg(test.p)
    direction = np.where(test.effect > 0, "up", "down") if test.name == "Welch" else "differs"
    columns = {"call": np.where(adjusted <= fdr, direction, "none"), "effect": test.effect}
    table = pd.DataFrame(columns | {"statistic": test.statistic, "p": test.p, "fdr": adjusted}, genes)
    if gain is None:
        return table.iloc[test.ranking()]
    return table.assign(information_gain=gain).iloc[np.argsort(-gain, kind="stable")]


def bicluster_tables(found: Biclustering, genes: pd.Index, samples: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Biclusters and clusters are numbered from 1. A bicluster's genes are those of its cluster."""
    sizes, studies = np.bincount(found.cluster), samples["study"].unique()
    rows = [
        (each.cluster + 1, studies[each.study], sizes[each.cluster], each.samples.size, each.mean, each.sd)
        for each in found.biclusters
    ]
    numbers = pd.Index(np.arange(1, len(rows) + 1), name="bicluster")
    biclusters = pd.DataFrame(rows, numbers, ["cluster", "study", "genes", "samples", "mean", "sd"])
    members = samples.iloc[[place for each in found.biclusters for place in each.samples]].reset_index()
    clusters = pd.DataFrame({"cluster": found.cluster + 1}, genes)
    traces = [
        pd.DataFrame(
            {
                "chain": number,
                "sweep": np.arange(1, chain.clusters.size + 1),
                "log_posterior": chain.log_posterior,
                "biclusters": chain.biclusters,
                "clusters": chain.clusters,
                "splits_and_merges": chain.accepted,
            }
        )
        for number, chain in enumerate(found.chains, 1)
    ]
    return {
        "biclusters": biclusters,
        "bicluster_genes": clusters.sort_values("cluster", kind="stable"),
        "bicluster_samples": members.set_axis(numbers.repeat(biclusters["samples"].astype(int))),
        "convergence": pd.DataFrame([convergence(found)]),
        "trace": pd.concat(traces, ignore_index=True),
    }


def convergence(found: Biclustering) -> dict[str, float]:
    return {
        "r_hat": found.r_hat,
        "cluster_agreement": found.cluster_agreement,
        "p_c0_difference": found.disagreement,
        "c0_variance": found.noise,
    }
