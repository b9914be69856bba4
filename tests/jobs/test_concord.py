import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import samesign
from jobs.simulated import CHANGE, GENES, against_one_control, on_disk, sheet, study
from samesign import InputError


@pytest.fixture(scope="module")
def result():
    return samesign.concord(sheet(), gene_sets={"rising": GENES[:20], "idle": GENES[200:230], "tiny": ["G1"]})


def called(result, call):
    return set(result.genes.index[result.genes["call"] == call])


def test_the_planted_genes_are_found_with_their_effects(result):
    assert len(called(result, "up") ^ set(GENES[:50])) <= 3
    assert len(called(result, "down") ^ set(GENES[50:90])) <= 3
    genes, truth = result.genes.loc[GENES], CHANGE
    assert ((genes["effect_low"] < truth) & (truth < genes["effect_high"])).mean() > 0.93
    assert (
        genes.loc[GENES[:90], ["measured_in", "same_sign_in", "replicated_in"]].mode().iloc[0].tolist()
        == [3] * 3
    )
    assert (result.genes["call"] != "none").is_monotonic_decreasing


def test_sets_are_called_and_all_list_their_sizes(result):
    sets = result.gene_sets
    assert sets["call"].to_dict() == {"rising": "up", "idle": "none", "tiny": "none"}
    assert sets["size"].to_dict() == {"rising": 20, "idle": 30, "tiny": 1}
    assert set(sets.loc["rising", "leading_genes"].split(", ")) == set(GENES[:20])


def test_other_thresholds_need_no_refit(result):
    changes = {"fdr": 0.01, "min_studies": 2, "min_effect": 2.0}
    moved = result.at(**changes)
    pd.testing.assert_frame_equal(moved.genes, samesign.concord(sheet(), **changes).genes)
    assert 20 < len(calls := moved.genes.query("call != 'none'")) < 70
    assert calls["effect"].abs().min() >= 2


def test_a_filter_on_the_effect_is_named_and_not_taken_for_weak_signal(result):
    filtered = result.at(min_effect=12)
    assert filtered.answer.endswith("with a pooled log2 fold change of at least 12 count.")
    assert not any("signal is weak" in line for line in filtered.details)


def test_threads_and_the_order_of_genes_change_nothing(result):
    z = result.zscores
    shuffled = samesign.concord(z=z.sample(frac=1, random_state=0), threads=3)
    pd.testing.assert_frame_equal(shuffled.genes, samesign.concord(z=z, threads=1).genes, check_exact=True)


def test_negating_every_z_swaps_up_and_down(result):
    plain, negated = (samesign.concord(z=sign * result.zscores).genes.loc[GENES] for sign in (1, -1))
    np.testing.assert_allclose(
        negated[["score_down", "score_up"]], plain[["score_up", "score_down"]], atol=1e-9
    )


def test_a_gene_absent_from_a_study_is_missing_and_not_zero(result):
    extra = pd.DataFrame(
        [[4, 4, 4], [4, 4, np.nan], [4, 4, 0], [9, np.nan, np.nan]], list("WXYZ"), list("ABC")
    )
    genes = samesign.concord(z=pd.concat([result.zscores, extra])).genes
    assert genes.loc[list("WXY"), "call"].tolist() == ["up", "up", "none"] and "Z" not in genes.index
    assert genes.loc["X", ["measured_in", "replicated_in"]].tolist() == [2, 2]


def test_studies_scored_apart_keep_their_effects_and_say_that_they_lack_co_expression(tmp_path, result):
    for row in range(3):
        samesign.zscores(sheet().iloc[[row]], out=tmp_path / str(row))
    gathered = samesign.concord(z=[tmp_path / str(row) / "zscores.tsv" for row in range(3)])
    pd.testing.assert_frame_equal(gathered.effects, result.effects, check_exact=True)
    same = ["verdict", "p_signal"]
    pd.testing.assert_frame_equal(gathered.agreement[same], result.agreement[same], check_exact=True)
    assert len(called(gathered, "up") ^ called(result, "up")) <= 3
    assert "differs from that of the study sheet" in gathered.answer and "differs" not in result.answer


