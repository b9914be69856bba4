"""Step 1: the studies, and what "up" means in each."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QLayout, QStackedWidget, QTableView, QWidget

from samesign.runtime.notes import Note, counted
from samesign_gui.project.facts import contrast
from samesign_gui.project.files import Files
from samesign_gui.project.sheet import is_set
from samesign_gui.project.work import StudyRow, Work
from samesign_gui.steps.study_form import READING, SCALES, StudyForm, guessed_scale, to_do
from samesign_gui.theme import theme
from samesign_gui.views.table import fit_columns, plain_table
from samesign_gui.views.table_model import TableModel
from samesign_gui.widgets import Tabs, button, card, column, label, row, say, split
from samesign_gui.wording import note_text

PREVIEWS = {"samples": "Samples", "data": "Top of the data file"}


class Overview(TableModel):
    def data(self, index: Any, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.ForegroundRole:
            words = self.words(index.row(), index.column())
            return QColor(theme["warning"]) if words.startswith("▲") else None
        return super().data(index, role)


class SampleModel(TableModel):
    """Every cell but a sample's name can be typed in. What is typed goes into all the selected cells."""

    edited = Signal(object)

    def __init__(self, view: QTableView) -> None:
        super().__init__("")
        self._view = view

    def flags(self, index: Any) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.column() else super().flags(index)

    def data(self, index: Any, role: int = 0) -> Any:
        return super().data(index, 0 if role == Qt.ItemDataRole.EditRole else role)

    def setData(self, index: Any, value: Any, role: int = 0) -> bool:
        table, selected = self.table.copy(), self._view.selectedIndexes()
        for cell in selected if index in selected else [index]:  # an arrow key has already moved on
            if cell.column():
                table.iloc[cell.row(), cell.column()] = value
        if changed := not table.equals(self.table):
            self.set_table(table)
            self._view.viewport().update()
            self.edited.emit(table)
        return changed


