"""The controls that call the genes again: the FDR, the studies required, and the smallest effect."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSlider, QSpinBox, QWidget

from samesign_gui.project.live import Live
from samesign_gui.widgets import having, label, row

STOPS = (0.01, 0.05, 0.1, 0.2, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20, 25, 30, 40, 50)  # per cent


class Thresholds(QWidget):
    moved = Signal(dict)

    def __init__(self, live: Live) -> None:
        super().__init__()
        options, studies = live.options, len(live.studies)
        self.fdr = QDoubleSpinBox(suffix="%", decimals=7, minimum=1e-7, maximum=50)
        self.fdr.textFromValue = lambda value: f"{value:.7f}".rstrip("0").rstrip(".")  # type: ignore[method-assign]
        self.fdr.setValue(100 * options.fdr)
        self.fdr.setToolTip("The share of the genes called that you accept may be false, in each direction.")
        self.slider = having(QSlider(Qt.Orientation.Horizontal), maximum=len(STOPS) - 1, pageStep=1)
        self.slider.setFixedWidth(150)
        self._follow_fdr()
        self.required = QSpinBox(minimum=1, maximum=studies, value=live.required, suffix=f" of {studies}")
        self.required.setToolTip(
            "A gene is called if it truly moves the same way in at least this many studies."
        )
        self.effect = QDoubleSpinBox(decimals=3, maximum=100, singleStep=0.25, value=options.min_effect)
        self.effect.setSpecialValueText("any")
        self.effect.setToolTip(f"Call only genes whose pooled {live.evidence.effect_unit} is at least this.")
        self.effect.setEnabled(live.evidence.has_effects)
        self.note = label(style="small")
        self.note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.slider.valueChanged.connect(lambda stop: self.fdr.setValue(STOPS[stop]))
        self.fdr.valueChanged.connect(self._follow_fdr)
        self.fdr.valueChanged.connect(lambda percent: self.moved.emit({"fdr": round(percent / 100, 9)}))
        self.required.valueChanged.connect(
            lambda n: self.moved.emit({"min_studies": "all" if n == studies else n})
        )
        self.effect.valueChanged.connect(lambda least: self.moved.emit({"min_effect": least}))
        groups = [
            row(_named("False discovery rate", self.fdr), self.fdr, self.slider),
            row(_named("Studies required", self.required), self.required),
            row(_named("Smallest effect", self.effect), self.effect),
        ]
        self.setLayout(row(*groups, self.note, grow=self.note, gap=22))

    def _follow_fdr(self) -> None:
        self.slider.blockSignals(True)
        self.slider.setValue(min(range(len(STOPS)), key=lambda stop: abs(STOPS[stop] - self.fdr.value())))
        self.slider.blockSignals(False)


def _named(words: str, box: QAbstractSpinBox) -> QWidget:
    box.setFixedWidth(92)
    box.setKeyboardTracking(False)
    box.setAccessibleName(words)
    return label(words, wrap=False)
