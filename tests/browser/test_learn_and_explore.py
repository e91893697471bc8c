"""The lesson, each Explore panel, and access to all of them."""

import csv
import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from driving import choose, click, drawn, with_list
from playwright.sync_api import expect


@pytest.mark.needs("tensorflow")
def test_the_lesson_by_clicker(server, visit):
    page = visit(f"{server.url}/learn?present=1", 1920, 1080)

    def forward(selector, text):
        """One press of the clicker, which must bring this."""
        page.keyboard.press("PageDown")
        expect(page.locator(selector).last).to_contain_text(text)

    without, attending = drawn(page).locator(".nz-title").all_text_contents()
    scores = [int(title.split()[-1]) for title in (without, attending)]
    assert scores[0] < 70 and scores[1] == 100
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    forward(".legend", "ar-en/no-attention")
    forward(".nz-heading", "Attention by hand")
    forward(".nz-new", "35")
    expect(page.locator(".nz-new")).to_have_text(["15", "60", "15", "35"])
    forward(".nz-worked:first-child", "Weight")
    forward(".nz-worked:first-child", "Weighted state")
    forward(".nz-new", "501")
    forward(".nz-new", "50110510")
    forward(".nz-worked", "Its output")
    for score in ("Additive", "Dot", "General", "Scaled multi-head"):
        forward(".nz-lesson", score)
    sentence = "The student wrote a long letter to his friend . ‹end›"
    for word in sentence.split():
        forward(".nz-so-far .nz-new", word)
    forward(".nz-forcing", "Free running")
    forward(".nz-lesson", "After 0 steps")
    for step in (10, 20, 30, 40, 50, 62, 77):
        forward(".nz-lesson", f"After {step} steps")
    forward(".nz-title", "Leave one word out")
    page.keyboard.press("PageUp")
    expect(page.locator(".nz-lesson")).to_contain_text("After 77 steps")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Compare")).to_be_visible()


def test_the_toy_vectors_can_be_edited(server, visit):
    page = visit(f"{server.url}/learn?screen=2&step=3&scale=0")
    expect(page.locator(".nz-new")).to_have_text(["0.25"] * 4)
    box = page.get_by_role("textbox", name="s", exact=True)
    box.fill("[1 0 -2]")
    box.press("Enter")
    expect(page.locator(".nz-worked:first-child td:nth-child(3)")).to_have_text(
        ["−2", "3", "1", "−2"]
    )
    box.fill("1, x, 2")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not a list of numbers")


