"""Saving, reopening, and what happens when things go wrong."""

import shutil
import threading
import time

import pandas as pd
import pytest
from PySide6.QtCore import QUrl

import samesign
from gui.user import Answer, read
from samesign.cli.main import run
from samesign.runtime.progress import checkpoint


@pytest.fixture
def saved(small, tmp_path):
    samesign.concord(small, gene_sets=small.with_name("sets.gmt"), out=tmp_path / "run")
    return tmp_path / "run"


def start_an_endless_fit(user, monkeypatch):
    """Return an event that is set once the fit has stopped."""
    started, stopped = threading.Event(), threading.Event()

    def endless(*_, **__):
        started.set()
        try:
            while True:
                checkpoint()
                time.sleep(0.005)
        finally:
            stopped.set()

    monkeypatch.setattr("samesign.diagnostics.influence.fit_model", endless)
    user.prepare("concord").run.click()
    user.qtbot.waitUntil(started.is_set, timeout=600_000)
    return stopped


def test_cancelling_keeps_the_last_result_and_the_next_run_works(user, small, monkeypatch):
    user.drop(small)
    first = user.run("concord").run
    with monkeypatch.context() as patch:
        stopped = start_an_endless_fit(user, patch)
        user.click(user.window.progress.cancel)
        assert stopped.wait(30)
    assert user.go("explore").explorer.run is first
    assert user.run("concord", fdr=0.01).answer.text().startswith("At 1% FDR")


def test_closing_during_a_fit_asks_stops_it_and_saves(user, small, monkeypatch):
    user.drop(small)
    genes = user.run("concord").run.result.genes
    stopped = start_an_endless_fit(user, monkeypatch)
    user.answers += [Answer.No]
    user.window.close()
    assert user.window.isVisible() and user.window.runner.busy
    user.answers += [Answer.Yes, Answer.Save]
    user.window.close()
    user.qtbot.waitUntil(user.window.isHidden, timeout=120_000)
    assert stopped.is_set()
    assert list(read(small.parent / "concord-results/genes.tsv").index) == list(genes.index)


def test_dropped_files_are_saved_as_a_sheet_and_a_run_that_can_be_moved(user, small, tmp_path):
    small.unlink()
    user.drop(*(small.with_name(f"{name}.tsv") for name in "ABC"))
    user.drop(*small.parent.glob("*.samples.tsv"))
    studies = user.window.page("studies")
    for row in range(3):
        user.click_row(studies.list, row)
        user.choose(studies.form.fields["case"].editor.picker, "tumour")
        user.choose(studies.form.fields["control"].editor.picker, "normal")
    original = small.with_name("C.samples.tsv").read_bytes()
    user.relabel([0], "normal")
    assert studies.form.contrast.text() == "C: up = higher in tumour (7) than normal (9)"
    user.run("concord").thresholds.fdr.setValue(10)

    user.answers += [Answer.Cancel]
    user.window.files.new()
    assert user.window.work.unsaved and user.window.isWindowModified()
    user.answers += [small]
    user.window.files.save_work()
    user.wait()
    assert not user.window.isWindowModified()
    assert user.window.files.recent == [small.parent / "concord-results", small]
    assert small.with_name("C.samples.tsv").read_bytes() == original

    moved = small.parent.rename(tmp_path / "moved") / "concord-results"
    assert run(["rerun", str(moved), "--out", str(tmp_path / "again")]) == 0
    assert (tmp_path / "again/genes.tsv").read_bytes() == (moved / "genes.tsv").read_bytes()


def test_saving_a_sheet_keeps_its_own_columns_and_comments(user, small):
    lines = small.read_text().splitlines()
    small.write_text(
        "\n".join([f"{lines[0]}\tnotes", f"{lines[1]}\tmine", lines[2], f"#{lines[3]}\tlater\n"])
    )
    user.drop(small)
    user.choose(user.window.page("studies").form.fields["scale"].editor.picker, "as-is")
    user.window.files.save_work()
    sheet = read(small).fillna("")
    assert sheet["notes"].to_dict() == {"A": "mine", "B": "", "#C": "later"}
    assert list(sheet["data"]) == ["A.tsv", "B.tsv", "C.tsv"] and sheet.loc["A", "scale"] == "as-is"


def test_a_stale_result_is_marked_and_saved_with_the_studies_that_made_it(user, small, tmp_path):
    user.drop(small)
    user.run("concord")
    fields = user.go("studies").form.fields
    user.choose(fields["case"].editor.picker, "normal")
    assert "both 'normal'" in fields["case"].problem.text()
    user.choose(fields["control"].editor.picker, "tumour")
    for step in ("export", "explore"):
        user.go(step)
        assert user.window.stale.isVisible()
    user.window.files.save_work()
    user.wait()
    again = samesign.rerun(small.parent / "concord-results")
    assert again.answer == user.explorer.answer.text() and again.study_summary["up_is"].nunique() == 1


