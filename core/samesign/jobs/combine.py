"""`samesign combine`: the classical methods of meta-analysis."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from samesign.classical import p_values
from samesign.classical.effects import guarded_effects
from samesign.concordance.evidence import Evidence
from samesign.concordance.selection import require_several, studies_required
from samesign.figures import combine as drawings
from samesign.jobs import combine_text as text
from samesign.jobs.describe import contrast_lines, direction, evidence_files, evidence_tables, testing_methods
from samesign.jobs.gather import gather
from samesign.jobs.job import job
from samesign.jobs.reversal import reversal_notes
from samesign.options.combine import ON_EFFECTS, ON_SAMPLES, CombineOptions
from samesign.runs.result import Result
from samesign.runtime.notes import InputError, Note, counted, listed, raise_errors
from samesign.studies.gene_sets import load_gene_sets


class Combined(NamedTuple):
    table: pd.DataFrame
    notes: tuple[Note, ...] = ()


@job(CombineOptions)
def combine(options: CombineOptions) -> Result:
    test = "moderated" if options.method in ON_SAMPLES else options.test
    evidence = gather(replace(options, test=test))
    require_several(len(evidence.studies))
    raise_errors(_unsuitable(evidence, options.method))
    required = studies_required(options.min_measured, len(evidence.studies), "min_measured")
    reversals = reversal_notes(evidence, evidence.with_samples, test, keep_all=options.keep_all)
    raise_errors(reversals)
    table, notes = _combined(evidence, options, required)
    if table.empty:
        cause = f"No {table.index.name} can be combined over {required} or more of the studies."
        remedy = "Check that the studies name their genes alike, or lower --min-measured."
        raise InputError(Note(cause, remedy, field="min_measured"))

    if table.index.name == "gene" and (lost := len(evidence.z) - len(table)) > 0:
        cause = f"{counted(lost, 'gene')} could not be combined over {required} or more studies."
        notes += (Note(cause, "--min-measured changes this.", "info", field="min_measured"),)

    said = text.wording(options, evidence)
    up_is = direction(evidence.origins)
    sets = (
        (options.gene_sets,) if options.method == "gsa-fisher" and isinstance(options.gene_sets, Path) else ()
    )
    return Result(
        options=options,
        answer=text.answer(table, said, options.fdr),
        details=(*contrast_lines(evidence.origins), *text.details(table, said, required)),
        tables={"combined": table, **evidence_tables(evidence)},
        files=evidence_files(evidence),
        figures=drawings.combined_figures(table, evidence.z, said.name, said.unit, up_is),
        notes=(*evidence.notes, *notes, *reversals, *text.unused_options(options)),
        methods=(
            *testing_methods(evidence.origins) * (options.method not in ("xde", "gsa-fisher")),
            said.method,
        ),
        origins=evidence.origins,
        inputs=evidence.files + sets,
        fitted={options.method: {"tests": said.tests, **table.attrs.get("fitted", {})}},
    )


def _unsuitable(evidence: Evidence, method: str) -> list[Note]:
    """Errors for the studies that the method cannot take."""
    notes = []
    for block in evidence.shared_controls:
        names = [evidence.names[place] for place in block.studies]
        cause = (
            f"{listed(names)} share control samples, and every method of `combine` needs independent studies."
        )
        remedy = "Use `samesign concord`, which allows for that, or keep one of them with --without."
        notes.append(Note(cause, remedy, study=names[-1], field="without"))
    other = "or use fisher, stouffer, max-p or rop."
    if method in ON_SAMPLES:
        cause = f"--method {method} needs each study's samples, and this is a table of results."
        remedy = "Leave it out with --without, or use random-effects or stouffer."
        tables = [origin.study for origin in evidence.origins if not origin.samples]
        notes += [Note(cause, remedy, study=name, field="method") for name in tables]
    elif method in ON_EFFECTS and not evidence.has_effects:
        cause = f"--method {method} needs effects and standard errors, and there are only z-scores."
        notes.append(Note(cause, f"Give a study sheet with samples or effects, {other}", field="method"))
    elif method in ON_EFFECTS:
        se = evidence.comparable_effects()[1]
        cause = f"--method {method} needs a {evidence.effect_unit} and its error, which this study lacks."
        remedy = f"Leave it out with --without, {other}"
        notes += [Note(cause, remedy, study=name, field="method") for name in se.columns[se.count() == 0]]
    return notes


def _combined(evidence: Evidence, options: CombineOptions, required: int) -> Combined:
    if options.method in ON_SAMPLES:
        return _from_samples(evidence, options, required)
    if options.method in ON_EFFECTS:
        effect, se = evidence.comparable_effects()
        kept = se.count(axis=1) >= required
        estimator = "fixed" if options.method == "fixed-effects" else options.estimator
        return Combined(guarded_effects(effect[kept], se[kept], evidence.z[kept], estimator, options.fdr))
    z = evidence.z[evidence.z.count(axis=1) >= required]
    if options.method == "rop":
        return Combined(p_values.rop(z, studies_required(options.rank, z.shape[1], "rank"), options.fdr))
    rules = {"fisher": p_values.fisher, "stouffer": p_values.stouffer, "max-p": p_values.max_p}
    return Combined(rules[options.method](z, options.fdr))


def _from_samples(evidence: Evidence, options: CombineOptions, required: int) -> Combined:
    from samesign.classical.gsa import gsa_fisher  # the other methods need not wait for these to load
    from samesign.classical.metama import metama
    from samesign.classical.xde import xde

    collection, fdr, seed = evidence.collection, options.fdr, options.seed
    studies = evidence.with_samples
    if options.method == "metama":
        return Combined(metama(studies, options.variant, fdr=fdr, min_measured=required))
    if options.method == "xde":
        return Combined(
            xde(studies, iterations=options.iterations, seed=seed, fdr=fdr, min_measured=required)
        )
    sets = load_gene_sets(options.gene_sets, evidence.genes, collection)
    sizes = (options.min_set_size, options.max_set_size)
    table = gsa_fisher(
        studies,
        evidence.genes,
        sets,
        permutations=options.permutations,
        seed=seed,
        sizes=sizes,
        fdr=fdr,
        min_measured=required,
    )
    cause = (
        f"{counted(len(sets.names) - len(table), 'gene set')} not scored: a set must list "
        f"{sizes[0]} to {sizes[1]} genes, and have members in {required} studies."
    )
    left_out = Note(cause, "--min-set-size and --max-set-size change this.", "info", field="min_set_size")
    return Combined(table, (*sets.notes, *[left_out] * (len(table) < len(sets.names))))
