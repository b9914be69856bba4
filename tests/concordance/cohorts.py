"""Small studies drawn from real cohorts, with real co-expression and a truth to judge calls by.

Each design returns the studies as (case, control) arrays, and the truth as genes x studies.

- `resampled` takes each cohort as a population, with its group means and its covariance between genes.
- `planted` splits the real samples of one group at random, and adds sparse effects.
- `split` takes a few real samples, and its truth is the z-scores of all the others.
"""

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

import samesign

LEAST_CHANGE = 0.1  # in SDs: a call is true if the gene changes so in every study
CONFIRMING_Z = 1.645
OWN_NOISE = 0.25  # a cohort's covariance has low rank, which would flatter any model of co-expression


def load(folder):
    """Each cohort of at least 40 samples, as (case, control) tables on a log scale."""
    cohorts = []
    for row in pd.read_csv(folder / "studies.tsv", sep="\t", dtype=str).itertuples():
        x = pd.read_csv(folder / row.data, sep="\t", index_col=0).dropna()
        x = x[~x.index.duplicated()]
        x = np.log2(x + 1) if x.max(axis=None) > 100 else x
        group = pd.read_csv(folder / row.samples, sep="\t", index_col=0).loc[x.columns, "group"]
        if len(group) >= 40:
            cohorts.append((x.loc[:, group == row.case], x.loc[:, group == row.control]))
    return cohorts


def _choose(cohorts, studies, rng):
    chosen = [cohorts[k] for k in rng.choice(len(cohorts), studies, replace=False)]
    genes = pd.concat([case.iloc[:, 0] for case, _ in chosen], axis=1, join="inner").index
    return [(case.loc[genes].to_numpy(), control.loc[genes].to_numpy()) for case, control in chosen]


def resampled(cohorts, studies, n, seed):
    rng = np.random.default_rng(seed)

    def draw(x):
        mean = x.mean(1, keepdims=True)
        together = (x - mean) @ rng.normal(size=(x.shape[1], n)) / np.sqrt(x.shape[1] - 1)
        alone = x.std(1, ddof=1, keepdims=True) * rng.normal(size=(len(x), n))
        return mean + np.sqrt(1 - OWN_NOISE) * together + np.sqrt(OWN_NOISE) * alone

    chosen = _choose(cohorts, studies, rng)
    truth = [
        (a.mean(1) - b.mean(1)) / np.sqrt((a.var(1, ddof=1) + b.var(1, ddof=1)) / 2 + 1e-12)
        for a, b in chosen
    ]
    return [(draw(a), draw(b)) for a, b in chosen], np.column_stack(truth)


def planted(cohorts, studies, n, seed):
    """A fifth of the genes change, and 40% of those are silent in some study."""
    rng = np.random.default_rng(seed)
    chosen = [case for case, _ in _choose(cohorts, studies, rng)]
    genes = len(chosen[0])
    strength = (rng.random(genes) < 0.2) * rng.choice([-1, 1], genes) * rng.lognormal(1.03, 0.35, genes)
    truth = strength[:, None] * rng.gamma(16, 1 / 16, (genes, studies)) * np.sqrt(2 / n)
    silent = (rng.random(truth.shape) < 0.2) | (np.arange(studies) == rng.integers(studies, size=(genes, 1)))
    truth[silent & (rng.random((genes, 1)) < 0.4)] = 0
    drawn = []
    for x, effect in zip(chosen, truth.T, strict=True):
        pick = rng.permutation(x.shape[1])
        drawn.append((x[:, pick[:n]] + (effect * x.std(1))[:, None], x[:, pick[n : 2 * n]]))
    return drawn, truth


def split(cohorts, studies, n, seed):
    """Paired cohorts are tested as unpaired."""
    rng = np.random.default_rng(seed)
    chosen = [[rng.permutation(x, axis=1) for x in study] for study in _choose(cohorts, studies, rng)]
    return [(a[:, :n], b[:, :n]) for a, b in chosen], z_scores([(a[:, n:], b[:, n:]) for a, b in chosen])


DESIGNS = {design.__name__: design for design in (resampled, planted, split)}


def z_scores(drawn):
    """Of the moderated t, by code that the product does not share."""
    columns = []
    for case, control in drawn:
        df = case.shape[1] + control.shape[1] - 2
        variance = sum(x.var(1) * x.shape[1] for x in (case, control)) / df
        logs = (
            np.log(np.maximum(variance, 1e-5 * np.median(variance)))
            - special.digamma(df / 2)
            + np.log(df / 2)
        )
        excess = max(logs.var(ddof=1) - special.polygamma(1, df / 2), 1e-6)
        half = optimize.brentq(lambda y, excess=excess: special.polygamma(1, y) - excess, 1e-3, 1e8)
        prior = np.exp(logs.mean() + special.digamma(half) - np.log(half))
        variance = (2 * half * prior + df * variance) / (2 * half + df)
        t = (case.mean(1) - control.mean(1)) / np.sqrt(variance * (1 / case.shape[1] + 1 / control.shape[1]))
        columns.append(-np.sign(t) * special.ndtri_exp(stats.t.logsf(abs(t), df + 2 * half)))
    return np.column_stack(columns)


def gene_names(count):
    return pd.Index([f"G{number}" for number in range(count)], name="gene")


def as_sheet(drawn):
    rows = []
    for k, (case, control) in enumerate(drawn):
        groups = ["case"] * case.shape[1] + ["control"] * control.shape[1]
        samples = pd.DataFrame({"sample": [f"s{k}_{i}" for i in range(len(groups))], "group": groups})
        data = pd.DataFrame(np.hstack([case, control]), gene_names(len(case)), samples["sample"].tolist())
        rows.append({"study": f"s{k}", "data": data, "samples": samples})
    return pd.DataFrame(rows).assign(case="case", control="control", scale="as-is")


def coded_calls(result, genes):
    """+1, -1 or 0 for each gene."""
    return result.genes["call"].map({"up": 1, "down": -1}).reindex(gene_names(genes)).fillna(0).to_numpy(int)


def calls_from_samples(drawn):
    return coded_calls(samesign.concord(as_sheet(drawn)), len(drawn[0][0]))


def judged(design, calls, truth):
    """The true calls and the false share; for `split`, those that the other samples confirm and refute."""
    least = (calls[:, None] * truth)[calls != 0].min(axis=1)
    low, high = (0, CONFIRMING_Z) if design == "split" else (LEAST_CHANGE, LEAST_CHANGE)
    return np.sum(least > high), np.sum(least <= low) / max(len(least), 1)
