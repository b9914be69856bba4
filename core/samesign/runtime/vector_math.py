"""Functions that vectorise. The C library's are called one value at a time, and are five times slower."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from samesign.runtime.kernel import helper

LOG2_E = 1.4426950408889634
LN_2 = 0.6931471805599453


@intrinsic
def _two_to(_: Any, whole: Any) -> Any:
    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        biased = builder.add(builder.fptosi(arguments[0], ir.IntType(32)), ir.IntType(32)(1023))
        return builder.bitcast(builder.shl(builder.zext(biased, word), word(52)), ir.DoubleType())

    return types.float64(types.float64), build


@helper
def exp(x: float) -> float:
    """e to the power x, for x from -700 to 700, with a relative error under 1e-13."""
    whole = np.floor(x * LOG2_E + 0.5)
    r = x - whole * LN_2
    high = 1 / 720 + r * (1 / 5040 + r * (1 / 40320 + r * (1 / 362880 + r * (1 / 3628800 + r / 39916800))))
    return _two_to(whole) * (
        1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * high)))))
    )


@helper
def normal_cdf(x: float) -> float:
    """The standard normal distribution function, to within 1e-7 (Abramowitz and Stegun 1964, 26.2.17)."""
    size = abs(x)
    size = 20.0 if size > 20.0 else size
    t = 1 / (1 + 0.2316419 * size)
    series = t * (0.319381530 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))))
    tail = 0.3989422804014327 * exp(-0.5 * size * size) * series
    return tail if x < 0 else 1 - tail
