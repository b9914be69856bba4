"""A look at a study's samples: their principal components, and those that resemble the other group."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import eigh

from samesign.runtime.arrays import Floats
from samesign.studies.study import Study

MOST_GENES = 2000
MARKERS = 100


class SampleMap(NamedTuple):
    study: Study
    coordinates: Floats  # samples x 2
    explained: Floats  # each component's share of the variance


def principal_components(values: Floats) -> tuple[Floats, Floats]:
    """The samples x 2 coordinates and explained shares, from the most variable rows of genes x samples."""
    seen = ~np.isnan(values)
    x = np.where(seen, values, 0.0)
    x -= seen * (x.sum(axis=1) / seen.sum(axis=1).clip(1))[:, None]
    x = x[np.argsort(-np.einsum("gs,gs->g", x, x), kind="stable")[:MOST_GENES]]
    by_sample, side = x.shape[1] <= x.shape[0], min(x.shape)
    variances, vectors = eigh(x.T @ x if by_sample else x @ x.T, subset_by_index=(max(side - 2, 0), side - 1))
    variances, vectors = variances[:-3:-1].clip(0), vectors[:, :-3:-1]
    coordinates = vectors * np.sqrt(variances) if by_sample else x.T @ vectors
    lacking = 2 - len(variances)
    return np.pad(coordinates, [(0, 0), (0, lacking)]), np.pad(
        variances / max((x**2).sum(), 1e-300), (0, lacking)
    )


def sample_map(_: None, study: Study) -> SampleMap:
    return SampleMap(study, *principal_components(_logs(study)))


def unlike_their_group(study: Study, elsewhere: pd.Series) -> list[str]:
    """The samples that lie with the other group, on the genes with the largest z-scores `elsewhere`."""
    markers = elsewhere[elsewhere.index.isin(study.genes)]
    markers = markers[markers.abs().nlargest(MARKERS).index]
    values = pd.DataFrame(_logs(study)[study.genes.get_indexer(markers.index)].T)
    lean = ((values - values.mean()) / values.std() * np.sign(markers.to_numpy())).mean(axis=1)
    middle = lean.groupby(study.group).median().mean()
    lean -= middle if study.pair is None else lean.groupby(study.pair).transform("mean")
    return study.samples[(lean > 0) != (study.group == 1)].tolist()


def _logs(study: Study) -> Floats:
    if study.scale != "counts":
        return study.values
    return np.log2(study.values / np.nansum(study.values, axis=0).clip(1) * 1e6 + 1)
