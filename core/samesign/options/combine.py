"""The options of `combine`."""

from dataclasses import dataclass
from typing import Any

from samesign.options.base import ZOptions, min_measured_option, option
from samesign.options.kinds import Choice, File, Flag, Number, whole
from samesign.runtime.notes import InputError, Note

ON_Z = ("fisher", "stouffer", "max-p", "rop")
ON_EFFECTS = ("fixed-effects", "random-effects")
ON_SAMPLES = ("metama", "xde", "gsa-fisher")

USED_BY = {  # the options that only some methods use
    "test": ON_Z + ON_EFFECTS,
    "rank": ("rop",),
    "estimator": ("random-effects",),
    "variant": ("metama",),
    "iterations": ("xde",),
    "gene_sets": ("gsa-fisher",),
    "permutations": ("gsa-fisher",),
    "min_set_size": ("gsa-fisher",),
    "max_set_size": ("gsa-fisher",),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class CombineOptions(ZOptions):
    """Combine the studies by a classical method of meta-analysis. These do not test replication."""

    command = "combine"
    example = "studies.tsv --method random-effects --out combined"

    method: str = option("random-effects", Choice(ON_Z + ON_EFFECTS + ON_SAMPLES), "How to combine them.")
    fdr: float = option(0.05, Number(1e-9, 0.5), "The false discovery rate of the calls.")
    gene_sets: Any = option(None, File(), "For gsa-fisher, the gene sets: a GMT, GMX or GRP file.")
    min_measured: int | str = min_measured_option()
    keep_all: bool = option(
        False,
        Flag(),
        "Pool a study even if it is reversed. It then cancels the others' changes.",
        advanced=True,
    )
    rank: int | str = option(
        "most",
        whole(1, 100, "most", "all"),
        "For rop, r: it takes the r-th smallest p-value; `most` is just over half the studies.",
        advanced=True,
    )
    estimator: str = option(
        "dl",
        Choice(("dl", "reml")),
        "For random-effects, how to estimate the variance between studies: DerSimonian-Laird or REML.",
        advanced=True,
    )
    variant: str = option(
        "effect-size", Choice(("effect-size", "p-value")), "For metama, what to combine.", advanced=True
    )
    iterations: int = option(
        1500, whole(30, 1_000_000), "For xde, the chain's length; the first third is burn-in.", advanced=True
    )
    permutations: int = option(
        1000, whole(10, 1_000_000), "For gsa-fisher, the shuffles of each study's labels.", advanced=True
    )
    min_set_size: int = option(
        15, whole(1, 100_000), "For gsa-fisher, the fewest genes that a set may list.", advanced=True
    )
    max_set_size: int = option(
        500, whole(1, 100_000), "For gsa-fisher, the most genes that a set may list.", advanced=True
    )

    def check(self) -> None:
        super().check()
        if self.method in ON_SAMPLES and self.z:
            cause = f"--method {self.method} needs each study's samples, and --z gives only z-scores."
            raise InputError(Note(cause, "Give the study sheet, or choose another method.", field="method"))
        if self.method == "gsa-fisher" and self.gene_sets is None:
            cause = "--method gsa-fisher scores gene sets, and none were given."
            raise InputError(Note(cause, "Give a GMT file with --gene-sets.", field="gene_sets"))
