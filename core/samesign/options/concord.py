"""The options of `concord`, and of the commands that make or reuse its input."""

from dataclasses import dataclass
from typing import Any

from samesign.options.base import Options, TestedOptions, ZOptions, min_measured_option, option
from samesign.options.kinds import Choice, File, Flag, Folder, Number, Several, Text, whole
from samesign.runtime.notes import InputError, Note

MODELS = ("tiered", "exchangeable", "multiset", "autoregressive", "general")


@dataclass(frozen=True, kw_only=True, eq=False)
class CallingOptions(TestedOptions):
    """For commands that fit a concordance model and call genes and sets."""

    fdr: float = option(0.05, Number(1e-9, 0.5), "The false discovery rate of the calls in each direction.")
    min_studies: int | str = option(
        "all", whole(1, 100, "all"), "Call genes that move the same way in at least this many studies."
    )
    min_measured: int | str = min_measured_option()
    gene_sets: Any = option(None, File(), "Also score these gene sets: a GMT, GMX or GRP file.")
    min_set_size: int = option(
        3, whole(1, 10_000), "Score only sets with this many members among the scored genes.", advanced=True
    )
    keep_all: bool = option(
        False,
        Flag(),
        "Count a study even if it has no signal, is reversed, or seems from its z-scores to share controls. "
        "The FDR may then not hold.",
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class ConcordOptions(CallingOptions, ZOptions):
    """Find the genes and pathways that move the same way in every study."""

    command = "concord"
    example = "studies.tsv --gene-sets pathways.gmt --out results"

    model: Any = option(
        ("tiered",),
        Several(Choice(MODELS)),
        "The concordance model. Of several, the first makes the calls and the others are compared with it.",
        advanced=True,
    )
    min_effect: float = option(0.0, Number(0, 100), "Call only genes whose pooled effect is at least this.")
    estimate_null_width: bool = option(
        False,
        Flag(),
        "Let the tiered model widen a study's null even where most genes change. It costs true findings.",
        advanced=True,
    )
    highlight: str | None = option(
        None, Text(), "The gene set to mark in the figures; by default the best one.", advanced=True
    )

    def check(self) -> None:
        super().check()
        if self.highlight and self.gene_sets is None:
            cause = "--highlight names a gene set, and none were given."
            raise InputError(Note(cause, "Add --gene-sets, or drop --highlight.", field="highlight"))


@dataclass(frozen=True, kw_only=True, eq=False)
class StabilityOptions(CallingOptions):
    """See how the scores and calls change when samples are left out."""

    command = "stability"
    example = "studies.tsv --scheme subsample --size 10 --out stable"

    model: str = option("tiered", Choice(MODELS), "The concordance model.", advanced=True)
    scheme: str = option(
        "leave-one-out",
        Choice(("leave-one-out", "subsample")),
        "Leave one subject out of each study, or keep only --size subjects of each group.",
    )
    size: int = option(10, whole(2, 10_000), "The subjects of each group in a subsample.")
    replicates: int = option(200, whole(2, 100_000), "How many times to resample and refit.")


@dataclass(frozen=True, kw_only=True, eq=False)
class CheckOptions(TestedOptions):
    """List every problem with the studies, and draw each one's samples and p-values."""

    command = "check"
    example = "studies.tsv --out checked"


@dataclass(frozen=True, kw_only=True, eq=False)
class ZscoresOptions(TestedOptions):
    """Test each study's genes, and write their effects and z-scores."""

    command = "zscores"
    example = "studies.tsv --test welch --out scores"


@dataclass(frozen=True, kw_only=True, eq=False)
class DemoOptions(Options):
    """Run a built-in synthetic example from start to finish, and keep its input files to look at."""

    command = "demo"
    example = "--out demo"


@dataclass(frozen=True, eq=False)
class RerunOptions(Options):
    """Repeat an earlier run with the same inputs and options."""

    command = "rerun"
    example = "results --out again"

    run_folder: Any = option(None, Folder(), "The earlier run's folder, or its run.json.", positional=True)
    inputs: Any = option(None, Folder(), "The folder that holds the study sheet now, if it has moved.")

    def check(self) -> None:
        if self.run_folder is None:
            raise InputError(Note("No run folder was given.", "Name the one to repeat.", field="run_folder"))
