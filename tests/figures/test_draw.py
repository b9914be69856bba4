from xml.etree import ElementTree

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.image import imread

from samesign.figures import data
from samesign.figures.draw import save_figure
from samesign.figures.palette import NOT_MEASURED, ROLES


def share_of(picture, colour):
    return (np.abs(picture[..., :3] - to_rgb(colour)).max(axis=-1) < 0.01).mean()


def test_names_stay_editable_text(tmp_path):
    name = r"$\frac{a$ <b>&"
    layers = [data.Points([0], [0], "up", "_" + name), data.Bars([0], [1]), data.Text(name, (0, 0))]
    figure = data.Figure("f", "Title", "", [data.Panel(layers, data.Axis(name), data.Axis(names=[name]))])
    save_figure(figure, [tmp_path / "f.svg"])
    texts = [node.text for node in ElementTree.parse(tmp_path / "f.svg").findall(".//{*}text")]
    assert texts.count(name) == 3 and "_" + name in texts


def test_not_measured_looks_unlike_no_change_and_the_size_is_as_asked(tmp_path):
    cells = data.Cells([[np.nan, 0.0], [2.0, -2.0]], "z", (-3, 3))
    save_figure(data.Figure("f", "Title", "", [data.Panel([cells])]), [tmp_path / "f.png"], size=(4, 3))
    picture = imread(tmp_path / "f.png")
    assert picture.shape[:2] == (450, 600)
    assert min(share_of(picture, colour) for colour in (NOT_MEASURED, ROLES["up"], ROLES["down"])) > 0.08


def test_the_names_of_nearby_points_do_not_overprint(tmp_path):
    layers = [data.Points([0, 1], [0, 1]), *(data.Text(f"GENE{n}", (0.5, 0.5 + n / 1000)) for n in range(4))]
    save_figure(data.Figure("f", "Title", "", [data.Panel(layers)]), [tmp_path / "f.svg"])
    texts = ElementTree.parse(tmp_path / "f.svg").findall(".//{*}text")
    heights = sorted(float(node.get("y")) for node in texts if node.text.startswith("GENE"))
    assert len(heights) == 4 and np.diff(heights).min() > 7
