"""The page that a module's Documentation link opens."""

from manifest import OUTPUTS, default_text, description, module_name, parameter_groups, summary
from module.parameters import dotted

from samesign.report.markup import grid, joined, tag
from samesign.version import __version__

STYLE = (
    "body { max-width: 60em; margin: 2em auto; padding: 0 1em; font: 15px/1.5 system-ui, sans-serif }"
    "table { border-collapse: collapse; width: 100% } td:first-child { width: 12em; font-weight: 600 }"
    "th, td { padding: 4px 10px 4px 0; border-top: 1px solid #ddd; text-align: left; vertical-align: top }"
)
STEPS = (
    "Add Boston.gct, Michigan.gct and Stanford.gct to data.files: one matrix a study, with genes in rows.",
    "Add Boston.cls, Michigan.cls and Stanford.cls to class.files, in any order.",
    "If the rows are probes, add the platform's CHIP file to annotation.files.",
    "Type the two groups into case and control, as the CLS files name them. Up will mean higher in the case.",
    "Run the job, and open report.html.",
)
_RANKED = "The genes from up to down, for GSEAPreranked."
_NUMBERS = "The numbers of the table of that name, as an ODF Dataset. A row's description is its call."
_FILES = {
    "report.html": "The answer, warnings, tables, figures, a methods paragraph and citations, in one file.",
    "*.tsv": "Every table, at full precision. The report explains each column.",
    "figures/": "Every figure, as PNG and SVG.",
    "run.json": "The options, input checksums and versions.",
}
_EXPORTS = {
    "zscores.gct": "Each gene's z-score in each study; NaN where a study lacks it.",
    "merged.gct": "All the samples on one scale.",
    "merged.cls": "The group of each sample of merged.gct. Class 0 is that of the first sample.",
    "merge_model.npz": "The saved merge. Give it as onto, to put a later study on the same scale.",
    "merged.studies.cls": "The study of each sample of merged.gct.",
}
MESSAGES = (
    "A job with bad input fails, and stderr.txt gives the file, the cause and the remedy. Warnings are in "
    "stdout.txt and in the report. Where a message names an option such as --min-studies, the parameter here "
    "is min.studies."
)


def documentation(command: str) -> str:
    name = module_name(command)
    parameters = [
        joined(
            tag("h3", title),
            grid(
                ["Name", "Meaning", "Default"],
                (
                    [dotted(each.name), description(each), default_text(each).replace(",", ", ")]
                    for each in group
                ),
            ),
        )
        for title, group in parameter_groups(command).items()
    ]
    exported = {
        file: _EXPORTS.get(file, _RANKED if file.endswith(".rnk") else _NUMBERS)
        for file in OUTPUTS.get(command, ())
    }
    body = tag(
        "body",
        tag("h1", name),
        tag("p", summary(command), f" It runs samesign {__version__}, which has the MIT licence."),
        tag("h2", "Example"),
        tag("ol", (tag("li", step) for step in STEPS)),
        tag("p", MESSAGES),
        tag("h2", "Parameters"),
        parameters,
        tag("h2", "Output files"),
        grid(["File", "Content"], (_FILES | exported).items()),
    )
    head = tag("head", tag("meta", charset="utf-8"), tag("title", name), tag("style", STYLE))
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang='en')}\n"
