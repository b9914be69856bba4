"""The wrapper's sheets, read back by samesign, and the tables that it cuts for other tools."""

import importlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import samesign
from galaxy.tool_xml import TOOLS, expanded
from samesign.studies.sheet import COLUMNS, read_sheet

sys.path.append(str(TOOLS))  # as running the wrapper does
wrapper = importlib.import_module("run_samesign")
arguments_for, table_for = wrapper.arguments_for, wrapper.table_for
write_for_other_tools = importlib.import_module("downstream").write_for_other_tools
DATA = TOOLS / "test-data"
GROUPS = {"case": "tumour", "control": "normal"}


@pytest.fixture(autouse=True)
def job_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def dataset(file, name=None, extra="nowhere"):
    return {"name": name or file, "path": str(DATA / file), "extra": str(extra)}


def matrices(*names):
    data = [dataset(f"{name}.tsv", name) for name in names]
    return {"data": data, "samples": [dataset(f"{name}.samples.tsv") for name in names[::-1]], **GROUPS}


def test_it_knows_every_column_of_the_sheet():
    assert set(wrapper.COLUMNS) == set(COLUMNS)


def test_a_remote_job_is_sent_every_script():
    sent = expanded(TOOLS / "samesign_concord.xml").findall("required_files/include")
    assert {each.get("path") for each in sent} == {path.name for path in TOOLS.glob("*.py")}


def test_a_collection_takes_its_sample_tables_by_name():
    (sheet,) = arguments_for([matrices("arrays", "paired") | {"subset": "sex=F"}])
    found = [(e.study, e.samples.resolve().name, e.case, e.subset) for e in read_sheet(Path(sheet)).entries]
    assert found == [(name, f"{name}.samples.tsv", "tumour", "sex=F") for name in ("arrays", "paired")]


@pytest.mark.parametrize(
    ("study", "names", "wanted"),
    [
        ("Boston.gct", ["Michigan.cls", "Boston.cls"], "Boston.cls"),
        ("a.expr.tsv.gz", ["a.samples.tsv", "ab.samples.tsv"], "a.samples.tsv"),
        ("dose 0.5", ["dose 0.1.tsv", "dose 0.5.tsv"], "dose 0.5.tsv"),
        ("liver", ["liver.old", "liver"], "liver"),
        ("liver", ["all samples"], "all samples"),
        ("liver", ["liver.old", "liver.new"], None),
        ("liver", ["lung", "colon"], None),
        ("dose 0.5", ["dose 0.1", "dose 1.0"], None),
        ("GSE1.liver.tsv", ["GSE1.lung.cls", "GSE2.liver.cls"], None),
    ],
)
def test_a_study_never_gets_a_doubtful_table(study, names, wanted):
    study, tables = {"name": study}, [{"name": name} for name in names]
    if wanted:
        assert table_for(study, tables)["name"] == wanted
    else:
        with pytest.raises(samesign.InputError, match="named as the study is"):
            table_for(study, tables)


def test_a_lone_table_is_not_lent_to_a_study_that_it_may_not_describe(tmp_path):
    """Both studies have 20 samples, so the first's labels would fit the second."""
    (cls := tmp_path / "labels").write_text("20 2 1\n# tumour normal\n" + "0 " * 10 + "1 " * 10)
    first, second = (dataset(f"{name}.tsv", name) for name in ("rna_seq", "paired"))
    for block in (
        {"data": [first, second], "samples": [dataset("rna_seq.samples.tsv")]},
        {"data": [second | {"in_collection": True}], "samples": [dataset(cls, "rna_seq.cls")]},
    ):
        with pytest.raises(samesign.InputError, match="study paired: It is unclear which sample table"):
            arguments_for([block])
        shutil.rmtree("inputs")
    (sheet,) = arguments_for([{"data": [second], "samples": [dataset(cls, "phenotypes.cls")]}])
    assert read_sheet(Path(sheet)).entries[0].samples.resolve() == cls


def test_a_study_sheet_finds_its_files_among_the_uploads():
    uploads = [dataset(name) for name in ("deseq2.tsv", "arrays.tsv", "paired.samples.tsv", "paired.tsv")]
    (sheet,) = arguments_for([{"sheet": [dataset("studies.tsv")], "uploads": uploads}])
    found = [(e.study, e.data.resolve().name, e.pair, e.positive) for e in read_sheet(Path(sheet)).entries]
    assert found == [("Paired", "paired.tsv", "patient", ""), ("Published", "deseq2.tsv", "", "normal")]


@pytest.mark.parametrize(
    ("rows", "names", "message"),
    [
        ([f"a\t{DATA / 'paired.tsv'}\t"], ["x.tsv"], "paired.tsv, which is not among this job's files"),
        (["a\t\tx.tsv"], ["x.tsv"], "names no data file"),
        (["a\tx.tsv\t"], ["x.tsv", "x.tsv"], "Several files are named x.tsv"),
        (["a\ta/1.gct\ta/x.cls", "b\tb/2.gct\tb/x.cls"], ["1.gct", "2.gct", "x.cls"], "named x.cls"),
    ],
)
def test_a_study_sheet_gets_no_file_but_the_one_meant(tmp_path, rows, names, message):
    (sheet := tmp_path / "sheet").write_text("\n".join(["study\tdata\tsamples", *rows, ""]))
    uploads = [dataset("arrays.tsv", name) for name in names]
    with pytest.raises(samesign.InputError, match=message):
        arguments_for([{"sheet": [dataset(sheet, "sheet")], "uploads": uploads}])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab#\"'$();&|`\\/.,=é \t\n", min_size=1).filter(lambda name: name.strip()))
