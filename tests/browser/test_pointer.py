"""Pointing, clicking and the arrow keys, on a figure whose weights are given."""

from driving import drawn, lit
from playwright.sync_api import expect

import nmt


def test_hover_click_and_keys(visit, tmp_path):
    weights = [[0.9, 0.05, 0.05], [0.05, 0.9, 0.05], [0.9, 0.05, 0.05]]
    result = nmt.from_arrays(weights, ["كتب", "الطالب", "رسالة"], ["The", "student", "wrote"])
    nmt.export(result, tmp_path / "figure.html")
    page = visit((tmp_path / "figure.html").as_uri())
    figure = drawn(page)

    def both():
        return lit(figure, ".nz-source"), lit(figure, ".nz-target")

    cells = figure.locator(".nz-cells")
    corner = {"x": cells.bounding_box()["width"] - 5, "y": 5}
    cells.hover(position=corner)
    assert both() == (["كتب"], ["The"])
    page.mouse.move(0, 0)
    assert both() == ([], [])
    cells.click(position=corner)
    page.mouse.move(0, 0)
    assert both() == (["كتب"], ["The"])
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowDown")
    assert both() == (["الطالب"], ["student"])
    expect(figure.locator(".nz-lit path")).to_have_count(1)
    page.keyboard.press("Escape")
    assert both() == ([], [])
    figure.locator('.nz-lines [data-column="0"]').hover()
    assert both() == (["كتب"], ["The", "wrote"])
