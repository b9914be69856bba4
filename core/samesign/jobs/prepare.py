"""What `concord` and `stability` do before they fit a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from samesign.concordance.evidence import Evidence
from samesign.concordance.selection import panel_notes, require_several, scored_genes, studies_required
from samesign.diagnostics.agreement import Agreement, judge
from samesign.jobs.gather import gather
from samesign.jobs.verdicts import verdict_notes
from samesign.options.concord import CallingOptions
from samesign.runtime.arrays import Bools
from samesign.runtime.notes import Note, raise_errors
from samesign.studies.gene_sets import GeneSets, load_gene_sets


@dataclass(frozen=True, eq=False)
class Prepared:
    """The z-scores to fit, judged, with any gene sets matched to them."""

    evidence: Evidence
    z: pd.DataFrame  # scored genes x studies
    agreement: Agreement
    counted: Bools  # the studies that count towards a call
    sets: GeneSets | None
    notes: Sequence[Note]
    inputs: tuple[Path, ...]


def prepare(options: CallingOptions, model: str) -> Prepared:
    """Lai's models are there to be used as published, so under them every study counts."""
    evidence = gather(options, shuffles=True)
    require_several(len(evidence.studies))
    studies_required(options.min_studies, len(evidence.studies), "min_studies")
    z, notes = scored_genes(evidence.z, options.min_measured)
    raise_errors(panel_notes(z))
    sets, inputs = None, evidence.files
    if options.gene_sets is not None:
        sets = load_gene_sets(options.gene_sets, z.index, evidence.collection)
        notes += sets.notes
        inputs += (options.gene_sets,) if isinstance(options.gene_sets, Path) else ()
    agreement = judge(evidence, z)
    counted = np.ones(z.shape[1], bool) if options.keep_all or model != "tiered" else agreement.sound
    return Prepared(
        evidence,
        z,
        agreement,
        counted,
        sets,
        [*evidence.notes, *notes, *verdict_notes(agreement, evidence)],
        inputs,
    )
