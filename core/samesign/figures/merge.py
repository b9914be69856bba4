"""Figures of a merge."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samesign.diagnostics.samples import MOST_GENES, principal_components
from samesign.figures.data import Axis, Band, Cells, Figure, Line, Panel, Points
from samesign.merging.biclusters import Biclustering
from samesign.runtime.arrays import Floats, Ints

MOST_ROWS = 600
MOST_CATEGORIES = 12


def before_and_after(studies: Sequence[Floats], merged: Floats, samples: pd.DataFrame) -> Figure:
    """The matrices are genes x samples."""
    rows = np.argsort(-sum(values.var(axis=1) for values in studies), kind="stable")[:MOST_GENES]
    before = np.hstack([values[rows] for values in studies])
    maps = {"Before": principal_components(before), "After": principal_components(merged[rows])}
    panels, colours = [], 0
    for by in ("study", "group"):
        names = [name for name in samples[by].unique() if name]
        if not names or (by == "group" and len(names) > MOST_CATEGORIES):
            continue
        for title, (coordinates, explained) in maps.items():
            layers = [
                Points(
                    coordinates[own, 0],
                    coordinates[own, 1],
                    colours + place if name else "muted",
                    f"{by}: {name or 'none'}",
                    ids=samples.index[own].tolist(),
                )
                for place, name in enumerate([*names, ""])
                if (own := (samples[by] == name).to_numpy()).any()
            ]
            x, y = (Axis(f"PC{n} ({share:.0%})") for n, share in enumerate(explained, 1))
            panels.append(Panel(layers, x, y, f"{title}, by {by}"))
        colours += len(names)
    caption = (
        f"The samples on the first two principal components of the {rows.size:,} genes that vary most "
        "within studies. After a good merge the studies overlap, unless their samples really differ, and the "
        "groups stay apart."
    )
    return Figure("pca", "Samples before and after merging", caption, panels, 2, (3.5, 3.0))


def bicluster_map(found: Biclustering, signed: Floats, genes: pd.Index, samples: pd.DataFrame) -> Figure:
    rows = _rows_to_show(found)
    shown = signed[rows]
    bands = [
        by for by in ("study", "group") if samples[by].any() and samples[by].nunique() <= 2 * MOST_CATEGORIES
    ]
    leading = principal_components(shown)[0][:, 0]
    columns = np.lexsort(
        (leading, pd.factorize(samples["group"], sort=True)[0], pd.factorize(samples["study"])[0])
    )
    strips = tuple(Band(by, samples[by].iloc[columns].tolist()) for by in bands)
    cells = Cells(shown[:, columns], "P(up) − P(down)", (-1, 1), strips)
    names = genes[rows].tolist() if rows.size <= 50 else None
    panel = Panel([cells], Axis("samples, by study and group"), Axis("genes, by cluster", names=names))
    caption = (
        "Each value's probability of lying in a bicluster above (red) or below (blue) C0, for "
        f"{rows.size:,} of the {len(genes):,} genes, taken evenly from the clusters that have a bicluster. "
        "A pattern that repeats in every study is shared biology."
    )
    return Figure("biclusters", "Biclusters", caption, [panel], 1, (8.0, 6.0))


def _rows_to_show(found: Biclustering) -> Ints:
    clusters = sorted({bicluster.cluster for bicluster in found.biclusters}) or [0]
    share = max(1, MOST_ROWS // len(clusters))
    return np.concatenate([np.flatnonzero(found.cluster == cluster)[:share] for cluster in clusters])


def trace_figure(found: Biclustering) -> Figure:
    top = max(chain.log_posterior.max() for chain in found.chains)
    traces = {
        "log posterior, less its highest": [chain.log_posterior - top for chain in found.chains],
        "biclusters": [chain.biclusters for chain in found.chains],
        "clusters of genes": [chain.clusters for chain in found.chains],
    }
    panels = []
    for label, values in traces.items():
        lines = [
            Line(np.arange(1, y.size + 1), y, n, f"chain {n + 1}", dashed=n > 0) for n, y in enumerate(values)
        ]
        limits = None if values[0].dtype == float else (0, max(5, 1.1 * np.max(values)))
        panels.append(Panel(lines, Axis("sweep"), Axis(label, limits)))
    caption = (
        "Two chains from different starts. Level traces that overlap show convergence. Chains that level off "
        "apart have found different partitions, and the bootstraps average over both."
    )
    return Figure("trace", "The sampler's progress", caption, panels, 3, (3.0, 2.6))
