"""An AnnData object as a study's data. Only its shape is relied on, so a stand-in has that shape."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import samesign
from studies.making import groups_of, noise

LABELS = ["tumour"] * 3 + ["normal"] * 3


def annotated(frame, store=np.array):
    obs = pd.DataFrame({"group": pd.Categorical(LABELS), "age/y": [50, 61, 72, 66, 58, 45]}, frame.columns)
    var = pd.DataFrame({"symbol": frame.index}, [f"ENSG{number:011}" for number in range(len(frame))])
    return SimpleNamespace(X=store(frame.to_numpy().T), obs=obs, var=var)


@pytest.mark.parametrize("store", [np.array, np.asfortranarray, sparse.csr_matrix, sparse.csc_array])
def test_x_is_the_matrix_and_obs_the_sample_table(bench, store):
    data = annotated(2 ** noise(), store)
    before = data.X.copy()
    study = bench.study(data, covariates="age/y")
    assert np.allclose(study.values, noise()) and study.genes.equals(noise().index)
    assert study.group.tolist() == [1, 1, 1, 0, 0, 0] and study.covariates.shape == (6, 1)
    assert abs(data.X - before).sum() == 0


def test_a_sample_table_overrules_obs(bench):
    study = bench.study(annotated(noise()), groups_of("abcdef", LABELS[::-1]))
    assert study.group.tolist() == [0, 0, 0, 1, 1, 1]


def test_x_is_needed(bench):
    assert "no matrix X" in bench.error(annotated(noise(), lambda _: None))


def test_the_run_is_saved_and_rerun(tmp_path):
    rows = [{"study": f"S{seed}", "data": annotated(noise(seed=seed), sparse.csr_array)} for seed in (1, 2)]
    sheet = pd.DataFrame(rows).assign(case="tumour", control="normal", covariates="age/y")
    first = samesign.zscores(sheet, out=tmp_path / "first")
    again = samesign.rerun(tmp_path / "first", out=tmp_path / "again")
    pd.testing.assert_frame_equal(again.zscores, first.zscores, check_exact=True)
    assert first.zscores.shape == (400, 2)
