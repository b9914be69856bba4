"""`samesign concord`: the genes and gene sets that move the same way in every study."""

from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samesign.concordance.calling import fdr_of_the_rest
from samesign.concordance.comparison import model_table
from samesign.concordance.fit import Fit
from samesign.concordance.genes import GeneScores, effect_columns
from samesign.concordance.selection import studies_required
from samesign.diagnostics.influence import Fitting, scores_without_each
from samesign.figures import concordance as drawings
from samesign.figures.agreement import agreement_figure
from samesign.figures.data import Figure
from samesign.genesets.by_study import p_in_each, sets_by_study
from samesign.jobs import concord_text as text
from samesign.jobs.describe import contrast_lines, direction, evidence_files, evidence_tables, testing_methods
from samesign.jobs.job import job
from samesign.jobs.prepare import Prepared, prepare
from samesign.jobs.verdicts import advice, group_lines, verdict_line
from samesign.options.concord import ConcordOptions
from samesign.runs.record import SCORES
from samesign.runs.result import Result
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import InputError, Note, listed
from samesign.studies.gene_sets import GeneSets


@dataclass(frozen=True, eq=False)
class Analysis:
    """All that is slow to compute, and that no threshold changes."""

    prepared: Prepared
    fits: tuple[Fit, ...]  # the first makes the calls
    genes: GeneScores
    without_each: Floats  # [study, UP or DOWN, gene]
    by_study: pd.DataFrame | None  # each set's result in each study
    evidence_tables: dict[str, pd.DataFrame]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Concordance(Result):
    options: ConcordOptions
    analysis: Analysis

    def at(
        self,
        *,
        fdr: float | None = None,
        min_studies: int | str | None = None,
        min_effect: float | None = None,
        highlight: str | None = None,
    ) -> "Concordance":
        """The same fit, called at other thresholds."""
        given: Any = {
            "fdr": fdr,
            "min_studies": min_studies,
            "min_effect": min_effect,
            "highlight": highlight,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        return replace(present(self.analysis, replace(self.options, **changes)), started=self.started)


@job(ConcordOptions)
def concord(options: ConcordOptions) -> Concordance:
    return present(analyse(options), options)


def analyse(options: ConcordOptions) -> Analysis:
    prepared = prepare(options, options.model[0])
    evidence, counted, z = prepared.evidence, prepared.counted, prepared.z.to_numpy()
    ways = [
        Fitting(model, options.seed, evidence.shared_controls, options.estimate_null_width).informed_by(
            evidence.studies, prepared.z.index
        )
        for model in options.model
    ]
    fits = tuple(way.among(z, counted) for way in ways)
    return Analysis(
        prepared,
        fits,
        GeneScores(prepared.z, fits[0].scores, effect_columns(evidence, prepared.z.index, counted)),
        scores_without_each(ways[0], z, counted, fits[0]),
        None if prepared.sets is None else sets_by_study(evidence, prepared.z, counted, prepared.sets),
        evidence_tables(evidence),
    )


def present(analysis: Analysis, options: ConcordOptions) -> Concordance:
    prepared, fits = analysis.prepared, analysis.fits
    evidence, z = prepared.evidence, prepared.z
    if options.min_effect and not evidence.has_effects:
        cause = "Z-scores alone give no effect to filter on."
        raise InputError(Note(cause, "Start from the study sheet, or drop --min-effect.", field="min_effect"))
    required = studies_required(options.min_studies, z.shape[1], "min_studies")
    where, up_is = text.where(required, z.shape[1]), direction(evidence.origins)
    scores = {fit.model: fit.scores[:, required - 1] for fit in fits}

    apart = analysis.genes.partly_measured(required)
    genes = analysis.genes.table(options.fdr, required, options.min_effect)
    counts = analysis.genes.counts(options.fdr, options.min_effect)
    verdicts = prepared.agreement.table.copy()
    without = analysis.genes.called_without(analysis.without_each, options.fdr)
    verdicts.insert(verdicts.shape[1] - 1, "called_without", without)
    tables = {"genes": genes, "calls": counts, "agreement": verdicts}
    figures = [
        drawings.top_genes(z, genes, up_is),
        drawings.call_scatters(z, prepared.agreement.between, genes["call"], up_is),
        drawings.fdr_curves(
            {m: fdr_of_the_rest(s, apart) for m, s in scores.items()}, options.fdr, "genes", where
        ),
        agreement_figure(replace(prepared.agreement, table=verdicts)),
    ]
    set_scores: dict[str, Floats] = {}
    if prepared.sets is not None and analysis.by_study is not None:
        tables["gene_sets"], set_scores, drawn = _gene_sets(
            prepared, prepared.sets, analysis.by_study, scores, options, required
        )
        figures += drawn
    tables["models"] = model_table(fits, set_scores, required, options.fdr, apart)

    unfiltered = analysis.genes.table(options.fdr, required) if options.min_effect else genes
    in_all = int(analysis.genes.counts(options.fdr).iloc[0][["up", "down"]].sum())
    strict = required == z.shape[1] or not counts.loc[required].any()
    blame = (
        advice(
            replace(prepared.agreement, table=verdicts),
            in_all,
            options,
            elsewhere=(genes["call"] != "none").any(),
        )
        if strict
        else []
    )
    details = [
        *contrast_lines(evidence.origins),
        verdict_line(verdicts),
        *group_lines(prepared.agreement),
        *text.count_lines(counts, options),
        *text.other_signs(genes),
        *text.sets_not_in_each(tables.get("gene_sets"), options.fdr),
        *(blame or text.nearest_misses(unfiltered)),
    ]
    return Concordance(
        options=options,
        analysis=analysis,
        answer=text.answer(
            genes["call"], genes["measured_in"] < required, tables.get("gene_sets"), where, options.fdr
        )
        + text.meaning(evidence, options),
        details=tuple(details),
        tables=tables | analysis.evidence_tables,
        files=evidence_files(evidence) | {SCORES: partial(_write_scores, analysis.genes, genes.index)},
        figures=tuple(figures),
        notes=(*prepared.notes, *text.model_notes(prepared, fits)),
        methods=(*testing_methods(evidence.origins), *text.methods(prepared, fits[0], options, where)),
        origins=evidence.origins,
        inputs=prepared.inputs,
        fitted={fit.model: text.fitted(fit, z.columns[prepared.counted]) for fit in fits},
    )


def _write_scores(genes: GeneScores, order: pd.Index, path: Path) -> None:
    np.save(path, genes.scores[:, :, genes.z.index.get_indexer(order)])


def _gene_sets(
    prepared: Prepared,
    sets: GeneSets,
    by_study: pd.DataFrame,
    scores: dict[str, Floats],
    options: ConcordOptions,
    required: int,
) -> tuple[pd.DataFrame, dict[str, Floats], list[Figure]]:
    """The table of sets under the first model, every model's set scores, and the figures."""
    from samesign.genesets.scoring import score_sets, set_table

    z, first = prepared.z, options.model[0]
    where, in_each = text.where(required, z.shape[1]), p_in_each(by_study, prepared.counted, required)
    scored = {model: score_sets(each, sets, options.min_set_size, in_each) for model, each in scores.items()}
    table = set_table(scored[first], sets, scores[first], z, by_study, options.fdr)
    name = options.highlight or table.index[0]
    if name not in table.index or not table.loc[name, "size"]:
        near = get_close_matches(name.upper(), table.index[table["size"] > 0], cutoff=0.3) or table.index[:3]
        cause = f"No gene set named {name!r} has members among the scored genes."
        raise InputError(Note(cause, f"Try {listed(near)}.", field="highlight"))
    place = list(sets.names).index(name)
    members = z.index[sets.members[sets.offsets[place] : sets.offsets[place + 1]]]
    figures = [
        drawings.fdr_curves({model: each.fdr for model, each in scored.items()}, options.fdr, "sets", where),
        drawings.set_scatters(z, prepared.agreement.between, name, members),
        drawings.set_members(z, name, members, direction(prepared.evidence.origins)),
    ]
    return table, {model: each.score for model, each in scored.items()}, figures
