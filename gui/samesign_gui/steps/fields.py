"""The editors of a form, and a field: a title, an editor, and room for what is wrong with it."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from samesign.runtime.notes import Note
from samesign_gui.widgets import Picker, as_caption, as_tip, button, column, empty, having, label, row, say
from samesign_gui.wording import note_text


class Editor(QWidget):
    edited = Signal()  # by the user

    def value(self) -> Any:
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        raise NotImplementedError

    def _wrap(self, inner: QWidget, *beside: QWidget) -> None:
        self.setLayout(row(inner, *beside, grow=inner, gap=4))
        self.setFocusProxy(inner)


class TextEditor(Editor):
    def __init__(self, hint: str = "") -> None:
        super().__init__()
        self.line = having(QLineEdit(placeholderText=hint), acceptDrops=False)  # files go to the window
        self.line.textEdited.connect(lambda: self.edited.emit())
        self._wrap(self.line)

    def value(self) -> str:
        return self.line.text().strip()

    def set_value(self, value: Any) -> None:
        self.line.setText("" if value is None else str(value))


class ChoiceEditor(Editor):
    def __init__(self, choices: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.picker = Picker(choices)
        self.picker.activated.connect(lambda: self.edited.emit())
        self.picker.editTextChanged.connect(self._typed)
        self._wrap(self.picker)

    def allow_typing(self, hint: str) -> None:
        self.picker.setEditable(True)
        self.picker.setInsertPolicy(Picker.InsertPolicy.NoInsert)
        self.picker.setCompleter(None)  # type: ignore[arg-type]
        if line := self.picker.lineEdit():
            having(line, placeholderText=hint, acceptDrops=False)

    def value(self) -> str:
        """Typing on after a choice, as in 'tumour (12)|metastasis', keeps the value of that choice."""
        values = {self.picker.itemText(at): self.picker.itemData(at) for at in range(self.picker.count())}
        if (text := self.picker.currentText()) in values:
            return values[text]
        return "|".join(values.get(part.strip(), part.strip()) for part in text.split("|"))

    def set_value(self, value: Any) -> None:
        self.picker.choose(value)

    def _typed(self) -> None:
        if (line := self.picker.lineEdit()) and line.isModified():
            self.edited.emit()


class FlagEditor(Editor):
    def __init__(self, words: str) -> None:
        super().__init__()
        self.box = QCheckBox(words)
        self.box.clicked.connect(lambda: self.edited.emit())
        self._wrap(self.box)

    def value(self) -> bool:
        return self.box.isChecked()

    def set_value(self, value: Any) -> None:
        self.box.setChecked(bool(value))


class TicksEditor(Editor):
    """Any of several choices, in the order in which they were ticked."""

    def __init__(self, choices: Mapping[str, str] | None = None, across: int = 2) -> None:
        super().__init__()
        self._grid, self._across = QGridLayout(self), across
        self._grid.setContentsMargins(0, 4, 0, 4)
        self._ticked: list[str] = []
        self.offer(choices or {})

    def offer(self, choices: Mapping[str, str]) -> None:
        empty(self._grid)
        self.boxes = {
            value: having(QCheckBox(as_caption(words[:30])), toolTip=as_tip(words))
            for value, words in choices.items()
        }
        for place, (value, box) in enumerate(self.boxes.items()):
            self._grid.addWidget(box, *divmod(place, self._across))
            box.clicked.connect(lambda on, value=value: self._tick(value, on))
        if not choices:
            self._grid.addWidget(label("None to choose from", "quiet"))
        self.set_value(self._ticked)

    def value(self) -> tuple[str, ...]:
        return tuple(self._ticked)

    def set_value(self, value: Iterable[str]) -> None:
        self._ticked = [one for one in value if one in self.boxes]
        for one, box in self.boxes.items():
            box.setChecked(one in self._ticked)

    def _tick(self, value: str, on: bool) -> None:
        self._ticked = [one for one in self._ticked if one != value] + [value] * on
        self.edited.emit()


class PathEditor(Editor):
    """`ask` opens the dialog, and returns a path, several, or nothing."""

    def __init__(self, ask: Callable[[], Any], hint: str = "None") -> None:
        super().__init__()
        self._value: Any = None
        self.line = QLineEdit(readOnly=True, placeholderText=hint)
        self._clear = button("Clear", lambda: self.choose(None), "link")
        self.browse = button("Choose…", lambda: self.choose(found) if (found := ask()) else None)
        self._wrap(self.line, self._clear, self.browse)
        self._clear.hide()

    def choose(self, value: Any) -> None:
        self.set_value(value)
        self.edited.emit()

    def value(self) -> Any:
        return self._value

    def set_value(self, value: Any) -> None:
        self._value = value
        paths = value if isinstance(value, list | tuple) else [value] if isinstance(value, Path) else []
        in_window = hasattr(value, "iloc")
        self.line.setText("The table shown under Samples" if in_window else ", ".join(p.name for p in paths))
        self.line.setCursorPosition(0)
        self.line.setToolTip(as_tip("\n".join(map(str, paths))))
        self._clear.setVisible(bool(self.line.text()))


class Field(QWidget):
    def __init__(self, title: str, editor: Editor, help: str = "", *, explained: bool = False) -> None:
        """The help is a tooltip, or if `explained` stands below the editor."""
        super().__init__(toolTip="" if explained else help)
        self.editor, self.problem = editor, label(style="error")
        editor.setAccessibleName(title)
        heading, below = label(style="heading"), label(style="small")
        self.setLayout(column(heading, editor, self.problem, below, None, gap=2))
        say(heading, title)
        say(below, help if explained else "")
        self.problem.hide()

    def show_problems(self, notes: Iterable[Note]) -> None:
        say(self.problem, " ".join(dict.fromkeys(map(note_text, notes))))
        inner, faulty = self.editor.focusProxy(), bool(self.problem.text())
        if inner and bool(inner.property("faulty")) != faulty:
            inner.setProperty("faulty", faulty)
            inner.style().unpolish(inner)
            inner.style().polish(inner)


class Grid(QWidget):
    """Fields side by side, which close ranks when some do not apply."""

    def __init__(self, fields: Iterable[Field], across: int = 2) -> None:
        super().__init__()
        self.fields, self._across, self._grid = list(fields), across, QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(18)
        self._grid.setVerticalSpacing(8)
        for place in range(across):
            self._grid.setColumnStretch(place, 1)
        self._shown: list[Field] | None = None
        self.show_only(self.fields)

    def show_only(self, wanted: Iterable[Field]) -> None:
        shown = [field for field in wanted if field in self.fields]
        if shown == self._shown:
            return
        self._shown = shown
        for field in self.fields:
            self._grid.removeWidget(field)
            field.setParent(self)
        for place, field in enumerate(shown):
            self._grid.addWidget(field, *divmod(place, self._across))
        for field in self.fields:
            field.setVisible(field in shown)


class Fold(QWidget):
    """Something that is out of the way until it is asked for."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self._title, self.content = title, content
        self.toggle = button("", lambda: self.set_open(content.isHidden()), "link")
        self.setLayout(column(row(self.toggle, None), content))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self.content.setVisible(is_open)
        self.toggle.setText(f"{'▾' if is_open else '▸'} {self._title}")
