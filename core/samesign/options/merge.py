"""The options of `merge`."""

from dataclasses import dataclass
from typing import Any

from samesign.options.base import SheetOptions, option
from samesign.options.kinds import Choice, Flag, Folder, Number, whole
from samesign.runtime.notes import InputError, Note

METHODS = ("bpm", "gmm-ig", "xpn", "combat", "standardize")


@dataclass(frozen=True, kw_only=True, eq=False)
class BiclusteringOptions(SheetOptions):
    """For commands that run the partition model."""

    bootstraps: int = option(100, whole(2, 10_000), "The bootstrap samples of bpm.", advanced=True)
    sweeps: int = option(100, whole(8, 100_000), "The sweeps of each of bpm's two chains.", advanced=True)
    max_clusters: int = option(
        40,
        whole(1, 500),
        "The most clusters of genes that bpm may form. Its time grows with them.",
        advanced=True,
    )
    keep_all: bool = option(
        False,
        Flag(),
        "Merge a study even if it is reversed or holds one group only. Real differences may then be erased.",
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class MergeOptions(BiclusteringOptions):
    """Put the samples of several studies on one scale, in one matrix."""

    command = "merge"
    example = "studies.tsv --out merged"

    method: str = option("bpm", Choice(METHODS), "How to merge. `bpm` is Bayesian biclustering.")
    centre: str = option(
        "auto",
        Choice(("auto", "mean", "controls")),
        "Each study's zero, for bpm and standardize. With `auto` it is the mean, which bpm corrects where a "
        "study has another mix of samples.",
    )
    format: str = option(
        "tsv", Choice(("tsv", "gct", "h5ad")), "Write the matrices in this format, as well as TSV."
    )
    fdr: float = option(0.05, Number(1e-9, 0.5), "The false discovery rate of the test between groups.")
    onto: Any = option(
        None,
        Folder(),
        "Put the studies on the scale of this earlier merge, by its method and settings: its run folder, or "
        "its merge_model.npz.",
    )
    protect_groups: bool = option(
        False,
        Flag(),
        "Give ComBat the groups as a covariate. The matrix then holds the labels, and flatters a classifier.",
        advanced=True,
    )

    def check(self) -> None:
        super().check()
        if self.centre == "controls" and self.method not in ("bpm", "standardize"):
            cause = f"{self.method} cannot centre on controls."
            raise InputError(Note(cause, "Use bpm or standardize, or leave out --centre.", field="centre"))
        if self.protect_groups and self.method != "combat":
            cause = "--protect-groups is for ComBat only."
            raise InputError(Note(cause, "Add --method combat, or leave it out.", field="protect_groups"))
