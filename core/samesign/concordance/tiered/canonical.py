"""One arrangement of a z-score matrix, whatever its order of genes and studies and its overall sign.

The fit sees only this arrangement, so shuffling the input or negating it changes no digit of a score.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samesign.differential.residuals import Residuals
from samesign.runtime.arrays import Floats, Ints
from samesign.studies.origin import SharedControl


class Frame(NamedTuple):
    """The studies' order and the sign. A resumed fit keeps the frame of the fit that it resumes."""

    studies: Ints
    sign: int

    def arrange(self, z: Floats) -> tuple[Floats, Ints]:
        """Return z in this frame with its genes sorted, and the rows that they came from.

        Sorting by the sum of z also puts like genes in one block, where the kernel skips unlikely classes.
        """
        turned = np.ascontiguousarray(self.sign * z[:, self.studies] + 0.0)  # adding 0 turns -0 into 0
        turned[np.isnan(turned)] = np.nan  # one bit pattern
        by_bytes = np.argsort(turned.view(f"V{turned.strides[0]}").ravel())
        rows = by_bytes[np.argsort(np.nansum(turned[by_bytes], axis=1), kind="stable")]
        return turned[rows], rows

    def arrange_residuals(self, residuals: Sequence[Residuals | None], rows: Ints) -> list[Residuals | None]:
        """One entry a study, even if `residuals` is empty."""
        ordered = [residuals[study] if residuals else None for study in self.studies]
        return [each and each._replace(t=self.sign * each.t).take(rows) for each in ordered]

    def renumber(self, shared_controls: Sequence[SharedControl]) -> list[SharedControl]:
        place = np.argsort(self.studies)
        return [SharedControl(tuple(place[list(c.studies)].tolist()), c.loadings) for c in shared_controls]

    def restore(self, by_study: np.ndarray) -> np.ndarray:
        """Put the first axis back in the caller's order of studies."""
        return by_study[np.argsort(self.studies)]


def canonical_frame(z: Floats) -> Frame:
    sizes = [np.sort(np.abs(np.nan_to_num(column))).tobytes() for column in z.T]
    studies = np.array(sorted(range(len(sizes)), key=sizes.__getitem__))
    return min(Frame(studies, 1), Frame(studies, -1), key=lambda frame: frame.arrange(z)[0].tobytes())
