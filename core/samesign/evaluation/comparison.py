"""Every measure of every method, on one collection of studies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from samesign.evaluation.contenders import STUDY_BY_STUDY, Plan, Ranking, matrices, rank_genes, source_of
from samesign.evaluation.curves import cat, cat_table, cat_with_truth, idr_table, single_rankings
from samesign.evaluation.validation import HeldOut, Merge, classify_study, cross_validate, hold_out
from samesign.merging.prepare import sample_codes, stranger_notes
from samesign.runtime.arrays import Floats, Ints
from samesign.runtime.notes import InputError, Note, listed, raise_errors
from samesign.runtime.parallel import map_items
from samesign.studies.study import Study

FEWEST_IN_GROUP = 4  # so that any fold leaves two
ALONE = "one study"


@dataclass(frozen=True, slots=True, eq=False)
class Comparison:
    summary: pd.DataFrame  # a row a method, best first
    leave_one_study_out: pd.DataFrame
    cross_validation: pd.DataFrame
    cat: pd.DataFrame
    idr: pd.DataFrame


def compare_methods(
    studies: Sequence[Study],
    plan: Plan,
    *,
    repeats: int,
    cv_study: str | None = None,
    true: Ints | None = None,
) -> Comparison:
    """`true` are the genes known to change. XDE, which takes seconds a fold, is cross-validated once."""
    able = _able(studies, cv_study)
    study, group = sample_codes(studies)
    tested = (group >= 0) & np.array([cv_study in (None, each.name) for each in studies])[study]
    joint = replace(plan, methods=tuple(m for m in plan.methods if source_of(m)[0] not in STUDY_BY_STUDY))
    rankings, folds, held = {}, [], []
    for method, matrix in matrices(studies, plan):  # one merge at a time is in memory
        merge = Merge(method, matrix, studies, plan)
        rankings[method] = rank_genes(method, matrix, studies, group, plan)
        folds.append(cross_validate(merge, tested, 1 if method == "xde" else repeats))
        if method not in joint.methods:  # merging the others again would give the same values
            held += map_items(classify_study, merge, able, stage="Classifying each study", portable=True)
        del merge, matrix
    held += chain(*map_items(hold_out, (studies, joint), able, stage="Leaving out each study", portable=True))
    held.sort(key=lambda each: plan.methods.index(each.method))
    singles, folded = single_rankings(studies), pd.concat(folds, ignore_index=True)

    if true is None:
        curves = _replication(held, singles)
    else:
        ranked = rankings | {f"{name} alone": ranking for name, ranking in singles.items()}
        curves = {name: cat_with_truth(ranking.order, true) for name, ranking in ranked.items()}
    left_out = pd.concat([outcome.accuracy for outcome in held], ignore_index=True)
    idr = idr_table(rankings, singles)
    last = idr.groupby("method").last(skipna=False)
    summary = pd.DataFrame(
        {
            "held_out_balanced_accuracy": left_out.groupby("method")["balanced_accuracy"].mean(),
            "cv_accuracy": folded.groupby("method")["accuracy"].mean(),
            "cv_balanced_accuracy": folded.groupby("method")["balanced_accuracy"].mean(),
            "cat_100": pd.Series({method: curves[method][:100][-1] for method in rankings}),
            "discoveries": last["discoveries"],
            "idr": last["idr"],
        },
        pd.Index(plan.methods, name="method"),
    ).sort_values("held_out_balanced_accuracy", ascending=False, kind="stable")
    return Comparison(summary, left_out, folded, cat_table(curves), idr)


def _able(studies: Sequence[Study], cv_study: str | None) -> list[int]:
    """The places of the studies that have enough labelled samples to be left out."""
    raise_errors(stranger_notes(studies, "error"))
    sizes = [np.bincount(study.group[study.group >= 0]) for study in studies]
    able = [place for place, size in enumerate(sizes) if np.count_nonzero(size >= FEWEST_IN_GROUP) >= 2]
    names = [studies[place].name for place in able]
    if len(able) < 2:
        cause = (
            "Methods are judged on two or more studies that each have two groups of at least "
            f"{FEWEST_IN_GROUP} samples, and {f'only {names[0]} has' if names else 'none has'}."
        )
        raise InputError(Note(cause, "Give the samples' groups. `samesign merge` needs none.", field="group"))
    if cv_study not in (None, *names):
        cause = f"{cv_study!r} is not a study with two groups to cross-validate."
        raise InputError(Note(cause, f"Choose from {listed(names, 20)}.", field="cv_study"))
    return able


def _replication(held: Sequence[HeldOut], singles: Mapping[str, Ranking]) -> dict[str, Floats]:
    """With no known truth, each list is compared with the held-out study's own."""
    curves = {
        method: np.mean(
            [cat(each.order, singles[each.study].order) for each in held if each.method == method], axis=0
        )
        for method in dict.fromkeys(each.method for each in held)
    }
    left_out = dict.fromkeys(each.study for each in held)
    pairs = [
        cat(singles[one].order, singles[other].order) for one in left_out for other in singles if one != other
    ]
    return curves | {ALONE: np.mean(pairs, axis=0)}
