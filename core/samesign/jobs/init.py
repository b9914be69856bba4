"""`samesign init`: a draft of the study sheet, and a sample table to edit for each study."""

import os
from pathlib import Path

import pandas as pd

from samesign.formats.table import Table
from samesign.jobs.job import job
from samesign.options.init import InitOptions
from samesign.runs.result import Result
from samesign.runtime.notes import InputError, Note, counted, listed
from samesign.runtime.parallel import map_items
from samesign.studies.describe import FileSummary, candidates, describe_file
from samesign.studies.draft import Draft, draft_studies
from samesign.studies.groups import group_columns
from samesign.studies.labels import choices
from samesign.studies.log import Log

SHEET_COLUMNS = (
    *("study", "data", "samples", "group", "case", "control", "positive", "subset", "pair", "covariates"),
    *("annotation", "scale", "groups_found"),
)


@job(InitOptions)
def init(options: InitOptions) -> Result:
    paths = list(dict.fromkeys(_files_in(options.files)))
    outcomes = map_items(_describe, None, paths, stage="Reading files")
    files = [each for each in outcomes if isinstance(each, FileSummary)]
    log = Log()
    for each in outcomes:
        for note in each.notes:
            log.notes.append(note if note.level != "error" else _as_left_out(note))
    drafts = draft_studies(files, log)
    if not drafts:
        remedy = "Give at least one expression matrix, table of results, or set of count files."
        faults = [note for each in outcomes for note in each.notes]
        raise InputError(*faults, Note("None of the files holds a study's data.", remedy, field="files"))
    _tell_unused(files, drafts, log)

    rows, tables, details = [], {}, []
    for draft in drafts:
        row = {"study": draft.name, "annotation": _path(draft.annotation, options.out)}
        row["data"] = "" if draft.count_files else _path(draft.data.path, options.out)
        if draft.samples is not None:
            table = _editable(draft.samples, [_path(path, options.out) for path in draft.count_files])
            row |= _groups(table)
            row["samples"] = _path(draft.classes, options.out) or f"{draft.name}.samples.tsv"
            if not draft.classes:
                tables[f"{draft.name}.samples"] = pd.DataFrame(table.columns)
        rows.append(row)
        details += _lines(draft, row)
    sheet = pd.DataFrame({name: [row.get(name, "") for row in rows] for name in SHEET_COLUMNS})
    return Result(
        options=options,
        answer=f"Drafted {counted(len(drafts), 'study', 'studies')}. In studies.tsv, fill in case and "
        "control for each, then run `samesign check` on it.",
        details=tuple(details),
        tables={"studies": sheet, **tables},
        notes=tuple(log.notes),
        inputs=tuple(file.path for file in files),
    )


def _files_in(paths: list[Path]) -> list[Path]:
    """A folder stands for the files in it."""
    listings = (
        sorted(filter(Path.is_file, path.glob("[!.]*"))) if path.is_dir() else [path] for path in paths
    )
    return [path for listing in listings for path in listing]


def _describe(_: None, path: Path) -> FileSummary | InputError:
    try:
        return describe_file(path)
    except InputError as error:
        if not path.exists():
            raise
        return error


def _as_left_out(note: Note) -> Note:
    return Note(
        f"{note.cause} The file was left out.", note.remedy, "warning", file=note.file, place=note.place
    )


def _tell_unused(files: list[FileSummary], drafts: list[Draft], log: Log) -> None:
    used = {path for draft in drafts for path in (draft.data.path, *draft.used)}
    for file in files:
        if file.kind == "gene sets":
            log.info(f"{file.path} holds gene sets.", "Give it to `samesign concord` with --gene-sets.")
        elif file.path not in used and file.kind != "study sheet":
            cause = f"{file.path} was read as {file.kind}, and fits none of the studies."
            log.warn(cause, "If it belongs to one, add it to the sheet.")


def _path(path: Path | None, out: Path | None) -> str:
    """From the sheet's folder if the two lie close, so that they can be moved together."""
    if path is None:
        return ""
    path = path.parent.resolve() / path.name
    if out is None or path.parts[:2] != out.resolve().parts[:2]:
        return str(path)
    return Path(os.path.relpath(path, out.resolve())).as_posix()


def _editable(table: Table, count_files: list[str]) -> Table:
    """With the groups that titles show in a column of their own, and an empty column if none is known."""
    columns = dict(table.columns)
    for heading, labels in group_columns(table).items():
        if labels != table.columns[heading]:
            columns[f"{heading}_group"] = labels
    if not group_columns(table):
        columns.setdefault("group", [""] * len(table))
    return Table(table.file, columns | ({"file": count_files} if count_files else {}))


def _groups(table: Table) -> dict[str, str]:
    found = {name: labels for name, labels in group_columns(table).items() if labels == table.columns[name]}
    chosen = table.find("group") or (next(iter(found)) if len(found) == 1 else "")
    first = sorted(found, key=lambda name: name != chosen)[:8]
    return {"group": chosen, "groups_found": "; ".join(f"{name}: {choices(found[name])}" for name in first)}


def _lines(draft: Draft, row: dict[str, str]) -> list[str]:
    data = draft.data
    lines = [f"{draft.name}: {data.format}, {counted(data.gene_count, 'row')} with {data.id_kind} ids"]
    if draft.samples is None:
        lines.append("  Under `positive`, name the group that is higher where the effect is positive.")
    else:
        scale = f"scale {data.scale}" if data.scale else "an unclear scale: fill in `scale`"
        lines[0] += f", {counted(len(draft.samples), 'sample')}, {scale}"
        lines.append(
            f"  Groups found in {row['groups_found']}"
            if row["groups_found"]
            else f"  No groups were found: fill in the column 'group' of {row['samples']}."
        )
        if pairs := candidates(draft.samples)[1]:
            lines.append(f"  Its samples look paired by {listed(map(repr, pairs))}: if so, fill in `pair`.")
    if data.id_kind == "probe" and not draft.annotation:
        lines.append("  If its file names no genes, give its platform's GPL or CHIP file under `annotation`.")
    return lines
