"""Where a column of z-scores came from. It is stored beside them, so that it survives a workflow's steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samesign.runtime.arrays import Bools
from samesign.studies.study import Provenance, ReportedStudy, Scale, Study


class Sample(NamedTuple):
    name: str
    group: str
    fingerprint: str


class SharedControl(NamedTuple):
    """Comparisons against one control group. The null correlation of two is the product of their loadings."""

    studies: tuple[int, ...]  # places in the sheet
    loadings: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Origin:
    study: str
    groups: tuple[str, ...]  # lowest (the control) first; "up" is higher in the last
    samples: tuple[Sample, ...] = ()  # none for a published table
    scale: Scale = "log"
    paired: bool = False
    test: str = ""  # in words: "moderated t on voom weights"
    provenance: Provenance = Provenance()

    def size(self, group: str) -> int:
        return sum(sample.group == group for sample in self.samples)

    @property
    def contrast(self) -> str:
        """'higher in tumour (12) than normal (10)'."""
        named = [f"{group} ({self.size(group)})" if self.samples else group for group in self.groups]
        if len(named) > 2:
            return "rising along " + " < ".join(named)
        return f"higher in {named[-1]} than {named[0]}"


def origin_of(study: Study | ReportedStudy, test: str = "") -> Origin:
    if isinstance(study, ReportedStudy):
        return Origin(study.name, study.groups, test=test, provenance=study.provenance)
    labels = [study.groups[place] if place >= 0 else "" for place in study.group]
    samples = tuple(map(Sample, study.samples, labels, study.fingerprints or [""] * len(labels)))
    return Origin(
        study.name, study.groups, samples, study.scale, study.pair is not None, test, study.provenance
    )


def independent_of(study: int, studies: int, shared_controls: Sequence[SharedControl]) -> Bools:
    """Which studies share no sample with this one."""
    independent = np.arange(studies) != study
    for block in shared_controls:
        if study in block.studies:
            independent[list(block.studies)] = False
    return independent
