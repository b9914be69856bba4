"""A set is called only where it moves in each study required."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import samesign
from jobs.simulated import CHANGE, GENES, sheet, study
from samesign.genesets.by_study import p_in_each, sets_by_study
from samesign.jobs.gather import gather
from samesign.options.concord import ConcordOptions
from samesign.studies.gene_sets import load_gene_sets

MEMBERS = GENES[100:160]
RAISED = CHANGE + 1.5 * GENES.isin(MEMBERS)


def co_expressed(name, seed, change):
    """A study in which the members correlate at about 0.25."""
    row = study(name, seed, change=change)
    row["data"].loc[MEMBERS] += np.random.default_rng(seed + 1000).normal(0, 0.4, 16)
    return row


def by_study(given, **options):
    evidence = gather(ConcordOptions(**{given: options[given]}), residuals=True)
    z = evidence.z
    return sets_by_study(
        evidence, z, np.ones(z.shape[1], bool), load_gene_sets({"set": MEMBERS}, z.index)
    ).iloc[0]


def test_a_silent_set_of_co_expressed_genes_has_a_standard_normal_z_and_honest_p_values():
    others = co_expressed("A", 0, RAISED), co_expressed("B", 1, RAISED)
    sheets = [sheet(*others, co_expressed("C", seed, CHANGE)) for seed in range(2, 102)]
    found = pd.DataFrame([by_study("sheet", sheet=each) for each in sheets])
    assert stats.kstest(found["z_in_C"], "norm").pvalue > 0.01
    assert (found["p_up_in_C"] <= 0.025).sum() <= 6 and (found["p_up_in_A"] < 1e-3).all()
    tables = pd.DataFrame([by_study("z", z=samesign.zscores(each).zscores) for each in sheets[:50]])
    assert (tables["p_up_in_C"] <= 0.025).sum() <= 4


@pytest.mark.parametrize("third", [0.0, -3.0])
def test_a_set_that_is_silent_or_opposite_in_one_study_is_called_in_the_others_only(third):
    rng = np.random.default_rng(0)
    z = rng.normal(size=(5000, 4)) + np.repeat([3, -3, 0], [250, 250, 4500])[:, None]
    z[1000:1200] += [3, 3, 3, third]
    z = pd.DataFrame(z, columns=list("ABCD")).rename("g{}".format)
    found = samesign.concord(z=z, gene_sets={"partial": z.index[1000:1200], "whole": z.index[:60]})
    assert found.gene_sets["call"].to_dict() == {"whole": "up", "partial": "none"}
    assert found.gene_sets.loc["partial", "z_in_D"] < 1 < found.gene_sets.loc["partial", "z_in_A"]
    assert found.at(min_studies=3).gene_sets["call"].tolist() == ["up", "up"]


def test_a_set_that_is_half_up_and_half_down_is_not_called_either_way():
    halves = {f"set{n}": [*GENES[5 * n : 5 * n + 8], *GENES[50 + 4 * n : 58 + 4 * n]] for n in range(8)}
    found = samesign.concord(sheet(), gene_sets=halves).gene_sets
    assert (found["q_up"] < 0.05).all() and (found["call"] == "none").all()


def test_a_set_is_not_called_in_a_study_that_measured_none_of_it():
    third = study("C", 2, change=RAISED)
    rows = (
        study("A", 0, change=RAISED),
        study("B", 1, change=RAISED),
        third | {"data": third["data"].drop(MEMBERS)},
    )
    found = samesign.concord(sheet(*rows), gene_sets={"set": MEMBERS}).gene_sets.loc["set"]
    assert found["call"] == "none" and np.isnan(found["z_in_C"])


@pytest.mark.parametrize("required", [1, 2, 3])
def test_the_partial_conjunction_holds_its_level_where_one_study_too_few_moves(required):
    p = np.random.default_rng(0).random((20_000, 4))
    p[:, : required - 1] = 0
    table = pd.DataFrame(
        np.hstack([p, 1 - p]), columns=[f"p_{side}_in_{k}" for side in ("up", "down") for k in "ABCD"]
    )
    table[[f"z_in_{k}" for k in "ABCD"]] = 5.0
    up, _ = p_in_each(table, np.array([True, True, True, False]), required)
    assert np.mean(up <= 0.05) == pytest.approx(0.025, abs=0.004)


def test_no_real_set_is_called_where_it_leans_the_other_way(shared):
    hallmarks = shared / "data/genesets/h.all.v7.0.symbols.gmt"
    sets = samesign.concord(shared / "data/tcga_paired/studies.tsv", gene_sets=hallmarks).gene_sets
    assert sets.loc[["HALLMARK_E2F_TARGETS", "HALLMARK_SPERMATOGENESIS"], "call"].tolist() == ["up", "none"]
    assert (sets.query("call == 'up'").filter(regex="^z_in_") > 0).all(axis=None)
