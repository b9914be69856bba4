"""The studies in words and as a table, the same in every job's results."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from samesign.concordance.evidence import Evidence
from samesign.runs.companion import ENDING, write_companion
from samesign.runtime.notes import listed
from samesign.studies.genes import REPEATED
from samesign.studies.origin import Origin

TEST_SOURCES = {
    "moderated": "Smyth 2004",
    "voom": "Robinson and Oshlack 2010; Law et al. 2014",
    "order-restricted": "Bartholomew 1961",
}


def study_summary(evidence: Evidence) -> pd.DataFrame:
    """What was read of each study, what "up" means in it, and every row that was lost."""
    rows = [
        {
            "up_is": origin.contrast,
            "design": "paired" if origin.paired else "unpaired" if origin.samples else "no samples",
            "test": origin.test,
            "format": origin.provenance.format,
            "scale": origin.scale,
            "transform": origin.provenance.transform,
            "identifiers": origin.provenance.id_kind,
            "rows_read": origin.provenance.rows_read,
            "rows_lost": "; ".join(f"{n} {reason}" for reason, n in origin.provenance.lost.items()),
        }
        for origin in evidence.origins
    ]
    return pd.DataFrame(rows, pd.Index(evidence.names, name="study")).assign(genes_tested=evidence.z.count())


def evidence_tables(evidence: Evidence) -> dict[str, pd.DataFrame]:
    return {
        "study_summary": study_summary(evidence),
        "zscores": evidence.z,
        "effects": evidence.effects_table(),
    }


def evidence_files(evidence: Evidence, *, orders: bool = False) -> dict[str, Callable[[Path], None]]:
    """Only z-scores that are still to be joined take along the `orders` by which copies are known."""
    return {f"zscores{ENDING}": partial(write_companion, evidence, orders=orders)}


def contrast_lines(origins: Sequence[Origin]) -> list[str]:
    """One line a study on what "up" means; for many studies, one line for those that share their groups."""
    if len(origins) <= 12:
        return [f"{origin.study}: up is {origin.contrast}" for origin in origins]
    return [f"{listed(names)}: up is {words}" for words, names in _grouped(origins, _direction).items()]


def direction(origins: Sequence[Origin]) -> str:
    """What "up" means, short enough for a figure's title."""
    ways = _grouped(origins, _direction)
    return f"up is {next(iter(ways))}" if len(ways) == 1 else "up is higher in each study's case group"


def testing_methods(origins: Sequence[Origin]) -> list[str]:
    """Sentences on how each study's genes were tested."""

    def treatment(origin: Origin) -> str:
        sources = "; ".join(source for word, source in TEST_SOURCES.items() if word in origin.test)
        transform = origin.provenance.transform
        return (
            origin.test
            + (f" ({sources})" if sources else "")
            + (f", after {transform}" * (transform != "none"))
        )

    parts = (f"{listed(names, most=12)}: {words}" for words, names in _grouped(origins, treatment).items())
    ways = _grouped(origins, _direction)
    said = "; ".join(f"{words} in {listed(names, most=12)}" for words, names in ways.items())
    repeats = [origin.study for origin in origins if origin.samples and REPEATED in origin.provenance.lost]
    probes = (
        f"In {listed(repeats, most=12)}, a gene with several rows was given the one with the highest mean."
    )
    return [
        f"Up means {said if len(ways) > 1 else next(iter(ways))}.",
        *[probes] * bool(repeats),
        f"Each study's genes were scored separately ({'; '.join(parts)}), and each one-sided p-value "
        "was turned into a z-score. A gene that a study lacks was treated as missing there.",
    ]


def _direction(origin: Origin) -> str:
    return Origin(origin.study, origin.groups).contrast


def _grouped(origins: Sequence[Origin], key: Callable[[Origin], str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for origin in origins:
        groups.setdefault(key(origin), []).append(origin.study)
    return groups
