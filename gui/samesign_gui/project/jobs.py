"""The slow work behind the window's buttons. Nothing here touches a widget."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import samesign
from samesign.formats.recognise import plain_kind
from samesign.formats.text import HDF5, TextFile, signature
from samesign.formats.write import as_cell
from samesign.jobs.concord import Concordance, present
from samesign.jobs.example import example
from samesign.jobs.gather import reusing
from samesign.jobs.reopen import StoredConcordance, reopen
from samesign.options.base import Options
from samesign.runs.load import StoredRun
from samesign.runs.record import REPORT
from samesign.runs.result import Result
from samesign.runtime.notes import InputError, Note, listed, raise_errors
from samesign.runtime.parallel import map_items
from samesign_gui.project.facts import Facts, described, read_facts
from samesign_gui.project.live import Live
from samesign_gui.project.sheet import FILES, as_frame, draft_rows, read_rows, write_sheet, writing
from samesign_gui.project.work import Project, Run, Scored, StudyRow, changed, version_of, versions_of


class Dropped(NamedTuple):
    sheet: Path | None
    gene_sets: list[Path]
    files: list[Path]  # the others, if there is no sheet
    studies: list[StudyRow]
    notes: tuple[Note, ...] = ()


def read_dropped(paths: Sequence[Path], earlier: Sequence[Path]) -> Dropped:
    """A folder stands for its files. `earlier` ones are drafted again: a new file may belong with them."""
    files = []
    for path in paths:
        files += sorted(filter(Path.is_file, path.glob("[!.]*"))) if path.is_dir() else [path]
    kinds = {path: _kind(path) for path in files}
    sheets, gene_sets = ([p for p in kinds if kinds[p] == kind] for kind in ("study sheet", "gene sets"))
    others = [path for path in kinds if path not in gene_sets]
    if len(sheets) > 1:
        cause = f"There are several study sheets: {listed(sheet.name for sheet in sheets)}."
        raise InputError(Note(cause, "Open one of them."))
    if sheets:
        return Dropped(sheets[0], gene_sets, [], [])
    drafted = [*filter(Path.exists, earlier), *others]
    if files and (not others or all(_describes_data(path) for path in drafted)):
        return Dropped(None, gene_sets, others, [])
    rows, notes = draft_rows(drafted if files else paths)
    notes = tuple(note for note in notes if note.study or any(path.name in str(note) for path in others))
    facts = map_items(lambda _, row: read_facts(row), None, rows, stage="Reading the studies")
    return Dropped(None, gene_sets, others, list(map(StudyRow, rows, facts)), notes)


def _kind(path: Path) -> str:
    """Only a file that starts as a sheet or as gene sets do is read to its end here."""
    with suppress(InputError):  # `init` says what is wrong with it
        if signature(path) != HDF5 and plain_kind(TextFile(path)) in ("study sheet", "gene sets"):
            return described(path).kind
    return ""


def _describes_data(path: Path) -> bool:
    with suppress(InputError):
        return described(path).kind in ("samples", "annotation")
    return False


def open_sheet(path: Path, gene_sets: Path | None = None) -> Project:
    """The studies' files are read later, by whatever needs them first."""
    rows, comments = read_rows(path)
    studies = [StudyRow(row, Facts(), outdated=True) for row in rows]
    options = {"gene_sets": gene_sets} if gene_sets else {}
    return Project(studies, comments, sheet_path=path, sheet_version=version_of(path), options=options)


def open_run(folder: Path) -> Project:
    """With the studies of its sheet, if that can still be read."""
    result, project = reopen(folder), Project()
    if sheet := getattr(result.options, "sheet", None):
        with suppress(InputError):  # the run's own notes say that it is gone
            project = open_sheet(sheet)
    run = as_run(result, 0 if result.inputs_intact else -1, None)
    run.saved_to = result.folder
    if project.studies and result.inputs_intact:
        run.sheet = as_frame([study.cells for study in project.studies])
    project.runs[result.options.command] = run
    project.options = _given(result.options)
    return project


