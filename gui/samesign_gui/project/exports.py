"""Figures, tables and the numbers behind a figure, written to files."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from samesign.figures.data import Bars, Cells, Figure, Intervals, Layer, Line, Panel, Points
from samesign.figures.draw import save_figure
from samesign.formats.write import write_table
from samesign.formats.write_xlsx import write_xlsx
from samesign_gui.project.sheet import writing

Inches = tuple[float, float]
PRINT_DPI = 300  # what journals ask for
PREVIEW_PIXELS = 2000  # along the longer side


def export_figure(figure: Figure | Path, size: Inches, path: Path, dpi: int = PRINT_DPI) -> Path:
    """A saved run's picture is copied as it is."""
    with writing(path) as draft:
        if isinstance(figure, Path):
            shutil.copyfile(figure.with_suffix(path.suffix), draft)
        else:
            save_figure(figure, [draft], size, dpi)
    return path


def preview(figure: Figure | Path, size: Inches) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        dpi = min(PRINT_DPI, round(PREVIEW_PIXELS / max(size)))
        return export_figure(figure, size, Path(folder) / "preview.png", dpi).read_bytes()


def export_table(table: pd.DataFrame, path: Path) -> Path:
    with writing(path) as draft:
        (write_xlsx if path.suffix == ".xlsx" else write_table)(table, draft)
    return path


def plotted(figure: Figure) -> pd.DataFrame:
    """One row for each point, bar or interval; for a figure that is one heat map, its matrix."""
    parts = []
    for number, panel in enumerate(figure.panels, 1):
        for layer in panel.layers:
            if (numbers := _numbers(layer, panel)) is None:
                continue
            if isinstance(layer, Cells):
                if len(figure.panels) == 1:
                    return numbers
                numbers = numbers.rename_axis(index="y", columns="x").stack().reset_index(name="value")
            where = {
                "panel": number,
                "x_is": panel.x.label,
                "y_is": panel.y.label,
                "layer": getattr(layer, "label", ""),
            }
            parts.append(numbers.assign(**where)[[*where, *numbers]])
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame({"panel": []})


def _numbers(layer: Layer, panel: Panel) -> pd.DataFrame | None:
    match layer:
        case Cells(values):
            return pd.DataFrame(np.asarray(values, float), panel.y.names, panel.x.names).rename_axis("row")
        case Points(x, y, ids=ids) if ids is not None:
            columns = {"x": x, "y": y, "name": ids}
        case Points(x, y) | Line(x, y):
            columns = {"x": x, "y": y}
        case Bars(position, height):
            columns = {"x": height, "y": position} if layer.sideways else {"x": position, "y": height}
        case Intervals(y, middle, low, high):
            columns = {"x": middle, "y": y, "low": low, "high": high}
        case _:
            return None
    numbers = pd.DataFrame({name: np.asarray(values) for name, values in columns.items()}).dropna(
        subset=["x", "y"]
    )
    if panel.y.names is not None and "name" not in numbers:
        numbers["name"] = [panel.y.names[round(row)] for row in numbers["y"]]
    return numbers
