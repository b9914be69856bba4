"""Tests between groups on a merged matrix. They compare samples within studies only.

A test across studies would mistake what is left of the platforms' differences for differences between groups.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from samesign.differential.design import ALIASED, make_design
from samesign.differential.linear import ROUNDING, fit, residuals
from samesign.merging.standardize import row_blocks
from samesign.runtime.arrays import Floats, Ints
from samesign.studies.study import Study

LEAST_SAMPLES = 2  # of a group in a study, for it to take part
TINY = 1e-24  # a variance that is only rounding error

Cells = dict[int, Ints]  # one study's columns, by group


@dataclass(frozen=True, slots=True, eq=False)
class GroupTest:
    """One value a gene. A gene that does not vary has p = 1."""

    name: str
    groups: Ints  # those compared
    statistic: Floats  # t, positive if higher in the later group; or F
    p: Floats
    effect: Floats  # the difference between two groups; the range of the means of more

    def ranking(self) -> Ints:
        """Genes, best first."""
        return np.lexsort((-np.abs(self.statistic), self.p))


class _Part(NamedTuple):
    """One study's share of the test. X is its groups' indicators, less their means and all it adjusts for."""

    gram: Floats  # X'X
    cross: Floats  # X'y: groups x genes
    squares: Floats  # of the residuals: strata x genes. Each group is a stratum, unless the study adjusts
    df: Floats  # per stratum
    leverage: Floats  # per stratum, the sum of squares of X's last column

    def explained(self) -> Floats:
        return np.einsum("ag,ag->g", _inverse(self.gram) @ self.cross, self.cross)


def comparable(study: Ints, group: Ints) -> dict[int, Cells]:
    """The cells of each study that has two groups or more to compare."""
    found = {}
    for number in np.unique(study).tolist():
        own = np.flatnonzero((study == number) & (group >= 0))
        enough = np.flatnonzero(np.bincount(group[own]) >= LEAST_SAMPLES).tolist()
        if len(enough) > 1:
            found[number] = {g: own[group[own] == g] for g in enough}
    return found


def compare_groups(
    values: Floats, study: Ints, group: Ints, designs: Sequence[Study] = ()
) -> GroupTest | None:
    """Welch's test for two groups and ANOVA for more, or None if no study has two. Group -1 is left out.

    `designs` are the matrix's studies, if their pairs and covariates are to be adjusted for.
    """
    studies, parts = comparable(study, group), []
    groups = np.array(sorted({g for cells in studies.values() for g in cells}))
    for number, cells in studies.items():
        if designs and (designs[number].pair is not None or designs[number].covariates is not None):
            columns = np.sort(np.concatenate([*cells.values()]))
            used = designs[number].take(columns - np.argmax(study == number))
            parts.append(_adjusted(values[:, columns], used, groups))
        else:
            parts.append(_plain(values, cells, groups))
    parts = [part for part in parts if part.df.all() and part.gram.any()]
    if not parts:
        return None
    # Groups that differ with no scatter at all, as binary values may, are judged by the study's spread.
    if (exact := np.sum([part.squares.sum(axis=0) for part in parts], axis=0) <= TINY).any():
        for part in parts:
            part.squares[:, exact] = np.outer((part.df + 1) / (part.df + 1).sum(), part.explained()[exact])
    return _welch(parts, groups) if groups.size == 2 else _anova(parts, groups)


def information_gain(binary: Floats, group: Ints) -> Floats:
    """The bits that each gene tells about the groups, over all studies at once. Group -1 is left out."""
    member = (group[:, None] == np.unique(group[group >= 0])).astype(float)
    share, high = member.sum(axis=0) / member.sum(), binary @ member / member.sum()
    joint = np.stack([high, np.maximum(share - high, 0)], axis=1)
    nats = (
        special.entr(share).sum()
        + special.entr(joint.sum(axis=2)).sum(axis=1)
        - special.entr(joint).sum(axis=(1, 2))
    )
    return np.maximum(nats, 0) / np.log(2)


def _moments(values: Floats, cells: Cells) -> tuple[Floats, Floats]:
    """cells x genes: the means, less some constant of the gene, and the sums of squares about them."""
    first, last = min(each[0] for each in cells.values()), max(each[-1] for each in cells.values())
    member = np.zeros((len(cells), last + 1 - first))
    for place, columns in enumerate(cells.values()):
        member[place, columns - first] = 1
    sums, squares = np.empty((2, len(cells), len(values)))
    for rows in row_blocks(len(values), member.shape[1]):
        block = values[rows, first : last + 1] - values[rows, first, None]
        sums[:, rows] = member @ block.T
        squares[:, rows] = member @ np.square(block, out=block).T
    means = sums / member.sum(axis=1, keepdims=True)
    scatter = squares - sums * means
    return means, scatter * (scatter > ROUNDING * squares)


def _plain(values: Floats, cells: Cells, groups: Ints) -> _Part:
    means, squares = _moments(values, cells)
    sizes = np.array([columns.size for columns in cells.values()], float)
    x = (np.array([*cells])[:, None] == groups).astype(float)
    x -= sizes @ x / sizes.sum()
    weighted = x.T * sizes
    return _Part(weighted @ x, weighted @ means, squares, sizes - 1, sizes * x[:, -1] ** 2)


def _adjusted(values: Floats, study: Study, groups: Ints) -> _Part:
    indicators = (study.group == groups[:, None]).astype(float)
    design = make_design(study, indicators)
    x, result = residuals(design.without_tested(), indicators), fit(design, values)
    x[np.abs(x) < ALIASED] = 0
    gram = x @ x.T
    return _Part(gram, x @ (values - values[:, :1]).T, result.rss[None], result.df[:1], gram[-1, -1:])


def _inverse(gram: Floats) -> Floats:
    return np.asarray(np.linalg.pinv(gram, rtol=1e-9, hermitian=True), np.float64)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > TINY)


def _welch(parts: list[_Part], groups: Ints) -> GroupTest:
    """The studies' differences averaged with weights n1·n2/(n1 + n2), on Satterthwaite's df."""
    weight = sum(part.gram[1, 1] for part in parts)
    effect = np.sum([part.cross[1] for part in parts], axis=0) / weight
    variance, wobble = np.zeros((2, effect.size))
    for part in parts:
        shares = part.leverage / part.df / weight**2
        variance += shares @ part.squares
        wobble += shares**2 / part.df @ part.squares**2
    t = _ratio(effect, np.sqrt(np.where(variance > TINY, variance, 0)))
    df = np.divide(variance**2, wobble, out=np.ones_like(t), where=variance > TINY)
    return GroupTest("Welch", groups, t, 2 * special.stdtr(df, -np.abs(t)), effect)


def _anova(parts: list[_Part], groups: Ints) -> GroupTest:
    """The F test of the groups in the additive model study + group."""
    gram, cross = np.sum([part.gram for part in parts], axis=0), sum(part.cross for part in parts)
    fitted = _inverse(gram) @ cross
    explained = np.einsum("ag,ag->g", fitted, cross)
    df_groups, *df_own = np.linalg.matrix_rank([gram, *(part.gram for part in parts)], rtol=1e-9)
    df_error = sum(part.df.sum() for part in parts) + sum(df_own) - df_groups
    error = sum(part.squares.sum(axis=0) + part.explained() for part in parts) - explained
    f = _ratio(np.maximum(explained, 0) / df_groups, np.maximum(error, ROUNDING * explained) / df_error)
    return GroupTest("ANOVA", groups, f, special.fdtrc(df_groups, df_error, f), np.ptp(fitted, axis=0))
