"""Step 4: the results."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from samesign_gui.project.work import Run, Work
from samesign_gui.views.concordance import ConcordanceExplorer
from samesign_gui.views.explorer import Explorer
from samesign_gui.views.merge import MergeExplorer
from samesign_gui.widgets import column


class ExploreStep(QWidget):
    def __init__(self, work: Work) -> None:
        super().__init__()
        self._work, self._stack = work, QStackedWidget()
        self._explorers: dict[str, Explorer] = {}
        self.setLayout(column(self._stack))

    @property
    def explorer(self) -> Explorer:
        """That of the result in view. Each keeps its selection and zoom until its analysis is run again."""
        run = self._work.current
        old = self._explorers.get(command := run.options.command)
        if old is None or old.run is not run:
            self._explorers[command] = _kind(run)(run, self._work)
            self._stack.addWidget(self._explorers[command])
            if old:
                old.deleteLater()
        return self._explorers[command]

    def enter(self) -> None:
        self._stack.setCurrentWidget(self.explorer)


def _kind(run: Run) -> type[Explorer]:
    if run.live:
        return ConcordanceExplorer
    return MergeExplorer if {"merged", "merged_samples"} <= set(run.result.tables) else Explorer