@pytest.mark.needs("tensorflow")
def test_each_panel(server, visit, tmp_path):
    page = visit(f"{server.url}/?model=ar-en/transformer&text=اشترى أخي سيارة جديدة.")
    drawn(page)
    panel = page.locator(".st-key-explore")
    expect(panel).to_have_count(0)

    choose(page, "Explore", "All layers and heads")
    expect(panel.locator(".nz-thumbnails button")).to_have_count(12)
    expect(panel.locator(".nz-thumbnails")).to_be_in_viewport()
    click(page, "Layer 1, head 3")
    expect(page.get_by_text("ar-en/transformer, layer 1, head 3.")).to_be_attached()
    panel.get_by_text("Encoder on itself").click()
    click(page, "Layer 3, head 2")
    expect(panel.get_by_text("Encoder on itself, layer 3, head 2.")).to_be_visible()
    panel.get_by_text("Decoder on itself").click()
    expect(panel.locator('.nz-heatmap [data-column="0"]')).to_have_text("‹start›")

    choose(page, "Explore", "Confidence and runners-up")
    other = panel.locator('[data-pick="0:0"]')
    other.click()
    expect(panel.locator(".nz-target")).to_contain_text(other.locator("bdi").inner_text())
    panel.get_by_placeholder("any word").fill("Yesterday")
    click(page, "Go on")
    expect(panel.locator(".nz-target")).to_have_text(re.compile("^Yesterday.+"))
    choose(page, "In place of", "2. ")
    panel.get_by_placeholder("any word").fill("uncle")
    click(page, "Go on")
    page.wait_for_url(re.compile("pick=1%3Duncle"))
    page.reload()
    expect(panel.get_by_placeholder("any word")).to_have_value("uncle")
    expect(panel.get_by_role("combobox", name="In place of")).to_have_value(re.compile(r"^2\. "))

    choose(page, "Explore", "Edit the attention")
    expect(panel.locator(".nz-differs").first).to_be_visible()
    page.wait_for_url(re.compile("explore=edit"))
    opened_on = panel.get_by_role("combobox", name="While it writes").input_value()
    another = 2 if opened_on.startswith("1. ") else 1
    choose(page, "While it writes", f"{another}. ")
    page.wait_for_url(re.compile(f"word={another}"))
    linked = visit(page.url).locator(".st-key-explore .nz-target")
    expect(linked).to_have_text(panel.locator(".nz-target").all_text_contents())
    panel.get_by_role("slider").press("Home")
    expect(panel.locator(".nz-differs")).to_have_count(0)
    assert len(set(panel.locator(".nz-target").all_text_contents())) == 1

    choose(page, "Explore", "The beam search")
    expect(panel.get_by_text("The winner, with")).to_be_visible()
    expect(panel.locator(".nz-tree")).to_be_visible()
    cut = "all => all.filter(box => box.scrollWidth > box.clientWidth).length"
    assert panel.locator(".nz-tree button").evaluate_all(cut) == 0
    last = max(panel.locator("[data-pick]").evaluate_all("all => all.map(n => +n.dataset.pick)"))
    panel.locator(f'[data-pick="{last}"]').last.press("Enter")
    expect(panel.get_by_text("Dropped, with")).to_have_text(re.compile("of (under 1|[1-9].?)% "))

    choose(page, "Explore", "Is attention the explanation?")
    expect(panel.get_by_text("Working out word")).to_be_visible()
    expect(panel.get_by_text("Rank agreement with attention")).to_have_count(2)

    choose(page, "Explore", "A test set")
    (tmp_path / "t.csv").write_text(
        "\ufeffArabic;English\r\nأنا أعلم;I know.\r\nشكرا;=1+1\r\n" + "نعم " * 600 + ";long",
        "utf-8",
    )
    panel.locator("input[type=file]").set_input_files(tmp_path / "t.csv")
    expect(panel.locator(".nz-test button")).to_have_text(["شكرا", "أنا أعلم"])
    expect(panel.get_by_text("Left out: 1 of 3")).to_contain_text("the limit is 512")
    click(panel, "أنا أعلم")
    expect(panel.locator(".nz-target")).to_have_text("I know.")
    with page.expect_download() as download:
        click(page, "Download as CSV")
    with Path(download.value.path()).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["reference"], float(row["chrf"])) for row in rows] == [
        ("'=1+1", 0),
        ("I know.", 100),
    ]


def test_the_chatbot_has_the_panels_that_fit(server, visit):
    page = visit(f"{server.url}/chatbot?text=Hello&explore=choices")
    page.locator('[data-pick="0:1"]').click()
    expect(page.locator(".st-key-explore .nz-figure[data-drawn]")).to_be_visible()
    options = page.get_by_role("option")
    with_list(page, "Explore", lambda: expect(options).to_have_count(6, timeout=2000))


def test_axe_finds_nothing_serious_in_either_theme(server, visit):
    pages = {
        "?glosses=1&explore=choices": ".nz-choices",
        "english_hindi?explore=heads": ".nz-thumbnails",
        "?explore=beam": ".nz-tree",
        "compare?output=ar-en/bahdanau": ".nz-table",
        "chatbot?text=Hello&present=1": "dialog [data-drawn]",
        "learn?screen=2&step=7": ".nz-worked",
        "learn?screen=4": ".nz-real",
        "learn?screen=5": ".nz-forcing",
    }
    page = visit("about:blank")
    for path, last in pages.items():
        page.goto(f"{server.url}/{path}")
        expect(page.locator(last).first).to_be_visible()
        for theme in ("dark", "light"):
            page.emulate_media(color_scheme=theme)
            expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
            page.wait_for_timeout(300)
            found = Axe().run(page, context='[class^="nz-"]').response["violations"]
            serious = [each for each in found if each["impact"] in ("serious", "critical")]
            assert not [(path, each["id"], each["nodes"][0]["html"]) for each in serious]


def test_a_heatmap_has_a_text_alternative_and_is_reached_by_keyboard(server, visit):
    page = visit(server.url)
    figure = drawn(page)
    heatmap = figure.get_by_role("group", name="Heatmap of attention")
    spoken = heatmap.get_by_role("listitem").nth(2)
    expect(spoken).to_contain_text("wrote looks at كتب")
    expect(spoken.locator('[lang="ar"][dir="rtl"]').first).to_be_attached()
    page.get_by_role("combobox", name="Explore").focus()
    page.keyboard.press("Shift+Tab")
    expect(heatmap).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(figure.locator(".nz-readout")).to_contain_text("The looks at")
