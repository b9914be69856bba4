"""A study's z-scores under its true labels and under shuffled ones: the yardstick for its verdict.

They are kept as bytes, [labelling, gene] with the true labelling first, so that they are small enough to
travel with the z-scores. An untested gene is 0.
"""

from functools import lru_cache

import numpy as np

from samesign.differential.relabel import LabelTest
from samesign.differential.score import Model
from samesign.runtime.parallel import spawn_seeds

SHUFFLES = 199
SEED = 0  # not the run's seed: a verdict is a fact about the data, and no one should be able to redraw it
STEPS = 16  # to one unit of z, so a byte holds z up to about 8
_AT_ONCE = 25


def relabel(model: Model) -> np.ndarray:
    """Shuffles that repeat another or the true labels, or only reverse them, tell nothing and are dropped."""
    tester = LabelTest(model)
    seeds = spawn_seeds(SEED, SHUFFLES)
    labels = np.vstack([model.study.group, tester.labellings(seeds)])
    first: dict[bytes, int] = {}
    for place, row in enumerate(labels):
        first.setdefault(min(row.tobytes(), (labels.max() - row).tobytes()), place)
    new = [seeds[place - 1] for place in first.values() if place]
    shuffled = (tester.permuted_z(new[start : start + _AT_ONCE]) for start in range(0, len(new), _AT_ONCE))
    return np.vstack([as_bytes(tester.observed_z()), *map(as_bytes, shuffled)])


@lru_cache(maxsize=1)
def random_z(genes: int) -> np.ndarray:
    """What stands in for the shuffles of a study without samples."""
    rng = np.random.default_rng(SEED)
    return np.array([as_bytes(rng.standard_normal(genes)) for _ in range(SHUFFLES)])


def as_bytes(z: np.ndarray) -> np.ndarray:
    scaled = np.rint(z * STEPS).clip(-127, 127)
    scaled[np.isnan(scaled)] = 0
    return scaled.astype(np.int8)
