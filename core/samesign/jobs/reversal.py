"""The stop for a reversed study, in the jobs that pool all studies and give no verdicts."""

from collections.abc import Sequence
from dataclasses import replace

from samesign.concordance.evidence import Evidence
from samesign.concordance.selection import correlations, scored_genes
from samesign.diagnostics.agreement import judge
from samesign.differential.rotations import Z_LIMIT
from samesign.differential.score import score_study
from samesign.differential.scores import StudyScores
from samesign.runtime.notes import InputError, Note
from samesign.runtime.parallel import map_items
from samesign.studies.study import Study

REMEDY = (
    "Pooling it would cancel real changes. If its groups are the wrong way round, swap its `case` and "
    "`control` (or change `positive`). If not, leave it out with --without, or pool it with --keep-all."
)


def reversal_notes(evidence: Evidence, studies: Sequence[Study], test: str, *, keep_all: bool) -> list[Note]:
    """Errors for the studies that `concord` would judge reversed; warnings if they are to be kept.

    Whether the labels or the biology are the other way round, only the user can say. `studies` are those
    with samples. Their rotations are slow, and are made only if some two studies move against each other.
    """
    if correlations(evidence.z.to_numpy().clip(-Z_LIMIT, Z_LIMIT)).min() >= 0:
        return []
    try:
        z = scored_genes(evidence.z, "most")[0]
    except InputError:  # too few genes to tell
        return []
    tested = map_items(_with_residuals, test, studies, stage="Measuring each study's noise", portable=True)
    by_name = {each.origin.study: each for each in tested}
    scores = tuple(by_name.get(each.origin.study, each) for each in evidence.studies)
    table = judge(replace(evidence, studies=scores), z).table
    note = Note("", "--keep-all pools it.", "warning") if keep_all else Note("", REMEDY)
    return [
        replace(note, cause=f"Its verdict is 'reversed'. {reason}", study=study, field="case")
        for study, reason in table.loc[table["verdict"] == "reversed", "evidence"].items()
    ]


def _with_residuals(test: str, study: Study) -> StudyScores:
    return score_study(study, test, residuals=True)