def open_example(folder: Path) -> Project:
    """Its files are written anew each time, so the sheet is not the place to save changes to."""
    sheet, gene_sets, _ = example()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        write_sheet(sheet.to_dict("records"), [], Path(name) / "studies.tsv")
        write_gmt(gene_sets, Path(name) / "gene_sets.gmt")
        for path in Path(name).iterdir():
            path.replace(folder / path.name)
    return open_sheet(folder / "studies.tsv", folder / "gene_sets.gmt")


def analyse(command: str, given: Mapping[str, Any], revision: int, scored: Scored) -> Run:
    sheet = given.get("sheet")
    if sheet is None or scored.revision != revision or changed(scored.versions):
        scored.evidence, scored.versions = {}, {}
    scored.revision = -1  # until the job has ended well
    named = [*given.values(), *(() if sheet is None else sheet.to_numpy().flat)]
    before = versions_of(cell for cell in named if isinstance(cell, Path))  # one may change during the job
    with reusing(scored.evidence):
        run = as_run(getattr(samesign, command)(**given), revision, sheet)
    run.versions = {path: before.get(path, version) for path, version in run.versions.items()}
    if sheet is not None:
        scored.revision, scored.versions = revision, run.versions | scored.versions
    return run


def as_run(result: Result, revision: int, sheet: Any) -> Run:
    live = Live(result) if isinstance(result, Concordance | StoredConcordance) else None
    return Run(result, revision, sheet, live, versions=versions_of(result.inputs))


def save_run(run: Run, options: Options, folder: Path) -> Path:
    if isinstance(run.result, StoredRun) and run.saved_to:
        return Path(shutil.copytree(run.saved_to, folder))
    cause = "This input was changed or moved after the analysis, so the run could not be repeated."
    remedy = "Run it again, or export its tables and figures as they are."
    raise_errors(Note(cause, remedy, file=str(path)) for path in changed(run.versions))
    result = _at(run.result, options)
    replace(result, options=options, inputs=_inputs(result, options)).save(folder)
    return folder


def methods(run: Run, options: Options) -> str:
    if run.options is run.result.options:
        return " ".join(run.result.methods)
    if isinstance(run.result, StoredRun):
        return (
            "The thresholds have moved. Save the results folder: its report has the methods at the new ones."
        )
    return " ".join(_at(run.result, options).methods)


def _at(result: Result, options: Options) -> Result:
    """The whole result at these options' thresholds. A reopened one has to be run again for that."""
    if isinstance(result, Concordance):
        return present(result.analysis, options)  # type: ignore[arg-type]
    if not isinstance(result, StoredRun):
        return result
    if not (now := reopen(result.folder)).inputs_intact:
        cause = "At new thresholds, this needs the run's input files as they were."
        raise_errors([Note(cause, "Its tables and figures can still be exported."), *now.notes])
    return getattr(samesign, options.command)(**_given(options))


def save_report(run: Run, options: Options, path: Path) -> Path:
    with tempfile.TemporaryDirectory() as name, writing(path) as draft:
        folder = run.saved_to
        if folder is None or not (folder / REPORT).is_file():
            folder = save_run(replace(run, saved_to=None), options, Path(name) / "results")
        shutil.copyfile(folder / REPORT, draft)
    return path


def write_gmt(sets: Mapping[str, Sequence[str]], path: Path) -> None:
    lines = [b"\t".join(map(as_cell, [name, "samesign", *genes])) for name, genes in sets.items()]
    path.write_bytes(b"\n".join([*lines, b""]))


def _inputs(result: Result, options: Options) -> tuple[Path, ...]:
    """The sheet's own files are among them if it was saved after the job had run."""
    if not isinstance(sheet := getattr(options, "sheet", None), Path):
        return result.inputs
    named = [row[name] for row in read_rows(sheet)[0] for name in FILES if row[name]]
    return tuple(dict.fromkeys([sheet, *filter(Path.is_file, named), *result.inputs]))


def _given(options: Options) -> dict[str, Any]:
    return {each.name: getattr(options, each.name) for each in fields(options)}