def test_the_answer_says_what_counts_as_a_change(result):
    assert result.answer.endswith("a true change of over 0.1 SD.")
    assert samesign.concord(z=result.zscores).answer.endswith(
        "any true change, since the sample sizes are unknown."
    )
    table = pd.DataFrame({"logFC": result.zscores["C"] / 3, "pvalue": 2 * norm.sf(abs(result.zscores["C"]))})
    published = {"study": "C", "data": table, "case": "tumour", "control": "normal", "positive": "tumour"}
    mixed = samesign.concord(sheet(study("A", 0), study("B", 1), published))
    assert mixed.answer.endswith("0.1 SD, or any true change in C, whose sample sizes are unknown.")
    assert len(called(mixed, "up") ^ set(GENES[:50])) <= 4


def test_a_change_under_a_tenth_of_a_standard_deviation_is_not_called_however_sure():
    change = 0.7 * np.repeat([0.06, 0.25, 0.0], [100, 100, 400])
    found = samesign.concord(
        sheet(*(study(name, seed, change=change, n=4000) for seed, name in enumerate("AB")))
    )
    assert found.zscores.loc[GENES[:100]].mean(axis=None) > 2.5
    assert called(found, "up") >= set(GENES[100:200]) and len(called(found, "up") & set(GENES[:100])) <= 5


@pytest.mark.parametrize("change", [lambda data: data.iloc[:, ::-1], lambda data: data.iloc[::-1]])
def test_the_order_of_a_matrix_changes_no_score(result, change):
    rows = [row | {"data": change(row["data"])} for row in sheet().to_dict("records")]
    scores = ["score_up", "score_down"]
    np.testing.assert_allclose(
        samesign.concord(sheet(*rows[::-1])).genes.loc[GENES, scores],
        result.genes.loc[GENES, scores],
        atol=1e-4,
    )


def test_an_edited_column_is_taken_as_it_stands_without_its_stored_effects(tmp_path, result):
    result.save(tmp_path / "run")
    (-result.zscores).to_csv(tmp_path / "run" / "zscores.tsv", sep="\t")
    edited = samesign.concord(z=tmp_path / "run" / "zscores.tsv")
    assert "G0" in called(edited, "down") and edited.genes["effect"].isna().all()


@pytest.mark.parametrize("copy", [lambda z: z, lambda z: -z, lambda z: z.round(1), lambda z: 0.8 * z])
def test_one_study_given_twice_is_refused(result, copy):
    with pytest.raises(InputError, match="A and again are too alike"):
        samesign.concord(z=result.zscores.assign(again=copy(result.zscores["A"])))


def test_independent_studies_with_huge_signal_are_not_taken_for_twins():
    rng = np.random.default_rng(0)
    z = pd.DataFrame(rng.normal(0, 15, (600, 1)) + rng.normal(size=(600, 3)), GENES, list("ABC"))
    assert (samesign.concord(z=z).genes["call"] != "none").mean() > 0.7


@pytest.mark.parametrize(
    ("rows", "columns", "options", "message"),
    [
        (20, 3, {}, "samesign combine"),
        (600, 1, {}, "only one study"),
        (600, 3, {"min_studies": 4}, "only 3 studies"),
        (600, 3, {"min_effect": 1}, "no effect to filter on"),
        (600, 3, {"without": "D"}, "no study 'D'"),
    ],
)
def test_refusals(result, rows, columns, options, message):
    with pytest.raises(InputError, match=message):
        samesign.concord(z=result.zscores.iloc[:rows, :columns], **options)


