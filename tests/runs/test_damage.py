"""A damaged run folder gives a result or a clear message, never a traceback."""

import json
import random
import shutil
from contextlib import suppress
from functools import reduce
from operator import getitem

import pandas as pd
import pytest

import samesign
from runs.stored import LATEST
from samesign import InputError
from samesign.jobs.gather import gather
from samesign.jobs.reopen import StoredConcordance, reopen
from samesign.options.concord import ConcordOptions
from samesign.runs.folder import check_destination

STRANGE = [None, True, -1, 1e300, "", "\0", "x" * 5000, "../up", "rerun", [], [[]], [None], {}, {"path": 1}]


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(LATEST, tmp_path / "copy") / "run"


def places(value, place=()):
    """Every entry of a JSON value, but only the first of a list."""
    inner = (
        value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    )
    for key, each in inner:
        yield (*place, key)
        yield from places(each, (*place, key))


def mangled(content, rng):
    """Cut short, or with a few bytes changed, most often near the ends, where the headers are."""
    at = int(len(content) * rng.betavariate(0.15, 0.15)) % len(content)
    if rng.random() < 0.2:
        return content[:at]
    return content[:at] + rng.randbytes(rng.choice([1, 1, 4])) + content[at + rng.choice([1, 1, 4]) :]


def test_any_entry_of_the_record(run, monkeypatch):
    def read_the_input(**given):
        ConcordOptions(**given)
        return intact

    intact, text, rng = reopen(run), (run / "run.json").read_text(), random.Random(0)
    monkeypatch.setattr("samesign.jobs.concord.concord", read_the_input)
    refused = 0
    for *parents, key in places(json.loads(text) | {"fitted": {}}):
        for value in ["no such entry", *rng.sample(STRANGE, 3)]:
            record = json.loads(text)
            holder = reduce(getitem, parents, record)
            holder.pop(key) if value == "no such entry" else holder.__setitem__(key, value)
            (run / "run.json").write_text(json.dumps(record))
            for use in (reopen, samesign.rerun, lambda folder: check_destination(folder, force=True)):
                try:
                    use(run)
                except InputError as error:
                    assert error.notes[0].file and error.notes[0].remedy
                    refused += 1
    assert refused > 200


def test_a_damaged_companion_is_refused_or_changes_nothing(run):
    path, rng = run / "zscores.origin.npz", random.Random(0)
    content, options = path.read_bytes(), ConcordOptions(z=run / "zscores.tsv")
    intact, refused = gather(options), 0
    for _ in range(60):
        path.write_bytes(mangled(content, rng))
        try:
            found = gather(options)
        except InputError as error:
            assert error.notes[0].file == str(path)
            refused += 1
        else:
            assert found.origins == intact.origins
            assert [each.own_signal for each in found.studies] == [each.own_signal for each in intact.studies]
            pd.testing.assert_frame_equal(found.effects_table(), intact.effects_table())
    assert refused > 30


@pytest.mark.parametrize(
    "name", ["run.json", "scores.npy", "genes.tsv", "agreement.tsv", "zscores.origin.npz"]
)
def test_a_run_with_a_damaged_file_opens_as_far_as_it_can(run, name):
    content, rng = (run / name).read_bytes(), random.Random(0)
    for _ in range(15):
        (run / name).write_bytes(mangled(content, rng))
        with suppress(InputError if name == "run.json" else ()):
            opened = reopen(run)
            assert "calls" in opened.tables or name == "run.json"
            assert isinstance(opened, StoredConcordance) or any(n.level == "warning" for n in opened.notes)
