"""Each gene centred and scaled within each study."""

from collections.abc import Sequence

import numpy as np

from samesign.merging.merged import Learnt, Merged, Settings
from samesign.runtime.arrays import Floats
from samesign.studies.study import Study

FLAT = 1e-12  # a spread this small, relative to a gene's level, is rounding error
IN_CACHE = 2**16  # values


def row_blocks(rows: int, columns: int) -> list[slice]:
    """A matrix's rows, in blocks that stay in the processor's cache while several steps work on them."""
    size = max(IN_CACHE // columns, 8)
    return [slice(start, start + size) for start in range(0, rows, size)]


def side_by_side(studies: Sequence[Study]) -> tuple[Floats, list[Floats]]:
    """An unfilled matrix for all the studies, and each one's part of it."""
    widths = [len(study.samples) for study in studies]
    whole = np.empty((len(studies[0].genes), sum(widths)))
    return whole, np.split(whole, np.cumsum(widths)[:-1], axis=1)


def centre_rows(values: Floats, out: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """The rows less their means, the means, and the sums of squares, which are 0 for rows that are flat."""
    mean = values.mean(axis=1)
    centred = np.subtract(values, mean[:, None], out=out)
    squares = np.einsum("ij,ij->i", centred, centred)
    squares[squares <= values.shape[1] * (FLAT * mean) ** 2] = 0
    return centred, mean, squares


def standard_rows(values: Floats, out: Floats | None = None) -> Floats:
    """Rows of mean 0 and mean square 1. A flat row becomes zeros."""
    centred, _, squares = centre_rows(values, out)
    centred *= np.sqrt(values.shape[1] / np.where(squares > 0, squares, np.inf))[:, None]
    return centred


def standardized(studies: Sequence[Study], centre: str) -> tuple[Floats, list[Floats]]:
    """The whole matrix and each study's part. Zero is a study's mean, or that of its first group."""
    whole, parts = side_by_side(studies)
    for study, part in zip(studies, parts, strict=True):
        standard_rows(study.values, part)
        if centre == "controls":
            part -= part[:, study.group == 0].mean(axis=1, keepdims=True)
    return whole, parts


def fit(studies: Sequence[Study], settings: Settings) -> Merged:
    return Merged(standardized(studies, settings.centre)[0])


def extend(learnt: Learnt, study: Study, settings: Settings) -> Merged:
    return fit([study], settings)
