"""The sheet itself, count files, and the real collections."""

import pandas as pd
import pytest

from samesign.runtime.notes import InputError
from samesign.runtime.parallel import using_threads
from samesign.studies.load import load_collection
from samesign.studies.origin import origin_of
from samesign.studies.sharing import find_sharing
from studies.making import FOUR, SIX, effect, noise, told


def test_a_sheet_as_a_spreadsheet_saves_it(bench):
    files = [bench.file("gene a b c d; G1 8 10 4 6", "m.tsv"), bench.file(FOUR, "s.tsv")]
    text = "\ufeffMy studies;;;;\r\n;;;;\r\nStudy;DATA ;Samples;Case;Control\r\n"
    text += "#old;x;y;a;b\r\nOne;.\\m.tsv;s.tsv;Tumour;normal\r\n"
    sheet = bench.raw(text)
    collection = load_collection(sheet)
    assert effect(collection.studies[0], "G1") == 4 and collection.files == (sheet, *files)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gene a b; G1 1 2", "not a study sheet"),
        ("study data covariate; A m.tsv batch", "If you mean 'covariates'"),
        ("study data", "no rows"),
        ("study data" + "; A m.tsv" * 101, "101 studies"),
    ],
)
def test_an_unusable_sheet(bench, text, cause):
    with pytest.raises(InputError, match=cause):
        load_collection(bench.file(text))


def test_every_problem_is_listed_at_once(bench):
    collection = bench.load(
        {
            "data": noise(),
            "samples": SIX,
            "case": "x",
            "control": "y",
            "scale": "z",
            "annotation": bench.folder / "no",
        },
        {"data": bench.folder / "absent", "samples": SIX},
        {"data": noise(), "samples": SIX},
    )
    errors = {(note.study, note.field) for note in collection.notes if note.level == "error"}
    assert errors == {("A", "case"), ("A", "control"), ("A", "scale"), ("A", "annotation"), ("B", "data")}
    assert [study.name for study in collection.studies] == ["C"]


def test_two_studies_cannot_share_a_name(bench):
    assert "taken" in told(bench.load(*[{"study": "x", "data": noise(), "samples": SIX}] * 2), "error")


def test_one_count_file_a_sample(bench):
    for i, name in enumerate("abc"):
        bench.file(f"G1 {100 + i}; G2 {i}; __no_feature 99999", f"{name}.txt")
    bench.file("G2 3; G1 103; __no_feature 99999", "d.txt")
    table = "sample group file; a tumour a.txt; b tumour b.txt; c normal c.txt; d normal d.txt"
    study = bench.study(None, table)
    assert study.scale == "counts" and study.values.tolist() == [[100, 101, 102, 103], [0, 1, 2, 3]]
    bench.file("G1 100", "d.txt")
    assert "d.txt" in bench.error(None, table)


@pytest.mark.parametrize(
    ("folder", "common", "scales"),
    [
        ("lung_gsea", 2863, ["as-is"] * 3),
        ("lung_parmigiani", 3171, ["log"] * 3),
        ("leukemia", 1134, ["log", "log", "as-is"]),
        ("breast", 254, ["log", "as-is", "log"]),
        ("tcga_paired", 3556, ["log"] * 11),
        ("crc_rnaseq", 13650, ["counts"] * 3 + ["log"]),
    ],
)
def test_real_sheets(shared, folder, common, scales):
    with using_threads(2):
        studies = load_collection(shared / "data" / folder / "studies.tsv").studies
    assert [study.scale for study in studies] == scales
    assert len(set.intersection(*(set(study.genes) for study in studies))) == common
    assert find_sharing([origin_of(study) for study in studies]) == ([], ())


def test_real_files_of_many_shapes_join(shared):
    data = shared / "data"
    geo, pair = data / "formats/geo", {"case": "tumour", "control": "normal", "positive": "tumour"}
    rows = [
        {
            "data": geo / "GSE14520-GPL571_series_matrix.txt.gz",
            "annotation": geo / "GPL96.txt.gz",
            "group": "tissue",
            "case": "Liver Tumor Tissue",
            "control": "Liver Non-Tumor Tissue",
        },
        {
            "data": geo / "GDS507.soft.gz",
            "annotation": geo / "GPL97.annot.gz",
            "case": "RCC",
            "control": "normal",
        },
        {
            "data": data / "crc_rnaseq/GSE104836.expr.tsv.gz",
            "samples": geo / "GSE104836_series_matrix.txt",
            "annotation": data / "crc_rnaseq/entrez_to_symbol.tsv",
            "case": "colon cancer tissue",
            "control": "nontumor colon tissue",
            "pair": "pair id",
        },
        {"data": data / "de_tables/geo2r/GSE15852.top.table.tsv"} | pair,
        {"data": data / "de_tables/limma/GSE42872_topTable.csv"} | pair,
        {"data": data / "de_tables/metavolcano/GSE12050.tsv"} | pair,
    ]
    filtered = [{"data": path} | pair for path in (data / "de_tables/deseq2_filtered").iterdir()]
    collection = load_collection(pd.DataFrame(rows + filtered).assign(study=list("ABCDEFGHIJK")))
    assert [(study.name, study.provenance.id_kind) for study in collection.studies] == [
        (n, "symbol") for n in "ABCDEF"
    ]
    assert told(collection, "error").count("looks filtered") == 5
    assert effect(collection.studies[0], "GPC3") > 2  # the marker of liver cancer


def test_cells_that_can_name_no_file(bench):
    assert "too long" in bench.error(bench.folder / ("x" * 5000))
    with pytest.raises(InputError, match="of the type ndarray"):
        bench.load({"data": noise().to_numpy()})
