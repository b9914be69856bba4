"""Every concordance model behind one function."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samesign.concordance.fit import Fit
from samesign.differential.residuals import Residuals
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import InputError, Note
from samesign.studies.origin import SharedControl


def fit_model(
    z: Floats,
    model: str = "tiered",
    *,
    residuals: Sequence[Residuals | None] = (),
    floors: Floats | None = None,
    seed: int = 0,
    shared_controls: Sequence[SharedControl] = (),
    warm: Fit | None = None,
    estimate_null_width: bool = False,
    rough: bool = False,
) -> Fit:
    """Fit genes x studies z-scores, NaN where not measured.

    `warm` resumes from a fit of similar data, and `rough` lets one of Lai's models stop early. Only the
    default model uses `residuals` and `floors`.
    """
    if model == "tiered":
        from samesign.concordance.tiered import model as tiered

        return tiered.fit(
            z,
            residuals=residuals,
            floors=floors,
            seed=seed,
            shared_controls=shared_controls,
            warm=warm,
            estimate_null_width=estimate_null_width,
        )
    if shared_controls:
        cause = (
            f"Some comparisons share their control samples, and the {model} model needs independent studies."
        )
        raise InputError(Note(cause, "Use the default model, which allows for that.", field="model"))
    from samesign.concordance.lai import model as lai

    # Lai's models count a study that lacks the gene by its likely state. Asking for as many more studies as
    # lack it leaves a claim about those that measured it.
    fit, studies = lai.fit(z, model, warm=warm, rough=rough), z.shape[1]
    needed = np.minimum(np.arange(studies)[:, None] + np.isnan(z).sum(axis=1), studies - 1)
    return replace(fit, scores=np.take_along_axis(fit.scores, needed[None], axis=1))
