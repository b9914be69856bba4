"""Step 2: every problem at once, and a look at each study."""

from dataclasses import replace
from typing import Any

import pandas as pd
from PySide6.QtWidgets import QWidget

from samesign.figures.data import Figure, Points
from samesign.runtime.notes import InputError
from samesign_gui.project.files import jobs
from samesign_gui.project.work import Run, Work
from samesign_gui.views.explorer import NOTES, Drawing, Explorer
from samesign_gui.views.notes import NotesView
from samesign_gui.widgets import Picker, button, card, column, empty, holder, label, row

MOST_COLOURS = 12


class CheckExplorer(Explorer):
    def build(self) -> None:
        """The sample maps can be coloured by any column that could be a batch."""
        if maps := self.drawings.get("pca"):
            self.colouring = Picker()
            self.colouring.setMinimumContentsLength(18)
            self.colouring.activated.connect(lambda: self.redraw("pca"))
            self._offer_columns()
            self.work.study_read.connect(self._offer_columns)
            tools = holder(row(label("Colour by", wrap=False), self.colouring, None))
            self.drawings["pca"] = Drawing(lambda: self._recoloured(maps.make()), tools=tools)

    def _offer_columns(self) -> None:
        headings = {
            heading: heading
            for study in self.work.project.studies
            for heading, labels in study.facts.covariates.items()
            if len(labels) <= MOST_COLOURS and heading != "group"
        }
        self.colouring.offer({"": "case and control"} | headings, self.colouring.currentData())

    def _recoloured(self, maps: Any) -> Figure:
        if not (heading := self.colouring.currentData()):
            return maps
        panels, colours = [], dict[str, int]()
        described = {study.cells["study"]: study.facts.samples for study in self.work.project.studies}
        for panel in maps.panels:
            spots = pd.concat(pd.DataFrame({"x": each.x, "y": each.y}, each.ids) for each in panel.layers)
            labels = {}
            if (samples := described.get(panel.title)) and heading in samples.table.columns:
                labels = dict(zip(samples.names, samples.table.columns[heading], strict=True))
            layers = [
                Points(
                    own["x"],
                    own["y"],
                    colours.setdefault(name, len(colours)) if name else "muted",
                    name or f"no {heading}",
                    5,
                    own.index,
                )
                for name, own in spots.groupby([labels.get(sample, "") for sample in spots.index])
            ]
            panels.append(replace(panel, layers=layers))
        caption = "Each study's first two principal components. If a batch splits them, make it a covariate."
        return replace(maps, title=f"Samples by {heading}", caption=caption, panels=panels)

    def tab_order(self) -> list[str]:
        return [NOTES, *(name for name in reversed(self.tables) if name != "problems")]


class CheckStep(QWidget):
    def __init__(self, work: Work) -> None:
        super().__init__()
        self._work, self._body = work, column()
        self._checking: int | None = None  # the revision of the studies that is being checked
        self.explorer: Explorer | None = None
        self.setLayout(self._body)
        work.runner.busy_changed.connect(self._notice_cancel)

    def enter(self) -> None:
        """After an error it checks again, since the remedy may lie in a file that could not be read."""
        run = self.explorer.run if self.explorer else None
        holds = run and not self._work.is_stale(run) and all(n.level != "error" for n in run.result.notes)
        if not holds and self._checking != self._work.project.revision:
            self._check()

    def _check(self) -> None:
        sheet, revision = self._work.sheet(), self._work.project.revision
        scored = self._work.project.scored
        self._say("Reading and testing every study…")
        self._checking, self.explorer = revision, None
        self._work.runner.start(
            "Checking the studies",
            lambda: jobs().analyse("check", {"sheet": sheet}, revision, scored),
            self._done,
            self._failed,
        )

    def _notice_cancel(self, busy: bool) -> None:
        if self._checking is not None and not busy:
            self._checking = None
            self.again = button("Check again", self._check, "primary")
            self._say("The check was stopped.", self.again)

    def _done(self, run: Run) -> None:
        self._checking, self.explorer = None, CheckExplorer(run, self._work)
        self._show(self.explorer)
        if not self._work.is_stale(run):
            self._work.set_problems(run.result.notes)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            self._work.runner.failed.emit(error)
            return
        self._checking = None
        notes = NotesView(self._work)
        notes.present(error.notes)
        body = card(column(notes))
        self._show(holder(column(label("No study can be used yet.", "title"), body, grow=body)))
        self._work.set_problems(error.notes)

    def _say(self, words: str, *below: QWidget) -> None:
        lines = (row(None, part, None) for part in (label(words, "title", wrap=False), *below))
        self._show(holder(column(None, *lines, None)))

    def _show(self, content: QWidget) -> None:
        empty(self._body)
        self._body.addWidget(content)
