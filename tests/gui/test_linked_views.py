"""The views agree with each other, and an export agrees with the screen."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

import samesign
from gui.user import read
from jobs.simulated import CHANGE, GENES, sheet, study
from samesign.figures.data import Intervals, Text
from samesign.formats.write_xlsx import write_xlsx
from samesign_gui.plots import raster
from samesign_gui.theme import theme


@pytest.fixture
def explorer(user, small):
    user.drop(small, small.with_name("sets.gmt"))
    return user.run("concord")


def on_screen(table):
    return [table.model.index(row, 0).data() for row in range(table.model.rowCount())]


def assert_selected(explorer, gene):
    (row,) = explorer.gene_table().view.selectionModel().selectedRows()
    assert row.data() == explorer.gene_view.figure.title == gene
    result, panel = explorer.run.result, explorer.figure_as_seen("zscore_pairs").panels[0]
    (named,) = [layer for layer in panel.layers if isinstance(layer, Text) and layer.text.strip() == gene]
    assert named.at == tuple(result.zscores.loc[gene, ["A", "B"]])
    forest = [each for each in explorer.gene_view.figure.panels[0].layers if isinstance(each, Intervals)]
    drawn = dict(pair for each in forest for pair in zip(each.y, each.middle, strict=True))
    expected = result.genes.loc[gene, ["effect_in_A", "effect_in_B", "effect_in_C", "effect"]]
    assert [drawn[row] for row in range(4)] == list(expected)


def test_after_sorting_and_filtering_every_view_has_the_same_gene(user, explorer):
    table, genes = explorer.gene_table(), explorer.run.result.genes
    user.click_heading(table, "effect")
    user.choose(table.showing, "up")
    user.type(table.search, "g1")
    expected = genes[(genes["call"] == "up") & genes.index.str.startswith("G1")].sort_values("effect")
    assert on_screen(table) == list(expected.index) and len(expected) > 5
    user.click_row(table.view, 2)
    assert_selected(explorer, gene := expected.index[2])

    user.click_heading(table, "effect")
    explorer.thresholds.slider.setValue(explorer.thresholds.slider.maximum())
    assert_selected(explorer, gene)
    assert list(read(user.export("tsv", "seen.tsv")).index) == on_screen(table)
    rows = list(openpyxl.load_workbook(user.export("xlsx", "seen.xlsx")).active.values)
    assert [row[0] for row in rows[1:]] == on_screen(table)
    assert [row[rows[0].index("effect")] for row in rows[1:]] == pytest.approx(
        list(table.as_seen()["effect"])
    )


def test_a_click_or_a_box_in_a_scatter_selects_its_genes(user, explorer):
    z, view = explorer.run.result.zscores, explorer.figure_view("zscore_pairs")
    user.drag(view, tuple(z.loc[gene := z["A"].idxmin(), ["A", "B"]]))
    assert_selected(explorer, gene)
    user.drag(view, (0.5, 0.5), (2, 2), (4, 4))
    boxed, margin = set(on_screen(explorer.gene_table())), 0.1  # about a pixel

    def within(slack):
        return set(z.index[z["A"].between(0.5 - slack, 4 + slack) & z["B"].between(0.5 - slack, 4 + slack)])

    assert set() < within(-margin) <= boxed <= within(margin)


def test_a_pasted_list_and_a_chosen_set_are_marked(user, explorer):
    table = explorer.gene_table()
    QApplication.clipboard().setText("g3\nG300, NOSUCH\r\nG60\n")
    table.search.paste()
    assert set(on_screen(table)) == {"G3", "G300", "G60"}
    assert "NOSUCH" in table.count.text() and explorer.marks.gene in on_screen(table)
    assert set(explorer.figure_as_seen("top_genes").panels[0].y.names) == {"G3", "G300", "G60"}
    user.click_row(table.view, 2)
    assert "<b>G300</b> is not called: the probability" in explorer.gene_words.text()

    user.click(explorer.table_tabs.buttons["gene_sets"])
    sets = explorer.table_view("gene_sets")
    user.click_row(sets.view, on_screen(sets).index("FALLING"))
    assert set(explorer.marks.genes) == {f"G{number}" for number in range(55, 80)}
    assert set(explorer.figure_as_seen("set_members").panels[0].y.names) == set(explorer.marks.genes)


def test_dragging_the_threshold_calls_again_without_a_refit(user, explorer, small, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("samesign.diagnostics.influence.fit_model", None)
        user.click(explorer.figure_tabs.buttons["fdr_curves"])
        user.drag(explorer.figure_view("fdr_curves"), (20, 0.05), (20, 0.1), (20, 0.2))
        explorer.thresholds.required.stepDown()
    fdr = explorer.live.options.fdr
    assert fdr == pytest.approx(0.2, abs=0.01)
    fresh = samesign.concord(small, gene_sets=small.with_name("sets.gmt"), fdr=fdr, min_studies=2)
    assert explorer.answer.text() == fresh.answer
    for name in explorer.tables:
        pd.testing.assert_frame_equal(explorer.table_view(name).full(), fresh.tables[name])
    assert user.go("export").methods.toPlainText() == " ".join(fresh.methods)


def test_an_exported_figure_has_the_zoom_the_selection_and_the_size(user, explorer):
    z, box = explorer.run.result.zscores, explorer.figure_view("zscore_pairs").plots[0].box
    x, y = z.loc[explorer.marks.gene, ["A", "B"]]
    box.zoom_to(x=(x - 1, x + 1), y=(y - 2, y + 2))
    panel = explorer.figure_as_seen("zscore_pairs").panels[0]
    assert [*panel.x.limits, *panel.y.limits] == pytest.approx([x - 1, x + 1, y - 2, y + 2])

    export = user.go("export")
    export.sizes[0].setValue(254)
    export.sizes[1].setValue(127)
    for ending in ("png", "svg", "pdf"):
        user.click(export.buttons[ending], user.folder / f"figure.{ending}")
    svg, png = (user.folder / "figure.svg").read_text(), QImage(str(user.folder / "figure.png"))
    assert 'width="720pt" height="360pt"' in svg and f"{explorer.marks.gene}</text>" in svg
    assert png.width() == 2 * png.height() >= 1500
    assert b"/MediaBox [ 0 0 720 360 ]" in (user.folder / "figure.pdf").read_bytes()
    up = user.export("gmt", "calls.gmt").read_text().splitlines()
    assert sum(len(line.split("\t")) - 2 for line in up) == (explorer.live.calls != "none").sum()


def test_the_theme_can_be_changed_under_open_figures(user, explorer):
    for dark, name in ((True, "top_genes"), (False, "agreement"), (True, "zscore_pairs")):
        explorer.figure_tabs.choose(name)
        user.window.set_dark(dark)
        user.wait()
        corner = explorer.figure_view(name).canvas.grab().toImage().pixelColor(0, 0)
        assert corner.name() == theme["card"] and theme.of_data("up") in explorer.gene_words.text()


def test_not_measured_differs_from_no_change():
    image = raster.cells(np.array([[0.0, np.nan, 9.0, -9.0]]), np.arange(1), np.arange(4), (-3, 3))
    assert [image.pixelColor(x, 0).name() for x in range(4)] == ["#ffffff", "#8d9299", "#7d1c12", "#123f73"]


def test_a_workbook_keeps_text_as_text(tmp_path):
    names = ["SEPT2", "=1+1", "007", "#N/A"]
    write_xlsx(
        pd.DataFrame({"z": [0.25, np.nan, np.inf, -1]}, pd.Index(names, name="gene")), tmp_path / "a.xlsx"
    )
    genes, z = openpyxl.load_workbook(tmp_path / "a.xlsx").active.iter_cols(min_row=2)
    assert [(cell.value, cell.data_type) for cell in genes] == [(name, "s") for name in names]
    assert [cell.value for cell in z] == [0.25, None, "inf", -1]


def test_a_reopened_run_counts_apart_and_tests_sets_in_each_study_at_any_threshold(user, tmp_path):
    third = study("C", 2, change=np.where(GENES.isin(GENES[50:90]), 0, CHANGE))
    rows = sheet(study("A", 0), study("B", 1), third | {"data": third["data"].iloc[10:]})
    sets = {"rising": GENES[10:40], "in two": GENES[55:80]}
    fresh = samesign.concord(rows, gene_sets=sets, out=tmp_path / "run")
    user.drop(tmp_path / "run")
    explorer = user.explorer
    assert explorer.answer.text() == fresh.answer and "10 more in every study that" in fresh.answer
    assert "in all of the 2 studies that measured it" in explorer.gene_verdict("G0")
    assert explorer.live.set_table()["call"].to_dict() == {"rising": "up", "in two": "none"}
    explorer.thresholds.required.setValue(2)
    assert explorer.answer.text() == fresh.at(min_studies=2).answer
    assert explorer.live.set_table()["call"].to_dict() == {"rising": "up", "in two": "down"}
