"""Centring that allows for studies with different mixes of samples, without labels.

A study's mean depends on its mix, so centring on it erases real differences. But where a cluster of genes
parts the samples into a low and a high block, the midpoint between the blocks does not depend on their
sizes. Another mix of samples moves the midpoints of all clusters together, each as far as it follows one
contrast between the samples. A study is moved along that contrast until they match the other studies', and
what else sets them apart is taken for noise. Each gene is only shifted, so comparisons within a study are
untouched.
"""

from typing import NamedTuple

import numpy as np

from samesign.merging.standardize import standard_rows
from samesign.runtime.arrays import Floats, Ints

SMALLEST_BLOCK = 0.1  # of a study's samples; a smaller one is more likely a few outliers
# Gaps are in standard deviations. Studies with equal mixes of real samples differ by up to about these.
USUAL_GAP, CHANCE_GAP, RAMP = 0.25, 1.3, 0.1
TINY = 1e-300


class Landmarks(NamedTuple):
    """Of one study, or of several taken together. The arrays have one value a gene: its cluster's."""

    midpoint: Floats
    clarity: Floats  # the share of the cluster's variance that lies between its two blocks
    samples: float


def _profiles(values: Floats, cluster: Ints) -> tuple[Floats, Ints]:
    """Each cluster's mean over its genes, standardised, and each gene's row among those."""
    row = np.unique(cluster, return_inverse=True)[1]
    return standard_rows(np.eye(row.max() + 1)[row].T @ values), row


def find_landmarks(values: Floats, cluster: Ints) -> Landmarks:
    """Those of a standardised study."""
    samples, (profiles, row) = values.shape[1], _profiles(values, cluster)
    below = np.arange(max(1, int(np.ceil(SMALLEST_BLOCK * samples))), samples)
    below = below[below <= samples - below[0]]
    sums = np.cumsum(np.sort(profiles, axis=1), axis=1)[:, below - 1]
    low, high = sums / below, -sums / (samples - below)
    clarity = np.minimum(-low * high, 0.999)
    log_likelihood = -samples / 2 * np.log1p(-clarity)  # of each place to cut
    chance = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True))
    midpoint, clarity = (np.average(each, axis=1, weights=chance) for each in ((low + high) / 2, clarity))
    return Landmarks(midpoint[row], clarity[row], samples)


def recentre(values: Floats, cluster: Ints, others: Landmarks) -> tuple[float, bool, Landmarks]:
    """Shift a standardised study in place. Returns its gap, whether it moved, and the joint landmarks."""
    own, (profiles, row) = find_landmarks(values, cluster), _profiles(values, cluster)
    difference = own.midpoint - others.midpoint
    loading = (values @ profiles.T)[np.arange(row.size), row]
    weight = (loading * own.clarity / (1 - own.clarity) * others.clarity / (1 - others.clarity)) ** 2
    weight /= max(weight.sum(), TINY)

    # One step of partial least squares: the contrast that the differences point to, and what it explains.
    contrast = np.bincount(row, weight * difference) @ profiles
    follows = (profiles @ contrast)[row]
    slope = weight @ (follows * difference) / max(float(weight @ follows**2), TINY)
    explained = weight * (slope * follows) ** 2
    gap = float(np.sqrt(explained.sum()))

    threshold = max(USUAL_GAP, CHANCE_GAP * np.sqrt(1 / own.samples + 1 / others.samples))
    slope *= np.clip((gap - threshold) / RAMP, 0, 1)
    # Blocks that overlap draw the cut towards the mean, so the true gap is larger than the one seen.
    clarity = float(explained @ (own.clarity + others.clarity)) / 2 / max(gap**2, TINY)
    values -= (values @ contrast * (slope / max(clarity, 0.5)))[:, None]

    share = own.samples / (own.samples + others.samples)
    joint = Landmarks(
        others.midpoint + share * (difference - slope * follows),
        others.clarity + share * (own.clarity - others.clarity),
        own.samples + others.samples,
    )
    return gap, gap > threshold, joint
