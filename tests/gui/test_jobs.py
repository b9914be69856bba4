"""Whole jobs, clicked through, give the command line's numbers."""

import shlex
import subprocess
import sys

import pytest

import samesign
from gui.user import read
from jobs import six_studies
from samesign.cli.main import run
from samesign.options.commands import COMMANDS

SIX = {  # each study as it is named when dropped, and what is then picked
    "GSE14520": {"group": "Tissue", "case": "Liver Tumor Tissue", "control": "Liver Non-Tumor Tissue"},
    "GSE50760": {"group": "tissue", "pair": "patient"},
    "GSE104836.counts": {"pair": "patient"},
    "GSE136630.counts": {},
    "COAD": {},
}


def test_the_six_study_job_from_dropped_files(user, shared, tmp_path):
    sheet = six_studies.build(shared / "data", tmp_path / "six")
    gene_sets = sheet.with_name("hallmarks.gmt")
    dropped = [sheet.with_name(row["data"]) for row in six_studies.SHEET]
    user.drop(*dropped, *(path for path in sorted(sheet.parent.iterdir()) if path not in (sheet, *dropped)))
    studies = user.window.page("studies")
    fields = {name: field.editor for name, field in studies.form.fields.items()}
    for row, (name, picks) in enumerate(SIX.items()):
        user.click_row(studies.list, row)
        assert studies.form.contrast.text() == f"{name}: choose the case and the control"
        for field, value in (
            picks if "case" in picks else picks | {"case": "tumor", "control": "normal"}
        ).items():
            user.choose(fields[field].picker, value)
        if name == "GSE136630.counts":
            user.click(fields["covariates"].boxes["batch"])
    assert studies.form.contrast.text() == "COAD: up = higher in tumor (40) than normal (40)"
    user.click_row(studies.list, 5)
    user.type(fields["case"].picker.lineEdit(), "tumor")
    user.type(fields["control"].picker.lineEdit(), "normal")
    user.choose(fields["positive"].picker, "tumor")
    user.click(studies.form.fold.toggle)
    for row, named in enumerate(six_studies.SHEET):
        user.click_row(studies.list, row)
        user.type(fields["study"].line, named["study"])

    check = user.go("check").explorer
    assert check.answer.text().startswith("0 errors")
    user.choose(check.colouring, "batch")
    assert [layer.label for layer in check.figure_as_seen("pca").panels[3].layers] == ["A", "B"]

    explorer = user.run("concord")
    explorer.thresholds.required.stepDown()
    explorer.thresholds.fdr.setValue(1)
    words = ["--gene-sets", str(gene_sets), "--min-studies", "5", "--fdr", "0.01"]
    assert run(["concord", str(sheet), *words, "--out", str(tmp_path / "cli")]) == 0
    for table in ("genes", "gene_sets", "agreement"):
        user.go("explore").explorer.table_tabs.choose(table)
        assert user.export("tsv", "saved.tsv").read_bytes() == (tmp_path / f"cli/{table}.tsv").read_bytes()


def test_a_merge(user, small, tmp_path):
    user.drop(small)
    explorer = user.run("merge", bootstraps=4, sweeps=10)
    export = user.go("export")
    user.click(export.buttons["command"])
    assert run([*shlex.split(export.command.toPlainText())[1:-1], str(tmp_path / "cli")]) == 0
    user.choose(export.table, "merged")
    user.click(export.buttons["tsv"], tmp_path / "merged.tsv")
    assert (tmp_path / "merged.tsv").read_bytes() == (tmp_path / "cli/merged.tsv").read_bytes()

    user.go("explore")
    user.click(explorer.table_tabs.buttons["biclusters"])
    user.click_row(explorer.table_view("biclusters").view, 0)
    clusters = read(tmp_path / "cli/bicluster_genes.tsv")["cluster"]
    members = clusters.index[clusters == read(tmp_path / "cli/biclusters.tsv")["cluster"].iloc[0]]
    seen = read(user.export("plotted", "seen.tsv"))
    assert sorted(seen.index) == sorted(members)
    signed = read(tmp_path / "cli/p_signed.tsv").loc[seen.index, seen.columns]
    assert seen.to_numpy() == pytest.approx(signed.to_numpy(), abs=1e-6)  # the map holds single precision

    user.go("explore")
    user.drag(explorer.figure_view("heat_map"), (5, explorer.genes.get_loc(seen.index[3])))
    assert explorer.marks.gene == explorer.gene_view.figure.title == seen.index[3]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("concord", {"model": ("tiered", "exchangeable")}),
        ("combine", {}),
        ("zscores", {}),
        ("stability", {"replicates": 3}),
        ("lrt", {"replicates": 20, "null": ("complete-concordance",)}),
        ("evaluate", {"method": ("combat", "standardize"), "repeats": 1}),
    ],
)
def test_every_table_and_figure_of_an_analysis_is_shown(user, small, command, options):
    user.drop(small)
    explorer = user.run(command, **options)
    for name in explorer.tables:
        explorer.table_tabs.choose(name)
        assert explorer.table_view(name).model.rowCount() == len(explorer.run.result.tables[name])
        user.window.grab()
    assert list(explorer.drawings) or not explorer.run.result.figures
    for name in explorer.drawings:
        explorer.figure_tabs.choose(name)
        image = explorer.figure_view(name).canvas.grab().toImage()
        assert len({image.pixel(x, y) for x in range(0, image.width(), 5) for y in range(image.height())}) > 9
        assert len(read(user.export("plotted", f"{name}.tsv")))
        user.go("explore")


def test_every_option_of_every_analysis_has_a_field(user):
    for command in set(COMMANDS) - {"demo", "init", "check"}:
        declared = {each.name for each in COMMANDS[command].declared()}
        assert set(user.prepare(command).form.fields) == declared - {"sheet", "out", "force"}


def test_a_fit_after_the_check_reads_nothing_again(user, small, monkeypatch):
    user.drop(small)
    user.go("check")
    with monkeypatch.context() as patch:
        patch.setattr("samesign.jobs.gather.load_collection", None)
        genes = user.run("concord").run.result.genes
    assert genes.equals(samesign.concord(small).genes)
    assert user.run("concord", test="welch").run.result.genes.equals(
        samesign.concord(small, test="welch").genes
    )


def test_the_example(user):
    user.click(user.window.page("welcome").example)
    assert "5 gene sets (3 up, 2 down)" in user.run("concord").answer.text()


def test_the_window_appears_before_any_heavy_import():
    code = (
        "import sys; from samesign_gui import window; from PySide6.QtWidgets import QApplication;"
        "app = QApplication([]); window.Window().show();"
        "print([name for name in ('pandas', 'numba', 'pyqtgraph') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_without_qt_the_command_says_what_to_install():
    code = "import sys; sys.modules['PySide6'] = None; from samesign.cli.main import run; exit(run(['gui']))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 2 and "extra `gui`" in done.stderr and "Traceback" not in done.stderr
