"""Step 3: choose an analysis, and run it."""

import gc
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from samesign.options.base import SheetOptions
from samesign.options.commands import COMMANDS
from samesign.runtime.notes import InputError, listed
from samesign_gui.project.files import Files, jobs
from samesign_gui.project.work import Run, Work
from samesign_gui.steps.option_form import OptionForm
from samesign_gui.steps.progress import Progress
from samesign_gui.views.notes import NotesView
from samesign_gui.widgets import button, card, column, label, row, say, scrolled
from samesign_gui.wording import ANALYSES, for_the_window, title_of

OTHER_STEPS = ("demo", "init", "check")  # the example, the dropping of files, and the Check step
COMPILING = "The first run on a computer is slower: samesign compiles itself, once."
NEED_SAMPLES = ("merge", "evaluate")


class FitStep(QWidget):
    def __init__(self, work: Work, files: Files) -> None:
        super().__init__()
        self._work, self._files = work, files
        self.commands = [name for name in dict.fromkeys([*ANALYSES, *COMMANDS]) if name not in OTHER_STEPS]
        self._forms: dict[str, OptionForm] = {}
        self.list = QListWidget()
        self.list.addItems([ANALYSES.get(name) or title_of(name) for name in self.commands])
        self.list.setCurrentRow(0)
        self.list.currentRowChanged.connect(self.enter)
        self._title, self._about, self._left_out = (
            label(style="title"),
            label(style="quiet"),
            label(style="banner"),
        )
        self._slot, self.problems, self.outcome = column(), NotesView(work), label(style="quiet")
        self.problems.setMaximumHeight(170)
        self.problems.hide()
        self.run = button("Run", self.start, "primary", "Ctrl+R")
        self.run.setMinimumWidth(110)
        self.progress = Progress(work.runner)
        form = scrolled(column(self._slot, None))
        foot = row(self.run, self.progress, self.outcome, grow=self.outcome, gap=16)
        main = card(column(self._title, self._about, self._left_out, form, self.problems, foot, grow=form))
        main.setMaximumWidth(1150)
        choices = card(column(label("What would you like to do?", "heading"), self.list))
        choices.setFixedWidth(240)
        self.setLayout(layout := row(choices, main, None))
        layout.setStretch(1, 1000)
        work.runner.busy_changed.connect(self._set_busy)
        work.gene_sets_given.connect(self._use_gene_sets)
        self._set_busy(work.runner.busy)

    @property
    def command(self) -> str:
        return self.commands[self.list.currentRow()]

    @property
    def form(self) -> OptionForm:
        if self.command not in self._forms:
            self._forms[self.command] = form = OptionForm(COMMANDS[self.command], self._files)
            self._slot.addWidget(form)
            form.offer_studies([study.cells["study"] for study in self._work.project.studies])
            project = self._work.project
            same = self.command in project.runs
            form.fill({name: value for name, value in project.options.items() if same or name == "gene_sets"})
        return self._forms[self.command]

    def enter(self) -> None:
        studies, shown = self._work.project.studies, self.form
        shown.offer_studies([study.cells["study"] for study in studies])
        for form in self._forms.values():
            form.setVisible(form is shown)
        self._title.setText(self.list.currentItem().text())
        self._about.setText(COMMANDS[self.command].__doc__ or "")
        tables = [
            study.cells["study"] for study in studies if study.facts.is_results or study.cells["positive"]
        ]
        lacking = bool(tables) and self.command in NEED_SAMPLES
        say(self._left_out, f"Left out, for lack of samples: {listed(tables)}." * lacking)
        self.problems.hide()
        run = self._work.project.runs.get(self.command)
        self.outcome.setText(_outcome(run) if run else "The defaults suit most studies.")

    def go_to(self, option: str) -> None:
        if option in self.form.fields:
            self.form.go_to(option)

    def start(self) -> None:
        if self._work.runner.busy:
            return
        command, given, revision = self.command, self.form.values(), self._work.project.revision
        if issubclass(COMMANDS[command], SheetOptions) and not given.get("z"):
            given["sheet"] = self._work.sheet()
        if self._work.project.runs:
            gc.collect()  # a replaced result is large, and its views hold it in cycles
        scored = self._work.project.scored
        self.form.show_problems([])
        self.outcome.setText(COMPILING)
        self.problems.hide()
        self._work.runner.start(
            "Starting",
            lambda: jobs().analyse(command, given, revision, scored),
            self._work.add_run,
            self._failed,
        )

    def _use_gene_sets(self, path: Path) -> None:
        for form in self._forms.values():
            form.fill({"gene_sets": path})

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, InputError) or not self.isVisible():
            self._work.runner.failed.emit(error)
            return
        others = self.form.show_problems([note for note in error.notes if note.level == "error"])
        self.problems.present(others)
        self.problems.setVisible(bool(others))
        self.outcome.setText("Nothing was run. Mend what is marked, and run it again.")
        self._work.set_problems(error.notes)

    def _set_busy(self, busy: bool) -> None:
        self.run.setEnabled(not busy)
        self.list.setEnabled(not busy)
        if not busy and self.outcome.text() == COMPILING:
            self.outcome.clear()


def _outcome(run: Run) -> str:
    """The last answer, and whether the fit behind it settled."""
    fits = [fit for fit in run.result.fitted.values() if isinstance(fit, dict) and "converged" in fit]
    words = [f"Last time: {run.live.answer if run.live else for_the_window(run.result.answer)}"]
    if fits:
        settled = all(fit["converged"] for fit in fits)
        words.append(
            "The fit converged." if settled else "The fit was still improving slightly when it stopped."
        )
    return " ".join(words + [line for line in run.result.details if "chains" in line])
