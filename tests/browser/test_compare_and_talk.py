"""Compare, links, presenter mode and the exports. `visit` fails on any request beyond localhost."""

import json
import re
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import pytest
from driving import (
    cells,
    choose,
    choose_model,
    click,
    drawn,
    enter,
    left_to_right,
    lit,
    settings,
    text_box,
)
from PIL import Image
from playwright.sync_api import expect

from nmt.figures.diagram import SCALES, SIGNED_SCALES

SENTENCE = "اشترى أخي سيارة جديدة من السوق أمس."
FOUR = ["ar-en/bahdanau", "ar-en/transformer", "ar-en/luong", "ar-en/no-attention"]


def query(**values):
    return "?" + urlencode(values, doseq=True)


def stage(page):
    figure = page.locator("dialog[open] .nz-figure[data-drawn]")
    expect(figure).to_be_visible()
    return figure


def written(figure):
    return figure.locator(".nz-target span:not(.nz-unwritten)").all_text_contents()


def download(page, name, folder):
    with page.expect_download() as started:
        click(page, name)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


@pytest.mark.needs("tensorflow")
def test_four_models_side_by_side(server, visit):
    page = visit(f"{server.url}/compare")
    expect(drawn(page).locator(".nz-panel")).to_have_count(3)
    page.goto(f"{server.url}/compare{query(model=FOUR, text=SENTENCE)}")
    figure = drawn(page, SENTENCE)
    maps = figure.locator(".nz-panel:has(.nz-heatmap)")
    assert maps.count() == 3
    places = [
        panel.locator(".nz-heatmap [data-column]").evaluate_all("all => all.map(n => n.offsetLeft)")
        for panel in maps.all()
    ]
    assert places[0] == places[1] == places[2]
    expect(figure.locator(".nz-vector")).to_contain_text("One vector of 384 numbers")
    expect(figure.get_by_text("has no attention, so there is no heatmap")).to_be_visible()
    expect(figure.locator(".nz-target .nz-differs").first).to_be_visible()
    maps.first.locator(".nz-target").get_by_text("car", exact=True).hover()
    assert [lit(panel, ".nz-target") for panel in maps.all()] == [["car"]] * 3

    page.get_by_placeholder("A reference").fill("My brother bought a new car yesterday.")
    for row in ("Weights", "Time", "Confidence", "Attention entropy", "against your reference"):
        expect(page.locator("tr", has_text=row).locator("td")).to_have_count(5)
    expect(page.locator(".scatterlayer").first.locator(".trace")).to_have_count(4)

    choose(page, "Output", "All write what I type")
    page.get_by_placeholder("Their translation").fill("My brother got a car.")
    expect(page.locator("[data-drawn] .nz-target")).to_have_text(["My brother got a car."] * 5)
    expect(page.locator(".nz-title", has_text="probability")).to_have_count(4)
    first, second, _, difference = map(np.array, cells(page))
    plain, signed = (
        -np.array([int(c[3:5], 16) for c in s["light"]]) for s in (SCALES, SIGNED_SCALES)
    )
    weights = [np.interp(-each[..., 1], plain, np.linspace(0, 1, 5)) for each in (first, second)]
    green = -np.interp(weights[0] - weights[1], np.linspace(-1, 1, 9), signed)
    np.testing.assert_allclose(difference[..., 1], green, atol=3)

    page.get_by_text("Show attributions").click()
    expect(page.get_by_text("Attribution: Integrated gradients")).to_have_count(4)


def test_one_model_on_two_sentences(server, visit):
    texts = {"text": "I like tea.", "second": "They like coffee."}
    page = visit(f"{server.url}/compare{query(task='en-hi', model='en-hi/transformer', **texts)}")
    panels = drawn(page).locator(".nz-panel")
    expect(panels.locator(".nz-source")).to_have_text(list(texts.values()))
    panels.first.locator(".nz-source").get_by_text("like").hover()
    assert lit(panels.last, ".nz-source") == ["like"]


