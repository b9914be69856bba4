"""The file beside `zscores.tsv` that holds what its columns cannot: where they came from.

For each study it has the contrast, the effects, the z-scores under shuffled labels, and the samples'
fingerprints; from `samesign zscores`, also their values in some genes. So `--z` notices shared samples, and
gives the same results as the study sheet would.
"""

import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
import pandas as pd

from samesign.concordance.evidence import MEASURES, Evidence
from samesign.differential.scores import StudyScores
from samesign.runs.record import FORMAT_VERSION, plain, require_readable
from samesign.runtime.notes import InputError, Note
from samesign.studies.identifiers import shuffled_rank
from samesign.studies.origin import Origin, Sample
from samesign.studies.study import Provenance, Study

ENDING = ".origin.npz"
EXCERPT_GENES = 3_000  # drawn by their names alone, so that any two studies draw many of the same


class Stored(NamedTuple):
    scores: StudyScores
    relabelled: np.ndarray | None = None
    excerpt: Study | None = None  # every sample's values in some genes, to know a renormalised copy by


def companion_of(table: Path) -> Path:
    return table.with_name(table.name.removesuffix(".gz")).with_suffix(ENDING)


def write_companion(evidence: Evidence, path: Path, *, excerpts: bool = False) -> None:
    """As numpy's `savez` would, but holding one study's arrays at a time."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in _arrays(evidence, excerpts):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array)


def _arrays(evidence: Evidence, excerpts: bool) -> Iterator[tuple[str, np.ndarray]]:
    with_samples = {each.name: each for each in evidence.with_samples} if excerpts else {}
    described = []
    for place, study in enumerate(evidence.studies):
        tested = ~np.isnan(study.z)
        genes, relabelled = study.genes[tested], evidence.relabelled.get(study.origin.study)
        about = {"origin": study.origin, "genes": genes.tolist(), "relabelled": relabelled is not None}
        yield f"measures{place}", np.array([getattr(study, name)[tested] for name in MEASURES])
        if relabelled is not None:
            yield f"relabelled{place}", relabelled[:, tested]
        if source := with_samples.get(study.origin.study):
            rows = np.flatnonzero(source.genes.isin(genes))
            rows = rows[np.argsort(shuffled_rank(source.genes[rows]))[:EXCERPT_GENES]]
            about["excerpt_genes"] = source.genes[rows].tolist()
            yield f"excerpt{place}", source.values[rows].astype(np.float32)
        described.append(about)
    description = orjson.dumps({"format_version": FORMAT_VERSION, "studies": described}, default=plain)
    yield "description", np.frombuffer(description, np.uint8)


def read_companion(path: Path) -> dict[str, Stored]:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            description = orjson.loads(arrays["description"].tobytes())
            require_readable(description["format_version"], path)
            studies = [_stored(about, place, arrays) for place, about in enumerate(description["studies"])]
    except InputError:
        raise
    except Exception as error:  # a damaged archive raises a dozen kinds, from zipfile, zlib and numpy
        cause = "This file, which says where the z-scores beside it came from, is damaged."
        raise InputError(Note(cause, "Make both again with `samesign zscores`.", file=str(path))) from error
    return {each.scores.origin.study: each for each in studies}


def _stored(about: dict[str, Any], place: int, arrays: Mapping[str, np.ndarray]) -> Stored:
    origin = Origin(**about["origin"])
    origin = replace(
        origin,
        groups=tuple(origin.groups),
        samples=tuple(Sample(**sample) for sample in about["origin"]["samples"]),
        provenance=Provenance(**about["origin"]["provenance"]),
    )
    measures: Any = dict(zip(MEASURES, arrays[f"measures{place}"], strict=True))
    return Stored(
        StudyScores(origin, pd.Index(about["genes"]), **measures),
        arrays[f"relabelled{place}"] if about["relabelled"] else None,
        _excerpt(origin, about["excerpt_genes"], arrays[f"excerpt{place}"])
        if "excerpt_genes" in about
        else None,
    )


def _excerpt(origin: Origin, genes: list[str], values: np.ndarray) -> Study:
    names, labels, prints = zip(*origin.samples, strict=True)
    return Study(
        origin.study,
        pd.Index(genes, name="gene"),
        pd.Index(names, name="sample"),
        values.astype(np.float64),
        origin.scale,
        origin.groups,
        pd.Index(origin.groups).get_indexer(labels),
        fingerprints=prints,
    )
