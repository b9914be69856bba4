"""What `concord` says: its answer, its warnings and its methods paragraph."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samesign.concordance.calling import LEAST_SCORE
from samesign.concordance.evidence import Evidence
from samesign.concordance.fit import LEAST_CHANGE, Fit
from samesign.concordance.selection import studies_required
from samesign.genesets.scoring import stored_set_scores
from samesign.jobs.prepare import Prepared
from samesign.options.concord import ConcordOptions
from samesign.runtime.arrays import Bools
from samesign.runtime.notes import Note, counted, listed

ASSUMPTIONS = {
    "general": "there are genes enough to estimate every pattern's frequency",
    "exchangeable": "every discordant pattern is equally common",
    "multiset": "a pattern's frequency depends only on how many studies are down, silent and up",
    "autoregressive": "a pattern's frequency depends only on its changes between neighbours in the sheet",
}


def where(required: int, studies: int) -> str:
    if required < studies:
        return f"in at least {required} of {studies} studies"
    return "in both studies" if studies == 2 else f"in all {studies} studies"


def answer(
    calls: pd.Series, apart: Bools | pd.Series, sets: pd.DataFrame | None, where: str, fdr: float
) -> str:
    """`calls` are the genes', and `apart` marks those that fewer studies measured than are required."""
    genes, more = _tally(calls[~apart], "gene"), int((calls[apart] != "none").sum())
    pathways = None if sets is None else _tally(sets["call"], "gene set")
    opening = f"At {100 * fdr:g}% FDR,"
    if not more:
        return f"{opening} {_move(genes, pathways)} the same way {where}."
    others = f"and {more:,} more"
    if genes == "no gene":
        others = f"but {more:,} {'does' if more == 1 else 'do'}"
    words = (
        f"{opening} {_move(genes)} the same way {where}, {others} in every study that measured "
        f"{'it' if more == 1 else 'them'}."
    )
    return f"{words} Of the pathways, {_move(pathways)} the same way {where}." if pathways else words


def _tally(calls: pd.Series, noun: str) -> str:
    up, down, mixed = (int((calls == call).sum()) for call in ("up", "down", "mixed"))
    if not up + down + mixed:
        return f"no {noun}"
    both = f", {mixed:,} mixed" if mixed else ""
    return f"{counted(up + down + mixed, noun)} ({up:,} up, {down:,} down{both})"


def _move(subject: str, other: str | None = None) -> str:
    if other:
        return f"{subject} and {other} move"
    return f"{subject} moves" if subject.startswith(("no ", "1 ")) else f"{subject} move"


def meaning(evidence: Evidence, options: ConcordOptions) -> str:
    """The sentences that follow the answer, each after a space: what counts, and by which route."""
    words, default = "", options.model[0] == "tiered"
    if default:
        words += f" A gene moves if it shows {_change(evidence)}."
    if options.min_effect:
        words += f" Only genes with a pooled {evidence.effect_unit} of at least {options.min_effect:g} count."
    if default and options.z and any(origin.samples for origin in evidence.origins):
        words += " Z-scores carry no co-expression, so the result differs from that of the study sheet."
    return words


def _change(evidence: Evidence) -> str:
    unknown = [study.origin.study for study in evidence.studies if np.isnan(study.z_for_one_sd)]
    if len(unknown) == len(evidence.studies):
        return "any true change, since the sample sizes are unknown"
    words = f"a true change of over {LEAST_CHANGE:g} SD"
    if unknown:
        words += f", or any true change in {listed(unknown)}, whose sample sizes are unknown"
    return words


def count_lines(counts: pd.DataFrame, options: ConcordOptions) -> list[str]:
    """The calls for every number of studies: a table, or for many studies a paragraph."""
    filtered = f" with an effect of at least {options.min_effect:g}" if options.min_effect else ""
    heading = f"Genes called{filtered}, by the number of studies required:"
    more = counts["up_where_measured"] + counts["down_where_measured"]
    if len(counts) > 12:
        totals = counts["up"] + counts["down"]
        return [f"{heading} " + ", ".join(f"{r}: {total:,}" for r, total in totals.items())]
    lines = ["  studies       up     down"]
    lines += [f"  {r:>7}  {up:>7,}  {down:>7,}" for r, up, down in counts[["up", "down"]].itertuples()]
    if more.any():
        cells = ["more, where measured", *(f"{number:,}" for number in more)]
        lines = [f"{line}  {cell:>20}" for line, cell in zip(lines, cells, strict=True)]
    return [heading, *lines]


def other_signs(genes: pd.DataFrame) -> list[str]:
    """Say how many calls have a study whose observed sign is the other one."""
    z = genes.filter(regex="^z_in_")
    against = (genes["call"] == "up") & (z < 0).any(axis=1) | (genes["call"] == "down") & (z > 0).any(axis=1)
    total = int(genes["call"].isin(("up", "down")).sum())
    words = (
        f"For {against.sum():,} of the {total:,} genes called up or down, some study's observed sign is the "
        "other one."
    )
    return [words] if total > 1 else []


def sets_not_in_each(sets: pd.DataFrame | None, fdr: float) -> list[str]:
    """Say how many enriched sets failed the test within each study."""
    if sets is None:
        return []
    number = int((stored_set_scores(sets).enriched(fdr).any(axis=0) & (sets["call"] == "none")).sum())
    words = f"Enriched, but not shown to move in each study required: {counted(number, 'more gene set')}."
    return [words] if number else []


