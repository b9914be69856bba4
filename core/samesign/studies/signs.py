"""What a matrix's values show of their scale. Each function looks for one sign, on some of the rows."""

import numpy as np
from scipy.special import chdtr

from samesign.runtime.arrays import Floats

LARGEST_LOG = 30  # log2 of a billion
SMALLEST_LINEAR = 100  # no log2 value comes near it


def some_rows(values: Floats, most: int = 100_000) -> Floats:
    """Evenly spaced rows: at least 500, or about `most` values."""
    return values[:: max(1, min(values.size // most, len(values) // 500))]


def _some_samples(values: Floats) -> Floats:
    return values[:, :: 1 + values.shape[1] // 20]


def value_range(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))


def _gapless(rows: Floats) -> Floats:
    return rows[np.isfinite(rows).all(axis=1)]


def is_skewed(seen: Floats) -> bool:
    return bool(seen.min() >= 0 and np.quantile(seen, 0.99) > 5 * np.median(seen))


def are_shares(seen: Floats) -> bool:
    """Each gene's share of its sample spans orders of magnitude, as rescaled logs do not."""
    positive = seen[seen > 0]
    return bool(seen.min() >= 0 and positive.size and np.quantile(positive, 0.99) > 30 * np.median(positive))


def are_ratios(seen: Floats) -> bool:
    """Unlogged ratios lie about 1, and are symmetrical only once logged."""
    low, middle, high = np.quantile(seen, [0.02, 0.5, 0.98])
    return bool(seen.min() > 0 and 0.8 < middle < 1.25 and high > 1.5 and 0.6 < low * high / middle**2 < 1.6)


def have_fixed_total(values: Floats, base: float = 0) -> bool:
    """Whether each sample adds up to a million; or for logs of x + 1, also to scanpy's ten thousand."""
    some = _some_samples(values)
    totals = (base**some - 1 if base else some).sum(axis=0)
    return any((abs(totals / total - 1) < 0.01).all() for total in ((1e4, 1e6) if base else (1e6,)))


def are_logged_counts(rows: Floats, base: float) -> bool:
    """Whether the lowest values are the logs of 2, 3, 4 and so on."""
    low = base ** np.unique(rows[(rows > 0) & (rows < np.log(16.5) / np.log(base))])
    return bool(len(low) >= 10 and (abs(low - low.round()) < 0.013 * low).all())


def is_standardised(rows: Floats) -> bool:
    """Whether each gene has mean 0 and variance 1."""
    rows = _gapless(rows)
    if len(rows) < 20 or rows.shape[1] < 4:
        return False
    fits = (abs(rows.mean(axis=1)) < 0.01) & (abs(rows.std(axis=1) - 0.94) < 0.08)
    return bool(fits.mean() > 0.8)


def have_own_levels(rows: Floats) -> bool:
    """Whether genes differ from each other more than from sample to sample, as they do until centred."""
    rows = rows[np.isfinite(rows).sum(axis=1) > 1]
    return bool(len(rows) and np.nanmean(rows, axis=1).std() > 1.5 * np.median(np.nanstd(rows, axis=1)))


def have_one_depth(rows: Floats) -> bool:
    """Whether the samples need no scaling to one depth, or have too few genes for it."""
    rows = _gapless(rows)
    return len(rows) < 50 or bool(np.ptp(np.log2(rows).mean(axis=0)) < 0.15)


def are_estimated_counts(rows: Floats, genes: int) -> bool:
    """RSEM and salmon split reads between genes. Unlike TPM, their totals are large and differ."""
    positive = rows[rows > 0]
    if not (rows == 0).any() or not positive.size:
        return False
    totals = np.nansum(rows, axis=0) * genes / len(rows)
    are_deep = np.median(totals) > 2e6 or np.nanmean(rows) > 100
    return bool(are_deep and totals.max() > (1.1 if (positive % 1 == 0).mean() > 0.2 else 1.5) * totals.min())


def may_be_fpkm(values: Floats) -> bool:
    """A whole genome of mostly tiny numbers, with like totals of about a million: few reads for counts."""
    totals = np.nansum(_some_samples(values), axis=0)
    are_alike = totals.min() > 1e5 and totals.max() < min(2e6, 3 * totals.min())
    return bool(len(values) >= 8000 and are_alike and np.nanmedian(some_rows(values)) <= 5)


def are_too_steady(rows: Floats) -> bool:
    """Whether small whole numbers vary less than the drawing of reads allows, as rounded FPKM does.

    Biology and unequal depths only add to Poisson noise. So at most a tenth of the genes lie in the lowest
    tenth of its chi-square, and a gene with t reads in n samples has n (1 - 1/n)^t zeros or more on average.
    """
    rows, n = _gapless(rows), rows.shape[1]
    means = rows.mean(axis=1)
    low = rows[(means >= 1) & (means <= 10)]
    if n < 3 or len(low) < 30:
        return False
    steady = np.mean(chdtr(n - 1, n * low.var(axis=1) / low.mean(axis=1)) < 0.1)
    if steady > 0.15 + 4 * np.sqrt(0.1 * 0.9 / len(low)):
        return True
    expected = n * ((1 - 1 / n) ** low.sum(axis=1)).sum()
    is_unfiltered = np.count_nonzero((means > 0) & (means < 0.5)) > len(low) / 10  # a filter takes zeros too
    return bool(is_unfiltered and np.count_nonzero(low == 0) < 0.85 * expected - 4 * np.sqrt(expected))
