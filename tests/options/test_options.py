import shlex
import subprocess
import sys
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesign import InputError
from samesign.cli.parser import build_parser
from samesign.options.commands import COMMANDS
from samesign.options.concord import ConcordOptions
from samesign.options.typed import command_line


def parse(words):
    values = vars(build_parser().parse_args(words))
    return COMMANDS[values.pop("command")](**values)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_example_in_the_help_is_a_valid_command(name):
    assert parse([name, *shlex.split(COMMANDS[name].example)]).out is not None


def test_every_bad_value_is_reported_at_once_with_what_is_allowed():
    with pytest.raises(InputError) as caught:
        ConcordOptions("sheet", fdr=5, min_studies="2.5", model="mash", seed=float("nan"))
    assert {note.field for note in caught.value.notes} == {"fdr", "min_studies", "model", "seed"}
    assert "tiered, exchangeable" in str(caught.value)


@pytest.mark.parametrize("inputs", [{}, {"sheet": "a.tsv", "z": "z.tsv"}])
def test_concord_takes_a_sheet_or_z_scores_but_not_both(inputs):
    with pytest.raises(InputError, match="Give a study sheet, or z-scores"):
        ConcordOptions(**inputs)


@given(
    without=st.lists(st.text("a $'\"-;,é", min_size=1).filter(lambda name: name != "--"), max_size=3),
    fdr=st.floats(0.001, 0.5),
    model=st.lists(st.sampled_from(["tiered", "general", "multiset"]), min_size=1),
    keep_all=st.booleans(),
)
def test_the_printed_command_gives_the_same_options(without, fdr, model, keep_all):
    options = ConcordOptions("-my sheet", without=without, fdr=fdr, model=model, keep_all=keep_all, out="o")
    assert asdict(parse(shlex.split(command_line(options))[1:])) == asdict(options)


def test_paths_that_no_system_has_are_refused_and_odd_ones_are_kept():
    for path in ("", "a\0b", "x" * 300):
        with pytest.raises(InputError, match="a file's path"):
            ConcordOptions(path)
    assert ConcordOptions("~$studies.xlsx").sheet.name == "~$studies.xlsx"


def test_help_loads_no_numerical_library():
    code = "import sys; from samesign.cli.main import run; run([]); print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.endswith(
        "False\n"
    )
