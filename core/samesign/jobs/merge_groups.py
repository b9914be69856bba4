"""The stops for studies whose groups a merge would erase, or pool with unlike ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from samesign.concordance.evidence import Evidence
from samesign.differential.score import score_study
from samesign.jobs.reversal import reversal_notes
from samesign.merging.group_tests import comparable
from samesign.merging.markers import has_groups, seems_one_group
from samesign.merging.merged import Learnt
from samesign.merging.prepare import sample_codes
from samesign.runtime.notes import Level, Note, raise_errors
from samesign.studies.study import Study

ERASED = "merging would take what sets that group apart for a platform effect."


def mirrored_notes(studies: Sequence[Study]) -> Iterator[Note]:
    """Errors for studies whose case is an earlier one's control, and the other way round."""
    cause = "Its groups are those of {} the other way round, so unlike samples would be pooled."
    remedy = "Swap `case` and `control` in one of them, or give its groups other names."
    for earlier, study in combinations(studies, 2):
        if [g.casefold() for g in study.groups] == [g.casefold() for g in reversed(earlier.groups)]:
            yield Note(cause.format(earlier.name), remedy, study=study.name, field="case")


def group_notes(
    studies: Sequence[Study], markers: Learnt, *, keep_all: bool, protected: bool = False
) -> list[Note]:
    """Stop if the prepared studies' groups would not survive a merge; otherwise return the remarks on them.

    `markers` are those of the merge that they are to join. Groups that are `protected` cannot be erased.
    """
    notes = _swapped(studies, keep_all)
    if "markers" not in markers:
        cause = (
            "The merge has no groups to compare, so its studies are taken to hold the same mix of samples."
        )
        notes.append(Note(cause, "Give the samples' groups to have that checked.", "info", field="group"))
    elif not protected:
        notes += _one_group(studies, markers, keep_all)
    raise_errors(notes)
    return notes


def _swapped(studies: Sequence[Study], keep_all: bool) -> list[Note]:
    """Where there are two groups, the studies in which they differ the other way round."""
    able = comparable(*sample_codes(studies))
    pair = sorted({g for cells in able.values() for g in cells})
    if len(able) < 2 or len(pair) != 2:
        return []
    tested = []
    for study in (studies[number] for number in able):
        group = np.select([study.group == g for g in pair], [0, 1], -1)
        groups = tuple(study.groups[g] for g in pair)
        tested.append(replace(study, groups=groups, group=group, pair=None, covariates=None))
    evidence = Evidence(tuple(map(score_study, tested)))
    return reversal_notes(evidence, tested, "moderated", keep_all=keep_all)


def _one_group(studies: Sequence[Study], markers: Learnt, keep_all: bool) -> Iterator[Note]:
    """The studies that bring one group to a merge of several, by their labels or by their values."""
    level: Level = "warning" if keep_all else "error"
    remedy = (
        "--keep-all merges it."
        if keep_all
        else "Leave it out with --without. To keep its group's mark, label its samples and merge all the "
        "studies with --method combat --protect-groups. To merge it as it is, add --keep-all."
    )
    for study in (study for study in studies if not has_groups([study])):
        if (study.group >= 0).all():
            yield Note(
                f"All its samples are in one group, and {ERASED}", remedy, level, study.name, "without"
            )
        elif seems_one_group(study, markers):
            cause = (
                "The genes that tell the groups apart in the other studies hardly move together in it. "
                f"So its samples seem to be of one group, and {ERASED}"
            )
            yield Note(cause, remedy, level, study.name, "without")
        else:
            cause = "It has samples with no group, and is taken to be a mix of groups, as the others are."
            advice = "If they are all of one group, leave it out with --without."
            yield Note(cause, advice, "info", study.name, "group")
