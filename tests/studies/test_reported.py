import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr
from scipy.stats import false_discovery_control

TABLE = "gene log2FoldChange stat pvalue; G1 5 40 0; G2 -6 -45 0; G3 2 9.336 1e-20"


def complete(genes=2000, strength=1):
    z = np.random.default_rng(0).normal(0, strength, genes)
    return pd.DataFrame(
        {"gene": [f"N{i}" for i in range(genes)], "logFC": z / 4, "P.Value": 2 * ndtr(-abs(z))}
    )


def test_the_direction_comes_from_positive(bench):
    assert bench.study(TABLE, positive="tumour").effect.tolist() == [5, -6, 2]
    turned = bench.study(TABLE, positive="Normal")
    assert turned.statistic.tolist() == [-40, 45, -9.336] and turned.p.tolist() == [0, 0, 1e-20]
    assert "'tumour' or 'normal'" in bench.error(TABLE)
    assert "'liver'" in bench.error(TABLE, positive="liver")


def test_a_missing_p_value_is_counted_and_the_adjusted_one_never_used(bench):
    study = bench.study(
        "gene log2FoldChange pvalue padj; G1 1.5 0.01 NA; G2 3 NA NA; G3 -1 0.04 0.2", positive="tumour"
    )
    assert list(study.genes) == ["G1", "G3"] and study.p.tolist() == [0.01, 0.04]
    assert study.provenance.lost == {"no p-value or statistic": 1}
    assert "is adjusted" in bench.error("gene logFC FDR; G1 1 0.1", positive="tumour")


@pytest.mark.parametrize("kept", ["`P.Value` < 0.01", "`P.Value` < 0.3", "abs(logFC) > 0.5", "logFC > 0"])
def test_filtered_tables_are_refused(bench, kept):
    assert "looks filtered" in bench.error(complete(strength=2).query(kept), positive="tumour")


def test_a_complete_table_with_strong_signal_passes(bench):
    assert len(bench.study(complete(strength=15), positive="tumour").genes) == 2000


def test_repeated_genes_are_not_chosen_by_their_p_values(bench):
    table = complete(4000).assign(gene=[f"N{i // 8}" for i in range(4000)]).sort_values("P.Value")
    study = bench.study(table, positive="tumour")
    assert len(study.genes) == 500 and 0.45 < study.p.mean() < 0.55
    expressed = bench.study("ID logFC P.Value AveExpr; G1 3 0.001 2; G1 1 0.5 9", positive="tumour")
    assert expressed.p.tolist() == [0.5]


def test_other_headings_and_unsigned_statistics(bench):
    odd = "name change prob; G1 -2 0.01; G2 1 0.5"
    assert bench.study(odd, positive="tumour", columns="effect=change,p=prob").effect.tolist() == [-2, 1]
    assert "`columns`" in bench.error(odd, positive="tumour")
    edger = bench.study("logFC logCPM F PValue; G1 -2 5 16 0.01; G2 1 5 4 0.5", positive="tumour")
    assert edger.statistic.tolist() == [-4, 2]
    assert bench.study("gene FC p; G1 4 0.1; G2 -2 0.5", positive="tumour").effect.tolist() == [2, -1]
    assert "not a p-value" in bench.error("gene logFC pvalue; G1 1 3.2", positive="tumour")


def test_several_comparisons_in_one_table_need_choosing(bench):
    table = "gene A.logFC A.pval B.logFC B.pval; G1 1 0.1 -2 0.2"
    assert "could each be" in bench.error(table, positive="tumour")
    assert bench.study(table, positive="tumour", columns="effect=B.logFC, p=B.pval").p.tolist() == [0.2]


def test_galaxy_s_deseq2_table_has_no_header(bench):
    study = bench.study("G1 100.5 -2 0.5 -4 6.3e-05 0.001; G2 20.1 0.5 1 0.5 0.617 NA", positive="tumour")
    assert list(study.genes) == ["G1", "G2"] and study.se.tolist() == [0.5, 1]


