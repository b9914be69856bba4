"""Someone at the window: they click, type, drop files and answer dialogs."""

import pandas as pd
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QDropEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from samesign_gui.window import Window

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
Answer = QMessageBox.StandardButton


def read(path):
    return pd.read_csv(path, sep="\t", index_col=0)


class User:
    def __init__(self, qtbot, folder, monkeypatch):
        self.qtbot, self.folder, self.answers, self.questions = qtbot, folder, [], []
        self.window = Window(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
        self.window.files.example_folder = folder / "example"
        self.window.resize(1366, 738)
        self.window.show()
        monkeypatch.setattr(QMessageBox, "question", self._answer)
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *a: str(self._answer(*a)))
        for name in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *a: (str(self._answer(*a)), ""))

    def _answer(self, _window, title, *_):
        self.questions.append(title)
        return self.answers.pop(0)

    def leave(self):
        self.window.runner.close()
        unread = self.messages()
        self.window.hide()
        self.window.deleteLater()
        assert unread == []

    def messages(self):
        """Read and dismiss the error messages."""
        boxes = [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]
        for box in boxes:
            box.accept()
        return [box.text() + box.detailedText() for box in boxes]

    def wait(self):
        self.qtbot.wait(1)
        self.qtbot.waitUntil(lambda: self.window.runner.idle, timeout=600_000)  # it may have to compile
        QApplication.processEvents()  # Qt shows a new widget only on the next turn of its loop

    def click(self, widget, *answers):
        assert widget.isVisible() and widget.isEnabled()
        self.answers += answers
        self.qtbot.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        self.wait()

    def go(self, step):
        self.click(self.window.steps[step])
        return self.window.page(step)

    def drop(self, *paths):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        self.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, files, LEFT, NO_KEYS))
        self.wait()

    def choose(self, picker, value):
        place = picker.findData(value)
        assert picker.isVisible() and place >= 0
        picker.setCurrentIndex(place)
        picker.activated.emit(place)
        self.wait()

    def type(self, line, text):
        line.selectAll()
        self.qtbot.keyClicks(line, text)

    def click_row(self, view, row):
        index = view.model().index(row, 0)
        view.scrollTo(index)
        self.qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())

    def relabel(self, rows, label, last_key=Qt.Key.Key_Return):
        """Select these samples' groups with Ctrl, and type."""
        view = self.window.page("studies").sample_view
        view.clearSelection()
        for row in rows:
            view.scrollTo(index := view.model().index(row, 1))
            place = view.visualRect(index).center()
            self.qtbot.mouseClick(view.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, place)
        self.qtbot.keyClicks(view, label[0])
        editor = view.indexWidget(index)
        self.qtbot.keyClicks(editor, label[1:])
        self.qtbot.keyClick(editor, last_key)
        self.wait()

    def click_heading(self, table, name):
        header, place = table.view.horizontalHeader(), table.model.headings.index(name)
        self.qtbot.mouseClick(
            header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(place) + 20, 8)
        )

    def drag(self, view, *spots):
        """Press, move and release on a figure's first panel, at these (x, y) of its data."""
        self.qtbot.wait(1)
        canvas, box = view.canvas, view.plots[0].box
        places = [QPointF(canvas.mapFromScene(box.mapViewToScene(QPointF(*spot)))) for spot in spots]
        kinds, nothing = QEvent.Type, Qt.MouseButton.NoButton
        events = [(kinds.MouseButtonPress, places[0], LEFT, LEFT)]
        events += [(kinds.MouseMove, place, nothing, LEFT) for place in places[1:]]
        for kind, place, button, held in [*events, (kinds.MouseButtonRelease, places[-1], LEFT, nothing)]:
            event = QMouseEvent(kind, place, canvas.viewport().mapToGlobal(place), button, held, NO_KEYS)
            QApplication.sendEvent(canvas.viewport(), event)
            self.qtbot.wait(15)  # pyqtgraph drops moves that come faster

    def prepare(self, command, **options):
        fit = self.go("fit")
        fit.list.setCurrentRow(fit.commands.index(command))
        fit.form.fill(options)
        return fit

    def run(self, command, **options):
        self.click(self.prepare(command, **options).run)
        assert self.window.step == "explore", self.window.page("fit").problems.toPlainText()
        return self.explorer

    def export(self, button, name):
        self.click(self.go("export").buttons[button], self.folder / name)
        return self.folder / name

    @property
    def explorer(self):
        return self.window.page("explore").explorer
