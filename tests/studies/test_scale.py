import numpy as np
import pytest

from samesign.formats.recognise import read_data
from samesign.studies.scale import guess_scale
from studies.making import SIX, effect, noise, told

LOGS = noise(genes=3000).to_numpy()
RNG = np.random.default_rng(1)
RATIOS = LOGS - LOGS.mean(axis=1, keepdims=True)
EXPECTED = 2 ** (2 * LOGS - 10) * np.linspace(1, 2, 6)
COUNTS = RNG.poisson(EXPECTED).astype(float)


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        (LOGS, "log"),
        (RATIOS, "as-is"),
        (RATIOS * 3, "log"),
        (LOGS + 22, "log"),
        (np.log2(COUNTS + 1), "log"),
        (2**LOGS, "linear"),
        (2**LOGS - 100, "linear"),
        (COUNTS / COUNTS.sum(axis=0) * 1e6, "linear"),
        (COUNTS, "counts"),
        (COUNTS * RNG.choice([1, 0.93], COUNTS.shape), "counts"),
        (LOGS / LOGS.max(), "as-is"),
        (RATIOS / RATIOS.std(axis=1, keepdims=True), "as-is"),
        (2 ** (2 * RATIOS), ""),
        (RATIOS * 500, ""),
        (RNG.poisson(0.7, (500, 6)).astype(float), ""),
    ],
)
def test_scales_are_told_apart(values, scale):
    assert guess_scale(values) == scale


@pytest.mark.parametrize("digits", [0, 3])
def test_linear_values_are_logged(bench, digits):
    frame = (2 ** (noise() + 2)).round(digits)
    frame.loc["G1"] = [512, 1024, 2048, 128, 256, 512]
    study = bench.study(frame, SIX)
    assert effect(study, "G1") == 2 and study.provenance.transform == "log2(x)"
    assert frame.loc["G1", "a"] == 512
    assert effect(bench.study(frame, SIX, scale="as-is"), "G1") == 896
    assert "they are not logs" in bench.error(frame, SIX, scale="log")


def test_zeros_and_negative_values_get_an_offset(bench):
    study = bench.study("gene a b c d e f; G1 0 1 3 -5 7 1023; G2 1 1 1 1 1 3", SIX)
    assert (
        study.values[0].tolist() == [0, 1, 2, 0, 3, 10]
        and study.provenance.transform == "log2(max(x, 0) + 1)"
    )


def test_scales_that_cannot_be_right(bench):
    assert "not counts" in bench.error(noise(), SIX, scale="counts")
    assert "Choose log" in bench.error(noise(), SIX, scale="sqrt")
    assert "unclear" in bench.error((noise() - 8) * 500, SIX)
    assert "different scales" in bench.error(noise().assign(f=lambda frame: 2**frame.f), SIX)
    assert "f has no values" in bench.error(noise().assign(f=np.nan), SIX)


def test_infinite_values_become_missing(bench):
    collection = bench.load({"data": "gene a b c d e f; G1 8 -Inf 10 4 5 6; G2 1 1 1 1 1 3", "samples": SIX})
    assert effect(collection.studies[0], "G1") == 4 and "infinite" in told(collection, "warning")


@pytest.mark.parametrize("log", [np.log2, np.log, np.log10])
def test_logged_counts_become_counts_again(bench, log):
    counts = noise(genes=3000) * 0 + COUNTS
    study = bench.study(log(counts + 1).round(7), SIX)
    assert study.scale == "counts" and np.allclose(study.values, COUNTS, rtol=1e-6)
    assert bench.study(log(counts + 1), SIX, scale="log").provenance.transform == "none"


@pytest.mark.parametrize(("log", "name"), [(np.log, "ln"), (np.log10, "log10")])
def test_other_bases_become_log2(bench, log, name):
    tpm = noise(genes=3000) * 0 + COUNTS / COUNTS.sum(axis=0) * 1e6
    assert np.allclose(bench.study(log(tpm + 1), SIX).values, np.log2(tpm + 1))
    assert np.allclose(bench.study(log(2 ** noise()), SIX, scale=name).values, noise())


def test_rounded_tpm_and_shares_of_one_are_linear():
    shares = COUNTS / COUNTS.sum(axis=0)
    assert guess_scale((shares * 1e6).round()) == guess_scale(shares) == "linear"


def test_groups_at_different_levels_stop_the_run_unless_the_scale_is_stated(bench):
    shifted = noise(genes=1000) + np.repeat([-1, 0], 3)
    assert "of its genes are higher in 'normal'" in bench.error(shifted, SIX)
    assert np.array_equal(bench.study(shifted, SIX, scale="log").values, shifted)


@pytest.mark.parametrize("spread", [0.2, 0.5, 0.9])
def test_rounded_fpkm_is_not_taken_for_counts(bench, spread):
    rng = np.random.default_rng(2)
    fpkm = noise(genes=5000) * 0 + 2 ** (rng.normal(1, 3, (5000, 1)) + rng.normal(0, spread, (5000, 6)))
    assert np.array_equal(bench.study(fpkm.round(), SIX).values, np.log2(fpkm.round() + 1))
    counts = rng.poisson(fpkm).astype(float)
    kept = counts[(counts > 0).sum(axis=1) >= 5]
    assert guess_scale(counts) == guess_scale(kept) == "counts" and guess_scale(counts + 1) != "linear"


@pytest.mark.parametrize("samples", [4, 10])
def test_real_fpkm_and_counts_are_told_apart_once_rounded(shared, samples):
    for path in (shared / "data/crc_rnaseq").glob("*.expr.tsv.gz"):
        values = read_data(path).values[:, :samples].round()
        assert guess_scale(values) == ("linear" if "fpkm" in path.name else "counts")
        assert guess_scale((values / values.sum(axis=0) * 6e5).round()) in ("linear", "")


@pytest.mark.parametrize("genes", [400, 3000])
@pytest.mark.parametrize(("log", "name"), [(np.log, "ln"), (np.log10, "log10")])
def test_logs_too_small_for_base_2_need_their_base(bench, log, name, genes):
    frame = log(2 ** noise(genes=genes))
    assert "write log10, ln or log" in bench.error(frame, SIX)
    assert np.allclose(bench.study(frame, SIX, scale=name).values, noise(genes=genes))


def test_narrow_log_ratios_are_not_pooled_as_log2(bench):
    assert bench.study((noise() - 8) * np.log10(2), SIX).scale == "as-is"


def test_scanpy_s_logs_become_log2(bench):
    shares = noise(genes=3000) * 0 + COUNTS / COUNTS.sum(axis=0) * 1e4
    assert np.allclose(bench.study(np.log1p(shares), SIX).values, np.log2(shares + 1))


@pytest.mark.parametrize("share", [0.005, 0.2])
@pytest.mark.parametrize("change", [lambda x: x, lambda x: x + 18, lambda x: 2**x])
def test_zero_for_a_missing_value_is_missing(bench, change, share):
    gaps = np.random.default_rng(0).random((400, 6)) < share
    with_zeros, with_gaps = (bench.study(change(noise()).mask(gaps, code), SIX) for code in (0, np.nan))
    assert np.array_equal(with_zeros.values, with_gaps.values, equal_nan=True)


def test_zeros_at_the_foot_of_the_scale_stay(bench):
    frame = noise(genes=3000) * 0 + np.log2(RNG.poisson(EXPECTED / 4) * RNG.uniform(0.5, 9, 6) + 1)
    assert np.array_equal(bench.study(frame, SIX, scale="log").values, frame)
