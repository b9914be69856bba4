"""A study sheet whose files were uploaded to a server."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from samesign.runtime.notes import Note, raise_errors
from samesign.studies.sheet import read_sheet


def sheet_rows(path: Path, uploads: Sequence[tuple[str, Path]], field: str) -> list[dict[str, Any]]:
    """The sheet's rows, with each file found among the named `uploads`, which the form takes in `field`.

    Folders are ignored: a server keeps files where it likes, and a sheet must not reach other users' files.
    """
    sheet = read_sheet(path)
    rows, notes = [asdict(entry) for entry in sheet.entries], list(sheet.notes)
    meant: dict[str, Path] = {}
    for row in rows:
        if row["data"] is None:  # its sample table would name count files, anywhere on the server
            remedy = "Give each study as one matrix, or one table of results."
            notes.append(Note("The sheet names no data file for it.", remedy, study=row["study"]))
        for column, named in row.items():
            if not isinstance(named, Path):
                continue
            found = [upload for name, upload in uploads if name == named.name]
            if not found:
                cause = f"The sheet names {named.name}, which is not among this job's files."
                notes.append(Note(cause, f"Add it to {field}.", study=row["study"]))
            elif len(found) > 1 or meant.setdefault(named.name, named) != named:
                cause = f"Several files are named {named.name}."
                remedy = "Give each a name of its own: here their folders do not tell them apart."
                notes.append(Note(cause, remedy, study=row["study"]))
            else:
                row[column] = found[0]
    raise_errors(notes)
    return rows
