"""What every merging method takes and returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from samesign.merging.biclusters import Biclustering
from samesign.runtime.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class Settings:
    method: str = "bpm"
    centre: str = "auto"  # or "mean", or "controls"
    protect_groups: bool = False
    bootstraps: int = 100
    sweeps: int = 100
    max_clusters: int = 40
    seed: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Learnt:
    """All that a method needs to put a further study on the same scale."""

    by_gene: Mapping[str, np.ndarray] = field(default_factory=dict)  # genes run along the last axis
    overall: Mapping[str, np.ndarray] = field(default_factory=dict)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.by_gene[name] if name in self.by_gene else self.overall[name]

    def __contains__(self, name: str) -> bool:
        return name in self.by_gene or name in self.overall

    def __or__(self, other: "Learnt") -> "Learnt":
        return Learnt({**self.by_gene, **other.by_gene}, {**self.overall, **other.overall})

    def of_genes(self, genes: Ints) -> "Learnt":
        return Learnt({name: array[..., genes] for name, array in self.by_gene.items()}, self.overall)


@dataclass(frozen=True, slots=True, eq=False)
class Merged:
    """Matrices are genes x samples, with the studies side by side in their order."""

    values: Floats  # on the common scale
    learnt: Learnt = Learnt()
    probabilities: Mapping[str, Floats] = field(default_factory=dict)  # bpm's "c0" and "signed"
    mix_gaps: tuple[float, ...] = ()  # bpm's: per study, how far its mix of samples is from the others'
    recentred: tuple[bool, ...] = ()  # and whether it was moved for that
    biclustering: Biclustering | None = None
