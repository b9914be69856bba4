"""Every merging method, behind two functions."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

import numpy as np

from samesign.merging.merged import Learnt, Merged, Settings
from samesign.options.merge import METHODS
from samesign.studies.study import Study

_MODULES = {method: method.replace("-", "_") for method in METHODS} | {"bpm": "bpm.method"}


def _module(settings: Settings) -> ModuleType:
    """It has `fit` and `extend`. It is loaded on demand, since ComBat takes less time than numba's import."""
    return import_module(f"samesign.merging.{_MODULES[settings.method]}")


def merge_studies(studies: Sequence[Study], settings: Settings) -> Merged:
    """Put studies on one scale. They have the same genes, and no missing value."""
    return _module(settings).fit(studies, settings)


def map_studies(learnt: Learnt, studies: Sequence[Study], settings: Settings) -> Merged:
    """Put further studies on the scale of an earlier merge, each on its own."""
    mapped: list[Merged] = [_module(settings).extend(learnt, study, settings) for study in studies]
    return Merged(
        np.hstack([each.values for each in mapped]),
        learnt,
        {name: np.hstack([each.probabilities[name] for each in mapped]) for name in mapped[0].probabilities},
        tuple(gap for each in mapped for gap in each.mix_gaps),
        tuple(moved for each in mapped for moved in each.recentred),
    )
