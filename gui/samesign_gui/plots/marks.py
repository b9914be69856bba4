"""The selected genes as extra layers of a figure, so that the screen and an export show the same."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from samesign.figures.data import Cells, Figure, Layer, Panel, Points, Rule, Text
from samesign.runtime.arrays import Floats, Ints

MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Marks:
    gene: str = ""  # the one whose details are shown
    genes: pd.Index = field(default_factory=lambda: pd.Index([], dtype=str))  # a list, a box, or a set
    label: str = ""  # what `genes` are


def ids_of(points: Points) -> pd.Index:
    """An index keeps its hash table, so it is never copied."""
    return (
        points.ids if isinstance(points.ids, pd.Index) else pd.Index([] if points.ids is None else points.ids)
    )


def with_marks(figure: Figure, marks: Marks) -> Figure:
    listed, chosen = _Finder(marks.genes), _Finder(pd.Index([marks.gene] * bool(marks.gene), dtype=str))
    panels = []
    for panel in figure.panels:
        layers: list[Layer] = []
        found, x, y = listed.within(panel)
        if found.size:
            layers.append(Points(x, y, "ink", marks.label, 3.0 if found.size < 300 else 2.2))
        named = zip(marks.genes[found], x, y, strict=True) if found.size <= MOST_NAMED else ()
        found, x, y = chosen.within(panel)
        if found.size:
            layers += [Points(x, y, 1, size=6), Points(x, y, size=7, hollow=True)]
            layers.append(Text(f"  {marks.gene}", (x[0], y[0])))  # clear of its ring
        layers += [Text(gene, (across, up)) for gene, across, up in named if gene != marks.gene]  # give way
        if (row := row_of(panel, marks.gene)) is not None:
            layers += [Rule(y=row + edge, dashed=False) for edge in (-0.5, 0.5)]
        panels.append(replace(panel, layers=[*panel.layers, *layers]))
    return replace(figure, panels=panels)


def row_of(panel: Panel, gene: str) -> int | None:
    """Where a heat map has the gene. The core brackets the names of those that are not called."""
    if gene and heat_map(panel) and panel.y.names is not None:
        for name in (gene, f"({gene})"):
            if name in panel.y.names:
                return panel.y.names.index(name)
    return None


def heat_map(panel: Panel) -> Cells | None:
    return next((layer for layer in panel.layers if isinstance(layer, Cells)), None)


def named_points(panel: Panel) -> list[Points]:
    return [layer for layer in panel.layers if isinstance(layer, Points) and layer.ids is not None]


class _Finder:
    """Finds some genes in each panel. Panels that share their ids share one look-up."""

    def __init__(self, genes: pd.Index) -> None:
        self._genes, self._rows = genes, dict[int, Ints]()

    def within(self, panel: Panel) -> tuple[Ints, Floats, Floats]:
        """Which of the genes the panel has, and their x and y."""
        x, y = np.full((2, len(self._genes)), np.nan)
        for points in named_points(panel) if len(self._genes) else ():
            if id(points.ids) not in self._rows:
                ids = ids_of(points)
                self._rows[id(points.ids)] = (
                    ids.get_indexer(self._genes) if ids.is_unique else np.full(len(x), -1)
                )
            here = (rows := self._rows[id(points.ids)]) >= 0
            x[here], y[here] = np.asarray(points.x)[rows[here]], np.asarray(points.y)[rows[here]]
        found = np.flatnonzero(~np.isnan(x + y))
        return found, x[found], y[found]
