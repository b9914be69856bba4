"""Leave-one-study-out balanced accuracy: `natural` as the studies are, `mixes` at 80:20 against 20:80.

`alignment` is how far the classes lie apart in the latter.
`one_group` counts the unlabelled studies that a merge stops at.
"""

import itertools
import sys
from dataclasses import replace

import numpy as np
from harness import SHARED, print_table
from merging_inputs import as_studies, real_studies, two_platforms

from samesign.evaluation.classifiers import balanced_accuracy, predict_groups
from samesign.evaluation.contenders import Plan, by_test
from samesign.evaluation.contenders import matrices as merged_by
from samesign.evaluation.validation import hold_out
from samesign.jobs.merge_input import read_for_merging
from samesign.merging.markers import find_markers, seems_one_group
from samesign.merging.merged import Settings
from samesign.merging.prepare import sample_codes
from samesign.merging.standardize import standard_rows
from samesign.options.merge import MergeOptions
from samesign.runtime.parallel import using_threads

METHODS = ("bpm", "combat", "xpn", "standardize")
SEEDS = 3


def accuracy(studies, place, methods, **settings):
    held = hold_out((studies, Plan(methods, Settings(**settings))), place)
    return [each.accuracy["balanced_accuracy"].mean() for each in held]


def natural():
    rows = []
    for name, contrast in itertools.product(("leukemia", "breast", "lung_parmigiani"), (True, False)):
        studies = real_studies(name, contrast=contrast)
        runs = np.mean(
            [[accuracy(studies, at, METHODS, seed=s) for at in range(3)] for s in range(SEEDS)], axis=1
        )
        cells = [
            f"{each.mean():.3f}" + f" ± {each.std(ddof=1):.3f}" * bool(np.ptp(each) > 0) for each in runs.T
        ]
        rows.append([name + ("" if contrast else ", all samples"), *cells])
    print_table(["Collection", *METHODS], rows)


def _components(values, count):
    return np.linalg.svd(values, full_matrices=False)[0][:, :count]


def quantile_middle(matrices):
    """Each gene centred halfway between its 10th and 90th percentiles."""
    return [
        x - np.quantile(x, [0.1, 0.9], axis=1).mean(axis=0)[:, None] for x in map(standard_rows, matrices)
    ]


def sphere_centre(matrices):
    """The centre of the sphere that best fits the samples in five components, whatever their mix."""
    centred = []
    for x in map(standard_rows, matrices):
        axes = _components(x, 5)
        scores = x.T @ axes
        gram = scores.T @ scores
        centre = (
            np.linalg.solve(gram + 0.05 * np.trace(gram) * np.eye(5), scores.T @ (scores**2).sum(axis=1)) / 2
        )
        centred.append(x - (axes @ centre)[:, None])
    return centred


def raw_levels(matrices):
    """The last study keeps the part of its raw means that lies along the others' first three components."""
    *others, new = matrices
    scaled = [standard_rows(x) for x in matrices]
    axes, spread = _components(np.hstack(scaled[:-1]), 3), new.std(axis=1)
    design = np.column_stack([axes * spread[:, None], spread**0, spread, *(x.mean(axis=1) for x in others)])
    shift = axes @ np.linalg.lstsq(design, new.mean(axis=1))[0][:3]
    return [*scaled[:-1], scaled[-1] + shift[:, None]]


CURES = {"quantile middle": quantile_middle, "sphere centre": sphere_centre, "raw levels": raw_levels}


def with_mix(study, classes, share, rng):
    first, second = (np.flatnonzero(study.group == g) for g in classes)
    size = min(100, int(min(first.size, second.size) / 0.8))
    count = round(size * share)
    part = study.take(np.r_[rng.permutation(first)[:count], rng.permutation(second)[: size - count]])
    return replace(part, groups=("a", "b"), group=(part.group == classes[1]).astype(np.int64))


