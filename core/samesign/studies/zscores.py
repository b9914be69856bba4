"""A table of z-scores: a column of genes, then one column a study."""

from collections.abc import Container
from pathlib import Path

import numpy as np
import pandas as pd

from samesign.formats.headings import key
from samesign.formats.matrix import Matrix
from samesign.formats.recognise import read_data
from samesign.formats.refusal import MAX_STUDIES, refusal
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import Note, counted, listed, raise_errors
from samesign.studies.genes import finish, keep_best, name_rows
from samesign.studies.identifiers import shuffled_rank
from samesign.studies.log import Log
from samesign.studies.strays import check_magnitude

FEWEST_TO_JUDGE = 30
_REMEDY = "Give signed z-scores, near N(0, 1) for unchanged genes. Put matrices and results in a study sheet."
_COLUMN_REMEDY = "Give finite, signed z-scores, or leave it out with --without. Matrices go in a study sheet."


def read_zscores(
    source: str | Path | pd.DataFrame, unchecked: Container[str] = ()
) -> tuple[pd.DataFrame, list[Note]]:
    """Genes by studies, NaN where a gene was not measured; and the warnings and remarks.

    `unchecked` names columns that the caller will leave out.
    """
    if isinstance(source, pd.DataFrame) and all(dtype.kind == "f" for dtype in source.dtypes):
        source = source.rename_axis(source.index.name or "gene")  # bare rows are known by their numbers
    matrix = read_data(source)
    if not isinstance(matrix, Matrix):
        raise refusal(
            matrix.file, "It is a table of one study's results, not of z-scores.", _REMEDY, field="z"
        )
    names, values = matrix.column_names, matrix.values
    if len(names) > MAX_STUDIES:
        cause = f"It has {len(names):,} columns of numbers, and the limit is {MAX_STUDIES} studies."
        raise refusal(matrix.file, cause, "Give one row a gene, and one column a study.", field="z")
    check_magnitude(values, matrix.row_names, matrix.file)
    log = Log()
    log.add(matrix.notes)
    if len(set(names)) < len(names):
        log.error(
            f"Two columns have one name: {listed(sorted({n for n in names if names.count(n) > 1}))}.",
            "Rename one.",
        )
    if unused := list(matrix.rows.columns)[1:]:
        cause = f"{listed(map(repr, unused))} is taken to describe the genes, and is not used."
        log.warn(cause, "If it is a study, give it another name.")
    for name, column in zip(names, values.T, strict=True):
        if name not in unchecked and (fault := _fault(name, column)):
            log.error(f"The column {name!r} {fault}.", _COLUMN_REMEDY)
    with log.attempt():
        naming = name_rows(matrix.row_names, None, log)
        drawn = shuffled_rank([f"{total:.3g}" for total in np.nansum(abs(values), axis=1)])
        naming = keep_best(naming, drawn.astype(np.float64), matrix.row_names)
        rows, genes, _ = finish(naming, "one drawn without regard to its z-scores", log)
    notes = [Note(n.cause, n.remedy, n.level, field="z", file=matrix.file, place=n.place) for n in log.notes]
    raise_errors(notes)
    return pd.DataFrame(values[rows], index=genes, columns=names), notes


def _fault(name: str, column: Floats) -> str:
    """Why a column is plainly not one of z-scores."""
    seen = column[~np.isnan(column)]
    if not seen.size:
        return "is empty"
    if endless := int(np.isinf(seen).sum()):
        return f"has {counted(endless, 'infinite value')}, as come from p-values of zero"
    if seen.size < FEWEST_TO_JUDGE:
        return ""
    low, high = seen.min(), seen.max()
    if low == high:
        return "has one value throughout"
    if low >= 0 and high <= 1:
        return "lies between 0 and 1, like p-values"
    if (seen < 0).mean() < 0.002 and (low >= 0 or np.median(seen) > 5) and seen.size >= 100:
        return f"runs from {low:.3g} to {high:,.4g}, like expression values or unsigned statistics"
    if np.median(abs(seen)) > 40:
        return f"runs from {low:,.4g} to {high:,.4g}, like expression values"
    if "logfc" in key(name) or (seen.size >= 200 and np.quantile(abs(seen), 0.9) < 0.6):
        return "is far narrower than noise would make it, like log fold changes"
    return ""