def test_names_stay_text(name):
    assume(not re.match(r"\s*'+=", name))  # a spreadsheet's guard against formulas, which the reader removes
    shutil.rmtree("inputs", ignore_errors=True)
    (sheet,) = arguments_for([{"data": [dataset("arrays.tsv", name), dataset("paired.tsv")], **GROUPS}])
    entry = read_sheet(Path(sheet)).entries[0]
    assert entry.study == " ".join(name.split())
    assert entry.data.parent == Path("inputs/1") and entry.data.resolve() == (DATA / "arrays.tsv").resolve()


def test_count_files_become_a_matrix():
    counts = [dataset(f"sample_{n}.counts", f"sample_{n}") for n in (3, 1, 2, 6, 5, 4)]
    block = {"counts": counts, "collection": "counted", "samples": [dataset("factors.tsv")], **GROUPS}
    (entry,) = read_sheet(Path(*arguments_for([block]))).entries
    wanted = pd.concat([pd.read_csv(each["path"], sep="\t", index_col=0) for each in counts], axis=1)
    assert entry.study == "counted"
    assert pd.read_csv(entry.data, sep="\t", index_col=0).to_dict() == wanted.to_dict()


def test_zscores_keep_their_origin(tmp_path, capsys):
    names = ("arrays", "rna_seq")
    (sheet,) = arguments_for([matrices(*names)])
    samesign.zscores(sheet, out="together")
    whole = samesign.concord(z="together/zscores.tsv").genes
    for name, other in zip(names, names[::-1], strict=True):
        samesign.zscores(sheet, without=other, out=name)
    shutil.rmtree("inputs")
    scored = [dataset(tmp_path / name / "zscores.tsv", "same.name.gz", tmp_path / name) for name in names]
    tables = [word.removeprefix("--z=") for word in arguments_for([{"z": scored}])]
    pd.testing.assert_frame_equal(samesign.concord(z=tables).genes, whole, check_exact=True)
    assert capsys.readouterr().err == ""


def run(studies, *words, files=()):
    Path("form.json").write_text(json.dumps({"studies": studies, "files": files}))
    command = [sys.executable, TOOLS / "run_samesign.py", "form.json", *words]
    return subprocess.run(command, capture_output=True, text=True)


def test_bad_input_ends_with_a_message():
    done = run([matrices("arrays", "paired") | {"data": [dataset("rna_seq.tsv")]}], "concord")
    assert done.returncode == 2 and done.stderr.startswith("error: study rna_seq.tsv: It is unclear")


def test_a_job_gives_its_answer_first_and_calls_files_by_their_names():
    sets = dataset("pathways.gmt", "my sets")
    words = ["concord", "--gene-sets", sets["path"], "--also=ranks"]
    done = run([matrices("arrays", "paired")], *words, files=[sets])
    answer = done.stdout.splitlines()[0]
    assert answer.startswith("At 5% FDR") and "in both studies." in answer
    assert "my_sets" in done.stderr and sets["path"] not in done.stderr
    assert Path("ranks.tsv").read_text().splitlines()[-1].startswith("DOWN")


def cut(*wanted, **tables):
    for name, columns in tables.items():
        pd.DataFrame(columns).to_csv(f"{name}.tsv", sep="\t", index=False)
    write_for_other_tools(Path(), wanted)
    return [Path(f"{name}.tsv").read_text() for name in wanted]


def test_concords_tables_for_other_tools():
    genes = {
        "gene": ["sure", "007", "small", "bare"],
        "call": ["up", "down", "none", "none"],
        "score_up": [1.0, 0.0, 1.0, 0.25],
        "score_down": [0.0, 0.875, 0.125, 0.5],
        "fdr_up": [0.0, 0.7, 0.02, 0.5],
        "fdr_down": [0.8, 0.04, 0.6, 0.4],
        "effect": [2.0, -1.0, 0.5, np.nan],
        "z_in_a": [5.0, -3.0, np.nan, 0.0],
        "z_in_b c": [6.0, -4.0, 2.0, -0.5],
    }
    assert cut("volcano", "ranks", "heatmap", genes=genes) == [
        "gene\teffect\tfdr\tfdr_if_called\n"
        "sure\t2.0\t0.02\t0.04\n007\t-1.0\t0.04\t0.04\nsmall\t0.5\t0.02\t1.0\n",
        "gene\tscore\nsure\t1.0\nsmall\t0.875\nbare\t-0.25\n007\t-0.875\n",
        "gene\ta\tb c\nsure\t5.0\t6.0\n007\t-3.0\t-4.0\nbare\t0.0\t-0.5\n",
    ]


def test_odd_names_are_written_as_rs_read_table_needs():
    names = ["beta'COP", "l(2)k #1", 'a"b', "NA", "nan"]
    (ranks,) = cut("ranks", combined={"gene": names, "z": [5.0, 4.0, 3.0, 2.0, 1.0]})
    assert ranks.splitlines()[1:] == ['"beta\'COP"\t5.0', '"l(2)k #1"\t4.0', '"a\\"b"\t3.0', "nan\t1.0"]


def test_three_groups_have_no_up_or_down(capsys):
    tests = {"gene": ["g"], "call": "differs", "effect": 1.0, "statistic": 30.0, "p": 1e-9, "fdr": 1e-8}
    samples = {"sample": ["a", "b", "c"], "group": ["I", "II", "III"]}
    assert cut("volcano", "ranks", tests=tests, merged_samples=samples) == ["", ""]
    assert "need two groups" in capsys.readouterr().err
