"""Shared samples that no study sheet shows: between runs scored apart, and in studies without samples."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import ndtr

from samesign.concordance.evidence import Evidence
from samesign.concordance.selection import correlations
from samesign.differential.scores import StudyScores
from samesign.runs.companion import Stored
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import Note, listed
from samesign.studies.gene_orders import same_samples

GENES_TO_COMPARE = 10_000
QUARTILE = 0.6745  # of the standard normal: the median of |z|
CLOSE = 0.54  # SDs of a difference: 41% of genes if studies are independent, 56% with one control group


def with_copies_marked(studies: Sequence[Stored]) -> list[Stored]:
    """The studies, in which a sample that was normalised anew has the fingerprint of its original."""
    prints = [[sample.fingerprint for sample in each.scores.origin.samples] for each in studies]
    for (first, one), (second, other) in combinations(enumerate(studies), 2):
        for i, j in same_samples(one.orders, other.orders) if one.orders and other.orders else ():
            prints[second][j] = prints[first][i] or prints[second][j]

    def marked(scores: StudyScores, found: list[str]) -> StudyScores:
        pairs = zip(scores.origin.samples, found, strict=True)
        samples = tuple(sample._replace(fingerprint=mark) for sample, mark in pairs)
        return replace(scores, origin=replace(scores.origin, samples=samples))

    return [
        each._replace(scores=marked(each.scores, found)) for each, found in zip(studies, prints, strict=True)
    ]


def shared_noise_notes(evidence: Evidence) -> list[Note]:
    """Errors for studies that differ by less than their own noise, where there are no samples to say why."""
    blind = np.array([not origin.samples for origin in evidence.origins])
    if not blind.any():
        return []
    z = evidence.z.to_numpy()[:: 1 + len(evidence.z) // GENES_TO_COMPARE]
    r = correlations(z.clip(-10, 10))
    columns = np.ascontiguousarray(z.T)
    widths = pd.DataFrame(abs(z)).median().to_numpy() / QUARTILE  # under 1 after a cautious test
    notes: dict[int, Note] = {}
    for a, b in np.argwhere(np.triu((abs(r) > 0.2) & (blind | blind[:, None]), 1)):
        if _too_close(columns[a], np.sign(r[a, b]) * columns[b], min(1, widths[a], widths[b])):
            cause = (
                f"The z-scores of {listed(evidence.z.columns[[a, b]])} differ by less than the noise of two "
                "independent studies. They seem to share samples, such as a control group, which fakes "
                "replication."
            )
            remedy = (
                "Give their samples in a study sheet, where shared controls are allowed for, or leave one "
                "out. If you know that they share none, `samesign concord --keep-all` takes them as they are."
            )
            notes.setdefault(b, Note(cause, remedy, study=evidence.names[b], field="without"))
    return list(notes.values())


def _too_close(x: Floats, y: Floats, width: float) -> bool:
    """Whether most lie as close as independent noise lets only a minority, however alike the signal.

    That must also hold away from zero, since genes too faint to test are near zero in every study.
    """
    unit = 2**0.5 * width
    common, close = abs(x + y), abs(x - y) < unit * CLOSE
    everywhere, moving = close[~np.isnan(common)], close[(common > 1.5 * unit) & (common < 3 * unit)]
    by_chance = 2 * ndtr(CLOSE) - 1
    return all(
        genes.size and genes.mean() > max(0.5, by_chance + 2 / genes.size**0.5)  # four standard errors
        for genes in (everywhere, moving)
    )
