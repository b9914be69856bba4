"""Which genes a model may be fitted to, and which z-scores it must refuse."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samesign.runtime.notes import InputError, Note, counted, listed
from samesign.studies.origin import SharedControl

FEWEST_GENES = 100
TWIN_NOISE = 0.3  # independent studies have about 1


def studies_required(option: int | str, studies: int, name: str) -> int:
    """An option that counts studies, as a number."""
    required = {"all": studies, "most": max(2, studies // 2 + 1)}.get(str(option)) or int(option)
    if required > studies:
        cause = f"--{name.replace('_', '-')} is {required}, but there are only {studies} studies."
        raise InputError(Note(cause, f"Give at most {studies}.", field=name))
    return required


def require_several(studies: int) -> None:
    if studies < 2:
        cause = f"There is {'only one' if studies else 'no'} study, and comparing studies takes at least two."
        raise InputError(
            Note(cause, "Add another, or score one alone with `samesign zscores`.", field="sheet")
        )


def scored_genes(z: pd.DataFrame, min_measured: int | str) -> tuple[pd.DataFrame, list[Note]]:
    """The rows of genes x studies z-scores that enough studies measured."""
    required = studies_required(min_measured, z.shape[1], "min_measured")
    kept = z[z.count(axis=1) >= required]
    enough = f"at least {required} of the {z.shape[1]} studies"
    if len(kept) < FEWEST_GENES:
        cause = (
            f"Only {len(kept)} of {counted(len(z), 'gene')} are in {enough}, and the model needs "
            f"{FEWEST_GENES}."
        )
        remedy = "For a few chosen genes, use `samesign combine`."
        if len(z) >= FEWEST_GENES:
            remedy = f"Check that the studies name their genes alike, or lower --min-measured. {remedy}"
        raise InputError(Note(cause, remedy, field="min_measured"))
    for study in kept.columns[kept.count() < FEWEST_GENES / 5]:
        cause = f"Only {kept[study].count()} of its genes are in {enough}, too few to judge it by."
        remedy = "Check that it names its genes as the others do, or leave it out with --without."
        raise InputError(Note(cause, remedy, study=study, field="annotation"))
    notes = []
    if len(kept) < len(z):
        cause = (
            f"{len(kept):,} genes are in {enough} and were scored; the other {len(z) - len(kept):,} were not."
        )
        notes.append(Note(cause, "--min-measured changes this.", level="info", field="min_measured"))
    return kept, notes


def correlations(z: np.ndarray) -> np.ndarray:
    """Pearson correlations of the columns, each pair over the rows that both have; 0 where undefined."""
    seen, filled = (~np.isnan(z)).astype(float), np.nan_to_num(z)
    with np.errstate(invalid="ignore", divide="ignore"):
        shared, sums = seen.T @ seen, filled.T @ seen
        spread = (filled**2).T @ seen - sums**2 / shared
        r = (filled.T @ filled - sums * sums.T / shared) / np.sqrt(spread * spread.T)
    return np.where(np.isfinite(r) & (shared >= 10), r.clip(-1, 1), 0.0)


def second_moments(z: np.ndarray) -> np.ndarray:
    """The mean product of each two columns, over the rows that both have."""
    seen, filled = (~np.isnan(z)).astype(float), np.nan_to_num(z)
    return filled.T @ filled / np.maximum(seen.T @ seen, 1)


def twin_notes(z: pd.DataFrame, shared_controls: Sequence[SharedControl] = ()) -> list[Note]:
    """Errors for columns that are one study given twice, perhaps tested in two ways or with its sign turned.

    Independent studies may correlate highly through strong signal, but then they still differ by noise of
    variance 2. Twins differ by far less among the genes near zero.
    """
    notes = []
    values = z.to_numpy()
    r = correlations(values.clip(-10, 10))
    for block in shared_controls:  # known to be alike, and allowed for
        r[np.ix_(block.studies, block.studies)] = 0
    for a, b in np.argwhere(np.triu(np.abs(r) > 0.9, 1)):
        x, y = values[:, a], np.sign(r[a, b]) * values[:, b]
        both = ~np.isnan(x + y)
        x, y = x[both], y[both]
        weakest = np.argsort(np.abs(x + y))[: max(10, len(x) // 2)]
        slope = np.sqrt((y[weakest] ** 2).sum() / max((x[weakest] ** 2).sum(), 1e-300))
        noise = np.mean((y - slope * x)[weakest] ** 2) / (1 + slope**2)
        if noise < TWIN_NOISE or abs(r[a, b]) > 0.9999:
            cause = (
                f"The z-scores of {listed(z.columns[[a, b]])} are too alike (correlation "
                f"{r[a, b]:.3f}) to come "
                "from different samples. One study counted twice fakes replication."
            )
            notes.append(Note(cause, "Leave one of them out.", study=z.columns[b], field="without"))
    return notes
