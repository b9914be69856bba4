"""A fitted concordance model, whichever it is."""

from dataclasses import dataclass
from typing import Any

from samesign.runtime.arrays import Floats

UP, DOWN = 0, 1
LEAST_CHANGE = 0.1  # in standard deviations within groups: a gene replicates only where it changes by more


@dataclass(frozen=True, slots=True, eq=False)
class Fit:
    """Scores for every number of studies, so that changing that number or the FDR needs no refit."""

    model: str
    # [UP or DOWN, R - 1, gene]: the probability that the gene moves so in at least R of the studies that
    # measured it, or in all of those if they are fewer
    scores: Floats
    log_likelihood: float
    parameter_count: int
    passes: int  # over the genes, all starts together
    converged: bool
    parameters: dict[str, Any]  # plain lists and numbers, as run.json stores them
    state: Any = None  # lets the model resume from this fit on similar data
    without_each: Floats | None = None  # [study, UP or DOWN, gene]: moving so in all the other studies
