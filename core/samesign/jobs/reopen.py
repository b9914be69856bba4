"""A saved run opened again. That of `concord` can be called at other thresholds, with no refit."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samesign.concordance.evidence import Evidence
from samesign.concordance.genes import GeneScores
from samesign.concordance.selection import studies_required
from samesign.jobs.gather import read_sheet
from samesign.options.concord import ConcordOptions
from samesign.runs.companion import ENDING, read_companion
from samesign.runs.load import StoredRun, damaged, load_run
from samesign.runs.record import RESTORE, SCORES
from samesign.runtime.notes import InputError, Note
from samesign.studies.gene_sets import GeneSets, load_gene_sets


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class StoredConcordance(StoredRun):
    options: ConcordOptions
    scored: GeneScores
    evidence: Evidence  # with the samples, if the inputs are intact
    sets: GeneSets | None  # only if the inputs are intact

    @property
    def by_study(self) -> pd.DataFrame | None:
        """Each set's result in each study, in the order of `sets`. Format 1 gives no column."""
        if self.sets is None or "gene_sets" not in self.tables:
            return None
        return self.gene_sets.filter(regex="^(z|p_up|p_down)_in_").reindex(self.sets.names).astype(float)


def reopen(folder: Path) -> StoredRun:
    run = load_run(folder)
    options = run.options
    if not isinstance(options, ConcordOptions) or not {"genes", "agreement"} <= set(run.tables):
        return run
    companion = run.folder / f"zscores{ENDING}"
    try:
        evidence = Evidence(tuple(stored.scores for stored in read_companion(companion).values()))
    except InputError:
        return replace(run, notes=(*run.notes, damaged(companion)))
    try:
        scored = _gene_scores(run, options, evidence.names)
    except Exception:  # numpy raises many kinds for a damaged header
        cause = f"{SCORES} is missing, or it or genes.tsv is damaged, so the thresholds cannot be changed."
        return replace(run, notes=(*run.notes, Note(cause, RESTORE, "warning", file=str(run.folder))))
    sets, notes = None, run.notes
    try:
        if run.inputs_intact and options.sheet is not None:
            evidence = replace(evidence, collection=read_sheet(options))
        if run.inputs_intact and options.gene_sets is not None:
            sets = load_gene_sets(options.gene_sets, scored.z.index, evidence.collection)
    except InputError as error:  # the results stand, even if this version refuses their input
        notes += tuple(replace(note, level="warning") for note in error.notes if note.level == "error")
    stored: Any = vars(run) | {"origins": evidence.origins, "notes": notes}
    return StoredConcordance(**stored, scored=scored, evidence=evidence, sets=sets)


def _gene_scores(run: StoredRun, options: ConcordOptions, studies: list[str]) -> GeneScores:
    """With the genes back in the order in which they were fitted."""
    scores = np.load(run.folder / SCORES)
    required = studies_required(options.min_studies, len(studies), "min_studies")
    shown = run.genes[["score_up", "score_down"]].to_numpy().T
    if scores.shape != (2, len(studies), len(run.genes)) or not np.allclose(scores[:, required - 1], shown):
        raise ValueError("the scores are not those of genes.tsv")
    if run.genes.index.name != "gene":
        raise ValueError("genes.tsv does not name each gene once")
    order = run.genes.index.argsort()
    genes = run.genes.iloc[order]
    z = genes[[f"z_in_{study}" for study in studies]].set_axis(studies, axis=1).astype(float)
    return GeneScores(
        z, np.ascontiguousarray(scores[:, :, order]), genes.filter(regex="^effect"), run.format_version == 1
    )
