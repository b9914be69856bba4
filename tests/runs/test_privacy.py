"""No file of a run can be turned back into its samples' values."""

import re
from dataclasses import replace
from pathlib import Path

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


def test_a_report_holds_no_table_of_single_samples(tmp_path):
    merged = samesign.merge(sheet(), sweeps=20, bootstraps=2)
    replace(merged, figures=()).save(tmp_path / "run")
    page = (tmp_path / "run/report.html").read_text("utf-8")
    embedded = set(re.findall(r'data-table="([^"]+)"', page))
    by_sample = {name for name, table in merged.tables.items() if "A_3" in table.to_csv()}
    assert "tests" in embedded and "merged" in by_sample and not embedded & by_sample
    assert 'href="merged.tsv"' in page and "A_3" not in page


@pytest.mark.parametrize("start", [".", "elsewhere"])
def test_a_report_shows_no_folder_of_a_relative_path(tmp_path, monkeypatch, start):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "secret drug").mkdir()
    on_disk(sheet(study("A", 0), study("B", 1), study("C", 2, change=0.0)), tmp_path / "secret drug/trial_7")
    monkeypatch.chdir(tmp_path / start)
    folder = Path("." if start == "." else "..", "secret drug")
    found = samesign.concord(folder / "trial_7/studies.tsv", out=folder / "run")
    page = (folder / "run/report.html").read_text("utf-8")
    assert "secret drug" in found.details[-1] and "--without C" in page
    assert "secret drug" not in page and "trial_7" not in page
