from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from merging.simulated import as_studies, two_platforms
from samesign.evaluation.classifiers import balanced_accuracy
from samesign.evaluation.contenders import STUDY_BY_STUDY, Plan, Ranking, matrices, rank_genes
from samesign.evaluation.curves import cat, idr_table
from samesign.evaluation.validation import Merge, classify_study, cross_validate, hold_out, make_folds
from samesign.merging.merged import Settings
from samesign.merging.prepare import sample_codes
from samesign.options.evaluate import CONTENDERS

PLAN = Plan(CONTENDERS, Settings(bootstraps=4, sweeps=8), genes=20, xde_iterations=30)


@given(st.permutations(range(12)), st.permutations(range(12)))
def test_cat_counts_the_genes_in_common(one, other):
    expected = [len(set(one[:n]) & set(other[:n])) / n for n in range(1, 13)]
    np.testing.assert_allclose(cat(np.array(one), np.array(other)), expected)


def test_idr_is_the_share_that_no_study_finds():
    def found(*genes):
        return Ranking(np.arange(6), np.where(np.isin(np.arange(6), genes), 0.02, 1))

    table = idr_table({"m": found(0, 1, 2, 3)}, {"a": found(0), "b": found(0, 5)}).set_index("fdr")
    assert table.loc[0.05, ["discoveries", "idr", "irr"]].tolist() == [4, 0.75, 0.5]
    assert np.isnan(table.loc[0.01, "idr"])


def test_guessing_the_larger_group_scores_chance():
    assert balanced_accuracy(np.zeros((1, 10), int), np.array([0] * 9 + [1])) == 0.5


def test_folds_keep_the_mix_and_pairs():
    studies = as_studies(*two_platforms(0, 0.0, 20, 0, [(40, 10), (15, 15)]))
    studies[1] = replace(studies[1], pair=np.tile(np.arange(15), 2))
    fold = make_folds(studies, np.ones(80, bool), 0)
    assert np.bincount(fold[:40]).tolist() == [4] * 10
    assert np.bincount(fold[40:50]).tolist() == [1] * 10
    assert np.array_equal(fold[50:65], fold[65:])


def test_held_out_labels_reach_no_merge_and_no_choice_of_genes():
    studies = as_studies(*two_platforms(0, 1.5, 120, 30, [(12, 12)] * 3))
    flipped = [*studies[:2], replace(studies[2], group=1 - studies[2].group)]
    honest, turned = hold_out((studies, PLAN), 2), hold_out((flipped, PLAN), 2)
    assert {each.method for each in honest} == set(CONTENDERS)
    for one, other in zip(honest, turned, strict=True):
        np.testing.assert_array_equal(one.order, other.order)
        np.testing.assert_allclose(one.accuracy["accuracy"] + other.accuracy["accuracy"], 1)
    assert honest[0].accuracy["accuracy"].mean() > 0.9

    hidden = np.where(np.arange(72) < 60, sample_codes(studies)[1], -1)
    flipped[2] = replace(studies[2], group=np.where(np.arange(24) < 12, 0, np.arange(24) % 2))
    for (method, one), (_, other) in zip(matrices(studies, PLAN), matrices(flipped, PLAN), strict=True):
        np.testing.assert_array_equal(one, other)
        orders = [rank_genes(method, one, each, hidden, PLAN).order for each in (studies, flipped)]
        np.testing.assert_array_equal(*orders)


def test_cross_validation_of_noise_scores_chance():
    """Genes chosen on all the samples would score about 0.9 here."""
    studies = as_studies(*two_platforms(0, 0.0, 2000, 0, [(25, 25)] * 2))
    plan = Plan(("standardize", "gmm-ig", "metama"))
    for method, matrix in matrices(studies, plan):
        table = cross_validate(Merge(method, matrix, studies, plan), np.ones(100, bool), 1)
        assert table["accuracy"].mean() < 0.62


@pytest.mark.parametrize("method", STUDY_BY_STUDY)
def test_a_study_by_study_merge_need_not_be_made_again_to_leave_one_out(method):
    studies, plan = as_studies(*two_platforms(0, 0.7, 120, 30, [(12, 12)] * 3)), Plan((method,))
    (slow,) = hold_out((studies, plan), 1)
    quick = classify_study(Merge(*next(matrices(studies, plan)), studies, plan), 1)
    np.testing.assert_array_equal(quick.order, slow.order)
    assert quick.accuracy.equals(slow.accuracy)
