"""What users do in another order than expected, or behind the window's back."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QTextDocument

import samesign
from gui.user import read
from samesign.runtime.progress import checkpoint


def names(user):
    return [study.cells["study"] for study in user.window.work.project.studies]


def test_a_project_folder_opens_its_sheet_and_gene_sets(user, small):
    user.drop(small.parent)
    assert user.window.work.project.sheet_path == small
    assert "sets.gmt" in user.window.statusBar().currentMessage()
    assert (
        user.run("concord").answer.text()
        == samesign.concord(small, gene_sets=small.with_name("sets.gmt")).answer
    )

    shutil.copy(small, small.with_name("other.tsv"))
    user.drop(small.parent)
    assert "several study sheets" in user.messages()[0]


def test_a_sample_table_may_come_before_its_data(user, small):
    user.drop(small.with_name("A.samples.tsv"))
    assert names(user) == [] and "A.samples.tsv" in user.window.statusBar().currentMessage()
    user.drop(small.with_name("A.tsv"))
    assert user.window.page("studies").study.facts.groups == {"group": {"tumour": 8, "normal": 8}}


def test_an_added_study_gets_a_free_name_and_can_be_labelled_by_typing(user, small, tmp_path):
    user.drop(small)
    user.drop(small.with_name("B.tsv"), shutil.copy(small.with_name("A.tsv"), tmp_path))
    assert names(user) == ["A", "B", "C", "A_2"]
    user.relabel(range(3), "early")
    user.relabel(range(3, 5), "late")
    user.relabel(range(8, 12), "healthy")
    form = user.window.page("studies").form
    user.choose(form.fields["control"].editor.picker, "healthy")
    user.choose(case := form.fields["case"].editor.picker, "early")
    user.qtbot.keyClicks(case.lineEdit(), "|late")
    assert form.contrast.text().endswith("(5) than healthy (4)")


def test_leaving_a_cell_by_an_arrow_key_changes_only_that_cell(user, small):
    user.drop(small)
    user.relabel([0], "normal", Qt.Key.Key_Down)
    assert "tumour (7) than normal (9)" in user.window.page("studies").form.contrast.text()


def test_a_reversed_study_is_named_and_can_be_swapped_back(user, small):
    user.drop(small)
    user.click(swap := user.window.page("studies").form.swap)
    assert "A (reversed)" in user.run("concord").blame.text()
    user.go("studies")
    user.click(swap)
    assert user.run("concord").answer.text() == samesign.concord(small).answer


def test_a_file_mended_in_another_program_is_noticed(user, small):
    user.drop(small)
    before = user.go("check").explorer
    user.run("zscores")
    assert user.go("check").explorer is before
    table = small.with_name("A.samples.tsv")
    table.write_text(table.read_text().replace("tumour", "normal", 1))
    os.utime(table, (1, 1))  # some file systems keep only whole seconds
    assert "tumour (7) than normal (9)" in user.go("studies").form.contrast.text()
    assert "tumour (7) than normal (9)" in user.go("check").explorer.notes.toPlainText()
    user.go("explore")
    assert user.window.stale.isVisible()


def test_a_run_does_not_wait_for_the_previews(user, small, monkeypatch):
    def endless(_):
        while True:
            checkpoint()

    with monkeypatch.context() as patch:
        patch.setattr("samesign_gui.project.facts.read_facts", endless)
        user.window.files.open([small])
        user.qtbot.waitUntil(lambda: bool(names(user)) and not user.window.runner.busy, timeout=60_000)
        assert user.window.page("studies").form.contrast.text() == "A: reading its files…"
        user.window.go("fit")
        user.click(user.window.page("fit").run)
        assert user.window.step == "explore"
    assert user.go("studies").form.contrast.text() == "A: up = higher in tumour (8) than normal (8)"


def test_a_cancelled_check_can_be_started_again(user, small):
    user.drop(small)
    user.window.go("check")
    user.click(user.window.progress.cancel)
    assert user.window.page("check").explorer is None
    user.click(user.window.page("check").again)
    assert user.window.page("check").explorer.answer.text().startswith("0 errors")


@pytest.mark.parametrize(("scale", "base"), [("log10", 10), ("ln", np.e)])
def test_logs_to_another_base_can_be_chosen(user, small, scale, base):
    expected = samesign.zscores(small).effects
    (read(path := small.with_name("A.tsv")) / np.log2(base)).to_csv(path, sep="\t")
    user.drop(small)
    user.choose(user.window.page("studies").form.fields["scale"].editor.picker, scale)
    pd.testing.assert_frame_equal(user.run("zscores").run.result.effects, expected)


def test_a_name_that_looks_like_markup_is_shown_as_typed(user, small):
    small.write_text(small.read_text().replace("\nA\t", f"\n{(name := '<b>R&D</b>')}\t"))
    user.drop(small)
    tip = QTextDocument()
    tip.setHtml(user.window.page("studies").list.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole))
    assert tip.toPlainText() == name
    box = user.prepare("concord").form.fields["without"].editor.boxes[name]
    assert QKeySequence.mnemonic(box.text()).isEmpty()
    assert name in user.run("concord").notes.toPlainText()


def test_every_step_fits_a_small_screen(user, small):
    user.drop(small.parent)
    user.window.resize(1280, 680)
    user.run("concord")
    for step in user.window.steps:
        user.go(step)
    assert user.window.size().toTuple() == (1280, 680)
