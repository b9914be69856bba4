"""Joining a matrix's samples to their table, by name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samesign.formats.cls import Classes
from samesign.formats.headings import SAMPLE_ID, key
from samesign.formats.matrix import Matrix
from samesign.formats.refusal import check_size
from samesign.formats.table import Table
from samesign.runtime.arrays import Ints
from samesign.runtime.notes import Note, counted, listed
from samesign.studies.log import Log, problem

_ENDINGS = re.compile(
    r"(([._]aligned|[._]sorted\w*+|\.out|\.bam|\.sam|\.cram|\.cel|\.txt|\.tsv|\.gz|\.counts?)+)$",
    re.IGNORECASE,
)
_ACCESSION = re.compile(r"(?<![A-Za-z0-9])(GSM|[SED]RR)\d+(?![A-Za-z0-9])")


@dataclass(frozen=True, slots=True, eq=False)
class Samples:
    """The samples that are both in the matrix and described."""

    places: Ints  # their columns in the matrix
    names: list[str]
    table: Table  # a row each
    doubt: Note | None = None  # why a CLS file's class names cannot be used


def loose(name: str) -> str:
    """A sample's name without what R, a spreadsheet or an aligner does to it."""
    name = _ENDINGS.sub("", re.split(r"[/\\]", name.strip())[-1] if _ENDINGS.search(name) else name)
    words = re.sub(r"[\W_]+", ".", re.sub(r"^X(?=\d)", "", name).casefold()).strip(".")
    return words.lstrip("0") or words if words.isdecimal() else words


def _accession(name: str) -> str:
    """GEO names a sample's files like GSM123_liver.CEL.gz."""
    found = _ACCESSION.search(name)
    return found[0] if found else ""


def match_names(names: Sequence[str], listed_names: Sequence[str]) -> list[int]:
    """For each of `names`, its place among `listed_names`, or -1. A loose match must be the only one."""
    exact = {name: at for at, name in reversed(list(enumerate(listed_names))) if name}
    places = [exact.get(name, -1) for name in names]
    for reduced in (loose, _accession):
        if -1 not in places:
            break
        taken = set(places)
        free = {at: reduced(name) for name, at in exact.items() if at not in taken}
        wanting = {i: reduced(name) for i, name in enumerate(names) if places[i] < 0}
        offered, asked = Counter(free.values()), Counter(wanting.values())
        by_word = {word: at for at, word in free.items() if word and offered[word] == asked[word] == 1}
        for i, word in wanting.items():
            places[i] = by_word.get(word, -1)
    return places


def best_join(names: Sequence[str], table: Table) -> tuple[int, str]:
    """How many of `names` the table's best column holds, and that column."""
    named = table.find(*SAMPLE_ID)
    best = (0, named or next(iter(table.columns)))
    for heading in dict.fromkeys([best[1], *table.columns]):
        cells = table.columns[heading]
        if heading != named and (
            2 * len(set(cells)) <= len(cells) or (best[0] and table.is_numeric(heading))
        ):
            continue
        found = len(names) - match_names(names, cells).count(-1)
        if found > best[0]:
            best = (found, heading)
        if found == min(len(names), len(table)):
            break
    return best


def orient(matrix: Matrix, described: Table | Classes | None, group: str, log: Log) -> Matrix:
    """The matrix with genes in rows. Its samples are on the side where their names or groups are."""
    if matrix.oriented:
        turn = False
    elif isinstance(described, Table):
        across = best_join(matrix.column_names, described)[0]
        turn = (
            2 * across < min(len(described), len(matrix.columns))
            and best_join(matrix.row_names, described)[0] > across
        )
    elif described:
        turn = len(matrix.columns) != len(described.labels) == len(matrix.rows)
    else:
        turn = not matrix.columns.find(group or "group") and bool(matrix.rows.find(group or "group"))
    if turn:
        log.info("Its samples are in rows, so the matrix was turned.", field="data")
        matrix = matrix.transposed()
    check_size(matrix.file, features=len(matrix.rows), samples=len(matrix.columns))
    return matrix


