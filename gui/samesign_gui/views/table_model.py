"""A table's rows in the order shown. Sorting and filtering move only an array of row numbers."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from samesign.report.glossary import explain
from samesign_gui.theme import theme
from samesign_gui.widgets import as_tip
from samesign_gui.wording import heading_of

Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
_TEXT, _NUMBER = (side | Align.AlignVCenter for side in (Align.AlignLeft, Align.AlignRight))
_DISPLAY, _TIP, _ALIGN, _INK = (
    role.value for role in (Role.DisplayRole, Role.ToolTipRole, Role.TextAlignmentRole, Role.ForegroundRole)
)
_ACROSS = Qt.Orientation.Horizontal
CALLS = {"up": "▲ up", "down": "▼ down", "mixed": "◆ mixed", "none": "–"}


def cell_words(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, np.integer):
        return f"{value:,}"
    if not isinstance(value, float):
        return str(value)
    size = abs(value)
    return format(value, ",.0f" if size >= 1000 or not size else ".3f" if size >= 0.001 else ".1e")


class TableModel(QAbstractTableModel):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.table, self.rows = name, pd.DataFrame(), np.arange(0)
        self.headings: list[str] = []
        self._columns: dict[int, Any] = {}

    @property
    def labelled(self) -> bool:
        return self.table.index.name is not None

    def set_table(self, table: pd.DataFrame) -> None:
        """Follow it with `set_rows`."""
        headings = [str(name) for name in [table.index.name] * bool(table.index.name) + list(table.columns)]
        if reshaped := headings != self.headings:
            self.beginResetModel()
            self.rows = np.arange(0)
        self.table, self.headings, self._columns = table, headings, {}
        if reshaped:
            self.endResetModel()

    def set_rows(self, rows: np.ndarray) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def values(self, column: int) -> Any:
        if column not in self._columns:
            place = column - self.labelled
            self._columns[column] = np.asarray(self.table.index if place < 0 else self.table.iloc[:, place])
        return self._columns[column]

    def words(self, row: int, column: int) -> str:
        value = self.values(column)[self.rows[row]]
        if self.headings[column].startswith("score") and isinstance(value, float) and 0 <= value < 0.001:
            return "0.000"
        return CALLS.get(value, value) if self.headings[column] == "call" else cell_words(value)

    def rowCount(self, *_: Any) -> int:
        return len(self.rows)

    def columnCount(self, *_: Any) -> int:
        return len(self.headings)

    def data(self, index: Any, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.words(index.row(), index.column())
        if role == _ALIGN:
            return self._side(index.column())
        if role == _TIP:
            return as_tip(str(self.values(index.column())[self.rows[index.row()]]))
        if role == _INK and self.headings[index.column()] == "call":
            call = self.values(index.column())[self.rows[index.row()]]
            return QColor(theme.of_data(call) if call in ("up", "down", "mixed") else theme["quiet"])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != _ACROSS or section >= len(self.headings):
            return None
        if role == _DISPLAY:
            return heading_of(self.name, self.headings[section])
        if role == _TIP:
            return as_tip(explain(self.name, self.headings[section]))
        return self._side(section) if role == _ALIGN else None

    def _side(self, column: int) -> Qt.AlignmentFlag:
        return _NUMBER if self.values(column).dtype.kind in "fiu" else _TEXT
