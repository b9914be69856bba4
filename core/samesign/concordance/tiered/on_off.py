"""Fit the on-off model from several starts, and average their posteriors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from samesign.concordance.em import maximise
from samesign.concordance.tiered.kernel import add_scores, expected_counts
from samesign.concordance.tiered.layout import Layout, lay_out
from samesign.concordance.tiered.null import null_limits
from samesign.concordance.tiered.parameters import Parameters, Space, lift, make_tables
from samesign.concordance.tiered.priors import Pulls, log_prior, pulls_for
from samesign.concordance.tiered.starts import first_parameters
from samesign.concordance.tiered.tables import make_room
from samesign.concordance.tiered.tally import Tally
from samesign.concordance.tiered.update import update
from samesign.runtime.arrays import Floats
from samesign.runtime.parallel import map_items
from samesign.studies.origin import SharedControl

TEMPERATURE = 10.0  # a start whose log posterior is this far under the best has 1/e of its weight
TOLERANCE, WARM_TOLERANCE = 1e-5, 1e-3  # of the log posterior, a gene
CHANCE_GAIN = 10.0  # in log-likelihood over the null alone, which a fit to pure noise seldom passes
LEAST_WEIGHT = 1e-3  # of a start that is worth keeping, against the best


class Solved(NamedTuple):
    parameters: Parameters
    objective: float
    log_density: float
    passes: int
    converged: bool


class OnOffFit(NamedTuple):
    layout: Layout
    solutions: tuple[Parameters, ...]  # the best first
    weights: Floats  # they sum to the chance that any gene changes at all
    log_likelihood: float  # of the best
    parameter_count: int
    passes: int
    converged: bool


class _Problem(NamedTuple):
    layout: Layout
    space: Space
    pulls: Pulls
    tolerance: float


def fit_on_off(
    z: Floats,
    shared_controls: Sequence[SharedControl],
    seeds: list[int],
    *,
    resumed: Sequence[Parameters] = (),
    free_width: bool = False,
    sizes_known: bool = False,
) -> OnOffFit:
    """Start once from each seed, or else go on from the `resumed` solutions to a loose tolerance."""
    first = resumed or first_parameters(z, seeds, free_width)
    problem = _Problem(
        lay_out(z, shared_controls),
        Space(first[0], *null_limits(z, free_width)),
        pulls_for(len(z), z.shape[1], free_width, sizes_known=sizes_known),
        len(z) * (WARM_TOLERANCE if resumed else _tolerance(z)),
    )
    found = map_items(_solve, problem, first, stage="" if resumed else "Fitting the model")
    found.sort(key=lambda one: -one.objective)
    weights = np.exp([(one.objective - found[0].objective) / TEMPERATURE for one in found])
    weights = weights[weights > LEAST_WEIGHT]
    constant = np.count_nonzero(~np.isnan(z)) * (lift(z.shape[1]) + 0.5 * np.log(2 * np.pi))
    return OnOffFit(
        problem.layout,
        tuple(one.parameters for one in found[: len(weights)]),
        weights / weights.sum() * _any_change(problem.layout, found[0]),
        float(found[0].log_density - constant),
        problem.space.free,
        sum(one.passes for one in found),
        all(one.converged for one in found),
    )


def _any_change(layout: Layout, best: Solved) -> float:
    """In pure noise the few most extreme genes would make a class of their own, and vouch for each other."""
    p = best.parameters
    tables = make_tables(p._replace(share=np.eye(p.share.size)[-1]), layout.shared_variance)
    if_none_did = expected_counts(layout, tables, make_room(layout, tables))[0]
    return float(expit(best.log_density - if_none_did - CHANCE_GAIN))


def add_on_off_scores(fitted: OnOffFit, weight: float, floor: Floats, tally: Tally) -> None:
    """Add `weight` times the model's posterior to the tally."""
    for parameters, share in zip(fitted.solutions, fitted.weights, strict=True):
        tables = make_tables(parameters, fitted.layout.shared_variance)
        add_scores(fitted.layout, tables, floor, tally, float(weight * share))


def _tolerance(z: Floats) -> float:
    """Weak signal makes a flat likelihood, on which the calls would depend on where each start stopped."""
    return TOLERANCE * float(np.clip(np.nanmean(z**2) - 1, 0.1, 1.0)) ** 2


def _solve(problem: _Problem, start: Parameters) -> Solved:
    layout, space, pulls, tolerance = problem
    room = make_room(layout, make_tables(start, layout.shared_variance))

    def step(flat: Floats) -> tuple[Floats, float]:
        p = space.expand(flat)
        tables = make_tables(p, layout.shared_variance)
        log_density, counts = expected_counts(layout, tables, room)
        better = update(p, tables, counts, layout.shared_variance, pulls)
        return space.flatten(better), log_density + log_prior(p, pulls)

    end = maximise(step, space.flatten(start), tolerance=tolerance)
    p = space.expand(end.parameters)
    return Solved(p, end.objective, end.objective - log_prior(p, pulls), end.passes, end.converged)
