"""A short run of fuzz.py, with fixed seeds."""

import pytest

from formats import fuzz


@pytest.mark.parametrize("name", fuzz.kinds())
def test_a_damaged_file_gives_a_result_or_a_message(tmp_path, name):
    fuzz.prepare(tmp_path)
    whole = fuzz.use(tmp_path, name, fuzz.originals()[name][1], check=False)
    notes = whole[1] if name == "z" else whole.notes
    assert not [note for note in notes if note.level == "error"]
    for seed in range(12):
        fuzz.attempt(tmp_path, name, seed, check=seed < 2)
