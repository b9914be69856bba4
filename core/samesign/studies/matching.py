"""One spelling for each gene across studies, and the check that studies have genes in common."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import pandas as pd

from samesign.runtime.notes import counted, listed
from samesign.studies.log import Log
from samesign.studies.study import ReportedStudy, Study

AnyStudy = TypeVar("AnyStudy", bound=Study | ReportedStudy)

# Well-known changes of symbol. They only raise the alarm; an annotation does the joining.
_RENAMED_FAMILIES = {"SEPT": "SEPTIN", "MARCH": "MARCHF", "MARC": "MTARC"}
_RENAMED = {"IL8": "CXCL8", "CTGF": "CCN2", "CYR61": "CCN1", "CDC2": "CDK1", "MLL": "KMT2A", "H2AFX": "H2AX"}
_FAMILY = re.compile(r"(SEPT|MARCH|MARC)(\d+)")


def other_case(names: Collection[str], known: Collection[str]) -> dict[str, str]:
    """The spelling in `known` of each of `names`, if most that match do so only in another letter case."""
    exact = sum(map(known.__contains__, names))
    if 2 * exact >= min(len(names), len(known)):
        return {}
    spellings = {name.upper(): name for name in sorted(known, reverse=True)}
    found = {
        name: spellings[name.upper()] for name in names if name not in known and name.upper() in spellings
    }
    return found if len(found) > exact else {}


def match_genes(
    studies: Sequence[AnyStudy], renamed: Mapping[str, str], logs: Sequence[Log]
) -> list[AnyStudy]:
    """`renamed` gives today's symbol for an old one."""
    matched = list(studies)
    known: set[str] = set()
    for at in sorted(range(len(studies)), key=lambda at: -_upper_share(studies[at].genes)):
        study, log = studies[at], logs[at]
        if spellings := other_case(study.genes.tolist(), known):
            study, changes = _respelt(study, spellings)
            cause = f"Its symbols were matched to the other studies' in another letter case: {changes}."
            log.warn(
                cause,
                "If it is of another species, give a table of orthologues as `annotation`.",
                "annotation",
            )
        if renamed and study.provenance.id_kind == "symbol":
            study, changes = _respelt(study, renamed)
            if changes:
                log.info(f"Old symbols were brought up to date: {changes}.", field="annotation")
        known.update(study.genes.tolist())
        matched[at] = study
    for study, log in zip(matched, logs, strict=True):
        _flag_old_symbols(study, known, log)
    _check_overlap(matched, logs)
    return matched


def _upper_share(genes: pd.Index) -> float:
    some = genes[:: max(1, len(genes) // 200)].tolist()
    return round(sum(name == name.upper() for name in some) / len(some), 1)


def _respelt(study: AnyStudy, spellings: Mapping[str, str]) -> tuple[AnyStudy, str]:
    """Rename genes, except where two would then share a name. Also returns the changes, in words."""
    names = study.genes.tolist()
    claims = Counter(spellings.get(name, name) for name in names)
    changes = {name: spellings[name] for name in names if name in spellings and claims[spellings[name]] == 1}
    genes = pd.Index([changes.get(name, name) for name in names], name="gene")
    return replace(study, genes=genes), listed((f"{old} as {new}" for old, new in changes.items()), 4)


def _flag_old_symbols(study: Study | ReportedStudy, known: set[str], log: Log) -> None:
    own = set(study.genes.tolist())
    families = filter(None, map(_FAMILY.fullmatch, own))
    changes = _RENAMED | {found[0]: _RENAMED_FAMILIES[found[1]] + found[2] for found in families}
    if split := sorted(
        f"{old} for {new}" for old, new in changes.items() if old in own and new in known and new not in own
    ):
        log.warn(
            f"Its old symbols are not joined to other studies' new ones, such as {listed(split, 4)}.",
            "Give an HGNC or NCBI gene_info file as `annotation`.",
            "annotation",
        )


def _check_overlap(studies: Sequence[Study | ReportedStudy], logs: Sequence[Log]) -> None:
    """Studies that cannot be joined to the largest set of studies that can are in error."""
    if len(studies) < 2:
        return
    owned = [set(study.genes.tolist()) for study in studies]
    clusters: list[tuple[set[str], list[int]]] = []
    for at, genes in enumerate(owned):
        places = [at]
        for cluster in [other for other in clusters if _overlap(genes, other[0]) > 0.02]:
            clusters.remove(cluster)
            genes, places = cluster[0] | genes, cluster[1] + places
        clusters.append((genes, places))
    genes, places = max(clusters, key=lambda cluster: len(cluster[1]))
    main = studies[min(places)]
    seen: set[str] = set()
    repeated: set[str] = set()
    for at in places:
        repeated |= seen & owned[at]
        seen |= owned[at]
    remedy = "Under `annotation`, give a map to one kind of id, such as a GPL, CHIP or gene_info file."
    for at, (study, own, log) in enumerate(zip(studies, owned, logs, strict=True)):
        shared = len(own & (repeated if at in places else genes))
        others = len(genes) - len(own) + shared
        if at not in places:
            cause = f"It shares {counted(shared, 'gene')} with {main.name}: it has {_examples(study)}, "
            cause += f"and {main.name} has {_examples(main)}."
            log.error(cause, remedy, "annotation")
        elif len(places) > 1 and shared < 0.25 * min(len(own), others):
            log.warn(f"Only {shared:,} of its {len(own):,} genes are in another study.", remedy, "annotation")


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / min(len(one), len(other))


def _examples(study: Study | ReportedStudy) -> str:
    return f"{study.provenance.id_kind} ids such as {listed(study.genes[:3])}"
