"""Keeping the names of nearby points off each other, for any renderer."""

from collections.abc import Sequence

Box = tuple[float, float, float, float]  # x, y, width, height
MOST_LINES = 8


def clear_shift(box: Box, taken: Sequence[Box], low: float, high: float) -> float:
    """The least move along y, in whole lines, that clears `taken` and stays within bounds; 0 if none does."""
    x, y, width, height = box
    beside = [(at, tall) for left, at, wide, tall in taken if left < x + width and x < left + wide]
    for lines in sorted(range(-MOST_LINES, MOST_LINES + 1), key=abs):
        new = y + lines * height
        is_inside = not lines or low <= new <= high - height
        if is_inside and all(new + height <= at or at + tall <= new for at, tall in beside):
            return lines * height
    return 0.0
