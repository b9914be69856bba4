"""Each study's verdict: does it move with the others, and has it any signal at all?

Co-expressed genes move together by chance, so a study with shuffled labels can correlate well with the rest.
A study with samples is therefore compared with its own shuffles.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from samesign.concordance.evidence import Evidence
from samesign.concordance.selection import correlations
from samesign.diagnostics.relabelled import STEPS, as_bytes, random_z
from samesign.runtime.arrays import Bools, Floats, Ints
from samesign.runtime.parallel import map_items

AGREEMENT_LEVEL, SIGNAL_LEVEL = 0.04, 0.01  # so at most 1 in 20 studies without signal passes either test
WEAK_Z = 2.0  # a study is weak below this mean z on the others' strongest genes
OPPOSED = -0.1  # reversed, below this correlation with the others
UNLIKE = 0.3  # differs, below this correlation once noise is allowed for
SET_ASIDE = ("no signal", "reversed")
Z_LIMIT = 8.0
DRAWS_AT_ONCE = 8  # few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Agreement:
    table: pd.DataFrame  # one row a study
    between: pd.DataFrame  # studies x studies correlations
    camps: tuple[pd.Index, ...] = ()  # the two sides, if the studies split evenly

    @property
    def sound(self) -> Bools:
        """The studies that may count towards a call."""
        return ~self.table["verdict"].isin(SET_ASIDE).to_numpy()


class _Studies(NamedTuple):
    evidence: Evidence
    rows: Ints  # of the evidence
    z: Floats  # 0 where not measured
    seen: Bools
    between: Floats
    spreads: Floats  # [one, another]: the other's standard deviation on the genes of the one, at least 1


class _Findings(NamedTuple):
    correlation: float  # with the other studies' consensus
    corrected: float  # the same, if neither had noise
    top_z: float  # the mean z on the consensus's strongest genes, positive where the signs agree
    p_agreement: float
    p_signal: float
    shuffles: int
    linked: bool
    has_signal: bool
    strong: bool


def judge(evidence: Evidence, z: pd.DataFrame) -> Agreement:
    """Judge each study on the genes of `z`, which are rows of the evidence."""
    values = z.to_numpy().clip(-Z_LIMIT, Z_LIMIT)
    between = correlations(values)
    rows = evidence.genes.get_indexer(z.index)
    seen, filled = ~np.isnan(values), np.nan_to_num(values)
    shares = seen / seen.sum(axis=0).clip(1)
    spreads = np.sqrt((shares.T @ filled**2 - (shares.T @ filled) ** 2).clip(1))
    shared = _Studies(evidence, rows, filled, seen, between, spreads)
    found = map_items(_examine, shared, range(z.shape[1]), stage="Comparing the studies")

    # Each study was measured on the side it leans to. The right side is that of most; a tie has none.
    sides = np.sign(_leading(between))
    linked = np.array([each.linked for each in found])
    votes = sides[linked]
    majority = np.sign(votes.sum()) if votes.size else 1.0
    others_have_signal = sum(each.linked or each.has_signal for each in found) > 1
    table = []
    for each, turn in zip(found, sides * majority if majority else -np.abs(sides), strict=True):
        each = each._replace(
            correlation=each.correlation * turn, corrected=each.corrected * turn, top_z=each.top_z * turn
        )
        verdict, reason = _verdict(each, tied=not majority, alone=not others_have_signal)
        table.append(
            {
                "verdict": verdict,
                "correlation": each.correlation,
                "top_genes_z": each.top_z,
                "p_agreement": each.p_agreement,
                "p_signal": each.p_signal,
                "shuffles": each.shuffles,
                "evidence": reason,
            }
        )
    names = pd.Index(z.columns, name="study")
    camps = () if majority else tuple(names[linked & (sides == side)] for side in (1, -1))
    return Agreement(pd.DataFrame(table, names), pd.DataFrame(between, names, z.columns), camps)


def _leading(correlation: Floats) -> Floats:
    vector = np.linalg.eigh(correlation + 1e-9 + np.diag(1 - np.diag(correlation)))[1][:, -1]
    return vector if vector.sum() >= 0 else -vector


def _examine(shared: _Studies, study: int) -> _Findings:
    """Test one study against the others' consensus, turned to the side on which the study leans."""
    evidence, rows, z, measured, between, spreads = shared
    others, seen = np.arange(z.shape[1]) != study, measured[:, study]
    own = z[seen, study]

    # The weights come from the other studies alone, or the shuffles would be no fair comparison.
    weights = _leading(between[others][:, others]) / spreads[study, others]
    consensus = (z @ np.insert(weights, study, 0))[seen] / np.linalg.norm(weights)
    consensus *= 1 if weights @ between[others, study] >= 0 else -1

    stored = evidence.relabelled.get(evidence.names[study])
    if stored is None:
        draws = np.vstack([as_bytes(own), random_z(len(z))[:, : own.size]])
    else:
        draws = stored.take(evidence.places[study][rows[seen]], axis=1)

    # A few strong genes or many weak ones: each test looks at the top 10, 40, 160, ... and at all.
    tops = np.unique(np.minimum(10 * 4 ** np.arange(10), own.size))
    rank = np.empty(own.size, np.int64)
    rank[np.argsort(-np.abs(consensus), kind="stable")] = np.arange(own.size)
    shift, along, largest = _statistics(draws, consensus, rank, tops)
    if stored is None:
        along[1:] *= max(1.0, own.std())  # as if the study's own z-scores fell on random genes
    p_agreement, p_signal = _p_of_first(np.abs(along)), _p_of_first(largest)

    least = 1 / len(draws)  # a tiny study has few labellings, and passes by beating them all
    shares_controls = any(study in block.studies for block in evidence.shared_controls)
    has_signal = p_signal <= max(SIGNAL_LEVEL, least)
    linked = p_agreement <= max(AGREEMENT_LEVEL, least) and (has_signal or not shares_controls)
    correlation = correlations(np.column_stack([own, consensus]))[0, 1]
    reliability = np.prod([max(1 - 1 / max(x.var(), 1), 0.05) for x in (own, consensus)])
    strongest = rank < np.clip(own.size // 100, 10, 100)
    top_z = ((draws[0] - shift[0]) * np.sign(consensus))[strongest].mean() / STEPS
    shuffles = 0 if stored is None else len(draws) - 1
    corrected = correlation / np.sqrt(reliability)
    own_top = np.sqrt(largest[:, 0] / tops[0]) / STEPS  # an unrelated partner must not make a study look weak
    strong = top_z >= WEAK_Z or (has_signal and own_top[0] - np.median(own_top) >= 1)
    return _Findings(
        correlation, corrected, top_z, p_agreement, p_signal, shuffles, linked, has_signal, strong
    )


def _statistics(
    draws: np.ndarray, consensus: Floats, rank: Ints, tops: Ints
) -> tuple[Floats, Floats, Floats]:
    """Each draw's shift, and for each of `tops`, its product with the consensus and its largest squares' sum.

    A shift of every gene is no signal, and is taken out first.
    """
    quiet = (np.abs(consensus) < 1).astype(np.float32)
    leading = ((rank[:, None] < tops) * consensus[:, None]).astype(np.float32)
    shift, along, largest = np.empty(len(draws)), *np.empty((2, len(draws), len(tops)))
    for start in range(0, len(draws), DRAWS_AT_ONCE):
        rows = slice(start, start + DRAWS_AT_ONCE)
        part = draws[rows].astype(np.float32)
        shift[rows] = part @ quiet / (quiet.sum() + 50)
        part -= shift[rows, None].astype(np.float32)
        along[rows] = part @ leading
        part *= part
        for place, top in reversed(list(enumerate(tops))):
            part.partition(-top, axis=1)
            part = part[:, -top:]
            largest[rows, place] = part.sum(axis=1)
    return shift, along, largest


def _p_of_first(statistics: np.ndarray) -> float:
    """The share of rows whose most unusual statistic is as unusual as the first row's."""
    best = ((statistics - statistics.mean(axis=0)) / statistics.std(axis=0).clip(1e-9)).max(axis=1)
    return float((best >= best[0]).mean())


def _verdict(found: _Findings, *, tied: bool, alone: bool) -> tuple[str, str]:
    chance = "its own shuffled labels" if found.shuffles else "random z-scores"
    r = f"correlation {found.correlation:.2f}"
    if found.linked and (found.correlation < OPPOSED or found.top_z < -WEAK_Z):
        if tied:
            return (
                "reversed",
                f"Half of the studies move against the other half ({r}); either may be the wrong way.",
            )
        return "reversed", f"It moves against the other studies ({r})."
    alike = found.linked and found.top_z > 0 and (found.corrected >= UNLIKE or not found.has_signal)
    if alike and found.strong:
        return "agrees", f"It moves with the other studies ({r}), beyond what {chance} give."
    if alike:
        strength = f"its mean z on their strongest genes is only {found.top_z:.1f}"
        return "weak", f"It leans with the other studies ({r}), but {strength}."
    if found.has_signal:
        shared = "no other study has any" if alone else f"shares little of it with the others ({r})"
        return "differs", f"It has signal of its own, but {shared}."
    return (
        "no signal",
        f"It shows no more change, and no more agreement with the others ({r}), than {chance} do.",
    )
