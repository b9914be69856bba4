"""GCT 1.2 and 1.3 matrices."""

import re
from itertools import islice

from samesign.formats.layout import Layout
from samesign.formats.matrix import Matrix, read_values, sample_table
from samesign.formats.numbers import is_count
from samesign.formats.refusal import check_size, refusal
from samesign.formats.table import Table
from samesign.formats.text import TextFile, take_head
from samesign.runtime.notes import Note

_NULL = "-666"  # cmap's mark for missing metadata


def is_gct(text: TextFile) -> bool:
    return re.fullmatch(r"#\s*1[.,][23]", text.first.text.strip()) is not None


def read_gct(text: TextFile) -> Matrix:
    rows = text.rows()
    opening = list(islice(rows, 3))
    sizes = re.split(r"[\s,;]+", opening[1].text.strip()) if len(opening) == 3 else []
    if len(sizes) not in (2, 4) or not all(map(is_count, sizes)):
        remedy = "It must give the numbers of genes and of samples, with the header on the next line."
        raise refusal(text.name, "This is not the second line of a GCT file.", remedy, "line 2")
    genes, samples, row_fields, column_fields = [*map(int, sizes), 1, 0][:4]
    check_size(text.name, features=genes, samples=samples)
    header = opening[2].cells
    first = len(header) - samples
    if first not in ((1, 2) if len(sizes) == 2 else (row_fields + 1,)):
        cause = f"Line 2 promises {samples:,} samples, but the header has {len(header):,} cells in all."
        raise refusal(text.name, cause, "Correct line 2, or restore the columns.", opening[2].place)
    about = {}
    for row in islice(rows, column_fields):
        cells = row.cells + [""] * len(header)
        about[cells[0]] = ["" if cell == _NULL else cell for cell in cells[first : len(header)]]
    layout = Layout(header, True, take_head(rows), rows)
    labels, values = read_values(layout, text.name, range(first), range(first, len(header)))
    columns = sample_table(text.name, header[first:], about)
    version = "1.2" if len(sizes) == 2 else "1.3"
    return Matrix(f"GCT {version}", values, labels, columns, notes=check_promise(labels, genes))


def check_promise(rows: Table, promised: int) -> tuple[Note, ...]:
    """Compare the rows found with the number that the file states."""
    cause = f"The file promises {promised:,} rows, but holds {len(rows):,}."
    if len(rows) < promised:
        remedy = (
            "If it was cut short, download it again; if rows were removed on purpose, correct the number."
        )
        raise refusal(rows.file, cause, remedy)
    return (Note(cause, "All were read.", "warning", file=rows.file),) if len(rows) > promised else ()
