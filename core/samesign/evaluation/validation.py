"""Classification of samples whose labels neither the merge nor the choice of genes has seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from samesign.evaluation.classifiers import CLASSIFIERS, balanced_accuracy, predict_groups
from samesign.evaluation.contenders import Plan, matrices, rank_genes
from samesign.merging.prepare import sample_codes
from samesign.runtime.arrays import Bools, Floats, Ints
from samesign.runtime.parallel import map_items, spawn_seeds
from samesign.studies.study import Study

FOLDS = 10


class Merge(NamedTuple):
    """One method's matrix of some studies."""

    method: str
    matrix: Floats
    studies: Sequence[Study]
    plan: Plan


class HeldOut(NamedTuple):
    """One method, with one study left out."""

    method: str
    study: str
    accuracy: pd.DataFrame  # a row a classifier
    order: Ints  # the genes, best first, from the other studies


def hold_out(shared: tuple[Sequence[Study], Plan], place: int) -> list[HeldOut]:
    """Merge the other studies by each method, map this study on, and classify it."""
    studies, plan = shared
    others, held = [*studies[:place], *studies[place + 1 :]], studies[place]
    return [
        classify_study(Merge(method, matrix, [*others, held], plan), len(others))
        for method, matrix in matrices(others, plan, [held])
    ]


def classify_study(merge: Merge, place: int) -> HeldOut:
    """Choose genes and train on the other studies, and classify this one."""
    (study, group), name = sample_codes(merge.studies), merge.studies[place].name
    test, train = (group >= 0) & (study == place), (group >= 0) & (study != place)
    guesses, order = _classify(merge, train, test, balanced=True)
    return HeldOut(
        merge.method, name, _scores(merge.method, guesses, group[test]).assign(held_out=name), order
    )


def _classify(merge: Merge, train: Bools, test: Bools, *, balanced: bool) -> tuple[Ints, Ints]:
    """The guesses for the test samples, and the genes in order. All other labels help to choose them."""
    group = sample_codes(merge.studies)[1]
    order = rank_genes(merge.method, merge.matrix, merge.studies, np.where(test, -1, group), merge.plan).order
    chosen = merge.matrix[order[: merge.plan.genes]].T
    return predict_groups(chosen[train], group[train], chosen[test], balanced=balanced), order


def _scores(method: str, guesses: Ints, group: Ints) -> pd.DataFrame:
    columns = {
        "accuracy": (guesses == group).mean(axis=1),
        "balanced_accuracy": balanced_accuracy(guesses, group),
    }
    return pd.DataFrame({"method": method, "classifier": CLASSIFIERS, **columns})


def make_folds(studies: Sequence[Study], tested: Bools, seed: int) -> Ints:
    """Each tested sample's fold, or -1. Folds keep the mix of studies and groups, and keep pairs whole."""
    rng, folds, dealt = np.random.default_rng(seed), [], 0
    for study, own in zip(
        studies, np.split(tested, np.cumsum([s.group.size for s in studies])), strict=False
    ):
        fold = np.full(own.size, -1)
        subject = np.arange(own.size) if study.pair is None else study.pair
        for stratum in (
            [own] if study.pair is not None else (own & (study.group == g) for g in np.unique(study.group))
        ):
            subjects, places = np.unique(subject[stratum], return_inverse=True)
            fold[stratum] = (dealt + rng.permutation(subjects.size))[places] % FOLDS
            dealt += subjects.size
        folds.append(fold)
    return np.concatenate(folds)


def cross_validate(merge: Merge, tested: Bools, repeats: int) -> pd.DataFrame:
    """Repeated 10-fold cross-validation over the `tested` samples: a row a classifier and repeat.

    Each fold's genes are chosen from all labelled samples outside it. Every method gets the same folds.
    """
    folds = [
        make_folds(merge.studies, tested, seed) for seed in spawn_seeds(merge.plan.settings.seed, repeats)
    ]
    items = [(repeat, number) for repeat, fold in enumerate(folds) for number in np.unique(fold[tested])]
    stage, group = f"Cross-validating {merge.method}", sample_codes(merge.studies)[1]
    found = map_items(_one_fold, (merge, folds), items, stage=stage, portable=True)
    guesses = np.empty((repeats, len(CLASSIFIERS), group.size), np.int64)
    for (repeat, number), guessed in zip(items, found, strict=True):
        guesses[repeat][:, folds[repeat] == number] = guessed
    scores = [_scores(merge.method, each[:, tested], group[tested]) for each in guesses]
    return pd.concat([each.assign(repeat=n) for n, each in enumerate(scores, 1)], ignore_index=True)


def _one_fold(shared: tuple[Merge, list[Ints]], item: tuple[int, int]) -> Ints:
    (merge, folds), (repeat, number) = shared, item
    test = folds[repeat] == number
    return _classify(merge, (folds[repeat] >= 0) & ~test, test, balanced=False)[0]
