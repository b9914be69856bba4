"""What `bpm` found, as plain data."""

from dataclasses import dataclass
from typing import NamedTuple

from samesign.runtime.arrays import Floats, Ints


class Bicluster(NamedTuple):
    cluster: int
    study: int
    samples: Ints  # places in the merged matrix
    mean: float  # in standard deviations of its genes
    sd: float


class Trace(NamedTuple):
    """Of one chain, with one value a sweep."""

    log_posterior: Floats
    biclusters: Ints
    clusters: Ints
    accepted: Ints  # splits and merges


@dataclass(frozen=True, slots=True, eq=False)
class Biclustering:
    cluster: Ints  # per gene, in the most probable partition visited; the largest cluster is 0
    biclusters: tuple[Bicluster, ...]
    noise: float
    chains: tuple[Trace, ...]
    r_hat: float  # of the log posterior, over the chains' second halves
    cluster_agreement: float  # adjusted Rand index of two chains' clusters
    disagreement: float  # mean absolute difference of P(C0) between two chains' bootstraps
