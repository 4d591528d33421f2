"""The manual's notebook runs in a real kernel, and each cell shows its drawing."""

from xml.etree import ElementTree

import pytest

from tests.test_docs import BLOCK, ROOT

SVG, HTML = "image/svg+xml", "text/html"
# For each cell: the kind of drawing, words in it, and the least number of pictures in it.
EXPECTED = [
    (SVG, "White to move", 1),
    (SVG, "o o o o o", 1),
    (SVG, "Alpha-beta", 1),
    (HTML, "Best move", 6),
    (HTML, "Turning point", 2),
    (HTML, "in total", 1),
    (HTML, "Ratings average 0", 0),
    (HTML, "The length of a game", 5),
]


@pytest.mark.extended
def test_each_cell_draws(tmp_path, monkeypatch):
    from nbclient import NotebookClient
    from nbformat import v4

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    blocks = BLOCK.findall((ROOT / "docs" / "notebooks.md").read_text("utf-8"))
    notebook = v4.new_notebook(cells=[v4.new_code_cell(code) for _, code in blocks])
    NotebookClient(notebook, timeout=280, resources={"metadata": {"path": tmp_path}}).execute()

    for cell, (kind, words, pictures) in zip(notebook.cells, EXPECTED, strict=True):
        # IPython shows an error in a drawing method, and goes on.
        assert [each for each in cell.outputs if each.output_type == "error"] == []
        drawing = cell.outputs[-1].data[kind]
        assert words in "".join(ElementTree.fromstring(drawing).itertext())
        assert drawing.count("<svg") >= pictures
