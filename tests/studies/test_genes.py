"""Identifiers, annotations, and genes across studies."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from studies.making import FOUR, SIX, Bench, effect, groups_of, noise, told

GENE_INFO = (
    "#tax_id GeneID Symbol Synonyms dbXrefs description;"
    "9606 7157 TP53 P53|LFS1 MIM:191170|Ensembl:ENSG00000141510 tumor~protein;"
    "9606 3576 CXCL8 IL8|NAF|EGFR HGNC:HGNC:6025|Ensembl:ENSG00000169429 chemokine;"
    "9606 1956 EGFR NAF Ensembl:ENSG00000146648 receptor"
)
HGNC = (
    "hgnc_id symbol name alias_symbol prev_symbol entrez_id ensembl_gene_id;"
    "HGNC:1 TP53 tumor~protein p53 - 7157 ENSG00000141510;"
    'HGNC:2 CXCL8 a~chemokine "NAF|GCP1" IL8 3576 ENSG00000169429;'
    "HGNC:3 EGFR a~receptor NAF ERBB 1956 ENSG00000146648"
)


def keyed(ids, **cells):
    rows = "; ".join(f"{name} {8 + i}.5 10 4 6" for i, name in enumerate(ids.split()))
    return {"data": f"gene a b c d; {rows}", "samples": FOUR} | cells


def test_dates_are_reported_and_never_merged(bench):
    collection = bench.load(keyed("2-Sep 1-Mar 1-Mar TP53"), keyed("SEPT2 MARCH1 MARC1 TP53"))
    assert list(collection.studies[0].genes) == ["2-Sep", "TP53"]
    assert "3 gene symbols into dates" in told(collection, "warning")


@pytest.mark.parametrize("mangled", ["Mar-01", "01. Mrz", "2021-03-01", "3/1/2021", "44256", "2.31E+19"])
def test_other_spreadsheet_damage(bench, mangled):
    study = bench.study(
        keyed("X Y TP53 MYC EGFR")["data"].replace(" X", " " + mangled.replace(" ", "~")), FOUR
    )
    assert list(study.genes) == ["Y", "TP53", "MYC", "EGFR"]


def test_genes_named_like_missing_values(bench):
    study = bench.study("gene a b c d; nan 8 10 4 6; NA 1 3 1 3; G3 5 NA 4 6", FOUR)
    assert list(study.genes) == ["nan", "NA", "G3"] and effect(study, "nan") == 4
    assert np.isnan(study.values).sum() == 1
    many = bench.study(**keyed("nan NA NA NA G3"))
    assert list(many.genes) == ["nan", "G3"] and many.provenance.lost == {"no identifier": 3}


def test_probes_become_genes_by_a_rule_that_ignores_the_groups(bench):
    data = "id a b c d; p1 9 9 1 1; p2 7 7 7 8; p3 1 2 3 4; p4 1 2 3 4; p5 1 2 3 4; p6 1 2 3 4"
    chip = "Probe~Set~ID Gene~Symbol; p1 TP53; p2 TP53; p3 DDR1~///~MIR4640; p4 ---; p5 ---"
    study = bench.study(data, FOUR, annotation=chip)
    assert list(study.genes) == ["TP53"] and study.values.tolist() == [[7, 7, 7, 8]]
    assert study.provenance.lost == {
        "no gene in the annotation": 2,
        "another row stands for its gene": 1,
        "stands for several genes": 1,
        "not in the annotation": 1,
    }


def test_an_annotation_without_a_header_keeps_its_first_row(bench):
    assert list(bench.study(**keyed("p1 p2", annotation="p1 TP53; p2 MYC")).genes) == ["TP53", "MYC"]


def test_ensembl_versions(bench):
    data = "gene a b c d; ENSG00000141510.17 80 100 4 6; ENSG00000182378.14 5 0 7 900;"
    data += "ENSG00000182378.14_PAR_Y 0 0 0 0; AL627309.1 1 2 3 4; AL627309.3 1 2 3 5"
    one, other = bench.load({"data": data, "samples": FOUR}, keyed("ENSG00000141510 ENSG00000182378")).studies
    assert list(one.genes) == [*other.genes, "AL627309.1", "AL627309.3"]
    assert one.values[1].tolist() == [5, 0, 7, 900]


def test_counts_of_one_gene_are_added(bench):
    study = bench.study("gene a b c d; G1 100 2 0 4; G2 1 1 1 1; G1 10 20 30 40", FOUR)
    assert study.scale == "counts" and study.values[0].tolist() == [110, 22, 30, 44]


@pytest.mark.parametrize("table", [GENE_INFO, HGNC])
def test_kinds_of_id_and_old_symbols_join_through_an_annotation(bench, table):
    path = bench.file(table)
    collection = bench.load(
        keyed("7157 3576 1956", annotation=path),
        keyed("ENSG00000141510.4 ENSG00000169429 ENSG00000146648", annotation=path),
        keyed("TP53 IL8 EGFR NAF OTHER"),
    )
    assert [list(study.genes[:3]) for study in collection.studies] == [["TP53", "CXCL8", "EGFR"]] * 3
    assert list(collection.studies[2].genes[3:]) == ["NAF", "OTHER"]  # NAF is an alias of two genes


def test_old_symbols_are_flagged_without_an_annotation(bench):
    assert "IL8 for CXCL8" in told(bench.load(keyed("TP53 IL8"), keyed("TP53 CXCL8")), "warning")


def test_a_study_with_other_ids_is_an_error(bench):
    collection = bench.load(keyed("7157 1956"), keyed("TP53 EGFR"), keyed("TP53 MYC"))
    assert [study.name for study in collection.studies] == ["B", "C"]
    assert "Entrez ids such as 7157" in told(collection, "error")
    assert "none of the study's ids" in bench.error(**keyed("p1 p2", annotation=GENE_INFO))


def test_letter_case_joins_a_whole_study_but_not_a_single_gene(bench):
    collection = bench.load(keyed("Egfr Myc Kras"), keyed("EGFR MYC KRAS RIF1"), keyed("EGFR MYC Rif1"))
    assert list(collection.studies[0].genes) == ["EGFR", "MYC", "KRAS"]
    assert "Rif1" in collection.studies[2].genes and "letter case" in told(collection, "warning")


def test_a_file_s_own_symbols_are_used_if_the_other_studies_need_them(bench):
    both = {"data": "id symbol a b c d; ENSG00000141510 TP53 8.5 10 4 6", "samples": FOUR}
    assert list(bench.load(both, keyed("TP53")).studies[0].genes) == ["TP53"]
    assert list(bench.load(both, keyed("ENSG00000141510")).studies[0].genes) == ["ENSG00000141510"]


def test_an_invisible_character_is_shown(bench):
    collection = bench.load({"data": noise().rename({"N1": "N1\x1c"}), "samples": SIX})
    assert "N1\\x1c" in collection.studies[0].genes and "invisible" in told(collection, "warning")


@given(
    st.lists(st.sampled_from(["A", "B", "C", "---", "", "A /// B", "NA", "1-Mar"]), max_size=12), st.randoms()
)
def test_every_row_is_kept_or_counted_whatever_the_order(ids, random):
    frame = noise(genes=len(ids) + 1).set_axis(pd.Index([*ids, "D"], name="gene"))
    table = groups_of("abcdef", ["tumour", "normal"] * 3)
    order = random.sample(range(len(frame)), len(frame))
    one, other = (Bench(None).study(each, table) for each in (frame, frame.iloc[order]))
    assert len(one.genes) + sum(one.provenance.lost.values()) == one.provenance.rows_read == len(frame)
    assert one.genes.is_unique
    np.testing.assert_array_equal(one.values, other.values[other.genes.get_indexer(one.genes)])


def test_symbols_in_a_gct_s_descriptions(bench):
    gct = (
        "#1.2; 2 4; Name Description a b c d; ENSG00000141510.1 TP53 8 10 4 6; ENSG00000146648.1 EGFR 1 2 3 4"
    )
    assert list(bench.load({"data": gct, "samples": FOUR}, keyed("TP53")).studies[0].genes) == [
        "TP53",
        "EGFR",
    ]


def test_affymetrix_gene_assignments(bench):
    cell = "NM_1~//~TP53~//~tumor~protein~//~17p13~///~NM_2~//~TP53~//~tumor~protein~//~17p13"
    annotation = f"ID gene_assignment; 7892501 {cell}; 7892502 ---"
    assert list(bench.study(**keyed("7892501 7892502", annotation=annotation)).genes) == ["TP53"]


def test_ids_from_gff_files_and_with_their_entrez_number(bench):
    study = bench.study("gene a b c d; gene:ENSG00000141510 8 10 4 6; EGFR~(1956) 1 2 3 4", FOUR)
    assert list(study.genes) == ["ENSG00000141510", "EGFR"]


@pytest.mark.parametrize("heading", [None, "ID", "gene"])
def test_row_numbers_are_no_genes(bench, heading):
    numbered = noise().set_axis(pd.Index(range(1, 401), name=heading))
    for frame in (numbered, numbered.sample(frac=0.6, random_state=0)):
        assert "rows are numbered" in bench.error(bench.raw(frame.to_csv()), SIX)
    path = bench.raw(numbered.to_csv())
    entrez = pd.DataFrame({"GeneID": np.arange(400) ** 2, "Symbol": noise().index})
    assert "rows are numbered" in bench.error(path, SIX, annotation=entrez)
    platform = entrez.assign(ID=numbered.index)
    assert bench.study(path, SIX, annotation=platform).genes.equals(noise().index)
    assert bench.study(path, SIX, annotation_column=heading or "column 1").genes[0] == "1"


def test_genes_beside_row_numbers_are_used(bench):
    frame = noise().reset_index().set_axis(pd.Index(range(1, 401), name="ID"))
    assert bench.study(bench.raw(frame.to_csv()), SIX).genes.equals(noise().index)
