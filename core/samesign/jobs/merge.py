"""`samesign merge`: several studies' samples in one matrix."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from samesign.figures.merge import before_and_after, bicluster_map, trace_figure
from samesign.formats.write_matrix import write_gct, write_h5ad
from samesign.jobs import merge_text as text
from samesign.jobs.job import job
from samesign.jobs.merge_groups import group_notes
from samesign.jobs.merge_input import read_for_merging, sampler_settings
from samesign.merging.group_tests import compare_groups, information_gain
from samesign.merging.markers import find_markers
from samesign.merging.merged import Merged, Settings
from samesign.merging.methods import map_studies, merge_studies
from samesign.merging.prepare import Prepared, sample_codes, sample_table
from samesign.merging.saved import FILE, SavedMerge, merge_file, read_merge, write_merge
from samesign.merging.tables import bicluster_tables, convergence, tests_table
from samesign.options.merge import MergeOptions
from samesign.runs.result import Result
from samesign.runtime.notes import InputError, Note, counted

PROBABILITIES = {"c0": "p_c0", "signed": "p_signed"}


@job(MergeOptions)
def merge(options: MergeOptions) -> Result:
    saved = None if options.onto is None else read_merge(merge_file(options.onto))
    settings = _settings(options, saved)
    prepared, collection = read_for_merging(
        options, needs_controls=settings.centre == "controls", within=saved.genes if saved else None
    )
    studies, genes, samples = prepared.studies, prepared.genes, sample_table(prepared.studies)
    learnt = saved.learnt.of_genes(saved.genes.get_indexer(genes)) if saved else find_markers(studies)
    protected = settings.protect_groups and not saved
    notes = group_notes(studies, learnt, keep_all=options.keep_all, protected=protected)
    merged = map_studies(learnt, studies, settings) if saved else merge_studies(studies, settings)

    matrices = _matrices(merged, genes, samples.index, saved)
    tables = {**matrices, "merged_samples": samples, "study_summary": _summary(prepared, merged)}
    files = _matrix_files(matrices, samples, options.format)
    if not saved:
        names = tuple(study.name for study in studies)
        files[FILE] = partial(write_merge, SavedMerge(settings, names, genes, merged.learnt | learnt))
    verb = "Mapped" if saved else "Merged"
    answer = (
        f"{verb} {counted(len(samples), 'sample')} of {counted(len(studies), 'study', 'studies')} on "
        f"{counted(len(genes), 'gene')} by {settings.method}."
    )

    study, group = sample_codes(studies)
    if test := compare_groups(merged.values, study, group, studies):
        gain = information_gain(merged.values, group) if settings.method == "gmm-ig" else None
        tables["tests"] = tests_table(test, genes, options.fdr, gain)
        answer += " " + text.findings(tables["tests"], [prepared.groups[g] for g in test.groups], options.fdr)

    details, fitted = text.study_lines(studies), asdict(settings)
    figures = [before_and_after([each.values for each in studies], merged.values, samples)]
    if found := merged.biclustering:
        tables |= bicluster_tables(found, genes, samples)
        figures += [bicluster_map(found, merged.probabilities["signed"], genes, samples), trace_figure(found)]
        details.append(text.sampler_line(found))
        fitted |= convergence(found) | {"biclusters": len(found.biclusters)}
    return Result(
        options=options,
        answer=answer,
        details=tuple(details),
        tables=tables,
        figures=tuple(figures),
        notes=(*prepared.notes, *notes, *text.merge_notes(prepared, merged, settings, test is not None)),
        methods=tuple(text.methods(settings, test.name if test else None, saved.studies if saved else ())),
        inputs=collection.files + ((merge_file(options.onto),) if saved else ()),
        fitted=fitted,
        files=files,
    )


def _settings(options: MergeOptions, saved: SavedMerge | None) -> Settings:
    chosen = replace(
        sampler_settings(options),
        method=options.method,
        centre=options.centre,
        protect_groups=options.protect_groups,
    )
    if saved is None:
        return chosen
    for name in ("method", "centre"):
        if getattr(chosen, name) not in (getattr(Settings(), name), kept := getattr(saved.settings, name)):
            cause = f"The saved merge was made with --{name} {kept}."
            raise InputError(Note(cause, f"Leave out --{name} with --onto.", field=name))
    return replace(saved.settings, seed=options.seed)


def _matrices(
    merged: Merged, genes: pd.Index, samples: pd.Index, saved: SavedMerge | None
) -> dict[str, pd.DataFrame]:
    """On a saved merge's scale they have its rows, and those of genes that the new studies lack are empty."""
    arrays = {"merged": merged.values} | {PROBABILITIES[name]: p for name, p in merged.probabilities.items()}
    tables = {
        name: pd.DataFrame(values, genes, samples.rename(None), copy=False) for name, values in arrays.items()
    }
    return {name: table.reindex(saved.genes) for name, table in tables.items()} if saved else tables


def _summary(prepared: Prepared, merged: Merged) -> pd.DataFrame:
    if not merged.mix_gaps:
        return prepared.summary
    return prepared.summary.assign(mix_gap=merged.mix_gaps, recentred=np.where(merged.recentred, "yes", "no"))


def _matrix_files(
    matrices: Mapping[str, pd.DataFrame], samples: pd.DataFrame, form: str
) -> dict[str, Callable[[Path], None]]:
    if form == "h5ad":
        layers = {name: matrix for name, matrix in matrices.items() if name != "merged"}
        return {"merged.h5ad": partial(write_h5ad, matrices["merged"], samples, layers)}
    return {f"{name}.gct": partial(write_gct, matrix) for name, matrix in matrices.items() if form == "gct"}
