"""The window: five steps that are always in view, the menus, and the progress of the job in hand."""

import traceback
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget, QWidget

from samesign.runtime.notes import InputError
from samesign_gui.menus import add_menus
from samesign_gui.project.files import Files
from samesign_gui.project.work import Work
from samesign_gui.runner import Runner
from samesign_gui.steps.progress import Progress
from samesign_gui.steps.welcome import Welcome
from samesign_gui.theme import ASSETS, theme
from samesign_gui.widgets import Picker, button, column, holder, label, row
from samesign_gui.wording import ANALYSES, note_text

STEPS = ("studies", "check", "fit", "explore", "export")
NEEDS = {
    "check": "Add studies first.",
    "explore": "Run an analysis first.",
    "export": "Run an analysis first.",
}
STALE = "These results are from before the studies or their files changed. Run the analysis again."


class Window(QMainWindow):
    def __init__(self, settings: QSettings | None = None) -> None:
        super().__init__()
        QLocale.setDefault(QLocale.c())  # 0.5 is typed and shown with a point, as in the tables
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
        self.settings = settings or QSettings()
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme.apply(self, dark=bool(self.settings.value("dark", system_is_dark, bool)))
        self.runner = Runner(self)
        self.work = Work(self.runner)
        self.files = Files(self, self.work, self.settings)
        self.step, self._closing = "studies", False
        self._pages: dict[str, Any] = {}
        self._stack, self.progress = QStackedWidget(), Progress(self.runner)
        self.stale = label(STALE, "banner")
        body = holder(column(self.stale, self._stack, grow=self._stack), margin=12)
        self.setCentralWidget(holder(column(self._step_bar(), body, grow=body, gap=0)))
        self.statusBar().addPermanentWidget(self.progress)
        self.statusBar().setFixedHeight(26)
        add_menus(self)
        self.runner.failed.connect(self.report)
        self.runner.busy_changed.connect(self._read_studies)
        self.files.told.connect(self.statusBar().showMessage)
        self.work.replaced.connect(self._start_afresh)
        self.work.run_added.connect(lambda: self.go("explore"))
        self.work.wanted.connect(self._go_to_field)
        self.work.saved_changed.connect(self._update)
        self.work.studies_changed.connect(
            lambda: self._update() if self.work.project.studies else self.go("studies")
        )
        self.resize(self.screen().availableSize().boundedTo(QSize(1500, 920)))
        self.restoreGeometry(self.settings.value("geometry", b""))  # type: ignore[arg-type]
        self.go("studies")

    def page(self, name: str) -> Any:
        """Each is made, and its libraries loaded, when it is first needed."""
        if name not in self._pages:
            self._pages[name] = self._make(name)
            self._stack.addWidget(self._pages[name])
        return self._pages[name]

    def go(self, step: str) -> None:
        if self._can(step):
            self.step = step
            page = self.page("welcome" if step == "studies" and not self.work.project.studies else step)
            self._stack.setCurrentWidget(page)
            self.statusBar().clearMessage()
            page.enter()
            self._read_studies()
        self._update()

    def set_dark(self, dark: bool) -> None:
        self.settings.setValue("dark", dark)
        theme.apply(self, dark=dark)

    def report(self, error: BaseException) -> None:
        """Say what went wrong, without stopping the window."""
        self.statusBar().clearMessage()
        box = QMessageBox(QMessageBox.Icon.Warning, "samesign", "", parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        if isinstance(error, InputError):
            errors = [note for note in error.notes if note.level == "error"][:6]
            box.setText(
                "\n\n".join(f"{note.study}: " * bool(note.study) + note_text(note) for note in errors)
            )
        elif isinstance(error, OSError | MemoryError):
            box.setText(f"That could not be done: {str(error) or 'memory ran out'}. Your work is unchanged.")
        else:
            box.setText(
                "samesign met a fault of its own. Your work is still open. Please report the details."
            )
            box.setDetailedText("".join(traceback.format_exception(error)))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def changeEvent(self, event: QEvent) -> None:
        """The user may be back from mending a file in another program."""
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._read_studies()
            self._update()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        """A file manager deletes what it has moved, and hangs until this returns."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        QTimer.singleShot(0, self, lambda: self.files.open(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        """Saving may take a while, so the window closes once it is done."""
        if not self._closing:
            self.files.if_nothing_is_lost(self._close_now)
        event.setAccepted(self._closing)
        if self._closing:
            self.settings.setValue("geometry", self.saveGeometry())
            self.hide()
            self.runner.close()

    def _read_studies(self) -> None:
        if self.step in ("studies", "check") and self.work.project.studies and not self._closing:
            self.work.read_studies()

    def _close_now(self) -> None:
        self._closing = True
        self.close()

    def _step_bar(self) -> QWidget:
        self.steps = {
            step: button(f"{number}  {step.capitalize()}", partial(self.go, step), "step")
            for number, step in enumerate(STEPS, 1)
        }
        for tab in self.steps.values():
            tab.setCheckable(True)
        self.results = Picker()
        self.results.setMinimumContentsLength(20)
        self.results.setToolTip("The result in view")
        self.results.activated.connect(self._show_result)
        self.next = button("", lambda: self.go(STEPS[STEPS.index(self.step) + 1]), "primary")
        bar = holder(layout := row(*self.steps.values(), None, self.results, self.next), "steps")
        layout.setContentsMargins(12, 0, 12, 0)
        return bar

    def _make(self, name: str) -> Any:
        if name == "studies":
            from samesign_gui.steps.studies import StudiesStep

            return StudiesStep(self.work, self.files)
        if name == "check":
            from samesign_gui.steps.check import CheckStep

            return CheckStep(self.work)
        if name == "fit":
            from samesign_gui.steps.fit import FitStep

            return FitStep(self.work, self.files)
        if name == "explore":
            from samesign_gui.steps.explore import ExploreStep

            return ExploreStep(self.work)
        if name == "export":
            from samesign_gui.steps.export import ExportStep

            return ExportStep(self.work, self.files, lambda: self.page("explore").explorer)
        return Welcome(self.files)

    def _can(self, step: str) -> bool:
        project = self.work.project
        return step not in NEEDS or bool(project.studies if step == "check" else project.runs)

    def _update(self) -> None:
        project = self.work.project
        for step, tab in self.steps.items():
            tab.setChecked(step == self.step)
            tab.setEnabled(self._can(step))
            tab.setToolTip("" if self._can(step) else NEEDS[step])
        following = (*STEPS, "")[STEPS.index(self.step) + 1]
        self.next.setText(f"Next: {following.capitalize()}  →")
        self.next.setVisible(following not in ("", "explore") and self._can(following))
        self.results.offer({command: ANALYSES.get(command, command) for command in reversed(project.runs)})
        shows_results = bool(project.runs) and self.step in ("explore", "export")
        self.results.setVisible(shows_results and len(project.runs) > 1)
        self.stale.setVisible(shows_results and self.work.is_stale(self.work.current))
        name = project.sheet_path and f"{project.sheet_path.parent.name} / {project.sheet_path.name}"
        self.setWindowTitle(f"{name or 'Untitled'}[*] – samesign")
        self.setWindowModified(self.work.unsaved)

    def _show_result(self) -> None:
        step = self.step
        self.work.add_run(self.work.project.runs[self.results.currentData()])
        self.go(step)

    def _start_afresh(self) -> None:
        for page in self._pages.values():
            self._stack.removeWidget(page)
            page.deleteLater()
        self._pages.clear()
        self.go("explore" if self.work.project.runs else "studies")

    def _go_to_field(self, study: str, field: str) -> None:
        if not study and field in self.page("fit").form.fields:
            self.go("fit")
            self.page("fit").go_to(field)
            return
        self.go("studies")
        if self.work.project.studies:
            self.page("studies").go_to(study, field)