def test_p_values_that_are_not_raw_and_two_sided_are_refused(bench):
    table = complete(strength=1.5).rename(columns={"P.Value": "p"}).eval("t = 4 * logFC")
    adjusted = false_discovery_control(table.p)
    for p, words in [
        (adjusted, "too large for its statistics"),
        (np.minimum(table.p * len(table), 1), "most are exactly 1"),
        (ndtr(-table.t), "one-sided"),
        (np.sort(table.p), "sorted without the others"),
    ]:
        assert words in bench.error(table.assign(p=p), positive="tumour", columns="effect=logFC")
    assert len(bench.study(table.assign(p=adjusted), positive="tumour", columns="p=p").genes) == 2000
    assert "is adjusted" in bench.error(table.assign(padj=adjusted), positive="tumour", columns="p=padj")


@pytest.mark.parametrize("digits", [2, 3, 16])
@pytest.mark.parametrize("strength", [1.2, 1.5, 2])
def test_an_fdr_headed_as_p_is_refused_even_with_no_statistic(bench, strength, digits):
    raw = complete(strength=strength)
    adjusted = raw.assign(**{"P.Value": false_discovery_control(raw["P.Value"])}).round({"P.Value": digits})
    assert "look adjusted" in bench.error(adjusted, positive="tumour")
    assert len(bench.study(adjusted, positive="tumour", columns="p=P.Value").genes) == 2000
    assert len(bench.study(raw.round({"P.Value": digits}), positive="tumour").genes) == 2000


@pytest.mark.parametrize("digits", [2, 3])
def test_many_rounded_p_values_are_still_raw(bench, digits):
    assert len(bench.study(complete(30_000).round({"P.Value": digits}), positive="tumour").genes) == 30_000


def test_swapped_headings_of_p_and_fdr(bench):
    table = complete(150, 3).assign(p=lambda table: false_discovery_control(table["P.Value"]))
    assert "were swapped" in bench.error(table.rename(columns={"P.Value": "FDR"}), positive="tumour")


def test_a_t_without_p_values_needs_its_degrees_of_freedom(bench):
    table = "gene logFC t; G1 2 2.776445; G2 -1 -0.5"
    assert "df=N" in bench.error(table, positive="tumour")
    assert bench.study(table, positive="tumour", columns="df=4").p[0] == pytest.approx(0.05)
    assert bench.study(table, positive="tumour", columns="df=inf").p[1] == pytest.approx(2 * ndtr(-0.5))
    own = bench.study("gene logFC t df; G1 2 2.776445 4; G2 -1 -2.228139 10", positive="tumour")
    assert own.p == pytest.approx([0.05, 0.05])
    assert bench.study(table.replace(" t;", " z;"), positive="tumour").statistic[1] == -0.5


def test_stacked_comparisons_need_a_subset(bench):
    table = complete()
    stacked = pd.concat([table.assign(versus="a", logFC=-table.logFC), table.assign(versus="b")])
    assert "again for each 'versus'" in bench.error(stacked.reset_index(drop=True), positive="tumour")
    study = bench.study(bench.raw(stacked.to_csv(index=False)), positive="tumour", subset="versus=b")
    assert np.allclose(study.effect, table.logFC)


def test_a_mild_filter_on_effects_is_seen(bench):
    assert "looks filtered" in bench.error(complete().query("abs(logFC) > 0.1"), positive="tumour")


def test_a_bound_stands_for_its_p_value(bench):
    assert bench.study("gene logFC pvalue; G1 2 <0.001; G2 -1 0.5", positive="tumour").p.tolist() == [
        0.001,
        0.5,
    ]


def test_positive_cannot_contradict_the_file(bench):
    cuffdiff = "gene sample_1 sample_2 log2(fold_change) p_value; G1 normal tumour 2 0.01"
    assert bench.study(cuffdiff, positive="tumour").effect.tolist() == [2]
    assert "contradicts the file" in bench.error(cuffdiff, positive="normal")


@pytest.mark.parametrize(
    ("heading", "base"), [("log10FC", 10), ("ln_FC", np.e), ("avg_logFC", np.e), ("lfc", 2)]
)
def test_effects_in_another_base_become_log2(bench, heading, base):
    table = f"gene {heading} p; G1 {np.log(8) / np.log(base)} 0.01"
    assert bench.study(table, positive="tumour", columns=f"effect={heading}").effect == pytest.approx([3])
