"""The stated FDR against simulated truth, on the inputs that trouble such models."""

import numpy as np
import pytest

from concordance.tiered.simulated import calls, one_control, outcome, simulate
from samesign.concordance.fit import DOWN, UP
from samesign.concordance.tiered.model import fit

WORST = 0.08  # false share allowed at a stated 5%


def pooled(seeds, genes, studies, controls=(), **how):
    """True calls, and the false share, over several data sets."""
    cases = [simulate(seed, genes, studies, **how) for seed in range(seeds)]
    true, false = sum(outcome(fit(z, shared_controls=controls, starts=2), truth) for z, truth in cases)
    return true / sum(np.sum(np.abs(truth.sum(axis=1)) == studies) for _, truth in cases), false / (
        true + false
    )


@pytest.mark.parametrize(
    ("seeds", "genes", "studies", "how"),
    [
        (2, 5000, 2, {}),
        (2, 5000, 4, {}),
        (1, 5000, 4, {"up": 1.0}),
        (2, 5000, 3, {"tails": 5}),
        (2, 5000, 4, {"missing": 0.25}),
        (20, 200, 3, {}),
        (1, 1500, 50, {}),
        (1, 800, 100, {}),
    ],
    ids=str,
)
def test_the_stated_fdr_holds_and_genes_are_found(seeds, genes, studies, how):
    found, false_share = pooled(seeds, genes, studies, **how)
    assert false_share <= WORST
    assert found > 0.25


def test_the_stated_fdr_holds_for_every_number_of_studies():
    z, truth = simulate(0, 6000, 6)
    found = fit(z, starts=2)
    for least in range(1, 7):
        true, false = outcome(found, truth, least)
        assert false <= WORST * (true + false)
        assert true > 500


@pytest.mark.parametrize(("genes", "studies"), [(3000, 2), (3000, 5), (1500, 50), (200, 3)])
@pytest.mark.parametrize("shift", [0.0, 1.0])
def test_a_dead_study_stops_calls_in_all_but_not_in_the_rest(genes, studies, shift):
    z, truth = simulate(1, genes, studies, dead=True)
    z[:, -1] += shift
    found = fit(z, starts=2)
    assert not calls(found).any()
    if studies > 2:  # one study's effects alone cannot be told from heavy tails
        assert outcome(found, truth, studies - 1)[0] > genes / 20
    assert found.parameters["centre"][-1] == pytest.approx(shift, abs=0.1 if genes > 1000 else 0.5)


def test_a_shifted_dead_study_is_centred_even_where_no_gene_is_quiet():
    z, _ = simulate(1, 3000, 7, dead=True, active=1.0)
    z[:, -1] += 1
    found = fit(z, starts=2)
    assert found.parameters["centre"] == pytest.approx([0] * 6 + [1], abs=0.1)
    assert not calls(found).any()


def test_a_panel_of_genes_that_are_all_up_is_not_centred_away():
    z = np.random.default_rng(0).normal(5, 1.2, (200, 3))
    found = fit(z, starts=2)
    assert found.parameters["centre"] == [0, 0, 0]
    assert np.all(calls(found)[z.min(axis=1) > 2.5] == 1)


@pytest.mark.parametrize("tails", [None, 4])
def test_null_data_give_no_calls(tails):
    assert not calls(fit(simulate(2, 4000, 3, active=0, tails=tails)[0])).any()


def test_a_dead_study_with_heavy_tails_gives_no_calls():
    assert not calls(fit(simulate(2, 4000, 3, dead=True, tails=4)[0])).any()


def test_a_study_far_weaker_than_the_rest_is_named():
    rng = np.random.default_rng(0)
    z = rng.choice([0, 4, -4], (3000, 1), p=[0.6, 0.2, 0.2]) * np.array([1, 1, 0.3]) + rng.normal(
        size=(3000, 3)
    )
    assert fit(z, starts=1).parameters["at_floor"] == [False, False, True]


@pytest.mark.parametrize("loadings", [np.full(3, 0.5**0.5), np.array([0.6, 0.8, 0.9])])
def test_a_shared_control_is_not_taken_for_agreement(loadings):
    null, _ = simulate(3, 2000, 3, active=0, loadings=loadings)
    assert np.count_nonzero(calls(fit(null, starts=1))) > 20
    assert not calls(fit(null, shared_controls=one_control(loadings), starts=2)).any()
    found, false_share = pooled(1, 5000, 3, one_control(loadings), loadings=loadings)
    assert false_share <= WORST
    assert found > 0.5


