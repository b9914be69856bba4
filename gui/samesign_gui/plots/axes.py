"""Axes that show as many names as fit, and the coloured bars above a heat map."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from samesign.figures.data import Axis, Band
from samesign.figures.palette import band_colours
from samesign_gui.plots.layers import CENTRED, small_font
from samesign_gui.theme import theme

LINE, BAND, TIGHTEST = 13, 13, 7.4  # pixels; names in rows any tighter are thinned out
LONGEST_NAME = {"left": 190, "bottom": 116}
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Scale(pg.AxisItem):
    def __init__(self, side: str) -> None:
        self.axis, self._upright, self._longest, self._lines = Axis(), False, 0, 0
        self.lit: int | None = None  # the name that is always shown, in bold
        super().__init__(side, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=small_font(), maxTickLevel=0, tickTextOffset=3, hideOverlappingLabels=False)

    def describe(self, axis: Axis, room: float, least: int = 0) -> None:
        """`room` is about how many pixels long the axis will be."""
        self.axis, self._metrics = axis, QFontMetrics(small_font())
        depth = 38 if self.orientation == "left" else 20
        if (names := axis.names) is not None:
            some = [str(name) for name in names[:: max(1, len(names) // 200)]]
            widest = max(map(self._metrics.horizontalAdvance, some), default=0) + 8
            self._longest = min(widest, LONGEST_NAME[self.orientation])
            self._upright = self.orientation == "bottom" and widest * len(names) > room
            depth = self._longest + 6 if self._upright or self.orientation == "left" else depth
        too_long = self.orientation == "bottom" and self._metrics.horizontalAdvance(axis.label) > room - 8
        self._lines = bool(axis.label) * (1 + too_long)
        depth = max(least, depth + (LINE + 2) * self._lines + 1)
        self.setWidth(depth) if self.orientation == "left" else self.setHeight(depth)
        if self.pen().color().name() != theme["edge"]:
            self.setPen(theme["edge"])
            self.setTextPen(theme["quiet"])
        self.picture = None
        self.update()

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        wanted = (high - low) / max(4.6, min(7, size / (30 if self.orientation == "left" else 48))) or 1
        power = 10 ** math.floor(math.log10(wanted))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= wanted * 0.9)
        if self.axis.log:
            decades = range(math.floor(low), math.ceil(high) + 1, max(1, int(step)))
            places = [d + math.log10(n) for d in decades for n in ((1, 2, 5) if step < 0.6 else (1,))]
        else:
            places = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
        return [(step, [place for place in places if low <= place <= high])]

    def tickStrings(self, values: Sequence[float], *_: float) -> list[str]:
        return [f"{10**value if self.axis.log else value:,g}".replace("-", "−") for value in values]

    def paint(self, painter: QPainter, *rest: Any) -> None:
        if self.axis.names is None:
            super().paint(painter, *rest)
        width, height = self.size().width(), self.size().height()
        if self.axis.names is not None:
            self._paint_names(painter, self.axis.names, width)
        painter.setFont(small_font())
        painter.setPen(QColor(theme["ink"]))
        if self.orientation == "left":
            painter.rotate(-90)
            painter.drawText(
                QRectF(-height, 0, height, LINE + 2), CENTRED, _cut(painter, self.axis.label, height)
            )
        else:
            tall = (LINE + 2) * self._lines
            plate = QRectF(0, height - tall - 1, width, tall)
            painter.drawText(plate, CENTRED | Qt.TextFlag.TextWordWrap, self.axis.label)

    def _paint_names(self, painter: QPainter, names: Sequence[str], width: float) -> None:
        view, side = self.linkedView(), self.orientation == "left"
        low, high = sorted(self.range)
        pixels = (view.height() if side else view.width()) / ((high - low) or 1)
        font, every = small_font(), 1
        if (side or self._upright) and pixels < TIGHTEST:
            every = math.ceil(LINE / max(pixels, 1e-6))
        elif side or self._upright:
            font.setPixelSize(min(font.pixelSize(), round(pixels) + 1))
        first = max(0, math.ceil(low / every) * every) + every // 2
        places = list(range(first, min(len(names), int(high) + 1), every))
        if self.lit is not None and low < self.lit < high:
            places = [*(place for place in places if abs(place - self.lit) >= every), self.lit]
        for place in places:
            font.setBold(place == self.lit)
            painter.setFont(font)
            painter.setPen(QColor(theme["accent" if place == self.lit else "ink"]))
            at, name = (place - low) * pixels, _cut(painter, str(names[place]), self._longest)
            painter.save()
            if side:
                painter.drawText(QRectF(0, at - LINE, width - 4, 2 * LINE), RIGHT, name)
            elif self._upright:
                painter.translate(at, 4)
                painter.rotate(-90)
                painter.drawText(QRectF(-self._longest, -LINE, self._longest, 2 * LINE), RIGHT, name)
            else:
                painter.drawText(QRectF(at - 100, 3, 200, LINE + 2), CENTRED, name)
            painter.restore()


class Heading(pg.GraphicsWidget):
    """Above a panel: its title, then any bands, which follow the heat map's zoom."""

    def __init__(self, box: Any) -> None:
        super().__init__()
        self._box, self._title = box, ""
        self._bands: Sequence[Band] = ()
        self._runs: list[list[tuple[int, int, QColor]]] = []
        box.sigXRangeChanged.connect(lambda: self.update())

    def describe(self, title: str, bands: Sequence[Band]) -> None:
        self._title, self._bands, colours = title, bands, band_colours(bands)
        self._runs = [
            [
                (places[0], places[-1], QColor(colours[band.name, category]))
                for category, run in groupby(range(len(band.categories)), band.categories.__getitem__)
                for places in [list(run)]
            ]
            for band in bands
        ]
        self.setFixedHeight(4 + (LINE + 3) * bool(title) + BAND * len(bands))
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(QPointF(-60, 0), self.rect().bottomRight())

    def paint(self, painter: QPainter, *_: object) -> None:
        width, (low, high) = self.size().width(), self._box.viewRange()[0]
        painter.setFont(small_font())
        painter.setPen(QColor(theme["ink"]))
        for place, (band, runs) in enumerate(zip(self._bands, self._runs, strict=True)):
            strip = QRectF(0, self.size().height() - 1 - BAND * (place + 1), width, BAND - 2)
            painter.drawText(QRectF(-60, strip.top() - 3, 56, BAND + 3), RIGHT, band.name)
            for first, last, colour in runs:
                left, right = ((at - low) / (high - low) * width for at in (first - 0.5, last + 0.5))
                painter.fillRect(strip.intersected(QRectF(left, 0, right - left, 999)), colour)
        font = small_font()
        font.setBold(True)
        painter.setFont(font)
        painter.drawText(QPointF(0, LINE), _cut(painter, self._title, width))


def _cut(painter: QPainter, text: str, pixels: float) -> str:
    return painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(pixels))
