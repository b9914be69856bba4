"""Every study's scores, lined up by gene: what concordance and the classical methods start from."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from samesign.differential.scores import StudyScores
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import Note
from samesign.studies.origin import Origin, SharedControl
from samesign.studies.study import Collection, Study

MEASURES = tuple(each.name for each in fields(StudyScores) if each.type == Floats)


@dataclass(frozen=True, eq=False)
class Evidence:
    studies: tuple[StudyScores, ...]  # given z-scores alone, their other measures are NaN
    shared_controls: tuple[SharedControl, ...] = ()
    collection: Collection | None = None  # the samples, when the run started from a sheet
    notes: tuple[Note, ...] = ()
    files: tuple[Path, ...] = ()

    @property
    def origins(self) -> tuple[Origin, ...]:
        return tuple(study.origin for study in self.studies)

    @property
    def names(self) -> list[str]:
        return [study.origin.study for study in self.studies]

    @property
    def with_samples(self) -> list[Study]:
        """The sheet's studies that are not published tables."""
        read = self.collection.studies if self.collection else ()
        return [study for study in read if isinstance(study, Study)]

    @cached_property
    def genes(self) -> pd.Index:
        """Those that any study tested, sorted, so that their order in the input cannot matter."""
        tested = [study.genes[~np.isnan(study.z)] for study in self.studies]
        return tested[0].append(tested[1:]).unique().sort_values().rename("gene")

    @cached_property
    def places(self) -> list[np.ndarray]:
        """For each study, where each of `genes` is among its own; -1 if it is not."""
        return [study.genes.get_indexer(self.genes) for study in self.studies]

    @cached_property
    def z(self) -> pd.DataFrame:
        return self.wide("z")

    def wide(self, measure: str) -> pd.DataFrame:
        """One of the MEASURES as genes x studies."""
        pairs = zip(self.studies, self.places, strict=True)
        columns = [np.append(getattr(study, measure), np.nan)[places] for study, places in pairs]
        return pd.DataFrame(np.column_stack(columns), self.genes, self.names, copy=False)

    @property
    def on_one_scale(self) -> bool:
        """Whether every study's effects are log2 ratios."""
        return all(origin.scale != "as-is" for origin in self.origins)

    def comparable_effects(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Effects and standard errors that may be pooled: log2 ratios if all are, and otherwise Hedges' g."""
        if self.on_one_scale:
            return self.wide("effect"), self.wide("se")
        return self.wide("standardised"), self.wide("standardised_se")

    @property
    def effect_unit(self) -> str:
        return "log2 fold change" if self.on_one_scale else "standardised difference"

    @property
    def has_effects(self) -> bool:
        return any(np.isfinite(study.effect).any() for study in self.studies)

    def effects_table(self) -> pd.DataFrame:
        """One row for each gene that a study tested. A study given as z-scores alone has nothing to add."""
        adds = [np.isfinite(study.p).any() or np.isfinite(study.effect).any() for study in self.studies]
        tested = self.z.notna().to_numpy() & adds
        gene, study = np.nonzero(tested)
        columns = {measure: self.wide(measure).to_numpy()[tested] for measure in MEASURES}
        names = {"gene": self.genes[gene], "study": pd.Index(self.names)[study]}
        return pd.DataFrame(names | columns, copy=False)