def test_the_address_reopens_the_view_and_a_bad_one_says_so(server, visit):
    page = visit(server.url)
    drawn(page)
    choose_model(page, "ar-en/transformer")
    with settings(page) as panel:
        panel.get_by_text("Pieces", exact=True).click()
        panel.get_by_text("Show markers, template and sink").click()
    click(page, "Show an unguided head")
    expect(page.get_by_text("layer 3, head 3.")).to_be_visible()
    page.wait_for_url(re.compile("head=3"))
    entries = page.evaluate("history.length")
    before = enter(page, "a&b=1 # 100% سيارة").inner_text()
    page.wait_for_url(re.compile("text=a%26b"))
    assert drawn(visit(page.url)).inner_text() == before
    assert page.evaluate("history.length") == entries

    page.get_by_role("link", name="English → Hindi").click()
    drawn(page, "He wrote a letter to his mother.")
    expect(page.get_by_text("The link asked")).to_have_count(0)

    bad = query(text="نعم", model="/etc/passwd", beam="99", labels="<b>x</b>")
    page = visit(f"{server.url}/{bad}")
    drawn(page, "نعم")
    expect(page.get_by_text("The link asked")).to_contain_text(
        "model=/etc/passwd, labels=<b>x</b>, beam=99"
    )

    page = visit(f"{server.url}/chatbot{query(text='Do you like music?', temperature=1.2)}")
    click(page, "Another reply")
    page.wait_for_url(re.compile("seed="))
    reply = page.locator(".nz-message").last.inner_text()
    expect(drawn(visit(page.url)).locator(".nz-target")).to_have_text(reply)


def test_examples_teach(server, visit):
    page = visit(server.url)
    expect(drawn(page).locator(".nz-caption")).to_contain_text("verb first")
    page.get_by_text("Romanise and gloss").click()
    expect(page.locator('.nz-heatmap [data-column="0"] small')).to_have_text(["kataba", "wrote"])
    first = text_box(page).input_value()
    click(page, "Surprise me")
    expect(text_box(page)).not_to_have_value(first)
    page.get_by_role("link", name="English → Hindi").click()
    drawn(page, "He wrote a letter to his mother.")
    expect(enter(page, "I want a book").locator(".nz-heatmap")).to_contain_text("kitāb")


def test_a_talk_from_preparing_to_the_offline_deck(server, visit, tmp_path):
    page = visit(f"{server.url}/{query(text='سأزورك غدا.')}", 1920, 1080)
    drawn(page)
    text_box(page).press("Home")
    text_box(page).press("p")
    drawn(page, "pسأزورك غدا.")
    expect(page.locator("dialog[open]")).to_have_count(0)
    enter(page, "سأزورك غدا.")
    click(page, "Add to talk")
    expect(page.get_by_role("button", name="In the talk")).to_be_disabled()
    page.goto(f"{server.url}/compare{query(model=FOUR[:3], text=SENTENCE)}")
    drawn(page)
    click(page, "Add to talk")
    expect(page.get_by_role("button", name="In the talk")).to_be_disabled()

    # The key that is P on an Arabic keyboard.
    page.locator("body").dispatch_event("keydown", {"key": "ح", "code": "KeyP", "bubbles": True})
    box = stage(page).bounding_box()
    assert box["width"] == 1920 and 0.8 * 1080 < box["height"] <= 1081
    assert (
        stage(page)
        .locator(".nz-label")
        .first.evaluate("n => parseFloat(getComputedStyle(n).fontSize)")
        >= 20
    )
    page.wait_for_url(re.compile("present=1"))
    page.keyboard.press("Escape")
    page.wait_for_url(lambda url: "present" not in url)

    page.get_by_role("link", name="Talk").click()
    page.get_by_role("textbox", name="Caption of view 1").fill("</script> <b>one</b>")
    page.keyboard.press("Enter")
    page.wait_for_timeout(500)
    talk, deck = (
        download(page, n, tmp_path) for n in ("Save as a file", "Export as an offline deck")
    )
    assert [view["text"] for view in json.loads(talk.read_bytes())["views"]] == [
        "سأزورك غدا.",
        SENTENCE,
    ]
    # A view that another tab adds is not lost when this one changes the order.
    other = visit(f"{server.url}/english_hindi")
    click(other, "Add to talk")
    expect(other.get_by_role("button", name="In the talk")).to_be_disabled()
    page.get_by_role("button", name="Down", exact=True).first.click()
    expect(page.locator(".nz-message")).to_have_text([SENTENCE, "سأزورك غدا.", re.compile("^He")])
    for left in (2, 1, 0):
        page.get_by_role("button", name="Remove").first.click()
        expect(page.get_by_role("button", name="Remove")).to_have_count(left)
    expect(page.get_by_role("button", name="Open a file")).to_have_count(1)
    click(page, "Open a file")
    page.locator("input[type=file]").set_input_files(talk)
    click(page, "Add its 2 views")
    expect(page.get_by_role("button", name="Remove")).to_have_count(2)

    for page in (visit(f"{server.url}/talk?present=1"), visit(deck.as_uri(), offline=True)):
        expect(stage(page).locator(".nz-caption")).to_have_text("</script> <b>one</b>")
        words = written(stage(page))
        for count in range(1, len(words) + 1):
            page.keyboard.press("PageDown")
            assert written(stage(page)) == words[:count]
        page.keyboard.press("PageUp")
        assert lit(stage(page), ".nz-source") == ["غدا"]
        for _ in range(3):
            page.keyboard.press("PageDown")
        expect(stage(page).locator(".nz-panel")).to_have_count(3)
        assert written(stage(page)) == []
        page.keyboard.press("Space")
        expect(stage(page).locator(".nz-target span:not(.nz-unwritten)")).to_have_count(6)
        page.keyboard.press("Space")
        paused = written(stage(page))
        page.wait_for_timeout(1200)
        assert written(stage(page)) == paused