def nearest_misses(genes: pd.DataFrame) -> list[str]:
    """Where little is called, the best genes that were not."""
    misses = genes[genes["call"] == "none"]
    best = misses.head(5)[["score_up", "score_down"]]
    if len(genes) - len(misses) >= max(20, len(genes) / 100) or not (best.to_numpy() > 0.005).any():
        return []
    named = (
        f"{gene} ({'up' if up > down else 'down'}, {max(up, down):.2f})"
        for gene, up, down in best.itertuples()
    )
    return [f"The shared signal is weak. The nearest misses, with their scores: {listed(named)}."]


def assumption_notes(model: str) -> list[Note]:
    if model not in ASSUMPTIONS:
        return []
    cause = (
        f"The {model} model's FDR assumes that {ASSUMPTIONS[model]}, and that a gene's strength in one study "
        "says nothing of another. Where that fails, it calls genes that only some studies support, and far "
        "more calls are false than it states."
    )
    return [Note(cause, "For an FDR to rely on, use the default model.", "warning", field="model")]


def model_notes(prepared: Prepared, fits: Sequence[Fit]) -> list[Note]:
    notes = []
    studies = prepared.z.columns
    if not prepared.counted.all():
        cause = (
            f"Only {prepared.counted.sum()} of the {len(studies)} studies count towards a call: not "
            f"{listed(studies[~prepared.counted])}. So no gene can be called in more."
        )
        notes.append(Note(cause, "--min-studies sets how many a call needs.", "warning", field="min_studies"))
    for fit in fits:
        notes += assumption_notes(fit.model)
        if not fit.converged:
            cause = f"The {fit.model} model was still improving slightly when its fit stopped."
            notes.append(Note(cause, "Genes near the threshold may change with --seed.", "warning"))
        for study, floored in zip(
            studies[prepared.counted], fit.parameters.get("at_floor", ()), strict=False
        ):
            if floored:
                cause = "Its signal is far weaker than the others', so it confirms only the strongest genes."
                notes.append(Note(cause, level="info", study=study))
    if prepared.evidence.has_effects and not prepared.evidence.on_one_scale:
        cause = "Not every study is on a log scale, so the effects in genes.tsv are standardised (Hedges' g)."
        notes.append(Note(cause, level="info", field="scale"))
    return notes


def methods(prepared: Prepared, fit: Fit, options: ConcordOptions, where: str) -> list[str]:
    evidence, model, measured = prepared.evidence, options.model[0], prepared.z.count(axis=1)
    named = f"the {model} mixture model of Lai et al. (2017)"
    if model == "tiered":
        named = (
            "an empirical Bayes mixture model that extends that of Lai et al. (2017). A gene was taken to "
            f"move in a study if it had {_change(evidence)}"
        )
    sentences = [
        f"The {len(prepared.z):,} genes measured in at least {measured.min()} studies "
        f"were scored for moving the same way {where} under {named}."
    ]
    if axes := fit.parameters.get("axes"):
        sentences.append(
            "The chance imbalance between each study's groups was estimated along "
            f"{counted(axes, 'axis', 'axes')} of co-expression in the samples' residuals, and allowed for."
        )
    sentences.append(
        f"The highest-scoring genes were called, up to a false discovery rate of {100 * options.fdr:g}% in "
        f"each direction; no score under {LEAST_SCORE:g} was eligible."
    )
    required = studies_required(options.min_studies, prepared.z.shape[1], "min_studies")
    if fewer := int((measured < required).sum()):
        sentences.append(
            f"Genes that fewer than {required} studies measured ({fewer:,}) were scored for moving the same "
            "way in all that did, and called in separate lists at the same rate."
        )
    if evidence.shared_controls:
        sentences.append(
            "The model allowed for the correlation of comparisons that share controls (Dunnett 1955)."
        )
    if not prepared.counted.all():
        aside = listed(prepared.z.columns[~prepared.counted])
        sentences.append(f"For lack of signal or a reversed sign, {aside} did not count towards a call.")
    if evidence.has_effects:
        least = f", and had to be at least {options.min_effect:g} for a call" if options.min_effect else ""
        pooled = "pooled by random effects (DerSimonian and Laird 1986)"
        sentences.append(f"Each gene's {evidence.effect_unit} was {pooled}{least}.")
    if prepared.sets is not None:
        source = f" from {options.gene_sets.name}" if isinstance(options.gene_sets, Path) else ""
        sentences.append(
            f"Of {counted(len(prepared.sets.names), 'gene set')}{source}, those with at least "
            f"{options.min_set_size} scored members were called when both the FDR of their exact concordant "
            "enrichment score and their competitive p-value, adjusted as by Benjamini and Hochberg "
            f"(1995), were within that rate, and they also moved that way {where}. To move in a study, a set "
            "had to lean that way as a whole, and its members, weighted by their movement in the other "
            "studies, had to pass a test that allows for their correlation. Those tests were joined as a "
            "partial conjunction (Benjamini and Heller 2008), and adjusted likewise over the enriched sets."
        )
    return sentences


def fitted(fit: Fit, studies: pd.Index) -> dict[str, Any]:
    summary = {"log_likelihood": float(fit.log_likelihood), "passes": fit.passes, "converged": fit.converged}
    return {"studies": list(studies), **summary, **fit.parameters}
