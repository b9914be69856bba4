"""A table that searches, sorts, and takes a pasted list."""

import re

import numpy as np
import pandas as pd
from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QTableView, QWidget

from samesign.runtime.notes import counted, listed
from samesign_gui.views.table_model import TableModel
from samesign_gui.widgets import Picker, button, column, having, holder, label, row

SHOWING = {"": "Called or not", "called": "Called", "up": "Up", "down": "Down", "none": "Not called"}
MOST_FITTED = 60  # columns
THIRD_COLUMN = {"agreement": "called_without", "lrt": "p"}  # shown early, since few scroll sideways


def plain_table() -> QTableView:
    view = having(
        QTableView(showGrid=False, wordWrap=False), alternatingRowColors=True, tabKeyNavigation=False
    )
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(23)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    return view


def fit_columns(view: QTableView, model: TableModel, longest: int = 290) -> None:
    """By the first rows, since measuring them all would be slow."""
    bold = view.font()
    bold.setBold(True)
    measure, measure_bold = view.fontMetrics().horizontalAdvance, QFontMetrics(bold).horizontalAdvance
    for place in range(min(model.columnCount(), MOST_FITTED)):
        cells = [model.words(at, place) for at in range(min(30, model.rowCount()))]
        heading = measure_bold(model.headerData(place, Qt.Orientation.Horizontal))
        least = 76 if model.headings[place] == "call" else 56
        view.setColumnWidth(place, int(min(longest, max(least, max([heading, *map(measure, cells)]) + 17))))


class TableView(QWidget):
    picked = Signal(str)
    listed = Signal(object)  # the rows that a search found; none once it is cleared

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model, self.view, self.current = TableModel(name), plain_table(), ""
        self._order, self._sorting = np.arange(0), (-1, False)
        self._found: np.ndarray | None = None
        self._names, self._folded, self._missing = pd.Index([]), pd.Index([]), ""
        self.view.setModel(self.model)
        self.view.selectionModel().currentRowChanged.connect(self._pick)
        header = self.view.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.search = QLineEdit(clearButtonEnabled=True, maxLength=10_000_000)
        self.search.setAcceptDrops(False)
        self.search.textChanged.connect(self._search)
        self.showing = Picker(SHOWING)
        self.showing.setMinimumContentsLength(10)
        self.showing.currentIndexChanged.connect(self._arrange)
        self.count = label(style="small")
        self._all = button("Show all", self.show_all, "link")
        copy = button("Copy names", self.copy_names, "link", "Copy the first column of the rows shown")
        QShortcut(QKeySequence.StandardKey.Copy, self.view, self.copy_names).setContext(
            Qt.ShortcutContext.WidgetShortcut
        )
        self._foot = holder(row(self.count, self._all, grow=self.count))
        tools = row(self.search, self.showing, copy, grow=self.search)
        self.setLayout(column(tools, self.view, self._foot, grow=self.view, gap=3))

    def present(self, table: pd.DataFrame, order: np.ndarray | None = None) -> None:
        """The search, the sorting and the current row stay as they were. `order` is the rows' own."""
        headings = self.model.headings
        self.model.set_table(table)
        self._order = np.arange(len(table)) if order is None else order
        names = table.index if self.model.labelled else pd.Index(table.iloc[:, 0])
        if not names.is_(self._names):
            kept = None if self._found is None else self._names[self._found]
            self._names, self._folded = names, names.astype(str).str.casefold()
            self._found = None if kept is None else names.isin(kept)
        self._arrange()
        if self.model.headings != headings:
            self.showing.setVisible("call" in table)
            noun = {"gene": "gene", "set": "gene set"}.get(self.model.headings[0], "row")
            self.search.setPlaceholderText(f"Search {counted(len(table), noun)}, or paste a list")
            third = "effect" if "call" in table else THIRD_COLUMN.get(self.model.name)
            if third in self.model.headings:
                header = self.view.horizontalHeader()
                header.moveSection(header.visualIndex(self.model.headings.index(third)), 2)
            fit_columns(self.view, self.model)

    def full(self) -> pd.DataFrame:
        return self.model.table.iloc[self._order]

    def as_seen(self) -> pd.DataFrame:
        return self.model.table.iloc[self.model.rows]

    def keep_only(self, names: pd.Index) -> None:
        self._clear_search()
        self._found = self._names.isin(names)
        self._arrange()

    def show_all(self) -> None:
        self._clear_search()
        self.showing.setCurrentIndex(0)
        self._search("")

    def point_at(self, name: str) -> None:
        self.current = name
        self._light_current(scroll=True)

    def copy_names(self) -> None:
        QApplication.clipboard().setText("\n".join(map(str, self._names[self.model.rows])))

    def _clear_search(self) -> None:
        self.search.blockSignals(True)
        self.search.clear()
        self.search.blockSignals(False)
        self._missing = ""

    def _search(self, text: str) -> None:
        """One word finds the names that hold it; a list finds exactly its names."""
        words = [word for word in re.split(r"[\s,;]+", text) if word]
        self._found, self._missing, part = None, "", text.strip().casefold()
        if len(words) > 1:
            self._found = self._folded.isin([word.casefold() for word in words])
            present = set(self._folded[self._found])
            self._missing = listed(word for word in words if word.casefold() not in present)
        if part and (self._found is None or not self._found.any()):
            self._found = np.array([part in name for name in self._folded.tolist()], bool)
            self._missing *= not self._found.any()
        self._arrange()
        self.listed.emit(self._names[:0] if self._found is None else self._names[self._found])

    def _sort(self, place: int, order: Qt.SortOrder) -> None:
        self._sorting = (place, order == Qt.SortOrder.DescendingOrder)
        self._arrange()
        self.view.scrollToTop()

    def _arrange(self) -> None:
        rows, (place, falling), wanted = self._order, self._sorting, self.showing.currentData()
        if self._found is not None:
            rows = rows[self._found[rows]]
        if wanted and "call" in self.model.table:
            calls = self.model.values(self.model.headings.index("call"))[rows]
            rows = rows[calls != "none" if wanted == "called" else calls == wanted]
        if 0 <= place < self.model.columnCount():
            keys = self.model.values(place)
            if keys.dtype.kind not in "fi":
                keys = pd.factorize(keys, sort=True)[0]
            rows = rows[np.argsort(-keys[rows] if falling else keys[rows], kind="stable")]
        self.model.set_rows(rows)
        self._light_current(scroll=False)
        total, narrowed = counted(len(self._order), "row"), len(rows) < len(self._order)
        absent = f" · Not in this table: {self._missing}" * bool(self._missing)
        self.count.setText((f"{len(rows):,} of {total}" if narrowed else total) + absent)
        self._foot.setVisible(narrowed or bool(absent))

    def _light_current(self, *, scroll: bool) -> None:
        selection, rows = self.view.selectionModel(), np.arange(0)
        if self.model.labelled and self._names.is_unique and self.current in self._names:
            rows = np.flatnonzero(self.model.rows == self._names.get_loc(self.current))
        if not rows.size:
            selection.clearSelection()
        elif (index := self.model.index(int(rows[0]), 0)).row() != selection.currentIndex().row():
            across = self.view.horizontalScrollBar().value()
            self.view.setAutoScroll(scroll)
            flags = QItemSelectionModel.SelectionFlag
            selection.setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
            self.view.setAutoScroll(True)
            self.view.horizontalScrollBar().setValue(across)

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid() and (name := str(self._names[self.model.rows[index.row()]])) != self.current:
            self.current = name
            self.picked.emit(name)
