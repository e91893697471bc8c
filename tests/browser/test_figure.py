"""`nmt.heatmap`, drawn by Plotly in a real browser."""

from playwright.sync_api import expect

import nmt


def test_two_figures_with_repeats_markup_and_arabic_output(shipped, visit, tmp_path):
    arabic = shipped("ar-en/bahdanau").score("لا لا أعلم؟", "<s> $x$ <b>x</b> %{z} very very")
    reverse = shipped("en-hi/transformer").score("I know", "أنا أعلم")
    first = nmt.heatmap(arabic).to_html(full_html=False)
    second = nmt.heatmap(reverse.words()).to_html(full_html=False, include_plotlyjs=False)
    (tmp_path / "page.html").write_text(f'<meta charset="utf-8">{first}{second}', "utf-8")
    page = visit((tmp_path / "page.html").as_uri())
    expect(page.locator(".hm image")).to_have_count(2)

    def ticks(figure, axis):
        return (
            page.locator(".js-plotly-plot")
            .nth(figure)
            .locator(f".{axis}tick text")
            .evaluate_all(
                f"""nodes => nodes.sort((a, b) => a.getBoundingClientRect().{axis}
                - b.getBoundingClientRect().{axis}).map(node => node.textContent.slice(1, -1))"""
            )
        )

    assert ticks(0, "x") == ["؟", "أعلم", "لا", "لا"]
    assert ticks(0, "y") == ["<s>", "$x$", "<b>x</b>", "%{z}", "very", "very"]
    assert (ticks(1, "x"), ticks(1, "y")) == (["I", "know"], ["أنا", "أعلم"])
    page.locator(".nsewdrag").first.hover(position={"x": 5, "y": 5})
    expect(page.locator(".hovertext")).to_contain_text("<s>")