@pytest.mark.parametrize(
    ("path", "text"),
    [("", "اشتريت iPhone 15 (الأسود) بـ ١٥٠ دولارا؟"), ("english_hindi", "I read many books.")],
)
def test_each_export(server, visit, tmp_path, path, text):
    page = visit(f"{server.url}/{path}{query(text=text)}")
    figure = drawn(page, text)
    columns, output = (
        left_to_right(figure, ".nz-heatmap"),
        figure.locator(".nz-target").inner_text(),
    )
    click(page, "Export")
    names = "PNG for a slide", "SVG", "Interactive HTML", "CSV", "JSON", "Pharaoh alignments"
    png, svg, html, table, data, links = (download(page, name, tmp_path) for name in names)
    assert Image.open(png).size == (1920, 1080)
    assert json.loads(data.read_bytes())[0]["text"] == output
    assert output.split()[0] in table.read_text("utf-8-sig")
    assert len(links.read_text().split()) == len(output.split())

    page = visit(html.as_uri(), offline=True)
    figure = drawn(page, text)
    assert left_to_right(figure, ".nz-heatmap") == columns
    assert page.evaluate("[...document.fonts].every(font => font.status == 'loaded')")
    figure.locator('.nz-target [data-row="0"]').hover()
    expect(figure.locator(".nz-readout")).to_contain_text("looks at")

    # The picture's outlines ink the same places as Chromium's own setting of each sentence.
    page.evaluate(
        """async () => {
          const rules = document.styleSheets[0].cssRules;
          for (const { style } of rules) style.removeProperty("size-adjust");
          await Promise.all([...document.fonts].map((font) => font.load()));
        }"""
    )
    picture = visit(svg.as_uri(), 1920, 1080)
    for kind, sentence in (("source", text), ("target", output)):
        theirs = figure.locator(f".nz-{kind}")
        theirs.evaluate("n => Object.assign(n.style, {fontSize: '54px', whiteSpace: 'pre'})")
        page.mouse.move(0, 0)
        ours = picture.locator(f'[aria-label="{sentence}"]')
        profiles = [ink(node, tmp_path) for node in (theirs, ours)]
        assert np.corrcoef(*profiles)[0, 1] > 0.85


def ink(node, folder):
    """How much ink there is along a line of text."""
    node.screenshot(path=folder / "line.png")
    image = Image.open(folder / "line.png").convert("L").point(lambda value: 255 * (value < 160))
    return np.array(image.crop(image.getbbox()).resize((100, 1), Image.BOX))[0]


def test_a_link_names_no_download(server, visit):
    page = visit(f"{server.url}/compare{query(model='hf:google/flan-t5-small')}")
    drawn(page)
    expect(page.get_by_text("The link asked")).to_be_visible()
    assert parse_qs(urlsplit(page.url).query)["model"][0] == "ar-en/transformer"
