"""The light and dark themes."""

from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QPalette, qGray
from PySide6.QtWidgets import QApplication, QWidget

ASSETS = Path(__file__).parent / "assets"
_LIGHT_AND_DARK = {
    "page": ("#f2f4f7", "#15181d"),
    "card": ("#ffffff", "#1f242b"),
    "stripe": ("#f8f9fb", "#232931"),
    "band": ("#f2f4f7", "#272d36"),
    "line": ("#e0e4ea", "#313842"),
    "edge": ("#c3cad3", "#4a5360"),
    "ink": ("#22262b", "#e6e9ee"),
    "quiet": ("#5c6570", "#a2abb7"),
    "faint": ("#aab1ba", "#626b77"),
    "accent": ("#1b64b0", "#74b3f2"),
    "fill": ("#1b64b0", "#2b74c2"),
    "tint": ("#eaf2fb", "#263445"),
    "chosen": ("#d5e6f9", "#2c4666"),
    "caution": ("#fdf1d3", "#463a1a"),
    "error": ("#b3261e", "#ff8f85"),
    "warning": ("#8f5c00", "#f0bd5a"),
    "info": ("#5c6570", "#a2abb7"),
}
_DARK_DATA = {"up": "#f0765c", "down": "#5ba2ea", "mixed": "#b98ad1", "muted": "#59626e", "ink": "#e6e9ee"}
_ROLES = {
    "page": ["Window"],
    "card": ["Base", "Button", "ToolTipBase"],
    "stripe": ["AlternateBase"],
    "ink": ["WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"],
    "quiet": ["PlaceholderText"],
    "accent": ["Link"],
    "chosen": ["Highlight"],
}


@cache
def _set_style() -> None:
    """Only once: Qt deletes the style that is replaced, while the layouts of plots still point to it."""
    font = QApplication.font()
    font.setFamilies([".AppleSystemUIFont", "Segoe UI", "Noto Sans", "Liberation Sans", font.family()])
    font.setPixelSize(13)
    QApplication.setStyle("Fusion")
    QApplication.setFont(font)


class _Theme(QObject):
    changed = Signal()
    dark = False

    def __getitem__(self, name: str) -> str:
        return _LIGHT_AND_DARK[name][self.dark]

    def of_data(self, colour: str | int) -> str:
        """A figure's colour on screen: that of the exported figure, lightened on a dark ground."""
        from samesign.figures.palette import hex_of

        if self.dark and isinstance(colour, str):
            return _DARK_DATA[colour]
        plain = QColor(hex_of(colour))  # type: ignore[arg-type]
        return (plain.lighter(150) if self.dark and qGray(plain.rgb()) < 80 else plain).name()

    def apply(self, window: QWidget, *, dark: bool) -> None:
        self.dark = dark
        palette = QPalette(QColor(self["page"]))
        for name, roles in _ROLES.items():
            for role in roles:
                palette.setColor(QPalette.ColorRole[role], QColor(self[name]))
        _set_style()
        QApplication.setPalette(palette)
        colours = {name: self[name] for name in _LIGHT_AND_DARK}
        sheet = Template((ASSETS / "style.qss").read_text())
        window.setStyleSheet(sheet.substitute(colours, assets=ASSETS.as_posix()))
        self.changed.emit()


theme = _Theme()
