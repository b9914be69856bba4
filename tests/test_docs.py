"""The manual's commands and Python run, say what it quotes, and its links lead somewhere."""

import importlib.util
import re
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from jobs import six_studies
from manual.files import write_files
from manual.pages import PAGES, ROOT, follow, steps
from samesign.cli.parser import build_parser
from samesign.runs.save import save_run

REAL = ROOT / "docs" / "six-studies.md"
RUNNABLE = [page for page in PAGES if page != REAL and {"command", "python"} & dict(steps(page)).keys()]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    write_files(folder)
    return folder


@pytest.fixture(autouse=True, scope="module")
def each_figure_drawn_once():
    """Drawing is most of the time that a small run takes."""

    def save(result, out, *, force):
        new = tuple(figure for figure in result.figures if figure.name not in drawn)
        drawn.update(figure.name for figure in new)
        save_run(replace(result, figures=new), out, force=force)

    drawn = set()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("samesign.runs.save.save_run", save)
        yield


def plain_anndata(values, obs):
    """The parts that samesign reads. anndata's releases for Python 3.11 do not allow pandas 3."""
    assert values.index.equals(obs.index)
    return SimpleNamespace(X=values.to_numpy(), obs=obs, var=pd.DataFrame(index=values.columns))


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_a_page_can_be_followed(page, files, tmp_path, monkeypatch):
    if not importlib.util.find_spec("anndata"):
        monkeypatch.setitem(sys.modules, "anndata", SimpleNamespace(AnnData=plain_anndata))
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    follow(page)
    for kind, text in steps(page):  # those that were not run must at least be well formed
        if kind == "command":
            assert build_parser().parse_args(shlex.split(text, comments=True)[1:]).command


def test_the_six_studies_give_the_rows_that_the_manual_explains(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    six_studies.build(shared / "data", Path("six")).unlink()
    follow(REAL)
    tables = re.findall(r"^\| Column.*?\n(?!\|)", (ROOT / "docs/results.md").read_text("utf-8"), re.M | re.S)
    for text, name in zip(tables, ["genes", "gene_sets"], strict=True):
        found = pd.read_csv(f"results/{name}.tsv", sep="\t", index_col=0)
        names, _, *rows = ([cell.strip(" `") for cell in line.split("|")[1:4]] for line in text.splitlines())
        for column, *cells in rows:
            quoted = cells if column == "call" else [float(cell.replace("−", "-")) for cell in cells]
            assert found.loc[names[1:], column].tolist() == pytest.approx(quoted, abs=0.03), column


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
