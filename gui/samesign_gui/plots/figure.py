"""Any figure of the core, on screen."""

import math
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from samesign.figures.data import Figure
from samesign_gui.plots.legend import legend
from samesign_gui.plots.marks import Marks, heat_map, named_points, with_marks
from samesign_gui.plots.plot import Plot
from samesign_gui.theme import theme
from samesign_gui.widgets import as_tip, column, label, say
from samesign_gui.wording import for_the_window

LEAST_PANEL = 150  # pixels; a figure with more rows than then fit is scrolled
HINTS = {
    "select": "Click a gene, or drag a box around several. Scroll to zoom, Shift-drag to move.",
    "threshold": "Drag the dashed line to move the threshold.",
    "pan": "Scroll to zoom, drag to move.",
    "rows": "Click a row for its gene. Scroll to zoom (with Ctrl, only the rows), drag to move.",
}


class FigureView(QWidget):
    picked = Signal(str)
    boxed = Signal(object)
    dragged_to = Signal(float)

    def __init__(self, *, bare: bool = False) -> None:
        """A `bare` view has no title or caption."""
        super().__init__()
        self.figure, self.marks = Figure("", "", "", []), Marks()
        self.plots: list[Plot] = []
        self._bare, self._drag, self._columns = bare, "pan", 0
        self.canvas = pg.GraphicsLayoutWidget()
        self.canvas.ci.setContentsMargins(0, 0, 0, 0)
        self.canvas.scene().sigMouseMoved.connect(self._hover)
        self._area = QScrollArea(widgetResizable=True)
        self._area.setWidget(self.canvas)
        self._area.viewport().installEventFilter(self)
        self._title, self._caption = label(style="heading"), label(style="small")
        self._legend = label(style="small", rich=True)
        self._legend.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(self._title, self._area, self._legend, self._caption, grow=self._area, gap=3))
        theme.changed.connect(self._lay_out)
        theme.changed.connect(self._draw)

    def present(self, figure: Figure, marks: Marks, drag: str = "pan") -> None:
        """`drag` is "select" if its points are genes, or "threshold" if its rule can be moved."""
        if figure is not self.figure:
            self.figure, self._drag = figure, drag
            self._lay_out()
        if marks.gene != self.marks.gene:
            for plot in self.plots:
                plot.box.bring_into_view(marks.gene)
        self.marks = marks
        self._draw()

    def as_seen(self, *, marked: bool) -> Figure:
        """The figure with the view's zoom, and its selection if `marked`, for the core to draw."""
        pairs = zip(
            self.plots, with_marks(self.figure, self.marks if marked else Marks()).panels, strict=True
        )
        return replace(self.figure, panels=[plot.box.as_seen(panel) for plot, panel in pairs])

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._lay_out()
        return False

    def _draw(self) -> None:
        marked = with_marks(self.figure, self.marks)
        for plot, panel in zip(self.plots, marked.panels, strict=True):
            plot.draw(panel, self.marks.gene)
        say(self._legend, legend(marked))

    def _lay_out(self) -> None:
        figure, panels = self.figure, self.figure.panels
        self.canvas.setBackground(theme["card"])
        columns = self._best_columns()
        if (columns, len(panels)) != (self._columns, len(self.plots)):
            self._arrange(columns)
        width, hint = self._share_width(columns), "pan"
        for plot, panel in zip(self.plots, panels, strict=True):
            plot.describe(panel, width)
            can = self._drag == "threshold" or bool(named_points(panel))
            plot.box.drag = self._drag if can else "pan"
            plot.box.setCursor(
                Qt.CursorShape.SizeVerCursor if self._drag == "threshold" else Qt.CursorShape.ArrowCursor
            )
            hint = self._drag if can else "rows" if heat_map(panel) and self._drag == "select" else hint
        rows = math.ceil(len(panels) / columns)
        self.canvas.setMinimumHeight(LEAST_PANEL * rows * (rows > 1))
        say(self._title, "" if self._bare else figure.title)
        words = f"{for_the_window(figure.caption)} {HINTS[hint]} Double-click to see all."
        say(self._caption, "" if self._bare else words)
        self.canvas.viewport().update()

    def _share_width(self, columns: int) -> float:
        """The width of a panel's data, which is the same for all, however long the names at their left."""
        grid = self.canvas.ci.layout
        margins = [
            plot.describe_side(panel) for plot, panel in zip(self.plots, self.figure.panels, strict=True)
        ]
        widest = [max(margins[place::columns], default=0) for place in range(columns)]
        spare = self._area.viewport().width() - sum(widest) - grid.horizontalSpacing() * (columns - 1)
        width = max(spare / columns, 1)
        for place, plot in enumerate(self.plots):
            plot.setPreferredWidth(widest[place % columns] + width)
        return width

    def _best_columns(self) -> int:
        """The grid whose panels come nearest to their intended shape. A pair or a square stays one."""
        figure, size = self.figure, self._area.size()
        count, (wide, tall) = max(len(figure.panels), 1), figure.panel_size
        if count in (2, figure.columns**2):
            return min(count, figure.columns)

        def scale(columns: int) -> float:
            height = max(size.height() / math.ceil(count / columns), LEAST_PANEL)
            return min(size.width() / columns / wide, height / tall)

        return max(range(1, count + 1), key=scale)

    def _arrange(self, columns: int) -> None:
        grid, self._columns = self.canvas.ci, columns
        for plot in self.plots:
            grid.removeItem(plot)
        del self.plots[len(self.figure.panels) :]
        while len(self.plots) < len(self.figure.panels):
            self.plots.append(plot := Plot())
            for name in ("picked", "boxed", "dragged_to"):
                getattr(plot.box, name).connect(getattr(self, name))
        for place, plot in enumerate(self.plots):
            grid.addItem(plot, *divmod(place, columns))

    def _hover(self, at: QPointF) -> None:
        boxes = (plot.box for plot in self.plots if plot.box.sceneBoundingRect().contains(at))
        QToolTip.showText(QCursor.pos(), as_tip(next((box.under(at)[1] for box in boxes), "")), self)
