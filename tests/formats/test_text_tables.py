"""One matrix, saved in many ways."""

import datetime
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samesign.formats import delimited, matrix, refusal
from samesign.formats.decimals import read_decimals
from samesign.formats.numbers import decimal_mark, parse_numbers
from samesign.formats.recognise import read_data
from samesign.formats.table import read_table
from samesign.runtime.notes import InputError

CLEAN = "gene\ta\tb\tc\nTP53\t8.25\t1200.5\t-4\nnan\t1.5\tNA\t3\nG3\t5.125\t2.5\t6e-05\n"
VALUES = [[8.25, 1200.5, -4], [1.5, np.nan, 3], [5.125, 2.5, 6e-5]]


def by_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


def workbook(rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


SAVED = {
    "gzip": gzip.compress(CLEAN.encode()),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "commas": CLEAN.replace("\t", ","),
    "spaces": CLEAN.replace("\t", "  "),
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "thousands points": CLEAN.replace("\t", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("\t", ",").replace("1200.5", '"1,200.5"'),
    "quotes": by_line(lambda line: '"' + line.replace("\t", '","') + '"'),
    "title": "My data, final\nExported by:\tme\n\n" + CLEAN,
    "remarks": "# a remark\n" * 100 + CLEAN,
    "groups above": "\tcase\tcase\tcontrol\n" + CLEAN,
    "empty rows": CLEAN.replace("\nnan", "\n\t\t\t\n  \nnan") + "\n\n",
    "empty columns": by_line(lambda line: "\t" + line.replace("\t", "\t\t", 1) + "\t"),
    "stray tab": CLEAN.replace("-4\n", "-4\t\n"),
    "short header": CLEAN.removeprefix("gene\t"),
    "short header, saved again": CLEAN.removeprefix("gene\t").replace("c\n", "c\t\n"),
    "row numbers": '"",gene,a,b,c\n1,TP53,8.25,1200.5,-4\n2,nan,1.5,,3\n3,G3,5.125,2.5,6e-05\n',
    "padding": CLEAN.replace("\t", " \t "),
    "typography": CLEAN.replace("-4", "−4").replace("NA", "#N/A"),
    "notes": by_line(lambda line: line + ("\tnote" if line[0] == "g" else '\t"two\nlines"')),
    "stray quote": by_line(lambda line: line + ("\tnote" if line[0] == "g" else '\t5" end')),
    "workbook": workbook(
        [["gene", "a", "b", "c"], ["TP53", *VALUES[0]], ["nan", 1.5, None, 3], ["G3", *VALUES[2]]]
    ),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "dataset.dat"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_reads_the_same(saved, way):
    found = read_data(saved(SAVED[way]))
    assert found.row_names == ["TP53", "nan", "G3"] and found.column_names == ["a", "b", "c"]
    np.testing.assert_array_equal(found.values, VALUES)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("gene\ta\tb\n", "no rows"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut short"),
        (b"PK\x03\x04 not a workbook", "zip"),
        ("<!DOCTYPE html>\n<p>Not found", "web page"),
        (CLEAN.replace("2.5\t", "#DIV/0!\t"), "line 4, column 'b': '#DIV/0!' is not a number"),
        (CLEAN[:-9], "line 4: This row has 3 cells"),
        (CLEAN.replace("-4", "-4\t7"), "line 2: This row has 5 cells"),
        ("gene;a;b\nG1;1,234;7\n", "'1,234' has a decimal mark or a thousands mark"),
        ("gene;a;b\nG0;1.214;7\n" + "".join(f"G{i};{i};{2 * i}\n" for i in range(40, 60)), "looks like 1214"),
        (CLEAN.partition("\n")[2], "No header"),
    ],
)
def test_faults_are_named(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_data(saved(content))


def test_a_workbook_s_dates_and_empty_last_cells(saved):
    found = read_data(saved(workbook([["gene", "a", "b"], [datetime.date(2020, 9, 2), 1], ["G2", 1, 2]])))
    assert found.row_names == ["2-Sep-2020", "G2"] and np.isnan(found.values[0, 1])


def test_three_decimals_after_every_comma(saved):
    found = read_data(saved("gene;a;b\n" + "".join(f"G{i};8,{100 + i};12,500\n" for i in range(60))))
    assert found.values[0].tolist() == [8.1, 12.5]


def test_labels_in_a_legacy_encoding_stay_apart(saved):
    table = read_table(saved("sample,group\na,traité\nb,traitè\n".encode("cp1252")))
    assert len(set(table.columns["group"])) == 2


def test_many_blocks_with_late_gaps(saved, monkeypatch):
    monkeypatch.setattr(matrix, "BLOCK_CHARACTERS", 500)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 5)), columns=list("abcde"))
    frame = frame.rename(index="G{}".format)
    frame.iloc[200:210, 1:] = np.nan
    np.testing.assert_array_equal(read_data(saved(frame.to_csv())).values, frame)


@pytest.mark.parametrize("rows", [51, 1200])
def test_too_many_features(saved, monkeypatch, rows):
    for module in (refusal, delimited):
        monkeypatch.setattr(module, "MAX_FEATURES", 50)
    with pytest.raises(InputError, match="more than 50 features"):
        read_data(saved("gene,a,b\n" + "G,1,2\n" * rows))


def test_too_many_samples(saved):
    names = [f"s{i}" for i in range(20_001)]
    with pytest.raises(InputError, match="more than 20,000 samples"):
        read_data(saved(f"gene,{','.join(names)}\nG1{',1' * len(names)}\n"), set(names))


@given(
    st.lists(st.floats(-1e7, 1e7), max_size=8), st.sampled_from(["{!r}", "{:,.3f}", "{:.3e}"]), st.booleans()
)
def test_numbers_are_read_in_either_convention(values, form, european):
    cells = [form.format(value) for value in [*values, 0.25]]
    written = [cell.translate(str.maketrans(".,", ",.")) for cell in cells] if european else cells
    expected = [float(cell.replace(",", "")) for cell in cells]
    assert parse_numbers(written, decimal_mark(written), "", str).tolist() == expected


@pytest.mark.parametrize("form", ["{:.0f}", "{:.4f}", "{:.15g}", "{:.6E}"])
def test_the_kernel_reads_decimals_to_the_last_bit(form):
    rng = np.random.default_rng(0)
    numbers = rng.choice([-1, 1], (5000, 4)) * 10 ** rng.uniform(-7, 9, (5000, 4))
    cells = [list(map(form.format, row)) for row in numbers]
    found = read_decimals(["\t".join(["é", *row, "note"]) for row in cells], 6, [1, 2, 3, 4])
    assert found.tolist() == [list(map(float, row)) for row in cells]


@settings(max_examples=300)
@given(st.text("0159.-+eENA\t ", max_size=6) | st.floats().map(repr))
def test_the_kernel_agrees_with_python_or_declines(cell):
    found = read_decimals([f"G\t{cell}"], 2, [1])
    if found is not None:
        np.testing.assert_equal(found[0, 0] + 0, np.nan if cell in ("", "NA") else float(cell) + 0)
