"""Scores and calls refitted on resampled subjects (Lai et al. 2017, section 3.1.4)."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from samesign.concordance.calling import called
from samesign.concordance.comparison import pearson, ranks
from samesign.concordance.evidence import Evidence
from samesign.concordance.fit import Fit
from samesign.diagnostics.influence import Fitting
from samesign.differential.score import score_study
from samesign.genesets.by_study import p_in_each, sets_by_study
from samesign.genesets.scoring import score_sets
from samesign.runtime.arrays import Bools, Floats, Ints
from samesign.runtime.notes import InputError, Note, raise_errors
from samesign.runtime.parallel import map_items, spawn_seeds
from samesign.studies.gene_sets import GeneSets
from samesign.studies.study import Study

QUANTILES = (0.025, 0.25, 0.5, 0.75, 0.975)
SIDES = ("up", "down")


class Outcome(NamedTuple):
    """Of one fit, for genes or for sets. Both arrays are [UP or DOWN, item]."""

    scores: Floats
    calls: Bools


@dataclass(frozen=True, eq=False)
class Analysis:
    """The analysis to repeat."""

    evidence: Evidence
    z: pd.DataFrame
    counted: Bools
    fitting: Fitting
    test: str
    min_studies: int
    fdr: float
    sets: GeneSets | None
    min_set_size: int

    def outcomes(self, fit: Fit, evidence: Evidence, z: pd.DataFrame) -> dict[str, Outcome]:
        """Of a fit to `z`, which is taken from this evidence."""
        scores = fit.scores[:, self.min_studies - 1]
        apart = z.count(axis=1).to_numpy() < self.min_studies
        found = {"genes": Outcome(scores, called(scores, self.fdr, apart=apart))}
        if self.sets is not None:
            by_study = sets_by_study(evidence, z, self.counted, self.sets)
            scored = score_sets(
                scores, self.sets, self.min_set_size, p_in_each(by_study, self.counted, self.min_studies)
            )
            found["sets"] = Outcome(scored.score, scored.calls(self.fdr))
        return found


@dataclass(frozen=True, eq=False)
class Stability:
    full: dict[str, Outcome]  # on all the samples
    shares: dict[str, Floats]  # [UP or DOWN, item]: the share of replicates that call it
    replicates: pd.DataFrame  # one row a replicate, kind and direction: calls, and correlations with `full`

    def quantiles(self) -> pd.DataFrame:
        by_kind = self.replicates.groupby(["scores", "direction"], sort=False)[["pearson", "spearman"]]
        table = by_kind.quantile(QUANTILES).rename_axis(columns="correlation").stack().unstack(2, sort=False)
        return table.rename(columns=lambda share: f"q{100 * share:g}").reset_index()


@dataclass(frozen=True, eq=False)
class _Shared:
    analysis: Analysis
    size: int | None
    studies: dict[int, Study]  # by column
    fit: Fit
    full: dict[str, Outcome]
    full_ranks: dict[str, list[Floats]]


def resample(analysis: Analysis, *, size: int | None, replicates: int, seed: int) -> Stability:
    """Keep `size` subjects of each group, or with None leave one subject out of each study.

    Published tables have no samples, and stay as they are.
    """
    collection = analysis.evidence.collection
    studies = {
        column: study
        for column, study in enumerate(collection.studies if collection else ())
        if isinstance(study, Study) and analysis.counted[column]
    }
    if not studies:
        raise InputError(Note("No study has samples to resample.", "Give expression matrices.", field="data"))
    raise_errors(note for study in studies.values() for note in _too_small(study, size))
    fit = analysis.fitting.informed_by(analysis.evidence.studies, analysis.z.index).among(
        analysis.z.to_numpy(), analysis.counted
    )
    full = analysis.outcomes(fit, analysis.evidence, analysis.z)
    full_ranks = {kind: [ranks(side) for side in each.scores] for kind, each in full.items()}
    shared = _Shared(analysis, size, studies, fit, full, full_ranks)
    done = map_items(_replicate, shared, spawn_seeds(seed, replicates), stage="Resampling", portable=True)
    shares = {kind: sum(calls[kind].astype(float) for calls, _ in done) / replicates for kind in full}
    rows = [(number, *row) for number, (_, rows) in enumerate(done, 1) for row in rows]
    columns = ["replicate", "scores", "direction", "called", "pearson", "spearman"]
    return Stability(full, shares, pd.DataFrame(rows, columns=columns))  # type: ignore[arg-type]


def _too_small(study: Study, size: int | None) -> list[Note]:
    sizes = np.bincount(study.group, minlength=len(study.groups))
    if sizes.min() >= (size or 3):
        return []
    cause = f"Its group {study.groups[sizes.argmin()]!r} has only {sizes.min()} samples."
    remedy = (
        f"Give --size {sizes.min()} or less." if size else "Leaving one out takes 3; drop it with --without."
    )
    return [Note(cause, remedy, study=study.name, field="size" if size else "without")]


def kept_samples(study: Study, size: int | None, seed: int) -> Ints:
    """The columns of one replicate. A pair goes or stays as one subject."""
    subject = np.arange(len(study.group)) if study.pair is None else study.pair
    if size is None:
        return np.flatnonzero(subject != np.random.default_rng(seed).choice(subject))
    kept = []
    for group in range(
        len(study.groups)
    ):  # each group draws alike, so pairs and shared controls stay together
        columns = np.flatnonzero(study.group == group)
        columns = columns[np.argsort(subject[columns] if study.pair is not None else study.samples[columns])]
        stream = [seed, 0 if study.pair is not None else group]
        kept.append(np.random.default_rng(stream).choice(columns, size, replace=False))
    return np.sort(np.concatenate(kept))


def _replicate(shared: _Shared, seed: int) -> tuple[dict[str, Bools], list[tuple[object, ...]]]:
    analysis = shared.analysis
    studies = list(analysis.evidence.studies)
    seeds = spawn_seeds(seed, len(studies))
    blocks = analysis.evidence.shared_controls
    for block in blocks:
        for column in block.studies:
            seeds[column] = seeds[block.studies[0]]
    uses_residuals = analysis.fitting.model == "tiered" or analysis.sets is not None
    for column, study in shared.studies.items():
        kept = study.take(kept_samples(study, shared.size, seeds[column]))
        studies[column] = score_study(kept, analysis.test, residuals=uses_residuals)
    evidence = Evidence(tuple(studies), blocks)
    genes = analysis.z.index  # `evidence.z` would sort their names again, which takes longer than a refit
    columns = [np.append(each.z, np.nan)[each.genes.get_indexer(genes)] for each in studies]
    z = pd.DataFrame(np.column_stack(columns), genes, analysis.z.columns)
    fitting = analysis.fitting.informed_by(studies, genes)
    if shared.size:  # groups of one size share half of their variance
        halved = [block._replace(loadings=(0.5**0.5,) * len(block.studies)) for block in blocks]
        fitting = replace(fitting, shared_controls=halved)
    outcomes = analysis.outcomes(fitting.among(z.to_numpy(), analysis.counted, warm=shared.fit), evidence, z)
    rows: list[tuple[object, ...]] = []
    for kind, (scores_now, calls) in outcomes.items():
        for side, word in enumerate(SIDES):
            linear = pearson(scores_now[side], shared.full[kind].scores[side])
            by_rank = pearson(ranks(scores_now[side]), shared.full_ranks[kind][side])
            rows.append((kind, word, int(calls[side].sum()), linear, by_rank))
    return {kind: outcome.calls for kind, outcome in outcomes.items()}, rows
