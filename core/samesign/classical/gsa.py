"""GSA's maxmean statistic in each study (Efron and Tibshirani 2007), combined by Fisher's method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from samesign.classical.calls import sign_counts
from samesign.classical.p_values import fisher_rule, sided_table
from samesign.differential.design import Design, make_design
from samesign.differential.expression import normalised
from samesign.differential.linear import ROUNDING
from samesign.differential.relabel import directions, null_residuals, shuffled
from samesign.runtime.arrays import Floats, Ints
from samesign.runtime.notes import InputError, Note
from samesign.runtime.parallel import map_items, spawn_seeds
from samesign.studies.gene_sets import GeneSets
from samesign.studies.study import Study

PERMUTATIONS_AT_ONCE = 50
FEWEST_FOR_CATALOGUE = 10  # fewer sets are compared with all genes, not with each other
TIED = 1e-9  # a labelling that repeats the true one must count as equal to it


@dataclass(frozen=True, eq=False)
class Maxmean:
    """One study, ready to score its sets under any labelling."""

    group: Ints
    null: Design
    residuals: Floats  # the genes in any set x samples, under the null
    squares: Floats  # their sums of squares, as a column
    df: int
    averages: sparse.csr_array  # sets x genes, each row summing to 1, or to 0 if the study has no member
    catalogue: Floats  # how many sets each gene is in
    fudge: float  # s0, added to every standard error

    def scores(self, labels: Ints) -> Floats:
        """sets x labellings: the mean of the positive parts of t, or of the negative, whichever is larger."""
        part, error, length = _gene_terms(
            self.residuals, self.squares, self.df, *directions(labels, self.null)
        )
        t = part / np.maximum(error + self.fudge * length, 1e-300)
        up, down = self._restandardised(np.maximum(t, 0)), self._restandardised(np.maximum(-t, 0))
        return np.where(self.averages.sum(axis=1)[:, None] > 0, np.where(down > up, -down, up), np.nan)

    def _restandardised(self, part: Floats) -> Floats:
        listed = max(self.catalogue.sum(), 2)
        mean = self.catalogue @ part / listed
        variance = (self.catalogue @ (part * part) - listed * mean * mean) / (listed - 1)
        return (self.averages @ part - mean) / np.sqrt(np.maximum(variance, 1e-24))


def prepare_maxmean(study: Study, genes: pd.Index, membership: sparse.csr_array) -> Maxmean:
    """`membership` is sets x `genes`. Members that the study lacks, or cannot test, are left out."""
    design, expression = make_design(study), normalised(study)
    residuals, squares = expression.map(partial(null_residuals, design), len(design.basis))
    fit = expression.fit(design)
    usable = np.flatnonzero((fit.df > 0) & ((fit.rss > 0) | (np.abs(fit.effect) > 0)) & ~np.isnan(fit.effect))
    places = genes.get_indexer(study.genes[expression.genes[usable]])
    listings = membership.sum(axis=0) if membership.shape[0] >= FEWEST_FOR_CATALOGUE else np.ones(len(genes))
    catalogue = np.append(listings, 0)[places]
    usable, membership = usable[catalogue > 0], membership[:, places[catalogue > 0]]
    averages = sparse.diags_array(1 / np.maximum(membership.sum(axis=1), 1)) @ membership

    null, df = design.without_tested(), int(fit.df.max(initial=1))
    terms = (np.ascontiguousarray(residuals.T[usable]), squares[usable, None], df)
    part, error, length = _gene_terms(*terms, *directions(study.group[None], null))
    fudge = fudge_factor((part / length).ravel(), (error / length).ravel())
    return Maxmean(study.group, null, *terms, averages.tocsr(), catalogue[catalogue > 0], fudge)


def fudge_factor(effect: Floats, se: Floats) -> float:
    """The quantile of `se` that makes the spread of t depend least on `se` (Tusher et al. 2001)."""
    if not (se > 0).any():
        return 1.0
    shares = np.linspace(0, 1, 21)
    t = effect / np.maximum(se + np.append(0, np.quantile(se, shares[1:]))[:, None], 1e-100)
    edges = np.unique(np.quantile(se, np.linspace(0, 1, 101)))
    bins = np.maximum(np.searchsorted(edges, se), 1)
    inside = (t[:, bins == each] for each in np.unique(bins))
    spreads = np.array([np.median(np.abs(x - np.median(x, axis=1)[:, None]), axis=1) for x in inside])
    variation = spreads.std(axis=0) / np.maximum(spreads.mean(axis=0), 1e-100)
    return float(np.quantile(se[se > 0], shares[variation.argmin()]))


def gsa(
    study: Study, genes: pd.Index, membership: sparse.csr_array, permutations: int, seed: int
) -> tuple[Floats, Floats]:
    """Each set's score, and its [UP or DOWN, set] permutation p-values, which are never 0."""
    maxmean = prepare_maxmean(study, genes, membership)
    observed = maxmean.scores(study.group[None])
    seeds = spawn_seeds(seed, permutations)
    batches = [seeds[at : at + PERMUTATIONS_AT_ONCE] for at in range(0, permutations, PERMUTATIONS_AT_ONCE)]
    counts = map_items(
        _as_extreme, (maxmean, observed), batches, stage=f"Permuting {study.name}", portable=True
    )
    return observed[:, 0], np.where(np.isnan(observed.T), np.nan, (1 + sum(counts)) / (1 + permutations))