def subsamples(studies, share):
    """Two training studies have `share` of a class, and the one left out has the rest. Every way round."""
    rng = np.random.default_rng(1)
    for place, classes in itertools.product(
        range(3), itertools.permutations(range(len(studies[0].groups)), 2)
    ):
        mixed = [with_mix(study, classes, share, rng) for study in (*studies[:place], *studies[place + 1 :])]
        yield [*mixed, with_mix(studies[place], classes, 1 - share, rng)]


def mixed_accuracy(studies, share):
    scores = []
    for mixed in subsamples(studies, share):
        cured = [cure([study.values for study in mixed]) for cure in CURES.values()]
        cured.append(
            [x - x[:, s.group == 0].mean(axis=1)[:, None] for s in mixed for x in [standard_rows(s.values)]]
        )
        scores.append([*accuracy(mixed, 2, METHODS, sweeps=20), *(as_it_is(mixed, each) for each in cured)])
    return np.mean(scores, axis=0)


def as_it_is(studies, matrices):
    study, group = sample_codes(studies[:-1])
    train = np.hstack(matrices[:-1])
    genes = by_test(train, study, group).order[:50]
    guesses = predict_groups(train[genes].T, group, matrices[-1][genes].T, balanced=True)
    return balanced_accuracy(guesses, studies[-1].group).mean()


def to_subsample():
    return {
        "leukemia": real_studies("leukemia", contrast=False),
        "breast": real_studies("breast"),
        "lung": real_studies("lung_parmigiani"),
        "TCGA kidney, liver": real_studies("tcga_paired", only=("KIRC", "KIRP", "LIHC")),
        "simulated": as_studies(*two_platforms(0, 1.0, 2000, 200, [(80, 80)] * 3)),
    }


def mixes():
    collections = to_subsample()
    columns = [
        [
            f"{a:.2f} → {b:.2f}"
            for a, b in zip(mixed_accuracy(studies, 0.5), mixed_accuracy(studies, 0.8), strict=True)
        ]
        for studies in collections.values()
    ]
    print_table(["Method", *collections], zip([*METHODS, *CURES, "controls"], *columns, strict=True))


def misalignment(studies, method):
    """The RMS over genes of how far the last study's classes lie from the other two's, once mapped on."""
    plan = Plan((method,), Settings(sweeps=20))
    matrix, (study, group) = dict(merged_by(studies[:2], plan, studies[2:]))[method], sample_codes(studies)
    means = np.array(
        [[matrix[:, (study == s) & (group == g)].mean(axis=1) for g in (0, 1)] for s in range(3)]
    )
    return np.sqrt(np.mean(np.square([-0.5, -0.5, 1] @ means.mean(axis=1))))


def alignment():
    collections, rows = to_subsample(), []
    for method in ("bpm", "standardize"):
        errors = [
            [np.mean([misalignment(each, method) for each in subsamples(studies, p)]) for p in (0.5, 0.8)]
            for studies in collections.values()
        ]
        rows.append([method, *(f"{a:.2f} → {b:.2f}" for a, b in errors)])
    print_table(["Method", *collections], rows)


def one_group():
    """Each study in turn without its labels: whole, and then with one of its groups only."""
    rows = []
    for name in ("leukemia", "breast", "tcga_paired", "crc_rnaseq", "lung_parmigiani", "lung_gsea"):
        studies = read_for_merging(MergeOptions(SHARED / "data" / name / "studies.tsv"))[0].studies
        whole, single = [], []
        for study in studies:
            markers = find_markers([other for other in studies if other is not study])
            whole.append(seems_one_group(study, markers))
            single += [seems_one_group(study.take(np.flatnonzero(study.group == g)), markers) for g in (0, 1)]
        rows.append([name, *(f"{sum(each)} of {len(each)}" for each in (single, whole))])
    print_table(["Collection", "One group: stopped", "Whole: stopped"], rows)


if __name__ == "__main__":
    with using_threads(1):
        parts = {part.__name__: part for part in (natural, mixes, alignment, one_group)}
        for name in sys.argv[1:] or parts:
            parts[name]()
