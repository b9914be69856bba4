"""`samesign lrt`: whether studies agree across the genome, and which reduced model fits them."""

from collections.abc import Sequence

import pandas as pd

from samesign.concordance.evidence import Evidence
from samesign.concordance.selection import correlations, require_several, scored_genes
from samesign.diagnostics.lrt import Hypothesis, RatioTest, hypotheses, ratio_test
from samesign.figures.lrt import null_distributions
from samesign.jobs.describe import contrast_lines, study_summary, testing_methods
from samesign.jobs.gather import gather
from samesign.jobs.job import job
from samesign.options.lrt import CONCORDANCE, DISCORDANCE, MOST_STUDIES_AT_ONCE, LrtOptions
from samesign.runs.result import Result
from samesign.runtime.notes import InputError, Note, counted, listed

LEVEL = 0.05
MOST_STUDIES = 20  # 190 pairs
MOST_LINES = 20

# A pair's verdict: what it says of the pair, and what to do about it.
VERDICTS = {
    "concordant": ("agree throughout", ""),
    "partly concordant": (
        "share signal but differ in some genes",
        "Run `samesign concord` with its default model, which allows for genes that differ.",
    ),
    "opposed": ("move in opposite directions", "Check `case` and `control` in the opposed studies."),
    "unrelated": (
        "show no sign of shared signal",
        "Run `samesign concord` to see which study has no signal, and leave it out with --without.",
    ),
}
INDEPENDENT_GENES = Note(
    "The tests take genes as independent. Co-expressed genes are not, so on real data the p-values are too "
    "small, and each is for one test alone.",
    "Weigh the size of each statistic as well.",
    level="info",
)


@job(LrtOptions)
def lrt(options: LrtOptions) -> Result:
    evidence = gather(options)
    _require_testable(evidence)
    z, notes = scored_genes(evidence.z, options.min_measured)
    planned = hypotheses(options.null, z.shape[1])
    notes += _left_out(options.null, planned, z.shape[1])
    values = z.to_numpy()
    tests = [
        ratio_test(
            values,
            each,
            replicates=options.replicates,
            seed=options.seed,
            stage=f"Test {n} of {len(planned)}",
        )
        for n, each in enumerate(planned, 1)
    ]
    table, pairs = _test_table(tests, z.columns), _pair_table(tests, z)
    simulated = {
        f"{test.hypothesis.null}: {subject}": test.simulated
        for test, subject in zip(tests, table["studies"], strict=True)
    }
    tables = {
        "lrt": table,
        **({"pairs": pairs} if len(pairs) else {}),
        "lrt_replicates": pd.DataFrame(simulated, pd.RangeIndex(1, options.replicates + 1, name="replicate")),
        "study_summary": study_summary(evidence),
    }
    method = (
        "Simpler mixtures were tested against the general one (Lai et al. 2017) by their likelihood ratio, "
        f"with p-values from {options.replicates:,} parametric bootstrap replicates."
    )
    return Result(
        options=options,
        answer=_answer(table, pairs),
        details=(*contrast_lines(evidence.origins), *_test_lines(table), *_advice(pairs)),
        tables=tables,
        figures=(null_distributions(tests, list(table["studies"])),),
        notes=(*evidence.notes, *notes, INDEPENDENT_GENES),
        methods=(*testing_methods(evidence.origins), method),
        origins=evidence.origins,
        inputs=evidence.files,
    )


def _require_testable(evidence: Evidence) -> None:
    names = evidence.z.columns
    require_several(len(names))
    for shared in evidence.shared_controls:
        cause = (
            f"{listed(names[list(shared.studies)])} share their control samples, and these tests need "
            "independent studies."
        )
        remedy = "Keep one of them, and leave out the others with --without."
        raise InputError(Note(cause, remedy, field="without"))
    if len(names) > MOST_STUDIES:
        cause = f"Testing every pair of {len(names)} studies would take hours; the limit is {MOST_STUDIES}."
        remedy = "Leave some out with --without. `samesign concord` judges each of many studies quickly."
        raise InputError(Note(cause, remedy, field="without"))


