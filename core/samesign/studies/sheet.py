"""The study sheet, as one entry a study."""

import difflib
import re
from collections import Counter
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like

from samesign.formats.h5ad import is_anndata
from samesign.formats.headings import key
from samesign.formats.refusal import MAX_STUDIES, refusal
from samesign.formats.table import FRAME, Source, Table, cell_text, read_table
from samesign.runtime.notes import InputError, Note, listed

_FILES = ("data", "samples", "annotation")
_REMARKS = ("groupsfound", "note", "notes", "comment", "comments")
_LABELS = ("study", "case", "control", "positive")
_BLANK = ("N/A", "n/a", "#N/A", "-")


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """A row of the sheet. Its fields are the sheet's columns, with paths resolved."""

    study: str
    data: Source | None = None  # or an AnnData object
    samples: Source | None = None
    group: str = ""
    case: str = ""
    control: str = ""
    order: str = ""
    positive: str = ""
    columns: str = ""
    subset: str = ""
    pair: str = ""
    covariates: str = ""
    annotation: Source | None = None
    annotation_column: str = ""
    scale: str = ""


@dataclass(frozen=True, slots=True)
class Sheet:
    entries: list[Entry]
    notes: list[Note] = field(default_factory=list)


COLUMNS = tuple(column.name for column in fields(Entry))


def read_sheet(sheet: Source) -> Sheet:
    if isinstance(sheet, pd.DataFrame):
        frame = (
            sheet.reset_index() if key(str(sheet.index.name)) == "study" and "study" not in sheet else sheet
        )
        table = Table(FRAME, {str(name): list(frame.iloc[:, at]) for at, name in enumerate(frame.columns)})
        folder = Path()
    else:
        table, folder = read_table(sheet, [key(name) for name in COLUMNS]), Path(sheet).parent
    notes = [*table.notes, *_check_headings(table)]
    headings = {name: table.require(name, name) for name in COLUMNS if table.find(name)}
    first = next(iter(table.columns.values()))
    rows = [at for at, cell in enumerate(first) if not (isinstance(cell, str) and cell.startswith("#"))]
    if not 0 < len(rows) <= MAX_STUDIES:
        cause = f"It lists {len(rows):,} studies, and a sheet takes from 1 to {MAX_STUDIES}."
        raise refusal(table.file, cause, "Give one row a study.")
    cells = ({name: table.columns[heading][at] for name, heading in headings.items()} for at in rows)
    entries = [_entry(row, folder, number) for number, row in enumerate(cells, 1)]
    return Sheet(entries, notes + _check_names(entries, table.file))


def _check_headings(table: Table) -> list[Note]:
    if not table.find("data", "samples"):
        raise refusal(
            table.file,
            f"This is not a study sheet: it has no column 'data', only {listed(map(repr, table.columns))}.",
            "A sheet has one row a study, with the columns study, data, samples, case and control. "
            "`samesign init` drafts one from your files.",
        )
    known = {key(name): name for name in COLUMNS}
    notes = []
    for heading in table.columns:
        if key(heading) in (*known, *_REMARKS) or re.fullmatch(r"column \d+", heading):
            continue
        meant = [known[word] for word in difflib.get_close_matches(key(heading), known, 1, 0.8)]
        meant += {"batch": ["covariates"], "paired": ["pair"], "pairing": ["pair"]}.get(key(heading), [])
        if meant and not table.find(meant[0]):
            remedy = f"If you mean {meant[0]!r}, rename it; if not, give it a name less like that."
            notes.append(Note(f"The sheet has no use for a column {heading!r}.", remedy, file=table.file))
        else:
            notes.append(Note(f"The column {heading!r} is not used.", level="info", file=table.file))
    if any(note.level == "error" for note in notes):
        raise InputError(*notes)
    return notes


def _check_names(entries: list[Entry], file: str) -> list[Note]:
    """Names head the columns of results, so they must differ from each other and from 'gene'."""
    counts = Counter(["gene", *(entry.study for entry in entries)])
    remedy = "Give each study a name of its own, other than 'gene'."
    return [
        Note(f"The name {name!r} is taken.", remedy, study=name, field="study", file=file)
        for name, count in counts.items()
        if count > 1
    ]


def _entry(row: dict[str, Any], folder: Path, number: int) -> Entry:
    values: dict[str, Any] = {}
    for name, cell in row.items():
        if (isinstance(cell, pd.DataFrame) and name in _FILES) or (name == "data" and is_anndata(cell)):
            values[name] = cell
            continue
        if name in _FILES and is_list_like(cell):
            cause = f"Its `{name}` is of the type {type(cell).__name__}."
            remedy = "Give a path or a DataFrame; `data` may also be an AnnData object."
            raise refusal(FRAME, cause, remedy, f"row {number}", name)
        text = ",".join(map(str, cell)) if is_list_like(cell) else cell_text(cell)
        if text not in ("", "NA") and (name in _LABELS or text not in _BLANK):
            values[name] = locate(text, folder) if name in _FILES else text
    data = values.get("data")
    values.setdefault("study", data.name.partition(".")[0] if isinstance(data, Path) else f"study{number}")
    return Entry(**values)


def locate(path: str, folder: Path) -> Path:
    """A path typed in a table that lies in `folder`, on any system."""
    typed = Path(path.replace("\\", "/"))
    return folder / (Path.home() / path[2:] if path.startswith("~/") else typed)


def assignments(text: str, field: str, example: str) -> dict[str, str]:
    """'a=x, b=y' as a dict. A comma within a value is kept."""
    parts = [part.partition("=") for part in re.split(r"[,;&](?=[^,;&=]+=)", text)] if text else []
    if not all(name.strip() and value.strip() for name, _, value in parts) or any(
        name.rstrip()[-1] in "!<>" for name, _, _ in parts
    ):
        raise InputError(Note(f"`{field}` is {text!r}.", f"Write it like {example}.", field=field))
    found: dict[str, str] = {}
    for name, _, value in parts:
        name, value = name.strip(), value.lstrip("=").strip()
        found[name] = f"{found[name]}|{value}" if name in found else value
    return found
