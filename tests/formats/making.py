"""Each format written from its specification, with none of samesign's writers."""

import csv
import io

import h5py
import numpy as np
import openpyxl
from scipy import sparse


def delimited(rows, separator="\t", quoting=csv.QUOTE_MINIMAL, end="\n"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, quoting=quoting, lineterminator=end).writerows(rows)
    return stream.getvalue().encode()


def workbook(*sheets):
    book, stream = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def body(frame, *extra, gap=""):
    rows = zip(frame.index, frame.to_numpy().tolist(), strict=True)
    return [[gene, *extra, *(gap if np.isnan(x) else x for x in row)] for gene, row in rows]


def plain(frame):
    return [["gene", *frame], *body(frame, gap="NA")]


def feature_counts(frame):
    header = ["Geneid", "Chr", "Start", "End", "Strand", "Length", *frame]
    return [["# Program:featureCounts"], header, *body(frame, "1;1", "5;20", "9;30", "+;+", 16)]


def gct12(frame):
    return [["#1.2"], frame.shape, ["Name", "Description", *frame], *body(frame, "na")]


def gct13(frame, groups=None):
    about = [["group", "na", *groups]] if groups else []
    return [["#1.3"], [*frame.shape, 1, len(about)], ["id", "length", *frame], *about, *body(frame, 900)]


def res(frame):
    def spaced(cells, call):
        return [each for cell in cells for each in (cell, call)]

    rows = (["a gene", gene, *spaced(cells, "P")] for gene, *cells in body(frame))
    header = ["Description", "Accession", *spaced(frame, "")[:-1]]
    return [header, ["", *spaced(["scaled"] * frame.shape[1], "")], [len(frame)], *rows]


def odf(frame):
    header = [
        ["Model= Dataset"],
        [f"DataLines= {len(frame)}"],
        ["COLUMN_TYPES:", "String", "String", *["float"] * frame.shape[1]],
        ["COLUMN_NAMES:", "Name", "Description", *frame],
        ["RowNamesColumn=0"],
        ["RowDescriptionsColumn=1"],
    ]
    return [["ODF 1.0"], [f"HeaderLines={len(header)}"], ["# a remark"], *header, *body(frame, "a gene")]


def odf_with_row_names(frame):
    header = [["Model=Dataset"], ["COLUMN_NAMES:", *frame], ["ROW_NAMES:", *frame.index]]
    rows = [row[1:] for row in body(frame, gap="NaN")]
    return [["ODF 1.0"], ["HeaderLines=4"], [f"DataLines={len(frame)}"], *header, *rows]


def series_matrix(frame, groups=None, platform="GPL1"):
    return [
        ["!Series_title", "A series"],
        ["!Series_geo_accession", "GSE1"],
        [],
        ["!Sample_geo_accession", *frame],
        ["!Sample_characteristics_ch1", *(f"group: {group}" for group in groups or frame)],
        ["!Sample_platform_id", *[platform] * frame.shape[1]],
        ["!series_matrix_table_begin"],
        ["ID_REF", *frame],
        *body(frame, gap="null"),
        ["!series_matrix_table_end"],
    ]


def data_set(frame, groups, value_type="transformed count"):
    lines = ["^DATASET = GDS1", "!dataset_platform = GPL1", f"!dataset_value_type = {value_type}"]
    for number, group in enumerate(dict.fromkeys(groups)):
        members = ",".join(name for name, own in zip(frame, groups, strict=True) if own == group)
        lines += [f"^SUBSET = GDS1_{number}", f"!subset_description = {group}"]
        lines += [f"!subset_sample_id = {members}", "!subset_type = group"]
    lines += ["^DATASET = GDS1", "#ID_REF = Platform reference identifier", "!dataset_table_begin"]
    table = [["ID_REF", "IDENTIFIER", *frame], *body(frame, "--", gap="null"), ["!dataset_table_end"]]
    return [*([line] for line in lines), *table]


def platform(symbols, name="GPL1"):
    opening = [[f"^PLATFORM = {name}"], ["#ID = The probe"], ["!platform_table_begin"], ["ID", "Gene Symbol"]]
    return [*opening, *symbols.items(), ["!platform_table_end"]]


def chip(symbols):
    return [["Probe Set ID", "Gene Symbol", "Gene Title"], *([*pair, "a gene"] for pair in symbols.items())]


def cls(groups, *, numbered):
    names = list(dict.fromkeys(groups))
    labels = map(names.index, groups) if numbered else groups
    return [[len(groups), len(names), 1], ["#", *names], list(labels)]


def gmt(sets):
    return [[name, "na", *members] for name, members in sets.items()]


def gmx(sets):
    depth = max(map(len, sets.values())) + 2
    return list(zip(*(row + [""] * (depth - len(row)) for row in gmt(sets)), strict=True))


def h5ad(frame, groups, layout="dense", *, by_place=False):
    stream = io.BytesIO()
    with h5py.File(stream, "w") as store:
        if layout == "dense":
            store["X"] = frame.to_numpy().T
        else:
            packed = sparse.csr_array(frame.to_numpy().T).asformat(layout)
            for part in ("data", "indices", "indptr"):
                store[f"X/{part}"] = getattr(packed, part)
            store["X"].attrs.update({"encoding-type": f"{layout}_matrix", "shape": packed.shape})
        index, group = ("column_0", "column_1") if by_place else ("_index", "group")
        names = sorted(set(groups) - {""})
        store[f"var/{index}"] = list(frame.index)
        store[f"obs/{index}/values"], store[f"obs/{index}/mask"] = list(frame), [False] * len(groups)
        store[f"obs/{group}/categories"] = names
        store[f"obs/{group}/codes"] = [names.index(label) if label else -1 for label in groups]
        for name, size, columns in (("var", len(frame), []), ("obs", len(groups), ["group"])):
            if by_place:
                store[f"{name}/columns"] = ["", *columns]
                store[name].attrs.update({"df:shape": (size, 1 + len(columns)), "df:index": 0})
            else:
                store[name].attrs.update({"_index": index, "column-order": columns})
    return stream.getvalue()
