import time

import matplotlib
import numpy as np
import pandas as pd
import pytest

from samesign.figures import data, draw, painters
from samesign.figures.painters import drawing, using_painters


def tasks_in(folder):
    folder.mkdir()
    z = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2))).rename("gène{}".format)
    layers = [data.Points(z[0], z[1], ids=z.index), data.Cells(z, "z", (-3, 3))]
    figures = (
        data.Figure("f", "Title", "", [data.Panel([each], y=data.Axis(names=z.index))]) for each in layers
    )
    return [(figure, [folder / f"{n}.png", folder / f"{n}.svg"]) for n, figure in enumerate(figures)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def drawn_here(tmp_path):
    with matplotlib.rc_context({"font.family": "serif", "savefig.bbox": "tight"}):  # as a notebook might
        for task in tasks_in(tmp_path / "here"):
            draw.save_figure(*task)
    return contents(tmp_path / "here")


def test_a_painter_draws_the_same_bytes(tmp_path, drawn_here, monkeypatch):
    monkeypatch.delattr(draw, "save_figure")
    tasks = tasks_in(tmp_path / "there")
    with using_painters(1), drawing(tasks):
        (painter,) = painters._painters.get()
        while not tasks[-1][1][0].exists() and painter.poll() is None:
            time.sleep(0.02)
    assert contents(tmp_path / "there") == drawn_here
    assert painter.poll() is not None


def test_dead_painters_cost_no_figure(tmp_path, drawn_here):
    with using_painters(2):
        for painter in painters._painters.get():
            painter.kill()
        with drawing(tasks_in(tmp_path / "there")):
            time.sleep(0.05)  # so that each takes a figure
    assert contents(tmp_path / "there") == drawn_here


def test_a_painters_failure_is_raised_here(tmp_path):
    (figure, _), _ = tasks_in(tmp_path / "there")
    with (
        pytest.raises(FileNotFoundError),
        using_painters(1),
        drawing([(figure, [tmp_path / "no" / "f.png"])]),
    ):
        time.sleep(0.05)