def _left_out(nulls: Sequence[str], planned: Sequence[Hypothesis], studies: int) -> list[Note]:
    """A warning about the models that cannot be tested; an error if that is all of them."""
    skipped = [null for null in nulls if all(each.null != null for each in planned)]
    if not skipped:
        return []
    cause = (
        f"With {studies} studies the general model has {3**studies:,} shares, too many to refit for every "
        f"replicate, so {listed(skipped)} cannot be tested against it."
    )
    remedy = (
        f"Keep at most {MOST_STUDIES_AT_ONCE} studies with --without, or compare the models' BIC with "
        "`samesign concord --model exchangeable,multiset,autoregressive`."
    )
    if not planned:
        raise InputError(Note(cause, remedy, field="null"))
    return [Note(cause, remedy, "warning", field="null")]


def _test_table(tests: Sequence[RatioTest], names: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "null": test.hypothesis.null,
            "studies": listed(names[list(test.hypothesis.studies)]),
            "genes": test.genes,
            "null_log_likelihood": test.null_log_likelihood,
            "statistic": test.statistic,
            "critical_value": test.critical_value(LEVEL),
            "p": test.p,
            "rejected": test.p <= LEVEL,
        }
        for test in tests
    )


def _pair_table(tests: Sequence[RatioTest], z: pd.DataFrame) -> pd.DataFrame:
    """A verdict on each pair that had both its tests."""
    p, r = {test.hypothesis: test.p for test in tests}, correlations(z.to_numpy())
    rows = []
    for null, pair in p:
        if null == CONCORDANCE and (apart := Hypothesis(DISCORDANCE, pair)) in p:
            together = p[Hypothesis(null, pair)]
            if p[apart] > LEVEL:
                verdict = "unrelated"
            elif r[pair] < 0:
                verdict = "opposed"
            else:
                verdict = "concordant" if together > LEVEL else "partly concordant"
            rows.append((*z.columns[list(pair)], verdict, together, p[apart], r[pair]))
    columns = ["study", "other", "verdict", "p_concordance", "p_discordance", "correlation"]
    return pd.DataFrame(rows, columns=columns)


def _test_lines(table: pd.DataFrame) -> list[str]:
    if len(table) > MOST_LINES:
        return [f"All {len(table)} tests are in lrt.tsv."]
    return [
        f"{row.studies}: {row.null.replace('-', ' ')} is {'not ' * (not row.rejected)}rejected "
        f"(statistic {row.statistic:,.1f}, p = {row.p:.2g})"
        for row in table.itertuples()
    ]


def _advice(pairs: pd.DataFrame) -> list[str]:
    lines = []
    for verdict, (words, remedy) in VERDICTS.items():
        chosen = pairs[pairs["verdict"] == verdict]
        if remedy and len(chosen):
            names = listed(f"{row.study} with {row.other}" for row in chosen.itertuples())
            lines.append(f"Pairs that {words}: {names}. {remedy}")
    return lines


def _answer(table: pd.DataFrame, pairs: pd.DataFrame) -> str:
    sentences = []
    complete = table["null"].isin([CONCORDANCE, DISCORDANCE])
    if len(pairs):
        found = pairs["verdict"].value_counts()
        parts = [f"{found[v]} {'is' if found[v] == 1 else 'are'} {v}" for v in VERDICTS if v in found]
        sentences.append(f"Of {counted(len(pairs), 'pair')} of studies, {listed(parts)}.")
    elif complete.any():
        null, rejected = table["null"].iloc[0].replace("-", " "), table["rejected"][complete]
        sentences.append(
            f"{null.capitalize()} is rejected in {rejected.sum()} of {counted(len(rejected), 'pair')}."
        )
    structures = table[~complete]
    if kept := list(structures["null"][~structures["rejected"]]):
        sentences.append(f"The data do not reject the {listed(kept)} structure{'s' * (len(kept) > 1)}.")
    elif len(structures):
        sentences.append("Every reduced structure tested is rejected, so do not rely on its FDR.")
    return " ".join([*sentences, "Next, find the genes with `samesign concord`."])
