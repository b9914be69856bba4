"""What each table of a run is called, what it holds, and where the report shows it."""

from typing import Literal, NamedTuple

Section = Literal["studies", "agreement", "results", "fit", "data", "notes"]


class About(NamedTuple):
    section: Section
    title: str
    text: str = ""
    by_sample: bool = False  # such a table stays in the run folder, since a report is sent to others


TABLES = {
    "study_summary": About("studies", "What was read", "Each study, and what was done to it."),
    "studies": About("studies", "The drafted study sheet", "Edit it in studies.tsv."),
    "agreement": About(
        "agreement", "Verdicts", "How each study moves with the others, over all the scored genes."
    ),
    "pairs": About("agreement", "Pairs of studies", "Whether each two studies agree across the genome."),
    "genes": About(
        "results",
        "Genes",
        "Every scored gene, best first. A gene replicates if it changes, with one sign, in each of the "
        "studies required. One that fewer studies measured is judged on those alone.",
    ),
    "gene_sets": About(
        "results",
        "Gene sets",
        "Best first. A set is called if its genes replicate more than others do, and it moves in each study "
        "required.",
    ),
    "calls": About("results", "Calls by the number of studies required"),
    "combined": About("results", "Combined results", "Best first. These calls do not test replication."),
    "lrt": About("results", "Likelihood ratio tests", "Each simpler model against the general one."),
    "stability": About(
        "results", "Stability of the scores", "How the replicates' scores correlate with the full analysis's."
    ),
    "gene_stability": About("results", "Stability of each gene"),
    "set_stability": About("results", "Stability of each gene set"),
    "tests": About("results", "Genes that differ between groups", "Tested within studies, best first."),
    "biclusters": About("results", "Biclusters", "Blocks of genes and samples that stand off the baseline."),
    "summary": About("results", "The methods compared", "Best first."),
    "leave_one_study_out": About(
        "results", "Each study left out", "Classifiers trained on the other studies, and tested on this one."
    ),
    "models": About("fit", "Models", "The first makes the calls."),
    "convergence": About("fit", "Convergence", "How far the sampler's two chains agree."),
    "problems": About("notes", "Problems"),  # the report has these as sentences
    "zscores": About("data", "Z-scores", "Every gene that any study tested."),
    "effects": About("data", "Each study's tests", "One row for each gene and study."),
    "truth": About("data", "The simulated truth"),
    "lrt_replicates": About("data", "Bootstrap statistics"),
    "replicates": About("data", "Replicates"),
    "merged": About("data", "The merged matrix", by_sample=True),
    "merged_samples": About("data", "The merged samples", by_sample=True),
    "p_c0": About("data", "Probability of the baseline", by_sample=True),
    "p_signed": About("data", "Signed probability", by_sample=True),
    "bicluster_genes": About("data", "Each gene's cluster"),
    "bicluster_samples": About("data", "Each bicluster's samples", by_sample=True),
    "cross_validation": About("data", "Cross-validation"),
    "cat": About("data", "Correspondence at the top"),
    "idr": About("data", "Integration-driven discoveries"),
    "trace": About("data", "The sampler's trace"),
}
FIGURE_SECTIONS: dict[str, Section] = {"agreement": "agreement", "trace": "fit"}  # the rest stand together


def about(table: str) -> About:
    if table.endswith(".samples"):
        return About("data", f"The samples of {table.removesuffix('.samples')}", by_sample=True)
    return TABLES.get(table) or About("results", table.replace("_", " ").capitalize())
