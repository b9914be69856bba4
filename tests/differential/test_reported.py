import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from differential.simulated import table_of
from samesign.differential.score import score_study

ZEROS = {"effect": [5, -6, 2], "p": [0, 0, 1e-20]}


def test_p_of_zero_follows_the_statistic():
    assert_allclose(score_study(table_of(**ZEROS, statistic=[40, -45, 9.336])).z, [40, -45, 9.336], rtol=1e-4)


def test_p_of_zero_without_a_statistic_is_beyond_the_rest():
    z = score_study(table_of(**ZEROS)).z
    assert z[2] == pytest.approx(9.336, abs=1e-3)
    assert z[2] < z[0] < -z[1] < 11


def test_a_missing_p_is_missing_and_counted():
    scores = score_study(table_of(effect=[1.5, 3, -1], statistic=[2.576, 4, -2.054], p=[0.01, np.nan, 0.04]))
    assert_allclose(scores.z, [2.576, np.nan, -2.054], atol=1e-3)
    assert scores.origin.provenance.lost == {"no p-value": 1}


@pytest.mark.parametrize("squared", [False, True])
def test_t_and_f_on_few_degrees_of_freedom_are_not_taken_for_z(squared):
    t = np.append(np.linspace(-12, 12, 50), [60, -90])
    p = 2 * stats.t.sf(np.abs(t), 6)
    table = table_of(effect=t / 4, statistic=t**2 if squared else t, p=np.where(p < 1e-8, 0, p))
    scores = score_study(table)
    assert_allclose(scores.z, np.sign(t) * stats.norm.isf(p / 2), rtol=0.05)
    assert_allclose(scores.se, 0.25)


def test_se_comes_from_the_p_value_when_there_is_no_statistic():
    assert_allclose(score_study(table_of(effect=[-1.959964, 0], p=[0.05, 1])).se, [1, np.nan], rtol=1e-6)


def test_a_table_without_p_values_uses_its_statistic():
    for columns in ({"statistic": [3, -2]}, {"statistic": [9, 4]}, {"se": [1 / 3, 1 / 2]}):
        scores = score_study(table_of(effect=[1, -1], **columns))
        assert_allclose(scores.z, [3, -2])
