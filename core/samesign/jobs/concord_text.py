"""What `concord` says: its answer, its warnings and its methods paragraph."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from samesign.concordance.fit import Fit
from samesign.jobs.prepare import Prepared
from samesign.options.concord import ConcordOptions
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


def answer(genes: pd.DataFrame, sets: pd.DataFrame | None, where: str, fdr: float) -> str:
    def tally(table: pd.DataFrame, noun: str) -> str:
        up, down, mixed = (int((table["call"] == call).sum()) for call in ("up", "down", "mixed"))
        if not up + down + mixed:
            return f"no {noun}"
        both = f", {mixed:,} mixed" if mixed else ""
        return f"{counted(up + down + mixed, noun)} ({up:,} up, {down:,} down{both})"

    found = " and ".join([tally(genes, "gene"), *([] if sets is None else [tally(sets, "gene set")])])
    single = sets is None and found.startswith(("no ", "1 "))
    return f"At {100 * fdr:g}% FDR, {found} move{'s' * single} the same way {where}."


def count_lines(counts: pd.DataFrame, options: ConcordOptions) -> list[str]:
    """The calls for every number of studies: a table, or for many studies a paragraph."""
    filtered = f" with an effect of at least {options.min_effect:g}" * (options.min_effect > 0)
    heading = f"Genes called{filtered}, by the number of studies required:"
    if len(counts) > 12:
        return [f"{heading} " + ", ".join(f"{r}: {total:,}" for r, total in counts.sum(axis=1).items())]
    rows = (f"  {r:>7}  {up:>7,}  {down:>7,}" for r, up, down in counts.itertuples())
    return [heading, "  studies       up     down", *rows]


def unmeasured(genes: pd.DataFrame, required: int) -> list[str]:
    """Say how many calls rest on what the model expects of a study that lacks the gene."""
    inferred = int(((genes["call"] != "none") & (genes["measured_in"] < required)).sum())
    words = (
        f"For {inferred:,} of the genes called, fewer than {required} studies have data, and the rest "
        f"is inferred from genes like them. --min-measured {required} leaves those out."
    )
    return [words] if inferred else []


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
            f"{listed(studies[~prepared.counted])}. So none can be called in more."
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
                cause = "Its power is at the model's floor, so it can confirm only the strongest genes."
                notes.append(Note(cause, level="info", study=study))
    if prepared.evidence.has_effects and not prepared.evidence.on_one_scale:
        cause = "Not every study is on a log scale, so the effects in genes.tsv are standardised (Hedges' g)."
        notes.append(Note(cause, level="info", field="scale"))
    return notes


def methods(prepared: Prepared, options: ConcordOptions, where: str) -> list[str]:
    evidence, model = prepared.evidence, options.model[0]
    named = f"the {model} mixture model of Lai et al. (2017)"
    if model == "tiered":
        named = (
            "a mixture model that extends that of Lai et al. (2017) by a strength that each gene keeps "
            "in all studies"
        )
    sentences = [
        f"The {len(prepared.z):,} genes measured in at least {prepared.z.count(axis=1).min()} studies "
        f"were scored for moving the same way {where} under {named}.",
        "Genes with a score of at least 0.5 were called at a false discovery rate of "
        f"{100 * options.fdr:g}% in each direction.",
    ]
    if evidence.shared_controls:
        sentences.append(
            "The model allowed for the correlation of comparisons that share controls (Dunnett 1955)."
        )
    if not prepared.counted.all():
        aside = listed(prepared.z.columns[~prepared.counted])
        sentences.append(f"For lack of signal or a reversed sign, {aside} did not count towards a call.")
    if evidence.has_effects:
        least = f", and a call needed at least {options.min_effect:g}" * (options.min_effect > 0)
        pooled = "pooled by random effects (DerSimonian and Laird 1986)"
        sentences.append(f"Each gene's {evidence.effect_unit} was {pooled}{least}.")
    if prepared.sets is not None:
        source = f" from {options.gene_sets.name}" if isinstance(options.gene_sets, Path) else ""
        sentences.append(
            f"Of {counted(len(prepared.sets.names), 'gene set')}{source}, those with at least "
            f"{options.min_set_size} scored members were called when both the FDR of their exact concordant "
            "enrichment score and their competitive p-value, adjusted as by Benjamini and Hochberg "
            "(1995), were within that rate."
        )
    return sentences


def fitted(fit: Fit, studies: pd.Index) -> dict[str, Any]:
    summary = {"log_likelihood": float(fit.log_likelihood), "passes": fit.passes, "converged": fit.converged}
    return {"studies": list(studies), **summary, **fit.parameters}
