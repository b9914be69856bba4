"""Step 5: figures, tables, the report and the command, just as Explore shows them."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QCheckBox, QDoubleSpinBox, QPlainTextEdit, QWidget

from samesign.figures.data import Figure
from samesign.options.typed import command_line
from samesign.runtime.notes import counted
from samesign_gui.project import exports
from samesign_gui.project.files import Files, jobs
from samesign_gui.project.sheet import writing
from samesign_gui.project.work import Work
from samesign_gui.views.explorer import Explorer
from samesign_gui.views.picture import Picture
from samesign_gui.widgets import Picker, button, card, column, having, holder, label, row
from samesign_gui.wording import table_title, title_of

MM_AN_INCH = 25.4


class ExportStep(QWidget):
    def __init__(self, work: Work, files: Files, explorer: Callable[[], Explorer]) -> None:
        super().__init__()
        self._work, self._files, self._explorer = work, files, explorer
        self.buttons: dict[str, QWidget] = {}
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._draw_preview)
        self.methods, self.command = QPlainTextEdit(readOnly=True), QPlainTextEdit(readOnly=True)
        self.command.setObjectName("code")
        self.command.setMaximumHeight(72)
        self._command_note = label(style="small")
        methods = self._text_card("methods", "Methods, for a paper", self.methods)
        command = self._text_card("command", "The same, as a command", self.command, self._command_note)
        side = holder(column(self._table_card(), self._whole_card(), methods, command, grow=methods))
        side.setFixedWidth(460)
        self.setLayout(row(figure := self._figure_card(), side, grow=figure))
        work.saved_changed.connect(self._write_command)

    def enter(self) -> None:
        explorer = self._explorer()
        self.figure.offer({name: title_of(name) for name in explorer.figure_names()})
        self.figure.setCurrentIndex(max(0, self.figure.findData(explorer.figure_tabs.current)))
        self.table.offer({name: table_title(name) for name in explorer.tables})
        self.table.setCurrentIndex(max(0, self.table.findData(explorer.table_tabs.current)))
        self.buttons["gmt"].setVisible(bool((genes := explorer.gene_table()) and "call" in genes.model.table))
        self._choose_figure()
        self._count_rows()
        self._write_command()
        self._write_methods()

    def _button(
        self, name: str, words: str, action: Callable[[], object], style: str = "", tip: str = ""
    ) -> QWidget:
        self.buttons[name] = button(words, action, style, tip)
        return self.buttons[name]

    def _save(self, suggested: str, write: Callable[[Path], object]) -> None:
        if path := self._files.ask_name("Save as", suggested):
            self._work.runner.start(
                f"Writing {path.name}", lambda: write(path), lambda _: self._files.told.emit(f"Saved {path}")
            )

    # The figure

    def _figure_card(self) -> QWidget:
        self.figure, self.preview, self._about = Picker(), Picture(), label(style="small")
        self.figure.setMinimumContentsLength(16)
        self.marked = having(QCheckBox("Mark the selected genes"), checked=True)
        self.marked.clicked.connect(lambda: self._pause.start(0))
        self.figure.activated.connect(self._choose_figure)
        self.sizes = [
            QDoubleSpinBox(minimum=50, maximum=1000, decimals=0, singleStep=5, suffix=" mm") for _ in "wh"
        ]
        for box in self.sizes:
            box.setKeyboardTracking(False)
            box.valueChanged.connect(lambda: self._pause.start())
        wide, tall = (
            row(label(words, wrap=False), box)
            for words, box in zip(("Width", "Height"), self.sizes, strict=True)
        )
        saves = [
            self._button(ending, f"Save {ending.upper()}…", partial(self._save_figure, ending), "primary")
            for ending in ("pdf", "svg", "png")
        ]
        numbers = self._button("plotted", "Save the plotted numbers…", self._save_plotted, "link")
        head = row(label("Figure", "title", wrap=False), self.figure, None, wide, tall, gap=14)
        about = row(self._about, self.marked, grow=self._about)
        return card(column(head, self.preview, about, row(*saves, None, numbers), grow=self.preview))

    def _seen(self) -> tuple[Figure | Path, exports.Inches]:
        wide, tall = (box.value() / MM_AN_INCH for box in self.sizes)
        figure = self._explorer().figure_as_seen(self.figure.currentData(), marked=self.marked.isChecked())
        return figure, (wide, tall)

    def _choose_figure(self) -> None:
        figure = self._seen()[0] if self.figure.count() else None
        for widget in (*self.sizes, self.marked, self.buttons["pdf"], self.buttons["plotted"]):
            widget.setEnabled(isinstance(figure, Figure))
        for ending in ("png", "svg"):
            self.buttons[ending].setEnabled(figure is not None)
        self._about.setText(
            "A picture from the saved run. Run the analysis again to change it."
            if figure
            else "This analysis draws no figure."
        )
        if isinstance(figure, Figure):
            self._about.setText("Zoomed as in Explore. Text stays editable in PDF and SVG.")
            columns = min(figure.columns, len(figure.panels))
            rows = math.ceil(len(figure.panels) / columns)
            self.sizes[0].setValue(MM_AN_INCH * columns * figure.panel_size[0])
            self.sizes[1].setValue(MM_AN_INCH * (rows * figure.panel_size[1] + 0.6))
        self.preview.present(QImage())
        self._pause.start(0)

    def _draw_preview(self) -> None:
        self._pause.setInterval(250)
        if self.figure.count() and self.isVisible():
            figure, size = self._seen()
            self._work.runner.start(
                "Drawing the figure",
                lambda: QImage.fromData(exports.preview(figure, size)),
                self.preview.present,
            )

    def _save_figure(self, ending: str) -> None:
        figure, size = self._seen()
        self._save(
            f"{self.figure.currentData()}.{ending}", lambda path: exports.export_figure(figure, size, path)
        )

    def _save_plotted(self) -> None:
        figure = self._seen()[0]
        assert isinstance(figure, Figure)
        self._save(
            f"{figure.name}_numbers.tsv", lambda path: exports.export_table(exports.plotted(figure), path)
        )

    # The tables

    def _table_card(self) -> QWidget:
        self.table, self.as_seen = Picker(), having(QCheckBox(), checked=True)
        self.table.activated.connect(self._count_rows)
        saves = row(
            self._button("xlsx", "Save for Excel…", lambda: self._save_table("xlsx")),
            self._button("tsv", "Save TSV…", lambda: self._save_table("tsv")),
            self._button("gmt", "Calls as GMT…", self._save_gmt, tip="The genes called, as gene sets"),
            None,
        )
        return card(
            column(
                row(label("Table", "title", wrap=False), self.table, grow=self.table, gap=14),
                self.as_seen,
                saves,
            )
        )

    def _count_rows(self) -> None:
        if self.table.count():
            model = self._explorer().table_view(self.table.currentData()).model
            self.as_seen.setText(f"Filtered and sorted as in Explore: {counted(len(model.rows), 'row')}")

    def _save_table(self, ending: str) -> None:
        view = self._explorer().table_view(name := self.table.currentData())
        table = view.as_seen() if self.as_seen.isChecked() else view.full()
        self._save(f"{name}.{ending}", lambda path: exports.export_table(table, path))

    def _save_gmt(self) -> None:
        genes = self._explorer().gene_table()
        assert genes
        calls = genes.full()["call"]
        sets = {f"samesign_{call}": calls.index[calls == call] for call in calls.unique() if call != "none"}

        def write(path: Path) -> None:
            with writing(path) as draft:
                jobs().write_gmt(sets, draft)

        self._save("calls.gmt", write)

    # The whole analysis

    def _whole_card(self) -> QWidget:
        words = "The report is one page to send on. The folder opens here again."
        saves = row(
            self._button("report", "Report…", self._save_report),
            self._button("run", "Results folder…", lambda: self._files.save_runs([self._work.current])),
            self._button("sheet", "Study sheet…", self._files.save_sheet),
            None,
        )
        return card(column(label("Save the whole analysis", "title"), label(words, "small"), saves, gap=6))

    def _save_report(self) -> None:
        run = self._work.current
        options = self._work.options_of(run)
        self._save("report.html", lambda path: jobs().save_report(run, options, path))

    def _text_card(self, name: str, title: str, text: QPlainTextEdit, *below: QWidget) -> QWidget:
        def copy() -> None:
            QApplication.clipboard().setText(text.toPlainText())
            self._files.told.emit("Copied to the clipboard.")

        text.setMinimumHeight(60)
        head = row(label(title, "title", wrap=False), None, self._button(name, "Copy", copy))
        return card(column(head, text, *below, grow=text, gap=6))

    def _write_methods(self) -> None:
        run = self._work.current
        options = self._work.options_of(run)
        self.methods.clear()
        self._work.runner.start(
            "Writing the methods", lambda: jobs().methods(run, options), self.methods.setPlainText
        )

    def _write_command(self) -> None:
        if not self.isVisible():
            return
        options = self._work.options_of(self._work.current)
        changes: dict[str, Any] = {"out": Path("results")}
        if unsaved := hasattr(getattr(options, "sheet", None), "iloc"):
            changes["sheet"] = Path("studies.tsv")
        self.command.setPlainText(command_line(options, **changes))
        self._command_note.setText(
            "Save the study sheet as studies.tsv first."
            if unsaved
            else "Run in a terminal, it gives the same numbers."
        )
