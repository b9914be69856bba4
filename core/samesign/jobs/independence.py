"""Shared samples that no study sheet shows: between runs scored apart, and in studies without samples."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtr

from samesign.concordance.evidence import Evidence
from samesign.concordance.selection import correlations
from samesign.differential.scores import StudyScores
from samesign.runs.companion import Stored
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import Note, listed
from samesign.studies.copies import is_table_of, mark_copies
from samesign.studies.study import ReportedStudy, Study

GENES_TO_COMPARE = 10_000
QUARTILE = 0.6745  # of the standard normal: the median of |z|
CLOSE = 0.54  # SDs of a difference: 41% of genes if studies are independent, 56% with one control group


def with_copies_marked(studies: Sequence[Stored]) -> list[Stored]:
    """The studies, in which a sample that was normalised anew has the fingerprint of its original."""
    excerpts = mark_copies([each.excerpt for each in studies if each.excerpt is not None])
    prints = {each.name: each.fingerprints for each in excerpts if isinstance(each, Study)}

    def marked(scores: StudyScores) -> StudyScores:
        if not (found := prints.get(scores.origin.study)):
            return scores
        pairs = zip(scores.origin.samples, found, strict=True)
        samples = tuple(sample._replace(fingerprint=mark) for sample, mark in pairs)
        return replace(scores, origin=replace(scores.origin, samples=samples))

    return [each._replace(scores=marked(each.scores)) for each in studies]


def own_table_notes(studies: Sequence[Stored]) -> list[Note]:
    """Errors for published tables that were computed from another study's samples."""
    tables = [each.scores for each in studies if not each.scores.origin.samples]
    excerpts = [each.excerpt for each in studies if each.excerpt is not None]
    return [
        Note(
            f"Its effects are too like those of {excerpt.name} to come from other samples.",
            "One study counted twice fakes replication. Keep one of them.",
            study=table.origin.study,
            field="without",
        )
        for table, excerpt in product(tables, excerpts)
        if is_table_of(_as_reported(table, excerpt.genes), excerpt)
    ]


def _as_reported(table: StudyScores, genes: pd.Index) -> ReportedStudy:
    rows = table.genes.isin(genes)
    columns = (column[rows] for column in (table.effect, table.se, table.statistic, table.p))
    return ReportedStudy(table.origin.study, table.genes[rows], table.origin.groups, *columns)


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
