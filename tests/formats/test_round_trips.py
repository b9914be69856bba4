"""Whatever is written, by samesign or by a format's specification, is read back the same."""

import csv
import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from formats import making
from samesign.formats.gene_sets import read_gene_sets
from samesign.formats.recognise import read_annotation, read_data, read_samples
from samesign.formats.table import read_table
from samesign.formats.text import TextFile
from samesign.formats.write import write_table
from samesign.formats.write_genepattern import write_odf, write_rnk
from samesign.formats.write_matrix import write_gct, write_h5ad
from samesign.formats.write_xlsx import write_xlsx
from samesign.studies.load import load_collection
from samesign.studies.sheet import read_sheet
from samesign.studies.zscores import read_zscores

# A Q in each keeps them from being a number, or a word that means something in a heading.
NAMES = st.builds(
    "{}Q{}7".format, st.text("ab1=@+'(é", max_size=2), st.text("b1 ,;|\"'#=:()-.é中", max_size=3)
)
WORDS = st.text("abXY1-_é", max_size=4).map("Q{}".format)
FINITE = st.floats(allow_nan=False, allow_infinity=False)
CELLS = FINITE | st.just(np.nan)
SAVING = st.fixed_dictionaries(
    {
        "separator": st.sampled_from("\t,;"),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL]),
        "end": st.sampled_from(["\n", "\r\n"]),
    }
)


def names(least, most, of=NAMES):
    """Without an opening apostrophe, which another program would not double as samesign does."""
    return st.lists(of.filter(lambda name: name[0] != "'"), min_size=least, max_size=most, unique=True)


GENES = names(2, 6)


@st.composite
def matrices(draw, cells=CELLS, genes=GENES):
    genes, samples = draw(genes), draw(names(2, 4))
    values = draw(arrays(float, (len(genes), len(samples)), elements=cells))
    return pd.DataFrame(values, pd.Index(genes, name="gene"), samples)


OWN = matrices(genes=st.lists(NAMES, min_size=2, max_size=6, unique=True))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("trips") / "file"


def saved(path, content):
    path.write_bytes(content)
    return path


def assert_same(found, frame, tolerance=0):
    assert (found.row_names, found.column_names) == (list(frame.index), list(frame))
    np.testing.assert_allclose(found.values, frame, tolerance)


@pytest.mark.parametrize(
    "form", ["plain", "feature_counts", "gct12", "gct13", "res", "odf", "odf_with_row_names", "series_matrix"]
)
@given(frame=matrices(), saving=SAVING, zipped=st.booleans())
def test_matrices_as_text(path, form, frame, saving, zipped):
    content = making.delimited(getattr(making, form)(frame), **saving)
    assert_same(read_data(saved(path, gzip.compress(content) if zipped else content)), frame)


@given(frame=matrices(st.floats(-1e9, 1e9) | st.just(np.nan), names(2, 6, WORDS)))
def test_a_matrix_in_a_workbook(path, frame):
    frame = frame.add_prefix("s")  # openpyxl would write '=a' as a formula
    assert_same(read_data(saved(path, making.workbook(making.plain(frame)))), frame, 1e-15)


@given(
    frame=matrices(), data=st.data(), layout=st.sampled_from(["dense", "csr", "csc"]), by_place=st.booleans()
)
def test_h5ad(path, frame, data, layout, by_place):
    groups = [data.draw(NAMES), *(data.draw(NAMES | st.just("")) for _ in frame.columns[1:])]
    found = read_data(saved(path, making.h5ad(frame, groups, layout, by_place=by_place)))
    assert_same(found, frame)
    assert found.columns.columns["group"] == groups


@pytest.mark.parametrize("form", [making.data_set, making.series_matrix, making.gct13])
@given(frame=matrices(), data=st.data())
def test_groups_within_a_matrix_s_file(path, form, frame, data):
    frame.columns = [f"GSM{number}" for number in range(frame.shape[1])]
    groups = [data.draw(st.sampled_from(["a b", "t(8;21)", "1:2", "x = y", "é, e"])) for _ in frame]
    found = read_data(saved(path, making.delimited(form(frame, groups))))
    assert_same(found, frame)
    assert found.columns.columns["group"] == groups


@given(data=st.data(), classes=names(1, 4, WORDS), numbered=st.booleans(), separator=st.sampled_from(" \t"))
def test_cls(path, data, classes, numbered, separator):
    groups = data.draw(st.lists(st.sampled_from(classes), min_size=2, max_size=12))
    content = making.delimited(making.cls(groups, numbered=numbered), separator)
    assert read_samples(saved(path, content)).names == groups


@pytest.mark.parametrize("form", [making.platform, making.chip])
@given(probes=names(2, 8), data=st.data())
def test_annotations(path, form, probes, data):
    symbols = {probe: data.draw(WORDS | st.sampled_from(["", "---", "A /// B"])) for probe in probes}
    ids, genes, *_ = read_annotation(saved(path, making.delimited(form(symbols)))).columns.values()
    assert dict(zip(ids, genes, strict=True)) == symbols


