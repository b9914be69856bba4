"""Opening and saving, with the questions that keep work from being lost."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QSettings, QStandardPaths, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from samesign.runtime.notes import listed
from samesign_gui.project.work import Project, Run, StudyRow, Work, version_of

if TYPE_CHECKING:
    from samesign_gui.project.jobs import Dropped

MOST_RECENT = 8
Answer = QMessageBox.StandardButton


def jobs() -> Any:
    """The module of slow work. It is first imported on the job's thread, since that takes a second."""
    return import_module("samesign_gui.project.jobs")


class Files(QObject):
    told = Signal(str)

    def __init__(self, window: QWidget, work: Work, settings: QSettings) -> None:
        super().__init__(window)
        self.window, self.work, self.settings = window, work, settings
        data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
        self.example_folder = Path(data) / "example"

    @property
    def recent(self) -> list[Path]:
        return list(filter(Path.exists, map(Path, str(self.settings.value("recent", "")).splitlines())))

    # Dialogs

    def ask_files(self, title: str) -> list[Path]:
        names = QFileDialog.getOpenFileNames(self.window, title, self._place())[0]
        return [self._visited(name) for name in names]

    def ask_file(self, title: str) -> Path | None:
        name = QFileDialog.getOpenFileName(self.window, title, self._place())[0]
        return self._visited(name) if name else None

    def ask_folder(self, title: str) -> Path | None:
        name = QFileDialog.getExistingDirectory(self.window, title, self._place())
        return self._visited(name) if name else None

    def ask_name(self, title: str, suggested: str) -> Path | None:
        """Where to save a file with the ending of `suggested`."""
        ending, start = Path(suggested).suffix, str(Path(self._place()) / suggested)
        name = QFileDialog.getSaveFileName(self.window, title, start, f"{ending[1:].upper()} (*{ending})")[0]
        if not name:
            return None
        if (path := self._visited(name)).suffix.lower() == ending:
            return path.with_suffix(ending)
        from samesign_gui.project.sheet import unused

        return unused(path.parent, path.name, ending)  # the dialog did not ask about replacing that file

    def if_nothing_is_lost(self, then: Callable[[], object]) -> None:
        """Ask about the job in hand, and about unsaved work."""
        if self.work.runner.busy:
            words = "samesign is still working. Stop it?"
            if (
                QMessageBox.question(self.window, "Stop?", words, Answer.Yes | Answer.No, Answer.No)
                != Answer.Yes
            ):
                return
            self.work.runner.cancel()
        answer = Answer.Discard
        if self.work.unsaved:
            words = "Your studies or results have changes that are not saved. Save them first?"
            choices = Answer.Save | Answer.Discard | Answer.Cancel
            answer = QMessageBox.question(self.window, "Save your work?", words, choices, Answer.Save)
        if answer == Answer.Save:
            self.save_work(then)
        elif answer == Answer.Discard:
            then()

    # Opening

    def new(self) -> None:
        self._replace_with(Project)

    def open_example(self) -> None:
        self._replace_with(lambda: jobs().open_example(self.example_folder))

    def choose_files(self) -> None:
        self.open(self.ask_files("Choose data files, sample tables, annotations, or a study sheet"))

    def choose_run(self) -> None:
        if folder := self.ask_folder("Choose the folder of saved results"):
            self._replace_with(lambda: jobs().open_run(folder), folder)

    def open(self, paths: Sequence[Path]) -> None:
        """A run folder or a study sheet replaces the work. Other files are added to it."""
        paths = [path.absolute() for path in paths]
        folders = [path.parent if path.name in ("run.json", "report.html") else path for path in paths]
        if runs := [folder for folder in folders if (folder / "run.json").exists()]:
            self._replace_with(lambda: jobs().open_run(runs[0]), runs[0])
        elif paths:
            project = self.work.project
            annotations = filter(None, (study.cells["annotation"] for study in project.studies))
            earlier = [*project.dropped, *annotations]
            self.work.runner.start("Reading files", lambda: jobs().read_dropped(paths, earlier), self._add)

    def _replace_with(self, load: Callable[[], Project], path: Path | None = None, news: str = "") -> None:
        def opened(project: Project) -> None:
            if path:
                self._remember(path)
            self.work.open(project)
            self.told.emit(news)

        self.if_nothing_is_lost(lambda: self.work.runner.start("Opening", load, opened))

    def _add(self, found: Dropped) -> None:
        gene_sets, news = None, ""
        if len(found.gene_sets) == 1:
            gene_sets = found.gene_sets[0]
            news = f"The gene sets of {gene_sets.name} will be scored too."
        elif found.gene_sets:
            news = f"{len(found.gene_sets)} files hold gene sets. Choose one of them in the Fit step."
        if sheet := found.sheet:
            self._replace_with(lambda: jobs().open_sheet(sheet, gene_sets), sheet, news)
            return
        if gene_sets:
            self.work.project.options["gene_sets"] = gene_sets
            self.work.gene_sets_given.emit(gene_sets)
        self.work.project.dropped += found.files
        if found.studies:
            self._add_studies(found)
        elif found.files:
            news += f" Kept {listed(path.name for path in found.files)} for the data files that you add next."
        self.told.emit(news.strip())

    def _add_studies(self, found: Dropped) -> None:
        """A study that is here already keeps its choices, and gains only the files that it lacked."""
        project = self.work.project
        known, place = {_identity(study): study for study in project.studies}, len(project.studies)
        for study in found.studies:
            if (old := known.get(_identity(study))) is None:
                project.add(study)
                continue
            old.cells["annotation"] = old.cells["annotation"] or study.cells["annotation"]
            if study.facts.groups and not old.facts.groups and not old.outdated:
                old.cells |= {name: study.cells[name] for name in ("samples", "group")}
                old.facts = study.facts
        self.work.touch()
        self.work.set_problems(tuple(note for note in found.notes if note.level == "warning"))
        self.work.wanted.emit(project.studies[min(place, len(project.studies) - 1)].cells["study"], "")

    # Saving

    def save_work(self, then: Callable[[], object] = lambda: None) -> None:
        """The study sheet, and beside it a new folder for each result that is not yet saved."""
        project = self.work.project
        path = project.own_sheet
        if path and (path.parent == self.example_folder or (path.parent.parent / "run.json").exists()):
            path = None  # the example's and a run's own sheet stay as they are
        needs_sheet = not project.sheet_saved or path is None
        if project.studies and needs_sheet and not self.save_sheet(path):
            return
        runs = [run for run in project.runs.values() if not run.saved_to]
        beside = project.sheet_path.parent if project.sheet_path and project.studies else None
        if runs:
            self.save_runs(runs, beside, then)
        else:
            then()

    def save_sheet(self, path: Path | None = None) -> bool:
        from samesign_gui.project.sheet import write_sheet

        project = self.work.project
        if path is None or path.suffix != ".tsv":
            path = self.ask_name("Save the study sheet", "studies.tsv") if project.studies else None
        if path is None:
            return False
        try:
            rows = write_sheet([study.cells for study in project.studies], project.comments, path)
        except Exception as error:
            self.work.runner.failed.emit(error)
            return False
        for study, cells in zip(project.studies, rows, strict=True):
            study.cells = cells
        project.sheet_path, project.sheet_version, project.sheet_saved = path, version_of(path), True
        self._saved(path)
        return True

    def save_runs(
        self, runs: Sequence[Run], parent: Path | None = None, then: Callable[[], object] = lambda: None
    ) -> None:
        from samesign_gui.project.sheet import unused

        if not (parent := parent or self.ask_folder("Choose where to make the folder of results")):
            return
        run, shown = runs[0], runs[0].options
        options, folder = self.work.options_of(run), unused(parent, f"{shown.command}-results")

        def saved(_: Path) -> None:
            if run.options is shown:
                run.saved_to = folder
            self._saved(folder)
            self.save_runs(runs[1:], parent, then) if runs[1:] else then()

        self.work.runner.start("Saving the results", lambda: jobs().save_run(run, options, folder), saved)

    def _saved(self, path: Path) -> None:
        self._remember(path)
        self.work.saved_changed.emit()
        self.told.emit(f"Saved {path}")

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path, *self.recent]))[:MOST_RECENT]
        self.settings.setValue("recent", "\n".join(map(str, paths)))

    def _place(self) -> str:
        return str(self.settings.value("place", str(Path.home())))

    def _visited(self, name: str) -> Path:
        path = Path(name)
        self.settings.setValue("place", str(path if path.is_dir() else path.parent))
        return path


def _identity(study: StudyRow) -> Path | str:
    return study.cells["data"].resolve() if study.cells["data"] else study.cells["study"]
