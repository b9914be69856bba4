"""What every column of every table means, for the report and the desktop app."""

_QUANTILES = ("2.5", "25", "50", "75", "97.5")

COLUMNS = {
    "gene": "The gene's name, after any annotation was applied.",
    "set": "The gene set's name.",
    "study": "The study's name.",
    "sample": "The sample's name.",
    "group": "The sample's group.",
    "call": "The finding at the chosen FDR: up, down, mixed (both), or none.",
    "direction": "Which way it leans, called or not.",
    "score_up": "The probability that the gene is up in the studies required, or, if fewer measured it, "
    "in all of those.",
    "score_down": "The probability that the gene is down in the studies required, or, if fewer measured it, "
    "in all of those.",
    "fdr_up": "The expected share of false calls if this row and all better ones are called up.",
    "fdr_down": "The expected share of false calls if this row and all better ones are called down.",
    "measured_in": "The studies that tested it. A call says nothing of the others.",
    "same_sign_in": "The studies whose z-score has the gene's sign, however weakly.",
    "replicated_in": "The largest number of studies at which the gene is called; 0 if none.",
    "positive_in": "The studies in which it leans up.",
    "negative_in": "The studies in which it leans down.",
    "effect": "Case minus control, pooled over the studies. The methods give its unit.",
    "effect_low": "The lower end of the effect's 95% interval.",
    "effect_high": "The upper end of the effect's 95% interval.",
    "se": "The effect's standard error.",
    "statistic": "The test's statistic.",
    "df": "The test's degrees of freedom.",
    "z": "The evidence as a standard normal score. Positive is up.",
    "p": "The p-value; two-sided where the test has a direction.",
    "fdr": "The p-value adjusted as by Benjamini and Hochberg.",
    "p_up": "The one-sided p-value for up.",
    "p_down": "The one-sided p-value for down.",
    "size": "The set's members among the scored genes.",
    "listed": "The set's members in its file.",
    "replicate": "The replicate's number.",
    "scores": "Whether the row is about genes or gene sets.",
    "cluster": "The cluster of genes, which all studies share.",
    "bicluster": "The bicluster's number.",
    "method": "The way of merging or combining the studies.",
    "classifier": "The classifier.",
    "accuracy": "The share of test samples put in the right group.",
    "balanced_accuracy": "That share within each group, averaged over the groups.",
    "discoveries": "The genes that the method calls.",
    "idr": "The integration-driven discovery rate: the share of its calls that no study makes alone.",
}
_PER_STUDY = {
    "effect_in_": "The study's own effect, case minus control.",
    "se_in_": "The standard error of the study's own effect.",
    "z_in_": "The study's own evidence as a standard normal score. Positive is up.",
    "score_in_": "The set's score in the study. Positive is up.",
    "p_up_in_": "The set's one-sided p-value for up in the study.",
    "p_down_in_": "The set's one-sided p-value for down in the study.",
}
_STABLE = {
    "call": "The call with all the samples.",
    "score_up": "The score for up with all the samples.",
    "score_down": "The score for down with all the samples.",
    "share_called": "The larger of the next two shares.",
    "share_up": "The share of replicates that call it up.",
    "share_down": "The share of replicates that call it down.",
}
_IN_TABLE = {
    "study_summary": {
        "up_is": "What up means in this study, with the size of each group.",
        "design": "Whether the samples are paired.",
        "test": "How its genes were tested.",
        "format": "The kind of file read.",
        "scale": "The scale of the values that were tested.",
        "transform": "What was done to the values first.",
        "identifiers": "The kind of gene name.",
        "rows_read": "The rows in its file.",
        "rows_lost": "The rows that did not become a gene, and why.",
        "genes_tested": "The genes that have a z-score.",
        "samples": "The samples used.",
        "genes": "The genes read.",
        "genes_usable": "The genes with enough values to merge.",
        "genes_merged": "The usable genes that every study has.",
        "values_imputed": "The missing values filled from the nearest genes.",
        "mix_gap": "How far its mix of samples seems to be from the other studies'.",
        "recentred": "Whether its zero was moved to allow for that.",
    },
    "studies": {
        "data": "Its matrix, or table of results.",
        "samples": "Its sample table or CLS file.",
        "group": "The sample table's column that holds the groups.",
        "case": "The group that is higher when a gene is up.",
        "control": "The group that the case is compared with.",
        "positive": "For a table of results, the group that is higher where the effect is positive.",
        "subset": "Which samples to keep, such as centre=AA.",
        "pair": "The column that names each sample's subject.",
        "covariates": "The columns to adjust for.",
        "annotation": "A map from probes or other ids to genes.",
        "scale": "log, linear, counts or as-is; inferred if empty.",
        "groups_found": "The groups that its files name.",
    },
    "agreement": {
        "verdict": "agrees; weak (leans with the others); differs (has signal of its own); reversed; or no "
        "signal. The last two do not count towards a call.",
        "correlation": "Of its z-scores with the other studies' consensus.",
        "top_genes_z": "Its mean z-score on the consensus's strongest genes, positive where the signs agree.",
        "p_agreement": "How often chance agrees with the other studies this well.",
        "p_signal": "How often chance shows this much change.",
        "shuffles": "The rotations of its samples behind p_signal; 0 for a study without samples.",
        "called_without": "Of the genes that every study measured, those that would be called in all the "
        "others if it were left out.",
        "evidence": "The verdict in a sentence.",
    },
    "pairs": {
        "other": "The study that it is compared with.",
        "verdict": "concordant, partly concordant, opposed or unrelated.",
        "p_concordance": "A small value rejects that every gene does the same in both.",
        "p_discordance": "A small value rejects that the two are independent.",
        "correlation": "Of their z-scores.",
    },
    "gene_sets": {
        "score_up": "The probability that more of its members replicate up than expected (Lai's CES).",
        "score_down": "The probability that more of its members replicate down than expected.",
        "p_up": "How often a random set of this size scores as high for up.",
        "p_down": "How often a random set of this size scores as high for down.",
        "q_up": "p_up adjusted as by Benjamini and Hochberg. A call needs this, fdr_up and p_in_each_up.",
        "q_down": "p_down adjusted likewise. A call needs this, fdr_down and p_in_each_down.",
        "p_in_each_up": "The p-value against the set's rising in fewer studies than are required.",
        "p_in_each_down": "The p-value against the set's falling in fewer studies than are required.",
        "positive_in_all": "The members with a positive z-score in every study.",
        "negative_in_all": "The members with a negative z-score in every study.",
        "leading_genes": "Up to 20 members that score above the average gene, best first.",
    },
    "calls": {
        "min_studies": "The studies in which a gene must move.",
        "up": "The genes called up.",
        "down": "The genes called down.",
        "up_where_measured": "More genes, which fewer studies measured, called up in all of those.",
        "down_where_measured": "More genes, which fewer studies measured, called down in all of those.",
    },
    "models": {
        "model": "The concordance model.",
        "log_likelihood": "How well it fits. tiered centres the z-scores, so it compares only roughly.",
        "parameters": "The number of values fitted.",
        "bic": "The Bayesian information criterion. Lower is better.",
        "converged": "Whether the fit had stopped improving.",
        **{f"genes_{way}": f"The genes that it calls {way}." for way in ("up", "down")},
        **{
            f"{kind}_spearman_{way}": f"The rank correlation of its {kind} scores for {way} with the first's."
            for kind in ("gene", "set")
            for way in ("up", "down")
        },
    },
    "effects": {
        "effect": "Case minus control in this study; a log2 ratio if its values are on a log scale.",
        "standardised": "The effect in standard deviations (Hedges' g).",
        "standardised_se": "The standardised effect's standard error.",
    },
    "combined": {
        "fdr_small_sample": "The FDR with each error widened to match its study's p. A call needs both.",
        "tau2": "The variance of the true effects between studies.",
        "i2": "The percentage of the effects' spread that is due to real differences between studies.",
        "q": "Cochran's Q, which measures those differences.",
        "p_heterogeneity": "The p-value of Q.",
        "p_unsigned": "The p-value from the studies' two-sided p-values, whatever their signs.",
        "score_up": "The probability that it is differential, and up in every study that measured it.",
        "score_down": "The probability that it is differential, and down in every study that measured it.",
        "differential": "The probability that it is differential.",
        "concordant": "The probability that it is differential, with one sign.",
        "discordant": "The probability that it is differential, with both signs.",
    },
    "lrt": {
        "null": "The simpler model.",
        "studies": "The studies that it was tested on.",
        "genes": "The genes used.",
        "null_log_likelihood": "How well the simpler model fits.",
        "statistic": "Twice the general model's gain in log likelihood.",
        "critical_value": "The statistic that 5% of the bootstrap replicates exceed.",
        "p": "The bootstrap p-value.",
        "rejected": "Whether the simpler model is rejected at 5%.",
    },
    "stability": {
        "direction": "Whether the row is about the scores for up or for down.",
        "correlation": "The kind of correlation.",
        **{f"q{share}": f"Its {share}% quantile over the replicates." for share in _QUANTILES},
    },
    "gene_stability": _STABLE,
    "set_stability": _STABLE,
    "replicates": {
        "direction": "Whether the row is about the scores for up or for down.",
        "called": "The calls in this replicate.",
        "pearson": "The correlation of its scores with the full analysis's.",
        "spearman": "The same, of their ranks.",
    },
    "problems": {
        "level": "error, warning or info.",
        "field": "The study sheet's column, or the option, to change.",
        "file": "The file concerned.",
        "place": "Where in that file.",
        "cause": "What is wrong.",
        "remedy": "What to do.",
    },
    "tests": {
        "call": "The finding at the chosen FDR: up or down for two groups, differs for more, or none.",
        "effect": "The difference between the groups, on the merged scale.",
        "information_gain": "How much the gene's state tells of a sample's group.",
    },
    "biclusters": {
        "genes": "The genes in its cluster.",
        "samples": "Its samples.",
        "mean": "The mean of its standardised values.",
        "sd": "Their standard deviation.",
    },
    "convergence": {
        "r_hat": "Near 1 if the chains agree; over 1.1 if they settled on different partitions.",
        "cluster_agreement": "The adjusted Rand index of their clusters of genes; 1 if they are the same.",
        "p_c0_difference": "The mean difference between their probabilities of the baseline.",
        "c0_variance": "The variance of the baseline, C0.",
    },
    "trace": {
        "chain": "The chain's number.",
        "sweep": "The sweep's number.",
        "log_posterior": "How well the partition fits.",
        "biclusters": "The biclusters after this sweep.",
        "clusters": "The clusters of genes after this sweep.",
        "splits_and_merges": "The splits and merges accepted.",
    },
    "summary": {
        "held_out_balanced_accuracy": "On a study left out, averaged over groups and classifiers.",
        "cv_accuracy": "The share of samples put in the right group in cross-validation.",
        "cv_balanced_accuracy": "That share within each group, averaged over the groups.",
        "cat_100": "The share of its best 100 genes that are true, or else in a left-out study's 100.",
    },
    "leave_one_study_out": {"held_out": "The study that was left out, and then classified."},
    "cross_validation": {"repeat": "The round of cross-validation."},
    "cat": {
        "list_size": "How many of the best genes are compared.",
        "proportion": "The share of them that are true, or else among as many of a left-out study's best.",
    },
    "idr": {
        "fdr": "The FDR of the calls.",
        "irr": "The share of the single studies' calls that the method loses.",
    },
    "truth": {"truth": "What the simulation made the gene do in every study."},
}
_MATRICES = {  # the user names all their columns but the first
    "zscores": ("STUDY", "The study's evidence as a standard normal score. Positive is up."),
    "lrt_replicates": ("TEST", "The test's statistic on data simulated under its simpler model."),
    "merged": ("SAMPLE", "The sample's value on the common scale."),
    "p_c0": ("SAMPLE", "The probability that the value lies in the baseline, C0."),
    "p_signed": ("SAMPLE", "The probability that the value is above the baseline, less that it is below."),
}


def entry(table: str, column: str) -> tuple[str, str]:
    """A column's heading in a glossary, such as z_in_STUDY, and its meaning."""
    if table in _MATRICES and column not in ("gene", "replicate"):
        return _MATRICES[table]
    for prefix, meaning in _PER_STUDY.items():
        if column.startswith(prefix):
            return f"{prefix}STUDY", meaning
    unknown = "From the study's own files." if table.endswith(".samples") else ""
    return column, _IN_TABLE.get(table, {}).get(column) or COLUMNS.get(column, unknown)


def explain(table: str, column: str) -> str:
    """What a column means, in a sentence or two; empty if it is unknown."""
    return entry(table, column)[1]
