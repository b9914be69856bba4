"""The built archives, run as a server would run them and read with GenePattern's own library."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gp.data import CLS, GCT, ODF

import samesign
from genepattern_server import Module
from jobs import six_studies
from jobs.simulated import CHANGE, GENES, study
from samesign.cli.main import run
from samesign.options.base import Options, SheetOptions
from samesign.options.commands import COMMANDS
from samesign.studies.scale import SCALES

pytestmark = pytest.mark.filterwarnings("ignore:Pandas doesn't allow columns")  # from gp.data

BUILD = Path(__file__).parents[2] / "packaging" / "genepattern" / "build.py"
ANALYSES = [name for name, options in COMMANDS.items() if issubclass(options, SheetOptions)]
NAMES = ["first one", "it's $(second)", "third"]
GROUPS = {"case": "tumour", "control": "normal"}


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    subprocess.run([sys.executable, BUILD, "--out", folder], check=True, capture_output=True)
    return {name: Module(folder / f"Samesign.{name.capitalize()}.zip", folder / name) for name in ANALYSES}


@pytest.fixture(scope="module")
def uploads(tmp_path_factory):
    """Two GCT files of genes and a RES file of probes, each in its own folder. The third lacks 20 genes."""

    def upload(name, *lines):
        path = tmp_path_factory.mktemp("upload") / name
        path.write_text("\n".join([*lines, ""]))
        return path

    def line(*cells):
        return "\t".join(map(str, cells))

    data, classes = [], []
    for seed, name in enumerate(NAMES):
        values = study(f"s{seed}", seed)["data"].round(4)
        if name != "third":
            rows = (line(gene, "na", *row) for gene, *row in values.itertuples())
            head = ["#1.2", line(*values.shape), line("Name", "Description", *values)]
            data.append(upload(f"{name}.gct", *head, *rows))
        else:
            values = values[:-20]
            rows = (line("na", f"{gene}_at", *(f"{x}\tP" for x in row)) for gene, *row in values.itertuples())
            head = [line("Description", "Accession", "\t\t".join(values)), "\t" * 32, str(len(values))]
            data.append(upload(f"{name}.res", *head, *rows))
        classes.append(upload(f"{name}.cls", "16 2 1", "# tumour normal", " ".join("0" * 8 + "1" * 8)))
    chip = upload("third.chip", line("Probe Set ID", "Gene Symbol"), *(line(f"{g}_at", g) for g in GENES))
    sets = upload("sets.gmt", line("RISING", "na", *GENES[:30]), line("STILL", "na", *GENES[200:230]))
    return {"data_files": data, "class_files": classes[::-1], "annotation_files": [chip]}, sets


def succeed(module, folder, **values):
    done = module.run(folder, **values)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith("Report: report.html\n")
    written = json.loads((folder / "run.json").read_text())["outputs"]
    assert all((folder / name).is_file() for name in written) and "report.html" in written
    declared = set(module.manifest["fileFormat"].split(";"))
    kinds = {name.rpartition(".")[2] for name in written} & {"gct", "cls", "rnk"}
    assert kinds | {ODF(str(path)).model for path in folder.glob("*.odf")} <= declared
    documented = (module.libdir / "doc.html").read_text()
    assert all(name in documented for name in written if name.endswith((".gct", ".cls", ".odf", ".rnk")))


def table(path):
    return pd.read_csv(path, sep="\t", index_col=0)


def ranks(path):
    return pd.read_csv(path, sep="\t", header=None, index_col=0)[1]


@pytest.mark.parametrize("name", ANALYSES)
def test_a_manifest_offers_every_option_once(modules, name):
    module = modules[name]
    required = "LSID name description author categories taskType language os quality privacy job.docker.image"
    assert all(module.manifest[key] for key in required.split())
    assert len(module.manifest["LSID"].split(":")) == 6
    hidden = {"sheet", *(each.name for each in Options.declared())}
    declared = {each.name.replace("_", ".") for each in COMMANDS[name].declared() if each.name not in hidden}
    assert declared <= set(module.parameters)
    groups = json.loads((module.libdir / "paramgroups.json").read_text())
    assert [each for group in groups for each in group["parameters"]] == list(module.parameters)
    page = (module.libdir / module.manifest["taskDoc"]).read_text()
    for parameter, entries in module.parameters.items():
        assert module.manifest["commandLine"].count(f"<{parameter}>") == 1
        assert f"<td>{parameter}</td>" in page and "--" not in entries["description"]
    assert set(module.choices("scale")) == {"", *SCALES}
    assert module.parameters["threads"]["default_value"] == module.manifest["job.cpuCount"]
    assert module.parameters["case"]["default_value"] == module.parameters["control"]["default_value"] == ""


def test_concord_reads_gct_res_cls_chip_and_gmt(modules, uploads, tmp_path):
    job, (files, sets) = tmp_path / "job", uploads
    succeed(modules["concord"], job, **files, **GROUPS, gene_sets=sets, fdr="0.01", keep_all="yes")
    genes, odf = table(job / "genes.tsv"), ODF(str(job / "genes.odf"))
    assert (odf.model, int(odf.headers["DataLines"])) == ("Dataset", len(GENES))
    assert odf["Name"].tolist() == genes.index.tolist()
    assert odf["Description"].tolist() == genes["call"].tolist()
    np.testing.assert_array_equal(odf.iloc[:, 2:], genes.drop(columns="call"))
    assert ODF(str(job / "gene_sets.odf")).set_index("Name")["Description"].to_dict() == {
        "RISING": "up",
        "STILL": "none",
    }
    ranked = ranks(job / "genes.rnk")
    assert set(ranked.index[:50]) == set(GENES[CHANGE > 0])
    assert set(ranked.index[-40:]) == set(GENES[CHANGE < 0])
    z = GCT(str(job / "zscores.gct"))
    assert z.columns.tolist() == NAMES and z["third"].isna().sum() == 20
    np.testing.assert_array_equal(z, table(job / "zscores.tsv"))
    assert "\t\n" not in (job / "zscores.gct").read_text() + (job / "genes.odf").read_text()
    options = json.loads((job / "run.json").read_text())["options"]
    assert (options["fdr"], options["keep_all"]) == (0.01, True)
    assert samesign.rerun(job).genes["call"].equals(genes["call"])


def test_merge_writes_a_matrix_with_its_classes_and_maps_a_new_study(modules, uploads, tmp_path):
    job, files = tmp_path / "job", uploads[0]
    succeed(modules["merge"], job, **files, **GROUPS, without="third", bootstraps=2, sweeps=8)
    matrix, samples = GCT(str(job / "merged.gct")), table(job / "merged_samples.tsv")
    assert (job / "merged.gct").read_text().splitlines()[1] == "600\t32"
    np.testing.assert_array_equal(matrix, table(job / "merged.tsv"))
    for name, column in (("merged.cls", "group"), ("merged.studies.cls", "study")):
        classes = CLS(str(job / name))
        read = [classes.class_names[int(label)] for label in classes.class_assignments]
        assert read == samples.loc[matrix.columns, column].str.replace(" ", "_").tolist()
    assert set(ranks(job / "tests.rnk").index[:50]) == set(GENES[CHANGE > 0])
    assert len(ODF(str(job / "tests.odf"))) == 600

    new = {"data_files": files["data_files"][2:], "class_files": files["class_files"][:1]}
    succeed(modules["merge"], tmp_path / "new", **files | new, **GROUPS, onto=job / "merge_model.npz")
    assert GCT(str(tmp_path / "new" / "merged.gct")).isna().all(axis=1).sum() == 20


def test_groups_are_named_per_study_and_z_scores_go_on_to_combine(modules, uploads, tmp_path):
    case, control = (
        f"{NAMES[0]}={a}, {NAMES[1]}={a}, third={b}" for a, b in (GROUPS.values(), ["normal", "tumour"])
    )
    succeed(modules["zscores"], tmp_path / "z", **uploads[0], case=case, control=control)
    assert np.sign(GCT(str(tmp_path / "z" / "zscores.gct"))[:50].mean()).tolist() == [1, 1, -1]
    z = [tmp_path / "z" / "zscores.gct"]
    succeed(modules["combine"], tmp_path / "job", z=z, without="third", method="fisher")
    ranked = ranks(tmp_path / "job" / "combined.rnk")
    assert set(ranked.index[-40:]) == set(GENES[CHANGE < 0]) and ranked.iloc[0] > 5


@pytest.mark.parametrize(
    ("name", "values", "file", "query", "rows"),
    [
        ("check", {}, "agreement", "verdict == 'agrees'", 3),
        ("lrt", {"replicates": 20, "null": "complete-discordance"}, "lrt", "rejected", 3),
        ("stability", {"replicates": 2}, "gene_stability", "share_up == 1 and gene == 'G0'", 1),
        ("evaluate", {"method": "standardize,combat", "repeats": 1}, "summary", "cv_accuracy > 0.9", 2),
    ],
)
def test_the_other_modules(modules, uploads, tmp_path, name, values, file, query, rows):
    succeed(modules[name], tmp_path / "job", **uploads[0], **GROUPS, **values)
    assert len(table(tmp_path / "job" / f"{file}.tsv").query(query)) == rows


def test_bad_input_fails_with_a_plain_message_and_no_results(modules, uploads, tmp_path):
    files = uploads[0]
    stray = shutil.copy(files["class_files"][0], tmp_path / "fourth.cls")
    outside = shutil.copy(files["data_files"][0], tmp_path / "not_uploaded.gct")
    (tmp_path / "sheet.tsv").write_text(
        f"data\tsamples\tcase\tcontrol\n{outside}\tthird.cls\ttumour\tnormal\n"
    )
    cases = {
        "case": files,
        "no data file is named like fourth.cls": files | GROUPS | {"class_files": [stray]},
        "not_uploaded.gct, which is not among this job's files": files
        | {"study_sheet": tmp_path / "sheet.tsv"},
        "there is no study fifth": files | GROUPS | {"case": "third=tumour, fifth=tumour"},
        "Add one file a study to data.files": GROUPS,
    }
    for number, (message, values) in enumerate(cases.items()):
        done = modules["concord"].run(job := tmp_path / str(number), **values)
        assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr
        assert all(path.name.endswith(".list.txt") for path in job.iterdir())


def test_the_lung_studies_give_the_command_lines_genes(modules, shared, tmp_path):
    lung = shared / "data" / "lung_gsea"
    assert run(["concord", str(lung / "studies.tsv"), "--out", str(tmp_path / "typed")]) == 0
    expected = (tmp_path / "typed" / "genes.tsv").read_bytes()
    files = {"data_files": sorted(lung.glob("*.gct")), "class_files": sorted(lung.glob("*.cls"))}
    succeed(modules["concord"], tmp_path / "lists", **files, case="dead", control="alive", scale="as-is")
    assert (tmp_path / "lists" / "genes.tsv").read_bytes().replace(b"_in_Lung_", b"_in_") == expected


def test_the_six_studies_give_the_command_lines_genes(modules, shared, tmp_path):
    sheet = six_studies.build(shared / "data", six := tmp_path / "six")
    assert run(["concord", str(sheet), "--out", str(tmp_path / "typed")]) == 0
    rows = pd.read_csv(sheet, sep="\t")
    columns = {"data_files": "data", "class_files": "samples", "annotation_files": "annotation"}
    files = {key: [six / name for name in rows[column].dropna().unique()] for key, column in columns.items()}
    succeed(modules["concord"], tmp_path / "job", **files, study_sheet=sheet)
    assert (tmp_path / "job" / "genes.tsv").read_bytes() == (tmp_path / "typed" / "genes.tsv").read_bytes()
