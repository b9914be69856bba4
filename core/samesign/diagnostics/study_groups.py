"""Studies that fall into groups, such as tissues, far more alike within than between."""

import numpy as np

from samesign.runtime.arrays import Floats, Ints

ALIKE = 0.5  # the least mean correlation within a group, once noise is allowed for
APART = 0.6  # two groups correlate by at most this share of what either does within itself


def study_groups(correlation: Floats) -> list[Ints]:
    """The coarsest clear split that average linkage passes through, as each group's places.

    A clear split has at least two groups of two or more. Studies that stand alone are in no group.
    """
    clusters = [np.array([study]) for study in range(len(correlation))]
    between = correlation - np.diag(np.full(len(correlation), np.inf))
    found: list[Ints] = []
    while len(clusters) > 2:
        one, other = sorted(np.unravel_index(between.argmax(), between.shape))
        sizes = len(clusters[one]), len(clusters[other])
        between[one] = between[:, one] = np.average(between[[one, other]], axis=0, weights=sizes)
        between = np.delete(np.delete(between, other, axis=0), other, axis=1)
        clusters[one] = np.sort(np.concatenate([clusters[one], clusters.pop(other)]))
        places = [place for place, members in enumerate(clusters) if len(members) > 1]
        within = np.array([mean_within(correlation, clusters[place]) for place in places])
        if (
            len(places) > 1
            and within.min() >= ALIKE
            and (between[places].max(axis=1) <= APART * within).all()
        ):
            found = [clusters[place] for place in places]
    return found


def mean_within(correlation: Floats, members: Ints) -> float:
    return float(correlation[np.ix_(members, members)][np.triu_indices(len(members), 1)].mean())
