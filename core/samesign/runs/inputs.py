"""A run's inputs: recorded with their checksums, kept if they were in memory, and found again for a rerun."""

import hashlib
import os
import re
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from samesign.formats.h5ad import is_anndata
from samesign.formats.table import has_labels
from samesign.formats.write import as_cell, write_table
from samesign.formats.write_matrix import write_anndata
from samesign.options.base import Option, Options
from samesign.options.commands import COMMANDS
from samesign.options.kinds import File, Folder, Several
from samesign.runs.record import PLACE, damaged_record, misfits
from samesign.runtime.notes import InputError, Note
from samesign.studies.sheet import COLUMNS, Entry, read_sheet

KEPT = "inputs"
UNKNOWN = "unknown: the file changed during the run"
_NOT_STORED = {each.name for each in Options.declared()}  # where and how to run


def store_options(options: Options, draft: Path, folder: Path) -> dict[str, Any]:
    """The options as plain values. Tables given in memory are written to the draft of the run `folder`."""

    def stored(option: Option, value: Any, place: int) -> Any:
        if value is None or not isinstance(option.element, File | Folder):
            return value
        if not isinstance(value, Path):
            name = "studies" if option.name == "sheet" else option.name + (f"{place + 1}" if place else "")
            value = folder / KEPT / _keep(value, name, draft / KEPT)
        return _whereabouts(value, folder)

    plain = {}
    for each in options.declared():
        value = getattr(options, each.name)
        if isinstance(each.kind, Several):
            plain[each.name] = [stored(each, one, place) for place, one in enumerate(value)]
        elif each.name not in _NOT_STORED:
            plain[each.name] = stored(each, value, 0)
    return plain


def list_inputs(read: Iterable[Path], started: float, draft: Path, folder: Path) -> list[dict[str, str]]:
    """Where each input is, and its checksum, unless it changed or went after the job `started`."""
    sums = {path: _checksum(path) if _untouched(path, started) else UNKNOWN for path in read}
    sums |= {folder / KEPT / path.name: _checksum(path) for path in sorted((draft / KEPT).glob("*"))}
    return [_whereabouts(path, folder) | {"sha256": checksum} for path, checksum in sums.items()]


def _untouched(path: Path, since: float) -> bool:
    return path.exists() and not since < path.stat().st_mtime <= time.time()  # later is a wrong clock


def restore_options(record: Mapping[str, Any], folder: Path, moved_to: Path | None = None) -> dict[str, Any]:
    """A run's options, as its command's keywords, with its files where they are now."""
    declared = COMMANDS[record["command"]]
    known = {each.name: each for each in declared.declared()}

    def restored(option: Option, value: Any) -> Any:
        if value is None or not isinstance(option.element, File | Folder):
            return value
        if isinstance(value, list):
            return [restored(option, one) for one in value]
        for entry in misfits(value, PLACE, f"options.{option.name}"):
            raise damaged_record(folder, entry)
        return _find(value, record, folder, moved_to)

    for name in record["options"].keys() - known.keys():
        raise damaged_record(folder, f"options.{name}")
    given = {
        name: restored(known[name], value)
        for name, value in record["options"].items()
        if name not in _NOT_STORED
    }
    try:
        declared(**given)
    except InputError as error:
        raise damaged_record(folder, f"options.{error.notes[0].field}") from error
    return given


def check_inputs(
    record: Mapping[str, Any], folder: Path, moved_to: Path | None = None
) -> tuple[list[Path], list[Note]]:
    """The run's inputs that are still as they were, and an error for each that is missing or has changed."""
    intact, problems = [], []
    for stored in record["inputs"]:
        path = _find(stored, record, folder, moved_to)
        if not os.path.isfile(path):  # noqa: PTH113  (Path's own raises on a name that is too long)
            remedy = "Put it back, or say where the study sheet and its files are now with --inputs."
            problems.append(Note("This input of the run is missing.", remedy, field="inputs", file=str(path)))
        elif not os.access(path, os.R_OK):
            problems.append(Note("This input cannot be read.", "Check its permissions.", file=str(path)))
        elif stored["sha256"] == UNKNOWN:
            cause = "This input changed during the run, so what the run read is not known."
            problems.append(
                Note(cause, f"Start a new run with `samesign {record['command']}`.", file=str(path))
            )
        elif _checksum(path) != stored["sha256"]:
            problems.append(_not_as_it_was("This input has changed since the run.", path, record))
        else:
            intact.append(path)
    return intact, problems


def foreign_inputs(read: Iterable[Path], record: Mapping[str, Any]) -> list[Note]:
    """An error for each of these files whose content the recorded run did not read."""
    checksums = {stored["sha256"] for stored in record["inputs"]}
    cause = "The earlier run did not read this file, or not as it is now."
    return [_not_as_it_was(cause, path, record) for path in read if _checksum(path) not in checksums]


def _not_as_it_was(cause: str, path: Path, record: Mapping[str, Any]) -> Note:
    remedy = f"Put the files back as they were, or start a new run with `samesign {record['command']}`."
    return Note(cause, remedy, file=str(path))


def _find(stored: Mapping[str, str], record: Mapping[str, Any], folder: Path, moved_to: Path | None) -> Path:
    """A file is sought in `moved_to`, then where it lay relative to the run, then where it was."""
    places = [Path(os.path.normpath(folder / stored["relative"])), Path(stored["path"])]
    if moved_to is not None and record["inputs"]:
        places.insert(0, moved_to / os.path.relpath(places[1], Path(record["inputs"][0]["path"]).parent))
    return next(filter(os.path.exists, places), places[0])


def _whereabouts(path: Path, folder: Path) -> dict[str, str]:
    """Both ways to find a file: the first survives moving a whole project, the second moving the run."""
    path = path.parent.resolve() / path.name
    relative = os.path.relpath(path, folder) if path.drive == folder.drive else path
    return {"relative": Path(relative).as_posix(), "path": str(path)}


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(Note(f"This input cannot be read: {error.strerror}.", file=str(path))) from error


def _keep(content: Any, name: str, folder: Path) -> str:
    """Write gene sets, a table or AnnData, and what a study sheet holds of these. Return the file's name."""
    folder.mkdir(exist_ok=True)
    if isinstance(content, Mapping):
        lines = (b"\t".join(map(as_cell, [key, "na", *members])) + b"\n" for key, members in content.items())
        (folder / f"{name}.gmt").write_bytes(b"".join(lines))
        return f"{name}.gmt"
    if is_anndata(content):
        write_anndata(content, folder / f"{name}.h5ad")
        return f"{name}.h5ad"
    if name == "studies":
        content = _kept_sheet(content, folder)
    elif content.index.name is None and has_labels(content):
        content = content.rename_axis("sample" if name.endswith(".samples") else "gene")
    write_table(content, folder / f"{name}.tsv")
    return f"{name}.tsv"


def _kept_sheet(sheet: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """The sheet as it was understood, with a file's name in place of each table."""

    def text(entry: Entry, column: str, row: int) -> str:
        cell = getattr(entry, column)
        if isinstance(cell, Path):
            return str(cell.absolute())
        if cell is None or isinstance(cell, str):
            return cell or ""
        stem = f"{row}_{re.sub(r'[^-A-Za-z0-9]+', '_', entry.study)[:60]}"  # fit for any file system
        return _keep(cell, stem if column == "data" else f"{stem}.{column}", folder)

    rows = enumerate(read_sheet(sheet).entries, 1)
    kept = pd.DataFrame({column: text(entry, column, row) for column in COLUMNS} for row, entry in rows)
    return kept.loc[:, (kept != "").any()]
