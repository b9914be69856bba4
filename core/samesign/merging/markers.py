"""Whether a study without labels holds the groups that the others have, or only one of them.

Where groups are mixed, the genes that tell them apart rise and fall together. Within one group they do so far
less. Markers are chosen on half of the labelled samples and both levels are measured on the other half, since
genes that were chosen together correlate by chance.
"""

from collections.abc import Sequence

import numpy as np

from samesign.merging.group_tests import compare_groups
from samesign.merging.merged import Learnt
from samesign.merging.prepare import sample_codes
from samesign.merging.standardize import standard_rows, standardized
from samesign.runtime.arrays import Floats
from samesign.studies.study import Study

MARKERS = 50
FEWEST_MARKERS, FEWEST_SAMPLES = 10, 3
DISTINCT = 0.15  # the least that mixing must add to the markers' mean correlation, or groups are too alike
LIMIT = 1 / 3  # of the way from one group's level to that of mixed groups


def has_groups(studies: Sequence[Study]) -> bool:
    return len(set(sample_codes(studies)[1].tolist()) - {-1}) > 1


def find_markers(studies: Sequence[Study]) -> Learnt:
    """For each group that is distinct from the rest, its markers' signs and the correlation that shows it.

    Studies without groups leave nothing at all.
    """
    if not has_groups(studies):
        return Learnt()
    study, group = sample_codes(studies)
    values, choosing = standardized(studies, "mean")[0], np.zeros(group.size, bool)
    choosing[np.lexsort((group, study))[::2]] = True
    present = np.unique(group[group >= 0])
    found, limits = [], []
    for g in present[1:] if present.size == 2 else present:
        side = np.where(group < 0, -1, group == g)
        if (test := compare_groups(values, study, np.where(choosing, side, -1))) is None:
            continue
        signs, best = np.zeros(len(values), np.int8), test.ranking()[:MARKERS]
        signs[best] = np.sign(test.effect[best])
        rows, mixed, single = values[best], [], []
        for number in range(len(studies)):
            sides = [(study == number) & ~choosing & (side == each) for each in (0, 1)]
            if min(map(np.count_nonzero, sides)) >= FEWEST_SAMPLES:
                mixed.append(_together(rows[:, sides[0] | sides[1]], signs[best]))
                single += [_together(rows[:, each], signs[best]) for each in sides]
        if mixed and (gap := np.mean(mixed) - np.mean(single)) >= DISTINCT:
            found.append(signs)
            limits.append(np.mean(single) + LIMIT * gap)
    table = np.array(found, np.int8).reshape(-1, len(values))
    return Learnt({"markers": table}, {"marker_limits": np.array(limits)})


def seems_one_group(study: Study, markers: Learnt) -> bool:
    """Whether no group's markers move together in it. False if there are too few of them to tell."""
    low = [
        _together(study.values[signs != 0], signs[signs != 0]) < limit
        for signs, limit in zip(markers["markers"], markers["marker_limits"], strict=True)
        if np.count_nonzero(signs) >= FEWEST_MARKERS
    ]
    return bool(low) and all(low)


def _together(rows: Floats, signs: np.ndarray) -> float:
    """The mean correlation of two rows, each turned by its sign."""
    turned = standard_rows(rows) * signs[:, None]
    return float((turned.sum(axis=0).var() - turned.var(axis=1).sum()) / (len(rows) * (len(rows) - 1)))
