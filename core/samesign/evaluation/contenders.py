"""The methods under comparison. Each gives a matrix, made without labels, and a way to rank its genes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from samesign.classical.metama import metama
from samesign.classical.xde import xde
from samesign.differential.multiple import benjamini_hochberg
from samesign.merging.group_tests import comparable, compare_groups, information_gain
from samesign.merging.merged import Merged, Settings
from samesign.merging.methods import map_studies, merge_studies
from samesign.merging.prepare import sample_codes
from samesign.runtime.arrays import Floats, Ints
from samesign.studies.study import Study

# Methods that are not a merge's own matrix: the merge that they use, and which of its matrices.
BORROWED = {
    "bpm-signed": ("bpm", "signed"),
    "bpm-c0": ("bpm", "c0"),
    "metama": ("standardize", ""),
    "xde": ("standardize", ""),
}
STUDY_BY_STUDY = ("standardize", "gmm-ig")  # merges in which no study's values depend on the others


@dataclass(frozen=True, slots=True)
class Plan:
    methods: tuple[str, ...]
    settings: Settings = Settings()
    genes: int = 50  # for a classifier
    xde_iterations: int = 150


class Ranking(NamedTuple):
    order: Ints  # genes, best first
    fdr: Floats  # per gene


def source_of(method: str) -> tuple[str, str]:
    return BORROWED.get(method, (method, ""))


def matrices(studies: Sequence[Study], plan: Plan, new: Sequence[Study] = ()) -> Iterator[tuple[str, Floats]]:
    """Each method's matrix of the studies, then of any `new` ones mapped onto it. No merge sees a label."""
    sources = {method: source_of(method) for method in plan.methods}
    for source in dict.fromkeys(merge for merge, _ in sources.values()):
        settings = replace(plan.settings, method=source)
        if not any(kind for _, kind in sources.values()):  # only bpm's probabilities use its bootstraps
            settings = replace(settings, bootstraps=2)
        parts: list[Merged] = [merge_studies(_unlabelled(studies), settings)]
        if new:
            parts.append(map_studies(parts[0].learnt, _unlabelled(new), settings))
        for method, (merge, kind) in sources.items():
            if merge == source:
                own = [part.probabilities[kind] if kind else part.values for part in parts]
                yield method, np.hstack(own) if new else own[0]
        del parts, own  # before the next merge is made


def _unlabelled(studies: Sequence[Study]) -> list[Study]:
    return [replace(study, groups=(), group=np.full_like(study.group, -1), pair=None) for study in studies]


def rank_genes(method: str, matrix: Floats, studies: Sequence[Study], group: Ints, plan: Plan) -> Ranking:
    """Rank by the labels in `group`, one a column. Samples that are held out have -1 there."""
    if method in ("metama", "xde"):
        return _by_meta_analysis(method, studies, group, plan)
    ranking = by_test(matrix, sample_codes(studies)[0], group)
    if method == "gmm-ig":
        return Ranking(np.argsort(-information_gain(matrix, group), kind="stable"), ranking.fdr)
    return ranking


def by_test(matrix: Floats, study: Ints, group: Ints) -> Ranking:
    test = compare_groups(matrix, study, group)
    assert test is not None, "the folds always leave two groups to compare"
    return Ranking(test.ranking(), benjamini_hochberg(test.p))


def _by_meta_analysis(method: str, studies: Sequence[Study], group: Ints, plan: Plan) -> Ranking:
    """These compare two groups. With more, each faces the rest, and the lists take turns."""
    study, genes = sample_codes(studies)[0], studies[0].genes
    present = sorted({g for cells in comparable(study, group).values() for g in cells})
    places, fdrs = [], []
    for case in present[1:] if len(present) == 2 else present:
        sides = np.where(group < 0, -1, group == case)
        pairs = [
            replace(each, groups=("rest", "group"), group=own, pair=None, covariates=None).take(
                np.flatnonzero(own >= 0)
            )
            for number, each in enumerate(studies)
            for own in [sides[study == number]]
            if comparable(np.zeros_like(own), own)
        ]
        if method == "metama":
            table = metama(pairs, "effect-size")
            fdr = table["fdr"]
        else:
            table = xde(pairs, iterations=plan.xde_iterations, seed=plan.settings.seed)
            fdr = table[["fdr_up", "fdr_down"]].min(axis=1)
        place = table.index.get_indexer(genes)
        places.append(np.where(place < 0, len(genes), place))
        fdrs.append(fdr.reindex(genes).fillna(1).to_numpy())
    return Ranking(np.argsort(np.min(places, axis=0), kind="stable"), np.min(fdrs, axis=0) * len(fdrs))