def gsa_fisher(
    studies: Sequence[Study],
    genes: pd.Index,
    sets: GeneSets,
    *,
    permutations: int,
    seed: int,
    sizes: tuple[int, int] = (15, 500),
    fdr: float = 0.05,
    min_measured: int = 1,
) -> pd.DataFrame:
    """One row a set, best first. `sizes` bounds the genes that a set lists, matched or not."""
    listed = np.asarray(sets.listed)
    sized = np.flatnonzero((sizes[0] <= listed) & (listed <= sizes[1]))
    if not len(sized):
        cause = (
            f"No gene set lists {sizes[0]} to {sizes[1]} genes; they list {listed.min()} to {listed.max()}."
        )
        raise InputError(Note(cause, "Change --min-set-size or --max-set-size.", field="min_set_size"))
    every = (np.ones(len(sets.members)), sets.members, sets.offsets)
    membership = sparse.csr_array(every, (len(listed), len(genes)))[sized]
    seeds = spawn_seeds(seed, len(studies))
    results = [
        gsa(study, genes, membership, permutations, own) for study, own in zip(studies, seeds, strict=True)
    ]
    scores, p = (np.stack(part, axis=-1) for part in zip(*results, strict=True))
    columns = {"size": np.diff(sets.offsets)[sized], "listed": listed[sized], **sign_counts(scores)}
    for place, study in enumerate(studies):
        columns[f"score_in_{study.name}"] = scores[:, place]
        columns[f"p_up_in_{study.name}"], columns[f"p_down_in_{study.name}"] = p[:, :, place]
    kept = columns["measured_in"] >= min_measured
    columns = {name: column[kept] for name, column in columns.items()}
    return sided_table(
        pd.Index(sets.names, name="set")[sized[kept]], fisher_rule, np.log(p[:, kept]), columns, fdr
    )


def _gene_terms(
    residuals: Floats, squares: Floats, df: int, unit: Floats, length: Floats
) -> tuple[Floats, ...]:
    """genes x labellings: the effect and its standard error, each times the labelling's length; and that."""
    part = residuals @ unit.T
    left = squares - part * part
    return part, np.sqrt(np.where(left > ROUNDING * squares, left, 0) / df), length.T


def _as_extreme(shared: tuple[Maxmean, Floats], seeds: list[int]) -> Ints:
    maxmean, observed = shared
    excess = maxmean.scores(shuffled(maxmean.group, maxmean.null, seeds)) - observed
    return np.array([(excess >= -TIED).sum(axis=1), (excess <= TIED).sum(axis=1)])
