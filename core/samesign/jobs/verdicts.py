"""The studies' verdicts as notes, and as advice on what to run next."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from samesign.concordance.evidence import Evidence
from samesign.diagnostics.agreement import SET_ASIDE, UNLIKE, Agreement
from samesign.diagnostics.samples import unlike_their_group
from samesign.diagnostics.study_groups import mean_within
from samesign.options.concord import ConcordOptions
from samesign.options.typed import command_line
from samesign.runtime.notes import Note, listed

GROUPED = "The studies fall into"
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


def group_lines(agreement: Agreement) -> list[str]:
    """Say so if the studies fall into groups."""
    if not agreement.groups:
        return []
    r = agreement.between.to_numpy()
    places = [agreement.between.index.get_indexer(group) for group in agreement.groups]
    named = (
        f"{listed(group, most=12)} (correlation {mean_within(r, members):.2f})"
        for group, members in zip(agreement.groups, places, strict=True)
    )
    apart = np.mean([r[np.ix_(one, other)].mean() for one, other in combinations(places, 2)])
    return [
        f"{GROUPED} {len(places)} groups: {'; '.join(named)}. Between groups the correlation is "
        f"{apart:.2f}. If they are different tissues or diseases, each group is worth a run of its own."
    ]


def advice(agreement: Agreement, called: int, options: ConcordOptions, *, elsewhere: bool) -> list[str]:
    """If one or a few studies are why little is called in all, say so and give the next command.

    `elsewhere` says whether any gene is called at all, if only in the studies that measured it.
    """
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
        if (verdict := table.loc[blamed[0], "verdict"]) != "differs":
            return _fewer_studies(blamed[0], verdict, len(table), options)
    if not blamed:
        return []
    named = listed(f"{study} ({table.loc[study, 'verdict']})" for study in blamed)
    amount = "little" if called or elsewhere else "nothing"
    lines = [f"{named} {'is' if len(blamed) == 1 else 'are'} why {amount} is called."]
    if reversed_ := [study for study in blamed if table.loc[study, "verdict"] == "reversed"]:
        lines.append(
            f"If the groups of {listed(reversed_)} are the wrong way round, swap them and run this again."
        )
    if len(table) - len(blamed) >= 2:
        gain = ""
        if len(blamed) == 1 and not options.min_effect:
            gain = (
                f"Of the genes that every study measured, about {without[blamed[0]]:,} would be called "
                "without it. "
            )
        out = Path(f"{options.out or 'results'}-without")
        changes = {"without": (*options.without, *blamed), "min_studies": "all", "out": out, "force": False}
        lines += [f"{gain}To leave {listed(blamed)} out, run:", f"  {command_line(options, **changes)}"]
    return lines


def _fewer_studies(study: str, verdict: str, studies: int, options: ConcordOptions) -> list[str]:
    """Dropping a sound study for the calls that it costs would be cherry-picking."""
    changes = {"min_studies": studies - 1, "out": Path(f"{options.out or 'results'}-most"), "force": False}
    return [
        f"{study} ({verdict}) confirms the fewest genes, but nothing shows it to be wrong, so keep it. "
        f"To call the genes that move in any {studies - 1} of the {studies} studies, run:",
        f"  {command_line(options, **changes)}",
    ]
