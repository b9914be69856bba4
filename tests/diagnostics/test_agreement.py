import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import samesign
from jobs.simulated import CHANGE, GENES, sheet, study
from samesign.diagnostics.agreement import judge
from samesign.jobs.gather import gather
from samesign.options.concord import ConcordOptions

SWAPPED = {"case": "normal", "control": "tumour"}


def with_third(**cells):
    return sheet(study("A", 0), study("B", 1), study("C", 2, **cells))


@pytest.mark.parametrize(
    ("cells", "verdict"),
    [
        ({}, "agrees"),
        ({"n": 3}, "agrees"),
        ({"change": CHANGE * 0.15}, "weak"),
        ({"change": 0.0}, "no signal"),
        ({"change": 0.4}, "no signal"),  # a failed normalisation moves every gene
        ({"change": CHANGE[::-1]}, "differs"),
        (SWAPPED, "reversed"),
    ],
)
@pytest.mark.parametrize("samples", [True, False])
def test_verdicts(cells, verdict, samples):
    studies = with_third(**cells)
    found = samesign.concord(studies) if samples else samesign.concord(z=samesign.zscores(studies).zscores)
    assert found.agreement["verdict"].tolist() == ["agrees", "agrees", verdict]


@pytest.mark.parametrize("cells", [{"change": 0.0}, SWAPPED])
def test_a_study_set_aside_is_named_with_the_command_to_run_next(cells):
    found = samesign.concord(with_third(**cells))
    assert not found.calls.loc[3].any()
    assert found.calls.loc[2].sum() == found.agreement.loc["C", "called_without"] == pytest.approx(90, abs=6)
    assert "--without C" in found.details[-1] and any(
        "why nothing is called" in line for line in found.details
    )
    assert samesign.concord(with_third(**cells), without="C").calls.loc[2].sum() == found.calls.loc[2].sum()


def test_leaving_out_a_study_frees_the_genes_that_only_it_lacks():
    found = samesign.concord(with_third(change=np.where(np.arange(600) % 2, CHANGE, 0)))
    assert found.agreement["called_without"].tolist() == pytest.approx([45, 45, 90], abs=6)


def test_of_two_opposed_studies_neither_is_preferred():
    found = samesign.concord(sheet(study("A", 0), study("B", 1, **SWAPPED)))
    assert found.agreement["verdict"].tolist() == ["reversed", "reversed"]
    assert not found.calls.to_numpy().any()


def test_a_few_strong_genes_are_signal():
    few = np.where(np.arange(600) < 4, 4.0, 0.0)
    found = samesign.concord(sheet(*(study(name, seed, change=few) for seed, name in enumerate("ABC"))))
    assert set(found.genes.index[found.genes["call"] == "up"]) == set(GENES[:4])


def test_chance_movement_of_co_expressed_genes_is_not_agreement():
    verdicts = []
    for seed in range(20):
        row = study("C", 100 + seed, change=0.0)
        row["data"] += np.outer(
            CHANGE, np.random.default_rng(seed).normal(size=16)
        )  # unrelated to the groups
        found = samesign.check(sheet(study("A", 0), study("B", 1), row))
        verdicts.append(found.agreement.loc["C", "verdict"])
    assert pd.Series(verdicts).eq("no signal").sum() >= 18


def test_a_column_of_noise_escapes_no_signal_at_most_one_time_in_twenty():
    rng = np.random.default_rng(0)
    verdicts = []
    for _ in range(100):
        z = pd.DataFrame(np.outer(CHANGE, [2, 2, 0]) + rng.normal(size=(600, 3)), GENES, list("ABC"))
        evidence = gather(ConcordOptions(z=z))
        verdicts.append(judge(evidence, evidence.z).table.loc["C", "verdict"])
    assert verdicts.count("no signal") >= 90  # 95 less two standard errors


