"""GMM-IG (Wang and Chen 2010): each gene made binary in each study, to be ranked by information gain."""

import math
from collections.abc import Sequence

import numpy as np

from samesign.merging.merged import Learnt, Merged, Settings
from samesign.merging.standardize import side_by_side, standard_rows
from samesign.runtime.arrays import Floats
from samesign.runtime.kernel import kernel
from samesign.runtime.parallel import map_items
from samesign.runtime.vector_math import exp
from samesign.studies.study import Study

MOST_STEPS = 100
TOLERANCE = 1e-4  # on the means, in standard deviations of the gene
LEAST_VARIANCE = 0.01  # of a component, as a share of the gene's, so that none closes on one value
GENES_AT_ONCE = 500


@kernel
def _binarise(rows: Floats) -> None:
    """Replace standardised rows by whether the higher of two fitted Gaussians is the likelier source."""
    samples = rows.shape[1]
    high = np.empty(samples)
    for gene in range(len(rows)):
        x, low_mean, high_mean = rows[gene], 0.0, 0.0
        for j in range(samples):
            high[j] = x[j] > 0
        for _ in range(MOST_STEPS):
            count, total, squares = 0.0, 0.0, 0.0
            for j in range(samples):
                count += high[j]
                total += high[j] * x[j]
                squares += high[j] * x[j] ** 2
            rest = samples - count
            if min(count, rest) < 1e-6:
                break
            change = abs(total / count - high_mean) + abs(total / rest + low_mean)
            high_mean, low_mean = total / count, -total / rest
            high_variance = max(squares / count - high_mean**2, LEAST_VARIANCE)
            low_variance = max((samples - squares) / rest - low_mean**2, LEAST_VARIANCE)
            base = math.log(rest / count) + math.log(high_variance / low_variance) / 2
            for j in range(samples):
                gap = (x[j] - high_mean) ** 2 / high_variance - (x[j] - low_mean) ** 2 / low_variance
                high[j] = 1 / (1 + exp(min(max(base + gap / 2, -600.0), 600.0)))
            if change < TOLERANCE:
                break
        for j in range(samples):
            x[j] = (high[j] > 0.5) == (high_mean >= low_mean)


def _fill_block(shared: tuple[Sequence[Study], list[Floats]], start: int) -> None:
    genes = slice(start, start + GENES_AT_ONCE)
    for study, part in zip(*shared, strict=True):
        rows = np.ascontiguousarray(standard_rows(study.values[genes]))
        _binarise(rows)
        part[genes] = rows


def fit(studies: Sequence[Study], settings: Settings) -> Merged:
    whole, parts = side_by_side(studies)
    map_items(_fill_block, (studies, parts), range(0, len(whole), GENES_AT_ONCE), stage="Fitting each gene")
    return Merged(whole)


def extend(learnt: Learnt, study: Study, settings: Settings) -> Merged:
    return fit([study], settings)
