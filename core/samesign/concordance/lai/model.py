"""Fit one of Lai's mixtures to a matrix of z-scores."""

from typing import Any

import numpy as np

from samesign.concordance.em import Solution
from samesign.concordance.fit import Fit
from samesign.concordance.lai.autoregressive import AUTOREGRESSIVE
from samesign.concordance.lai.emission import HALF_LOG_2_PI
from samesign.concordance.lai.exchangeable import EXCHANGEABLE
from samesign.concordance.lai.general import GENERAL
from samesign.concordance.lai.mixture import Mixture, climb, em_step, mixture_of
from samesign.concordance.lai.multiset import MULTISET
from samesign.concordance.lai.parameters import Parameters
from samesign.concordance.lai.scores import gene_scores
from samesign.concordance.lai.structure import SILENT, Structure
from samesign.runtime.arrays import Floats, Ints
from samesign.runtime.notes import InputError, Note

STRUCTURES = {each.name: each for each in (EXCHANGEABLE, MULTISET, AUTOREGRESSIVE, GENERAL)}
LARGEST_Z = 1e6  # beyond it, sums of squares lose a variance to rounding
TOLERANCE, ROUGH_TOLERANCE = 1e-7, 1e-4  # of the log-likelihood, a gene
MAX_PASSES = 3000
LEAST_GAIN = 1.5  # in log-likelihood, a parameter in use; fits to pure noise gain 0.5 to 1.3


def fit(z: Floats, structure: str, *, warm: Fit | None = None, rough: bool = False) -> Fit:
    """Fit z [gene, study], where NaN is unmeasured. `warm` is a fit of the same model to similar data.

    The start is fixed. A `rough` fit stops some five times sooner, within a few percent of the same calls.
    """
    check_size(z, STRUCTURES[structure])
    mixture = mixture_of(STRUCTURES[structure], z.shape[1])
    rows, order, flipped = canonical(z)

    def oriented(parameters: Parameters) -> Parameters:
        return parameters.mirrored(mixture.trellis.mirror()) if flipped else parameters

    start = mixture.start if warm is None else oriented(_resumed(warm, mixture))
    tolerance = (ROUGH_TOLERANCE if rough else TOLERANCE) * len(z)
    solution = climb(rows, mixture, start, tolerance=tolerance, max_passes=MAX_PASSES)
    found, log_likelihood = _unless_noise(rows, mixture, solution)
    scores = np.empty((2, *z.shape[::-1]))
    scores[:, :, order] = gene_scores(rows, mixture, found)[:: -1 if flipped else 1]
    state = oriented(found)
    return Fit(
        model=structure,
        scores=scores,
        log_likelihood=log_likelihood,
        parameter_count=len(solution.parameters) - 1,
        passes=solution.passes,
        converged=solution.converged,
        parameters=plain(state, mixture),
        state=state,
    )


def canonical(z: Floats) -> tuple[Floats, Ints, bool]:
    """The same rows for any order of the genes, and for -z; their places in z; and whether they are negated.

    The likelihood is often so flat that rounding, and so the order of a sum, decides where EM stops.
    """
    order, negated_order = np.lexsort(z.T), np.lexsort(-z.T)
    rows, negated = z[order], -z[negated_order]
    one, other = (np.nan_to_num(each, nan=np.inf).ravel() for each in (rows, negated))
    first = np.argmax(one != other)
    return (negated, negated_order, True) if other[first] < one[first] else (rows, order, False)


def check_size(z: Floats, structure: Structure) -> None:
    """Refuse more studies, or larger values, than the structure can take."""
    most = structure.most_studies
    if z.shape[1] > most:
        cause = f"The {structure.name} model takes at most {most} studies, and there are {z.shape[1]}."
        raise InputError(Note(cause, "Use the default model, tiered, or fewer studies.", field="model"))
    if (np.abs(z) > LARGEST_Z).any():
        cause = f"The {structure.name} model cannot use z-scores beyond ±{LARGEST_Z:,.0f}."
        raise InputError(Note(cause, "Check that the values are z-scores."))


def _unless_noise(z: Floats, mixture: Mixture, solution: Solution) -> tuple[Parameters, float]:
    """The fit and its log-likelihood, or those of "every gene is silent" if the fit is no better than chance.

    Given pure noise, EM wraps narrow components around a few genes, and would call them with certainty.
    """
    found = mixture.parameters(solution.parameters)
    gain = solution.objective + np.nansum(z * z / 2 + HALF_LOG_2_PI)
    in_use = found.means.size + found.sds.size + (found.shares * len(z) > 0.5).sum()
    if gain > LEAST_GAIN * in_use:
        return found, solution.objective
    silent = np.zeros_like(found.shares)
    silent[mixture.trellis.follow(np.full((1, z.shape[1]), SILENT))] = 1.0
    vector = Parameters(np.zeros_like(found.means), np.ones_like(found.sds), silent).packed()
    return mixture.parameters(vector), em_step(z, mixture)(vector)[1]


def _resumed(warm: Fit, mixture: Mixture) -> Parameters:
    """The earlier parameters, with a little share for every class: EM is slow to revive a dead one."""
    if warm.model != mixture.structure.name or len(warm.state.means) != mixture.trellis.studies:
        raise ValueError("A warm start needs a fit of the same model to as many studies.")
    if not warm.state.means.any():  # a fit to noise has nothing to resume
        return mixture.start
    return warm.state._replace(shares=0.999 * warm.state.shares + 0.001 * mixture.start.shares)


def plain(parameters: Parameters, mixture: Mixture) -> dict[str, Any]:
    """The parameters by name, as run.json stores them."""
    trellis = mixture.trellis
    names = [mixture.structure.describe(each, trellis.studies) for each in trellis.classes.tolist()]
    return {
        "mean_down": parameters.means[:, 0].tolist(),
        "mean_up": parameters.means[:, 1].tolist(),
        "sd_down": parameters.sds[:, 0].tolist(),
        "sd_up": parameters.sds[:, 1].tolist(),
        "shares": dict(zip(names, parameters.shares.tolist(), strict=True)),
    }
