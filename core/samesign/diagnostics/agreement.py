"""Each study's verdict: does it move with the others, and has it any signal at all?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samesign.concordance.borrowed import borrow_noise
from samesign.concordance.evidence import Evidence
from samesign.concordance.selection import correlations
from samesign.diagnostics.against_chance import WEAK_Z, Findings, Studies, examine, leading, reliability
from samesign.diagnostics.study_groups import ALIKE, study_groups
from samesign.differential.rotations import Z_LIMIT
from samesign.runtime.arrays import Floats
from samesign.runtime.parallel import map_items

OPPOSED = -0.1  # reversed, below this correlation with the others
UNLIKE = 0.3  # differs, below this correlation once noise is allowed for
SET_ASIDE = ("no signal", "reversed")


@dataclass(frozen=True, eq=False)
class Agreement:
    table: pd.DataFrame  # one row a study
    between: pd.DataFrame  # studies x studies correlations
    camps: tuple[pd.Index, ...] = ()  # the two sides, if the studies split evenly
    groups: tuple[pd.Index, ...] = ()  # of studies that agree among themselves far more than with the rest


def judge(evidence: Evidence, z: pd.DataFrame) -> Agreement:
    """Judge each study on the genes of `z`, which are rows of the evidence."""
    values = z.to_numpy().clip(-Z_LIMIT, Z_LIMIT)
    between = correlations(values)
    seen, filled = ~np.isnan(values), np.nan_to_num(values)
    shares = seen / seen.sum(axis=0).clip(1)
    spreads = np.sqrt((shares.T @ filled**2 - (shares.T @ filled) ** 2).clip(1))
    borrowed = borrow_noise(evidence, z.index)
    shared = Studies(evidence, evidence.genes.get_indexer(z.index), filled, seen, between, spreads, borrowed)
    found = map_items(examine, shared, range(z.shape[1]), stage="Comparing the studies")

    # Each study was measured on the side it leans to. The right side is that of most; a tie has none.
    sides = np.sign(leading(between))
    linked = np.array([each.linked for each in found])
    votes = sides[linked]
    majority = np.sign(votes.sum()) if votes.size else 1.0
    others_have_signal = sum(each.linked or each.has_signal for each in found) > 1
    rows = []
    for each, turn in zip(found, sides * majority if majority else -np.abs(sides), strict=True):
        each = each._replace(
            correlation=each.correlation * turn, corrected=each.corrected * turn, top_z=each.top_z * turn
        )
        verdict, reason = _verdict(each, tied=not majority, alone=not others_have_signal)
        rows.append(
            {
                "verdict": verdict,
                "correlation": each.correlation,
                "top_genes_z": each.top_z,
                "p_agreement": each.p_agreement,
                "p_signal": each.p_signal,
                "shuffles": each.rotations,
                "evidence": reason,
            }
        )
    names = pd.Index(z.columns, name="study")
    table = pd.DataFrame(rows, names)
    sound = np.flatnonzero(~table["verdict"].isin(SET_ASIDE))
    corrected = _corrected(evidence, between, np.diag(spreads))[np.ix_(sound, sound)]
    for place in np.flatnonzero(table["verdict"].iloc[sound] == "differs"):
        if corrected[place].max() >= ALIKE:
            study, partner = sound[place], sound[corrected[place].argmax()]
            table.loc[names[study], ["verdict", "evidence"]] = (
                "agrees",
                f"It moves with {names[partner]} (correlation {between[study, partner]:.2f}), though little "
                f"with the other studies as a whole ({table['correlation'].iloc[study]:.2f}).",
            )
    return Agreement(
        table,
        pd.DataFrame(between, names, z.columns),
        camps=() if majority else tuple(names[linked & (sides == side)] for side in (1, -1)),
        groups=tuple(names[sound[members]] for members in study_groups(corrected)),
    )


def _corrected(evidence: Evidence, between: Floats, sds: Floats) -> Floats:
    """Each two studies' correlation, had they no noise; 0 on the diagonal.

    A study that is mostly noise is corrected as if half were, since chance would be magnified too.
    """
    corrected = between.copy()
    for block in evidence.shared_controls:
        places = list(block.studies)
        corrected[np.ix_(places, places)] -= np.outer(*[block.loadings / sds[places]] * 2)
    scale = np.sqrt([max(reliability(sd**2), 0.5) for sd in sds])
    np.fill_diagonal(corrected, 0.0)
    return corrected / np.outer(scale, scale)


def _verdict(found: Findings, *, tied: bool, alone: bool) -> tuple[str, str]:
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
        return "agrees", f"It moves with the other studies ({r}), beyond what {found.chance} give."
    if alike:
        strength = f"its mean z on their strongest genes is only {found.top_z:.1f}"
        return "weak", f"It leans with the other studies ({r}), but {strength}."
    if found.tiny and not found.linked and not (found.has_signal and found.correlation > 0):
        return (
            "no signal",
            f"With so few samples, its changes and its agreement with the others ({r}) could be chance.",
        )
    if found.has_signal and not alone and (found.correlation >= UNLIKE or (found.tiny and not found.linked)):
        return (
            "weak",
            f"It has signal, and leans with the other studies ({r}), but no more than chance could.",
        )
    if found.has_signal:
        shared = "no other study has any" if alone else f"shares little of it with the others ({r})"
        return "differs", f"It has signal of its own, but {shared}."
    return (
        "no signal",
        f"It shows no more change, and no more agreement with the others ({r}), than {found.chance} do.",
    )
