"""A merge in words."""

from collections.abc import Sequence
from itertools import compress

import pandas as pd

from samesign.merging.biclusters import Biclustering
from samesign.merging.impute import NEIGHBOURS
from samesign.merging.merged import Merged, Settings
from samesign.merging.prepare import MOST_MISSING, Prepared
from samesign.runtime.notes import Note, counted, listed
from samesign.studies.study import Study

SAME_PARTITION = 0.9  # adjusted Rand index
NAMES = {
    "bpm": "Bayesian biclustering (Tsiliki et al. 2014)",
    "gmm-ig": "a mixture of two Gaussians for each gene (Wang and Chen 2010)",
    "xpn": "cross-platform normalisation (Shabalin et al. 2008)",
    "combat": "ComBat (Johnson et al. 2007)",
    "standardize": "standardising each gene within each study",
}
PREPARATION = (
    f"Genes missing in over {MOST_MISSING:.0%} of a study's samples were dropped, other missing values were "
    f"filled from the {NEIGHBOURS} nearest genes (Troyanskaya et al. 2001), "
    "and the genes of all studies were kept."
)
TESTS = {"Welch": "Welch's test", "ANOVA": "analysis of variance"}


def methods(settings: Settings, test: str | None, earlier: Sequence[str]) -> list[str]:
    action = f"put on the scale of an earlier merge of {listed(earlier, 12)}" if earlier else "merged"
    merging = f"The studies were {action} by {NAMES[settings.method]}"
    if settings.method == "bpm":
        merging += f", with {settings.bootstraps} bootstrap samples"
    merging += ", centred on each study's controls" * (settings.centre == "controls")
    merging += ", with the groups as a covariate" * (settings.protect_groups and not earlier)
    sentences = [PREPARATION, merging + "."]
    if test:
        sentences.append(
            f"Groups were compared by {TESTS[test]}, stratified by study and adjusted for any pairs and "
            "covariates. The false discovery rate was "
            "controlled as by Benjamini and Hochberg (1995)."
        )
    return sentences


def findings(tests: pd.DataFrame, groups: Sequence[str], fdr: float) -> str:
    calls = tests["call"].value_counts()
    if len(groups) > 2:
        differ = counted(calls.get("differs", 0), "gene")
        return f"At an FDR of {fdr:g}, {differ} differ between {listed(groups)}."
    up, down = counted(calls.get("up", 0), "gene"), calls.get("down", 0)
    return f"At an FDR of {fdr:g}, {up} are higher and {down:,} lower in {groups[1]} than in {groups[0]}."


def study_lines(studies: Sequence[Study]) -> list[str]:
    lines = []
    for study in studies:
        sizes = pd.Series(study.group).value_counts().sort_index()
        parts = [f"{study.groups[g] if g >= 0 else 'no group'}: {size}" for g, size in sizes.items()]
        lines.append(f"{study.name}: {counted(len(study.samples), 'sample')} ({', '.join(parts)})")
    return lines


def sampler_line(found: Biclustering) -> str:
    biclusters, clusters = (
        counted(len(found.biclusters), "bicluster"),
        counted(found.cluster.max() + 1, "cluster"),
    )
    same = "the same" if found.cluster_agreement >= SAME_PARTITION else "different"
    return (
        f"{biclusters} in {clusters} of genes. The two chains found {same} clusters "
        f"(R-hat {found.r_hat:.2f}), and their P(C0) differ by {found.disagreement:.3f} on average."
    )


def merge_notes(prepared: Prepared, merged: Merged, settings: Settings, tested: bool) -> list[Note]:
    cause = "Its mix of samples seems to differ from the others', so its zero was moved to match theirs."
    notes = [
        Note(cause, "--centre mean keeps it at the study's mean.", "info", study.name, "centre")
        for study in compress(prepared.studies, merged.recentred)
    ]
    found = merged.biclustering
    if found and found.cluster.max() + 1 >= (most := settings.max_clusters):
        cause = f"The genes filled all {most} clusters, so the number of biclusters is a lower bound."
        notes.append(Note(cause, "Raise --max-clusters for finer ones.", "info", field="max_clusters"))
    if found and found.cluster_agreement < SAME_PARTITION:
        cause = "The chains found different partitions, so the biclusters are one good reading of several."
        notes.append(Note(cause, "The test between groups does not depend on them.", "info", field="sweeps"))
    if not tested:
        remedy = "For a test, give a study two groups of at least two samples."
        notes.append(Note("No groups were compared.", remedy, "info", field="group"))
    return notes
