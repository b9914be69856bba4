"""Several models fitted to the same z-scores, side by side."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from samesign.concordance.calling import called
from samesign.concordance.fit import Fit
from samesign.runtime.arrays import Bools, Floats


def pearson(x: Floats, y: Floats) -> float:
    """Over the places where both have a value; NaN if either is constant there."""
    both = ~np.isnan(x + y)
    x, y = x[both] - x[both].mean(), y[both] - y[both].mean()
    scale = np.linalg.norm(x) * np.linalg.norm(y)
    return float(np.clip(x @ y / scale, -1, 1)) if scale > 0 else np.nan


def ranks(x: Floats) -> Floats:
    return pd.Series(x).rank().to_numpy()


def model_table(
    fits: Sequence[Fit], set_scores: Mapping[str, Floats], min_studies: int, fdr: float, apart: Bools
) -> pd.DataFrame:
    """Each model's fit and calls, and the Spearman correlations of its scores with the first model's."""
    rows = []
    for fit in fits:
        scores = fit.scores[:, min_studies - 1]
        up, down = called(scores, fdr, apart=apart).sum(axis=1)
        row = {
            "log_likelihood": fit.log_likelihood,
            "parameters": fit.parameter_count,
            "bic": fit.parameter_count * np.log(scores.shape[1]) - 2 * fit.log_likelihood,
            "converged": "yes" if fit.converged else "no",
            "genes_up": up,
            "genes_down": down,
        }
        compared = {"gene": (scores, fits[0].scores[:, min_studies - 1])}
        if set_scores:
            compared["set"] = (set_scores[fit.model], set_scores[fits[0].model])
        for kind, (own, first) in compared.items():
            for side, word in enumerate(("up", "down")):
                row[f"{kind}_spearman_{word}"] = pearson(ranks(own[side]), ranks(first[side]))
        rows.append(row)
    return pd.DataFrame(rows, pd.Index([fit.model for fit in fits], name="model"))
