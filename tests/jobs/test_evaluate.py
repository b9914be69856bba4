from dataclasses import replace

import numpy as np
import pytest

import samesign
from merging.simulated import as_studies, two_platforms, write_sheet
from samesign.options.evaluate import CONTENDERS

QUICK = {"bootstraps": 4, "sweeps": 8, "repeats": 1, "xde_iterations": 30, "genes": 20}


@pytest.fixture(scope="module")
def studies():
    return as_studies(*two_platforms(0, 1.2, 120, 30, [(16, 14), (14, 16)]))


def test_every_method_is_judged(studies, tmp_path):
    (tmp_path / "true.grp").write_text("".join(f"G{n}\n" for n in range(30)))
    sheet = write_sheet(tmp_path / "in", studies)
    result = samesign.evaluate(sheet, truth=tmp_path / "true.grp", out=tmp_path / "out", **QUICK)
    assert set(result.summary.index) == set(CONTENDERS)
    assert len(result.leave_one_study_out) == 2 * 4 * len(CONTENDERS)
    assert result.summary.drop(["bpm-c0", "bpm-signed"])["held_out_balanced_accuracy"].min() > 0.75
    at_30 = result.cat.query("list_size == 30").set_index("method")["proportion"]
    assert at_30["bpm"] > max(at_30["S1 alone"], at_30["S2 alone"])
    assert {path.stem for path in (tmp_path / "out" / "figures").glob("*.png")} == {"accuracy", "cat", "idr"}


def test_three_groups_and_one_studys_folds(studies, tmp_path):
    three = [
        replace(s, groups=("x", "y", "z"), group=np.where(s.group, 2, np.arange(30) % 2)) for s in studies
    ]
    result = samesign.evaluate(
        write_sheet(tmp_path, three, contrast=False), method="bpm,metama", cv_study="S2", **QUICK
    )
    assert result.summary["held_out_balanced_accuracy"].between(0.5, 0.85).all()  # x and y are alike
    assert "one study" in set(result.cat["method"])


def test_what_cannot_be_judged_is_refused(studies, tmp_path):
    with pytest.raises(samesign.InputError, match="Choose from S1 and S2"):
        samesign.evaluate(write_sheet(tmp_path / "a", studies), cv_study="S9")
    renamed = [studies[0], replace(studies[1], groups=("x", "y"))]
    with pytest.raises(samesign.InputError, match="None of its groups is in another study"):
        samesign.evaluate(write_sheet(tmp_path / "c", renamed, contrast=False))
    with pytest.raises(samesign.InputError, match="only S1 has"):
        samesign.evaluate(
            write_sheet(tmp_path / "b", [studies[0], replace(studies[1], group=np.full(30, -1))])
        )


@pytest.mark.parametrize(
    ("text", "words"),
    [("G1\t2.5\nG2\t1.5\n", "line 1: It has more than one column"), ("TP53\nMYC\n", "none of its 2 names")],
)
def test_a_bad_list_of_true_genes_is_refused_as_such(studies, tmp_path, text, words):
    (tmp_path / "true.txt").write_text(text)
    with pytest.raises(samesign.InputError, match=words) as refused:
        samesign.evaluate(write_sheet(tmp_path, studies), truth=tmp_path / "true.txt")
    assert refused.value.notes[0].field == "truth"