@pytest.mark.parametrize("huge", [40.0, 400.0])
def test_huge_z_scores_are_called_and_leave_the_other_genes_alone(huge):
    z, _ = simulate(5, 2000, 3)
    extra = np.array([[1, 1, 1], [-1.1, -1, -1], [1, 1, 0], [1, 0, 0], [1, -1, 1]]) * huge
    before, after = calls(fit(z)), calls(fit(np.vstack([extra, z])))
    assert after[:5].tolist() == [1, -1, 0, 0, 0]
    assert np.sum(before != after[5:]) <= 0.05 * np.count_nonzero(before)


def test_a_collection_of_huge_z_scores_is_fitted():
    z, truth = simulate(6, 2000, 4)
    true, false = outcome(fit(np.where(truth != 0, 10 * np.abs(z) * truth, z), starts=2), truth)
    assert true > 0.9 * np.sum(np.abs(truth.sum(axis=1)) == 4)
    assert false <= WORST * (true + false)


def test_a_gene_is_scored_on_the_studies_that_measured_it():
    z, _ = simulate(7, 400, 3)
    found = fit(np.vstack([[[4, 4, 4], [4, 4, np.nan], [4, 4, 0]], z]))
    agrees, unmeasured, silent = found.scores[UP, -1, :3]
    assert min(agrees, unmeasured) > 0.95 and silent < 0.5
    assert unmeasured == found.scores[UP, 1, 1]
    assert found.scores[DOWN, -1, :3].max() < 1e-6


def test_the_null_widens_unasked_only_where_most_genes_look_null():
    z, _ = simulate(8, 5000, 3, active=0.1)
    assert fit(1.25 * z, starts=1).parameters["null_width"] == pytest.approx([1.25] * 3, abs=0.08)
    assert fit(2.5 * z, starts=1).parameters["null_width"] == [1.0] * 3
    assert min(fit(2.5 * z, starts=1, estimate_null_width=True).parameters["null_width"]) > 2


def test_resuming_keeps_the_scores_of_unchanged_data_and_follows_changed_data():
    z, _ = simulate(9, 3000, 3)
    first = fit(z)
    again = fit(z, warm=first)
    assert np.abs(again.scores - first.scores).max() < 0.03
    assert again.passes < first.passes / 3

    weaker = 0.8 * z[100:] + 0.6 * np.random.default_rng(0).normal(size=z[100:].shape)
    resumed, afresh = calls(fit(weaker, warm=first)), calls(fit(weaker))
    assert np.sum(resumed != afresh) <= 0.1 * np.count_nonzero(afresh)


@pytest.mark.parametrize("floor", [0.3, 1.5])
def test_effects_that_are_never_zero_are_called_beyond_the_floor(floor):
    rng = np.random.default_rng(0)
    effect = rng.normal(0, 2.5, (6000, 1)) + rng.normal(0, 1.5, (6000, 3))
    found = fit(effect + rng.normal(size=effect.shape), floors=np.full(3, floor))
    true, false = outcome(found, np.sign(effect) * (abs(effect) > floor))
    assert found.parameters["graded_weight"] == 1
    assert true > 500 and false <= 0.05 * (true + false)


def test_genes_that_change_nowhere_are_not_called_among_graded_ones():
    rng = np.random.default_rng(0)
    effect = (rng.normal(0, 2, (5000, 1)) + rng.normal(0, 2, (5000, 4))) * (rng.random((5000, 1)) < 0.8)
    found = fit(effect + rng.normal(size=effect.shape), floors=np.full(4, 0.3))
    assert found.parameters["graded_weight"] == 1
    for least in (1, 2):
        true, false = outcome(found, np.sign(effect) * (abs(effect) > 0.3), least)
        assert true > 2000 and false <= 0.06 * (true + false)


def test_genes_that_are_silent_in_one_study_are_not_called_among_graded_ones():
    rng = np.random.default_rng(0)
    effect = rng.normal(0, 3, (5000, 1)) + rng.normal(0, 1.5, (5000, 4))
    effect[np.arange(1500), rng.integers(4, size=1500)] = 0
    found = fit(effect + rng.normal(size=effect.shape), floors=np.full(4, 0.3))
    true, false = outcome(found, np.sign(effect) * (abs(effect) > 0.3))
    assert found.parameters["graded_lapse_share"] == pytest.approx(0.3, abs=0.06)
    assert true > 800 and false <= 0.06 * (true + false)


@pytest.mark.parametrize("name", ["blocks", "uneven", "inflated"])
def test_the_stated_fdr_holds_in_the_shared_scenarios(scenarios, name):
    z, truth = scenarios.simulate(name, 2, 10_000, 50)
    true, false = outcome(fit(z), truth)
    assert false <= WORST * (true + false)
    assert true > 700
