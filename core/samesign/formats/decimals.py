"""Plain decimals read from text by a kernel, which lets other threads run as numpy's parser does not."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from samesign.runtime.arrays import Floats, Ints
from samesign.runtime.kernel import kernel

_TAB, _END, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _A, _E, _N, _SMALL_E = b"\t\n+-.09AENe"
# Up to 15 digits and these powers are exact as floats, so one operation rounds correctly (Clinger 1990).
_POWERS = np.array([float(10**power) for power in range(23)])
_MOST = 10**15


def read_decimals(lines: Sequence[str], width: int, columns: Sequence[int]) -> Floats | None:
    """The numbers in `columns` of lines that have `width` cells each; None if one is not that plain."""
    slots = np.full(width, -1)
    slots[columns] = np.arange(len(columns))
    values = np.empty((len(lines), len(columns)))
    text = np.frombuffer("\n".join([*lines, ""]).encode(), np.uint8)
    return values if _fill(text, slots, _POWERS, values) else None


@kernel
def _fill(text: NDArray[np.uint8], slots: Ints, powers: Floats, values: Floats) -> bool:
    at = 0
    for row in range(len(values)):
        for column, slot in enumerate(slots):
            if slot < 0:
                while text[at] != _TAB and text[at] != _END:
                    at += 1
            elif text[at] == _TAB or text[at] == _END or (text[at] == _N and text[at + 1] == _A):
                values[row, slot] = np.nan
                at += 2 * (text[at] == _N)
            else:
                negative = text[at] == _MINUS
                at += negative
                start, point, digits = at, -1, 0
                while digits < _MOST:
                    if _ZERO <= text[at] <= _NINE:
                        digits = 10 * digits + (text[at] - _ZERO)
                    elif text[at] == _POINT and point < 0:
                        point = at
                    else:
                        break
                    at += 1
                if digits >= _MOST or at - start == (point >= 0):
                    return False
                power = point + 1 - at if point >= 0 else 0
                if text[at] == _E or text[at] == _SMALL_E:
                    sign = -1 if text[at + 1] == _MINUS else 1
                    at += 1 + (sign < 0 or text[at + 1] == _PLUS)
                    start, exponent = at, 0
                    while _ZERO <= text[at] <= _NINE and exponent < 1000:
                        exponent = 10 * exponent + (text[at] - _ZERO)
                        at += 1
                    if at == start:
                        return False
                    power += sign * exponent
                if abs(power) >= len(powers):
                    return False
                size = digits / powers[-power] if power < 0 else digits * powers[power]
                values[row, slot] = -size if negative else size
            if text[at] != (_END if column == len(slots) - 1 else _TAB):
                return False
            at += 1
    return True
