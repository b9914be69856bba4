"""Any result: its tables on the left and its figures on the right, linked by the selected genes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QStackedWidget, QWidget

from samesign.figures.data import Figure
from samesign.report.contents import about
from samesign.runs.load import StoredRun
from samesign_gui.plots.figure import FigureView
from samesign_gui.plots.marks import Marks, ids_of, named_points
from samesign_gui.project.work import Run, Work
from samesign_gui.theme import theme
from samesign_gui.views.notes import NotesView
from samesign_gui.views.picture import Picture
from samesign_gui.views.table import TableView
from samesign_gui.widgets import Tabs, button, card, column, label, row, split
from samesign_gui.wording import for_the_window, table_title, title_of

NOTES, GENE = "notes", "gene"
PLACES = {"results": 0, "agreement": 1, "studies": 3, "data": 4}  # of the report's sections among the tabs


@dataclass(frozen=True)
class Drawing:
    make: Callable[[], Figure | Path]  # a path is a saved run's picture
    drag: str = "pan"
    tools: QWidget | None = None


class Explorer(QWidget):
    """Only what is on screen is drawn. A subclass adds views in `build`, and calls `refresh` on a change."""

    follow_marks: tuple[str, ...] = ()  # the drawings whose content depends on the marked genes

    def __init__(self, run: Run, work: Work) -> None:
        super().__init__()
        self.run, self.work, self.marks = run, work, Marks()
        result = run.result
        ordered = sorted(result.tables, key=lambda name: PLACES.get(about(name).section, 2))
        self.tables = [name for name in ordered if result.tables[name].shape[1]]
        self.drawings = {
            figure.name: Drawing(_given(figure), self._drag_of(figure)) for figure in result.figures
        }
        if isinstance(result, StoredRun):
            self.drawings = {name: Drawing(_given(path)) for name, path in result.pictures.items()}
        self._table_views: dict[str, TableView] = {}
        self._figure_views: dict[str, FigureView | Picture] = {}
        self._fresh: set[QWidget] = set()
        self.answer, self.controls = label(style="title"), column()
        self.notes, self.gene_words = NotesView(work), label(rich=True)
        self.gene_view: FigureView | None = None
        self.unmark = button("Clear marks", self._unmark, "link", "Stop marking the list, box or gene set")
        self.unmark.hide()
        self.build()
        self._lay_out()
        self.refresh()
        theme.changed.connect(self._show_verdict)
        if self.gene_view and (genes := self.gene_table()) and genes.model.rowCount():
            self.pick(genes.model.words(0, 0))

    # What a subclass may replace

    def build(self) -> None:
        """Add drawings, controls, and a `gene_view`."""

    def table(self, name: str) -> tuple[pd.DataFrame, np.ndarray | None]:
        """A table as it is now, and its rows' order if that is another."""
        return self.run.result.tables[name], None

    def gene_verdict(self, gene: str) -> str:
        """Rich text. Needed with a `gene_view`, as is its figure."""
        raise NotImplementedError

    def gene_figure(self, gene: str) -> Figure:
        raise NotImplementedError

    def describe(self) -> None:
        result = self.run.result
        self.answer.setText(for_the_window(result.answer))
        sentences = [line for line in result.details if "  " not in line and not line.endswith(":")]
        self.notes.present(result.notes, {"In brief": sentences})  # the other lines spell out a table

    def row_picked(self, table: str, name: str) -> None:
        if self._has_genes(table):
            self.pick(name)

    # The views, made when first asked for

    def table_view(self, name: str) -> TableView:
        if (view := self._table_views.get(name)) is None:
            view = self._table_views[name] = TableView(name)
            view.picked.connect(partial(self.row_picked, name))
            if self._has_genes(name):
                view.listed.connect(self._found)
                view.current = self.marks.gene
            self._left.addWidget(view)
        if view not in self._fresh:
            view.present(*self.table(name))
            self._fresh.add(view)
        return view

    def gene_table(self) -> TableView | None:
        return next((self.table_view(name) for name in self.tables if self._has_genes(name)), None)

    def figure_view(self, name: str) -> FigureView | Picture:
        view, drawing = self._figure_views.get(name), self.drawings[name]
        made = view.figure if isinstance(view, FigureView) and view in self._fresh else drawing.make()
        if view is None:
            view = self._figure_views[name] = Picture() if isinstance(made, Path) else self._linked_view()
            self._right.addWidget(view)
        if isinstance(view, FigureView) and isinstance(made, Figure):
            view.present(made, self.marks if drawing.drag == "select" else Marks(), drawing.drag)
        elif isinstance(view, Picture):
            view.present(QImage(str(made)))
        self._fresh.add(view)
        return view

    def figure_names(self) -> list[str]:
        return [*self.drawings, *[GENE] * bool(self.gene_view and self.marks.gene)]

    def figure_as_seen(self, name: str, *, marked: bool = True) -> Figure | Path:
        view = self.gene_view if name == GENE else self.figure_view(name)
        return view.as_seen(marked=marked) if isinstance(view, FigureView) else self.drawings[name].make()

    # Changes

    def refresh(self) -> None:
        """The calls have changed."""
        self._fresh.clear()
        self.describe()
        self._show_table()
        self._show_figure()
        self._show_verdict()

    def redraw(self, *figures: str) -> None:
        self._fresh -= {view for name, view in self._figure_views.items() if name in figures}
        self._show_figure()

    def pick(self, gene: str) -> None:
        self.marks = replace(self.marks, gene=gene)
        for name, view in self._table_views.items():
            if self._has_genes(name):
                view.point_at(gene)
        self._show_verdict()
        if self.gene_view:
            self.gene_view.present(self.gene_figure(gene), Marks())
        self._show_figure()

    def mark(self, genes: pd.Index, words: str) -> None:
        self.marks = replace(self.marks, genes=genes, label=f"{words} ({len(genes):,})")
        self.unmark.setVisible(bool(len(genes) and self.drawings))
        self.redraw(*self.follow_marks)

    def threshold_dragged(self, value: float) -> None:
        """Only a drawing whose `drag` is "threshold" leads here."""

    def _found(self, genes: pd.Index) -> None:
        if len(genes) and self.marks.gene not in genes:
            self.pick(genes[0])
        self.mark(genes, "found by the search")

    def _unmark(self) -> None:
        if view := self.gene_table():
            view.show_all()  # which marks nothing

    def _box(self, genes: pd.Index) -> None:
        if view := self.gene_table():
            view.keep_only(genes) if len(genes) else view.show_all()
            self.table_tabs.choose(view.model.name)
        self.mark(genes, "in the box")

    def _click(self, name: str) -> None:
        if (view := self.gene_table()) and name in view.model.table.index:
            self.pick(name)

    def _show_verdict(self) -> None:
        if self.gene_view and self.marks.gene:
            self.gene_words.setText(self.gene_verdict(self.marks.gene))

    def _show_table(self) -> None:
        name = self.table_tabs.current
        self._left.setCurrentWidget(self.notes if name == NOTES else self.table_view(name))

    def _show_figure(self) -> None:
        if name := self.figure_tabs.current:
            for each, drawing in self.drawings.items():
                if drawing.tools:
                    drawing.tools.setVisible(each == name)
            self._right.setCurrentWidget(self.figure_view(name))

    def _has_genes(self, table: str) -> bool:
        return self.run.result.tables[table].index.name == "gene"

    def _drag_of(self, figure: Figure) -> str:
        """A figure is linked if it names genes."""
        known = [self.run.result.tables[name].index for name in self.tables if self._has_genes(name)]
        named = [ids_of(points) for panel in figure.panels for points in named_points(panel)]
        named += [panel.y.names for panel in figure.panels if panel.y.names is not None]
        linked = any(str(names[0]).strip("()") in genes for genes in known for names in named if len(names))
        return "select" if linked else "pan"

    def _linked_view(self) -> FigureView:
        view = FigureView()
        view.picked.connect(self._click)
        view.boxed.connect(self._box)
        view.dragged_to.connect(self.threshold_dragged)
        return view

    def tab_order(self) -> list[str]:
        return [*self.tables[:3], NOTES, *self.tables[3:]]

    def _lay_out(self) -> None:
        self._left, self._right = QStackedWidget(), QStackedWidget()
        self._left.addWidget(self.notes)
        titles = {name: table_title(name) for name in self.tab_order()}
        if alerts := sum(note.level != "info" for note in self.run.result.notes):
            titles[NOTES] += f" (▲ {alerts})"
        self.table_tabs, self.figure_tabs = Tabs(titles), Tabs({n: title_of(n) for n in self.drawings}, 6)
        self.table_tabs.chosen.connect(self._show_table)
        self.figure_tabs.chosen.connect(self._show_figure)
        body: QWidget = card(column(self.table_tabs, self._left, grow=self._left, gap=6))
        if self.gene_view:
            gene = card(column(self.gene_words, self.gene_view, grow=self.gene_view, gap=2))
            body = split(body, gene, 0.55, stacked=True)
        if self.drawings:
            tools = [drawing.tools for drawing in self.drawings.values() if drawing.tools]
            head = row(self.figure_tabs, self.unmark, grow=self.figure_tabs)
            right = card(column(head, *tools, self._right, grow=self._right, gap=6))
            body = split(body, right, 0.45)
        self.setLayout(column(self.answer, self.controls, body, grow=body))


def _given(figure: Figure | Path) -> Callable[[], Figure | Path]:
    return lambda: figure
