"""The file beside `zscores.tsv` that holds what its columns cannot: where they came from.

For each study it has the contrast, the effects, two numbers on its noise, and the samples' fingerprints; from
`samesign zscores`, also their `gene_orders`. So `--z` notices shared samples. None of it can be turned back
into a sample's values.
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
from samesign.differential.rotations import OwnSignal, chance_correlation, largest_squares, p_of_first
from samesign.differential.scores import StudyScores
from samesign.runs.record import FORMAT_VERSION, plain, require_readable
from samesign.runtime.notes import InputError, Note
from samesign.studies.fingerprints import with_check_digits
from samesign.studies.gene_orders import GeneOrders, gene_orders
from samesign.studies.origin import Origin, Sample
from samesign.studies.study import Provenance

ENDING = ".origin.npz"
FORMAT_1_STEPS = 16  # to one unit of z, in its shuffled z-scores


class Stored(NamedTuple):
    scores: StudyScores
    orders: GeneOrders | None = None  # to know a renormalised copy of a sample by


def companion_of(table: Path) -> Path:
    return table.with_name(table.name.removesuffix(".gz")).with_suffix(ENDING)


def write_companion(evidence: Evidence, path: Path, *, orders: bool = False) -> None:
    """As numpy's `savez` would, but holding one study's arrays at a time."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in _arrays(evidence, orders):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array)


def _arrays(evidence: Evidence, orders: bool) -> Iterator[tuple[str, np.ndarray]]:
    with_samples = {each.name: each for each in evidence.with_samples} if orders else {}
    described = []
    for place, study in enumerate(evidence.studies):
        tested = ~np.isnan(study.z)
        yield f"measures{place}", np.array([getattr(study, name)[tested] for name in MEASURES])
        if source := with_samples.get(study.origin.study):
            yield from zip((f"pairs{place}", f"higher{place}"), gene_orders(source), strict=True)
        described.append(
            {"origin": study.origin, "genes": study.genes[tested].tolist(), "own_signal": study.own_signal}
        )
    description = orjson.dumps({"format_version": FORMAT_VERSION, "studies": described}, default=plain)
    yield "description", np.frombuffer(description, np.uint8)


def read_companion(path: Path) -> dict[str, Stored]:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            description = orjson.loads(arrays["description"].tobytes())
            require_readable(description["format_version"], path)
            studies = []
            for place, about in enumerate(description["studies"]):
                if description["format_version"] == 1:
                    _upgrade(about, arrays.get(f"relabelled{place}"))
                studies.append(_stored(about, place, arrays))
    except InputError:
        raise
    except Exception as error:  # a damaged archive raises a dozen kinds, from zipfile, zlib and numpy
        cause = "This file, which says where the z-scores beside it came from, is damaged."
        raise InputError(Note(cause, "Make both again with `samesign zscores`.", file=str(path))) from error
    return {each.scores.origin.study: each for each in studies}


def _upgrade(about: dict[str, Any], shuffled: np.ndarray | None) -> None:
    """Format 1 kept a study's z-scores under its true and shuffled labels, and fuller fingerprints."""
    about["own_signal"] = None
    if shuffled is not None:
        z = shuffled.astype(np.float32) / FORMAT_1_STEPS
        # A tiny study had few labellings, and showed its signal by beating them all.
        p = p_of_first(largest_squares(z))
        about["own_signal"] = {
            "p": min(p, 0.005) if p <= 1 / len(z) else p,
            "chance_correlation": chance_correlation(z[1:]),
        }
    for holder in (*about["origin"]["samples"], about["origin"]["provenance"]):
        holder["fingerprint"] = with_check_digits(holder["fingerprint"])


def _stored(about: dict[str, Any], place: int, arrays: Mapping[str, np.ndarray]) -> Stored:
    origin = Origin(**about["origin"])
    origin = replace(
        origin,
        groups=tuple(origin.groups),
        samples=tuple(Sample(**sample) for sample in about["origin"]["samples"]),
        provenance=Provenance(**about["origin"]["provenance"]),
    )
    measures: Any = dict(zip(MEASURES, arrays[f"measures{place}"], strict=True))
    own_signal = about["own_signal"] and OwnSignal(**about["own_signal"])
    return Stored(
        StudyScores(origin, pd.Index(about["genes"]), **measures, own_signal=own_signal),
        GeneOrders(arrays[f"pairs{place}"], arrays[f"higher{place}"]) if f"pairs{place}" in arrays else None,
    )
