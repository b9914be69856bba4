"""A scale on which a t statistic's noise is the same for every effect (Hedges and Olkin 1985).

A z-score has the right law only where there is no effect. Large effects are squeezed, noise and all, and
would seem to agree between studies more closely than they do.
"""

import numpy as np

from samesign.differential.tails import quick_t_from_z
from samesign.runtime.arrays import Floats


def steady_from_z(z: Floats, df: float) -> Floats:
    """Of one study's z-scores, which came from t statistics with this many degrees of freedom."""
    return np.sqrt(2 * df - 1) * np.arcsinh(quick_t_from_z(z, df) / np.sqrt(2 * df))
