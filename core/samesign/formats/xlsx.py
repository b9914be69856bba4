"""An Excel workbook as lines of text, so that every text format may also come as a workbook."""

import datetime
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from samesign.formats.refusal import refusal
from samesign.runtime.notes import Note, listed

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384  # of a worksheet
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def workbook_lines(path: Path) -> tuple[list[str], tuple[Note, ...]]:
    """The first visible sheet that holds a table, with tabs between its cells."""
    import openpyxl

    try:
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore", category=UserWarning):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            headers = [_header(sheet) for sheet in sheets]
            at = next((at for at, header in enumerate(headers) if header), None)
            filled = filter(any, map(_lines, sheets if at is None else [sheets[at]]))
            lines = next(filled, [])
    except Exception:  # openpyxl passes on whatever its zip and XML readers and its own checks raise
        raise refusal(
            str(path),
            "It is a zip archive, but not an .xlsx workbook that can be read.",
            "Unpack it, or save it again as .xlsx or 'CSV UTF-8'.",
        ) from None
    return lines, () if at is None else _choice(path, [sheet.title for sheet in sheets], headers, at)


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some writers state them wrongly
    return (list(map(_text, row)) for row in islice(sheet.iter_rows(values_only=True), MOST_ROWS))


def _header(sheet: Any) -> list[str]:
    """The filled cells of the first row that has several."""
    return next((cells for row in _rows(sheet) if len(cells := list(filter(None, row))) > 1), [])


def _lines(sheet: Any) -> list[str]:
    rows = list(_rows(sheet))
    width = max(map(len, rows), default=0)
    return ["\t".join(row) + "\t" * (width - max(len(row), 1)) if any(row) else "" for row in rows]


def _choice(path: Path, titles: list[str], headers: list[list[str]], at: int) -> tuple[Note, ...]:
    alike = [title for title, header in zip(titles, headers, strict=True) if header == headers[at]]
    if len(alike) > 1:
        cause = f"The worksheets {listed(map(repr, alike))} have the same headings, so any could be meant."
        raise refusal(str(path), cause, "Hide the others, or save the one to use as a file of its own.")
    if len(titles) == 1:
        return ()
    cause = f"Of the worksheets {listed(map(repr, titles))}, only {titles[at]!r} was read."
    return (Note(cause, "To use another, move it to the front.", "warning", file=str(path)),)


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime.date):
        return f"{value.day}-{_MONTHS[value.month - 1]}-{value.year}"
    text = " ".join(str(value).split())
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
