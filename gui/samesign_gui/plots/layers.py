"""The layers of one panel, painted as a single item."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF, QTransform

from samesign.figures.data import Axis, Bars, Cells, Intervals, Layer, Line, Panel, Points, Rule, Text
from samesign.figures.labels import Box, clear_shift
from samesign.figures.palette import ROLES, ramp
from samesign.runtime.arrays import Floats
from samesign_gui.plots import raster
from samesign_gui.plots.marks import heat_map
from samesign_gui.theme import theme

MOST_DRAWN_SINGLY = 400
PIXELS_A_POINT = 1.35
CENTRED = Qt.AlignmentFlag.AlignCenter


def small_font() -> QFont:
    font = QFont()
    font.setPixelSize(11)
    return font


def along(axis: Axis, values: ArrayLike) -> Floats:
    """Values as places on an axis."""
    plain = np.asarray(values, float)
    return np.log10(np.where(plain > 0, plain, np.nan)) if axis.log else plain


class Layers(pg.GraphicsObject):
    def __init__(self, box: Any) -> None:
        super().__init__()
        self._box, self.panel, self._to_screen = box, Panel([]), QTransform()
        self._plates: list[Box] = []  # of the names painted so far
        box.sigRangeChanged.connect(self.prepareGeometryChange)

    def boundingRect(self) -> QRectF:
        return self._box.viewRect()

    def paint(self, painter: QPainter, *_: object) -> None:
        self._to_screen = painter.worldTransform()
        area = self._to_screen.mapRect(self.boundingRect())
        if area.width() < 2 or area.height() < 2:
            return
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(small_font())
        if self.panel.y.names is not None and not heat_map(self.panel):
            for row in range(0, len(self.panel.y.names), 2):
                top, bottom = self._y([row - 0.5, row + 0.5])
                painter.fillRect(QRectF(area.left(), top, area.width(), bottom - top), QColor(theme["band"]))
        self._plates.clear()
        for layer in self.panel.layers:
            self._paint(painter, layer, area)

    def _x(self, values: ArrayLike) -> Floats:
        return along(self.panel.x, values) * self._to_screen.m11() + self._to_screen.dx()

    def _y(self, values: ArrayLike) -> Floats:
        return along(self.panel.y, values) * self._to_screen.m22() + self._to_screen.dy()

    def _spots(self, x: ArrayLike, y: ArrayLike) -> list[QPointF]:
        places = np.column_stack([self._x(x), self._y(y)])
        return [QPointF(*place) for place in places[np.isfinite(places).all(axis=1)].tolist()]

    def _paint(self, painter: QPainter, layer: Layer, area: QRectF) -> None:
        colour = theme.of_data(getattr(layer, "colour", "ink"))
        dashes = Qt.PenStyle.DashLine if getattr(layer, "dashed", False) else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(colour), 1.8, dashes))
        painter.setBrush(QColor(colour))
        match layer:
            case Points():
                self._points(painter, layer, area, colour)
            case Line(x, y):
                painter.drawPolyline(QPolygonF(self._spots(x, y)))
            case Rule(x, y):
                ink = ROLES["ink"] if heat_map(self.panel) else theme["quiet" if layer.dashed else "edge"]
                painter.setPen(QPen(QColor(ink), 1, dashes))
                at = int(self._x(x) if x is not None else self._y(y or 0.0)) + 0.5
                upright = QLineF(at, area.top(), at, area.bottom())
                painter.drawLine(upright if x is not None else QLineF(area.left(), at, area.right(), at))
            case Bars(position, height):
                near, far = (np.asarray(position) + side * layer.width / 2 for side in (-1, 1))
                corners = [(near, np.zeros(len(near))), (far, np.nan_to_num(np.asarray(height, float)))]
                ends = [self._spots(*(corner[::-1] if layer.sideways else corner)) for corner in corners]
                for first, second in zip(*ends, strict=False):
                    painter.fillRect(QRectF(first, second).normalized(), QColor(colour))
            case Intervals(y, middle, low, high):
                for row, left, right in np.column_stack([self._y(y), self._x(low), self._x(high)]).tolist():
                    if np.isfinite(left + right):
                        painter.drawLine(QLineF(left, row, right, row))
                for spot in self._spots(middle, y):
                    painter.drawRect(QRectF(spot.x() - 2, spot.y() - 2, 4, 4))
            case Cells():
                self._cells(painter, layer, area)
            case Text(text, None):
                painter.setPen(QColor(theme["quiet"]))
                painter.drawText(area, CENTRED | Qt.TextFlag.TextWordWrap, text)
            case Text(text, (x, y)):
                self._name(painter, text.strip(), QPointF(float(self._x(x)), float(self._y(y))), area)

    def _points(self, painter: QPainter, points: Points, area: QRectF, colour: str) -> None:
        diameter = points.size * PIXELS_A_POINT
        if np.size(points.x) > MOST_DRAWN_SINGLY:
            fine = painter.device().devicePixelRatioF()
            x, y = (self._x(points.x) - area.left()) * fine, (self._y(points.y) - area.top()) * fine
            size = (int(area.width() * fine), int(area.height() * fine))
            image = raster.dots(x, y, size, diameter * fine, colour)
            image.setDevicePixelRatio(fine)
            painter.drawImage(area.topLeft(), image)
            return
        painter.setPen(QPen(QColor(colour), 1.4) if points.hollow else Qt.PenStyle.NoPen)
        painter.setBrush(Qt.BrushStyle.NoBrush if points.hollow else QColor(colour))
        for spot in self._spots(points.x, points.y):
            painter.drawEllipse(spot, diameter / 2, diameter / 2)

    def _cells(self, painter: QPainter, cells: Cells, area: QRectF) -> None:
        values, view = np.asarray(cells.values), self.boundingRect()
        fine = painter.device().devicePixelRatioF()
        rows = _under(view.top(), view.bottom(), area.height() * fine, len(values))
        columns = _under(view.left(), view.right(), area.width() * fine, values.shape[1])
        painter.drawImage(area, raster.cells(values, rows, columns, cells.limits))
        if cells.digits is None:
            return
        size = QRectF(0, 0, abs(self._to_screen.m11()), abs(self._to_screen.m22()))
        texts = {at: f"{value:,.{cells.digits}f}" for at, value in np.ndenumerate(values) if value == value}
        if any(painter.fontMetrics().horizontalAdvance(text) > size.width() for text in texts.values()):
            return
        for (row, column), text in texts.items():
            size.moveCenter(self._to_screen.map(QPointF(column, row)))
            deep = abs(values[row, column]) > 0.6 * ramp(cells.limits)[2]
            painter.setPen(QColor("white" if deep else ROLES["ink"]))
            painter.drawText(size, CENTRED, text)

    def _name(self, painter: QPainter, text: str, spot: QPointF, area: QRectF) -> None:
        """On a plate, to the right of its point if there is room, and never cut by the panel's edge."""
        if not area.adjusted(-1, -1, 1, 1).contains(spot):
            return
        wrapped = CENTRED | Qt.TextFlag.TextWordWrap
        plate = painter.boundingRect(area.adjusted(2, 0, -2, 0), wrapped, text).adjusted(-2, 0, 2, 0)
        left = spot.x() + 7 if spot.x() + 7 + plate.width() < area.right() else spot.x() - 7 - plate.width()
        plate.moveTo(max(left, area.left()), max(spot.y() + 7 - plate.height(), area.top()))
        box = (plate.x(), plate.y(), plate.width(), plate.height())
        if shift := clear_shift(box, self._plates, area.top(), area.bottom()):
            plate.translate(0, shift)
            painter.setPen(QPen(painter.pen().color(), 0.7))
            painter.drawLine(
                spot, QPointF(plate.left() if left > spot.x() else plate.right(), plate.center().y())
            )
        self._plates.append((plate.x(), plate.y(), plate.width(), plate.height()))
        ground = QColor(theme["card"])
        ground.setAlpha(205)
        painter.fillRect(plate, ground)
        painter.drawText(plate, wrapped, text)


def _under(first: float, last: float, pixels: float, size: int) -> np.ndarray:
    """The row or column under each pixel."""
    middles = first + (last - first) * (np.arange(int(pixels)) + 0.5) / int(pixels)
    return np.rint(middles).astype(np.intp).clip(0, size - 1)
