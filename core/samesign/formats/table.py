"""A table of text cells: the study sheet, a sample table, an annotation, a table of results."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from samesign.formats.headings import key
from samesign.formats.layout import Layout, find_layout, too_wide
from samesign.formats.numbers import decimal_mark, holds_numbers, is_number, parse_numbers
from samesign.formats.refusal import refusal
from samesign.formats.text import PADDING, Row, TextFile
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import Note, listed
from samesign.runtime.progress import checkpoint

Source: TypeAlias = str | Path | pd.DataFrame
FRAME = "the DataFrame"  # stands for a file's name in messages
_GEO_WRAPPING = re.compile(r"^!?sample_|([_ ]name)?([_:. ]ch1)?$", re.IGNORECASE)  # !Sample_source_name_ch1
TOTALS = frozenset({"total", "totals", "sum", "grandtotal"})


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    file: str
    columns: dict[str, list[str]]  # a column without a heading is "column 3"; a repeated one, "age (2)"
    lines: Sequence[int] = ()  # each row's line in the file
    headed: bool = True
    notes: tuple[Note, ...] = ()
    platform: str = ""  # the GEO platform whose probes its rows are

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def find(self, *wanted: str) -> str | None:
        """The heading of the first of `wanted` that is here, whatever its letter case and punctuation."""
        for name in wanted:
            if name in self.columns:
                return name
            if found := [heading for heading in self.columns if key(heading) == key(name)]:
                return found[0]
        return None

    def require(self, name: str, field: str) -> str:
        """As `find`, for a column that the study sheet's `field` names."""
        heading = self.find(name, _GEO_WRAPPING.sub("", name))
        if heading is None:
            choices = f"Choose from {listed(map(repr, self.columns), 20)}."
            raise refusal(self.file, f"There is no column {name!r}.", choices, field=field)
        if self.columns.get(f"{heading} (2)", self.columns[heading]) != self.columns[heading]:
            raise refusal(self.file, f"Two columns are headed {heading!r}.", "Rename one.", field=field)
        return heading

    def place(self, row: int, heading: str) -> str:
        return f"{f'line {self.lines[row]:,}' if self.lines else f'row {row + 1:,}'}, column {heading!r}"

    def is_numeric(self, heading: str) -> bool:
        cells = self.columns[heading]
        spread = cells[:: max(1, len(cells) // 200)]
        return holds_numbers(spread) and any(map(is_number, cells))

    def numbers(self, heading: str) -> Floats:
        cells = self.columns[heading]
        mark = ""
        if "," in "".join(cells):
            others = chain.from_iterable(column[:200] for column in self.columns.values())
            mark = decimal_mark(cells) or decimal_mark(others)
        return parse_numbers(cells, mark, self.file, lambda row: self.place(row, heading))

    def take(self, rows: Sequence[int]) -> "Table":
        columns = {heading: [cells[i] for i in rows] for heading, cells in self.columns.items()}
        return replace(self, columns=columns, lines=[self.lines[i] for i in rows] if self.lines else ())

    def transposed(self) -> "Table":
        """The table of a file that has its headings down the first column."""
        (corner, headings), *others = self.columns.items()
        rows = zip(*([heading, *cells] for heading, cells in others), strict=True)
        return Table(
            self.file, dict(zip(distinct_headings([corner, *headings]), map(list, rows), strict=True))
        )

    def without_header(self) -> "Table":
        """The table of a file whose first row proves to be data."""
        columns = {f"column {i}": [top, *cells] for i, (top, cells) in enumerate(self.columns.items(), 1)}
        lines = [self.lines[0] - 1, *self.lines] if self.lines else ()
        return replace(self, columns=columns, lines=lines, headed=False)


def read_table(source: Source | TextFile, known: Collection[str] = ()) -> Table:
    """`known` holds the keys of the headings to expect, which help to find the header."""
    if isinstance(source, pd.DataFrame):
        return frame_table(source)
    text = source if isinstance(source, TextFile) else TextFile(source)
    return replace(fill_table(find_layout(text.rows(), text.name, known), text.name), notes=text.notes)


def fill_table(layout: Layout, file: str) -> Table:
    width = len(layout.header)
    rows: list[list[str]] = []
    lines = []
    for row in _checked(layout.rows()):
        cells = row.cells
        if len(cells) > width:
            raise too_wide(file, row, width)
        if not (cells[0].startswith("#") and len(cells) == 1) and cells != layout.header:
            rows.append(cells + [""] * (width - len(cells)))
            lines.append(row.line)
    if rows and any(key(cell) in TOTALS for cell in rows[-1][:1]):
        del rows[-1], lines[-1]
    if not rows:
        raise refusal(file, "It has a header, but no rows below it.", "Export or download it again.")
    columns = zip(layout.header, distinct_headings(layout.header), zip(*rows, strict=True), strict=True)
    kept = {heading: list(cells) for given, heading, cells in columns if given or any(cells)}
    return Table(file, kept, lines, layout.headed)


def _checked(rows: Iterator[Row]) -> Iterator[Row]:
    while block := list(islice(rows, 20_000)):
        checkpoint()
        yield from block


def distinct_headings(header: Iterable[str]) -> list[str]:
    seen: dict[str, int] = {}
    headings = []
    for place, heading in enumerate(header, 1):
        seen[heading] = seen.get(heading, 0) + 1
        repeat = f" ({seen[heading]})" if seen[heading] > 1 else ""
        headings.append(heading + repeat if heading else f"column {place}")
    return headings


def cell_text(value: object) -> str:
    """A DataFrame's cell as it would stand in a file."""
    if isinstance(value, str):
        return value.strip(PADDING)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace").strip()
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return str(value).strip(PADDING)


def has_labels(frame: pd.DataFrame) -> bool:
    """Whether the index names the rows, rather than counting them."""
    return frame.index.name is not None or not isinstance(frame.index, pd.RangeIndex)


def frame_table(frame: pd.DataFrame) -> Table:
    if not len(frame):
        raise refusal(FRAME, "It has no rows.")
    header = [cell_text(name) for name in frame.columns]
    columns = [frame.iloc[:, i] for i in range(frame.shape[1])]
    if has_labels(frame):
        header = [*map(cell_text, frame.index.names), *header]
        columns = [*map(frame.index.get_level_values, range(frame.index.nlevels)), *columns]
    cells = ([cell_text(value) for value in column.tolist()] for column in columns)
    return Table(FRAME, dict(zip(distinct_headings(header), cells, strict=True)))