@pytest.mark.parametrize("form", [making.gmt, making.gmx])
@given(titles=names(2, 5), data=st.data())
def test_gene_sets(path, form, titles, data):
    sets = {title: data.draw(names(1, 6, WORDS)) for title in titles}
    name, found = read_gene_sets(TextFile(saved(path, making.delimited(form(sets)))))
    assert name == form.__name__.upper()
    assert {title: list(filter(None, members)) for title, members in found} == sets


@given(members=names(1, 8, WORDS))
def test_grp(path, members):
    content = making.delimited([["# a remark"], *zip(members)])
    assert read_gene_sets(TextFile(saved(path, content))) == ("GRP", [(path.name, members)])


@given(frame=matrices(st.floats(-30, 30) | st.just(np.nan), names(2, 6, WORDS)), saving=SAVING)
def test_z_scores(path, frame, saving):
    frame.iloc[0] = 1.5
    found, _ = read_zscores(saved(path, making.delimited(making.plain(frame), **saving)))
    pd.testing.assert_frame_equal(found, frame, check_exact=True)


@given(
    rows=st.dictionaries(WORDS, st.tuples(st.floats(-20, 20), st.floats(0, 1)), min_size=1, max_size=8),
    header=st.sampled_from(
        [("", "logFC", "P.Value"), ("gene", "log2FoldChange", "pvalue"), ("ID", "lfc", "p")]
    ),
    saving=SAVING,
)
def test_tables_of_results(path, rows, header, saving):
    saved(path, making.delimited([header, *([gene, *row] for gene, row in rows.items())], **saving))
    sheet = pd.DataFrame([{"data": path, "case": "a", "control": "b", "positive": "b"}])
    (study,) = load_collection(sheet).studies
    assert dict(zip(study.genes, zip(-study.effect, study.p, strict=True), strict=True)) == rows


@given(
    studies=names(1, 4),
    columns=st.permutations(["study", "data", "case", "control", "subset", "pair"]),
    data=st.data(),
    saving=SAVING,
)
def test_study_sheets(path, studies, columns, data, saving):
    rows = [
        {name: data.draw(names(0, 1).map("".join)) for name in columns} | {"study": study, "data": "x.tsv"}
        for study in studies
    ]
    saved(path, making.delimited([columns, *(row.values() for row in rows)], **saving))
    found = [{name: getattr(entry, name) for name in columns} for entry in read_sheet(path).entries]
    assert found == [row | {"data": path.with_name("x.tsv")} for row in rows]


@given(samples=names(2, 6), data=st.data(), saving=SAVING)
def test_sample_tables(path, samples, data, saving):
    groups = [data.draw(names(0, 1).map("".join)) for _ in samples]
    saved(path, making.delimited([("sample", "group"), *zip(samples, groups, strict=True)], **saving))
    assert read_samples(path).columns == {"sample": samples, "group": groups}


@pytest.mark.parametrize("write", [write_table, write_gct])
@given(frame=OWN)
def test_written_matrices(path, write, frame):
    write(frame, path)
    assert_same(read_data(path), frame)


@given(frame=OWN)
def test_written_odf(path, frame):
    frame.columns = [f"z{number}" for number in range(frame.shape[1])]
    write_odf(frame, frame.index.to_series(), path)
    assert_same(read_data(path), frame)


@given(frame=OWN, data=st.data())
def test_written_h5ad(path, frame, data):
    groups = [data.draw(NAMES | st.just("")) for _ in frame]
    write_h5ad(frame, pd.DataFrame({"group": groups}, frame.columns.rename("sample")), {"more": frame}, path)
    assert_same(found := read_data(path), frame)
    assert found.columns.columns["group"] == groups


@given(scores=st.dictionaries(WORDS, FINITE, min_size=2, max_size=8))
def test_written_rnk(path, scores):
    write_rnk(pd.Series(scores), path)
    genes, cells = read_table(path).columns.values()
    assert list(zip(genes, map(float, cells), strict=True)) == sorted(
        scores.items(), key=lambda pair: -pair[1]
    )


@given(frame=OWN)
def test_a_written_workbook_holds_text_and_numbers_but_no_formula(path, frame):
    frame = frame.clip(-1e300, 1e300)  # a workbook keeps 16 digits, which the largest float outgrows
    write_xlsx(frame, path)
    with path.open("rb") as file:
        header, *rows = openpyxl.load_workbook(file).active.iter_rows()
    texts = [*header, *(row[0] for row in rows)]
    assert [(cell.value, cell.data_type) for cell in texts] == [
        (t, "s") for t in ["gene", *frame, *frame.index]
    ]
    np.testing.assert_allclose(
        np.array([[cell.value for cell in row[1:]] for row in rows], float), frame, 1e-15
    )
