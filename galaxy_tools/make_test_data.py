"""Write the tools' synthetic test data: `python galaxy_tools/make_test_data.py`.

Every study compares tumour with normal. UP01 to UP30 rise in all of them and DOWN01 to DOWN30 fall; PART01 to
PART20 rise in all but rna_seq; the NULL genes never change.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special, stats

FOLDER = Path(__file__).parent / "tools" / "test-data"
KINDS = {"UP": (30, 1), "DOWN": (30, -1), "PART": (20, 1), "NULL": (320, 0)}  # genes, and their direction
GENES = pd.Index([f"{kind}{n:02}" for kind, (count, _) in KINDS.items() for n in range(1, count + 1)])
CHANGE = 2.0  # log2
rng = np.random.default_rng(1)
LEVEL = rng.normal(8, 1, len(GENES))


def log_values(name: str, per_group: int) -> pd.DataFrame:
    """Tumours first."""
    change = CHANGE * np.concatenate([np.full(count, sign) for count, sign in KINDS.values()])
    if name == "rna_seq":
        change[GENES.str.startswith("PART")] = 0
    values = (LEVEL + rng.normal(0, 0.5, len(GENES)))[:, None] + rng.normal(
        0, 0.5, (len(GENES), 2 * per_group)
    )
    values[:, :per_group] += change[:, None]
    return pd.DataFrame(values, GENES.rename("gene"), [f"{name}_{n + 1}" for n in range(2 * per_group)])


def counts(name: str, per_group: int) -> pd.DataFrame:
    return log_values(name, per_group).apply(lambda column: rng.poisson(2**column))


def sample_table(matrix: pd.DataFrame) -> pd.DataFrame:
    groups = np.repeat(["tumour", "normal"], matrix.shape[1] // 2)
    return pd.DataFrame({"group": groups}, matrix.columns.rename("sample"))


def tested(name: str) -> pd.DataFrame:
    tumour, normal = np.split(log_values(name, 8).to_numpy(), 2, axis=1)
    t, p = stats.ttest_ind(tumour, normal, axis=1)
    columns = {
        "effect": (tumour - normal).mean(axis=1),
        "t": t,
        "p": p,
        "q": stats.false_discovery_control(p),
    }
    return pd.DataFrame(columns, GENES.rename("GeneID")).assign(mean=LEVEL).sort_values("p")


def write(table: pd.DataFrame, name: str, header: bool = True) -> None:
    table.to_csv(FOLDER / name, sep="\t", float_format="%.4g", header=header, lineterminator="\n")


def write_matrices() -> None:
    write(arrays := log_values("arrays", 12), "arrays.tsv")
    write(sample_table(arrays), "arrays.samples.tsv")
    write(rna_seq := counts("rna_seq", 10), "rna_seq.tsv")
    write(sample_table(rna_seq), "rna_seq.samples.tsv")
    paired = log_values("paired", 10) + np.tile(rng.normal(0, 0.4, (len(GENES), 10)), 2)
    write(paired, "paired.tsv")
    write(sample_table(paired).assign(patient=[f"P{n % 10}" for n in range(20)]), "paired.samples.tsv")


def write_galaxy_outputs() -> None:
    """Files laid out as Galaxy's own tools write them. DESeq2's is normal over tumour."""
    r = tested("limma")
    limma = {"logFC": r.effect, "AveExpr": r["mean"], "t": r.t, "P.Value": r.p, "adj.P.Val": r.q}
    write(pd.DataFrame(limma).assign(B=-np.log(r.p) - 7), "limma.tsv")
    r = tested("edger")
    edger = {"logFC": r.effect, "logCPM": r["mean"], "F": r.t**2, "PValue": r.p, "FDR": r.q}
    write(pd.DataFrame(edger), "edger.tsv")
    r = tested("deseq2")
    z = np.sign(r.t) * -special.ndtri(r.p / 2)
    write(
        pd.concat([2 ** r["mean"], -r.effect, r.effect / z, -z, r.p, r.q], axis=1), "deseq2.tsv", header=False
    )
    counted = counts("sample", 3).rename_axis("Geneid")
    for name in counted:
        write(counted[[name]], f"{name}.counts")
    write(sample_table(counted).rename(columns={"group": "Tissue"}).iloc[::-1], "factors.tsv")


def write_sets() -> None:
    null = GENES[GENES.str.startswith("NULL")]
    sets = {"RISING": GENES[:20], "FALLING": GENES[30:50]}
    sets |= {f"RANDOM{n}": rng.choice(null, 20, replace=False) for n in range(1, 9)}
    lines = ("\t".join([name, "na", *members]) + "\n" for name, members in sets.items())
    (FOLDER / "pathways.gmt").write_text("".join(lines))


def write_zscores() -> None:
    results = {name: tested(name) for name in ("first", "second", "third")}
    z = pd.DataFrame({name: np.sign(r.t) * -special.ndtri(r.p / 2) for name, r in results.items()})
    write(z.loc[GENES].rename_axis("gene"), "zscores.tsv")


def write_sheet() -> None:
    rows = {
        "Paired": {"data": "paired.tsv", "samples": "paired.samples.tsv", "pair": "patient"},
        "Published": {"data": "published/deseq2.tsv", "positive": "normal"},
    }
    sheet = pd.DataFrame.from_dict(rows, orient="index").assign(case="tumour", control="normal")
    write(sheet.rename_axis("study"), "studies.tsv")


if __name__ == "__main__":
    write_matrices()
    write_galaxy_outputs()
    write_sets()
    write_zscores()
    write_sheet()
