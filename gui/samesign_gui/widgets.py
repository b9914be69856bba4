"""Small pieces that every step is built from."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from html import escape
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSplitter,
    QWidget,
)

Part = QWidget | QLayout | None  # None is a gap that takes the spare room
Made = TypeVar("Made", bound=QWidget)
GAP = 8


def having(widget: Made, **properties: object) -> Made:
    """Set properties that it inherits, which Qt's constructors take but their type stubs do not."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def label(text: str = "", style: str = "", *, wrap: bool = True, rich: bool = False) -> QLabel:
    """`style` names a rule of style.qss. Text is never read as markup unless it is `rich`."""
    made = having(QLabel(text, wordWrap=wrap), objectName=style)
    made.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
    return made


def as_tip(text: str) -> str:
    """A tooltip that shows just this text. Qt would read one that looks like markup as markup."""
    return text and f'<p style="white-space:pre-wrap">{escape(text)}</p>'


def as_caption(text: str) -> str:
    """For a button or a menu, where a lone & marks a shortcut."""
    return text.replace("&", "&&")


def say(where: QLabel, text: str) -> None:
    """Set a label that takes no room while it is empty."""
    where.setText(text)
    where.setVisible(bool(text))


def button(text: str, action: Callable[[], object], style: str = "", tip: str = "") -> QPushButton:
    made = having(QPushButton(as_caption(text)), objectName=style, toolTip=as_tip(tip))
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: action())
    return made


def row(*parts: Part, grow: Part = None, gap: int = GAP) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, grow, gap)


def column(*parts: Part, grow: Part = None, gap: int = GAP) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, grow, gap)


def _box(direction: QBoxLayout.Direction, parts: Iterable[Part], grow: Part, gap: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box


def holder(layout: QLayout, style: str = "", margin: int = 0) -> QFrame:
    made = having(QFrame(), objectName=style)
    layout.setContentsMargins(margin, margin * 3 // 4, margin, margin * 3 // 4)
    made.setLayout(layout)
    return made


def card(layout: QLayout) -> QFrame:
    return holder(layout, "card", 12)


def scrolled(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(holder(layout, "scrolled"))
    layout.setContentsMargins(0, 0, GAP, 0)
    return area


def split(first: QWidget, second: QWidget, share: float, *, stacked: bool = False) -> QSplitter:
    """Two panes, of which the first starts with `share` of the room."""
    made = QSplitter(Qt.Orientation.Vertical if stacked else Qt.Orientation.Horizontal)
    made.setHandleWidth(GAP)
    made.setChildrenCollapsible(False)
    made.addWidget(first)
    made.addWidget(second)
    made.setSizes([int(9000 * share), int(9000 * (1 - share))])
    return made


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Picker(QComboBox):
    """A drop-down list of values, each shown in its own words."""

    def __init__(self, choices: Mapping[str, str] | None = None) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=8)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer(choices or {})

    def offer(self, choices: Mapping[str, str], chosen: str | None = None) -> None:
        self.clear()
        for value, words in choices.items():
            self.addItem(words, value)
        if chosen is not None:
            self.choose(chosen)

    def choose(self, value: str) -> None:
        if self.findData(value) < 0:
            self.addItem(value, value)
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling through a form must not swap case and control


class Tabs(QWidget):
    """A row of tabs. Those past the first `most` are in a menu."""

    chosen = Signal(str)

    def __init__(self, titles: Mapping[str, str], most: int = 5) -> None:
        super().__init__()
        self.titles, self.current = dict(titles), next(iter(titles), "")
        names = list(titles)
        shown = names if len(names) <= most else names[: most - 1]
        self.buttons = {name: self._tab(titles[name], name) for name in shown}
        self.setLayout(layout := row(*self.buttons.values(), gap=0))
        self._more = having(QPushButton(), objectName="tab", checkable=True)
        if len(shown) < len(names):
            menu = QMenu(self)
            for name in names[len(shown) :]:
                menu.addAction(titles[name], partial(self.choose, name))
            self._more.setMenu(menu)
            layout.addWidget(self._more)
        layout.addStretch(1)
        self._light()

    def choose(self, name: str) -> None:
        self.current = name
        self._light()
        self.chosen.emit(name)

    def _tab(self, title: str, name: str) -> QPushButton:
        tab = button(title, lambda: self.choose(name), "tab")
        tab.setCheckable(True)
        return tab

    def _light(self) -> None:
        for name, tab in self.buttons.items():
            tab.setChecked(name == self.current)
        hidden = self.current not in self.buttons
        self._more.setChecked(hidden)
        self._more.setText(f"{self.titles.get(self.current) if hidden else 'More'} ▾")
