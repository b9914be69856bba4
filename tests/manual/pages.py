"""Follow a page of the manual as a reader would: run its commands and Python, and fill in its sheets."""

import io
import re
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pandas as pd

from samesign.cli.main import run
from samesign.options.commands import COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DRAFT = Path("draft/studies.tsv")

# Commands that are not run here, and what runs them instead. Nor are those of other programs, such as the
# benchmarks and pip.
NOT_RUN = {
    "--scheduler": "tests/runtime/test_cluster.py",
    "samesign gui": "tests/gui",
}
REPEATS = ("replicates", "repeats", "bootstraps", "sweeps", "permutations", "iterations", "xde_iterations")

_STEP = re.compile(
    r"^```python\n(?P<python>.*?)^```"
    r"|^(?P<sheet>\| study \|.*?\n)(?!\|)"
    r"|^    (?P<answer>At \d+% FDR, [^\n]*|[^\n]* is why nothing is called\.)$"
    r"|`(?P<inline>samesign \w+ [^`]*--out [^`]*)`"
    rf"|(?:^ *|&& )(?:\.venv/bin/)?(?P<command>samesign (?:{'|'.join(COMMANDS)}|gui)\b[^\n]*)",
    re.MULTILINE | re.DOTALL,
)


def steps(page):
    """(kind, text) in the page's order."""
    found = _STEP.finditer(page.read_text("utf-8").replace("\\\n", ""))
    return [(each.lastgroup.replace("inline", "command"), each[each.lastgroup]) for each in found]


def follow(page):
    """In the working folder."""
    printed, names = "", {}
    for kind, text in steps(page):
        if kind == "python":
            exec(compile(text, str(page), "exec"), names)
        elif kind == "command" and not any(mark in text for mark in NOT_RUN):
            printed = command(text)
        elif kind == "sheet" and DRAFT.exists():
            fill_in(text)
        elif kind == "answer":
            assert any(says_the_same(text, line) for line in printed.splitlines()), f"{text}\n{printed}"


def command(text):
    """With the fewest replicates allowed. A drafted sheet gets the usual case and control."""
    words = shlex.split(text, comments=True)[1:]
    for option in COMMANDS[words[0]].declared():
        if option.name in REPEATS:
            words += [option.flag, str(option.kind.low)]
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
        status = run(words)
    assert status == 0, f"{text}\n{errors.getvalue()}"
    if words[0] == "init":
        sheet = _draft().assign(case="tumour", control="normal")
        sheet.loc[sheet["samples"] == "", "positive"] = "tumour"
        sheet.to_csv(DRAFT, sep="\t", index=False)
    return out.getvalue()


def fill_in(table):
    """Copy a page's table into the drafted sheet. Its names may be shorter than the drafted ones."""
    headings, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
    sheet = _draft()
    for row in rows:
        (place,) = sheet.index[sheet["study"].str.startswith(row[0])]
        sheet.loc[place, headings] = row
    sheet.to_csv(DRAFT, sep="\t", index=False)


def says_the_same(quoted, line):
    """The same words, and counts within 3%, since library versions move a few genes."""
    number = r"\d[\d,]*\b"
    if not re.sub(number, "0", line).startswith(re.sub(number, "0", quoted)):
        return False
    counts = ([int(each.replace(",", "")) for each in re.findall(number, text)] for text in (quoted, line))
    return all(abs(a - b) <= 0.03 * a for a, b in zip(*counts, strict=False))


def _draft():
    return pd.read_csv(DRAFT, sep="\t", dtype=str, keep_default_na=False)