def test_several_models_are_compared_and_a_reduced_one_says_what_it_assumes():
    found = samesign.concord(sheet(), model="exchangeable,general")
    models = found.models
    assert models.loc["general", "log_likelihood"] > models.loc["exchangeable", "log_likelihood"] - 1e-6
    assert models.loc["general", "bic"] > models.loc["exchangeable", "bic"]
    assert models.loc["exchangeable", "genes_up"] == len(called(found, "up"))
    assert any("FDR assumes" in note.cause for note in found.notes)


def test_comparisons_that_share_controls_keep_the_fdr():
    calls = false = 0
    for seed in range(3):
        rng = np.random.default_rng(seed)
        sign = rng.choice([-1, 0, 1], 3000, p=[0.12, 0.76, 0.12]) * (rng.random((3, 3000)) < 0.85)
        genes = samesign.concord(against_one_control(seed, sign * rng.gamma(6, 0.35, 3000))).genes
        call = genes["call"].map({"up": 1, "down": -1, "none": 0})[[f"G{n}" for n in range(3000)]].to_numpy()
        calls, false = calls + (call != 0).sum(), false + ((call != 0) & (sign != call).any(axis=0)).sum()
    assert calls > 600 and false / calls <= 0.08
    null = samesign.concord(against_one_control(9, np.zeros((3, 3000))), keep_all=True)
    assert not null.calls.to_numpy().any()


def test_a_run_repeats_exactly_after_its_project_has_moved(tmp_path):
    first = samesign.concord(
        on_disk(sheet(), tmp_path / "project"), fdr=0.1, out=tmp_path / "project" / "run"
    )
    moved = (tmp_path / "project").rename(tmp_path / "elsewhere")
    pd.testing.assert_frame_equal(samesign.rerun(moved / "run").genes, first.genes, check_exact=True)

    run = (moved / "run").rename(tmp_path / "run")
    with pytest.raises(InputError, match=r"missing.*--inputs"):
        samesign.rerun(run)
    assert samesign.rerun(run, inputs=moved).answer == first.answer
    (moved / "B.samples.tsv").write_text(
        (moved / "B.samples.tsv").read_text().replace("B_0\ttumour", "B_0\tnormal")
    )
    with pytest.raises(InputError, match=r"B\.samples\.tsv: This input has changed"):
        samesign.rerun(run, inputs=moved)


def test_a_run_from_dataframes_keeps_them_and_repeats(tmp_path, result):
    result.save(tmp_path / "run")
    again = samesign.rerun(tmp_path / "run" / "run.json")
    for table in ("genes", "gene_sets"):
        pd.testing.assert_frame_equal(again.tables[table], result.tables[table], check_exact=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [("{", "damaged"), ("[]", "damaged"), ('{"format_version": 99}', "newer samesign")],
)
def test_a_damaged_record_is_named(tmp_path, content, message):
    (tmp_path / "run.json").write_text(content)
    with pytest.raises(InputError, match=message):
        samesign.rerun(tmp_path)


@pytest.mark.parametrize("model", ["tiered", "general"])
def test_a_bad_column_can_be_left_out_and_calls_on_fewer_studies_are_counted_apart(result, model):
    z = result.zscores.assign(D=1.0)
    z.loc[GENES[:10], "C"] = np.nan
    found = samesign.concord(z=z, without="D", model=model)
    whole = found.genes.query("call != 'none' and measured_in == 3")
    assert f"FDR, {len(whole)} genes" in found.answer
    assert "in all 3 studies, and 10 more in every study that measured them." in found.answer
    assert found.calls.loc[3].tolist() == [*whole["call"].value_counts()[["up", "down"]], 10, 0]
    assert (found.genes["replicated_in"] <= found.genes["measured_in"]).all()
    assert "more in every study" not in found.at(min_studies=2).answer


