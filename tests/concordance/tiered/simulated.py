"""Z-scores with known truth. The effects follow neither the model's shapes nor those of ../shared/tools."""

import numpy as np

from samesign.concordance.calling import called
from samesign.studies.origin import SharedControl


def effects(rng, genes, studies, *, active=0.25, up=0.5, heterogeneity=0.25):
    """True effects: a third of the active genes are silent or reversed in up to a third of the studies."""
    sign = rng.choice([0, 1, -1], (genes, 1), p=[1 - active, active * up, active * (1 - up)])
    odd_studies = (rng.random((genes, 1)) < 1 / 3) * rng.integers(1, max(1, studies // 3) + 1, (genes, 1))
    odd = rng.random((genes, studies)).argsort(axis=1) < odd_studies
    state = sign * np.where(odd, rng.choice([0, -1], odd.shape, p=[0.9, 0.1]), 1)
    strength = 1.5 + rng.lognormal(0.5, 0.6, (genes, 1))
    shape = heterogeneity**-2
    return state * strength * rng.uniform(0.75, 1.3, studies) * rng.gamma(shape, 1 / shape, state.shape)


def simulate(seed, genes, studies, *, dead=False, tails=None, missing=0.0, loadings=None, **of_effects):
    """Return z and the true signs, NaN where z is. `tails` is the degrees of freedom of Student noise."""
    rng = np.random.default_rng(seed)
    effect = effects(rng, genes, studies, **of_effects)
    if dead:
        effect[:, -1] = 0
    noise = rng.standard_t(tails, effect.shape) if tails else rng.normal(size=effect.shape)
    if loadings is not None:
        noise = noise * np.sqrt(1 - np.square(loadings)) + rng.normal(size=(genes, 1)) * loadings
    z = np.where(rng.random(effect.shape) < missing, np.nan, effect + noise)
    scored = np.sum(~np.isnan(z), axis=1) > max(1, studies / 2)
    return z[scored], np.where(np.isnan(z), np.nan, np.sign(effect))[scored]


def one_control(loadings):
    return [SharedControl(tuple(range(len(loadings))), tuple(loadings))]


def calls(fit, least=None):
    """+1, -1 or 0 for each gene, at 5%, for at least `least` studies (default: all)."""
    up, down = called(fit.scores[:, least - 1 if least else -1], 0.05)
    return up.astype(int) - down


def outcome(fit, truth, least=None):
    """The numbers of true and of false calls."""
    least = least or truth.shape[1]
    measured = np.sum(~np.isnan(truth), axis=1)
    made = called(fit.scores[:, least - 1], 0.05, apart=measured < least)
    right = np.array([np.sum(truth == sign, axis=1) >= np.minimum(least, measured) for sign in (1, -1)])
    return np.array([np.sum(made & right), np.sum(made & ~right)])
