"""A matrix as its file has it, and the fast reading of its values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from samesign.formats.headings import GENE_ID, ROW_NUMBER, SAMPLE_ID, SYMBOL, key
from samesign.formats.layout import Layout, too_wide
from samesign.formats.numbers import check_thousands_points, decimal_mark, is_count, parse_numbers
from samesign.formats.refusal import MAX_SAMPLES, check_size, refusal
from samesign.formats.table import Table, distinct_headings
from samesign.formats.text import PADDING, Row
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import Note
from samesign.runtime.progress import checkpoint

BLOCK_CHARACTERS = 1 << 20


@dataclass(frozen=True, slots=True, eq=False)
class Matrix:
    """Values with their labels. The first column of `rows` and of `columns` holds their names."""

    format: str
    values: Floats  # rows x columns, C order, owned by this matrix
    rows: Table
    columns: Table
    oriented: bool = True  # whether the format says that rows are genes
    notes: tuple[Note, ...] = ()
    accession: str = ""  # in GEO
    scale: str = ""  # as the study sheet would state it, if the file does

    @property
    def described(self) -> str:
        """'GEO series matrix (GSE42872, GPL6244)'."""
        known = ", ".join(filter(None, (self.accession, self.rows.platform)))
        return f"{self.format} ({known})" if known else self.format

    @property
    def file(self) -> str:
        return self.rows.file

    @property
    def row_names(self) -> list[str]:
        return next(iter(self.rows.columns.values()))

    @property
    def column_names(self) -> list[str]:
        return next(iter(self.columns.columns.values()))

    def transposed(self) -> "Matrix":
        values = np.ascontiguousarray(self.values.T)
        return replace(self, values=values, rows=self.columns, columns=self.rows, oriented=True)


def sample_table(file: str, names: Sequence[str], about: dict[str, list[str]] | None = None) -> Table:
    others = {heading: cells for heading, cells in (about or {}).items() if heading != "sample"}
    return Table(file, {"sample": list(names), **others})


def names_first(labels: Table) -> Table:
    """Put in front the column that names the rows: the first, unless that counts them or describes them."""
    usable = [heading for heading, cells in labels.columns.items() if any(cells)]
    usable = [heading for heading in usable if not _counts_rows(heading, labels.columns[heading])] or usable
    if not usable:
        raise refusal(labels.file, "No column names the genes.", "Add a first column of gene ids.")
    chosen = usable[0]
    if not chosen.startswith("column "):
        named = {key(heading): heading for heading in reversed(usable)}
        if key(chosen) not in GENE_ID + SYMBOL + SAMPLE_ID:
            chosen = next((named[word] for word in GENE_ID + SYMBOL + SAMPLE_ID if word in named), chosen)
    return replace(labels, columns={chosen: labels.columns[chosen], **labels.columns})


def _counts_rows(heading: str, cells: list[str]) -> bool:
    unnamed = heading.startswith("column ") or key(heading) in ROW_NUMBER
    return unnamed and all(map(is_count, cells)) and max(map(int, cells)) <= 10 * len(cells) + 100


def read_values(
    layout: Layout, file: str, labels: Sequence[int], samples: Sequence[int]
) -> tuple[Table, Floats]:
    """The text of the columns `labels`, and the numbers of the columns `samples`."""
    if not samples:
        raise refusal(file, "It has no column of numbers.", "Give a table of genes by samples.")
    width, split = len(layout.header), max(labels) + 1
    headings = distinct_headings(layout.header)
    parser = _BlockParser(file, headings, samples, layout.head)
    pick = itemgetter(*labels, labels[0])
    texts: list[tuple[str, ...]] = []
    lines: list[int] = []
    values = np.empty((0, len(samples)))
    for block in _blocks(layout.rows()):
        checkpoint()
        block = [row if row.text.count("\t") == width - 1 else _fitted(row, layout, file) for row in block]
        start = len(lines)
        texts += [pick(row.text.split("\t", split)) for row in block]
        lines += [row.line for row in block]
        sides = sorted((len(lines), len(samples)))
        check_size(file, features=sides[1], samples=sides[0] if sides[0] > MAX_SAMPLES else 0)
        if len(lines) > len(values):  # in place, so that the matrix is never held twice
            values.resize((len(lines) + len(values) // 8, len(samples)), refcheck=False)
        values[start : len(lines)] = parser.parse(block)
    if not lines:
        raise refusal(file, "It has a header, but no rows below it.", "Export or download it again.")
    values.resize((len(lines), len(samples)), refcheck=False)
    if not parser.mark:
        check_thousands_points(values, file)
    columns = {headings[at]: [row[i].strip(PADDING) for row in texts] for i, at in enumerate(labels)}
    return Table(file, columns, lines, layout.headed), values


def _blocks(rows: Iterator[Row]) -> Iterator[list[Row]]:
    block: list[Row] = []
    size = 0
    for row in rows:
        block.append(row)
        size += len(row.text)
        if size > BLOCK_CHARACTERS:
            yield block
            block, size = [], 0
    if block:
        yield block


def _fitted(row: Row, layout: Layout, file: str) -> Row:
    """A row with stray separators at its end, or a footnote, at the header's width."""
    width = len(layout.header)
    text = row.text.rstrip()
    filled = text.count("\t") + 1
    if filled > width:
        raise too_wide(file, row, width)
    needed = max((place for place, heading in enumerate(layout.header, 1) if heading), default=width)
    if filled > 1 and row.text.count("\t") + 1 < needed:
        raise refusal(
            file,
            f"This row has {filled:,} cells, but the header has {needed:,}.",
            "If the file was cut short, download it again. Mark a missing value with NA.",
            row.place,
        )
    return Row(row.line, text + "\t" * (width - filled))


