"""`samesign stability`: how much the findings lean on particular samples."""

import numpy as np
import pandas as pd

from samesign.concordance.calling import call_names
from samesign.concordance.selection import studies_required
from samesign.diagnostics.influence import Fitting
from samesign.diagnostics.stability import Analysis, Stability, resample
from samesign.figures.stability import stability_figure
from samesign.jobs.concord_text import assumption_notes, where
from samesign.jobs.describe import contrast_lines, study_summary, testing_methods
from samesign.jobs.job import job
from samesign.jobs.prepare import prepare
from samesign.options.concord import StabilityOptions
from samesign.runs.result import Result
from samesign.runtime.notes import InputError, Note, counted, listed

STEADY = 0.9


@job(StabilityOptions)
def stability(options: StabilityOptions) -> Result:
    prepared = prepare(options, options.model)
    evidence, z = prepared.evidence, prepared.z
    required = studies_required(options.min_studies, z.shape[1], "min_studies")
    if max(required, 2) > prepared.counted.sum():
        aside = listed(z.columns[~prepared.counted])
        cause = (
            f"For lack of signal or a reversed sign, {aside} cannot count, so there are no calls to resample."
        )
        remedy = "`samesign concord` says more. Leave such studies out with --without."
        raise InputError(Note(cause, remedy, field="without"))
    fitting = Fitting(options.model, options.seed, evidence.shared_controls)
    analysis = Analysis(
        evidence,
        z,
        prepared.counted,
        fitting,
        options.test,
        required,
        options.fdr,
        prepared.sets,
        options.min_set_size,
    )
    size = options.size if options.scheme == "subsample" else None
    found = resample(analysis, size=size, replicates=options.replicates, seed=options.seed)

    genes, quantiles = _shares(found, "genes", z.index), found.quantiles()
    tables = {"stability": quantiles, "gene_stability": genes}
    if prepared.sets is not None:
        tables["set_stability"] = _shares(found, "sets", pd.Index(prepared.sets.names, name="set"))
    tables |= {"replicates": found.replicates, "study_summary": study_summary(evidence)}

    scheme = f"keeping {size} subjects of each group" if size else "leaving one subject out of each study"
    fixed = [origin.study for origin in evidence.origins if not origin.samples]
    notes = [
        Note("It has no samples, so it is the same in every replicate.", level="info", study=s) for s in fixed
    ]
    if size is None and options.size != StabilityOptions.size:
        notes.append(
            Note("--size was not used.", "It goes with --scheme subsample.", "warning", field="size")
        )
    calls = genes[genes["call"] != "none"]
    typical = found.replicates.query("scores == 'genes'")["spearman"].median()
    kept = (
        f"{(calls['share_called'] >= STEADY).sum():,} of {counted(len(calls), 'called gene')} stay "
        f"called in at least {STEADY:.0%} of them"
    )
    method = (
        f"Genes were scored for moving the same way {where(required, z.shape[1])} under the "
        f"{options.model} model, and the analysis was repeated {options.replicates:,} times, {scheme} "
        "(Lai et al. 2017)."
    )
    answer = (
        f"In {options.replicates:,} replicates {scheme}, gene scores keep a median Spearman correlation of "
        f"{typical:.2f}{f', and {kept}' * (len(calls) > 0)}."
    )
    return Result(
        options=options,
        answer=answer,
        details=(*contrast_lines(evidence.origins), *quantiles.round(3).to_string(index=False).splitlines()),
        tables=tables,
        figures=(stability_figure(quantiles, genes, scheme),),
        notes=(*prepared.notes, *notes, *assumption_notes(options.model)),
        methods=(*testing_methods(evidence.origins), method),
        origins=evidence.origins,
        inputs=prepared.inputs,
    )


def _shares(found: Stability, kind: str, names: pd.Index) -> pd.DataFrame:
    """Each gene's or set's call with all the samples, and how often the replicates call it."""
    (scores, calls), shares = found.full[kind], found.shares[kind]
    table = pd.DataFrame({"call": call_names(calls), "share_called": shares.max(axis=0)}, names)
    table["share_up"], table["share_down"] = shares
    table["score_up"], table["score_down"] = scores
    return table.iloc[np.lexsort((-scores.max(axis=0), -shares.max(axis=0)))]
