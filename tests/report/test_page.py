"""What each command's report holds, read without a browser."""

import json
import re
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samesign
from jobs.simulated import GENES, on_disk, sheet, study
from report.examples import MARKUP, with_markup
from samesign.cli.main import run
from samesign.options.combine import ON_EFFECTS, ON_SAMPLES, ON_Z
from samesign.options.commands import COMMANDS
from samesign.report import packing
from samesign.report.contents import TABLES, about
from samesign.report.glossary import explain
from samesign.report.markup import prose, tag
from samesign.report.references import accessions_in, papers_mentioned
from samesign.report.tables import shown, table_card

SETS = {"RISING": GENES[:30], "STILL": GENES[200:230]}
MENTION = r"[A-Z][A-Za-z]+(?: and [A-Z][A-Za-z]+| et al\.)? \(?(?:19|20)\d\d\b"
QUICK = {"bootstraps": 2, "sweeps": 8}
COMBINING = {"xde": {"iterations": 30}, "gsa-fisher": {"gene_sets": SETS, "permutations": 10}}
RUNS = [
    ("check", {}),
    ("zscores", {}),
    ("concord", {"gene_sets": SETS, "model": "tiered,general"}),
    ("lrt", {"replicates": 20, "null": "complete-concordance,complete-discordance"}),
    ("stability", {"replicates": 2, "gene_sets": SETS}),
    *(("combine", {"method": m, **COMBINING.get(m, {})}) for m in ON_Z + ON_EFFECTS + ON_SAMPLES),
    *(("merge", {"method": method, **QUICK}) for method in ("bpm", "gmm-ig")),
    ("evaluate", {"method": "xpn,combat", "repeats": 1, **QUICK}),
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text, self.scripts = [], "", []
        self.feed(html)
        self.close()

    def handle_starttag(self, name, attributes):
        self.elements.append((name, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem == "script":
            self.scripts.append(data)
        elif self.cdata_elem is None:
            self.text += data

    def values(self, attribute):
        return [found[attribute] for _, found in self.elements if attribute in found]


def saved(result, folder):
    result.save(folder)
    return Page((folder / "report.html").read_text("utf-8"))


def test_every_command_is_tried_here():
    assert {command for command, _ in RUNS} | {"demo", "init", "rerun"} == set(COMMANDS)


@pytest.mark.parametrize(("command", "options"), RUNS, ids=[f"{c} {o.get('method', '')}" for c, o in RUNS])
def test_every_table_and_column_is_explained_and_every_mention_cited(command, options, tmp_path):
    result = getattr(samesign, command)(sheet(), **options)
    page = saved(replace(result, figures=(), files={}), tmp_path / "run")
    by_sample = {name for name in result.tables if about(name).by_sample}
    assert sorted(page.values("data-table")) == sorted(set(result.tables) - {"problems"} - by_sample)
    assert {f"{name}.tsv" for name in by_sample} <= set(page.values("href"))
    for name, table in result.tables.items():
        assert name in TABLES
        assert [column for column, _ in packing.columns_of(table) if not explain(name, column)] == []
    assert result.answer.replace("`", "") in page.text and " ".join(result.methods) in page.text
    mentions = {found.replace("(", "") for found in re.findall(MENTION, " ".join(result.methods))}
    assert {paper.mention for paper in papers_mentioned(result.methods)} == mentions
    assert all(paper.title in page.text for paper in papers_mentioned(result.methods))


def test_every_paper_that_a_job_can_mention_is_known():
    sources = " ".join(path.read_text() for path in (Path(samesign.__file__).parent / "jobs").glob("*.py"))
    assert [each for each in re.findall(MENTION, sources) if len(papers_mentioned([each])) != 1] == []


def test_the_sections_are_in_order_and_the_file_stands_alone(tmp_path, capsys):
    rows = [study("GSE12", 0), study("B", 1), study("C", 2, change=0.0)]
    path, out = on_disk(sheet(*rows), tmp_path / "private"), tmp_path / "run"
    assert run(["concord", str(path), "--fdr", "0.1", "--seed", "7", "--out", str(out)]) == 0
    assert capsys.readouterr().out.endswith(f"Report: {out / 'report.html'}\n")
    html, record = (out / "report.html").read_text("utf-8"), json.loads((out / "run.json").read_text())
    page = Page(html)
    order = "answer warnings studies agreement results data figures fit methods citations rerun"
    assert page.values("id") == order.split()
    assert "report.html" in record["outputs"]
    pictures = {b64decode(address.removeprefix("data:image/png;base64,")) for address in page.values("src")}
    assert pictures == {figure.read_bytes() for figure in out.glob("figures/*.png")}
    assert "samesign concord studies.tsv --seed 7 --fdr 0.1 --out results" in page.text
    assert all(each["sha256"] in page.text for each in record["inputs"])
    assert f"numba {record['versions']['numba']}" in page.text
    assert "Smyth GK" in page.text and "Tsiliki" not in page.text
    assert any(address.endswith("acc=GSE12") for address in page.values("href"))
    assert "concord studies.tsv --without C" in page.text and str(tmp_path) not in html


def test_init_has_a_report_with_its_columns_explained(tmp_path):
    on_disk(sheet(), tmp_path)
    result = samesign.init([tmp_path / "A.tsv", (tmp_path / "A.samples.tsv").rename(tmp_path / "~A.tsv")])
    assert saved(result, tmp_path / "run").values("id") == ["answer", "studies", "data", "rerun"]
    assert all(explain(name, column) for name, table in result.tables.items() for column in table)


def test_names_stay_text(tmp_path):
    result = replace(with_markup(), figures=())
    page = saved(result, tmp_path / "run")
    assert not {"img", "i"} & {name for name, _ in page.elements} and not page.values("onerror")
    assert len(page.scripts) == len(result.tables) + 1
    assert MARKUP[0] in page.text and "higher in <i>ill</i> (8)" in page.text
    packed = json.loads(page.scripts[page.values("data-table").index("genes")])
    assert set(MARKUP) <= set(packed["columns"][0]["texts"])


@given(st.text("<>&\"'/!-=`; abipscrt"))
def test_any_text_survives_as_content_and_as_an_attribute(text):
    page = Page(tag("p", text, title=text))
    assert (page.elements, page.text) == ([("p", {"title": text})], text)
    assert Page(prose(text)).text.replace("`", "") == text.replace("`", "")


@given(
    st.lists(st.floats(-1e300, 1e300, allow_subnormal=False) | st.sampled_from([np.nan, np.inf]), min_size=1)
)
def test_halved_numbers_keep_six_digits_over_the_whole_range(values):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packing, "MOST_EXACT_CELLS", 0)
        (column,) = json.loads(packing.packed(pd.DataFrame({"x": values})))["columns"]
    read = (np.frombuffer(b64decode(column["bytes"]), "<u4").astype("<u8") << 32).view("<f8")
    np.testing.assert_allclose(read, values, rtol=5e-7)


def test_a_huge_matrix_is_previewed_and_a_wide_result_keeps_every_row():
    matrix = pd.DataFrame(np.zeros((20_000, 400))).rename_axis("gene")
    card = table_card("zscores", matrix)
    assert len(card) < 50_000 and "only the first 100 rows and 13 columns" in card
    assert Page(card).values("href") == ["zscores.tsv"] and not Page(card).values("data-whole")
    assert packing.part_to_keep(matrix, is_data=False).shape == (20_000, 150)


def test_numbers_are_shown_to_three_digits():
    values = [0.0, 0.5, -1.2345, 99.99, 12345.6, 1200, 0.00123, 1.26e-5, 1e-300, np.float64(-2), np.nan]
    expected = "0 0.500 −1.23 100 12,346 1,200 0.00123 1.3e-5 1.0e-300 −2.00 –"
    assert list(map(shown, values)) == expected.split()


def test_accessions_are_found_once_in_names():
    names = ["GSE14520-GPL571_series_matrix.txt.gz", "GSE14520", "E-MTAB-513.tsv", "MYGSE1", "liver"]
    assert [each.name for each in accessions_in(names)] == ["GSE14520", "GPL571", "E-MTAB-513"]
