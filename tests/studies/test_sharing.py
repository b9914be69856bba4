import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

from samesign.studies.origin import Origin, Sample, origin_of
from samesign.studies.sharing import find_sharing
from studies.making import SIX, groups_of, noise, told

LABELS = ["tumour"] * 3 + ["normal"] * 3
NINE = noise([f"GSM{i}" for i in range(1, 10)], genes=2000)


def sharing(bench, *frames):
    rows = ({"data": frame, "samples": groups_of(frame.columns, LABELS)} for frame in frames)
    return find_sharing([origin_of(study) for study in bench.load(*rows).studies])


def test_shared_accessions_stop_the_run(bench):
    renormalised = NINE.iloc[:, 3:].add_suffix("_x.CEL") + 0.123
    (note,), controls = sharing(bench, NINE.iloc[:, :6], renormalised)
    assert note.level == "error" and "A and B share 3 samples: GSM4" in note.cause and not controls


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame,
        lambda frame: frame.sample(frac=1, random_state=0),
        lambda frame: frame.round(5),
        lambda frame: frame.astype(np.float32),
        lambda frame: frame.sample(frac=0.7, random_state=0),
    ],
)
def test_renamed_samples_are_known_by_their_values(bench, change):
    (note,), _ = sharing(bench, NINE.iloc[:, :6], change(NINE.iloc[:, 3:].set_axis(list("uvwxyz"), axis=1)))
    assert note.level == "error" and "GSM4 = u, GSM5 = v and GSM6 = w" in note.cause


@pytest.mark.parametrize("coarse", [lambda x: x.round(1), lambda x: np.floor(2 ** (x - 6))])
def test_unrelated_samples_with_the_same_names_and_coarse_values_pass(bench, coarse):
    frame = coarse(noise(range(400), genes=1000))
    table = groups_of(range(200), ["tumour", "normal"] * 100)
    halves = ({"data": frame.iloc[:, at::2].set_axis(range(200), axis=1), "samples": table} for at in (0, 1))
    studies = bench.load(*halves).studies
    assert len(studies) == 2 and find_sharing([origin_of(study) for study in studies]) == ([], ())


def test_a_study_given_twice(bench):
    assert "given twice" in sharing(bench, noise(), noise())[0][0].cause
    table = pd.DataFrame({"logFC": noise(seed=1).a - 8, "pvalue": np.linspace(0, 1, 400)})
    rows = ({"data": table, "positive": group} for group in ("tumour", "normal"))
    studies = bench.load(*rows, {"data": noise(), "samples": SIX}).studies
    assert [note.study for note in find_sharing([origin_of(study) for study in studies])[0]] == ["B"]


def row(name, controls, cases, paired=False):
    samples = [Sample(f"GSM{i}", "c", "") for i in controls] + [Sample(f"GSM{i}", "t", "") for i in cases]
    return Origin(name, ("c", "t"), tuple(samples), paired=paired)


@pytest.mark.parametrize(
    "designs",
    [
        [(range(4), range(10, 13)), (range(4), range(20, 30)), (range(4), range(30, 36))],
        [(range(6), range(10, 13)), (range(3, 9), range(20, 30))],
        [(range(5), range(10, 15)), (range(3), range(20, 23)), ([0, 1, 2, 7], range(30, 34))],
    ],
)
def test_loadings_give_the_exact_correlation_of_the_contrasts(designs):
    contrasts = np.zeros((len(designs), 40))
    for weights, (controls, cases) in zip(contrasts, designs, strict=True):
        weights[list(controls)], weights[list(cases)] = -1 / len(controls), 1 / len(cases)
    contrasts /= np.linalg.norm(contrasts, axis=1, keepdims=True)
    origins = [row("apart", [50, 51], [52, 53]), *(row(str(i), *design) for i, design in enumerate(designs))]
    notes, (shared,) = find_sharing(origins)
    assert shared.studies == tuple(range(1, len(origins))) and {note.level for note in notes} == {"info"}
    apart = ~np.eye(len(designs), dtype=bool)
    np.testing.assert_allclose(
        np.outer(shared.loadings, shared.loadings)[apart], (contrasts @ contrasts.T)[apart]
    )


def test_paired_comparisons_with_one_baseline_correlate_by_half():
    rows = [row(str(i), range(5), range(10 * i, 10 * i + 5), paired=True) for i in (1, 2)]
    assert np.prod(find_sharing(rows)[1][0].loadings) == pytest.approx(0.5)


def test_a_chain_of_shared_controls_is_refused():
    notes, controls = find_sharing(
        [row("a", [1, 2], [11, 12]), row("b", [2, 3], [13, 14]), row("c", [3, 4], [15, 16])]
    )
    assert not controls and notes[0].level == "error"


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame * 0.3 + np.array([10, 11, 15, 12, 13, 11]),
        lambda frame: (2 ** (frame + 3) * np.arange(1, 7)).round(),
        lambda frame: frame.sub(frame.mean(axis=1), axis=0),
        lambda frame: frame + noise("a", genes=2000, seed=5).to_numpy(),
    ],
)
def test_samples_are_known_after_another_normalisation(bench, change):
    copy = change(NINE.iloc[:, 3:]).set_axis(list("uvwxyz"), axis=1)
    (note,), _ = sharing(bench, NINE.iloc[:, :6], copy)
    assert "share 3 samples: GSM4 = u, GSM5 = v and GSM6 = w." in note.cause


def test_one_rescaled_sample_is_enough(bench):
    eleven = noise("abcdefghijk", genes=2000)
    (note,), _ = sharing(bench, eleven.iloc[:, :6], eleven.iloc[:, 5:].add_suffix("2") * 1.1)
    assert "share 1 sample: f = f2." in note.cause


def with_strong_signal():
    signal = np.random.default_rng(9).normal(0, 3, (2000, 1)) * np.tile(np.repeat([1, 0], 3), 2)
    twelve = noise("abcdefuvwxyz", genes=2000) + signal
    return twelve.iloc[:, :6], twelve.iloc[:, 6:]


def test_strong_common_signal_is_not_taken_for_shared_samples(bench):
    assert sharing(bench, *with_strong_signal()) == ([], ())


def test_a_study_beside_its_own_table_is_refused(bench):
    def errors(frame, source):
        case, control = source.iloc[:, :3], source.iloc[:, 3:]
        p = ttest_ind(case, control, axis=1).pvalue
        table = pd.DataFrame({"logFC": case.mean(axis=1) - control.mean(axis=1), "pvalue": p}).reset_index()
        rows = {"data": frame, "samples": SIX}, {"data": table, "positive": "tumour"}
        return told(bench.load(*rows), "error")

    one, other = with_strong_signal()
    assert "too like those of A" in errors(one, one) and not errors(one, other)


@pytest.mark.parametrize("table", ["GSE136630", "GSE89393"])
def test_real_counts_are_matched_to_their_own_deseq2_table_only(bench, shared, table):
    folder = shared / "data" / "crc_rnaseq"
    rows = [
        {"study": name, "data": folder / f"{name}.expr.tsv.gz", "samples": folder / f"{name}.samples.tsv"}
        for name in ("GSE136630", "GSE89393")
    ] + [{"data": folder / "deseq2" / f"{table}.csv", "positive": "tumor"}]
    errors = told(bench.load(*(row | {"case": "tumor"} for row in rows)), "error")
    assert errors.count("too like") == 1 and f"those of {table} " in errors
