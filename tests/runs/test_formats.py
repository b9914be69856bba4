"""A run folder of every format version still opens and reruns. `stored.py` makes them."""

import pandas as pd
import pytest

import samesign
from runs.stored import FORMATS
from samesign.jobs.reopen import StoredConcordance, reopen
from samesign.runs.record import FORMAT_VERSION, read_record

VERSIONS = range(1, FORMAT_VERSION + 1)


@pytest.fixture(scope="module", params=VERSIONS)
def run(request):
    return reopen(FORMATS / str(request.param) / "run")


@pytest.mark.parametrize("version", VERSIONS)
def test_every_version_has_a_stored_run(version):
    assert read_record(FORMATS / str(version) / "run")["format_version"] == version


def test_it_opens_whole(run):
    assert isinstance(run, StoredConcordance) and run.inputs_intact
    assert not [note for note in run.notes if note.level != "info"]
    assert {"genes", "gene_sets", "calls", "agreement", "models", "zscores", "effects"} <= set(run.tables)
    assert list(run.pictures) == ["agreement"] and list(run.sets.names) == ["rising", "idle"]
    assert [study.name for study in run.evidence.collection.studies] == ["arrays", "paired", "published"]
    assert (run.options.fdr, run.options.seed) == (0.1, 3)
    pd.testing.assert_frame_equal(run.scored.table(0.1, 3), run.genes, check_like=True)


def assert_same_calls(again, run):
    assert again.genes["call"].to_dict() == run.genes["call"].to_dict()
    assert {f"G{number}" for number in range(20)} <= set(again.genes.query("call == 'up'").index)
    columns = ["effect", "z_in_arrays", "z_in_paired", "z_in_published"]
    pd.testing.assert_frame_equal(again.genes[columns], run.genes[columns], check_like=True)


def test_it_reruns_to_the_same_calls(run):
    again = samesign.rerun(run.folder)
    if run.format_version == FORMAT_VERSION:
        pd.testing.assert_frame_equal(again.genes, run.genes, check_like=True, atol=1e-3)
    else:  # the model has changed since
        assert any("numbers may differ" in note.cause for note in again.notes)
    assert_same_calls(again, run)
    assert (
        again.gene_sets["call"].to_dict()
        == run.gene_sets["call"].to_dict()
        == {"rising": "up", "idle": "none"}
    )


def test_its_z_scores_still_carry_their_origin(run):
    again = samesign.concord(z=run.folder / "zscores.tsv", fdr=0.1, seed=3)
    assert_same_calls(again, run)
    assert again.agreement["verdict"].tolist() == run.agreement["verdict"].tolist()
    assert (again.agreement["shuffles"] > 0).tolist() == [True, True, False]


def test_its_samples_are_still_known(run, tmp_path):
    sheet = pd.read_csv(run.folder.parent / "studies.csv")[:1].assign(study="again")
    sheet[["data", "samples"]] = sheet[["data", "samples"]].map(lambda name: run.folder.parent / name)
    samesign.zscores(sheet, out=tmp_path / "again")
    with pytest.raises(samesign.InputError, match="arrays and again share 10 samples"):
        samesign.concord(z=[run.folder / "zscores.tsv", tmp_path / "again/zscores.tsv"])
