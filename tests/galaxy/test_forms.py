"""The tools' XML is held to the declared options, and to the study sheet."""

import re
from functools import cache

import pytest

from galaxy.tool_xml import TOOLS, expanded
from samesign.options.commands import COMMANDS
from samesign.options.kinds import Choice, Flag, Number, Several, Text
from samesign.studies.scale import SCALES
from samesign.studies.sheet import COLUMNS
from samesign.version import __version__

ANALYSES = sorted(COMMANDS.keys() - {"demo", "init", "rerun"})
SET_BY_GALAXY = {"sheet", "out", "force", "threads", "scheduler"}  # its administrator says where jobs run
OPTIONS = [
    pytest.param(command, option, id=f"{command} {option.flag}")
    for command in ANALYSES
    for option in COMMANDS[command].declared()
    if option.name not in SET_BY_GALAXY
]


@cache
def tool(command):
    return expanded(TOOLS / f"samesign_{command}.xml")


def fields(command, argument):
    return tool(command).findall(f"inputs//param[@argument='{argument}']")


@pytest.mark.parametrize(("command", "option"), OPTIONS)
def test_each_option_has_its_default_bounds_and_choices(command, option):
    assert fields(command, option.flag), "the form lacks it"
    for field in fields(command, option.flag):
        match option.element:
            case Number(low, high, whole, ()):
                assert field.get("type") == ("integer" if whole else "float")
                assert [float(field.get(name)) for name in ("value", "min", "max")] == [
                    option.default,
                    low,
                    high,
                ]
            case Number(low, high, _, words):
                typed = [*map(str, range(high + 2)), "all", "most", "1.5", "", "2; ls"]
                allowed = {text for text in typed if re.match(field.findtext("validator"), text)}
                assert allowed == {*map(str, range(low, high + 1)), *words}
                assert field.get("value") == option.default
            case Choice(values):
                offered = {each.get("value"): each.get("selected") == "true" for each in field.iter("option")}
                offered.pop("onto", None)  # the form's way to --onto
                default = option.default if isinstance(option.kind, Several) else [option.default]
                assert offered == {value: value in default for value in values}
            case Flag():
                assert [field.get(name) for name in ("truevalue", "falsevalue", "checked")] == [
                    option.flag,
                    "",
                    "false",
                ]
            case Text():
                assert (field.get("type"), field.get("value")) == ("text", None)
            case _:
                assert field.get("type") == "data"


@pytest.mark.parametrize(("command", "option"), [each for each in OPTIONS if each.values[1].name != "z"])
def test_each_field_reaches_its_own_flag(command, option):
    variable = rf"\$(\w+\.)?{option.name}\b"
    if isinstance(option.element, Text):
        pattern = rf"{option.flag}=\${{shlex.quote\(str\({variable}\)\)}}"
    else:
        pattern = variable if isinstance(option.kind, Flag) else rf"{option.flag} '?{variable}"
    assert re.search(pattern, tool(command).findtext("command"))


@pytest.mark.parametrize("command", ANALYSES)
def test_the_form_has_nothing_undeclared(command):
    arguments = {field.get("argument") for field in tool(command).findall("inputs//param[@argument]")}
    assert arguments <= {*COLUMNS, *(option.flag for option in COMMANDS[command].declared())}
    for scale in fields(command, "scale"):
        assert {each.get("value") for each in scale.iter("option")} == set(SCALES)
    assert tool(command).get("version").startswith(f"{__version__}+galaxy")
    assert r'--threads "\${GALAXY_SLOTS:-1}"' in tool(command).findtext("command")


def test_every_column_of_the_sheet_can_be_filled_in():
    assert [column for column in COLUMNS if not fields("concord", column)] == []
