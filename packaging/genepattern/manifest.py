"""A module's manifest and parameter groups, from its command's declared options."""

import json
import re
from typing import NamedTuple

from module.parameters import ANALYSES, CORES, STUDIES, dotted, own_options

from samesign.options.base import Option
from samesign.options.kinds import Choice, File, Flag, Number, Several
from samesign.version import __version__

CATEGORY = "differential expression"
_TEXT = "tsv;txt;csv;gz;xlsx"
_KINDS = {"odf": "Dataset"}  # a server knows an ODF file by its model, and others by their ending
_INPUT_FORMATS = {
    "data_files": f"gct;res;Dataset;rnk;h5ad;{_TEXT}",
    "class_files": f"cls;{_TEXT}",
    "annotation_files": f"chip;{_TEXT}",
    "gene_sets": "gmt;gmx;grp",
    "truth": "grp;gmt;txt",
    "z": f"gct;{_TEXT}",
    "onto": "npz",
}
OUTPUTS = {  # those that other jobs take
    "zscores": ("zscores.gct",),
    "concord": ("genes.odf", "genes.rnk", "gene_sets.odf", "zscores.gct"),
    "stability": ("gene_stability.odf", "set_stability.odf"),
    "combine": ("combined.odf", "combined.rnk", "zscores.gct"),
    "merge": ("merged.gct", "merged.cls", "merged.studies.cls", "tests.odf", "tests.rnk", "merge_model.npz"),
}


class Site(NamedTuple):
    """What differs between the servers that the modules are built for."""

    image: str
    authority: str


def module_name(command: str) -> str:
    return f"Samesign.{command.capitalize()}"


def summary(command: str) -> str:
    return (ANALYSES[command].__doc__ or "").splitlines()[0]


def parameter_groups(command: str) -> dict[str, list[Option]]:
    own = own_options(command)
    groups = {
        "Studies": [each for each in STUDIES if not each.advanced],
        "Design": [each for each in STUDIES if each.advanced],
        "Analysis": [each for each in own if not each.advanced],
        "Advanced": [each for each in own if each.advanced],
    }
    return {name: options for name, options in groups.items() if options}


def paramgroups(command: str) -> str:
    groups = [
        {
            "name": name,
            "description": "",
            "hidden": options[0].advanced,
            "parameters": [dotted(each.name) for each in options],
        }
        for name, options in parameter_groups(command).items()
    ]
    return json.dumps(groups, indent=2) + "\n"


def manifest(command: str, site: Site) -> str:
    options = [each for group in parameter_groups(command).values() for each in group]
    arguments = " ".join(f"<{dotted(each.name)}>" for each in options)
    endings = [name.rpartition(".")[2] for name in OUTPUTS.get(command, ())]
    formats = dict.fromkeys(_KINDS.get(ending, ending) for ending in endings)
    entries = {
        "LSID": f"urn:lsid:{site.authority}:samesign.module.analysis:{command}:{__version__}",
        "name": module_name(command),
        "description": summary(command),
        "author": "The samesign authors",
        "version": f"samesign {__version__}",
        "categories": CATEGORY,
        "taskType": CATEGORY,
        "taskDoc": "doc.html",
        "language": "Python",
        "os": "any",
        "cpuType": "any",
        "privacy": "public",
        "quality": "development",
        "fileFormat": ";".join([*formats, "tsv", "html", "png", "svg", "json"]),
        "job.docker.image": site.image,
        "job.cpuCount": str(CORES),
        "job.memory": "8Gb",
        "commandLine": f"python <libdir>run.py {command} {arguments}",
    }
    for number, option in enumerate(options, 1):
        entries |= {f"p{number}_{key}": value for key, value in _parameter(option).items()}
    return "".join(f"{key}={_escaped(value)}\n" for key, value in entries.items())


def default_text(option: Option) -> str:
    if isinstance(option.kind, Flag):
        return "yes" if option.default else "no"
    if isinstance(option.kind, Several):
        return ",".join(option.default)
    return "" if option.default is None else str(option.default)


def description(option: Option) -> str:
    """The option's help, in which other options go by their names in the form."""
    text = re.sub(r"--([a-z-]+)", lambda flag: flag[1].replace("-", "."), option.help).replace("`", "")
    if isinstance(option.kind, Several) and isinstance(option.element, Choice):
        return f"{text} One or more of {', '.join(option.element.values)}, separated by commas."
    if isinstance(option.kind, Number) and option.kind.words:
        return f"{text} Give {option.kind.wanted}."
    return text


def _parameter(option: Option) -> dict[str, str]:
    """Every parameter is optional to the server, since a study sheet or z-scores can stand for the others."""
    name = dotted(option.name)
    entries = {
        "name": name,
        "description": description(option),
        "default_value": default_text(option),
        "optional": "on",
        "prefix_when_specified": f"--{name}=",
        "numValues": "0..1",
        "type": "java.lang.String",
        "TYPE": "TEXT",
        "value": "",
    }
    match option.kind:
        case File() | Several(File()):
            entries |= {"type": "java.io.File", "TYPE": "FILE", "MODE": "IN"}
            entries["fileFormat"] = _INPUT_FORMATS.get(option.name, _TEXT)
            entries["numValues"] = "0+" if isinstance(option.kind, Several) else "0..1"
        case Choice(values):
            unset = ["=(not set)"] * (option.default is None)
            entries["value"] = ";".join([*unset, *(f"{value}={value}" for value in values)])
        case Flag():
            entries["value"] = "no=no;yes=yes"
        case Number(whole=whole, words=()):
            kind = "Integer" if whole else "Float"
            entries |= {"type": f"java.lang.{kind}", "TYPE": "Integer" if whole else "Floating Point"}
    return entries


def _escaped(value: str) -> str:
    """As a Java properties file needs: ASCII, with its separators marked."""
    marked = re.sub(r"[\\:=#!]", r"\\\g<0>", value)
    return re.sub(r"[^ -~]", lambda letter: f"\\u{ord(letter[0]):04x}", marked)