def test_a_study_that_does_not_count_is_not_taken_for_one_that_lacks_the_gene(result):
    z = result.zscores.assign(D=np.random.default_rng(0).normal(size=600))
    z.loc[GENES[:10], "C"] = np.nan
    found = samesign.concord(z=z, min_studies=3)
    assert found.agreement.loc["D", "verdict"] == "no signal"
    assert called(found, "up") >= set(GENES[10:50]) and not called(found, "up") & set(GENES[:10])


def test_calls_that_a_study_contradicts_are_counted(result):
    z = result.zscores.copy()
    z.loc[GENES[:7], "C"] = -1.0
    found = samesign.concord(z=z, min_studies=2)
    calls = found.genes.query("call != 'none'")
    against = (np.sign(z.loc[calls.index]).nunique(axis=1) > 1).sum()
    assert against >= 7
    said = f"For {against} of the {len(calls)} genes called up or down, some study's observed sign"
    assert any(line.startswith(said) for line in found.details)


def test_check_does_not_call_studies_ready_that_are_not():
    assert "ready for `samesign concord`" in samesign.check(sheet()).answer
    assert "needs a second" in samesign.check(sheet(study("A", 0))).answer
    reversed_ = sheet(study("A", 0), study("B", 1), study("C", 2, change=-CHANGE))
    assert "While C cannot count" in samesign.check(reversed_).answer
    with pytest.raises(InputError, match="Every study is left out"):
        samesign.check(sheet(), without=["A", "B", "C"])


def test_a_rerun_reads_no_file_that_the_run_did_not(tmp_path, result):
    result.save(tmp_path / "scores")
    companion = (tmp_path / "scores" / "zscores.origin.npz").rename(tmp_path / "aside")
    samesign.combine(z=tmp_path / "scores" / "zscores.tsv", method="fisher", out=tmp_path / "run")
    companion.rename(tmp_path / "scores" / "zscores.origin.npz")
    with pytest.raises(InputError, match=r"origin\.npz: The earlier run did not read this file"):
        samesign.rerun(tmp_path / "run")


def test_an_input_edited_before_the_run_is_saved_is_not_vouched_for(tmp_path):
    path = on_disk(sheet(study("A", 0), study("B", 1)), tmp_path)
    result = samesign.concord(path)
    path.write_text(path.read_text().replace("tumour\tnormal", "normal\ttumour"))
    result.at(fdr=0.1).save(tmp_path / "run")
    with pytest.raises(InputError, match=r"studies\.tsv: This input changed during the run"):
        samesign.rerun(tmp_path / "run")


def test_a_panel_does_not_vouch_for_the_genes_that_it_lacks():
    panel = study("C", 2)
    rows = sheet(study("A", 0), study("B", 1), panel | {"data": panel["data"].iloc[30:200]})
    found = samesign.concord(rows)
    assert found.calls.loc[3, ["up", "down"]].sum() == pytest.approx(60, abs=4)
    assert found.calls.loc[3, "up_where_measured"] == pytest.approx(30, abs=3)
    called = samesign.concord(rows, min_measured="all").genes.query("call != 'none'").index
    assert set(called) >= {f"G{n}" for n in range(30, 90)} and len(called) <= 64


def test_a_panel_of_counts_is_not_scaled_as_a_genome_unasked():
    row = study("A", 0, scale="")
    counts = np.random.default_rng(0).poisson(2 ** row["data"])
    row["data"] = pd.DataFrame(counts, row["data"].index, row["data"].columns)
    assert samesign.zscores(sheet(row)).zscores.loc[[f"G{n}" for n in range(50)], "A"].min() > 2
    row["data"] = row["data"].iloc[np.r_[:50, 100:140]]  # most of these rise
    with pytest.raises(InputError, match="counts of only 90 genes"):
        samesign.zscores(sheet(row))
    for scale, words in ("counts", "the typical gene does not"), ("linear", "look like read counts"):
        notes = samesign.zscores(sheet(row | {"scale": scale})).notes
        assert any(words in note.cause for note in notes if note.level == "warning")
