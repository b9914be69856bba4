"""Whether a table's numbers are what its headings say: all the genes, with raw two-sided p-values."""

import numpy as np
from scipy.special import ndtri

from samesign.runtime.arrays import Floats
from samesign.studies.log import problem

_FOLDS = " (if they are unlogged fold changes, write fold=HEADING under `columns`)"
_FEWEST = 200


def check_complete(file: str, effect: Floats, statistic: Floats, p: Floats) -> None:
    """Refuse a table from which the unchanged genes, or those of one direction, were removed."""
    effect, statistic, p = (column[~np.isnan(column)] for column in (effect, statistic, p))
    signed = effect if effect.size else statistic
    if p.size >= 30 and ((p > 0.1).mean() < 0.005 or (p.size >= 300 and p.max() < 0.5)):
        evidence = (
            f"of its {p.size:,} p-values, {(p > 0.1).sum():,} are above 0.1; the largest is {p.max():.2g}"
        )
    elif not p.size and statistic.size >= 30 and abs(statistic).min() > 1.6:
        evidence = f"no statistic is nearer to zero than {abs(statistic).min():.2g}"
    elif effect.size >= 200 and _has_hole(abs(effect)):
        evidence = f"no effect is nearer to zero than {abs(effect).min():.2g}"
        evidence += _FOLDS if abs(effect).min() >= 1 else ""
    elif signed.size >= 100 and (signed.min() >= 0 or signed.max() <= 0):
        evidence = f"all its effects have one sign{_FOLDS}"
    else:
        return
    remedy = "The model needs the unchanged genes too. Give the full table, with every gene that was tested."
    raise problem(f"This table looks filtered: {evidence}.", remedy, "data", file)


def _has_hole(size: Floats) -> bool:
    """Whether the effects stop short of zero: far from it, or at an edge where they lie thick."""
    least = size.min()
    return bool(
        least >= max(0.25, 0.1 * np.median(size)) or (size < 2 * least).sum() > max(50, size.size / 20)
    )


def doubt_about_p(effect: Floats, statistic: Floats, p: Floats, adjusted: Floats) -> str:
    """Why the p-values cannot be raw and two-sided, as the end of a sentence; or ''."""
    signed = np.where(np.isnan(statistic), effect, statistic)
    known = ~np.isnan(p + signed) & (signed != 0)
    if np.count_nonzero(p > 1.1 * adjusted) > max(2, np.count_nonzero(known) / 2):
        return "exceed its adjusted ones, as if the two headings were swapped"
    signed, p, has_statistic = signed[known], p[known], not np.isnan(statistic[known]).any()
    if len(p) < _FEWEST:
        return ""
    ends = sorted(float(np.median(end)) for end in np.array_split(p[np.argsort(signed)], 10)[::9])
    if ends[0] < 0.25 and ends[1] > 0.75 and 0.2 < (signed > 0).mean() < 0.8:
        return "look one-sided: they are near 1 for the largest effects of one sign"
    if (p == 1).mean() > 0.6:
        return "look adjusted: most are exactly 1"
    if has_statistic:
        return _against_statistic(abs(signed), p)
    p = np.unique(p + 1j * abs(signed)).real  # a probe that is listed for several genes counts once
    if np.count_nonzero((p > 0.75) & (p < 1)) > 2 * np.count_nonzero((p > 0.25) & (p <= 0.5)) + 30:
        return "look adjusted: they pile up towards 1"
    if _are_stepped(p[(p > 0.1) & (p < 1)]) or _are_lumpy(p):
        return "look adjusted: many genes share each value, as otherwise only in a rank or permutation test"
    return ""


def _against_statistic(size: Floats, p: Floats) -> str:
    """For any t, z / t falls as t grows. Adjustment takes most from the weak genes, and makes it rise."""
    order = np.argsort(size)
    size, z = size[order], -ndtri(p[order] / 2)
    quarters = np.array_split(z, 4)
    if np.median(quarters[-1]) < np.quantile(quarters[0], 0.75):
        return "do not fall as its statistics grow, as when one column was sorted without the others"
    known = np.isfinite(z + size)
    tenths = np.array_split(z[known] / size[known], 10)
    if known.sum() >= _FEWEST and np.median(tenths[-1]) > 1.15 * np.median(tenths[2]):
        return "look adjusted: they are too large for its statistics"
    return ""


def _are_stepped(weak: Floats) -> bool:
    """Whether genes share p-values far more than rounding explains: an FDR has runs of equal values."""
    levels = np.unique(weak)
    if len(weak) < _FEWEST or len(levels) < 2:
        return False
    possible = 0.9 / np.diff(levels).min()
    return bool(len(levels) < -0.85 * possible * np.expm1(-len(weak) / possible))


def _are_lumpy(p: Floats) -> bool:
    """Those runs, once rounded. Raw p-values fill neighbouring hundredths alike, to within Poisson noise."""
    counts = np.bincount((100 * p + 0.5001).astype(np.int64), minlength=100)[30:100]  # a half always goes up
    return bool(np.mean(np.diff(counts) ** 2 / np.maximum(counts[1:] + counts[:-1], 1)) > 2.5)
