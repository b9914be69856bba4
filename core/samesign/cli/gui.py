"""`samesign gui`. The window is found through an entry point, so that the core never imports Qt."""

from samesign.runtime.notes import InputError, Note

SUMMARY = "Open the desktop app, on a study sheet or a run folder if one is given."


def open_window(path: str | None) -> int:
    from importlib.metadata import entry_points

    for entry in entry_points(group="samesign.front_ends", name="gui"):
        return entry.load()([path] if path else [])
    raise InputError(Note("The desktop app is not installed.", "Install samesign with its extra `gui`."))
