"""What `concord` and `stability` do before they fit a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from samesign.concordance.evidence import Evidence
from samesign.concordance.selection import require_several, scored_genes, studies_required
from samesign.diagnostics.agreement import SET_ASIDE, Agreement, judge
from samesign.jobs.gather import gather
from samesign.jobs.verdicts import verdict_notes
from samesign.options.concord import CallingOptions
from samesign.runtime.arrays import Bools
from samesign.runtime.notes import Note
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


def counted_studies(verdicts: pd.DataFrame, options: CallingOptions, model: str) -> Bools:
    """Lai's models are there to be used as published, so under them every study counts."""
    return ~verdicts["verdict"].isin(() if options.keep_all or model != "tiered" else SET_ASIDE).to_numpy()


def prepare(options: CallingOptions, model: str) -> Prepared:
    evidence = gather(options, residuals=True)
    require_several(len(evidence.studies))
    studies_required(options.min_studies, len(evidence.studies), "min_studies")
    z, notes = scored_genes(evidence.z, options.min_measured)
    sets, inputs = None, evidence.files
    if options.gene_sets is not None:
        sets = load_gene_sets(options.gene_sets, z.index, evidence.collection)
        notes += sets.notes
        inputs += (options.gene_sets,) if isinstance(options.gene_sets, Path) else ()
    agreement = judge(evidence, z)
    return Prepared(
        evidence,
        z,
        agreement,
        counted_studies(agreement.table, options, model),
        sets,
        [*evidence.notes, *notes, *verdict_notes(agreement, evidence)],
        inputs,
    )
