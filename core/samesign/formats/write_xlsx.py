"""A table written as an Excel workbook in which text stays text: SEPT2 is no date, and =A1 no formula."""

import math
from pathlib import Path
from typing import Any

import pandas as pd

from samesign.formats.xlsx import MOST_COLUMNS, MOST_ROWS
from samesign.runtime.notes import InputError, Note
from samesign.runtime.progress import report


def write_xlsx(table: pd.DataFrame, path: Path) -> None:
    """A named index is the first column; a missing value is an empty cell."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    labelled = table.index.name is not None
    if len(table) + 1 > MOST_ROWS or table.shape[1] + labelled > MOST_COLUMNS:
        cause = f"Excel cannot hold {len(table):,} rows of {table.shape[1]:,} columns."
        raise InputError(Note(cause, "Save the table as TSV.", file=str(path)))
    book = Workbook(write_only=True)
    sheet = book.create_sheet("samesign")
    sheet.freeze_panes = "B2"

    def cell(value: Any) -> Any:
        if isinstance(value, int | float) and not math.isinf(value):
            return None if math.isnan(value) else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", str(value)))
        text.data_type, text.number_format = "s", "@"
        return text

    try:
        sheet.append([cell(str(name)) for name in [table.index.name] * labelled + list(table.columns)])
        for done, row in enumerate(table.itertuples(index=labelled, name=None)):
            if done % 100 == 0:
                report("Writing the workbook", done, len(table))
            sheet.append(list(map(cell, row)))
        book.save(path)
    finally:
        if not sheet.closed:
            sheet.close()
