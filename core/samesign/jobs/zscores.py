"""`samesign zscores`: each study's effects and z-scores."""

from samesign.figures.studies import p_value_histograms
from samesign.jobs.describe import contrast_lines, evidence_files, evidence_tables, testing_methods
from samesign.jobs.gather import gather
from samesign.jobs.job import job
from samesign.options.concord import ZscoresOptions
from samesign.runs.result import Result
from samesign.runtime.notes import counted

APART = (
    "These files hold no sample's values. So `concord --z` cannot use co-expression, and as a rule calls "
    "fewer genes than `concord` does on the study sheet."
)


@job(ZscoresOptions)
def zscores(options: ZscoresOptions) -> Result:
    evidence = gather(options, residuals=True)
    z = evidence.z
    in_all = f", {len(z.dropna()):,} of them in all" if z.shape[1] > 1 else ""
    apart = [APART] if evidence.with_samples else []
    return Result(
        options=options,
        answer=f"Scored {counted(len(z), 'gene')} in {counted(z.shape[1], 'study', 'studies')}{in_all}.",
        details=(*contrast_lines(evidence.origins), *apart),
        tables=evidence_tables(evidence),
        files=evidence_files(evidence, orders=True),
        figures=(p_value_histograms(evidence),),
        notes=evidence.notes,
        methods=tuple(testing_methods(evidence.origins)),
        origins=evidence.origins,
        inputs=evidence.files,
    )
