"""Checks that Galaxy's own tool tests cannot make, since they span jobs or front ends."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from client import Reference, new_history, run_tool, upload
from running import ROOT, TOOLS, Server

DATA = TOOLS / "test-data"
LUNG = ROOT.parents[1] / "shared" / "data" / "lung_gsea"
QUIET: dict[str, Any] = {"check": True, "capture_output": True}


def compared(case: str, control: str, prefix: str) -> dict[str, str]:
    return {f"{prefix}|groups|case": case, f"{prefix}|groups|control": control}


def one_job_a_study(matrices: Reference) -> dict[str, Any]:
    mapped = {"batch": True, "values": [matrices]}
    return {"studies|source": "one", "studies|input|data": mapped, "extras": None}


def score_apart(server: Server, history: str, matrices: Reference, form: dict[str, Any]) -> dict[str, Any]:
    """Map zscores over the collection, and return the form that gives its outputs to concord."""
    made = run_tool(server, history, "zscores", one_job_a_study(matrices) | form)
    assert {job["state"] for job in made["jobs"]} == {"ok"}, [job["stderr"] for job in made["jobs"]]
    (zscores,) = (each["id"] for each in made["implicit_collections"] if each["output_name"] == "zscores")
    return {"studies|source": "zscores", "studies|z": {"src": "hdca", "id": zscores}}


def output(server: Server, made: dict[str, Any], name: str) -> str:
    (job,) = made["jobs"]
    assert job["state"] == "ok", job["stderr"]
    return job["outputs"][name]["id"]


def shared_samples_are_noticed(server: Server) -> None:
    """The second study has five of the first's tumours, under new names."""
    history = new_history(server, "Shared samples")
    arrays, paired = ((DATA / f"{name}.tsv").read_text().splitlines() for name in ("arrays", "paired"))
    rows = [(old.split("\t"), new.split("\t")) for old, new in zip(arrays, paired, strict=True)]
    with tempfile.TemporaryDirectory() as folder:
        second = Path(folder, "second.tsv")
        second.write_text("\n".join([paired[0], *("\t".join(old[:6] + new[6:]) for old, new in rows[1:])]))
        (matrices,) = upload(server, history, {"arrays": DATA / "arrays.tsv", "paired": second}, "matrices")
    tables = {name: DATA / f"{name}.samples.tsv" for name in ("arrays", "paired")}
    (samples,) = upload(server, history, tables, "samples")
    form = {"studies|input|samples": samples} | compared("tumour", "normal", "studies|input")
    (job,) = run_tool(server, history, "concord", score_apart(server, history, matrices, form))["jobs"]
    assert job["exit_code"] == 2 and "5 samples" in job["stderr"], job["stderr"]


def a_cls_file_stays_with_its_study(server: Server) -> None:
    """Mapped over two studies of 20 samples, with labels for the first only."""
    history, names = new_history(server, "Lone CLS"), ("rna_seq", "paired")
    (matrices,) = upload(server, history, {name: DATA / f"{name}.tsv" for name in names}, "matrices")
    with tempfile.TemporaryDirectory() as folder:
        (cls := Path(folder, "rna_seq.cls")).write_text("20 2 1\n# tumour normal\n" + "0 " * 10 + "1 " * 10)
        samples = upload(server, history, {cls.name: cls})
    form = one_job_a_study(matrices) | {"studies|input|samples": {"values": samples}}
    jobs = run_tool(server, history, "zscores", form | compared("tumour", "normal", "studies|input"))["jobs"]
    assert [job["exit_code"] for job in jobs] == [0, 2] and "sample table" in jobs[1]["stderr"], jobs


def a_saved_merge_takes_a_new_study(server: Server) -> None:
    history = new_history(server, "Saved merge")
    (old,) = upload(server, history, {name: DATA / f"{name}.tsv" for name in ("arrays", "rna_seq")}, "old")
    (new,) = upload(server, history, {"paired": DATA / "paired.tsv"}, "new")
    form = {"studies|source": "matrices", "extras": ["model"]}
    model = output(server, run_tool(server, history, "merge", form | {"studies|data": old}), "model")
    onto = {"studies|data": new, "how|method": "onto", "how|onto": {"src": "hda", "id": model}}
    made = run_tool(server, history, "merge", form | onto)
    lines = server.fetch(f"datasets/{output(server, made, 'merged')}/display?to_ext=tabular").splitlines()
    assert len(lines) == 401 and lines[0].startswith(b"gene\tpaired_1\t"), lines[0]
    assert "Mapped 20 samples" in made["jobs"][0]["stdout"]


def lung_genes_are_the_same_everywhere(server: Server) -> None:
    """Byte for byte: in one Galaxy job, from a sheet, on the command line and in Python.

    A job a study goes by way of z-scores, and matches the same route in Python.
    """
    import samesign

    history, names = new_history(server, "Lung"), ("Boston", "Michigan", "Stanford")
    (matrices,) = upload(server, history, {name: LUNG / f"Lung_{name}.gct" for name in names}, "matrices")
    (samples,) = upload(server, history, {name: LUNG / f"Lung_{name}.cls" for name in names[::-1]}, "samples")

    def about(prefix: str) -> dict[str, Any]:
        return {f"{prefix}|samples": samples, f"{prefix}|more|scale": "as-is"} | compared("D", "A", prefix)

    forms = {
        "one Galaxy job": {"studies|source": "matrices", "studies|data": matrices} | about("studies"),
        "a Galaxy job a study": score_apart(server, history, matrices, about("studies|input")),
    }
    files = {path.name: path for path in (LUNG / "studies.tsv", *LUNG.glob("*.gct"), *LUNG.glob("*.cls"))}
    sheet, *named = upload(server, history, files)
    forms["a study sheet"] = {
        "studies|source": "sheet",
        "studies|sheet": sheet,
        "studies|uploads": {"values": named},
    }
    genes = {}
    for way, form in forms.items():
        made = run_tool(server, history, "concord", form | {"extras": None})
        genes[way] = server.fetch(f"datasets/{output(server, made, 'genes')}/display?to_ext=tabular")
    with tempfile.TemporaryDirectory() as folder:
        typed, shell, python = LUNG / "studies.tsv", Path(folder, "shell"), Path(folder, "python")
        subprocess.run([sys.executable, "-m", "samesign", "concord", typed, "--out", shell], **QUIET)
        samesign.concord(typed, out=python)
        genes["the command line"] = (shell / "genes.tsv").read_bytes()
        expected = (python / "genes.tsv").read_bytes()
        samesign.zscores(typed, out=Path(folder, "z"))
        samesign.concord(z=Path(folder, "z", "zscores.tsv"), out=Path(folder, "apart"))
        by_z_scores = Path(folder, "apart", "genes.tsv").read_bytes()
    assert genes.pop("a Galaxy job a study") == by_z_scores, "genes.tsv differs from Python's by z-scores"
    assert expected.count(b"\n") > 1000
    differing = [way for way, table in genes.items() if table != expected]
    assert not differing, f"genes.tsv differs from Python's through {differing}"


CHECKS = [shared_samples_are_noticed, a_cls_file_stays_with_its_study, a_saved_merge_takes_a_new_study]
CHECKS += [lung_genes_are_the_same_everywhere] * LUNG.is_dir()
