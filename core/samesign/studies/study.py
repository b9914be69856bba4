"""A checked study, as every later step receives it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from samesign.runtime.arrays import Floats, Ints
from samesign.runtime.notes import Note
from samesign.studies.annotation import Annotation

Scale = Literal["log", "counts", "as-is"]


@dataclass(frozen=True, slots=True)
class Provenance:
    """What was read, and what was done to it."""

    format: str = "table"
    transform: str = "none"  # in words: "log2(x + 1)"
    id_kind: str = ""  # of the genes as they leave: "symbol", "Entrez", "Ensembl", ...
    rows_read: int = 0
    lost: dict[str, int] = field(default_factory=dict)  # reason -> rows; with the genes kept, rows_read
    fingerprint: str = ""  # of a table of results, which has no samples to know it by


@dataclass(frozen=True, slots=True, eq=False)
class Study:
    """A study with samples. "Up" is higher in the last of `groups`."""

    name: str
    genes: pd.Index  # unique text
    samples: pd.Index
    values: Floats  # genes x samples, C order, NaN where missing; linear values have been logged
    scale: Scale
    groups: tuple[str, ...]  # (control, case), or ordered groups from lowest to highest
    group: Ints  # per sample, its place in `groups`; -1 for no label, which only merging allows
    pair: Ints | None = None  # per sample, its subject; each subject has one sample of each group
    covariates: Floats | None = None  # samples x columns, numeric and of full rank with the design
    fingerprints: tuple[str, ...] = ()  # per sample, a sketch of its values as read
    provenance: Provenance = Provenance()
    groups_named: bool = True  # by the sheet; if not, `groups` is every label found, in no meaningful order

    def take(self, columns: Ints) -> "Study":
        """The study with only these samples."""
        return replace(
            self,
            samples=self.samples[columns],
            values=np.ascontiguousarray(self.values[:, columns]),
            group=self.group[columns],
            pair=None if self.pair is None else self.pair[columns],
            covariates=None if self.covariates is None else self.covariates[columns],
            fingerprints=tuple(self.fingerprints[i] for i in columns) if self.fingerprints else (),
        )


@dataclass(frozen=True, slots=True, eq=False)
class ReportedStudy:
    """A published table of results, turned so that a positive sign is higher in the case group.

    Each array has one value a gene, and is NaN where the table has none.
    """

    name: str
    genes: pd.Index
    groups: tuple[str, ...]  # (control, case)
    effect: Floats  # log2
    se: Floats
    statistic: Floats  # signed
    p: Floats  # two-sided and unadjusted; may be 0
    provenance: Provenance = Provenance()


@dataclass(frozen=True, slots=True, eq=False)
class Collection:
    """All that a study sheet describes. Its genes have one spelling across studies."""

    studies: tuple[Study | ReportedStudy, ...]  # in the sheet's order, without those that have errors
    notes: tuple[Note, ...]  # every problem found, errors included
    files: tuple[Path, ...]  # every file read, the sheet first
    annotations: tuple[Annotation, ...] = ()  # every map of identifiers that was at hand