def join_samples(matrix: Matrix, described: Table | Classes | None, log: Log) -> Samples:
    names, own = matrix.column_names, matrix.columns
    everyone = np.arange(len(names))
    if isinstance(described, Classes):
        if len(described.labels) != len(names):
            cause = f"It labels {len(described.labels)} samples, but {matrix.file} has {len(names)}."
            raise problem(
                cause, "Give the CLS file that was made for this matrix.", "samples", described.file
            )
        classes = {"group": described.names or described.labels, "label": described.labels}
        return Samples(
            everyone, _numbered(names), _overlaid(own, Table(described.file, classes)), described.doubt
        )
    if described is None:
        return Samples(everyone, _numbered(names), own)
    found, heading = best_join(names, described)
    if not found and len(described.columns.keys() & names) > 2:
        described = described.transposed()
        heading = best_join(names, described)[1]
    elif described.headed and heading in names and heading not in described.columns[heading]:
        described = described.without_header()
        heading = best_join(names, described)[1]
    cells = described.columns[heading]
    rows = np.array(match_names(names, cells))
    places = np.flatnonzero(rows >= 0)
    _check_join(matrix, described, cells, rows, log)
    _check_one_join(names, described, heading, rows)
    table = _overlaid(own.take(places.tolist()), described.take(rows[places].tolist()))
    return Samples(places, [names[at] for at in places], table)


def _numbered(names: list[str]) -> list[str]:
    """Where samples go by position, repeated names such as 'tumour' are harmless, and are told apart."""
    counts, seen = Counter(names), Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(f"{name}.{seen[name]}" if counts[name] > 1 else name)
    return numbered


def _overlaid(own: Table, given: Table) -> Table:
    """The given table, and whatever else the matrix's own file says."""
    taken = set(map(key, given.columns))
    others = {heading: cells for heading, cells in own.columns.items() if key(heading) not in taken}
    columns = given.columns
    if not given.headed and len(columns) == 2:
        columns = {**columns, "group": columns["column 2"]}
    return Table(given.file, {**others, **columns}, given.lines)


def _check_one_join(names: list[str], table: Table, heading: str, rows: Ints) -> None:
    """Another column, as of each sample's partner, may hold the same names in other rows."""
    if key(heading) in SAMPLE_ID and key(heading) != "id":
        return
    for other, cells in table.columns.items():
        if other == heading or set(cells).isdisjoint(names):
            continue
        theirs = np.array(match_names(names, cells))
        if np.count_nonzero(theirs >= 0) >= np.count_nonzero(rows >= 0) and (theirs != rows).any():
            cause = f"The columns {heading!r} and {other!r} both hold the samples' names, in different rows."
            raise problem(cause, "Head the one that names each row's sample 'sample'.", "samples", table.file)


def _check_join(matrix: Matrix, table: Table, cells: list[str], rows: Ints, log: Log) -> None:
    names = matrix.column_names
    if (rows < 0).all():
        raise problem(
            f"None of its samples ({listed(cells, 4)}) is in {matrix.file}, which has {listed(names, 4)}.",
            "Samples are joined by name, so spell them alike in both files.",
            "samples",
            table.file,
        )
    joined = Counter(name for name, row in zip(names, rows, strict=True) if row >= 0)
    if twice := [name for name, count in joined.items() if count > 1]:
        cause = f"More than one column is named {listed(map(repr, twice))}."
        raise problem(cause, "Give each sample a name of its own, in both files.", "data", matrix.file)
    used = {cells[row] for row in rows if row >= 0}
    versions = Counter(
        name for name, _ in set(zip(cells, zip(*table.columns.values(), strict=True), strict=True))
    )
    if twice := sorted(name for name in used if versions[name] > 1):
        cause = f"{listed(map(repr, twice))} has rows that differ."
        raise problem(cause, "Keep one row a sample.", "samples", table.file)
    remedy = "If they belong in the study, spell their names alike in both files."
    if unlisted := [name for name, row in zip(names, rows, strict=True) if row < 0]:
        cause = f"Left out {counted(len(unlisted), 'column')} of the matrix that the sample table lacks"
        log.warn(f"{cause}: {listed(unlisted, 10)}.", remedy, "samples")
    if absent := [name for name in dict.fromkeys(cells) if name and name not in used]:
        cause = f"The matrix lacks {counted(len(absent), 'sample')} of the sample table"
        log.warn(f"{cause}: {listed(absent, 10)}.", remedy, "samples")
