"""One study's row of the sheet, with pickers filled from its files."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from samesign.runtime.notes import Note
from samesign.studies.labels import tally
from samesign.studies.scale import SCALES as SHEET_SCALES
from samesign_gui.project.facts import Facts, contrast
from samesign_gui.project.files import Files
from samesign_gui.project.work import StudyRow
from samesign_gui.steps.fields import (
    ChoiceEditor,
    Editor,
    Field,
    Fold,
    Grid,
    PathEditor,
    TextEditor,
    TicksEditor,
)
from samesign_gui.widgets import button, column, label, row, say, scrolled
from samesign_gui.wording import note_text, title_of

_SCALE_WORDS = {
    "log": "log2 values",
    "log10": "log10 values",
    "ln": "natural logs",
    "linear": "linear values (intensities, TPM, FPKM)",
    "counts": "read counts",
    "as-is": "test them as they are",
}
SCALES = {name: _SCALE_WORDS.get(name, name) for name in SHEET_SCALES}
READING = "reading its files…"
HELP = {
    "group": "The column of the sample table that says which group each sample is in.",
    "case": "“Up” means higher in this group. To pool two labels, type a|b.",
    "control": "The group that the case is compared with.",
    "positive": "The group that is higher where this table's effect is positive.",
    "pair": "The column that names each sample's subject, if each subject gave one sample of each group.",
    "covariates": "Columns to adjust for, such as a batch.",
    "scale": "Linear values are logged, and counts are normalised.",
    "annotation": "A map from probes, or other ids, to genes: a GEO platform, a CHIP file or a table.",
    "study": "Its name in the results.",
    "data": "A matrix, or a table of published results.",
    "samples": "A sample table, a CLS file or a GEO series matrix.",
    "subset": "Keep only some samples.",
    "order": "In place of case and control: groups from the lowest to the highest.",
    "annotation_column": "The annotation's column of genes.",
    "columns": "For a table of results with unusual headings.",
}
HINTS = {"subset": "centre=AA, sex=F", "order": "I<II<III", "columns": "effect=Log2FC,p=pval"}
WITH_SAMPLES = ("case", "control", "group", "pair", "scale", "annotation", "covariates")
WITH_RESULTS = ("case", "control", "positive", "annotation")
FOLDED = ("study", "data", "samples", "subset", "order", "annotation_column", "columns")


class StudyForm(QWidget):
    edited = Signal(str, object)
    swapped = Signal()

    def __init__(self, files: Files) -> None:
        super().__init__()
        self._study: StudyRow | None = None
        self.fields = {name: Field(title_of(name), _editor(name, files), HELP[name]) for name in HELP}
        for name, field in self.fields.items():
            field.editor.edited.connect(lambda name=name: self._pass_on(name))
        self.contrast, self._problems = label(style="contrast"), label(style="error")
        self._main = Grid(field for name, field in self.fields.items() if name not in FOLDED)
        self.fold = Fold("Name, files and more", Grid(self.fields[name] for name in FOLDED))
        self._area = scrolled(column(self._problems, self._main, self.fold, None))
        self.swap = button("Swap case and control", self.swapped.emit, "link")
        self.setLayout(column(row(self.contrast, self.swap, grow=self.contrast), self._area))

    def present(self, study: StudyRow, but: str = "") -> None:
        """Fill every field `but` the one being typed in."""
        self._study, cells = study, study.cells
        offers = _offers(study)
        self.setEnabled(not study.unread)
        self.swap.setVisible(bool(cells["case"] and cells["control"]))
        for name, field in self.fields.items():
            if name == but:
                continue
            if isinstance(editor := field.editor, TicksEditor):
                ticked = [part.strip() for part in cells[name].split(",") if part.strip()]
                editor.offer({one: one for one in [*offers[name], *ticked]})
                editor.set_value(ticked)
                continue
            if isinstance(editor, ChoiceEditor):
                editor.picker.offer(offers[name])
            editor.set_value(cells[name])
        self._main.show_only(
            self.fields[name] for name in (WITH_RESULTS if study.facts.is_results else WITH_SAMPLES)
        )

    def show_problems(self, notes: list[Note]) -> None:
        assert self._study
        words, own = contrast(self._study.cells, self._study.facts)
        self.contrast.setText(
            f"{self._study.cells['study']}: " + (f"up = {words}" if words else to_do(self._study))
        )
        notes = [*own, *(note for note in notes if note.level != "info")]
        for name, field in self.fields.items():
            field.show_problems(note for note in notes if note.field == name)
        shown = FOLDED + (WITH_RESULTS if self._study.facts.is_results else WITH_SAMPLES)
        say(self._problems, " ".join(note_text(note) for note in notes if note.field not in shown))
        if any(note.field in FOLDED for note in notes):
            self.fold.set_open(True)

    def go_to(self, name: str) -> None:
        if name in FOLDED:
            self.fold.set_open(True)
        if field := self.fields.get(name):
            field.editor.setFocus()
            self._area.ensureWidgetVisible(field)

    def _pass_on(self, name: str) -> None:
        value = self.fields[name].editor.value()
        self.edited.emit(
            name, ", ".join(value) if isinstance(value, tuple) else "" if value is None else value
        )


def to_do(study: StudyRow) -> str:
    """What is still needed before "up" has a meaning."""
    cells, facts = study.cells, study.facts
    if study.unread:
        return READING
    if facts.notes:
        return "a file cannot be read"
    if facts.is_results:
        return (
            "say which way it is positive"
            if cells["case"] and cells["control"]
            else "name the case and the control"
        )
    if not facts.groups:
        return "give a sample table, or type each sample's group"
    return "check its groups" if cells["case"] and cells["control"] else "choose the case and the control"


def guessed_scale(facts: Facts) -> str:
    """The base of logs is settled only by the check, on the samples that take part."""
    guess = facts.data.scale if facts.data else "counts" * bool(facts.samples)
    return {"log": "log values", "linear": "linear values"}.get(guess) or SCALES.get(guess, "")


def _editor(name: str, files: Files) -> Editor:
    if name in ("data", "samples", "annotation"):
        return PathEditor(lambda: files.ask_file(HELP[name]))
    if name in FOLDED:
        return TextEditor(HINTS.get(name, ""))
    if name == "covariates":
        return TicksEditor()
    editor = ChoiceEditor()
    if name in ("case", "control"):
        editor.allow_typing("such as tumour" if name == "case" else "such as normal")
    return editor


def _offers(study: StudyRow) -> dict[str, Mapping[str, Any]]:
    cells, facts = study.cells, study.facts
    table = facts.samples.table if facts.samples else None
    heading = table and table.find(cells["group"] or "group")
    counts = {label: n for labels in facts.groups.values() for label, n in labels.items()}
    if table and heading:
        counts = facts.groups.get(heading) or tally(table.columns[heading])
    labels = {"": ""} | {label: f"{label} ({n})" for label, n in counts.items()}
    guess = guessed_scale(facts)
    others = [name for name in facts.covariates if name != heading]
    return {
        "group": {"": f"{heading} (found)" if heading else "whichever column has them"}
        | {name: f"{name} ({len(found)} labels)" for name, found in facts.groups.items()},
        "case": labels,
        "control": labels,
        "positive": {"": "choose…"}
        | {cells[name]: cells[name] for name in ("case", "control") if cells[name]},
        "pair": {"": "not paired" + " (but it looks paired)" * bool(facts.pairs)}
        | {name: f"{name} ({len(subjects)} subjects)" for name, subjects in facts.pairs.items()}
        | {name: name for name in others if name not in facts.pairs},
        "covariates": dict.fromkeys(name for name in others if name != cells["pair"]),
        "scale": {"": f"{guess} (guessed)" if guess else "unclear: choose…"} | SCALES,
    }
