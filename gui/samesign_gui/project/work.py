"""All that the window holds: the studies, and the results made from them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from samesign.runtime.notes import Note
from samesign_gui.runner import Runner

if TYPE_CHECKING:
    from samesign.options.base import Options
    from samesign.runs.result import Result
    from samesign_gui.project.facts import Facts
    from samesign_gui.project.live import Live
    from samesign_gui.project.sheet import Row


def version_of(path: Path) -> int:
    """It changes whenever the file does."""
    return path.stat().st_mtime_ns if path.exists() else 0


def versions_of(paths: Iterable[Path]) -> dict[Path, int]:
    return {path: version_of(path) for path in paths}


def changed(versions: dict[Path, int]) -> list[Path]:
    return [path for path, version in versions.items() if version_of(path) != version]


@dataclass(eq=False)
class StudyRow:
    cells: Row
    facts: Facts
    outdated: bool = False  # its facts are not yet those of the files in its cells

    @property
    def unread(self) -> bool:
        """As when its sheet has just been opened."""
        return self.outdated and not (self.facts.versions or self.facts.samples)


@dataclass(eq=False)
class Run:
    result: Result
    revision: int  # of the studies that it was made from; -1 if their files have changed since
    sheet: Any = None  # those studies, as a table
    live: Live | None = None  # for concordance, whose thresholds can move
    saved_to: Path | None = None  # None again once a threshold has moved
    versions: dict[Path, int] = field(default_factory=dict)  # of its inputs, when it was made

    @property
    def options(self) -> Options:
        return self.live.options if self.live else self.result.options


@dataclass(eq=False)
class Scored:
    """The studies as the last job read and tested them, so that the next need not."""

    revision: int = -1
    evidence: dict[Any, Any] = field(default_factory=dict)
    versions: dict[Path, int] = field(default_factory=dict)


@dataclass(eq=False)
class Project:
    studies: list[StudyRow] = field(default_factory=list)
    comments: list[Row] = field(default_factory=list)  # rows of the sheet that are commented out
    dropped: list[Path] = field(default_factory=list)
    sheet_path: Path | None = None
    sheet_version: int = 0
    sheet_saved: bool = True
    revision: int = 0
    scored: Scored = field(default_factory=Scored)
    problems: tuple[Note, ...] = ()  # with the studies as they are now
    runs: dict[str, Run] = field(default_factory=dict)  # by command, the newest last
    options: dict[str, Any] = field(default_factory=dict)  # that came with the files, for the forms

    def add(self, study: StudyRow) -> None:
        """Under a name that no other study has."""
        while study.cells["study"] in [each.cells["study"] for each in self.studies]:
            study.cells["study"] += "_2"
        self.studies.append(study)

    @property
    def own_sheet(self) -> Path | None:
        """The sheet's file, unless another program has changed it since it was read or written here."""
        return (
            self.sheet_path if self.sheet_path and version_of(self.sheet_path) == self.sheet_version else None
        )


class Work(QObject):
    replaced = Signal()  # another project was opened
    studies_changed = Signal()
    study_read = Signal(object)
    problems_changed = Signal()
    gene_sets_given = Signal(object)
    run_added = Signal(object)
    saved_changed = Signal()
    wanted = Signal(str, str)  # the user asks to see this study's field, or with no study this option

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.runner, self.project = runner, Project()

    @property
    def unsaved(self) -> bool:
        return not self.project.sheet_saved or any(not run.saved_to for run in self.project.runs.values())

    @property
    def current(self) -> Run:
        """The result in view."""
        return next(reversed(self.project.runs.values()))

    def is_stale(self, run: Run) -> bool:
        """Whether the studies have changed since it was made, here or in their files."""
        edited = run.sheet is not None and run.revision != self.project.revision
        return edited or run.revision < 0 or bool(changed(run.versions))

    def read_studies(self) -> None:
        """Learn what the studies' files hold, one by one, while there is nothing else to do."""
        from samesign_gui.project.facts import read_facts

        due = [study for study in self.project.studies if study.outdated or changed(study.facts.versions)]
        if due and not self.runner.busy:
            study = due[0]
            work = partial(read_facts, dict(study.cells))
            self.runner.start_in_background(work, partial(self._learn, study), partial(self._give_up, study))

    def _give_up(self, study: StudyRow, error: Exception) -> None:
        """Without this, it would be tried again as soon as the message was closed."""
        from samesign_gui.project.facts import Facts

        self._learn(study, Facts(notes=(Note("It could not be read.", field="data"),)))
        self.runner.failed.emit(error)

    def _learn(self, study: StudyRow, facts: Facts) -> None:
        study.facts, study.outdated = facts, False
        self.study_read.emit(study)
        self.read_studies()

    def open(self, project: Project) -> None:
        self.project = project
        self.runner.cancel()  # whatever still waits was asked of the old one
        self.replaced.emit()

    def touch(self) -> None:
        """The studies were changed."""
        self.project.revision += 1
        self.project.sheet_saved = not self.project.studies
        self.project.problems = ()
        self.studies_changed.emit()

    def set_problems(self, notes: tuple[Note, ...]) -> None:
        self.project.problems = notes
        self.problems_changed.emit()

    def add_run(self, run: Run) -> None:
        """Put it in view, in place of any other result of its analysis."""
        self.project.runs.pop(run.options.command, None)
        self.project.runs[run.options.command] = run
        self.run_added.emit(run)

    def sheet(self) -> Any:
        """The studies as they are now, for a job."""
        from samesign_gui.project.sheet import as_frame

        return as_frame([study.cells for study in self.project.studies]) if self.project.studies else None

    def options_of(self, run: Run) -> Options:
        """The run's options as they are to be recorded: with the sheet's file, if that says the same."""
        if run.sheet is None:
            return run.options
        path = self.project.own_sheet if self.project.sheet_saved and not self.is_stale(run) else None
        changes: Any = {"sheet": path or run.sheet}
        return replace(run.options, **changes)
