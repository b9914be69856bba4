"""Each gene's variance, borrowed from the other studies: a gene that is noisy in one is noisy in most."""

from collections.abc import Sequence

import numpy as np

from samesign.differential.prior import moderate
from samesign.differential.residuals import Residuals
from samesign.differential.tails import quick_t_from_z, quick_z_from_t
from samesign.runtime.arrays import Floats
from samesign.studies.origin import SharedControl, independent_of

GENES_FOR_EACH_LENDER = 20  # with fewer, the trend would follow the study's own noise


def with_borrowed_variances(
    z: Floats, residuals: Sequence[Residuals | None], shared_controls: Sequence[SharedControl]
) -> tuple[Floats, list[Residuals | None]]:
    """Moderate each study's variances towards what the other studies predict, in place of one common value.

    Return the genes x studies z-scores and the residuals, both on the new scale. A study whose z-scores
    come from another test than the moderated t keeps them.
    """
    logs = np.column_stack([_centred_log_variances(each, len(z)) for each in residuals])
    z, updated = z.copy(), list(residuals)
    for study, own in enumerate(residuals):
        lenders = logs.any(axis=0) & independent_of(study, len(residuals), shared_controls)
        if own is None or not lenders.any() or not _is_moderated_t(z[:, study], own):
            continue
        varying = own.variance > 0
        if varying.sum() < GENES_FOR_EACH_LENDER * lenders.sum():
            continue
        others = logs[:, lenders]
        known = others[varying]
        slopes = np.linalg.lstsq(known.T @ known, known.T @ logs[varying, study], rcond=1e-8)[0]
        trend = np.exp(others @ slopes)
        relative, total_df = moderate(own.variance * own.df / trend, own.df)
        variance = np.where(own.total_df > 0, relative * trend, 0.0)
        scale = np.sqrt(own.moderated_variance / np.where(variance > 0, variance, np.inf))
        tested = scale > 0
        t = quick_t_from_z(z[tested, study], own.total_df[tested]) * scale[tested]
        z[tested, study] = quick_z_from_t(t, total_df[tested])
        updated[study] = own._replace(
            draws=own.draws * scale.astype(np.float32),
            t=own.t * scale,
            total_df=total_df * tested,
            moderated_variance=variance,
        )
    return z, updated


def _centred_log_variances(residuals: Residuals | None, genes: int) -> Floats:
    """Zero where the study says nothing of a gene's variance."""
    logs = np.zeros(genes)
    if residuals is not None and (varying := residuals.variance > 0).any():
        variance = residuals.variance[varying]
        known = np.log(np.maximum(variance, 1e-5 * np.median(variance)))
        logs[varying] = known - known.mean()
    return logs


def _is_moderated_t(z: Floats, residuals: Residuals) -> bool:
    tested = (residuals.total_df > 0) & ~np.isnan(z)
    moderated = quick_z_from_t(residuals.t[tested], residuals.total_df[tested])
    return bool(np.allclose(moderated, z[tested], rtol=0.02, atol=0.01))
