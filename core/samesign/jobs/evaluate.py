"""`samesign evaluate`: which way of merging serves these studies best."""

from collections.abc import Mapping
from dataclasses import fields
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samesign.classical.xde import FEWEST_GENES, MOST_STUDIES
from samesign.evaluation.comparison import compare_methods
from samesign.evaluation.contenders import Plan, source_of
from samesign.figures.evaluate import accuracy_figure, cat_figure, idr_figure
from samesign.formats.refusal import refusal
from samesign.formats.text import TextFile
from samesign.jobs import merge_text as text
from samesign.jobs.job import job
from samesign.jobs.merge_groups import group_notes
from samesign.jobs.merge_input import read_for_merging, sampler_settings
from samesign.merging.markers import find_markers
from samesign.options.evaluate import EvaluateOptions
from samesign.runs.result import Result
from samesign.runtime.arrays import Ints
from samesign.runtime.notes import InputError, Note, counted, listed
from samesign.studies.gene_sets import load_gene_sets
from samesign.studies.study import Collection

SOURCES = text.NAMES | {"metama": "metaMA (Marot et al. 2009)", "xde": "XDE (Scharpf et al. 2009)"}


@job(EvaluateOptions)
def evaluate(options: EvaluateOptions) -> Result:
    prepared, collection = read_for_merging(options)
    studies, genes, methods, notes = prepared.studies, prepared.genes, options.method, [*prepared.notes]
    notes += group_notes(studies, find_markers(studies), keep_all=options.keep_all)
    varying = min(np.count_nonzero(np.ptp(study.values, axis=1)) for study in studies)
    if "xde" in methods and len(methods) > 1 and (varying < FEWEST_GENES or len(studies) > MOST_STUDIES):
        methods = tuple(method for method in methods if method != "xde")
        cause = f"XDE is left out: it needs {FEWEST_GENES} genes, and takes at most {MOST_STUDIES} studies."
        notes.append(Note(cause, level="info", field="method"))
    true, remarks = (None, []) if options.truth is None else _true_genes(options.truth, genes, collection)
    notes += remarks

    plan = Plan(methods, sampler_settings(options), options.genes, options.xde_iterations)
    found = compare_methods(studies, plan, repeats=options.repeats, cv_study=options.cv_study, true=true)
    accuracy = found.summary["held_out_balanced_accuracy"]
    groups = np.unique(np.concatenate([study.group[study.group >= 0] for study in studies])).size
    scores = [f"{value:.3f} with {method}" for method, value in accuracy.head(3).items()]
    answer = f"On a study left out, balanced accuracy is {listed(scores)}; chance is {1 / groups:.2f}."

    used = dict.fromkeys(SOURCES.get(method) or SOURCES[source_of(method)[0]] for method in methods)
    method = (
        f"The methods compared were {listed(used, 9)}. No merge saw the samples' groups. Four classifiers on "
        f"the best {min(options.genes, len(genes))} genes, chosen from the training samples, were judged on "
        f"each study left out and by {options.repeats} rounds of 10-fold cross-validation (Tsiliki et al. "
        "2014). Gene lists were compared by correspondence at the top (Irizarry et al. 2005) and the "
        "integration-driven discovery rate (Choi et al. 2003)."
    )
    return Result(
        options=options,
        answer=answer,
        details=(
            *text.study_lines(studies),
            *found.summary.round(3).reset_index().to_string(index=False).splitlines(),
        ),
        tables={each.name: getattr(found, each.name) for each in fields(found)}
        | {"study_summary": prepared.summary},
        figures=(
            accuracy_figure(found, groups),
            cat_figure(found.cat, methods, len(genes), None if true is None else true.size),
            idr_figure(found.idr, methods),
        ),
        notes=tuple(notes),
        methods=(text.PREPARATION, method),
        inputs=collection.files + ((options.truth,) if isinstance(options.truth, Path) else ()),
    )


def _true_genes(source: Any, genes: pd.Index, collection: Collection) -> tuple[Ints, list[Note]]:
    """The places of the genes that a file or a table lists, and a note of how many were found."""
    remedy = "List the genes that truly change, one a line, named as the studies name them."
    file = str(source) if isinstance(source, Path) else ""
    if file:
        rows = [row for row in TextFile(file).rows() if not row.text.startswith("#")]
        if wide := next((row for row in rows if len(row.cells) > 1), None):
            raise refusal(file, "It has more than one column.", remedy, wide.place, "truth")
        names = [name for row in rows for name in row.cells]
    else:
        names = [*chain(*source.values())] if isinstance(source, Mapping) else np.ravel(source).tolist()
    try:
        found = load_gene_sets({"truth": names}, genes, collection).members
    except InputError:
        cause = f"Next to none of its {counted(len(names), 'name')} is a gene such as {listed(genes[:3])}."
        raise refusal(file, cause, remedy, field="truth") from None
    cause = f"{found.size:,} of its {counted(len(names), 'name')} are among the merged genes."
    return found, [Note(cause, level="info", field="truth", file=file)]
