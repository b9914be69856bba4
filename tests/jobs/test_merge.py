from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import samesign
from jobs import simulated
from merging.simulated import as_studies, two_platforms, write_sheet
from samesign.formats.gct import read_gct
from samesign.formats.h5ad import read_h5ad
from samesign.formats.text import TextFile
from samesign.options.merge import METHODS

QUICK = {"bootstraps": 6, "sweeps": 10}


@pytest.fixture(scope="module")
def studies():
    return as_studies(*two_platforms(0, 2.0, 150, 40, [(15, 10), (12, 12), (10, 10)]))


@pytest.fixture(scope="module")
def sheet(studies, tmp_path_factory):
    return write_sheet(tmp_path_factory.mktemp("in"), studies[:2])


@pytest.fixture(scope="module")
def run(sheet, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "out"
    return folder, samesign.merge(sheet, out=folder, format="h5ad", **QUICK)


def test_the_run_folder(run):
    folder, result = run
    merged = pd.read_csv(folder / "merged.tsv", sep="\t", index_col="gene")
    samples = pd.read_csv(folder / "merged_samples.tsv", sep="\t")
    assert samples.columns.tolist() == ["sample", "study", "group"]
    assert merged.columns.tolist() == samples["sample"].tolist()
    assert result.tests.loc[["G0", "G1", "G100"], "call"].tolist() == ["up", "down", "none"]
    assert (result.p_signed.abs() <= 1 - result.p_c0 + 1e-4).all(axis=None)
    assert {path.name for path in (folder / "figures").glob("*.png")} == {
        "pca.png",
        "biclusters.png",
        "trace.png",
    }
    stored = read_h5ad(folder / "merged.h5ad")
    np.testing.assert_array_equal(stored.values, result.merged)
    assert stored.columns.columns["group"] == samples["group"].tolist()


def test_biclusters_list_their_genes_and_samples(run):
    result = run[1]
    assert len(result.biclusters)
    for number, row in result.biclusters.iterrows():
        genes = result.bicluster_genes.query(f"cluster == {row['cluster']}").index
        block = result.merged.loc[genes, result.bicluster_samples.loc[[number], "sample"]].to_numpy()
        assert block.shape == (row["genes"], row["samples"])
        assert block.size >= 5
        if result.study_summary.loc[row["study"], "recentred"] == "no":
            assert block.mean() == pytest.approx(row["mean"], abs=1e-5)


def test_gct(sheet, tmp_path):
    result = samesign.merge(sheet, method="standardize", format="gct")
    result.files["merged.gct"](tmp_path / "m.gct")
    np.testing.assert_allclose(read_gct(TextFile(tmp_path / "m.gct")).values, result.merged)


@pytest.mark.parametrize("method", METHODS)
def test_a_new_study_maps_onto_a_saved_merge(method, studies, sheet, tmp_path):
    old = samesign.merge(sheet, method=method, **QUICK)
    old.files["merge_model.npz"](tmp_path / "merge_model.npz")
    new = replace(
        studies[2], genes=studies[2].genes[:4:-1], values=studies[2].values[:4:-1], group=np.full(20, -1)
    )
    mapped = samesign.merge(write_sheet(tmp_path / "new", [new]), onto=tmp_path).merged
    assert mapped.index.equals(old.merged.index)
    assert mapped.iloc[:5].isna().all(axis=None)
    cases = old.merged_samples["group"] == "case"
    low, high = (
        old.merged.iloc[5:].loc[:, side].mean(axis=1).to_numpy()[:, None] for side in (~cases, cases)
    )
    nearer_cases = ((mapped.iloc[5:] - high) ** 2).sum() < ((mapped.iloc[5:] - low) ** 2).sum()
    assert nearer_cases.tolist() == [False] * 10 + [True] * 10


def test_groups_are_optional_and_may_be_many(studies, tmp_path):
    unlabelled = [replace(study, group=np.full_like(study.group, -1)) for study in studies]
    assert "tests" not in samesign.merge(write_sheet(tmp_path / "a", unlabelled), **QUICK).tables
    three = [
        replace(s, groups=("x", "y", "z"), group=np.where(s.group, 2, np.arange(s.group.size) % 2))
        for s in studies
    ]
    result = samesign.merge(write_sheet(tmp_path / "b", three, contrast=False), **QUICK)
    assert (result.tests.loc[[f"G{n}" for n in range(40)], "call"] == "differs").all()


def test_bad_input_is_refused(studies, sheet, run, tmp_path):
    (tmp_path / "cut.npz").write_bytes((run[0] / "merge_model.npz").read_bytes()[:500])
    np.savez(tmp_path / "pickled.npz", description=np.array([{}], dtype=object))
    twice = write_sheet(tmp_path / "twice", [studies[0], replace(studies[0], name="again")])
    unnamed = write_sheet(tmp_path / "unnamed", studies, contrast=False)
    cases = [
        ("nothing to merge", sheet, {"without": "S1"}),
        ("share 25 samples", twice, {}),
        ("no controls", unnamed, {"centre": "controls"}),
        ("cannot centre", sheet, {"centre": "controls", "method": "xpn"}),
        ("ComBat only", sheet, {"protect_groups": True}),
        ("no saved merge", sheet, {"onto": tmp_path}),
        ("damaged", sheet, {"onto": tmp_path / "cut.npz"}),
        ("damaged", sheet, {"onto": tmp_path / "pickled.npz"}),
        ("made with --method bpm", sheet, {"onto": run[0], "method": "xpn"}),
    ]
    for words, given, options in cases:
        with pytest.raises(samesign.InputError, match=words):
            samesign.merge(given, **options)


def test_a_study_whose_case_is_the_others_control_is_refused():
    swapped = simulated.sheet(
        simulated.study("A", 0), simulated.study("B", 1, case="normal", control="tumour")
    )
    with pytest.raises(samesign.InputError, match="other way round"):
        samesign.merge(swapped, method="standardize")


def test_a_study_of_one_group_is_not_centred_onto_mixed_ones():
    rows = [simulated.study(name, seed, case="", control="") for seed, name in enumerate("ABC")]
    sheet = simulated.sheet(*rows[:2], rows[2] | {"subset": "group=tumour"})
    with pytest.raises(samesign.InputError, match="in one group"):
        samesign.merge(sheet, method="standardize")
    risen = (
        samesign.merge(sheet, method="combat", protect_groups=True).merged.loc[simulated.GENES[:50]].mean()
    )
    assert risen["C_0":"C_7"].mean() == pytest.approx(risen["A_0":"A_7"].mean(), abs=0.2)


def test_studies_of_one_group_each_are_not_centred_onto_each_other():
    rows = [simulated.study(name, seed, case="", control="") for seed, name in enumerate("AB")]
    sheet = simulated.sheet(rows[0] | {"subset": "group=normal"}, rows[1] | {"subset": "group=tumour"})
    with pytest.raises(samesign.InputError, match="in one group"):
        samesign.merge(sheet, method="standardize")


def test_an_unlabelled_study_of_one_group_is_noticed(studies, sheet, run, tmp_path):
    mixed = replace(studies[2], group=np.full(20, -1))
    cases = mixed.take(np.arange(10, 20))
    beside = write_sheet(tmp_path / "beside", [*studies[:2], cases])
    for job, given, options in [
        (samesign.merge, beside, {}),
        (samesign.evaluate, beside, {}),
        (samesign.merge, write_sheet(tmp_path / "new", [cases]), {"onto": run[0]}),
    ]:
        with pytest.raises(samesign.InputError, match=r"study S3: .* seem to be of one group"):
            job(given, **options)
    assert samesign.merge(beside, method="standardize", keep_all=True).merged.shape == (150, 59)
    result = samesign.merge(write_sheet(tmp_path / "mixed", [*studies[:2], mixed]), method="standardize")
    assert {note.level for note in result.notes} == {"info"}


def test_a_study_with_swapped_labels_is_not_pooled(studies, tmp_path):
    sheet = write_sheet(tmp_path, [*studies[:2], replace(studies[2], group=1 - studies[2].group)])
    for job in (samesign.merge, samesign.evaluate):
        with pytest.raises(samesign.InputError, match=r"^study S3: Its verdict is 'reversed'"):
            job(sheet)
    notes = samesign.merge(sheet, method="standardize", keep_all=True).notes
    assert [note.study for note in notes if note.level == "warning"] == ["S3"]


def test_a_batch_that_leans_to_one_group_is_not_called_a_change():
    rows = [simulated.study(name, seed, change=0, covariates="batch") for seed, name in enumerate("ABC")]
    late = np.repeat([1, 0, 1, 0], [6, 2, 2, 6])
    for row in rows:
        row["data"].iloc[:200] += 3 * late
        row["samples"]["batch"] = np.where(late, "late", "early")
    assert set(samesign.merge(simulated.sheet(*rows), method="standardize").tests["call"]) == {"none"}
