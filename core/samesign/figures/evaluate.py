"""Figures that compare the ways to merge."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samesign.evaluation.classifiers import CLASSIFIERS
from samesign.evaluation.comparison import Comparison
from samesign.figures.data import Axis, Figure, Intervals, Layer, Line, Panel, Points, Rule, Text

SHORTEST_LIST = 10  # shorter ones are mostly noise


def accuracy_figure(comparison: Comparison, groups: int) -> Figure:
    methods = comparison.summary.index.tolist()
    tables = {
        "A study left out": comparison.leave_one_study_out,
        "Cross-validation": comparison.cross_validation,
    }
    chance = 1 / groups
    means = [table.groupby(["classifier", "method"])["balanced_accuracy"].mean() for table in tables.values()]
    x = Axis("balanced accuracy", (max(0, min(chance, *(each.min() for each in means)) - 0.03), 1.02))
    panels, rows = [], np.arange(len(methods))
    for title, mean in zip(tables, means, strict=True):
        grid = np.array([mean[classifier][methods] for classifier in CLASSIFIERS])
        layers: list[Layer] = [Rule(x=chance, label="chance")]
        layers.append(Intervals(rows, grid.mean(axis=0), grid.min(axis=0), grid.max(axis=0), "ink", "mean"))
        layers += [Points(grid[n], rows + 0.22, n, name, size=4.5) for n, name in enumerate(CLASSIFIERS)]
        panels.append(Panel(layers, x, Axis(names=methods), title))
    caption = (
        "Left: classifiers trained on the other studies and tried on a study mapped onto their merge, "
        "averaged over studies. Right: 10-fold cross-validation. Genes are chosen from the training samples "
        "only."
    )
    return Figure("accuracy", "Accuracy by method", caption, panels, 2, (3.8, 1.2 + 0.3 * len(methods)))


def _lines(table: pd.DataFrame, x: str, y: str, methods: Sequence[str]) -> list[Layer]:
    """Methods keep their colours between figures. Single studies are grey, and dashed."""
    return [
        Line(rows[x].to_numpy(), rows[y].to_numpy(), methods.index(name), name)
        if name in methods
        else Line(rows[x].to_numpy(), rows[y].to_numpy(), "muted", "a single study", dashed=True)
        for name, rows in reversed(list(table.groupby("method", sort=False)))  # the first on top
    ]


def cat_figure(cat: pd.DataFrame, methods: Sequence[str], genes: int, true: int | None) -> Figure:
    longest = cat["list_size"].max()
    chance = Line(
        [0, longest], [true / genes] * 2 if true else [0, longest / genes], "ink", "chance", dashed=True
    )
    layers = [*_lines(cat[cat["list_size"] >= SHORTEST_LIST], "list_size", "proportion", methods), chance]
    panel = Panel(
        layers, Axis("size of the gene list", (0, longest)), Axis("proportion in common", (0, 1.02))
    )
    caption = (
        "The share of each method's top genes that truly change."
        if true
        else "The share of top genes that a method's list from all studies but one has in common with that "
        "study's own list, averaged over studies."
    )
    return Figure("cat", "Correspondence at the top", caption, [panel], 1, (6.0, 3.8))


def idr_figure(idr: pd.DataFrame, methods: Sequence[str]) -> Figure:
    x = Axis("FDR threshold", (0, idr["fdr"].max()))
    shares = _lines(idr, "fdr", "idr", methods) if idr["discoveries"].any() else [Text("no discoveries")]
    panels = [
        Panel(
            shares,
            x,
            Axis("integration-driven discovery rate", (0, min(1.02, idr["idr"].fillna(0).max() + 0.1))),
        ),
        Panel(_lines(idr, "fdr", "discoveries", methods), x, Axis("discoveries")),
    ]
    caption = (
        "Left: the share of a method's discoveries that no study makes alone. False discoveries raise it "
        "too, so it shows what is new, not what is right. Right: the number of discoveries."
    )
    return Figure("idr", "Discoveries due to integration", caption, panels, 2, (3.6, 3.4))
