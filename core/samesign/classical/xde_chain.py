"""XDE's Markov chain: Metropolis within Gibbs."""

from typing import Any, NamedTuple

import numpy as np

from samesign.classical.xde_genes import EFFECT, LEVEL, RATIO, VARIANCE, draw_means, draw_variances
from samesign.classical.xde_shared import draw_gammas, draw_powers, draw_precision
from samesign.classical.xde_summary import Summary
from samesign.runtime.arrays import Floats
from samesign.runtime.parallel import map_items
from samesign.runtime.progress import report

MOST_VARIANCE = (np.inf, 50.0)  # of ν and of Δ: the paper's γ² and c²
GENES_AT_ONCE = 3200


class Posterior(NamedTuple):
    """Each gene's shares of the draws, and the means of the shared parameters as plain values."""

    differential: Floats
    up: Floats
    down: Floats
    discordant: Floats
    shared: dict[str, Any]


class Chain:
    """The state. Pairs of arrays are [LEVEL or EFFECT, ...] or [VARIANCE or RATIO, ...]."""

    def __init__(self, data: Summary, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.data = np.array(data)
        _, genes, studies = data.mean.shape
        df = np.maximum(data.df.sum(axis=0) - 2, 0)
        variance = (data.squares.sum(axis=0) + 1) / (df + 1)  # drawn a little towards the median gene's
        self.logs = np.stack([np.log(variance), self.rng.normal(0, 0.2, variance.shape)])
        shape = 0.5 + 1 / (self.logs.var(axis=1) + 0.01)
        self.gamma = np.stack([shape, shape / np.exp(self.logs).mean(axis=1)], axis=1)
        self.weight = data.size / variance
        self.latent_power = np.array([np.full(studies, 0.1), np.full(studies, 0.9)])
        self.scale = self._scale()
        level = data.mean.mean(axis=0) / self.scale[LEVEL]
        self.standard = np.stack([level, np.zeros_like(level)])
        self.precision = np.linalg.inv(
            [level.T @ level / genes + 0.01 * np.eye(studies), 0.25 * np.eye(studies)]
        )
        self.share = 0.1  # ξ, of differential genes
        self.active = np.zeros(genes)  # δ
        firsts = range(0, genes, GENES_AT_ONCE)
        self.blocks = list(zip(firsts, [self.rng, *self.rng.spawn(len(firsts) - 1)], strict=True))

    @property
    def power(self) -> Floats:
        return self.latent_power.clip(0, 1)

    def update_genes(self, block: tuple[int, np.random.Generator]) -> None:
        """Given the shared parameters genes are independent, so blocks of them may be drawn side by side."""
        first, rng = block
        size = self.logs[:, first : first + GENES_AT_ONCE].shape
        odds = np.log(self.share / (1 - self.share)) + np.linalg.slogdet(self.precision[EFFECT])[1] / 2
        noise = (rng.logistic(size=size[1]) - odds, rng.standard_normal(size))
        state = (self.standard, self.active)
        draw_means(first, self.data[0], self.weight, self.scale, self.precision, *noise, *state)
        noise = (rng.standard_normal(size), rng.standard_exponential(size))
        changed = (self.logs, self.scale, self.standard, self.weight)
        draw_variances(
            first, self.data, self.gamma, self.power, self.precision, self.active, *noise, *changed
        )

    def step(self) -> None:
        map_items(Chain.update_genes, self, self.blocks)
        rng = self.rng
        active = np.flatnonzero(self.active)
        self.share = rng.beta(1 + len(active), 1 + len(self.active) - len(active))
        for which, genes in ((LEVEL, slice(None)), (EFFECT, active)):
            standard, logs = self.standard[which, genes], self.logs[VARIANCE, genes]
            self.precision[which] = draw_precision(rng, self.precision[which], standard, MOST_VARIANCE[which])
            self.latent_power[which] = draw_powers(
                rng, self.latent_power[which], self.precision[which], standard, logs
            )
        scale = self._scale()
        self.standard *= self.scale / scale
        self.scale = scale
        self.gamma = draw_gammas(rng, self.gamma, self.logs)

    def shared(self) -> dict[str, Any]:
        covariance = np.linalg.inv(self.precision[EFFECT])
        sd = np.sqrt(np.diag(covariance))
        return {
            "share_differential": self.share,
            "effect_sd": 2 * sd,  # of case minus control, in standard deviations of the median gene
            "effect_correlation": covariance / np.outer(sd, sd),
            "effect_power": self.power[EFFECT],
            "variance_ratio": self.gamma[RATIO, 0] / self.gamma[RATIO, 1],
        }

    def _scale(self) -> Floats:
        return np.exp(self.power[:, None] / 2 * self.logs[VARIANCE])


def run_chain(data: Summary, iterations: int, seed: int) -> Posterior:
    """Average the last two thirds of the draws. Only studies that measured a gene give it a sign."""
    chain, measured = Chain(data, seed), (data.df[0] > 0) * 1.0
    ones = np.ones(measured.shape[1])
    studies = measured @ ones
    enough = studies >= min(2, len(ones))
    counts, sums = np.zeros((4, len(measured))), dict.fromkeys(chain.shared(), 0.0)
    burn_in = iterations // 3
    for done in range(iterations):
        report("Sampling XDE", done, iterations)
        chain.step()
        if done >= burn_in:
            balance = (np.sign(chain.standard[EFFECT]) * measured) @ ones
            mixed = chain.active * (np.abs(balance) < studies)
            counts += [chain.active, enough & (balance == studies), enough & (balance == -studies), mixed]
            sums = {name: sums[name] + value for name, value in chain.shared().items()}
    report("Sampling XDE", iterations, iterations)
    kept = iterations - burn_in
    differential, up, down, discordant = counts / kept
    return Posterior(
        differential, up, down, discordant, {name: np.divide(x, kept).tolist() for name, x in sums.items()}
    )
