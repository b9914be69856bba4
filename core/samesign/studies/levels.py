"""Whether a study's samples are at one level, or can be brought to one without shifting every effect."""

import numpy as np
from scipy.special import stdtrit

from samesign.runtime.arrays import Floats, Ints
from samesign.studies.log import Log, problem

PANEL_GENES = range(10, 1000)
MOST_CHANGED = 0.25
BLOCK = 1 << 18  # values moved at a time


def row_means(values: Floats) -> Floats:
    means = values.mean(axis=1)
    gaps = np.flatnonzero(np.isnan(means))
    for rows in np.array_split(gaps, 1 + len(gaps) * values.shape[1] // BLOCK):
        block = values[rows]
        means[rows] = np.nansum(block, axis=1) / np.maximum(np.isfinite(block).sum(axis=1), 1)
    return means


def check_level(values: Floats, group: Ints, groups: tuple[str, ...], log: Log, *, vouched: bool) -> None:
    """Only counts are normalised here, so a difference in loading would pass for one in every gene."""
    rows = values[:: 1 + len(values) // 1000]
    if len(groups) != 2 or len(rows) < 500:
        return
    control, case = (row_means(rows[:, group == at]) for at in (0, 1))
    up, down = np.count_nonzero(case > control), np.count_nonzero(case < control)
    if max(up, down) > max(0.9 * (up + down), len(rows) / 2):
        cause = f"{max(up, down) / (up + down):.0%} of its genes are higher in {groups[int(up > down)]!r}."
        remedy = "Its samples may not have been normalised. If so, give normalised values"
        if not vouched:
            raise problem(cause, f"{remedy}; if the shift is real, state `scale`.", "data")
        log.warn(cause, f"{remedy}.", "data")


def check_scalable(counts: Floats, group: Ints, log: Log, *, vouched: bool) -> None:
    """TMM takes the typical gene to be unchanged. In a panel of chosen genes, that can turn effects round."""
    ends = [group == 0, group == group.max()]
    sizes = np.count_nonzero(ends, axis=1)
    if len(counts) not in PANEL_GENES or group.max() < 1 or sizes.min() < 2:
        return
    logs = np.log2(np.fmax(counts, 0) + 0.5)
    logs -= np.median(logs - logs.mean(axis=1, keepdims=True), axis=0)
    low, high = (logs[:, columns] for columns in ends)
    error = np.sqrt(low.var(axis=1, ddof=1) / sizes[0] + high.var(axis=1, ddof=1) / sizes[1])
    changed = np.mean(abs(high.mean(axis=1) - low.mean(axis=1)) > stdtrit(sizes.sum() - 2, 0.975) * error)
    if changed > MOST_CHANGED:
        cause = (
            f"It has counts of only {len(counts)} genes, of which {changed:.0%} differ between the groups. "
            "Scaling counts assumes that the typical gene does not."
        )
        remedy = "If the genes were chosen, give all genes, or values that are already normalised"
        if not vouched:
            raise problem(cause, f"{remedy}; if not, write counts under `scale`.", "scale")
        log.warn(cause, f"{remedy}.", "data")
