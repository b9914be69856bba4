"""Merging by the partition model: chains, then bootstraps, then the three matrices."""

from collections.abc import Sequence

import numpy as np

from samesign.merging.bpm.biclustering import summarise
from samesign.merging.bpm.chain import run_chain
from samesign.merging.bpm.membership import Replicate, memberships, refit, refit_columns
from samesign.merging.bpm.model import Data, make_data
from samesign.merging.bpm.partition import ClusterPrior
from samesign.merging.merged import Learnt, Merged, Settings
from samesign.merging.mixes import Landmarks, find_landmarks, recentre
from samesign.merging.standardize import standardized
from samesign.runtime.arrays import Floats
from samesign.runtime.parallel import map_items, spawn_seeds
from samesign.studies.study import Study

CHAINS = 2
DECIMALS = 5  # of a probability; more would be Monte Carlo noise, and double the size of the files


def fit(studies: Sequence[Study], settings: Settings) -> Merged:
    whole, parts = standardized(studies, settings.centre)
    data, prior = make_data(parts), ClusterPrior(settings.max_clusters)
    seeds = spawn_seeds(settings.seed, CHAINS + settings.bootstraps)
    chains = map_items(
        run_chain, (data, prior, settings.sweeps), seeds[:CHAINS], stage="Finding biclusters", portable=True
    )
    best = max(chains, key=lambda chain: chain.trace.log_posterior.max()).best

    group = np.concatenate([study.group for study in studies])
    starts = [(chains[n % CHAINS].last, seed) for n, seed in enumerate(seeds[CHAINS:])]
    replicates = map_items(refit, (data, group, prior), starts, stage="Bootstrapping", portable=True)

    largest, *later = np.argsort([-part.shape[1] for part in parts], kind="stable")
    landmarks = find_landmarks(parts[largest], best.cluster)
    gaps, moved = [0.0] * len(parts), [False] * len(parts)
    for place in later if settings.centre == "auto" else ():
        gaps[place], moved[place], landmarks = recentre(parts[place], best.cluster, landmarks)

    by_gene = {"cluster": best.cluster, "midpoint": landmarks.midpoint, "clarity": landmarks.clarity}
    by_gene["bootstrap_cluster"] = np.array([replicate.cluster for replicate in replicates], np.int16)
    overall = {
        "noise": np.array([replicate.noise for replicate in replicates]),
        "samples": np.array(group.size),
    }
    found = summarise(data, best, chains, replicates)
    return Merged(
        whole, Learnt(by_gene, overall), _probabilities(data, replicates), tuple(gaps), tuple(moved), found
    )


def extend(learnt: Learnt, study: Study, settings: Settings) -> Merged:
    values = standardized([study], settings.centre)[0]
    data, seeds = make_data([values]), spawn_seeds(settings.seed, learnt["noise"].size)
    saved = zip(learnt["bootstrap_cluster"], learnt["noise"].tolist(), seeds, strict=True)
    replicates = map_items(
        refit_columns, (data, study.group), saved, stage=f"Mapping {study.name}", portable=True
    )
    gap, moved = 0.0, False
    if settings.centre == "auto":
        landmarks = Landmarks(learnt["midpoint"], learnt["clarity"], float(learnt["samples"]))
        gap, moved, _ = recentre(values, learnt["cluster"], landmarks)
    return Merged(values, learnt, _probabilities(data, replicates), (gap,), (moved,))


def _probabilities(data: Data, replicates: Sequence[Replicate]) -> dict[str, Floats]:
    both = memberships(data, replicates, np.arange(len(data.powers)))
    both.round(DECIMALS, out=both)
    return {"c0": both[0], "signed": both[1]}
