"""What must hold to the last digits: the sums, the M-step's fixed point, and the symmetries."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from concordance.tiered.naive import brute_force, correlated_null, graded_gene
from concordance.tiered.simulated import simulate
from samesign.concordance.coexpression.imbalance import Cleared
from samesign.concordance.tiered import model, on_off
from samesign.concordance.tiered.graded import log_densities, make_graded
from samesign.concordance.tiered.graded_lapses import log_lapse_ratios
from samesign.concordance.tiered.graded_scoring import add_graded_scores
from samesign.concordance.tiered.graded_shares import fit_graded
from samesign.concordance.tiered.kernel import expected_counts
from samesign.concordance.tiered.layout import lay_out
from samesign.concordance.tiered.model import fit
from samesign.concordance.tiered.parameters import Space, lift, make_tables
from samesign.concordance.tiered.priors import log_prior, pulls_for
from samesign.concordance.tiered.starts import first_parameters
from samesign.concordance.tiered.tables import make_room
from samesign.concordance.tiered.tally import no_tally, scores_from
from samesign.runtime.parallel import using_threads
from samesign.studies.origin import SharedControl

TWO_CONTROLS = [SharedControl((0, 3), (0.7, 0.6)), SharedControl((4, 1), (0.5, 0.8))]


def log_density(layout, parameters):
    tables = make_tables(parameters, layout.shared_variance)
    return expected_counts(layout, tables, make_room(layout, tables))[0]


@pytest.fixture
def on_off_alone(monkeypatch):
    monkeypatch.setattr(model, "graded_weight", lambda *_: 0.0)


@pytest.mark.usefixtures("on_off_alone")
@pytest.mark.parametrize(
    ("studies", "floors"), [(2, None), (3, None), (5, None), (3, np.array([0.3, 1.5, 2.5]))]
)
def test_likelihood_and_scores_match_the_sum_over_all_patterns(studies, floors):
    z, _ = simulate(studies, 400, studies, missing=0.15, up=0.7, tails=6)
    found = fit(z, floors=floors, starts=1)
    log_likelihood, scores, without_each = brute_force(
        z, json.loads(json.dumps(found.parameters)), (), floors
    )
    assert found.log_likelihood == pytest.approx(log_likelihood, rel=1e-11)
    np.testing.assert_allclose(found.scores, scores, atol=1e-5)  # the kernel passes over masses under 1e-6
    if studies > 2:  # which one study fails is shared out approximately
        assert np.abs(found.without_each - without_each).mean() < 0.003


@pytest.mark.usefixtures("on_off_alone")
@pytest.mark.parametrize(
    ("studies", "controls", "floors"),
    [(5, TWO_CONTROLS, None), (3, [SharedControl((0, 2), (0.7, 0.6))], np.ones(3))],
)
def test_shared_controls_match_the_sum_over_patterns_and_a_fine_grid_of_noise(studies, controls, floors):
    z, _ = simulate(1, 200, studies, missing=0.1)
    found = fit(z, shared_controls=controls, floors=floors, starts=1)
    log_likelihood, scores, _ = brute_force(z, found.parameters, controls, floors)
    assert found.log_likelihood == pytest.approx(log_likelihood, abs=0.1)  # the fit's grid is coarser
    np.testing.assert_allclose(found.scores, scores, atol=5e-3)


@pytest.mark.parametrize("controls", [[], TWO_CONTROLS])
def test_the_graded_model_matches_full_covariance_matrices(controls):
    rng = np.random.default_rng(0)
    expected = rng.normal(size=(300, 1)) + 0.5 * rng.normal(size=(300, 5))
    z = expected + 2 * rng.normal(size=(300, 1)) + 1.5 * rng.normal(size=(300, 5))
    z[:100, 4] = rng.normal(size=100)
    z[:, :3][rng.random((300, 3)) < 0.2] = np.nan
    noise, floors = rng.uniform(0.4, 1, z.shape), rng.uniform(0.1, 1, 5)
    grid = make_graded(Cleared(z, noise, 1 - noise, expected, 3), controls)
    found, tally = fit_graded(grid), no_tally(2, 5)
    add_graded_scores(grid, found, 1.0, floors, tally)
    scores = scores_from(tally, np.isnan(z).T)[0]
    lapses = 1 - found.lapse_share + found.lapse_share * np.exp(log_lapse_ratios(grid))
    assert found.lapse_share > 0.05
    for gene in range(0, 300, 25):
        shares = [np.interp(grid.neighbours[gene], found.knots, cell) for cell in found.shares.T]
        log_density, naive = graded_gene(grid, shares, found.lapse_share, gene, floors)
        ours = np.log(np.exp(log_densities(grid)[:, gene]) * lapses[:, gene] @ shares)
        assert ours - np.count_nonzero(~np.isnan(z[gene])) * np.log(2 * np.pi) / 2 == pytest.approx(
            log_density
        )
        np.testing.assert_allclose(scores[..., gene], naive, atol=2e-4)  # cells under 1e-4 are passed over


@pytest.mark.parametrize("loadings", [(0.7, 0.7, 0.7), (0.3, 0.9, 0.95, -0.5)])
def test_the_null_with_a_shared_control_is_the_correlated_normal(loadings):
    z, _ = simulate(2, 500, len(loadings), active=0, loadings=loadings)
    (start,) = first_parameters(z, [0])
    only_null = start._replace(share=np.eye(start.share.size)[-1], outliers=np.full(len(loadings), 1e-15))
    layout = lay_out(z, [SharedControl(tuple(range(len(loadings))), loadings)])
    found = log_density(layout, only_null) - z.size * (lift(len(loadings)) + 0.5 * np.log(2 * np.pi))
    assert found == pytest.approx(correlated_null(z, loadings), abs=0.05)


@pytest.mark.parametrize("controls", [[], TWO_CONTROLS])
def test_em_ends_where_the_posterior_is_level(controls, monkeypatch):
    """A wrong count or slope anywhere would leave EM at a point that is no maximum."""
    monkeypatch.setattr(on_off, "TOLERANCE", 1e-8)
    z, _ = simulate(3, 500, 5, missing=0.1, active=0.5, loadings=np.full(5, 0.2))
    found = fit(z, shared_controls=controls, starts=1)
    frame, cap, (best,) = found.state
    centred = frame.arrange(z - found.parameters["centre"])[0]
    centre = frame.sign * np.array(found.parameters["centre"])[frame.studies]
    layout = lay_out(centred.clip(-cap - centre, cap - centre), frame.renumber(controls))
    space = Space(best, best.width, best.outliers)
    flat = space.flatten(best)

    def posterior(vector):
        return log_density(layout, space.expand(vector)) + log_prior(
            space.expand(vector), pulls_for(*z.shape, False)
        )

    moves = np.eye(flat.size) * 1e-3
    gains = [posterior(flat + move) - posterior(flat) for move in [*moves, *-moves]]
    assert max(gains) < 3e-4


@pytest.fixture(scope="module")
def example():
    z, _ = simulate(4, 1500, 4, missing=0.1, up=0.7)
    z = z.round(1)  # ties, and zeros of both signs
    return z, fit(z)


def test_the_order_of_genes_changes_nothing(example):
    z, found = example
    order = np.random.default_rng(0).permutation(len(z))
    np.testing.assert_array_equal(fit(z[order]).scores, found.scores[..., order])


def test_the_order_of_studies_changes_nothing(example):
    z, found = example
    shuffled = fit(z[:, [2, 0, 3, 1]])
    np.testing.assert_array_equal(shuffled.scores, found.scores)
    assert shuffled.parameters["power"] == [found.parameters["power"][k] for k in (2, 0, 3, 1)]


def test_negating_swaps_up_with_down(example):
    z, found = example
    negated = fit(-z)
    np.testing.assert_array_equal(negated.scores, found.scores[::-1])
    assert negated.parameters["centre"] == [-centre for centre in found.parameters["centre"]]


@pytest.mark.parametrize("threads", [1, 3])
def test_the_thread_count_changes_nothing(example, threads):
    z, found = example
    with using_threads(threads):
        np.testing.assert_array_equal(fit(z).scores, found.scores)


def test_the_input_is_left_alone(example):
    z = example[0] * 20
    before = z.copy()
    z.flags.writeable = False
    fit(z, starts=1)
    np.testing.assert_array_equal(z, before)


@settings(max_examples=20)
@given(arrays(float, st.tuples(st.integers(50, 120), st.integers(2, 5)), elements=st.floats(-500, 500)))
def test_scores_are_probabilities_whatever_the_input(z):
    found = fit(z, starts=1)
    assert np.isfinite(found.log_likelihood)
    assert np.all((found.scores >= 0) & (found.scores <= 1))
    assert np.all(np.diff(found.scores, axis=1) <= 1e-12)
    assert np.all(found.scores[0] + found.scores[1, ::-1] <= 1 + 1e-9)  # R up rules out K - R + 1 down