class StudiesStep(QWidget):
    def __init__(self, work: Work, files: Files) -> None:
        super().__init__()
        self._work, self._place = work, 0
        self._typed = False  # whether the sample table on screen is the study's own, as just edited
        self.list, self._overview = plain_table(), Overview("")
        self.list.setModel(self._overview)
        self.list.horizontalHeader().setStretchLastSection(True)
        self.list.selectionModel().currentRowChanged.connect(lambda now: self._select(now.row()))
        self.form, self._title, self._notes = StudyForm(files), label(style="title"), label(style="banner")
        self.form.edited.connect(self._edit)
        self.form.swapped.connect(self._swap)
        tools = row(
            self._title,
            button("Add files…", files.choose_files, tip="Or drop them anywhere on the window"),
            button("Duplicate", self._duplicate, tip="For another comparison from the same files"),
            button("Remove", self._remove),
            grow=self._title,
        )
        lower = split(card(column(self.form)), card(self._previews()), 0.52)
        body = split(card(column(self.list)), lower, 0.37, stacked=True)
        self.setLayout(column(tools, self._notes, body, grow=body))
        work.problems_changed.connect(self._update)
        work.study_read.connect(self._learn)

    @property
    def study(self) -> StudyRow:
        return self._work.project.studies[self._place]

    def enter(self) -> None:
        self._place = min(self._place, len(self._work.project.studies) - 1)
        self._present()

    def go_to(self, study: str, field: str) -> None:
        names = [each.cells["study"] for each in self._work.project.studies]
        self._select(names.index(study) if study in names else self._place)
        self.form.go_to(field)

    def _previews(self) -> QLayout:
        self.sample_view, stack, self._tabs = plain_table(), QStackedWidget(), Tabs(PREVIEWS)
        self.samples, self._data = SampleModel(self.sample_view), TableModel("")
        self.samples.edited.connect(lambda table: self._edit("samples", table))
        self._views = self.sample_view, plain_table()
        for view, model in zip(self._views, (self.samples, self._data), strict=True):
            view.setModel(model)
            stack.addWidget(view)
        self.sample_view.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.sample_view.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        hint = label(
            "To change labels, select their cells and type. Your own file is never changed.", "small"
        )
        self._tabs.chosen.connect(lambda name: stack.setCurrentIndex(list(PREVIEWS).index(name)))
        self._tabs.chosen.connect(lambda name: hint.setVisible(name == "samples"))
        return column(self._tabs, stack, hint, grow=stack, gap=4)

    def _select(self, place: int) -> None:
        if place not in (-1, self._place):
            self._place = place
            self._present()

    def _present(self) -> None:
        facts, self._typed = self.study.facts, False
        self.form.present(self.study)
        samples = pd.DataFrame(facts.samples.table.columns if facts.samples else {})
        for view, model, table in zip(
            self._views, (self.samples, self._data), (samples, facts.preview), strict=True
        ):
            model.set_table(table)
            model.set_rows(np.arange(len(table)))
            fit_columns(view, model, 220)
        self._tabs.choose("samples" if facts.samples else "data")
        self._update()

    def _update(self) -> None:
        studies, problems = self._work.project.studies, self._work.project.problems
        if self._place not in range(len(studies)):
            return
        own = [[note for note in problems if note.study == each.cells["study"]] for each in studies]
        lines = pd.DataFrame(map(_line, studies, own))
        self._overview.set_table(lines)
        self._overview.set_rows(np.arange(len(studies)))
        fit_columns(self.list, self._overview)
        self.list.horizontalHeader().setSectionResizeMode(lines.shape[1] - 1, QHeaderView.ResizeMode.Stretch)
        self.list.selectRow(self._place)
        waiting = int((lines["Up is"].str.startswith("▲") | lines["Values"].str.startswith("▲")).sum())
        state = "check that “up” means the same in each"
        if waiting:
            state = f"{waiting} still need{'s' * (waiting == 1)} you"
        self._title.setText(f"{counted(len(studies), 'study', 'studies')}: {state}")
        general = [note for note in problems if not note.study and note.level == "warning"]
        say(self._notes, " ".join(map(note_text, general[:3])))
        self.form.show_problems(own[self._place])

    def _edit(self, name: str, value: Any) -> None:
        study = self.study
        study.cells[name] = value
        self._work.touch()
        self.form.present(study, but=name if isinstance(value, str) else "")
        self._update()
        if name in ("data", "samples"):
            study.outdated, self._typed = True, isinstance(value, pd.DataFrame)
        self._work.read_studies()

    def _swap(self) -> None:
        cells = self.study.cells
        cells["case"], cells["control"] = cells["control"], cells["case"]
        self._work.touch()
        self._present()

    def _learn(self, study: StudyRow) -> None:
        if study not in self._work.project.studies[self._place : self._place + 1]:
            self._update()
        elif self._typed:  # the user may be in its next cell by now
            self.form.present(study)
            self._update()
        else:
            self._present()

    def _duplicate(self) -> None:
        self._work.project.add(replace(self.study, cells=dict(self.study.cells)))
        self._work.touch()
        self._select(len(self._work.project.studies) - 1)

    def _remove(self) -> None:
        project = self._work.project
        gone = project.studies.pop(self._place).cells["data"]
        project.dropped = [path for path in project.dropped if gone and path.resolve() != gone.resolve()]
        self._work.touch()
        if project.studies:
            self.enter()


def _line(study: StudyRow, notes: list[Note]) -> dict[str, str]:
    cells, facts, data = study.cells, study.facts, study.facts.data
    words, own = contrast(cells, facts)
    scale = SCALES.get(cells["scale"], cells["scale"]) or guessed_scale(facts) or "▲ unclear" * bool(data)
    if errors := [note for note in (*own, *notes) if note.level == "error"]:
        words = f"▲ {errors[0].cause}"
    design = ["paired"] * bool(cells["pair"]) + [f"for {cells['covariates']}"] * bool(cells["covariates"])
    line = {
        "Study": cells["study"],
        "Format": data.format if data else "count files" * bool(facts.samples),
        "Values": "published results" if facts.is_results else scale,
        "Ids": data.id_kind + ", annotated" * is_set(cells["annotation"]) if data else "",
        "Rows": f"{data.gene_count:,}" if data else "",
        "Samples": str(len(facts.samples.names)) if facts.samples else "none",
        "Design": ", ".join(design).replace("for ", "adjusted for ", 1)
        or ("unpaired, but looks paired" if facts.pairs else "unpaired" * bool(facts.samples)),
        "Up is": words or f"▲ {to_do(study)}",
    }
    return dict.fromkeys(line, "") | {"Study": cells["study"], "Up is": READING} if study.unread else line
