"""A module's parameters: those that describe the studies, then the command's own options."""

from dataclasses import replace

from samesign.options.base import Option, Options, SheetOptions
from samesign.options.commands import COMMANDS
from samesign.options.kinds import Choice, File, Folder, Several, Text
from samesign.studies.scale import SCALES

ANALYSES = {name: options for name, options in COMMANDS.items() if issubclass(options, SheetOptions)}

_EACH = "Give one for all studies, or one for each: Boston=DEAD, Stanford=dead."
FILES = [
    Option(
        "data_files",
        (),
        Several(File()),
        "One file a study: a matrix (GCT, RES, ODF, text) or a table of results. A study is named after its "
        "file, less the ending.",
    ),
    Option(
        "class_files",
        (),
        Several(File()),
        "Each study's CLS file or sample table, named as its data file is: Boston.gct goes with Boston.cls.",
    ),
    Option(
        "annotation_files",
        (),
        Several(File()),
        "To turn probes into genes: one CHIP or other annotation file for all studies, or each study's own, "
        "named as its data file is.",
    ),
]
COLUMNS = [  # of the study sheet
    Option("case", None, Text(), f"The group that is higher when a gene is up. It is never guessed. {_EACH}"),
    Option("control", None, Text(), f"The group that the case is compared with. {_EACH}"),
    Option(
        "positive",
        None,
        Text(),
        f"For tables of results: the group that is higher where the effect is positive. {_EACH}",
        advanced=True,
    ),
    Option("group", None, Text(), "The sample tables' column that holds the groups.", advanced=True),
    Option("pair", None, Text(), "The sample tables' column that names each subject.", advanced=True),
    Option("covariates", None, Text(), "Their columns to adjust for, separated by commas.", advanced=True),
    Option(
        "scale",
        None,
        Choice(SCALES),
        "The scale of the values; by default inferred. `log` is base 2, and TPM, FPKM and CPM are `linear`.",
        advanced=True,
    ),
]
SHEET = Option(
    "study_sheet",
    None,
    File(),
    "For studies with different designs: a study sheet, in place of case, control and the like. Give every "
    "file that it names above.",
)
STUDIES = [*FILES, *COLUMNS, SHEET]

CORES = 2
_SET_BY_WRAPPER = {"sheet", *(each.name for each in Options.declared())} - {"threads"}
_REWORDED = {
    # <job.cpuCount> in the command line would stop a server that has no default for it from installing us.
    "threads": "Threads to use. Ask the server for as many cores. It changes only the speed.",
    "without": "Leave out these studies, separated by commas.",
    "z": "In place of data files: tables of genes, then one column of z-scores a study.",
    "onto": "Put the studies on the scale of an earlier merge, by its method and settings: its "
    "merge_model.npz.",
}


def own_options(command: str) -> list[Option]:
    """The command's options. A server passes files, never folders."""
    return [
        replace(
            each,
            default=CORES if each.name == "threads" else each.default,
            help=_REWORDED.get(each.name, each.help),
            kind=File() if isinstance(each.kind, Folder) else each.kind,
        )
        for each in ANALYSES[command].declared()
        if each.name not in _SET_BY_WRAPPER
    ]


def dotted(name: str) -> str:
    """An option's name as GenePattern spells it."""
    return name.replace("_", ".")
