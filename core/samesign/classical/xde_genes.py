"""XDE's updates of each gene's own parameters. Arrays are genes x studies, after any first axis.

Each works on the genes from `first` on, as many as it is given random numbers for.
"""

import numpy as np

from samesign.runtime.arrays import Floats
from samesign.runtime.kernel import helper, kernel
from samesign.runtime.vector_math import exp

LEVEL, EFFECT = 0, 1  # ν and Δ
VARIANCE, RATIO = 0, 1  # σ² and φ


@helper
def _whiten(precision: Floats, extra: Floats, vector: Floats, factor: Floats) -> float:
    """With L L' = precision + diag(extra), put L in `factor` and L⁻¹ vector in `vector`.

    Returns the log of the Gaussian integral, up to a constant: |L⁻¹ vector|² / 2 - log |L|. The diagonal of
    `factor` holds reciprocals.
    """
    square, determinant = 0.0, 1.0
    for p in range(vector.size):
        left, value = precision[p, p] + extra[p], vector[p]
        for q in range(p):
            entry = precision[p, q]
            for r in range(q):
                entry -= factor[p, r] * factor[q, r]
            entry *= factor[q, q]
            factor[p, q] = entry
            left -= entry * entry
            value -= entry * vector[q]
        factor[p, p] = 1 / np.sqrt(left)
        vector[p] = value * factor[p, p]
        square += vector[p] * vector[p]
        determinant *= factor[p, p]
    return square / 2 + np.log(determinant)


@helper
def _draw(factor: Floats, vector: Floats, normal: Floats, out: Floats) -> None:
    """A draw from the normal that `_whiten` has just factored."""
    for p in range(vector.size - 1, -1, -1):
        value = vector[p] + normal[p]
        for q in range(p + 1, vector.size):
            value -= factor[q, p] * out[q]
        out[p] = value * factor[p, p]


@kernel
def draw_means(
    first: int,
    mean: Floats,
    weight: Floats,
    scale: Floats,
    precision: Floats,
    threshold: Floats,
    normal: Floats,
    standard: Floats,
    active: Floats,
) -> None:
    """Gibbs draws of δ with Δ integrated out, then Δ, then ν.

    `weight` is the precision of each group's `mean`. ν and Δ are `standard` times `scale`, and `standard` has
    the prior `precision`. δ, in `active`, is 1 where the log evidence passes the random `threshold`.
    """
    studies = mean.shape[2]
    extra, vector, factor = np.empty(studies), np.empty(studies), np.empty((studies, studies))
    for n in range(normal.shape[1]):
        g = first + n
        for which in (EFFECT, LEVEL):
            other = 1 - which
            for p in range(studies):
                known = standard[other, g, p] * scale[other, g, p]
                low, high = weight[0, g, p], weight[1, g, p]
                if which == EFFECT:
                    pull = high * (mean[1, g, p] - known) - low * (mean[0, g, p] - known)
                else:
                    pull = high * (mean[1, g, p] - known) + low * (mean[0, g, p] + known)
                vector[p] = pull * scale[which, g, p]
                extra[p] = (low + high) * scale[which, g, p] ** 2
            evidence = _whiten(precision[which], extra, vector, factor)
            if which == EFFECT:
                active[g] = evidence > threshold[n]
            if which == LEVEL or active[g]:
                _draw(factor, vector, normal[which, n], standard[which, g])
            else:
                for p in range(studies):
                    standard[EFFECT, g, p] = 0


@kernel
def draw_variances(
    first: int,
    data: Floats,
    gamma: Floats,
    power: Floats,
    precision: Floats,
    active: Floats,
    normal: Floats,
    patience: Floats,
    logs: Floats,
    scale: Floats,
    standard: Floats,
    weight: Floats,
) -> None:
    """Metropolis steps on the `logs` of σ² and φ, holding ν and Δ; `scale`, `standard` and `weight` follow.

    `data` stacks a Summary's arrays, and `gamma` is [VARIANCE or RATIO, shape or rate, study]. A step is
    taken if it loses less log density than `patience`, which is exponentially distributed.
    """
    mean, size, squares, df = data[0], data[1], data[2], data[3]
    studies = mean.shape[2]
    for n in range(normal.shape[1]):
        g = first + n
        for p in range(studies):
            level = standard[LEVEL, g, p] * scale[LEVEL, g, p]
            effect = standard[EFFECT, g, p] * scale[EFFECT, g, p]
            low = squares[0, g, p] + size[0, g, p] * (mean[0, g, p] - level + effect) ** 2
            high = squares[1, g, p] + size[1, g, p] * (mean[1, g, p] - level - effect) ** 2
            half_df = (df[0, g, p] + df[1, g, p]) / 2
            variance, ratio = exp(logs[VARIANCE, g, p]), exp(logs[RATIO, g, p])

            shape, rate = gamma[RATIO, 0, p], gamma[RATIO, 1, p]
            step = 2.4 * normal[RATIO, n, p] / np.sqrt(half_df + shape + 0.5)
            new = ratio * exp(step)
            gain = (shape + (df[1, g, p] - df[0, g, p]) / 2) * step - rate * (new - ratio)
            gain -= (low * (1 / new - 1 / ratio) + high * (new - ratio)) / (2 * variance)
            if gain > -patience[RATIO, n, p] and abs(logs[RATIO, g, p] + step) < 30:
                logs[RATIO, g, p] += step
                ratio = new

            shape, rate = gamma[VARIANCE, 0, p], gamma[VARIANCE, 1, p]
            step = 2.4 * normal[VARIANCE, n, p] / np.sqrt(half_df + shape + 0.5)
            new = variance * exp(step)
            gain = (shape - half_df) * step - rate * (new - variance)
            gain -= (low / ratio + high * ratio) * (1 / new - 1 / variance) / 2
            shrink = (exp(-power[LEVEL, p] * step / 2), exp(-power[EFFECT, p] * step / 2))
            for which in range(1 + int(active[g])):
                pull = 0.0
                for q in range(studies):
                    pull += precision[which, p, q] * standard[which, g, q]
                change = standard[which, g, p] * (shrink[which] - 1)
                gain -= change * (pull + precision[which, p, p] * change / 2) + power[which, p] * step / 2
            if gain > -patience[VARIANCE, n, p] and abs(logs[VARIANCE, g, p] + step) < 60:
                logs[VARIANCE, g, p] += step
                variance = new
                for which in range(2):
                    standard[which, g, p] *= shrink[which]
                    scale[which, g, p] /= shrink[which]
            weight[0, g, p] = size[0, g, p] / (variance * ratio)
            weight[1, g, p] = size[1, g, p] * ratio / variance