class _BlockParser:
    """Reads blocks of rows by the fastest way that works: a kernel, numpy's parser, or cell by cell."""

    def __init__(self, file: str, headings: list[str], samples: Sequence[int], head: list[Row]) -> None:
        self.file, self.headings, self.samples = file, headings, list(samples)
        self.mark = self._mark(head) if any("," in row.text for row in head) else ""
        self.has_gaps = False
        self.blocks = 0

    def parse(self, block: list[Row]) -> Floats:
        texts = [row.text for row in block]
        if self.mark == ",":  # a point may then be a thousands mark, and takes the slow way
            texts = [text.replace(".", "!").replace(",", ".") for text in texts]
        self.blocks += 1
        if self.blocks > 1:  # a small file is not worth loading numba
            from samesign.formats.decimals import read_decimals

            if (values := read_decimals(texts, len(self.headings), self.samples)) is not None:
                return values
        while True:
            try:
                lines = list(map(_with_nan, texts)) if self.has_gaps else texts
                return np.loadtxt(lines, delimiter="\t", usecols=self.samples, comments=None, ndmin=2)
            except ValueError:
                if self.has_gaps:
                    return self._by_cell(block)
                self.has_gaps = True

    def _cells(self, rows: list[Row]) -> list[str]:
        split = (row.text.split("\t") for row in rows)
        return [cells[at].strip() for cells in split for at in self.samples if at < len(cells)]

    def _mark(self, rows: list[Row]) -> str:
        return decimal_mark(self._cells(rows))

    def _by_cell(self, block: list[Row]) -> Floats:
        def place(i: int) -> str:
            row, column = divmod(i, len(self.samples))
            return f"{block[row].place}, column {self.headings[self.samples[column]]!r}"

        self.mark = self.mark or self._mark(block)
        return parse_numbers(self._cells(block), self.mark, self.file, place).reshape(len(block), -1)


def _with_nan(text: str) -> str:
    """The usual marks of a missing value, as numpy reads them."""
    text += "\t"
    if "\t\t" in text:
        text = text.replace("\t\t", "\tnan\t").replace("\t\t", "\tnan\t")
    for mark in ("NA\t", "null\t"):
        if text.rfind(mark[0]) > text.find("\t"):  # one letter is found far sooner than a word
            text = text.replace(mark, "nan\t")
    return text
