"""The views of a concordance result, all of which follow the thresholds."""

import math
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QWidget

from samesign.figures import concordance as drawings
from samesign.figures.agreement import agreement_figure
from samesign.figures.concordance import MOST_PAIRS
from samesign.figures.data import Axis, Figure, Layer, Panel, Points, Rule, Text
from samesign.figures.studies import grid_columns
from samesign.jobs.concord_text import nearest_misses
from samesign.jobs.describe import contrast_lines, direction
from samesign.jobs.verdicts import GROUPED
from samesign.runtime.notes import listed
from samesign_gui.plots.figure import FigureView
from samesign_gui.project.live import Live
from samesign_gui.theme import theme
from samesign_gui.views.explorer import Drawing, Explorer
from samesign_gui.views.thresholds import Thresholds
from samesign_gui.widgets import Picker, holder, label, row, say

FIRST_TABLES = ("genes", "gene_sets", "agreement", "calls", "models")


class ConcordanceExplorer(Explorer):
    live: Live
    follow_marks = ("top_genes", "set_members")

    def build(self) -> None:
        assert self.run.live
        self.live = live = self.run.live
        self.tables = [name for name in dict.fromkeys([*FIRST_TABLES, *self.tables]) if name in self.tables]
        self.thresholds, self.blame = Thresholds(live), label(style="banner")
        self.thresholds.moved.connect(self._move)
        self.controls.addWidget(self.thresholds)
        self.controls.addWidget(self.blame)
        self.gene_view, self._up_is = FigureView(bare=True), direction(live.evidence.origins)
        self._set = live.options.highlight or ""
        self.drawings = {
            "zscore_pairs": Drawing(self._scatters, "select", self._study_pickers()),
            "fdr_curves": Drawing(lambda: self._curves(live.gene_fdrs, "genes"), "threshold"),
            "top_genes": Drawing(self._heat_map, "select"),
            "agreement": Drawing(lambda: agreement_figure(live.agreement())),
        }
        if live.sets is not None:
            self.drawings["set_members"] = Drawing(self._set_members, "select")
            self.drawings["set_fdr_curves"] = Drawing(self._set_curves, "threshold")

    def table(self, name: str) -> tuple[pd.DataFrame, np.ndarray | None]:
        live, options = self.live, self.live.options
        makers = {
            "gene_sets": live.set_table,
            "agreement": lambda: live.agreement().table,
            "calls": lambda: live.scored.counts(options.fdr, options.min_effect),
            "models": live.models,
        }
        if name == "genes":
            return live.genes, live.order
        return (makers[name](), None) if name in makers else super().table(name)

    def describe(self) -> None:
        live, verdicts = self.live, self.run.result.agreement["verdict"]
        self.answer.setText(live.answer)
        self.thresholds.note.setText(f"{self._up_is[0].upper()}{self._up_is[1:]}.")
        odd = [
            f"{study} ({verdict})" for study, verdict in verdicts.items() if verdict not in ("agrees", "weak")
        ]
        words = [f"Out of line with the other studies: {listed(odd)}. The Notes say why."] * bool(odd)
        words += [line for line in self.run.result.details if line.startswith(GROUPED)]
        if (live.calls == "none").all():
            words += nearest_misses(live.genes.iloc[live.order[:5]]) or [
                "The table starts with the nearest misses."
            ]
            words += ["Try requiring fewer studies."] * (live.required > 2)
        say(self.blame, " ".join(words))
        if self.notes.document().isEmpty():
            passages: Any = {"What “up” means": contrast_lines(live.evidence.origins)}
            evidence = self.run.result.agreement["evidence"]
            passages["Verdicts"] = [f"{study}: {verdicts[study]}. {why}" for study, why in evidence.items()]
            self.notes.present(self.run.result.notes, passages)

    def gene_verdict(self, gene: str) -> str:
        own = self._row(gene)
        words = "was measured in too few studies to be scored." if own is None else _verdict(own, self.live)
        return f"<b>{escape(gene)}</b> {words}"

    def gene_figure(self, gene: str) -> Figure:
        return self.live.gene_figures.of(gene, self._row(gene))

    def _row(self, gene: str) -> pd.Series | None:
        genes = self.live.z.index
        return self.live.genes.iloc[genes.get_loc(gene)] if gene in genes else None

    def row_picked(self, table: str, name: str) -> None:
        if table == "gene_sets" and self.live.sets is not None:
            self._set = name
            self.mark(self.live.members(name), name)
        elif table == "agreement":
            self.across.choose(name)
        else:
            super().row_picked(table, name)

    def threshold_dragged(self, value: float) -> None:
        self.thresholds.fdr.setValue(float(f"{100 * max(value, 0.001):.2g}"))

    def _move(self, changes: dict[str, Any]) -> None:
        self.live.move(**changes)
        if self.run.saved_to:
            self.run.saved_to = None
            self.work.saved_changed.emit()
        self.refresh()

    def _study_pickers(self) -> QWidget:
        studies = {study: study for study in self.live.studies}
        overview = "every pair" if math.comb(len(studies), 2) <= MOST_PAIRS else "most to least alike"
        others = "each other study" if len(studies) <= MOST_PAIRS + 1 else f"the next {MOST_PAIRS} studies"
        self.across, self.upward = Picker({"": overview} | studies), Picker({"": others} | studies)
        against = holder(row(label("against", wrap=False), self.upward))
        against.hide()
        self.across.currentIndexChanged.connect(lambda place: against.setVisible(place > 0))
        for picker in (self.across, self.upward):
            picker.setMinimumContentsLength(14)
            picker.currentIndexChanged.connect(lambda: self.redraw("zscore_pairs"))
        return holder(row(label("Plot", wrap=False), self.across, against, None))

    def _pairs(self) -> list[tuple[str, str]]:
        studies, first, second = self.live.studies, self.across.currentData(), self.upward.currentData()
        if not first:
            return drawings.study_pairs(self.live.between)
        place = studies.index(first)
        others = [second] if second else studies[place + 1 :] + studies[:place]
        return [(first, other) for other in others[:MOST_PAIRS]]

    def _scatters(self) -> Figure:
        """Only the backdrop has ids, and they are the index of `z`, which keeps its hash table."""
        live, panels = self.live, []
        calls = {call: np.flatnonzero(live.calls == call) for call in ("mixed", "down", "up")}
        for pair in self._pairs():
            x, y = (live.z[study].to_numpy() for study in pair)
            layers: list[Layer] = [Rule(x=0, dashed=False), Rule(y=0, dashed=False)]
            layers.append(Points(x, y, "muted", "not called", 2, live.z.index))
            layers += [
                Points(x[rows], y[rows], drawings.CALL_COLOURS[call], f"{call} ({rows.size:,})", 2.4)
                for call, rows in calls.items()
                if rows.size
            ]
            across, upward = (Axis(f"z in {study}", live.reach[study]) for study in pair)
            panels.append(Panel(layers, across, upward, f"r = {live.between.loc[pair]:.2f}"))
        caption = "Each point is a gene. Those that replicate lie at the upper right and lower left."
        size = (3.2, 3.1) if len(panels) > 1 else (5.0, 4.6)
        title = f"Z-scores, study against study ({self._up_is})"
        return Figure("zscore_pairs", title, caption, panels, grid_columns(len(panels)), size)

    def _curves(self, fdrs: Any, things: str) -> Figure:
        return drawings.fdr_curves(fdrs, self.live.options.fdr, things, self.live.where)

    def _set_curves(self) -> Figure:
        return self._curves({model: scored.fdr for model, scored in self.live.set_scores.items()}, "sets")

    def _heat_map(self) -> Figure:
        live = self.live
        if len(marked := self.marks.genes[self.marks.genes.isin(live.z.index)]):
            figure = drawings.set_members(live.z, "", marked, self._up_is)
            shown = len(figure.panels[0].y.names or ())
            title = f"Selected genes: {self.marks.label}" + f", the {shown} strongest" * (shown < len(marked))
            return replace(figure, name="top_genes", title=title, caption="Their z-scores, by their mean.")
        return drawings.top_genes(live.z, live.genes.iloc[live.order[: drawings.MOST_ROWS]], self._up_is)

    def _set_members(self) -> Figure:
        name = self._set or self.live.set_table().index[0]
        if not len(members := self.live.members(name)):
            return Figure("set_members", name, "", [Panel([Text("None of its members was scored.")])])
        return drawings.set_members(self.live.z, name, members, self._up_is)


def _verdict(gene: pd.Series, live: Live) -> str:
    """Its call, or why it has none."""
    side = "up" if gene["score_up"] >= gene["score_down"] else "down"
    chance = gene[f"score_{side}"]
    shown = ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"
    where = live.where
    if live.apart[live.z.index.get_loc(gene.name)]:
        where = f"in all of the {int(gene['measured_in'])} studies that measured it"
    if (call := gene["call"]) != "none":
        way = "up in some and down in others" if call == "mixed" else call
        return f'is <b style="color:{theme.of_data(call)}">{way}</b> {where} (probability {escape(shown)}).'
    if chance < 0.5:
        why = f"the probability that it is {side} {where} is {escape(shown)}"
    elif gene[f"fdr_{side}"] > live.options.fdr:
        why = f"it would take an FDR of {100 * gene[f'fdr_{side}']:.2g}%"
    else:
        why = "it does not pass with the smallest effect that is asked for"
    most = int(gene["replicated_in"])
    fewer = f" It is called if only {most} {'is' if most == 1 else 'are'} required." * (
        0 < most < live.required
    )
    return f"is not called: {why}.{fewer}"
