"""One gene: its effect in each study, and its value in each sample."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from samesign.concordance.evidence import Evidence
from samesign.figures.data import Axis, Bars, Colour, Figure, Intervals, Layer, Panel, Points, Rule
from samesign.runtime.arrays import Floats

ROW_SPREAD = 0.5  # of a study's row, the share over which its groups are spread


class GeneFigures:
    """Draws any gene of one analysis. What is the same for all genes is worked out once."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._has_effects = evidence, evidence.has_effects
        self._sampled = {study.name: study for study in evidence.with_samples}
        self._millions = {
            name: np.nansum(study.values, axis=0).clip(1) / 1e6
            for name, study in self._sampled.items()
            if study.scale == "counts"
        }

    def of(self, gene: str, pooled: pd.Series | None = None) -> Figure:
        """`pooled` is the gene's row of the gene table."""
        measures = np.array([self._measures(place, gene) for place in range(len(self._evidence.studies))])
        names = [
            f"{name} (not tested)" if np.isnan(z) else name
            for name, z in zip(self._evidence.names, measures[:, 0], strict=True)
        ]
        panels = [self._forest(measures, names, pooled) if self._has_effects else _z_bars(measures, names)]
        caption = "Each study's effect with its 95% interval." if self._has_effects else "Each study's z."
        if self._sampled:
            panels.append(self._samples(gene, len(panels[0].y.names or ())))
            caption += " Right: its samples, on a log2 scale unless the study is read as it is."
        return Figure("gene", gene, caption, panels, 2, (3.8, 1.2 + 0.26 * len(names)))

    def _measures(self, place: int, gene: str) -> Floats:
        """z, the effect, and half of its interval."""
        study = self._evidence.studies[place]
        if gene not in study.genes:
            return np.full(3, np.nan)
        row = study.genes.get_loc(gene)
        alike = self._evidence.on_one_scale
        effect, se = (study.effect, study.se) if alike else (study.standardised, study.standardised_se)
        df = study.df[row] if np.isfinite(study.df[row]) else 1e9
        return np.array([study.z[row], effect[row], stdtrit(df, 0.975) * se[row]])

    def _forest(self, measures: Floats, names: list[str], pooled: pd.Series | None) -> Panel:
        _, effect, half = measures.T
        layers: list[Layer] = [Rule(x=0, dashed=False)]
        for colour, rows in _by_sign(effect):
            layers.append(Intervals(rows, effect[rows], (effect - half)[rows], (effect + half)[rows], colour))
        if pooled is not None and np.isfinite(pooled["effect"]):
            middle, low, high = ([pooled[name]] for name in ("effect", "effect_low", "effect_high"))
            layers.append(Intervals([len(names)], middle, low, high))
            names = [*names, "pooled"]
        return Panel(layers, Axis(self._evidence.effect_unit), Axis(names=names))

    def _samples(self, gene: str, rows: int) -> Panel:
        parts, names = [np.empty((3, 0))], []
        for row, name in enumerate(self._evidence.names):
            if (study := self._sampled.get(name)) is None or gene not in study.genes:
                continue
            values = study.values[study.genes.get_loc(gene)]
            if name in self._millions:
                values = np.log2(values / self._millions[name] + 1)
            if (controls := values[(study.group == 0) & ~np.isnan(values)]).size:
                level = study.group / (len(study.groups) - 1)
                y = row + ROW_SPREAD * (level - 0.5) * 0.8 + _jitter(len(values))
                parts.append(np.stack([values - controls.mean(), y, level]))
                names += study.samples.tolist()
        (x, y, level), samples = np.hstack(parts), np.array(names, object)
        roles = (("control", 4, level == 0), ("middle", 2, level % 1 > 0), ("case", 1, level == 1))
        layers: list[Layer] = [Rule(x=0, dashed=False)]
        layers += [
            Points(x[own], y[own], colour, f"{role} samples", 3, samples[own].tolist())
            for role, colour, own in roles
            if own.any()
        ]
        return Panel(layers, Axis("value, less the controls' mean"), Axis(names=[""] * rows))


def merged_values(values: pd.Series, samples: pd.DataFrame) -> Figure:
    """One gene's row of a merged matrix. `samples` has each sample's study and group."""
    row, studies = pd.factorize(samples["study"])
    place, groups = pd.factorize(samples["group"].fillna(""), sort=True)
    y = row + ROW_SPREAD * ((place + 0.5) / len(groups) - 0.5) * 1.6 + _jitter(len(row))
    layers = [
        Points(values[own], y[own], len(studies) + n if group else "muted", group, 3, samples.index[own])
        for n, group in enumerate(groups)
        for own in [place == n]
    ]
    panel = Panel([Rule(x=0, dashed=False), *layers], Axis("merged value"), Axis(names=list(studies)))
    caption = "The gene's value in each sample, after merging."
    return Figure("gene", str(values.name), caption, [panel], 1, (6.0, 1.2 + 0.4 * len(studies)))


def _z_bars(measures: Floats, names: Sequence[str]) -> Panel:
    z = measures[:, 0]
    bars = [Bars(rows, z[rows], colour, width=0.6, sideways=True) for colour, rows in _by_sign(z)]
    return Panel([*bars, Rule(x=0, dashed=False)], Axis("z-score"), Axis(names=names))


def _by_sign(values: Floats) -> list[tuple[Colour, np.ndarray]]:
    sides: list[tuple[Colour, np.ndarray]] = [("up", values >= 0), ("down", values < 0)]
    return [(colour, np.flatnonzero(rows)) for colour, rows in sides if rows.any()]


def _jitter(points: int) -> Floats:
    """Small even offsets that keep equal values apart."""
    return 0.2 * (np.arange(points) * 0.618 % 1 - 0.5)
