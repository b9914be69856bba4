"""GenePattern's RES: each value is followed by a present or absent call, which is not used."""

from samesign.formats.gct import check_promise
from samesign.formats.headings import key
from samesign.formats.layout import Layout
from samesign.formats.matrix import Matrix, read_values, sample_table
from samesign.formats.numbers import is_count
from samesign.formats.refusal import check_size, refusal
from samesign.formats.text import TextFile, take_head


def is_res(text: TextFile) -> bool:
    cells = text.first.cells
    return [key(cell) for cell in cells[:2]] == ["description", "accession"] and not any(cells[3::2])


def read_res(text: TextFile) -> Matrix:
    rows = text.rows()
    header = next(rows).cells
    head = take_head(rows)
    stated = next((at for at, row in enumerate(head[:2]) if is_count(row.text.strip())), None)
    if stated is None:
        raise refusal(text.name, "A RES file gives its number of rows here.", "Restore that line.", "line 3")
    genes, samples = int(head[stated].text), range(2, len(header), 2)
    check_size(text.name, features=genes, samples=len(samples))
    layout = Layout([*header, ""], True, head[stated + 1 :], rows)
    labels, values = read_values(layout, text.name, [1, 0], samples)
    columns = sample_table(text.name, header[2::2])
    return Matrix("RES", values, labels, columns, notes=check_promise(labels, genes))
