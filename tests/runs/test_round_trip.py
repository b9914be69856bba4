"""What a run writes is read back as it was, whatever the user's names."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import samesign
from jobs.simulated import GENES, sheet, study
from samesign import Note
from samesign.concordance.evidence import MEASURES, Evidence
from samesign.differential.rotations import OwnSignal
from samesign.differential.scores import StudyScores
from samesign.options.concord import ConcordOptions
from samesign.runs.companion import read_companion, write_companion
from samesign.runs.load import load_run
from samesign.runs.result import Result
from samesign.studies.origin import Origin, Sample

AWKWARD = [
    "NA",
    "nan",
    "007",
    "1e5",
    "True",
    "=1+1",
    "'=x",
    "'-a",
    "-(a)",
    "@b",
    "#1",
    'a"b',
    "study",
    "group",
]
TEXT = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.sampled_from("\t\n'=\""), min_size=1
)
NAMES = st.lists(st.sampled_from(AWKWARD) | TEXT.filter("gene".__ne__), min_size=1, max_size=6, unique=True)


def saved_and_loaded(**parts):
    with tempfile.TemporaryDirectory() as folder:
        parts = {"options": ConcordOptions("studies.tsv"), "answer": "", "tables": {}} | parts
        Result(**parts).save(Path(folder, "run"))
        return load_run(Path(folder, "run"))


@given(NAMES, NAMES, st.data())
def test_tables(genes, studies, data):
    def drawn(kind, *shape):
        return data.draw(arrays(kind, (len(genes), *shape)))

    index = pd.Index(genes, name="gene")
    tables = {
        "zscores": pd.DataFrame(drawn(np.float64, len(studies)), index, studies),
        "gene_stability": pd.DataFrame(
            {
                "measured_in": drawn(np.int64),
                "rejected": drawn(np.bool_),
                f"z_in_{studies[0]}": drawn(np.float64),
            },
            index,
        ),
        "pairs": pd.DataFrame({"study": studies * 2, "other": [*studies, *[""] * len(studies)]}),
        "studies": pd.DataFrame({"case": studies}),
    }
    loaded = saved_and_loaded(tables=tables).tables
    assert loaded.keys() == tables.keys()
    for name, table in tables.items():
        pd.testing.assert_frame_equal(loaded[name], table, check_exact=True)


@given(TEXT, NAMES, st.floats(1e-9, 0.5), st.integers(0, 2**32 - 1))
def test_options_and_words(text, names, fdr, seed):
    options = ConcordOptions("studies.tsv", without=names, fdr=fdr, seed=seed, model="general,tiered")
    words = {
        "answer": text,
        "details": tuple(names),
        "methods": (text,),
        "notes": (Note(text, study=names[0]),),
    }
    run = saved_and_loaded(options=options, **words)
    assert vars(run.options) == vars(options) | {"sheet": Path("studies.tsv").resolve()}
    assert {name: getattr(run, name) for name in words} == words


@given(NAMES, NAMES, st.data())
def test_the_companion(genes, names, data):
    values = data.draw(arrays(np.float64, (len(MEASURES), len(genes)), elements=st.floats(allow_nan=False)))
    own_signal = OwnSignal(*data.draw(st.tuples(st.floats(0, 1), st.floats(0, 1))))
    origin = Origin(names[0], tuple(names), tuple(Sample(name, name, "") for name in names))
    scores = StudyScores(
        origin, pd.Index(genes), **dict(zip(MEASURES, values, strict=True)), own_signal=own_signal
    )
    with tempfile.TemporaryDirectory() as folder:
        write_companion(Evidence((scores,)), Path(folder, "a.npz"))
        stored = read_companion(Path(folder, "a.npz"))[names[0]]
    assert stored.scores.origin == origin and stored.scores.genes.tolist() == genes
    np.testing.assert_array_equal([getattr(stored.scores, name) for name in MEASURES], values)
    assert stored.scores.own_signal == own_signal


class AnnData:
    """The three parts of that class that samesign reads."""

    def __init__(self, row):
        self.X, self.var = row["data"].to_numpy(np.float32).T, pd.DataFrame(index=GENES)
        self.obs = row["samples"].set_index("sample")


@pytest.mark.parametrize("as_anndata", [False, True])
def test_a_sheet_in_memory_is_kept_as_it_was_understood(as_anndata, tmp_path):
    rows = [study("=A", 0, covariates=["age", "weight"]), study("007", 1, pair="NA")]
    rows[0]["samples"][["age", "weight"]] = np.random.default_rng(0).random((16, 2))
    if as_anndata:
        rows = [row | {"data": AnnData(row), "samples": None} for row in rows]
    first = samesign.zscores(sheet(*rows).rename(columns={"data": " Data"}), out=tmp_path / "run")
    pd.testing.assert_frame_equal(samesign.rerun(tmp_path / "run").effects, first.effects, check_exact=True)