def test_rough_refits_of_many_studies_come_close_to_leaving_one_out():
    rng = np.random.default_rng(0)
    moves = rng.choice([-3, 0, 3], (3000, 1), p=[0.1, 0.8, 0.1]) * (rng.random((3000, 8)) < 0.9)
    z = pd.DataFrame(rng.normal(moves), columns=list("ABCDEFGH")).rename("g{}".format)
    without = samesign.concord(z=z, model="multiset", without="A").calls.loc[7].sum()
    estimate = samesign.concord(z=z, model="multiset").agreement.loc["A", "called_without"]
    assert without > 100 and estimate == pytest.approx(without, rel=0.03)


def test_an_even_split_names_its_two_sides():
    rows = [study(name, seed, **(SWAPPED if name in "BD" else {})) for seed, name in enumerate("ABCD")]
    (line,) = [line for line in samesign.concord(sheet(*rows)).details if "against each other" in line]
    assert "A and C" in line and "B and D" in line


@pytest.mark.parametrize("pair", ["", "patient"])
def test_the_samples_whose_wrong_labels_cost_a_study_its_signal_are_named(pair):
    third = study("C", 2, pair=pair, change=3 * CHANGE)
    third["samples"]["patient"] = np.tile(list("abcdefgh"), 2)
    third["samples"].loc[[0, 1, 8, 9], "group"] = ["normal"] * 2 + ["tumour"] * 2
    found = samesign.check(sheet(study("A", 0), study("B", 1), third))
    assert found.agreement.loc["C", "verdict"] == "no signal"
    assert found.problems["cause"].str.endswith("the other group: C_0, C_1, C_8 and C_9.").sum() == 1


def with_module(name, seed, **cells):
    """A study in which the changing genes also rise and fall together from sample to sample."""
    row = study(name, seed, **cells)
    row["data"] += 0.4 * np.outer(
        CHANGE, np.random.default_rng(seed + 1000).normal(size=row["data"].shape[1])
    )
    return row


@pytest.mark.parametrize("n", [2, 3])
def test_a_tiny_noise_study_seldom_counts(n):
    others = with_module("A", 0), with_module("B", 1)
    evidence = (
        gather(ConcordOptions(sheet(*others, with_module("C", seed, change=0.0, n=n))), residuals=True)
        for seed in range(2, 102)
    )
    assert (
        sum(
            judge(each, each.z).table.loc["C", "verdict"] not in ("no signal", "reversed")
            for each in evidence
        )
        <= 6  # 3%, and two standard errors
    )


def test_a_table_is_judged_by_the_co_expression_of_the_studies_with_samples():
    others, counted = (with_module("A", 0), with_module("B", 1)), 0
    for seed in range(2, 22):
        z = samesign.zscores(sheet(with_module("C", seed, change=0.0))).zscores["C"]
        table = {
            "study": "C",
            "data": pd.DataFrame({"logFC": z / 3, "pvalue": 2 * norm.sf(abs(z))}),
            "positive": "tumour",
        }
        found = samesign.check(sheet(*others, table | {"case": "tumour", "control": "normal"}))
        counted += found.agreement.loc["C", "verdict"] not in ("no signal", "reversed")
    assert counted <= 2


def test_studies_that_fall_into_groups_are_said_to_and_all_agree():
    changes = [CHANGE, CHANGE, *[np.roll(CHANGE, 100)] * 3]
    found = samesign.concord(
        sheet(*(study(name, seed, change=changes[seed]) for seed, name in enumerate("ABCDE")))
    )
    assert (found.agreement["verdict"] == "agrees").all()
    (line,) = [line for line in found.details if "fall into 2 groups" in line]
    assert "A and B (correlation 0." in line and "C, D and E (correlation 0." in line
    alike = samesign.concord(sheet(*(study(name, seed) for seed, name in enumerate("ABCDE"))))
    assert not any("fall into" in line for line in alike.details)


def test_dropping_a_study_that_agrees_is_never_advised():
    found = samesign.concord(with_third(change=np.where(np.arange(600) % 4, 0, CHANGE)))
    assert (found.agreement["verdict"] == "agrees").all()
    assert "--min-studies 2" in found.details[-1] and "--without" not in " ".join(found.details)
