import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import samesign
from differential.simulated import noise
from samesign.cli.main import run
from samesign.options.combine import ON_EFFECTS, ON_SAMPLES, ON_Z

GENES = [f"GENE{i}" for i in range(400)]
SETS = {f"set{i}": GENES[20 * i : 20 * i + 20] for i in range(20)}
QUICK = {"xde": {"iterations": 150}, "gsa-fisher": {"gene_sets": SETS, "permutations": 200}}


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    """Three studies in which the first 20 genes rise and the next 20 fall. C lacks the last 50."""
    folder, rng = tmp_path_factory.mktemp("studies"), np.random.default_rng(0)
    groups = np.array(["tumour", "normal", "adenoma"] * 10)
    for name in "ABC":
        samples = pd.Index([f"{name}{i}" for i in range(30)], name="sample")
        values = (
            8 + noise(rng, 400, 30) / 2 + np.outer(np.repeat([2, -2, 0], [20, 20, 360]), groups == "tumour")
        )
        table = pd.DataFrame(values, pd.Index(GENES, name="gene"), samples)
        table.head(350 if name == "C" else 400).to_csv(folder / f"{name}.tsv", sep="\t")
        pd.DataFrame({"group": groups}, samples).to_csv(folder / f"{name}.samples.tsv", sep="\t")
    rows = [
        (name, folder / f"{name}.tsv", folder / f"{name}.samples.tsv", "tumour", "normal") for name in "ABC"
    ]
    return pd.DataFrame(rows, columns=["study", "data", "samples", "case", "control"]).astype(str)


@pytest.mark.parametrize("method", ON_Z + ON_EFFECTS + ON_SAMPLES)
def test_every_method_finds_both_directions_and_says_what_it_tests(sheet, method):
    result = samesign.combine(sheet, method=method, **QUICK.get(method, {}))
    calls = result.combined["call"]
    up, down = (["set0"], ["set1"]) if method == "gsa-fisher" else (GENES[:20], GENES[20:40])
    assert set(calls[up]) == {"up"}
    assert set(calls[down]) == {"down"}
    assert set(calls.index[: 2 * len(up)]) == {*up, *down}
    assert (calls != "none").sum() <= 1.2 * 2 * len(up)
    assert "does not test replication" in result.details[-1]
    assert not [note for note in result.notes if "was not used" in note.cause]


def test_the_command_writes_its_table_and_figures(sheet, tmp_path):
    sheet.to_csv(tmp_path / "studies.tsv", sep="\t", index=False)
    assert not run(
        ["combine", str(tmp_path / "studies.tsv"), "--estimator", "reml", "--out", str(tmp_path / "run")]
    )
    table = pd.read_csv(tmp_path / "run" / "combined.tsv", sep="\t")
    assert list(table.columns[:2]) == ["gene", "call"]
    assert table.effect[table.gene.isin(GENES[:20])].mean() == pytest.approx(2, abs=0.1)
    assert {"forest.png", "heterogeneity.svg"} <= {
        path.name for path in (tmp_path / "run" / "figures").iterdir()
    }


def test_z_scores_serve_the_p_value_methods_only(sheet):
    first = samesign.combine(sheet, method="fisher", min_measured="all")
    again = samesign.combine(z=first.zscores, method="fisher", min_measured="all")
    assert len(first.combined) == 350
    assert_allclose(again.combined.p, first.combined.p)
    for method, need in [("random-effects", "needs effects"), ("xde", "needs each study's samples")]:
        with pytest.raises(samesign.InputError, match=need):
            samesign.combine(z=first.zscores, method=method)


def test_a_few_genes_can_be_combined(tmp_path):
    z = pd.DataFrame(
        {"A": [4, -3, 0.2], "B": [3.1, -4.4, -1]}, pd.Index(["TP53", "MYC", "EGFR"], name="gene")
    )
    calls = samesign.combine(z=z, method="stouffer", out=tmp_path / "run").combined["call"]
    assert calls.to_dict() == {"TP53": "up", "MYC": "down", "EGFR": "none"}


def test_a_published_table_pools_but_has_no_samples(sheet, tmp_path):
    effects = samesign.zscores(sheet).effects.query("study == 'A'")
    published = effects.rename(columns={"effect": "logFC", "statistic": "t", "p": "P.Value"})
    published[["gene", "logFC", "t", "P.Value"]].to_csv(tmp_path / "A.tsv", sep="\t", index=False)
    mixed = sheet.assign(positive=["tumour", "", ""])
    mixed.loc[0, ["data", "samples"]] = [str(tmp_path / "A.tsv"), ""]
    assert_allclose(samesign.combine(mixed).combined.effect, samesign.combine(sheet).combined.effect)
    with pytest.raises(samesign.InputError, match=r"study A: .* needs each study's samples"):
        samesign.combine(mixed, method="metama")


def test_shared_controls_are_refused(sheet):
    shared = pd.concat([sheet, sheet.head(1).assign(study="early", case="adenoma")], ignore_index=True)
    with pytest.raises(samesign.InputError, match="A and early share control samples"):
        samesign.combine(shared, method="fisher")


def test_options_that_do_not_fit_the_method_are_named(sheet):
    with pytest.raises(samesign.InputError, match="--gene-sets"):
        samesign.combine(sheet, method="gsa-fisher")
    with pytest.raises(samesign.InputError, match="--rank is 4, but there are only 3"):
        samesign.combine(sheet, method="rop", rank=4)
    notes = samesign.combine(sheet, method="metama", test="welch").notes
    assert any(note.cause.startswith("--test was not used") for note in notes)


def test_a_reversed_study_is_pooled_only_on_request(sheet):
    swapped = sheet.copy()
    swapped.loc[1, ["case", "control"]] = ["normal", "tumour"]
    z = samesign.zscores(sheet).zscores * [1, -1, 1]
    for given in ({"sheet": swapped}, {"z": z, "method": "stouffer"}):
        with pytest.raises(samesign.InputError, match=r"^study B: Its verdict is 'reversed'.*--keep-all"):
            samesign.combine(**given)
    kept = samesign.combine(swapped, method="fixed-effects", keep_all=True).combined
    assert kept.effect[GENES[:20]].mean() == pytest.approx(2 / 3, abs=0.2)
