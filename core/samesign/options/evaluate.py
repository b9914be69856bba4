"""The options of `evaluate`."""

from dataclasses import dataclass
from typing import Any

from samesign.options.base import option
from samesign.options.kinds import Choice, File, Several, Text, whole
from samesign.options.merge import METHODS, BiclusteringOptions
from samesign.runtime.notes import InputError, Note

CONTENDERS = (METHODS[0], "bpm-signed", "bpm-c0", *METHODS[1:], "metama", "xde")


@dataclass(frozen=True, kw_only=True, eq=False)
class EvaluateOptions(BiclusteringOptions):
    """Compare the ways to merge the studies, by the classifiers and gene lists that they give."""

    command = "evaluate"
    example = "studies.tsv --out compared"

    method: Any = option(CONTENDERS, Several(Choice(CONTENDERS)), "The methods to compare; by default all.")
    genes: int = option(50, whole(1, 10_000), "How many genes each classifier gets.")
    repeats: int = option(10, whole(1, 1000), "How often to repeat the 10-fold cross-validation.")
    cv_study: str | None = option(
        None,
        Text(),
        "Cross-validate over this study's samples only, as Tsiliki et al. did. The others still help to "
        "choose the genes.",
        advanced=True,
    )
    truth: Any = option(
        None,
        File(),
        "The genes known to change, one a line, for the CAT curves of a simulation.",
        advanced=True,
    )
    xde_iterations: int = option(150, whole(30, 100_000), "The iterations of each XDE fit.", advanced=True)

    def check(self) -> None:
        super().check()
        if not self.method:
            raise InputError(Note("No method was chosen.", "Name one with --method.", field="method"))
