"""The model of docs/model.md, summed over all its patterns or cells. It shares no code with the fit."""

from collections import defaultdict
from functools import reduce
from itertools import product

import numpy as np
from scipy.stats import multivariate_normal, norm


def pattern_chances(parameters, sign):
    """Each pattern of -1, 0 and +1, with its chance of being drawn by an active gene of this sign."""
    lapses, motifs = np.array(parameters["lapses"]), np.array(parameters["motifs"])
    shares = np.array(parameters["class_shares"])[:, 0 if sign > 0 else 1]
    for pattern in product((-1, 0, 1), repeat=len(lapses)):
        role = 1 - sign * np.array(pattern)  # 0 same, 1 silent, 2 opposite
        odd = np.flatnonzero(role)
        consistent = {0: 1 - lapses.sum(), 1: lapses[odd, role[odd] - 1].sum()}.get(len(odd), 0.0)
        yield pattern, shares @ [consistent, *motifs[np.arange(len(role)), :, role].prod(axis=0)]


def density(parameters, x, study, state, strength, shared):
    """Of the values x in one study, when a variance `shared` of their noise has been taken out."""
    width, outliers = parameters["null_width"][study], parameters["outliers"][study]
    if state == 0:
        core, wide = (norm.pdf(x, scale=np.sqrt((times * width) ** 2 - shared)) for times in (1, 2.5))
        value = (1 - outliers) * core + outliers * wide
    else:
        mode = strength * parameters["power"][study]
        below, above = np.sqrt(width**2 - shared + (np.array(parameters["spread"]) * mode) ** 2)
        gap = state * x - mode
        value = norm.pdf(gap / np.where(gap < 0, below, above)) * 2 / (below + above)
    return np.where(np.isnan(x), 1.0, value)


def beyond_floor(parameters, x, study, state, strength, shared, floor):
    """The chance that an active study's effect is larger than the floor, given its values x."""
    mode, noise = strength * parameters["power"][study], parameters["null_width"][study] ** 2 - shared
    gap = np.nan_to_num(state * x - mode)
    prior = (np.where(gap < 0, *parameters["spread"]) * mode) ** 2
    return norm.sf(floor, mode + gap * prior / (prior + noise), np.sqrt(prior * noise / (prior + noise)))


def add_pattern(scores, without_each, joint, pattern, measured):
    """Credit each claim that is true of genes whose studies pass up (1), down (-1) or not at all (0)."""
    studies = len(pattern)
    for side, way in enumerate((1, -1)):
        passes = (np.array(pattern) == way) & measured
        for least in range(1, studies + 1):
            scores[side, least - 1] += joint * (passes.sum(axis=1) >= np.minimum(least, measured.sum(axis=1)))
        for k in range(studies):
            without_each[k, side] += joint * np.delete(passes == measured, k, axis=1).all(axis=1)


def brute_force(z, parameters, shared_controls=(), floors=None):
    """The on-off model's log-likelihood, scores, and scores without each study, from `Fit.parameters`."""
    z = z.clip(-np.array(parameters["cap"]), parameters["cap"]) - parameters["centre"]
    genes, studies = z.shape
    noise = np.linspace(-7, 7, 141)[:, None]
    weight = norm.pdf(noise[:, 0]) / norm.pdf(noise).sum()
    groups = [dict(zip(*control, strict=True)) for control in shared_controls]
    alone = [k for k in range(studies) if not any(k in group for group in groups)]

    loadings = {k: loading for group in groups for k, loading in group.items()}
    outcomes = (True,) if floors is None else (True, False)  # whether an active study is beyond its floor

    def joint_density(strength):
        table = {}
        for k, state in product(range(studies), (-1, 0, 1)):
            loading = loadings.get(k, 0.0)
            given = (
                parameters,
                z[:, k] - (loading * noise if loading else 0),
                k,
                state,
                strength,
                loading**2,
            )
            beyond = beyond_floor(*given, floors[k]) if state and floors is not None else 1.0
            table[k, state, True], table[k, state, False] = (
                density(*given) * beyond,
                density(*given) * (1 - beyond),
            )
        return lambda pattern, beyond: np.prod(
            [table[k, pattern[k], beyond[k]] for k in alone]
            + [
                weight @ np.prod([table[k, pattern[k], beyond[k]] for k in group], axis=0) for group in groups
            ],
            axis=0,
        )

    total = parameters["null_share"] * joint_density(1.0)([0] * studies, [True] * studies)
    passing = defaultdict(float)
    for share, strength in zip(parameters["tier_shares"], parameters["tier_strengths"], strict=True):
        given = joint_density(strength)
        for sign in (1, -1):
            for (pattern, chance), beyond in product(
                pattern_chances(parameters, sign), product(outcomes, repeat=studies)
            ):
                passing[tuple(np.multiply(pattern, beyond))] += share * chance * given(pattern, beyond)
    scores, without_each = np.zeros((2, studies, genes)), np.zeros((studies, 2, genes))
    for pattern, joint in passing.items():
        total = total + joint
        add_pattern(scores, without_each, joint, pattern, ~np.isnan(z))
    return np.log(total).sum(), scores / total, without_each / total


def graded_gene(graded, shares, lapse_share, gene, floors):
    """One gene's log density under the graded model, and its scores, from full covariance matrices."""
    seen = ~np.isnan(graded.values[gene])
    correlation = np.zeros((len(seen), len(seen)))
    for studies, loadings in graded.shared_controls:
        correlation[np.ix_(studies, studies)] = np.outer(loadings, loadings)
    np.fill_diagonal(correlation, 1.0)
    noise = (correlation * np.sqrt(np.outer(graded.noise[gene], graded.noise[gene])))[np.ix_(seen, seen)]
    x, scores = graded.values[gene, seen], np.zeros((2, len(seen)))
    unchanged = multivariate_normal(-graded.offset[gene, seen], noise + np.diag(graded.doubt[gene, seen]))
    total = shares[-1] * unchanged.pdf(x)
    for share, (variances, level) in zip(
        shares[:-1], product(graded.own_variances, graded.levels), strict=True
    ):
        mean, own = level * graded.power[seen], np.diag(variances[seen])
        joint = share * multivariate_normal(mean, own + noise).pdf(x)
        gain = own @ np.linalg.inv(own + noise)
        effect = graded.offset[gene, seen] + mean + gain @ (x - mean)
        sd = np.sqrt(np.diag(own - gain @ own) + graded.doubt[gene, seen])
        silent = norm.pdf(x, -graded.offset[gene, seen], np.sqrt((graded.noise + graded.doubt)[gene, seen]))
        swaps = silent / norm.pdf(x, mean, np.sqrt(np.diag(own + noise)))
        for lapsing, chance in enumerate([*(lapse_share / len(x) * swaps), 1 - lapse_share]):
            total += joint * chance
            for side, sign in enumerate((1, -1)):
                chances = norm.sf(floors[seen], sign * effect, sd) * (np.arange(len(x)) != lapsing)
                exactly = reduce(np.convolve, ([1 - each, each] for each in chances))
                at_least = [exactly[min(least, len(x)) :].sum() for least in range(1, len(seen) + 1)]
                scores[side] += joint * chance * np.array(at_least)
    return np.log(total), scores / total


def correlated_null(z, loadings):
    """The log-likelihood of null z-scores whose noise has one common factor."""
    covariance = np.outer(loadings, loadings)
    np.fill_diagonal(covariance, 1.0)
    return multivariate_normal(cov=covariance).logpdf(z).sum()
