"""`samesign check`: every problem at once, and a look at each study."""

from dataclasses import asdict

import pandas as pd

from samesign.concordance.selection import scored_genes
from samesign.diagnostics.agreement import SET_ASIDE, judge
from samesign.diagnostics.samples import sample_map
from samesign.figures.agreement import agreement_figure
from samesign.figures.data import Figure
from samesign.figures.studies import gene_overlap, p_value_histograms, sample_maps
from samesign.jobs.describe import contrast_lines, study_summary, testing_methods
from samesign.jobs.gather import gather_with_errors
from samesign.jobs.job import job
from samesign.jobs.verdicts import group_lines, verdict_notes
from samesign.options.concord import CheckOptions
from samesign.runs.result import Result
from samesign.runtime.notes import InputError, by_severity, counted, listed
from samesign.runtime.parallel import map_items

PROBLEM_COLUMNS = ["level", "study", "field", "file", "place", "cause", "remedy"]


@job(CheckOptions)
def check(options: CheckOptions) -> Result:
    """Errors are returned as notes, beside all that could be learnt from the studies that have none."""
    evidence = gather_with_errors(options, residuals=True)
    notes = list(evidence.notes)
    tables = {"study_summary": study_summary(evidence)}
    details = contrast_lines(evidence.origins)
    maps = map_items(sample_map, None, evidence.with_samples, stage="Mapping the samples")
    figures: list[Figure] = [sample_maps(maps)] if maps else []
    figures.append(p_value_histograms(evidence))
    if len(evidence.studies) > 1:
        figures.append(gene_overlap(evidence.z))
        try:
            scored = scored_genes(evidence.z, "most")[0]
        except InputError as error:
            notes += error.notes
        else:
            agreement = judge(evidence, scored)
            tables["agreement"] = agreement.table
            figures.append(agreement_figure(agreement))
            details += group_lines(agreement)
            notes += verdict_notes(agreement, evidence)
    ordered = by_severity(notes)
    tables["problems"] = pd.DataFrame(map(asdict, ordered), columns=PROBLEM_COLUMNS)
    errors, warnings = (sum(note.level == level for note in ordered) for level in ("error", "warning"))
    return Result(
        options=options,
        answer=f"{counted(errors, 'error')} and {counted(warnings, 'warning')}. {_outlook(errors, tables)}",
        details=tuple(details),
        tables=tables,
        figures=tuple(figures),
        notes=ordered,
        methods=tuple(testing_methods(evidence.origins)),
        origins=evidence.origins,
        inputs=tuple(path for path in evidence.files if path.is_file()),
    )


def _outlook(errors: int, tables: dict[str, pd.DataFrame]) -> str:
    if errors:
        return "Mend the errors before going on."
    if "agreement" not in tables:
        return "The study is ready for `samesign zscores`; `concord` needs a second."
    verdicts = tables["agreement"]["verdict"]
    if aside := list(verdicts.index[verdicts.isin(SET_ASIDE)]):
        return f"While {listed(aside)} cannot count, `samesign concord` will call no gene in all the studies."
    return "The studies are ready for `samesign concord`."
