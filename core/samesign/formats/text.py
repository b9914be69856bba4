"""A file as rows of cells. Gzip, workbooks, line ends, separators and quotes are all settled here."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from samesign.formats.refusal import refusal
from samesign.formats.xlsx import workbook_lines
from samesign.runtime.notes import Note

GZIP, ZIP, HDF5 = b"\x1f\x8b", b"PK\x03\x04", b"\x89HDF"
HEAD_ROWS, FEWEST_HEAD_ROWS, HEAD_CHARACTERS = 60, 8, 400_000
LONGEST_CELL = 30  # lines that one quoted cell may span
PADDING = " \t\r\n\xa0\u2009\u200b\u202f\u3000\ufeff"  # what is trimmed from a cell
FORMULA = r"'*(?:[=@]|[+-][^\t]*[(|!])"  # a cell that is written after an apostrophe, and read without it
_GUARD = re.compile(rf"(?<![^\t])'(?={FORMULA})")
_REMARK = re.compile(r'"?[#!^]|"?(ODF 1.0|\w+=[^\t,;]*)"?$')  # such lines say nothing of the separator
_QUOTED = re.compile(r'"[^"]*"')
_FILLED = re.compile(r"[^\s\0]")


class Row(NamedTuple):
    line: int
    text: str  # its cells, unquoted, with a tab between them

    @property
    def cells(self) -> list[str]:
        """The cells without their padding, up to the last that holds anything."""
        return [cell.strip(PADDING) for cell in self.text.rstrip(PADDING).split("\t")]

    @property
    def place(self) -> str:
        return f"line {self.line:,}"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read `path` into a message."""
    try:
        yield
    except FileNotFoundError:
        remedy = "Check the path. In a study sheet, paths start from the sheet's own folder."
        raise refusal(str(path), "There is no such file.", remedy) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise refusal(str(path), "The gzip file is cut short or damaged.", "Download it again.") from None
    except IsADirectoryError:
        raise refusal(str(path), "It is a folder, not a file.", "Name a file in it.") from None
    except OSError as error:
        cause = f"It cannot be read: {error.strerror}."
        raise refusal(str(path), cause, "Give a file that you can open.") from None


def signature(path: Path) -> bytes:
    with reading(path), path.open("rb") as stream:
        return stream.read(4)


