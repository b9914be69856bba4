"""The first step of `merge` and `evaluate`: a study sheet to studies that are ready to merge."""

from dataclasses import replace

import pandas as pd

from samesign.jobs.gather import read_sheet
from samesign.jobs.merge_groups import mirrored_notes
from samesign.merging.merged import Settings
from samesign.merging.prepare import Prepared, prepare, stranger_notes
from samesign.options.merge import BiclusteringOptions
from samesign.runtime.notes import InputError, Note, counted, listed, raise_errors
from samesign.studies.origin import origin_of
from samesign.studies.sharing import find_sharing
from samesign.studies.study import Collection, Study


def sampler_settings(options: BiclusteringOptions) -> Settings:
    return Settings(
        bootstraps=options.bootstraps,
        sweeps=options.sweeps,
        max_clusters=options.max_clusters,
        seed=options.seed,
    )


def read_for_merging(
    options: BiclusteringOptions, *, needs_controls: bool = False, within: pd.Index | None = None
) -> tuple[Prepared, Collection]:
    """The prepared studies with every note so far, and their collection less its values."""
    collection = read_sheet(options, contrast=False)
    studies = [study for study in collection.studies if isinstance(study, Study)]
    unnamed = [study.name for study in studies if not study.groups_named]
    notes = [*collection.notes, *_sharing_errors(studies)]
    if needs_controls:
        remedy = "Name its `control` and `case` in the study sheet, or leave out --centre."
        notes += [
            Note("It has no controls to centre on.", remedy, study=name, field="control") for name in unnamed
        ]
    raise_errors(notes)
    if len(studies) < (2 if within is None else 1):
        cause = (
            "There is nothing to merge: the sheet has "
            f"{counted(len(studies), 'study', 'studies')} with samples."
        )
        remedy = "Give two or more expression matrices, or put one on an earlier merge's scale with --onto."
        raise InputError(Note(cause, remedy, field="sheet"), *notes)
    by_role = not unnamed and len({len(study.groups) for study in studies}) == 1
    raise_errors(mirrored_notes(studies) if by_role else [])
    prepared = prepare(studies, by_role=by_role, within=within)
    notes += stranger_notes(prepared.studies, "warning")
    return replace(prepared, notes=(*notes, *prepared.notes)), replace(collection, studies=())


def _sharing_errors(studies: list[Study]) -> list[Note]:
    notes, shared_controls = find_sharing([origin_of(study) for study in studies])
    remedy = "A merged matrix holds each sample once. Give them as one study, without `case` and `control`."
    errors = [replace(note, remedy="Keep them in one study only.") for note in notes if note.level == "error"]
    for shared in shared_controls:
        names = [studies[place].name for place in shared.studies]
        errors.append(
            Note(f"{listed(names)} share control samples.", remedy, study=names[-1], field="control")
        )
    return errors
