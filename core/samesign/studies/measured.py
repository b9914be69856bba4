"""A matrix and its samples, made into a Study."""

import numpy as np
import pandas as pd

from samesign.formats.matrix import Matrix
from samesign.runtime.arrays import Floats, Ints
from samesign.runtime.notes import listed
from samesign.studies.design import make_design
from samesign.studies.fingerprints import fingerprints
from samesign.studies.genes import NO_VALUES, Naming, add_repeats, average_repeats, finish, keep_best
from samesign.studies.identifiers import SUMMARY, id_kind, spell_all
from samesign.studies.levels import BLOCK, check_level, check_scalable, row_means
from samesign.studies.log import Log, problem
from samesign.studies.samples import Samples
from samesign.studies.scale import blank_zeros, check_one_scale, settle_scale, stated_scale, transform
from samesign.studies.sheet import Entry
from samesign.studies.strays import are_totals, blank_codes, check_magnitude, check_stray_rows
from samesign.studies.study import Provenance, Study

_ARRAY_FORMATS = ("RES", "GEO series matrix", "GEO DataSet")


def is_array(matrix: Matrix) -> bool:
    """Whether the values come from a microarray, and so are no read counts even if they are whole."""
    return matrix.format in _ARRAY_FORMATS or id_kind(matrix.row_names) == "probe"


def make_study(
    entry: Entry, matrix: Matrix, samples: Samples, naming: Naming | None, log: Log, *, contrast: bool
) -> Study | None:
    """This uses up `matrix.values`. None if the log then holds an error."""
    kept = np.arange(len(samples.names))
    with log.attempt():
        design = make_design(entry, samples, log, contrast=contrast)
        kept = design.kept
    ids, reasons = spell_all(matrix.row_names)
    values = matrix.values
    values[reasons == SUMMARY] = np.nan
    values = compact(values, np.arange(len(values)), samples.places)
    check_magnitude(values, matrix.row_names, matrix.file)
    totals = are_totals(values)
    values[totals] = np.nan
    blank_codes(values, log)
    every_print = fingerprints(ids, values)
    means = row_means(values)  # of all samples, so that comparisons within one matrix keep the same probes
    values = compact(values, np.arange(len(values)), kept)
    with log.attempt("data"):
        if np.isnan(np.fmax.reduce(values, axis=None)):
            raise problem("It holds no values.", "Check the file.", file=matrix.file)
        stated = stated_scale(entry.scale or matrix.scale)
        if not stated:
            check_stray_rows(values, matrix.row_names, matrix.file)
        scale = settle_scale(values, stated, log, from_array=is_array(matrix))
        blank_zeros(values, scale, log)
    if naming is None or log.failed:
        return None

    names = [samples.names[at] for at in kept]
    prints = tuple(every_print[at] for at in kept)
    _check_samples(values, names, prints, scale, log)
    naming = naming.without(totals, SUMMARY).without(np.isnan(np.fmax.reduce(values, axis=1)), NO_VALUES)
    result, done = transform(values, scale, log)
    if result == "counts":
        naming = add_repeats(naming, values)
    else:  # merging averages a gene's probes, as Tsiliki et al. (2014) do
        naming = keep_best(naming, means, matrix.row_names) if contrast else average_repeats(naming, values)
    rows, genes, kind = finish(naming, "the one with the highest mean over all samples", log)
    values = compact(values, rows, np.arange(len(names)))
    if result == "counts":
        check_scalable(values, design.group, log, vouched=bool(entry.scale))
    if result == "log" and contrast:
        check_level(values, design.group, design.groups, log, vouched=bool(entry.scale))
    return Study(
        entry.study,
        genes,
        pd.Index(names, name="sample"),
        values,
        result,
        design.groups,
        design.group.astype(np.int64),
        design.pair,
        design.covariates,
        prints,
        Provenance(matrix.described, done, kind, len(ids), naming.lost()),
        design.named,
    )


def compact(values: Floats, rows: Ints, columns: Ints) -> Floats:
    """`values[rows][:, columns]` for rising indices, written over `values` unless it is far smaller."""
    if (len(rows), len(columns)) == values.shape:
        return values
    if 2 * len(rows) * len(columns) < values.size:
        return values[np.ix_(rows, columns)]
    kept = values.reshape(-1)[: len(rows) * len(columns)].reshape(len(rows), len(columns))
    step = max(1, BLOCK // values.shape[1])
    for start in range(0, len(rows), step):
        block = values[rows[start : start + step]]
        kept[start : start + step] = block if len(columns) == values.shape[1] else block.take(columns, axis=1)
    return kept


def _check_samples(values: Floats, names: list[str], prints: tuple[str, ...], scale: str, log: Log) -> None:
    tops = np.fmax.reduce(values, axis=0)
    blank = np.isnan(tops) | ((tops == 0) & (scale in ("counts", "linear")))
    if blank.any():
        cause = f"{listed(names[at] for at in np.flatnonzero(blank))} has no values, or only zeros."
        raise problem(cause, "Remove it from the sample table.", "samples")
    if scale != "as-is":
        check_one_scale(values, names)
    first: dict[str, int] = {}
    repeats = [(i, j) for j, mark in enumerate(prints) if mark and (i := first.setdefault(mark, j)) != j]
    if twins := [f"{names[i]} = {names[j]}" for i, j in repeats if _are_copies(values, i, j)]:
        cause = f"Some samples have the same values, and would count as independent: {listed(twins)}."
        raise problem(cause, "Remove one of each from the sample table.", "samples")


def _are_copies(values: Floats, i: int, j: int) -> bool:
    return len(values) >= 50 and np.isclose(values[:, i], values[:, j], 1e-4, 0, equal_nan=True).mean() > 0.99
