"""The formats that say what they are."""

import numpy as np
import pytest

from formats import making
from samesign.formats.recognise import read_annotation, read_data
from samesign.runtime.notes import InputError
from samesign.studies.describe import describe_file
from studies.making import Bench, as_text, noise

LABELS = ["tumour"] * 3 + ["normal"] * 3
VALUES = [[1.5, 2], [0, 4]]
GCT = "#1.2; 2 2; Name Description a b; G1 na 1.5 2; G2 na 0 4"
SERIES = (
    '!Series_title "x"; !Sample_geo_accession "a" "b"; !series_matrix_table_begin;'
    '"ID_REF" "a" "b"; "G1" 1.5 2; "G2" 0 4; !series_matrix_table_end'
)
FORMATS = {
    "GCT 1.2": GCT,
    "GCT 1.3": "#1.3; 2 2 1 1; id length a b; dose na 5 6; G1 900 1.5 2; G2 800 0 4",
    "RES": "Description Accession a ~ b; ~ x ~ y; 2; one G1 1.5 P 2 A; two G2 0 A 4 P",
    "ODF": "ODF~1.0; HeaderLines=4; COLUMN_NAMES: Name a b; COLUMN_TYPES: String float float;"
    "Model=Dataset; DataLines=2; G1 1.5 2; G2 0 4",
    "GEO series matrix": SERIES,
    "featureCounts": "#~Program:featureCounts; Geneid Chr Start End Strand Length a b;"
    "G1 1 5 9 + 5 1.5 2; G2 1 5 9 - 5 0 4",
}


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
@pytest.mark.parametrize("name", FORMATS)
def test_formats_are_known_by_content_even_when_padded(bench, name, separator):
    lines = [line.split("\t") for line in as_text(FORMATS[name]).splitlines()]
    text = "".join(separator.join(cells + [""] * (9 - len(cells))) + "\r\n" for cells in lines)
    for path in (bench.file(FORMATS[name]), bench.raw(text)):
        found = read_data(path)
        assert (found.format, found.row_names, found.column_names) == (name, ["G1", "G2"], ["a", "b"])
        assert found.values.tolist() == VALUES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GCT.replace("2 2", "3 2"), "promises 3 rows"),
        (GCT.replace("2 2", "2 5"), "promises 5 samples"),
        (GCT.replace("2 2", "2000000 2"), "limit"),
        (SERIES.rpartition(";")[0], "ends before"),
        (SERIES.replace('"G1" 1.5 2; "G2" 0 4;', ""), "supplementary"),
    ],
)
def test_files_that_are_not_whole(bench, text, cause):
    with pytest.raises(InputError, match=cause):
        read_data(bench.file(text))


def test_geo_characteristics_go_by_their_own_keys(bench):
    path = bench.file(
        '!Sample_geo_accession "a" "b" "c" "d";'
        '!Sample_characteristics_ch1 "stage:~II" "stage:~III" "tissue:~normal" "Tissue:~normal";'
        '!Sample_characteristics_ch1 "tissue:~tumour" "tissue:~tumour" "" "";'
        "!series_matrix_table_begin; ID_REF a b c d; G1 1 2 3 4; !series_matrix_table_end"
    )
    columns = read_data(path).columns.columns
    assert columns["tissue"] == ["tumour", "tumour", "normal", "normal"]
    assert columns["stage"] == ["II", "III", "", ""]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("gct12/all_aml_train.gct", ("matrix", "linear", 7129, 38)),
        ("gct13/test_p100.gct", ("matrix", "log", 96, 96)),
        ("res/all_aml_test.res", ("matrix", "linear", 7129, 35)),
        ("odf/Example_Dataset.odf", ("matrix", "linear", 10, 3)),
        ("odf/all_aml_test.comp.marker.odf", ("results", "", 7129, 0)),
        ("geo/GSE42872_series_matrix.txt.gz", ("matrix", "log", 33297, 6)),
        ("geo/GSE104836_series_matrix.txt", ("samples", "", 0, 20)),
        ("featurecounts/all_features.out", ("matrix", "counts", 198, 6)),
        ("htseq/WTCHG_536273_229157.tsv", ("matrix", "counts", 3551, 1)),
        ("h5ad/anndata_v0.5.0.h5ad", ("matrix", "log", 765, 700)),
        ("h5ad/anndata_v0.7.8.h5ad", ("matrix", "", 20, 30)),
        ("chip/Human_AFFY_HG_U95_MSigDB_7_0_final.chip", ("annotation", "", 46694, 0)),
        ("gmx/sets_02.gmx", ("gene sets", "", 10, 0)),
        ("cls/Leukemia.cls", ("samples", "", 0, 0)),
    ],
)
def test_real_files(shared, file, expected):
    found = describe_file(shared / "data/formats" / file)
    assert (found.kind, found.scale, found.gene_count, len(found.samples)) == expected


def test_geo_files_give_their_accession_platform_and_base(bench):
    frame = noise([f"GSM{number}" for number in range(6)]) - 8
    study = bench.study(bench.raw(making.delimited(making.data_set(frame, LABELS, "log10 ratio"))))
    assert study.provenance.format == "GEO DataSet (GDS1, GPL1)"
    assert np.allclose(study.values, frame * np.log2(10))


def test_numbered_probes_need_the_table_of_their_own_platform(bench):
    numbers = [str(number) for number in range(1, 401)]
    series = bench.raw(making.delimited(making.series_matrix(noise().set_axis(numbers), LABELS)))
    symbols = dict(zip(numbers, noise().index, strict=True))
    own, other = (bench.raw(making.delimited(making.platform(symbols, name))) for name in ("GPL1", "GPL2"))
    assert bench.study(series, annotation=own).genes.equals(noise().index)
    assert "is of GPL2, not GPL1" in bench.error(series, annotation=other)


def test_a_soft_family_is_an_annotation_but_no_matrix(bench):
    sample = [
        ["^SAMPLE = GSM1"],
        ["!sample_table_begin"],
        ["ID_REF", "VALUE"],
        ["p", 1],
        ["!sample_table_end"],
    ]
    family = [["^SERIES = GSE1"], ["!Series_title = x"], *making.platform({"p": "TP53"}), *sample]
    for rows in (sample, family):
        with pytest.raises(InputError, match="series_matrix"):
            read_data(path := bench.raw(making.delimited(rows)))
    assert read_annotation(path).columns == {"ID": ["p"], "Gene Symbol": ["TP53"]}


def test_worksheets_with_the_same_headings_are_not_chosen_between(bench):
    rows = making.plain(noise(genes=3))
    with pytest.raises(InputError, match="same headings"):
        read_data(bench.raw(making.workbook(rows, rows)))
    assert len(read_data(bench.raw(making.workbook([["A title"]], rows, [["a", "legend"]]))).rows) == 3
