"""`samesign demo`: the main job on a built-in synthetic example."""

from dataclasses import replace

from samesign.jobs.concord import Concordance, concord
from samesign.jobs.example import example
from samesign.jobs.job import job
from samesign.options.concord import DemoOptions


@job(DemoOptions)
def demo(options: DemoOptions) -> Concordance:
    sheet, gene_sets, truth = example()
    result = concord(sheet, gene_sets=gene_sets)
    calls = result.genes.query(f"call != 'none' and measured_in == {len(sheet)}")["call"]
    false = int((calls != truth[calls.index]).sum())
    lines = [
        f"The data are simulated, so the truth is known: {false} of the {len(calls)} genes called in all "
        "studies are false."
    ]
    if options.out is not None:
        lines.append(
            f"The study sheet and its files are in {options.out / 'inputs'}; copy them as a pattern."
        )
    tables = {**result.tables, "truth": truth.to_frame()}
    return replace(result, details=(*result.details, *lines), tables=tables)
