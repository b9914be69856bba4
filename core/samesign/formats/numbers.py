"""Cells as numbers: missing values, decimal commas and thousands marks."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from samesign.formats.refusal import refusal
from samesign.runtime.arrays import Floats

NO_LABEL = frozenset({"", "na", "n/a", "#n/a", "nan", "<na>", "null"})
NO_NUMBER = NO_LABEL | {"none", "-", "--", "---", ".", "?", "n.a.", "nd", "n.d.", "missing", "#nv"}
BOTH_MARKS = "?"
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?|[-+]?inf(inity)?", re.IGNORECASE)
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d*)?")
_SPACED = re.compile(r"(?<=\d)[\xa0\u2009\u202f'’](?=\d{3}(\D|$))")
_PLAIN_NUMBERS = "Save the file with decimal points and without thousands marks."


def _plain(cell: str) -> str:
    """Without typographic signs, full-width digits, and spaces between thousands."""
    if cell.isascii() and "'" not in cell:
        return cell
    return unicodedata.normalize("NFKC", _SPACED.sub("", cell)).replace("−", "-")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(_plain(cell)) is not None


def is_count(cell: str) -> bool:
    """Digits only, and few enough for `int`, which refuses thousands of them."""
    return cell.isdecimal() and len(cell) < 19


def is_missing(cell: str) -> bool:
    return cell.lower() in NO_NUMBER


def holds_numbers(cells: Iterable[str]) -> bool:
    """Whether a column is one of numbers, perhaps with gaps or a few faults."""
    kinds = [is_number(cell) for cell in cells if not is_missing(cell)]
    return 2 * sum(kinds) >= len(kinds)


def decimal_mark(cells: Iterable[str]) -> str:
    """'.' or ',' if the cells show which it is, BOTH_MARKS if they show both, and '' if neither."""
    numbers = list(filter(is_number, cells))
    if len(numbers) >= 100 and all(_AMBIGUOUS.fullmatch(cell) and "," in cell for cell in numbers):
        return ","  # of so many whole numbers, some would be under 1,000
    marks = set()
    for cell in numbers:
        if grouped := _GROUPED.fullmatch(cell):
            if not _AMBIGUOUS.fullmatch(cell):
                marks.add("." if grouped[1] == "," else ",")
        elif "e" not in cell.lower() or "," in cell:  # a spreadsheet leaves 1.5e-300 as text, with its point
            marks.update(mark for mark in ".," if cell.count(mark) == 1)
    return BOTH_MARKS if len(marks) > 1 else "".join(marks)


def parse_numbers(cells: Sequence[str], mark: str, file: str, place: Callable[[int], str]) -> Floats:
    """The cells' values, NaN where missing. `place(i)` says where cell i is, should it be no number."""
    values = np.empty(len(cells))
    for i, cell in enumerate(cells):
        try:
            values[i] = _value(cell, mark)
        except ValueError:
            raise refusal(file, *_fault(cell.strip()), place(i)) from None
    return values


def _value(cell: str, mark: str) -> float:
    if "_" in cell:  # Python would read 1_2 as 12
        raise ValueError(cell)
    if mark in ("", "."):
        try:
            return float(cell)
        except ValueError:
            pass
    cell = _plain(cell).strip()
    if is_missing(cell):
        return np.nan
    if grouped := _GROUPED.fullmatch(cell):
        ambiguous = _AMBIGUOUS.fullmatch(cell)
        if ambiguous and (mark == BOTH_MARKS or (not mark and grouped[1] == ",")):
            raise ValueError(cell)
        if not ambiguous or grouped[1] != (mark or "."):
            cell = cell.replace(grouped[1], "")
    return float(cell.replace(",", "."))


def _fault(cell: str) -> tuple[str, str]:
    if _AMBIGUOUS.fullmatch(cell):
        return (
            f"{cell!r} has a decimal mark or a thousands mark, and the file does not show which.",
            _PLAIN_NUMBERS,
        )
    return f"{cell[:40]!r} is not a number.", "Correct it, or leave the cell empty if the value is missing."


def check_thousands_points(values: Floats, file: str) -> None:
    """Refuse whole numbers whose thousands have points: they stop at 999, and 1.214 stands among them."""
    some = abs(values[:: max(1, values.size // 100_000)])
    some = some[np.isfinite(some) & (some > 0)]
    whole, broken = some[some % 1 == 0], some[some % 1 > 0]
    if not broken.size or some.max() >= 1000 or broken.min() < 1 or len(np.unique(whole[whole > 30])) < 10:
        return
    if len(whole) > 0.2 * len(some) and np.allclose(broken, broken.round(3), 0, 1e-9):
        cause = (
            f"Among whole numbers under 1000, {broken[0]:.3f} looks like {1000 * broken[0]:.0f} with a point."
        )
        raise refusal(file, cause, _PLAIN_NUMBERS)
