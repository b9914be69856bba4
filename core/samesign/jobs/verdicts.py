"""The studies' verdicts as notes, and as advice on what to run next."""

from pathlib import Path

import pandas as pd

from samesign.concordance.evidence import Evidence
from samesign.diagnostics.agreement import SET_ASIDE, UNLIKE, Agreement
from samesign.diagnostics.samples import unlike_their_group
from samesign.options.base import SheetOptions
from samesign.options.typed import command_line
from samesign.runtime.notes import Note, counted, listed

REMEDIES = {
    "reversed": "Check its `case` and `control` (or `positive`); samesign never flips a study.",
    "no signal": "Check its sample labels, or leave it out.",
    "differs": "Check that it makes the same comparison.",
}


def verdict_notes(agreement: Agreement, evidence: Evidence) -> list[Note]:
    notes = [
        Note(f"Its verdict is '{verdict}'. {reason}", REMEDIES[verdict], "warning", study, "case")
        for study, verdict, reason in agreement.table[["verdict", "evidence"]].itertuples()
        if verdict in REMEDIES
    ]
    table = agreement.table
    doubted = table.index[table["verdict"].isin(("no signal", "weak")) & (table["correlation"] > UNLIKE)]
    for study in evidence.with_samples:
        if study.name in doubted and len(study.groups) == 2:
            samples = unlike_their_group(study, evidence.z.drop(columns=study.name).sum(axis=1))
            if 0 < len(samples) <= len(study.samples) / 4:
                cause = f"By the others' strongest genes, these lie with the other group: {listed(samples)}."
                remedy = "Check their labels against your records; relabelling on this alone fakes agreement."
                notes.append(Note(cause, remedy, "warning", study.name, "samples"))
    return notes


def verdict_line(table: pd.DataFrame) -> str:
    groups = table.groupby("verdict", sort=False).groups
    return (
        "Verdicts: " + "; ".join(f"{verdict}: {listed(studies)}" for verdict, studies in groups.items()) + "."
    )


def advice(agreement: Agreement, called: int, options: SheetOptions) -> list[str]:
    """If one or a few studies are why little is called in all, say so and give the next command."""
    table = agreement.table
    if not called and agreement.camps:
        one, other = (listed(camp, most=12) for camp in agreement.camps)
        return [
            f"These move against each other: {one}; and {other}. Check their groups, and swap one side's."
        ]
    without = table["called_without"].sort_values(ascending=False)
    blamed = list(table.index[table["verdict"].isin(SET_ASIDE)]) if not called else []
    if not blamed and without.iloc[0] >= max(3 * without.iloc[1], 3 * called, called + 20):
        blamed = [without.index[0]]
    if not blamed:
        return []
    named = listed(f"{study} ({table.loc[study, 'verdict']})" for study in blamed)
    lines = [
        f"{named} {'is' if len(blamed) == 1 else 'are'} why {'little' if called else 'nothing'} is called."
    ]
    if reversed_ := [study for study in blamed if table.loc[study, "verdict"] == "reversed"]:
        lines.append(
            f"If the groups of {listed(reversed_)} are the wrong way round, swap them and run this again."
        )
    if len(table) - len(blamed) >= 2:
        gain = f"About {counted(without[blamed[0]], 'gene')} would be called without it. " * (
            len(blamed) == 1
        )
        out = Path(f"{options.out or 'results'}-without")
        changes = {"without": (*options.without, *blamed), "min_studies": "all", "out": out, "force": False}
        lines += [f"{gain}To leave {listed(blamed)} out, run:", f"  {command_line(options, **changes)}"]
    return lines
