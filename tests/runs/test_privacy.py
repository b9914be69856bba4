"""No file of a run can be turned back into its samples' values."""

import numpy as np
import pandas as pd
import pytest

import samesign
from jobs.simulated import GENES, on_disk, sheet, study
from samesign.runs.companion import read_companion
from samesign.studies.fingerprints import CHECK_DIGITS, fingerprints


def by_gene(folder):
    """Every stored column of numbers that has one value a gene."""
    tables = [pd.read_csv(path, sep="\t") for path in folder.glob("*.tsv")]
    tables = [
        t.pivot(index="gene", columns="study") if "study" in t else t.set_index("gene")
        for t in tables
        if "gene" in t
    ]
    columns = [
        table.reindex(GENES).apply(pd.to_numeric, errors="coerce").fillna(0).to_numpy() for table in tables
    ]
    with np.load(folder / "zscores.origin.npz") as arrays:
        columns += [arrays[name].T for name in arrays if arrays[name].shape[-1] == len(GENES)]
    return np.hstack(columns)


@pytest.mark.parametrize("n", [2, 8])
@pytest.mark.parametrize("job", [samesign.zscores, samesign.concord])
def test_no_weighting_of_the_stored_columns_gives_a_sample_even_to_one_who_knows_it(tmp_path, job, n):
    rows = study("A", 0, n=n), study("B", 1), study("C", 2)
    job(on_disk(sheet(*rows), tmp_path), out=tmp_path / "run")
    stored, cases = by_gene(tmp_path / "run"), rows[0]["data"].to_numpy()[:, :n]
    own = cases - cases.mean(axis=1, keepdims=True)  # what sets each case apart from the others
    weights = np.linalg.lstsq(stored[::2], own[::2], rcond=1e-8)[0]
    recovered = stored[1::2] @ weights
    assert stored.shape[1] > 20
    assert max(abs(np.corrcoef(recovered[:, i], own[1::2, i])[0, 1]) for i in range(n)) < 0.2


def test_only_z_scores_that_are_still_to_be_joined_keep_a_bit_for_some_pairs_of_genes(tmp_path):
    for job in (samesign.zscores, samesign.concord):
        job(sheet()).files["zscores.origin.npz"](tmp_path / job.__name__)
    assert read_companion(tmp_path / "concord")["A"].orders is None
    higher = read_companion(tmp_path / "zscores")["A"].orders.higher
    assert higher.dtype == bool and len(higher) < len(GENES) / 3


def test_a_fingerprint_says_nothing_of_the_size_of_a_value():
    values = np.random.default_rng(0).uniform(4, 12, (1, 500)).repeat(30, axis=0) + np.arange(30)[:, None] / 7
    digits = np.array([int(each[4:8], 16) for each in fingerprints(GENES[:30].to_numpy(), values)])
    assert digits.max() < CHECK_DIGITS and abs(np.corrcoef(digits, values[0])[0, 1]) < 0.15
