"""The first step of every analysis: a study sheet or z-score tables to checked evidence."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samesign.concordance.evidence import MEASURES, Evidence
from samesign.concordance.selection import twin_notes
from samesign.differential.rotations import own_signal
from samesign.differential.score import score_study
from samesign.differential.scores import StudyScores
from samesign.jobs.independence import shared_noise_notes, with_copies_marked
from samesign.options.base import SheetOptions, TestedOptions, ZOptions
from samesign.runs.companion import Stored, companion_of, read_companion
from samesign.runtime.notes import InputError, Note, by_severity, listed, raise_errors
from samesign.runtime.parallel import map_items
from samesign.studies.identifiers import are_row_numbers
from samesign.studies.load import load_collection
from samesign.studies.origin import Origin
from samesign.studies.sharing import find_sharing
from samesign.studies.study import Collection, ReportedStudy, Study
from samesign.studies.zscores import read_zscores

_kept: ContextVar[dict[Any, Evidence]] = ContextVar("kept")


@contextmanager
def reusing(kept: dict[Any, Evidence]) -> Iterator[None]:
    """Keep the sheet's scored studies for the next job. The caller empties `kept` when they change."""
    token = _kept.set(kept)
    try:
        yield
    finally:
        _kept.reset(token)


def gather(options: TestedOptions, *, residuals: bool = False) -> Evidence:
    """The evidence of every study. `residuals` adds what samples say of noise. Any error stops the job."""
    evidence = gather_with_errors(options, residuals=residuals)
    raise_errors(evidence.notes)
    return evidence


def gather_with_errors(options: TestedOptions, *, residuals: bool) -> Evidence:
    """The evidence of the studies that can be used, with a note on every problem. There is at least one."""
    evidence = (
        _from_tables(options)
        if isinstance(options, ZOptions) and options.z
        else _from_sheet(options, residuals)
    )
    if not evidence.studies:
        raise_errors(evidence.notes)
        raise InputError(Note("Every study is left out.", "Drop a --without.", field="without"))
    notes, shared_controls = find_sharing(evidence.origins)
    evidence = replace(evidence, shared_controls=shared_controls)
    if not any(note.level == "error" for note in notes):
        notes += twin_notes(evidence.z, shared_controls) or _suspicions(evidence, options)
    # Not by `replace`, which would drop the z-scores that were just lined up.
    object.__setattr__(evidence, "notes", by_severity([*evidence.notes, *notes]))
    return evidence


def _suspicions(evidence: Evidence, options: TestedOptions) -> list[Note]:
    """Z-scores alone cannot prove that samples are shared, so the user may overrule them."""
    notes = shared_noise_notes(evidence)
    if getattr(options, "keep_all", False):
        return [replace(note, level="warning", remedy="If they do, the FDR does not hold.") for note in notes]
    return notes


def read_sheet(options: SheetOptions, *, contrast: bool = True) -> Collection:
    """The sheet's studies, less those that --without names."""
    collection = load_collection(options.sheet, contrast=contrast)
    names = [study.name for study in collection.studies] + [note.study for note in collection.notes]
    _require_known(options.without, names)
    return replace(
        collection,
        studies=tuple(study for study in collection.studies if study.name not in options.without),
        notes=tuple(note for note in collection.notes if note.study not in options.without),
    )


def _from_sheet(options: TestedOptions, residuals: bool) -> Evidence:
    kept, way = _kept.get({}), (options.test, options.without, residuals)
    if way not in kept or any(note.level == "error" for note in kept[way].notes):
        kept.clear()
        kept[way] = _read_and_test(options, residuals)
    return kept[way]


def _read_and_test(options: TestedOptions, residuals: bool) -> Evidence:
    collection = read_sheet(options)
    outcomes = map_items(
        _test, (options.test, residuals), collection.studies, stage="Testing each study", portable=True
    )
    tested = tuple(each for each in outcomes if isinstance(each, StudyScores))
    notes = (*collection.notes, *(note for each in outcomes for note in each.notes))
    return Evidence(tested, collection=collection, notes=notes, files=collection.files)


def _test(shared: tuple[str, bool], study: Study | ReportedStudy) -> StudyScores | InputError:
    test, residuals = shared
    try:
        scores = score_study(study, test, residuals=residuals)
    except InputError as error:
        return error
    return replace(scores, own_signal=own_signal(scores.residuals)) if scores.residuals else scores


def _from_tables(options: ZOptions) -> Evidence:
    studies, notes, files = [], [], []
    for source in options.z:
        table, found = read_zscores(source, options.without)
        notes += found
        if len(options.z) > 1 and are_row_numbers(table.index.tolist()):
            cause = "Its rows are numbered, not named, so its genes cannot be matched to another table's."
            file = str(source) if isinstance(source, Path) else ""
            raise InputError(Note(cause, "Add a first column of gene ids.", field="z", file=file))
        known = {}
        if isinstance(source, Path):
            files.append(source)
            if (companion := companion_of(source)).is_file():
                files.append(companion)
                known = read_companion(companion)
        studies += [_column(table[name].dropna(), known) for name in table]
    names = [each.scores.origin.study for each in studies]
    _require_known(options.without, names)
    kept = [name for name in names if name not in options.without]
    if repeated := [name for name, count in Counter(kept).items() if count > 1]:
        cause = f"More than one column of z-scores is named {listed(map(repr, repeated))}."
        raise InputError(Note(cause, "Give each study once, under its own name.", field="z"))
    studies = [each for each in studies if each.scores.origin.study in kept]
    notes += [note for each in studies for note in each.scores.notes]
    if len(options.z) > 1:  # the studies of one table were compared by the run that wrote it
        studies = with_copies_marked(studies)
    if options.test != TestedOptions.test:
        notes.append(
            Note("--test was not used.", "It goes with a study sheet, not --z.", "warning", field="test")
        )
    return Evidence(tuple(each.scores for each in studies), notes=tuple(notes), files=tuple(files))


def _column(z: pd.Series, known: Mapping[str, Stored]) -> Stored:
    """A column of z-scores, with all that is known of it if it holds a study's values, under any heading."""
    name = str(z.name)
    for stored in sorted(known.values(), key=lambda each: each.scores.origin.study != name):
        places = stored.scores.genes.get_indexer(z.index)
        if len(z) and (places >= 0).all() and np.allclose(stored.scores.z[places], z, rtol=1e-3, atol=1e-3):
            kept: Any = {measure: getattr(stored.scores, measure)[places] for measure in MEASURES}
            origin = replace(stored.scores.origin, study=name)
            return stored._replace(scores=replace(stored.scores, origin=origin, genes=z.index, **kept))
    origin, notes, orders = Origin(name, ("control", "case"), test="z-scores as given"), [], None
    if name in known:
        cause = (
            "Its z-scores were changed after samesign wrote them, so its effects and direction are not known."
        )
        notes.append(Note(cause, "Start from the study sheet to have them.", "warning", name))
        origin, orders = replace(origin, samples=known[name].scores.origin.samples), known[name].orders
    measures: Any = dict.fromkeys(MEASURES, np.full(len(z), np.nan)) | {"z": z.to_numpy()}
    return Stored(StudyScores(origin, z.index, notes=tuple(notes), **measures), orders)


def _require_known(without: Sequence[str], names: Sequence[str]) -> None:
    if unknown := [name for name in without if name not in names]:
        remedy = f"The studies are {listed(filter(None, dict.fromkeys(names)), most=20)}."
        raise InputError(
            Note(f"There is no study {listed(map(repr, unknown))} to leave out.", remedy, field="without")
        )
