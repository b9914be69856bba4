"""A concordance result whose thresholds can move. Every number in it comes from the core."""

from dataclasses import replace
from typing import Any

import pandas as pd

from samesign.concordance.calling import call_names, fdr_of_the_rest
from samesign.concordance.comparison import model_table
from samesign.concordance.selection import correlations, studies_required
from samesign.diagnostics.agreement import Agreement
from samesign.differential.rotations import Z_LIMIT
from samesign.figures.gene import GeneFigures
from samesign.genesets.by_study import p_in_each
from samesign.genesets.scoring import SetScores, score_sets, set_table, stored_set_scores
from samesign.jobs import concord_text
from samesign.jobs.concord import Concordance
from samesign.jobs.prepare import counted_studies
from samesign.jobs.reopen import StoredConcordance
from samesign.runtime.arrays import Floats
from samesign.runtime.progress import report


class Live:
    """Made off the window's thread, where it does the slow part for every number of studies."""

    def __init__(self, result: Concordance | StoredConcordance) -> None:
        self.result, self.options = result, result.options
        self.analysis = result.analysis if isinstance(result, Concordance) else None
        if isinstance(result, Concordance):
            prepared = result.analysis.prepared
            self.scored, self.evidence, self.sets = result.analysis.genes, prepared.evidence, prepared.sets
            self.between, self._by_study = prepared.agreement.between, result.analysis.by_study
            self._scores = {fit.model: fit.scores for fit in result.analysis.fits}
        else:
            self.scored, self.evidence, self.sets = result.scored, result.evidence, result.sets
            self._by_study = result.by_study
            z = self.scored.z
            self.between = pd.DataFrame(
                correlations(z.to_numpy().clip(-Z_LIMIT, Z_LIMIT)), z.columns, z.columns
            )
            self._scores = {self.options.model[0]: self.scored.scores}
        self.z, self.studies = self.scored.z, list(self.scored.z.columns)
        self.reach = {
            name: (-far, far) for name, far in (1.12 * self.z.abs().max().clip(3)).fillna(3).items()
        }
        self._counted = counted_studies(result.agreement, self.options, self.options.model[0])
        self.gene_figures = GeneFigures(self.evidence)
        self._gene_fdrs: dict[int, dict[str, Floats]] = {}
        self._set_scores: dict[int, dict[str, SetScores]] = self._stored_set_scores()
        for required in range(1, len(self.studies) + 1):
            report("Preparing the views", required - 1, len(self.studies))
            self._prepare(required)
        self.move()

    @property
    def required(self) -> int:
        return studies_required(self.options.min_studies, len(self.studies), "min_studies")

    @property
    def where(self) -> str:
        return concord_text.where(self.required, len(self.studies))

    @property
    def gene_fdrs(self) -> dict[str, Floats]:
        return self._gene_fdrs[self.required]

    @property
    def set_scores(self) -> dict[str, SetScores]:
        """By model, the one that makes the calls first."""
        return self._set_scores.get(self.required, {})

    def move(self, **changes: Any) -> None:
        """Call the genes again, with these options changed."""
        self.options = options = replace(self.options, **changes) if changes else self.options
        self.genes, self.order = self.scored.ranked(options.fdr, self.required, options.min_effect)
        self.calls = self.genes["call"].astype("category")
        self.set_calls = None
        for scored in list(self.set_scores.values())[:1]:
            self.set_calls = pd.DataFrame({"call": call_names(scored.calls(options.fdr))})
        self.apart = self.scored.partly_measured(self.required)
        self.answer = concord_text.answer(self.calls, self.apart, self.set_calls, self.where, options.fdr)
        if not self.scored.infers_unmeasured:
            self.answer += concord_text.meaning(self.evidence, options)

    def set_table(self) -> pd.DataFrame:
        if self.sets is None or self._by_study is None:
            stored = self.result.gene_sets
            return stored[:0] if self.set_calls is None else stored.assign(call=self.set_calls["call"].array)
        scored, scores = next(iter(self.set_scores.values())), self.scored.scores[:, self.required - 1]
        return set_table(scored, self.sets, scores, self.z, self._by_study, self.options.fdr)

    def members(self, name: str) -> pd.Index:
        if self.sets is None or name not in self.sets.names:
            return self.z.index[:0]
        place = self.sets.names.index(name)
        return self.z.index[self.sets.members[self.sets.offsets[place] : self.sets.offsets[place + 1]]]

    def agreement(self) -> Agreement:
        table, fdr = self.result.agreement, self.options.fdr
        if self.analysis:
            table = table.assign(called_without=self.scored.called_without(self.analysis.without_each, fdr))
        elif fdr != self.result.options.fdr:  # a run folder has that column only at its own FDR
            table = table.drop(columns="called_without")
        return Agreement(table, self.between)

    def models(self) -> pd.DataFrame:
        if self.analysis is None:
            unmoved = self.options.fdr == self.result.options.fdr and self.required == self._first_required
            return self.result.models if unmoved else self.result.models.filter(regex="^(?!gene|set)")
        set_scores = {model: scored.score for model, scored in self.set_scores.items()}
        return model_table(self.analysis.fits, set_scores, self.required, self.options.fdr, self.apart)

    @property
    def _first_required(self) -> int:
        return studies_required(self.result.options.min_studies, len(self.studies), "min_studies")

    def _prepare(self, required: int) -> None:
        scores = {model: each[:, required - 1] for model, each in self._scores.items()}
        self.scored.ranked(self.options.fdr, required)
        apart = self.scored.partly_measured(required)
        self._gene_fdrs[required] = {model: fdr_of_the_rest(each, apart) for model, each in scores.items()}
        if self.sets is not None and self._by_study is not None:
            least, in_each = (
                self.options.min_set_size,
                p_in_each(self._by_study, self._counted, required),
            )
            self._set_scores[required] = {
                m: score_sets(each, self.sets, least, in_each) for m, each in scores.items()
            }

    def _stored_set_scores(self) -> dict[int, dict[str, SetScores]]:
        """Without the sets' file, only those that the run folder lists are known."""
        if (table := self.result.tables.get("gene_sets")) is None:
            return {}
        return {self._first_required: {self.options.model[0]: stored_set_scores(table)}}
