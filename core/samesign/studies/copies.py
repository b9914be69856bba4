"""Knowing a sample again after it was logged or normalised anew, or a study again in its table of results.

Independent samples differ by their noise, so they lie about as far apart as neighbours within one study.
Copies lie far closer: in their own values, or, if each gene was shifted too, in the difference of two.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from samesign.runtime.arrays import Bools, Floats, Ints
from samesign.runtime.progress import checkpoint
from samesign.studies.identifiers import shuffled_rank
from samesign.studies.study import ReportedStudy, Study

PANEL, FEWEST_GENES, MOST_SAMPLES = 1_500, 100, 2_000
CLOSE = 0.1  # of the squared distance between neighbours


class _Profile(NamedTuple):
    usable: Bools  # per gene of the panel
    logs: Floats  # usable genes x samples


def mark_copies(studies: Sequence[Study | ReportedStudy]) -> list[Study | ReportedStudy]:
    """The studies, in which a copy of an earlier study's sample has that sample's fingerprint."""
    measured = {
        at: study
        for at, study in enumerate(studies)
        if isinstance(study, Study) and study.fingerprints and len(study.samples) <= MOST_SAMPLES
    }
    if len(measured) < 2:
        return list(studies)
    panel = _panel(list(measured.values()))
    profiles = {at: _profile(study, panel) for at, study in measured.items()}
    prints = {at: list(study.fingerprints) for at, study in measured.items()}
    for first, second in combinations(measured, 2):
        checkpoint()
        one, other = profiles[first], profiles[second]
        if np.count_nonzero(one.usable & other.usable) >= FEWEST_GENES:
            for i, j in _copies(one.logs[other.usable[one.usable]], other.logs[one.usable[other.usable]]):
                prints[second][j] = prints[first][i] or prints[second][j]
    marked = {at: replace(study, fingerprints=tuple(prints[at])) for at, study in measured.items()}
    return [marked.get(at, study) for at, study in enumerate(studies)]


def is_table_of(table: ReportedStudy, study: Study) -> bool:
    """Whether a weighted sum of the samples gives the table's effects, far within the noise of either."""
    if len(study.groups) != 2 or min(np.count_nonzero(study.group == at) for at in (0, 1)) < 2:
        return False
    step = 1 + len(table.genes) // PANEL
    usable, logs = _profile(study, table.genes[::step])
    effect, statistic, p = (column[::step][usable] for column in (table.effect, table.statistic, table.p))
    size = np.where(np.isnan(p), abs(statistic), -ndtri(p / 2))
    known = np.isfinite(effect + size) & (size > 0) & (effect != 0)
    if np.count_nonzero(known) < FEWEST_GENES:
        return False
    effect, logs = effect[known], logs[known]
    if study.scale == "counts":
        logs -= np.median(_about_gene_means(logs), axis=0)
    sides = [logs[:, study.group == at] for at in (0, 1)]
    noise = np.minimum((effect / size[known]) ** 2, sum(s.var(axis=1, ddof=1) / s.shape[1] for s in sides))
    if 4 * logs.shape[1] > len(logs):  # so many weights could fit anything
        logs = np.column_stack([side.mean(axis=1) for side in sides])
    weighed = np.column_stack([np.ones(len(logs)), logs])
    left = effect - weighed @ np.linalg.lstsq(weighed, effect)[0]
    return bool(np.mean(left**2 < CLOSE * noise) > 0.6)  # by chance, 0.3 at most


def _panel(studies: Sequence[Study]) -> pd.Index:
    """The genes that the most studies have, drawn by their names."""
    counts = Counter(chain.from_iterable(study.genes.tolist() for study in studies))
    genes = np.array(list(counts), dtype=object)
    return pd.Index(genes[np.lexsort((shuffled_rank(genes), -np.array(list(counts.values()))))[:PANEL]])


def _profile(study: Study, panel: pd.Index) -> _Profile:
    """The better-measured genes, whose logs an added constant hardly bends."""
    rows = study.genes.get_indexer(panel)
    logs = study.values[rows]
    if study.scale == "counts":
        logs = np.log2(logs + 0.5)
    level = logs.mean(axis=1)
    usable = (rows >= 0) & np.isfinite(level) & (np.ptp(logs, axis=1) > 0)
    if np.count_nonzero(usable) >= 4 * FEWEST_GENES:
        usable &= level >= np.median(level[usable]) - 0.01  # centred genes all stay
    return _Profile(usable, logs[usable])


def _copies(one: Floats, other: Floats) -> list[tuple[int, int]]:
    """The columns of `one` and of `other` that are the same sample. Their rows are the same genes."""
    one, other = one - one.mean(axis=0), other - other.mean(axis=0)
    similar = _unit(_about_gene_means(one)).T @ _unit(_about_gene_means(other))
    best = similar.argmax(axis=1)
    i = np.flatnonzero((similar.argmax(axis=0)[best] == np.arange(len(best))) & (similar.max(axis=1) > 0.4))
    j = best[i]
    x, y = one[:, i], other[:, j]
    near_x, near_y = _to_neighbour(one, i), _to_neighbour(other, j)
    xx, yy, xy = x.T @ x, y.T @ y, x.T @ y
    alone = _are_close(np.diag(xx), np.diag(yy), np.diag(xy), near_x, near_y)
    near_x, near_y = np.minimum.outer(near_x, near_x), np.minimum.outer(near_y, near_y)
    in_twos = _are_close(_of_differences(xx), _of_differences(yy), _of_differences(xy), near_x, near_y)
    np.fill_diagonal(in_twos, False)
    same = alone | in_twos.any(axis=1)
    return list(zip(i[same].tolist(), j[same].tolist(), strict=True))


def _about_gene_means(logs: Floats) -> Floats:
    return logs - logs.mean(axis=1, keepdims=True)


def _unit(columns: Floats) -> Floats:
    return columns / np.maximum(np.linalg.norm(columns, axis=0), 1e-300)


def _to_neighbour(logs: Floats, columns: Ints) -> Floats:
    """The squared distance from each of these samples to the nearest other."""
    squares = (logs**2).sum(axis=0)
    distances = squares[columns, None] + squares - 2 * logs[:, columns].T @ logs
    distances[np.arange(len(columns)), columns] = np.inf
    return distances.min(axis=1)


def _of_differences(products: Floats) -> Floats:
    """From the inner products of samples, those of the difference of each two."""
    return np.add.outer(np.diag(products), np.diag(products)) - products - products.T


def _are_close(xx: Floats, yy: Floats, xy: Floats, near_x: Floats, near_y: Floats) -> Bools:
    """Whether a line through x and y, given by their inner products, leaves next to nothing of either."""
    left = xx * yy - xy**2
    return (xy > 0) & (left < CLOSE * near_x * yy) & (left < CLOSE * near_y * xx)
