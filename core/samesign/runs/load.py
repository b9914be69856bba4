"""A run folder read back. It needs none of the run's inputs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from samesign.formats.text import FORMULA
from samesign.options.commands import COMMANDS
from samesign.runs.inputs import check_inputs, restore_options
from samesign.runs.record import RESTORE, read_record, run_folder
from samesign.runs.result import Result
from samesign.runtime.notes import Note
from samesign.runtime.progress import report

_KEYS = ("gene", "set", "study", "sample", "group", "model", "bicluster", "min_studies", "replicate")
_TEXT = (  # columns of text, even if all their cells are digits or empty
    *("gene", "set", "study", "sample", "group", "model", "other", "held_out", "leading_genes", "rows_lost"),
    *("field", "file", "place", "remedy"),
)
_MATRICES = ("zscores", "merged", "p_c0", "p_signed")  # their headings are the user's names
_GUARD = re.compile(f"^'(?={FORMULA})")  # the apostrophe that keeps a name from being run as a formula
_EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith("3.0.") else {}  # later, the default


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class StoredRun(Result):
    folder: Path
    format_version: int
    pictures: Mapping[str, Path]  # each figure's PNG file
    inputs_intact: bool  # whether every input is still there, unchanged


def damaged(path: Path) -> Note:
    return Note("This part of the run is missing or damaged.", RESTORE, "warning", file=str(path))


def load_run(folder: Path) -> StoredRun:
    """A table that cannot be read is left out with a warning. A damaged run.json is an error."""
    folder = run_folder(folder)
    record = read_record(folder)
    options = COMMANDS[record["command"]](**restore_options(record, folder))
    notes = [Note(*(note[each.name] for each in fields(Note))) for note in record["notes"]]
    _, problems = check_inputs(record, folder)
    remedy = "The saved results can still be explored; to run them again, put it back."
    notes += [Note(note.cause, remedy, "warning", file=note.file) for note in problems]
    outputs = [folder / name for name in record["outputs"]]
    stored = [path for path in outputs if path.suffix == ".tsv" and path.parent == folder]
    tables = {}
    for done, path in enumerate(stored):
        report("Reading tables", done, len(stored))
        try:
            tables[path.stem] = _read_table(path)
        except (OSError, ValueError):
            notes.append(damaged(path))
    pictures = [path for path in outputs if path.suffix == ".png"]
    notes += [damaged(path) for path in pictures if not path.is_file()]
    return StoredRun(
        options=options,
        answer=record["answer"],
        details=tuple(record["details"]),
        tables=tables,
        notes=tuple(notes),
        methods=tuple(record["methods"]),
        fitted=record["fitted"],
        folder=folder,
        format_version=record["format_version"],
        pictures={path.stem: path for path in pictures if path.is_file()},
        inputs_intact=not problems,
    )


def _read_table(path: Path) -> pd.DataFrame:
    with path.open("rb") as file:
        file.seek(-1, 2)
        if file.read() != b"\n":
            raise ValueError("cut short")
    table = pd.read_csv(
        path,
        sep="\t",
        dtype=_types(path.stem),
        keep_default_na=False,
        na_values=[""],
        skip_blank_lines=False,
        low_memory=False,
        **_EXACT,
    ).rename(columns=partial(_GUARD.sub, ""))
    for name in table.select_dtypes("str"):
        table[name] = table[name].fillna("").str.replace(_GUARD, "", regex=True)
    first = table.columns[0]
    return table.set_index(first) if first in _KEYS and table[first].is_unique else table


def _types(table: str) -> Any:
    if table == "studies" or table.endswith(".samples"):  # the drafts of `init`
        return str
    return {0: str} if table in _MATRICES else dict.fromkeys(_TEXT, str)
