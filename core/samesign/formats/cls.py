"""CLS files, which label a matrix's samples by position."""

import re
from dataclasses import dataclass

from samesign.formats.numbers import is_count
from samesign.formats.refusal import refusal
from samesign.formats.text import TextFile
from samesign.runtime.notes import Note, listed

_SIZES = re.compile(r"(\d{1,18})([\s,;])\s*(\d{1,18})[\s,;]+1[\s,;]*")


@dataclass(frozen=True, slots=True)
class Classes:
    file: str
    labels: list[str]  # one a sample, as written
    names: list[str] | None  # the class name of each sample, if the file leaves no doubt
    doubt: Note | None = None  # why there are no names


def _lines(text: TextFile) -> list[str]:
    return [line for line in (line.replace('"', "").strip() for line in text.lines()) if line.strip(",; \t")]


def is_cls(text: TextFile) -> bool:
    if text.first.text.strip().lower() == "#numeric":
        return True
    return _SIZES.fullmatch(text.first.text.strip()) is not None and (
        len(text.opening) <= 2 or _lines(text)[1].startswith("#")
    )


def read_cls(text: TextFile) -> Classes:
    first, *lines = _lines(text)
    sizes = _SIZES.fullmatch(first)
    if sizes is None:
        remedy = "Give a CLS file of classes, or a sample table with a column of groups."
        raise refusal(text.name, "This CLS file holds a continuous profile, not groups.", remedy)

    def words(line: str, expected: int) -> list[str]:
        by_cell = [cell.strip() for cell in line.split(sizes[2]) if cell.strip()]
        return by_cell if len(by_cell) == expected or sizes[2] in ",;" else line.split()

    samples, classes = int(sizes[1]), int(sizes[3])
    names = words(lines.pop(0).lstrip("#"), classes) if lines and lines[0].startswith("#") else []
    labels = words(sizes[2].join(lines), samples)
    met = list(dict.fromkeys(labels))
    if len(labels) != samples or len({label.casefold() for label in met}) > classes:
        cause = f"Line 1 promises {samples} samples in {classes} classes, but {len(labels)} labels follow"
        raise refusal(text.name, f"{cause}, of {len(met)} kinds.", "Correct the file.")
    meaning = _by_spelling(met, names)
    if meaning is None and len(names) == len(met) and all(map(is_count, met)):
        by_number = dict(zip(sorted(met, key=int), names, strict=True))
        by_order = dict(zip(met, names, strict=True))
        if by_number != by_order:
            return Classes(text.name, labels, None, _two_readings(text.name, by_number, by_order))
        meaning = by_number
    return Classes(text.name, labels, (meaning and [meaning[label] for label in labels]) or None)


def _by_spelling(labels: list[str], names: list[str]) -> dict[str, str] | None:
    """Each label's class, if labels are the names or their first letters."""
    meaning = {}
    for label in labels:
        same = [name for name in names if name.casefold() == label.casefold()]
        begun = [
            name for name in names if not label.isdecimal() and name.casefold().startswith(label.casefold())
        ]
        fitting = [label] if label in names else same or begun
        if len(fitting) != 1:
            return None
        meaning[label] = fitting[0]
    return meaning


def _two_readings(file: str, by_number: dict[str, str], by_order: dict[str, str]) -> Note:
    def reading(meaning: dict[str, str]) -> str:
        return listed(f"{label} = {meaning[label]}" for label in by_number)

    return Note(
        f"Its labels are ambiguous. GenePattern reads them by number ({reading(by_number)}), "
        f"and GSEA in the order met ({reading(by_order)}).",
        "Write the class names in place of the numbers on the last line, "
        "or give the numbers as case and control.",
        file=file,
        field="samples",
    )
