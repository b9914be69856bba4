"""The end of the report: the fit, the methods, the citations, and how to repeat the run."""

from collections.abc import Mapping, Sequence
from typing import Any

from samesign.options.base import Option
from samesign.options.commands import COMMANDS
from samesign.options.typed import command_line
from samesign.report.markup import Html, folded, grid, joined, prose, tag
from samesign.report.references import accessions_in, papers_mentioned
from samesign.report.tables import shown

Record = Mapping[str, Any]

_PER_STUDY = {
    "power": "Strength of its signal, against the others'",
    "graded_power": "Its share in the effects that the studies have in common",
    "centre": "Shift taken off its z-scores",
    "null_width": "Spread of its unchanged genes",
}
_ON_OFF = ("power", "null_width", "null_share", "passes")


def fit(record: Record) -> Html:
    """The fitted values that a reader can judge. run.json has them all."""
    fitted = record["fitted"]
    parts = [_fitted(f"Fitted: {name}", part) for name, part in fitted.items() if isinstance(part, dict)]
    return joined(parts, _fitted("Settings and fitted values", fitted))


def methods(record: Record) -> Html:
    if not record["methods"]:
        return Html()
    seed = record["options"].get("seed")
    software = f"The analysis used samesign {record['versions']['samesign']}"
    software += "." if seed is None else f", with seed {seed}."
    return _to_copy(tag("p", " ".join([*record["methods"], software]), class_="paragraph"))


def citations(record: Record, captions: Sequence[str]) -> Html:
    papers = [
        tag("li", str(paper), paper.doi and [" ", _link(f"doi:{paper.doi}", f"https://doi.org/{paper.doi}")])
        for paper in papers_mentioned([*record["methods"], *captions])
    ]
    names = [*record["studies"], *(each["name"] for each in record["inputs"])]
    data = [tag("li", f"{each.archive}: ", _link(each.name, each.address)) for each in accessions_in(names)]
    found = "These accessions appear in the names of the studies and their files. Cite their authors too."
    return joined(
        _to_copy(tag("ol", papers)) if papers else None,
        tag("div", tag("h3", "Data"), tag("p", found, class_="lead"), tag("ul", data), class_="card")
        if data
        else None,
    )


def rerun(record: Record) -> Html:
    options, given = COMMANDS[record["command"]], record["options"]
    rows = [_option_row(each, given[each.name]) for each in options.declared() if each.name in given]
    inputs = [[each["name"], tag("code", each["sha256"])] for each in record["inputs"]]
    versions = ", ".join(f"{name} {version}" for name, version in record["versions"].items())
    return joined(
        _to_copy(
            tag("pre", "samesign rerun RUN_FOLDER --out again"),
            "This checks that no input has changed, and repeats the run from its folder.",
        ),
        _to_copy(
            tag("pre", command_line(options(**given), out="results")),
            "The run's own command. Files are named without their folders, which run.json has.",
        ),
        tag(
            "div",
            tag("h3", "Inputs and versions"),
            grid(["File", "SHA-256"], inputs),
            tag("p", versions, class_="aside"),
            folded("Every option", grid(["Option", "Value", "Meaning"], rows)),
            class_="card",
        ),
    )


def _fitted(title: str, values: Mapping[str, Any]) -> Html:
    if values.get("graded_weight", 0) > 0.5:  # the on-off account's values say nothing of the calls
        values = {name: value for name, value in values.items() if name not in _ON_OFF}
    else:
        values = {name: value for name, value in values.items() if name != "graded_power"}
    single = [
        [tag("dt", name.replace("_", " ")), tag("dd", prose(shown(value)))]
        for name, value in values.items()
        if isinstance(value, str | int | float)
    ]
    if not single:
        return Html()
    names = [name for name in _PER_STUDY if name in values]
    rows = zip(values.get("studies", ()), *(map(shown, values[name]) for name in names), strict=False)
    by_study = grid(["Study", *map(_PER_STUDY.get, names)], rows) if names else None
    return tag("div", tag("h3", title), tag("dl", single), by_study, class_="card")


def _option_row(option: Option, value: Any) -> list[object]:
    values = value if isinstance(value, list) else [value]
    text = ", ".join(shown(one) if one is None or isinstance(one, bool) else str(one) for one in values)
    return [tag("code", option.flag), text or shown(None), prose(option.help)]


def _link(text: str, address: str) -> Html:
    return tag("a", text, href=address, rel="noreferrer")


def _to_copy(content: Html, lead: str = "") -> Html:
    said = tag("p", lead, class_="lead") if lead else None
    return tag("div", said, tag("div", content, data_copy=True), class_="card")
