"""Between t, p and z, by way of the log of the smaller tail, so that z stays finite."""

import numpy as np
from scipy import special

from samesign.runtime.arrays import Floats

SMALLEST_TAIL = 1e-300


def two_sided_p(z: Floats) -> Floats:
    return 2 * special.ndtr(-np.abs(z))


def z_from_log_p(log_p: Floats) -> Floats:
    """The unsigned z of a two-sided p-value."""
    return np.abs(special.ndtri_exp(log_p - np.log(2)))


def z_from_t(t: Floats, df: Floats | float) -> Floats:
    """The normal deviate with the same tail as t."""
    size, freedom = np.broadcast_arrays(np.abs(t), np.minimum(df, 1e15))
    z = _by_expansion(size, freedom)
    rest = (freedom < 30) | (size * size > 0.4 * freedom)  # elsewhere the expansion is good to 1e-10
    if rest.any():
        z[rest] = np.abs(special.ndtri_exp(_log_tail(size[rest], freedom[rest])))
    return np.copysign(z, t)


def quick_z_from_t(t: Floats, df: Floats) -> Floats:
    """The first term of Hill's (1970) series: within 1% of `z_from_t` from five degrees of freedom on."""
    return np.copysign(np.sqrt((df - 0.5) * np.log1p(t * t / df)), t)


def quick_t_from_z(z: Floats, df: Floats | float) -> Floats:
    """The inverse of `quick_z_from_t`."""
    return np.copysign(np.sqrt(df * np.expm1(np.minimum(z * z / (df - 0.5), 500))), z)


def _by_expansion(t: Floats, df: Floats) -> Floats:
    """Hill's (1970) series, some twenty times quicker than the incomplete beta function."""
    a = np.maximum(df - 0.5, 0.5)
    b = 48 * a * a
    y = a * np.log1p(t * t / df)
    correction = (((-0.4 * y - 3.3) * y - 24) * y - 85.5) / (0.8 * y * y + 100 + b)
    return ((correction + y + 3) / b + 1) * np.sqrt(y)


def _log_tail(t: Floats, df: Floats) -> Floats:
    tail = special.stdtr(df, -t)
    log_tail = np.log(np.maximum(tail, SMALLEST_TAIL))
    far = tail < SMALLEST_TAIL
    t, df = t[far], df[far]
    # Two terms of Mills' ratio. t is over 37 here, so the next is below 2e-6.
    log_density = -(df + 1) / 2 * np.log1p(t * t / df) - np.log(df) / 2 - special.betaln(df / 2, 0.5)
    log_tail[far] = log_density + np.log(1 / t + t / df) + np.log1p(-df / (df + 2) / (t * t))
    return log_tail
