"""The default model: clear the z-scores, fit two accounts of the true effects, and weigh them.

In the on-off account a gene is exactly unchanged in some studies. In the graded account nearly every gene
changes a little. docs/model.md has the whole model.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from samesign.concordance.coexpression.imbalance import clear
from samesign.concordance.fit import Fit
from samesign.concordance.tiered.canonical import Frame, canonical_frame
from samesign.concordance.tiered.graded import Graded, make_graded
from samesign.concordance.tiered.graded_scoring import add_graded_scores
from samesign.concordance.tiered.graded_shares import GradedFit, fit_graded
from samesign.concordance.tiered.layout import pieces
from samesign.concordance.tiered.null import null_centres, surely_shifted
from samesign.concordance.tiered.on_off import add_on_off_scores, fit_on_off
from samesign.concordance.tiered.parameters import POWER_RANGE, Parameters
from samesign.concordance.tiered.tally import Tally, no_tally, scores_from
from samesign.differential.residuals import Residuals
from samesign.runtime.arrays import Bools, Floats, Ints
from samesign.runtime.parallel import spawn_seeds
from samesign.studies.origin import SharedControl

STARTS = 2
CAP_RANGE, CAP_QUANTILE = (8.0, 40.0), 0.998

# The two accounts often fit almost equally well, so a prior must help to choose. Exact zeros are believed
# where most genes look unchanged. These are in units of log-likelihood for each gene.
EVEN_NULL_SHARE, NULL_SHARE_WORTH, CLEAR_LEAD = 0.45, 0.5, 0.02
LEAST_WEIGHT = 0.01  # an account with less is left out

# Without sample sizes, any change counts. A graded effect is never exactly zero, so to be a change it must
# be this large in units of z. Otherwise a study with no signal would pass half of the time.
LEAST_GRADED_CHANGE = 0.3
ANY_CHANGE = -1e6


class State(NamedTuple):
    """What a later fit resumes from. The parameters are in the frame's order of studies and sign."""

    frame: Frame
    cap: Floats
    solutions: tuple[Parameters, ...]


def fit(
    z: Floats,
    *,
    residuals: Sequence[Residuals | None] = (),
    floors: Floats | None = None,
    seed: int = 0,
    shared_controls: Sequence[SharedControl] = (),
    warm: Fit | None = None,
    estimate_null_width: bool = False,
    starts: int = STARTS,
) -> Fit:
    """Fit z, which is genes x studies with NaN for unmeasured, and score every gene for every R.

    `residuals` are each study's on the same genes, if it has samples. `floors` are each study's z-score for
    the least change that counts, or NaN if any change does. `warm`, a fit of similar data from the same
    studies, is resumed to a loose tolerance. The null may always widen where most genes look null;
    `estimate_null_width` lets it widen everywhere.
    """
    frame = warm.state.frame if warm else canonical_frame(z)
    z, rows = frame.arrange(z)
    controls = frame.renumber(shared_controls)
    floors = np.full(z.shape[1], np.nan) if floors is None else floors[frame.studies]
    cap = warm.state.cap if warm else _caps(z)
    cleared = clear(np.clip(z, -cap, cap, out=z), frame.arrange_residuals(residuals, rows), controls)
    centre = null_centres(cleared.steady)
    unmeasured, sd = np.isnan(z), np.sqrt(cleared.noise + cleared.doubt)
    on_off = fit_on_off(
        (cleared.steady - centre) / sd,
        controls,
        spawn_seeds(seed, starts),
        resumed=warm.state.solutions if warm else (),
        free_width=estimate_null_width,
        sizes_known=not np.isnan(floors).all(),
    )
    on_off_likelihood = on_off.log_likelihood - float(np.log(sd).sum(where=~unmeasured))
    on_off_floors = np.nan_to_num(floors / sd.mean(axis=0), nan=ANY_CHANGE)
    by_study = {"centre": frame.sign * centre, "cap": cap, "noise_off_axes": cleared.noise.mean(axis=0)}
    parameters = {"axes": cleared.axes, **_listed(by_study, frame)}
    grid = make_graded(cleared._replace(steady=cleared.steady - surely_shifted(centre)), controls)
    del z, sd, cleared  # with many genes and studies, such arrays are most of the memory in use
    graded = fit_graded(grid)
    lead = (graded.log_likelihood - on_off_likelihood) / len(rows)
    weight = 0.0 if estimate_null_width else graded_weight(lead, on_off.solutions[0].share[-1])
    parameters |= {"graded_weight": weight} | _described_on_off(
        on_off.solutions[0], frame, in_use=weight < 0.5
    )
    parameters |= _described_graded(grid, graded, frame)
    log_likelihood, parameter_count = on_off_likelihood, on_off.parameter_count
    if weight > 0.5:
        log_likelihood, parameter_count = graded.log_likelihood, graded.shares[:, 1:].size + 1

    tally = no_tally(*on_off.layout.z.shape[:2])
    if weight > 0:
        add_graded_scores(grid, graded, weight, np.nan_to_num(floors, nan=LEAST_GRADED_CHANGE), tally)
    del grid, graded
    if weight < 1:
        add_on_off_scores(on_off, 1 - weight, on_off_floors, tally)
    scores, without_each = _restored(tally, unmeasured, frame, rows)
    return Fit(
        model="tiered",
        scores=scores,
        log_likelihood=log_likelihood,
        parameter_count=parameter_count,
        passes=on_off.passes,
        converged=on_off.converged or weight == 1,
        parameters=parameters,
        state=warm.state if warm else State(frame, cap, on_off.solutions),
        without_each=without_each if len(without_each) > 2 else None,
    )