def test_files_changed_by_another_program_are_neither_overwritten_nor_recorded(user, small, tmp_path):
    user.drop(small)
    answer = user.run("concord").answer.text()
    small.write_text(theirs := small.read_text().replace("tumour\tnormal", "normal\ttumour"))
    user.answers += [small.with_name("mine.tsv")]
    user.window.files.save_work()
    user.wait()
    assert small.read_text() == theirs
    assert samesign.rerun(small.parent / "concord-results").answer == answer

    small.with_name("A.tsv").write_text("")
    user.click(user.go("export").buttons["run"], tmp_path)
    assert "A.tsv: This input was changed" in user.messages()[0]
    assert not (tmp_path / "concord-results").exists()


def test_z_scores_alone_are_enough(user, saved, tmp_path):
    (tmp_path / "z.tsv").write_bytes((saved / "zscores.tsv").read_bytes())
    explorer = user.run("concord", z=(tmp_path / "z.tsv",))
    assert explorer.answer.text() == samesign.concord(z=tmp_path / "z.tsv").answer
    assert explorer.gene_view.figure.panels[0].x.label == "z-score"
    user.click(user.go("export").buttons["run"], tmp_path)
    user.drop(tmp_path / "concord-results")
    assert user.explorer is not explorer and user.explorer.run.live


def test_a_missing_file_is_shown_beside_its_field_and_can_be_found_again(user, small, tmp_path):
    user.drop(small)
    elsewhere = small.with_name("B.tsv").rename(tmp_path / "B.tsv")
    user.click((fit := user.prepare("concord")).run)
    assert user.window.step == "fit" and "B.tsv" in fit.problems.toPlainText()
    fit.problems.anchorClicked.emit(QUrl("#0"))
    field = user.window.page("studies").form.fields["data"]
    assert field.problem.isVisible() and "B.tsv" in field.problem.text()
    user.click(field.editor.browse, elsewhere)
    assert not field.problem.isVisible()
    assert "in all 3 studies" in user.run("concord").answer.text()


def test_a_bad_option_is_shown_beside_its_field(user, small):
    user.drop(small)
    user.click((fit := user.prepare("concord", fdr="5", seed="x")).run)
    assert "“False discovery rate” cannot be '5'" in fit.form.fields["fdr"].problem.text()
    assert fit.form.fields["seed"].problem.isVisible()


@pytest.mark.parametrize("inputs_gone", [False, True])
def test_a_reopened_run_has_live_thresholds(user, small, saved, inputs_gone):
    fresh = samesign.rerun(saved)
    if inputs_gone:
        shutil.rmtree(small.parent)
    user.drop(saved)
    explorer = user.explorer
    assert explorer.answer.text() == fresh.answer and not user.window.work.unsaved
    assert len(explorer.gene_view.figure.panels) == (1 if inputs_gone else 2)
    assert ("missing" in explorer.notes.toPlainText()) == inputs_gone
    assert user.export("report", "report.html").read_bytes() == (saved / "report.html").read_bytes()
    explorer.thresholds.fdr.setValue(0.1)
    assert explorer.answer.text() == fresh.at(fdr=0.001).answer
    explorer.thresholds.required.stepDown()
    pd.testing.assert_frame_equal(
        explorer.gene_table().full(), fresh.at(fdr=0.001, min_studies=2).genes, check_exact=True
    )
    for name in explorer.tables:
        explorer.table_view(name)
    report = user.export("report", "moved.html")
    if inputs_gone:
        assert "needs the run's input files" in user.messages()[0] and not report.exists()
    else:
        assert "in at least 2 of 3 studies" in report.read_text()


def test_a_damaged_run_folder_shows_what_it_can_and_loses_nothing(user, small, saved):
    for name in ("scores.npy", "gene_sets.tsv"):
        (saved / name).write_bytes((saved / name).read_bytes()[:200])
    user.drop(saved)
    explorer = user.explorer
    assert all(name in explorer.notes.toPlainText() for name in ("scores.npy", "gene_sets.tsv: This part"))
    assert "gene_sets" not in explorer.tables and len(explorer.gene_table().full()) == 600
    assert user.export("png", "kept.png").read_bytes() in {p.read_bytes() for p in saved.glob("figures/*")}

    (saved / "run.json").write_text("{")
    user.drop(saved)
    assert "damaged" in user.messages()[0]
    assert user.go("explore").explorer is explorer
    assert user.run("concord").run.live
