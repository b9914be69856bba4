"""Shared samples stop a run however its studies arrive."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, ttest_ind

import samesign
from jobs.simulated import against_one_control, study
from samesign import InputError
from samesign.concordance.evidence import MEASURES, Evidence
from samesign.differential.scores import StudyScores
from samesign.jobs.describe import evidence_files
from samesign.jobs.gather import gather
from samesign.jobs.independence import shared_noise_notes
from samesign.options.concord import ConcordOptions
from samesign.studies.origin import Origin

NO_CHANGE = np.zeros((3, 3000))


def scored(folder, **given):
    """The two files of `samesign zscores` that --z reads."""
    evidence = gather(ConcordOptions(**given))
    folder.mkdir()
    evidence.z.to_csv(folder / "zscores.tsv", sep="\t")
    for name, write in evidence_files(evidence, orders=True).items():
        write(folder / name)
    return folder / "zscores.tsv"


def scored_apart(folder, *rows):
    return [scored(folder / row["study"], sheet=pd.DataFrame([row])) for row in rows]


def with_copies(change):
    first, second = study("A", 0), study("B", 1)
    second["data"].iloc[:, :3] = first["data"].iloc[:, :3].to_numpy()
    return first, second | {"data": change(second["data"])}


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data,
        lambda data: 0.8 * data + np.arange(16) / 10,
        lambda data: np.log2(2**data + 100),
        lambda data: 1.1 * data.sample(frac=0.8, random_state=0),
    ],
)
def test_renormalised_samples_are_known_across_runs(tmp_path, change):
    with pytest.raises(InputError, match="share 3 samples: A_0 = B_0, A_1 = B_1 and A_2 = B_2"):
        samesign.concord(z=scored_apart(tmp_path, *with_copies(change)))


def test_finished_results_still_know_exact_copies(tmp_path):
    first, second = with_copies(lambda data: data)
    samesign.concord(pd.DataFrame([first, study("C", 2)]), out=tmp_path / "run")
    with pytest.raises(InputError, match="share 3 samples"):
        samesign.concord(z=[tmp_path / "run/zscores.tsv", *scored_apart(tmp_path, second)])


def test_numbered_rows_are_not_joined_by_their_places():
    z = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)), columns=["A", "B"])
    with pytest.raises(InputError, match="rows are numbered"):
        samesign.concord(z=[z[["A"]], z[["B"]]])


def test_a_study_and_its_own_published_table_are_known_across_runs(tmp_path):
    row = study("A", 0)
    cases, controls = row["data"].iloc[:, :6], row["data"].iloc[:, 10:]  # the authors dropped four samples
    table = pd.DataFrame(
        {
            "logFC": cases.mean(axis=1) - controls.mean(axis=1),
            "pvalue": ttest_ind(cases, controls, axis=1).pvalue,
        }
    )
    published = {"study": "paper", "data": table, "case": "tumour", "control": "normal", "positive": "tumour"}
    with pytest.raises(InputError, match="A and paper are too alike"):
        samesign.concord(z=scored_apart(tmp_path, row, published))


def test_public_counts_are_known_in_the_logs_of_their_expressed_genes(shared, tmp_path):
    stem = shared / "data/crc_rnaseq/GSE104836"
    counts = pd.read_csv(f"{stem}.expr.tsv.gz", sep="\t", index_col=0)
    samples = pd.read_csv(f"{stem}.samples.tsv", sep="\t", index_col=0).loc[counts.columns, "group"]
    logs = np.log2(1 + 1e6 * counts / counts.sum())[counts.mean(axis=1) > 10]

    def row(name, data, columns, scale):
        names = [f"{name}{at}" for at in columns]
        table = pd.DataFrame({"sample": names, "group": samples.iloc[columns].to_numpy()})
        cells = {"data": data.iloc[:, columns].set_axis(names, axis=1), "samples": table, "scale": scale}
        return {"study": name, "case": "tumor", "control": "normal", **cells}

    tumours, normals = (np.flatnonzero(samples == group) for group in ("tumor", "normal"))
    first, apart, overlapping = scored_apart(
        tmp_path,
        row("a", counts, [*tumours[:5], *normals[:5]], "counts"),
        row("b", logs, [*tumours[5:], *normals[5:]], "log"),
        row("c", logs, [*tumours[3:], *normals[5:]], "log"),
    )
    assert gather(ConcordOptions(z=[first, apart])).names == ["a", "b"]
    with pytest.raises(InputError, match="a and c share 2 samples"):
        gather(ConcordOptions(z=[first, overlapping]))


def test_renamed_columns_keep_their_origin(tmp_path):
    path = scored(tmp_path / "run", sheet=against_one_control(0, NO_CHANGE))
    before = gather(ConcordOptions(z=path))
    before.z.set_axis(["drug1", "drug0", "third"], axis=1).to_csv(path, sep="\t")
    after = gather(ConcordOptions(z=path))
    assert after.shared_controls == before.shared_controls != ()
    assert [origin.groups[1] for origin in after.origins] == ["drug0", "drug1", "drug2"]


@pytest.mark.parametrize("share_changed", [0, 0.25])
def test_a_shared_control_is_noticed_from_z_scores_or_published_tables_alone(share_changed):
    rng = np.random.default_rng(0)
    changes = NO_CHANGE + rng.normal(0, 2, 3000) * (rng.random(3000) < share_changed)
    z = gather(ConcordOptions(against_one_control(0, changes))).z
    with pytest.raises(InputError, match="drug0 and drug1 differ by less than the noise"):
        samesign.concord(z=z)
    overruled = gather(ConcordOptions(z=z, keep_all=True))
    assert [(note.level, note.study) for note in overruled.notes] == [
        ("warning", "drug1"),
        ("warning", "drug2"),
    ]
    tables = {name: pd.DataFrame({"logFC": z[name] / 2, "pvalue": 2 * norm.sf(abs(z[name]))}) for name in z}
    rows = ({"study": n, "data": t, "case": n, "control": "none", "positive": n} for n, t in tables.items())
    with pytest.raises(InputError, match="differ by less than the noise"):
        samesign.concord(pd.DataFrame(rows))


@pytest.mark.parametrize("genes", [150, 20_000])
@pytest.mark.parametrize(("signal", "width", "faint"), [(1, 1, 0), (5, 1, 0), (0.5, 0.6, 0), (3, 1, 0.4)])
def test_independent_studies_pass_however_alike_cautious_or_faint(genes, signal, width, faint):
    rng = np.random.default_rng(genes)
    z = width * (rng.normal(0, signal, (genes, 1)) + rng.normal(size=(genes, 12)))
    z[rng.random(genes) < faint] *= 0.15  # as genes with hardly any reads
    table = pd.DataFrame(z).rename(index="G{}".format, columns="s{}".format)
    assert not shared_noise_notes(Evidence(tuple(map(bare, table.items()))))


def bare(column):
    name, z = column
    return StudyScores(Origin(name, ("control", "case")), z.index, **dict.fromkeys(MEASURES, z.to_numpy()))


def test_public_tables_of_independent_studies_pass(shared):
    for folder in ("de_tables/metavolcano", "crc_rnaseq/deseq2"):
        files = sorted((shared / "data" / folder).iterdir())
        rows = (
            {"study": f.stem, "data": f, "case": "ill", "control": "well", "positive": "ill"} for f in files
        )
        assert len(gather(ConcordOptions(pd.DataFrame(rows))).studies) == len(files)