def _restored(tally: Tally, unmeasured: Bools, frame: Frame, rows: Ints) -> tuple[Floats, Floats]:
    """The scores, and those without each study, for the caller's genes, studies and sign."""
    genes, studies = unmeasured.shape
    scores, without_each = np.empty((2, studies, genes)), np.empty((studies, 2, genes))
    for piece in pieces(genes):
        at_least, without = scores_from(tally.of(piece), unmeasured[piece].T)
        scores[:, :, rows[piece]] = at_least[:: frame.sign]
        without_each[:, :, rows[piece]] = frame.restore(without[:: frame.sign].swapaxes(0, 1))
    return scores, without_each


def graded_weight(lead: float, null_share: float) -> float:
    """From the graded account's lead in log-likelihood for each gene, and the on-off account's null share."""
    weight = float(expit((lead + NULL_SHARE_WORTH * (EVEN_NULL_SHARE - null_share)) / CLEAR_LEAD))
    return weight if LEAST_WEIGHT < weight < 1 - LEAST_WEIGHT else float(round(weight))


def _caps(z: Floats) -> Floats:
    """Where each study's z-scores are cut off: a gene beyond is surely active, and would only cost tiers."""
    sizes = np.minimum(np.abs(np.nan_to_num(z)), CAP_RANGE[1])
    return np.maximum(np.quantile(sizes, CAP_QUANTILE, axis=0), CAP_RANGE[0])


def _listed(by_study: dict[str, np.ndarray], frame: Frame) -> dict[str, Any]:
    """Plain lists, in the caller's order of studies."""
    return {name: frame.restore(values).tolist() for name, values in by_study.items()}


def _described_on_off(p: Parameters, frame: Frame, *, in_use: bool) -> dict[str, Any]:
    by_study = {
        "power": p.power,
        "at_floor": (p.power <= 1.01 * POWER_RANGE[0]) & in_use,
        "null_width": p.width,
        "outliers": p.outliers,
        "lapses": p.lapse[:-1].reshape(-1, 2),
        "motifs": p.motif.transpose(1, 0, 2),
    }
    return _listed(by_study, frame) | {
        "null_share": float(p.share[-1]),
        "class_shares": p.share[:-1].reshape(-1, 2)[:, :: frame.sign].tolist(),
        "tier_shares": p.tier.tolist(),
        "tier_strengths": p.strength.tolist(),
        "spread": p.spread.tolist(),
    }


def _described_graded(grid: Graded, graded: GradedFit, frame: Frame) -> dict[str, Any]:
    shares = graded.shares[:, :-1].reshape(len(graded.knots), -1, len(grid.levels))
    return _listed({"graded_power": grid.power, "graded_variances": grid.own_variances.T}, frame) | {
        "graded_levels": grid.levels.tolist(),
        "graded_knots": (frame.sign * graded.knots[:: frame.sign] + 0.0).tolist(),
        "graded_lapse_share": graded.lapse_share,
        "graded_null_shares": graded.shares[:: frame.sign, -1].tolist(),
        "graded_shares": shares[:: frame.sign, :, :: frame.sign].tolist(),
    }
