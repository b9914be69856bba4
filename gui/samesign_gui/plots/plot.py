"""One panel on screen, and what the mouse does to it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from samesign.figures.data import Axis, Bars, Intervals, Line, Panel, Points, Rule, Text
from samesign_gui.plots.axes import Heading, Scale
from samesign_gui.plots.layers import Layers, along
from samesign_gui.plots.marks import heat_map, ids_of, named_points, row_of

NEAR = 8  # pixels
RIGHT_MARGIN = 12
Range = tuple[float, float]


class Box(pg.ViewBox):
    """The wheel zooms, and a double click undoes it. A drag selects, moves the threshold, or pans."""

    picked = Signal(str)
    boxed = Signal(object)
    dragged_to = Signal(float)

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.panel, self.drag, self.zoomed = Panel([]), "pan", False
        self.held = False  # while the threshold is dragged, the axes must stay put under the mouse
        self.disableAutoRange()
        self.rbScaleBox.setPen(pg.mkPen("#2b74c2"))
        self.rbScaleBox.setBrush(pg.mkBrush("#2b74c230"))
        self.sigRangeChangedManually.connect(lambda: setattr(self, "zoomed", True))

    def show_all(self) -> None:
        self.zoomed, cells = False, heat_map(self.panel)
        (left, right), (low, high) = (_extent(self.panel, which) for which in "xy")
        bounds = {"xMin": left, "xMax": right, "yMin": low, "yMax": high}
        self.setLimits(**(bounds if cells else dict.fromkeys(bounds)))
        self.invertY(bool(cells) or self.panel.y.names is not None)
        self.setRange(xRange=(left, right), yRange=(low, high), padding=0)

    def zoom_to(self, x: Range | None = None, y: Range | None = None) -> None:
        self.setRange(xRange=x, yRange=y, padding=0)
        self.zoomed = True

    def bring_into_view(self, gene: str) -> None:
        low, high = self.viewRange()[1]
        if (row := row_of(self.panel, gene)) is not None and not low < row < high:
            self.translateBy(y=row - (low + high) / 2)

    def as_seen(self, panel: Panel) -> Panel:
        """The panel with this box's zoom."""
        if not self.zoomed:
            return panel
        x, y = self.viewRange()
        if cells := heat_map(panel):
            return _cropped(
                panel, cells, *(slice(int(low + 0.5), int(np.ceil(high + 0.5))) for low, high in (y, x))
            )
        return replace(panel, x=_limited(panel.x, x), y=_limited(panel.y, y[::-1] if self.yInverted() else y))

    def under(self, scene: QPointF) -> tuple[str, str]:
        """The name of what is at this place, and words on it."""
        at, panel = self.mapSceneToView(scene), self.panel
        if cells := heat_map(panel):
            row, column, values = round(at.y()), round(at.x()), np.asarray(cells.values)
            if not (0 <= row < len(values) and 0 <= column < values.shape[1]):
                return "", ""
            names = ["" if a.names is None else a.names[n] for a, n in ((panel.y, row), (panel.x, column))]
            value = "not measured" if np.isnan(values[row, column]) else f"{values[row, column]:,.5g}"
            bands = [f"{band.name}: {band.categories[column]}" for band in cells.bands]
            lines = [" in ".join(filter(None, names)), *bands, f"{cells.label}: {value}"]
            return names[0].strip("()"), "\n".join(filter(None, lines))
        nearest, found, (wide, tall) = float(NEAR), ("", ""), self.viewPixelSize()
        for points in named_points(panel):
            x, y = along(panel.x, points.x), along(panel.y, points.y)
            apart = np.nan_to_num(np.hypot((x - at.x()) / wide, (y - at.y()) / tall), nan=np.inf)
            if apart.size and apart[place := apart.argmin()] <= nearest:
                name, spot = str(ids_of(points)[place]), ((panel.x, points.x), (panel.y, points.y))
                lines = [f"{a.label}: {np.asarray(v)[place]:.3g}" for a, v in spot if a.label and not a.names]
                nearest, found = apart[place], (name, "\n".join([name, *lines]))
        return found

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        if event.double():
            self.show_all()
        elif name := self.under(event.scenePos())[0]:
            self.picked.emit(name)

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        if heat_map(self.panel) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            axis = 1
        super().wheelEvent(event, axis)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if self.drag == "pan" or axis is not None or shifted or event.button() != Qt.MouseButton.LeftButton:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        start, now = (self.mapSceneToView(at) for at in (event.buttonDownScenePos(), event.scenePos()))
        if self.drag == "threshold":
            self.held = not event.isFinish()
            self.dragged_to.emit(float(np.clip(now.y(), *self.viewRange()[1])))
        elif event.isFinish():
            self.rbScaleBox.hide()
            self.boxed.emit(self._inside(QRectF(start, now).normalized()))
        else:
            self.updateScaleBox(event.buttonDownScenePos(), event.scenePos())

    def _inside(self, box: QRectF) -> pd.Index:
        found = pd.Index([], dtype=str)
        for points in named_points(self.panel):
            x, y = along(self.panel.x, points.x), along(self.panel.y, points.y)
            inside = (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
            found = found.append(ids_of(points)[inside])
        return found.unique()


class Plot(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.box = Box()
        self._heading, self._layers = Heading(self.box), Layers(self.box)
        self._x, self._y = Scale("bottom"), Scale("left")
        self._x.linkToView(self.box)
        self._y.linkToView(self.box)
        self.box.addItem(self._layers, ignoreBounds=True)
        grid = pg.QtWidgets.QGraphicsGridLayout(self)
        grid.setContentsMargins(0, 0, RIGHT_MARGIN, 0)
        grid.setSpacing(0)
        for item, row, column in ((self._heading, 0, 1), (self._y, 1, 0), (self.box, 1, 1), (self._x, 2, 1)):
            grid.addItem(item, row, column)
        grid.setColumnStretchFactor(1, 1)

    def describe_side(self, panel: Panel) -> float:
        """Set the left axis. Return the width that is then not for data."""
        cells = heat_map(panel)
        self._y.describe(panel.y, 0, least=44 * bool(cells and cells.bands))
        return self._y.maximumWidth() + RIGHT_MARGIN

    def describe(self, panel: Panel, width: float) -> None:
        """The zoom is kept if the axes mean what they did."""
        old, self.box.panel, cells = self.box.panel, panel, heat_map(panel)
        self._heading.describe(panel.title, cells.bands if cells else ())
        self._x.describe(panel.x, width)
        alike = all((a.label, a.names) == (b.label, b.names) for a, b in ((old.x, panel.x), (old.y, panel.y)))
        if not (alike and (self.box.zoomed or self.box.held)):
            self.box.show_all()

    def draw(self, panel: Panel, gene: str) -> None:
        self._layers.panel, self._y.lit = panel, row_of(panel, gene)
        self._y.update()
        self._layers.update()


def _extent(panel: Panel, which: str) -> Range:
    axis: Axis = getattr(panel, which)
    if axis.limits:
        low, high = np.sort(along(axis, axis.limits))
        return low, high
    if cells := heat_map(panel):
        return -0.5, np.shape(cells.values)[which == "x"] - 0.5
    if axis.names is not None:
        return -0.5, max(len(axis.names), 1) - 0.5
    parts: list[Any] = [[]]
    for layer in panel.layers:
        if isinstance(layer, Bars):
            lengthwise = layer.sideways == (which == "x")
            sides = np.add.outer(layer.position, [-layer.width / 2, layer.width / 2])
            parts += [layer.height, [0]] if lengthwise else [sides]
        elif isinstance(layer, Text) and layer.at:
            parts.append(layer.at[which == "y"])
        elif isinstance(layer, Intervals) and which == "x":
            parts += [layer.low, layer.middle, layer.high]
        elif isinstance(layer, Points | Line | Rule | Intervals) and getattr(layer, which) is not None:
            parts.append(getattr(layer, which))
    places = np.concatenate([along(axis, part).ravel() for part in parts])
    if not (places := places[np.isfinite(places)]).size:
        return 0, 1
    margin = 0.06 * (np.ptp(places) or 1)
    on_ground = places.min() == 0 and any(isinstance(layer, Bars) for layer in panel.layers)
    return places.min() - margin * (not on_ground), places.max() + margin


def _limited(axis: Axis, ends: list[float]) -> Axis:
    first, last = (10**end if axis.log else end for end in ends)
    return replace(axis, limits=(first, last))


def _cropped(panel: Panel, cells: Any, rows: slice, columns: slice) -> Panel:
    """Only the part of a heat map that is in view, so that its names and bands stay with it."""
    values = np.asarray(cells.values)[rows, columns]
    bands = tuple(replace(band, categories=band.categories[columns]) for band in cells.bands)
    rules = [
        layer.y - rows.start for layer in panel.layers if isinstance(layer, Rule) and layer.y is not None
    ]
    layers = [
        replace(cells, values=values, bands=bands),
        *(Rule(y=y, dashed=False) for y in rules if -1 < y < len(values)),
    ]
    x, y = (
        replace(axis, names=None if axis.names is None else axis.names[part])
        for axis, part in ((panel.x, columns), (panel.y, rows))
    )
    return Panel(layers, x, y, panel.title)
