"""Figures of genes and sets: z-score scatters, FDR curves and heat maps."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from samesign.concordance.fit import DOWN, UP
from samesign.figures.data import Axis, Cells, Colour, Figure, Layer, Line, Panel, Points, Rule
from samesign.figures.studies import grid_columns
from samesign.runtime.arrays import Floats

MOST_PAIRS = 6
MOST_ROWS = 40
CURVE_POINTS = 400
CALL_COLOURS: dict[str, Colour] = {"none": "muted", "mixed": "mixed", "down": "down", "up": "up"}


def study_pairs(between: pd.DataFrame) -> list[tuple[str, str]]:
    """Every pair of studies, or of many an even spread from the most alike to the least."""
    pairs = list(combinations(between.index, 2))
    if len(pairs) <= MOST_PAIRS:
        return pairs
    order = np.argsort(-between.to_numpy()[np.triu_indices(len(between), 1)], kind="stable")
    return [pairs[order[round(place)]] for place in np.linspace(0, len(pairs) - 1, MOST_PAIRS)]


def scatter_panel(
    z: pd.DataFrame, pair: tuple[str, str], groups: Mapping[str, tuple[Colour, pd.Index]], title: str = ""
) -> Panel:
    """Two studies' z-scores. `groups` maps a label to its colour and genes, the backdrop first."""
    both = z[list(pair)].dropna()
    reach = 1.05 * max(np.abs(both.to_numpy()).max(initial=0), 3)
    layers: list[Layer] = [Rule(x=0, dashed=False), Rule(y=0, dashed=False)]
    for place, (label, (colour, genes)) in enumerate(groups.items()):
        shown = both[both.index.isin(genes)]
        size = 4.0 if place and len(shown) < 300 else 2.0
        layers.append(Points(shown[pair[0]], shown[pair[1]], colour, label, size, shown.index))
    x, y = (Axis(f"z in {study}", (-reach, reach)) for study in pair)
    return Panel(layers, x, y, title)


def call_groups(calls: pd.Series) -> dict[str, tuple[Colour, pd.Index]]:
    return {
        "not called" if call == "none" else f"{call} ({len(genes):,})": (colour, genes)
        for call, colour in CALL_COLOURS.items()
        if len(genes := calls.index[calls == call]) or call == "none"
    }


def call_scatters(z: pd.DataFrame, between: pd.DataFrame, calls: pd.Series, direction: str) -> Figure:
    title = f"Z-scores, study against study ({direction})"
    return _scatters("zscore_pairs", title, "Colour shows the call.", z, between, call_groups(calls))


def set_scatters(z: pd.DataFrame, between: pd.DataFrame, name: str, members: pd.Index) -> Figure:
    groups: dict[str, tuple[Colour, pd.Index]] = {
        "other genes": ("muted", z.index),
        f"its {len(members):,} members": ("ink", members),
    }
    return _scatters(
        "set_pairs", f"{name} among all genes", "The set's members are dark.", z, between, groups
    )


def _scatters(
    name: str,
    title: str,
    colours: str,
    z: pd.DataFrame,
    between: pd.DataFrame,
    groups: Mapping[str, tuple[Colour, pd.Index]],
) -> Figure:
    pairs = study_pairs(between)
    panels = [scatter_panel(z, pair, groups, f"r = {between.loc[pair]:.2f}") for pair in pairs]
    caption = f"Each point is a gene. Concordant ones lie at the upper right and lower left. {colours}"
    if (total := len(between) * (len(between) - 1) // 2) > len(pairs):
        caption += (
            f" Of {total:,} pairs of studies, {len(pairs)} are shown, from the most alike to the least."
        )
    size = (3.2, 3.1) if len(pairs) > 1 else (5.0, 4.6)
    return Figure(name, title, caption, panels, grid_columns(len(panels)), size)


def fdr_curves(fdr_by_model: Mapping[str, Floats], threshold: float, things: str, where: str) -> Figure:
    """Each model's [UP or DOWN, item] FDRs against the length of the list. `things` is genes or sets."""
    ceiling = max(0.3, 2 * threshold)
    ranked = {model: np.sort(fdr, axis=1) for model, fdr in fdr_by_model.items()}
    size = max(np.isfinite(fdr[UP]).sum() for fdr in ranked.values())
    longest = min(size, max(50, *((fdr <= ceiling).sum(axis=1).max() for fdr in ranked.values())))
    ceiling = min(1.02, max(ceiling, *(1.1 * fdr[:, longest - 1].min() for fdr in ranked.values())))
    lengths = np.unique(np.linspace(1, longest, CURVE_POINTS).astype(int))
    sides: list[tuple[int, Colour]] = [(UP, "up"), (DOWN, "down")]
    panels = []
    for side, word in sides:
        lines = [
            Line(lengths, fdr[side, lengths - 1], *((place, model) if len(ranked) > 1 else (word, "")))
            for place, (model, fdr) in enumerate(ranked.items())
        ]
        rule = Rule(y=threshold, label=f"FDR {100 * threshold:g}%")
        x, y = Axis(f"{things} in the list", (0, longest)), Axis("estimated FDR", (0, ceiling))
        panels.append(Panel([*lines, rule], x, y, f"{str(word).capitalize()} {where}"))
    caption = (
        f"The false discovery rate of the best {things}, by the length of the list (Lai et al. 2017). "
        "A lower curve finds more at the same rate."
    )
    if things == "sets":
        caption += (
            " Half of all random sets can pass this alone, so a call also needs the competitive test, and "
            "the set must move in each study."
        )
    name = "fdr_curves" if things == "genes" else "set_fdr_curves"
    return Figure(name, f"False discovery rate of the best {things}", caption, panels, 2, (3.7, 2.9))


def top_genes(z: pd.DataFrame, genes: pd.DataFrame, direction: str) -> Figure:
    """The first rows of the gene table, those that rise above those that fall."""
    best = genes.head(MOST_ROWS)
    rising = z.loc[best.index].sum(axis=1) > 0
    best = pd.concat([best[rising], best[~rising][::-1]])
    misses = best["call"] == "none"
    title = "The nearest misses: no gene is called" if misses.all() else "The top genes"
    names = [f"({gene})" if miss and not misses.all() else gene for gene, miss in misses.items()]
    caption = f"The z-scores of the {len(best)} highest-scoring genes."
    if misses.any() and not misses.all():
        title += "; those in brackets are not called"
    return _heat_map("top_genes", title, caption, z.loc[best.index], names, direction)


def set_members(z: pd.DataFrame, name: str, members: pd.Index, direction: str) -> Figure:
    mean = z.loc[members].mean(axis=1)
    shown = mean[mean.abs().nlargest(MOST_ROWS + 10).index].sort_values(ascending=False).index
    which = "members" if len(shown) == len(members) else f"strongest of {len(members):,} members"
    caption = f"The z-scores of the set's {len(shown)} {which}, by their mean."
    return _heat_map(
        "set_members", f"{name}: {len(shown)} {which}", caption, z.loc[shown], list(shown), direction
    )


def _heat_map(
    name: str, title: str, caption: str, z: pd.DataFrame, rows: Sequence[str], direction: str
) -> Figure:
    reach = max(3.0, np.nanquantile(np.abs(z.to_numpy()), 0.98))
    panel = Panel(
        [Cells(z, "z-score", (-reach, reach))], Axis(names=list(z.columns)), Axis(names=rows), direction
    )
    size = (min(4.0 + 0.2 * z.shape[1], 14), 1.3 + 0.14 * len(z))
    return Figure(name, title, caption, [panel], panel_size=size)