class TextFile:
    """A text file, gzipped or not, or the first filled sheet of a workbook."""

    def __init__(self, path: str | Path) -> None:
        self.path, self.name = Path(path), str(path)
        start = signature(self.path)
        self.zipped = start.startswith(GZIP)
        self.notes: tuple[Note, ...] = ()
        self._workbook: list[str] | None = None
        if start == ZIP:
            self._workbook, self.notes = workbook_lines(self.path)
        self.opening = self._opening()
        self.separator = "\t" if self._workbook is not None else find_separator(self.opening)
        first = next(self.rows(), None)
        if first is None:
            raise refusal(self.name, "The file is empty.", "Export or download it again.")
        self.first = first

    def lines(self) -> Iterator[str]:
        if self._workbook is not None:
            yield from self._workbook
            return
        opener = gzip.open if self.zipped else open
        with (
            reading(self.path),
            opener(self.path, "rt", encoding="utf-8-sig", errors="backslashreplace") as stream,
        ):
            yield from stream

    def rows(self) -> Iterator[Row]:
        """Every row that holds anything."""
        return split_rows(self.lines(), self.separator)

    def count_lines(self, past: int) -> int:
        """The number of lines if it may be more than `past`, counted no further than that; otherwise 0."""
        shortest = max(1, min(map(len, self.opening[-FEWEST_HEAD_ROWS:])) // 2)
        if self.path.stat().st_size * (20 if self.zipped else 1) < past * shortest:
            return 0
        return sum(1 for _ in islice(self.lines(), past + 1))

    def _opening(self) -> list[str]:
        """The first filled lines, not counting remarks."""
        remarks: list[str] = []
        lines: list[str] = []
        size = 0
        for line in filter(str.strip, self.lines()):
            if line.count("\0") > len(line) // 4 or (not size and re.search("[\x01-\x08\x10-\x1a]", line)):
                raise refusal(
                    self.name,
                    "It is not UTF-8 text: it is UTF-16 ('Unicode text'), or an unknown binary format.",
                    "Save it as 'CSV UTF-8' or as an .xlsx workbook.",
                )
            (remarks if _REMARK.match(line) else lines).append(line)
            size += len(line)
            if _is_enough(len(lines), size):
                break
        if lines and re.match(r"\s*(<!doctype|<html|<\?xml)", lines[0], re.IGNORECASE):
            raise refusal(self.name, "It is a web page or XML, not a table.", "Download the table itself.")
        return lines or remarks


def find_separator(lines: list[str]) -> str:
    """A tab if half of the lines have one; otherwise the mark that splits most lines, and most evenly."""
    bare = [_QUOTED.sub("q", line) if '"' in line else line for line in lines]

    def fit(mark: str) -> tuple[int, int]:
        counts = Counter(filter(None, (line.count(mark) for line in bare)))
        return counts.total(), max(counts.values(), default=0)

    tabs, other = fit("\t"), max(";,|", key=fit)
    if 2 * tabs[0] >= len(bare) or (tabs[0] and tabs >= fit(other)):
        return "\t"
    if 2 * fit(other)[0] >= len(bare):
        spaced = [len(line.split()) for line in bare]
        evenly_spaced = min(spaced) > 1 and len(set(spaced)) == 1 and fit(other)[0] < len(bare)
        return " " if evenly_spaced else other
    return " " if 2 * sum(len(line.split()) > 1 for line in bare) > len(bare) else "\t"


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    numbered: Iterator[tuple[int, str]] = enumerate(lines, 1)
    source = numbered
    while entry := next(numbered, None):
        number, line = entry
        if (
            separator == "\t"
            and line[:1].isalnum()
            and '"' not in line
            and "'" not in line
            and "\0" not in line
        ):
            yield Row(number, line.rstrip("\n"))  # the usual row, which needs none of the below
            continue
        line = line.rstrip("\n").replace("\0", "")
        if separator == " ":
            line = line.strip()
        text = _plain(line, separator)
        if text is None:
            text = _parsed([line], separator)
        if text is None:
            ahead = list(islice(numbered, LONGEST_CELL))
            text, used = _continued(line, [later for _, later in ahead], separator)
            numbered = chain(ahead[used:], source)
        if _FILLED.search(text) and not text.startswith("```"):
            yield Row(number, _GUARD.sub("", text) if "'" in text else text)


def _plain(line: str, separator: str) -> str | None:
    """The line with tabs between its cells, if none of its quotes protects anything."""
    if '"' in line:
        parts = line.split('"')
        if len(parts) % 2 == 0 or separator == " " or '""' in line or separator in "".join(parts[1::2]):
            return None
        line = "".join(parts)
    if separator == "\t":
        return line
    return "\t".join(line.split()) if separator == " " else line.replace("\t", " ").replace(separator, "\t")


def _parsed(lines: list[str], separator: str) -> str | None:
    try:
        cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
    return "\t".join(cell.replace("\t", " ").replace("\n", " ") for cell in cells)


def _continued(line: str, later: list[str], separator: str) -> tuple[str, int]:
    """A row whose quote stays open, and the later lines that it takes. A stray quote takes none."""
    for used in range(1, len(later) + 1):
        if '"' in later[used - 1] and (text := _parsed([line + "\n", *later[:used]], separator)) is not None:
            return text, used
    return line.replace('"', "").replace(separator, "\t"), 0


def take_head(rows: Iterator[Row]) -> list[Row]:
    """Take from `rows` enough of them to show a table's layout."""
    head: list[Row] = []
    count = size = 0
    for row in rows:
        head.append(row)
        if not row.text.startswith("#"):
            count, size = count + 1, size + len(row.text)
            if _is_enough(count, size):
                break
    return head


def _is_enough(rows: int, characters: int) -> bool:
    return rows >= HEAD_ROWS or (characters > HEAD_CHARACTERS and rows >= FEWEST_HEAD_ROWS)
