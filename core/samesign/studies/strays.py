"""Numbers in a matrix that are not expression: totals, facts about samples, and codes for a missing value."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from samesign.formats.headings import key, keys
from samesign.formats.matrix import Matrix
from samesign.formats.table import Table
from samesign.runtime.arrays import Bools, Floats
from samesign.runtime.notes import counted, listed
from samesign.studies.log import Log, problem
from samesign.studies.signs import LARGEST_LOG, value_range

# None of these is a gene's symbol, as the fly's 'run' and 'rin' are.
_TRAITS = keys("age batch sex gender stage grade bmi weight dose time lane plate patient subject purity")
_CODES = (99, 999, 9999, 99999)
_LARGEST = 1e30
_FEWEST_ROWS, _MOST_STRAYS = 100, 20


def lift_traits(matrix: Matrix, named: Collection[str], log: Log) -> Matrix:
    """Move rows such as 'age', and those that the sheet has `named` as columns, to the sample table."""
    words = {*_TRAITS, *map(key, named)} - {""}
    names = matrix.row_names
    rows = [at for at, name in enumerate(names) if name == "RIN" or key(name) in words]
    if not rows:
        return matrix
    log.info(f"Its {listed(repr(names[at]) for at in rows)} is read as describing the samples.", field="data")
    traits = {names[at]: ["" if np.isnan(x) else f"{x:.12g}" for x in matrix.values[at]] for at in rows}
    others = np.delete(np.arange(len(names)), rows)
    columns = Table(matrix.columns.file, matrix.columns.columns | traits)
    return replace(
        matrix, values=matrix.values[others], rows=matrix.rows.take(others.tolist()), columns=columns
    )


def check_magnitude(values: Floats, names: Sequence[str], file: str) -> None:
    """Refuse finite numbers so large that no measurement gives them, and their squares would overflow."""
    if any(abs(end) > _LARGEST for end in value_range(values)):
        for row, column in np.argwhere(np.isfinite(values) & (abs(values) > _LARGEST))[:1]:
            cause = f"{names[row]!r} has the value {values[row, column]:g}, which is past any measurement."
            raise problem(cause, "Correct it, or write NA if it is missing.", "data", file)


def are_totals(values: Floats) -> Bools:
    """Whether the first or the last row, whatever its name, is the sum of the others."""
    found = np.zeros(len(values), dtype=bool)
    if len(values) >= _FEWEST_ROWS:
        some = values[:, :8]
        total = np.nansum(some, axis=0)
        for at in (0, -1):
            found[at] = total.all() and np.allclose(2 * some[at], total, 1e-3, 0)
    return found


def blank_codes(values: Floats, log: Log) -> None:
    """Make missing, in place, the infinite values and a code such as -999 that lies far from all others."""
    infinite = np.isinf(values)
    if count := int(np.count_nonzero(infinite)):
        values[infinite] = np.nan
        cause = f"{counted(count, 'infinite value')}, as from the log of zero, became missing."
        log.warn(cause, "To keep them, give the values before logs were taken.", "data")
    for extreme in (np.fmin, np.fmax):
        code = extreme.reduce(values, axis=None)
        if abs(code) not in _CODES or len(values) < _FEWEST_ROWS:
            continue
        coded = values == code
        if extreme.reduce(values, axis=None, where=~coded, initial=0) * np.sign(code) <= LARGEST_LOG:
            values[coded] = np.nan
            cause = f"{code:g} lies far from all other values, and became missing in "
            log.warn(
                f"{cause}{counted(int(coded.sum()), 'cell')}.", "Correct the file if it is real.", "data"
            )


def check_stray_rows(values: Floats, names: list[str], file: str) -> None:
    """Refuse logs among which a few rows are too large to be logs, since those would set the scale."""
    if np.count_nonzero(values[:, 0] > LARGEST_LOG) > _MOST_STRAYS:
        return
    tops = np.fmax(np.fmax.reduce(values, axis=1), -np.fmin.reduce(values, axis=1))
    stray, others = np.flatnonzero(tops > LARGEST_LOG), tops[tops <= LARGEST_LOG]
    if not 0 < len(stray) <= min(_MOST_STRAYS, len(others) / _FEWEST_ROWS):
        return
    is_apart = tops[stray].min() > 1.5 * others.max()  # linear values would trail off with no gap
    if is_apart and (others % 1 > 0).any():
        cause = f"Its values look like logs, but for {listed(repr(names[at]) for at in stray)}, "
        cause += f"where they reach {tops[stray].max():,.6g}."
        raise problem(cause, "Remove or correct what is not expression, or state `scale`.", "data", file)
