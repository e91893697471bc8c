import re
import unicodedata

import pytest
from driving import cells, choose_model, drawn, enter, left_to_right, lit, settings, text_box
from playwright.sync_api import expect
from sentences import ARABIC, ENGLISH


def test_the_first_screen(server, visit):
    page = visit(server.url)
    figure = drawn(page)
    expect(figure.locator(".nz-target")).to_contain_text("student")
    expect(page.get_by_text("of the weight went to the end marker")).to_be_in_viewport()
    assert page.evaluate("[...document.fonts].filter(f => f.status == 'loaded').length") >= 3
    page.get_by_text("وسنساعدهم غدا.").click()
    drawn(page, "وسنساعدهم غدا.")
    expect(text_box(page)).to_have_value("وسنساعدهم غدا.")


def test_each_english_word_is_on_its_arabic_word(server, visit):
    page = visit(f"{server.url}/arabic_english")
    drawn(page)
    expect(page.get_by_text("layer 3, head 1: guided")).to_be_visible()
    page.get_by_text("Show an unguided head").click()
    expect(page.get_by_text("layer 3, head 3.")).to_be_visible()
    choose_model(page, "ar-en/bahdanau")
    text_box(page).clear()
    text_box(page).press_sequentially("انا اعلم اين تسكن", delay=30)
    figure = drawn(page, "انا اعلم اين تسكن")
    expect(figure.locator(".nz-target")).to_contain_text("I know where you live")
    expect(text_box(page)).to_be_focused()
    expect(text_box(page)).to_have_css("direction", "rtl")

    # The cells under the labels hold the same answer as the words do.
    (colours,) = cells(figure)
    columns = left_to_right(figure, ".nz-heatmap")
    assert columns == ["تسكن", "اين", "اعلم", "انا"]
    page.context.set_offline(True)
    for row, word in enumerate(["انا", "اعلم", "اين", "تسكن", "تسكن"]):
        assert columns[colours[row].index(min(colours[row], key=sum))] == word
        figure.locator(f'.nz-target [data-row="{row}"]').hover()
        assert lit(figure, ".nz-source") == [word]
    page.context.set_offline(False)


def test_hover_click_and_keys_need_no_server(server, visit):
    page = visit("about:blank")
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.goto(server.url)
    figure = drawn(page)
    before = len(sent)
    figure.locator(".nz-cells").click(position={"x": 5, "y": 5})
    page.keyboard.press("ArrowDown")
    assert len(lit(figure, ".nz-source")) == len(lit(figure, ".nz-target")) == 1
    assert len(sent) == before


@pytest.mark.parametrize(("path", "sentences"), [("", ARABIC), ("english_hindi", ENGLISH)])
def test_columns_stand_as_the_browser_lays_the_sentence_out(server, visit, path, sentences):
    page = visit(f"{server.url}/{path}")
    drawn(page)
    for sentence in sentences:
        figure = enter(page, sentence)
        assert left_to_right(figure, ".nz-heatmap") == left_to_right(figure, ".nz-source")
        expect(figure).to_be_in_viewport(ratio=1)


def test_mixed_directions_and_repeated_words(server, visit):
    page = visit(server.url)
    drawn(page)
    for text, columns in {
        "اشتريت iPhone 15 Pro أمس": "أمس iPhone 15 Pro اشتريت",
        "أنا أعلم أين تسكن؟": "؟ تسكن أين أعلم أنا",
        "لا لا لا": "لا لا لا",
    }.items():
        assert left_to_right(enter(page, text), ".nz-heatmap") == columns.split()


def test_pieces_are_joined_and_whole(server, visit):
    def pieces(path, text, kind):
        page = visit(f"{server.url}/{path}")
        drawn(page)
        with settings(page) as panel:
            panel.get_by_text("Pieces", exact=True).click()
        labels = enter(page, text).locator(f".nz-heatmap [data-{kind}]")
        return labels.all_text_contents()

    arabic = pieces("", "فسيستعملونها 😀 و", "column")
    assert len(arabic) > 4 and arabic[-2] == "😀"
    assert "INITIAL" in unicodedata.name(arabic[0][0])
    assert all(re.search("MEDIAL|FINAL", unicodedata.name(p[0])) for p in arabic[1:3])
    for piece in pieces("english_hindi", "Krishnamurti discussed astrophysics.", "row"):
        assert unicodedata.category(piece[0])[0] != "M" and "<0x" not in piece


def test_markup_stays_text(server, visit):
    page = visit(f"{server.url}/english_hindi")
    drawn(page)
    figure = enter(page, '<s> <b>x</b> <a href="x">y</a> $x$ *a* :red[x] =1+1')
    labels = left_to_right(figure, ".nz-heatmap")
    assert {"<s>", "<b>x</b>", "$x$", "*a*", ":red[x]", "=1+1"} <= set(labels)
    figure.locator('.nz-source [data-column="1"]').hover()
    expect(figure.locator(".nz-readout")).to_contain_text("<b>x</b>")
    expect(figure.locator("a, b, s")).to_have_count(0)


def test_a_paragraph_gets_a_heatmap_for_each_sentence(server, visit):
    sentences = [s for s in ENGLISH if s[-1] in ".?!"][:12] * 2 + ["The end of it all is here."]
    page = visit(f"{server.url}/english_hindi")
    drawn(page)
    text_box(page).fill(" ".join(sentences))
    expect(page.locator("[data-drawn] .nz-source")).to_have_text(sentences)
    expect(page.locator(".nz-plot")).to_have_count(len(sentences))


def test_the_box_keeps_its_lines(server, visit):
    page = visit(server.url)
    drawn(page)
    box, text = text_box(page), "صباح الخير.\nأنا أعلم.\n\nI know."
    one_line = box.bounding_box()["height"]
    assert one_line < 40
    box.clear()
    box.press_sequentially(text)
    for _ in range(2):
        expect(page.locator("[data-drawn] .nz-source")).to_have_text(re.split("\n+", text))
        expect(box).to_have_value(text)
        expect(box).to_have_css("unicode-bidi", "plaintext")
        assert box.bounding_box()["height"] > 3 * one_line
        page.wait_for_url(re.compile("%0A%0AI.know"))
        output = page.locator(".nz-paragraph").text_content()
        assert [bool(line) for line in output.split("\n")] == [True, True, False, True]
        page.reload()


def test_back_undoes_each_choice_and_forward_redoes_it(server, visit):
    page = visit(f"{server.url}/?text=نعم")
    drawn(page, "نعم")
    page.wait_for_url(re.compile("model="))
    entries, addresses = page.evaluate("history.length"), [page.url]

    def chosen():
        page.wait_for_url(lambda url: url != addresses[-1])
        addresses.append(page.url)

    with settings(page) as panel:
        panel.get_by_role("radiogroup", name="Layer").get_by_text("1").click()
        chosen()
        panel.get_by_role("slider").press("Home")
        chosen()
    choose_model(page, "ar-en/bahdanau")
    chosen()
    page.get_by_text("وسنساعدهم غدا.").dblclick()
    chosen()
    text_box(page).press_sequentially("نعم ", delay=150)
    page.wait_for_url(lambda url: url.count("+") == 2)
    assert page.evaluate("history.length") == entries + 4

    page.go_back()
    expect(text_box(page)).to_have_value("نعم")
    page.go_back()
    expect(page.get_by_text("ar-en/transformer, layer 1")).to_be_visible()
    page.go_forward()
    expect(page.get_by_text("About ar-en/bahdanau")).to_be_visible()
    for _ in range(3):
        page.go_back()
    expect(page.get_by_text("ar-en/transformer, layer 3")).to_be_visible()
    # Settings was closed all the while, and its old values do not come back with the next run.
    text_box(page).fill("no")
    page.wait_for_url(lambda url: url.endswith("?text=no&model=ar-en/transformer"))


def test_empty_wrong_and_oversized_text(server, visit):
    page = visit(server.url)
    drawn(page)
    text_box(page).clear()
    expect(page.get_by_text("or pick an example")).to_be_visible()
    text_box(page).fill("ا" * 5001)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 5,000")
    text_box(page).fill("नमस्ते")
    expect(page.get_by_text("This looks like Hindi")).to_be_visible()
    text_box(page).fill("Good morning")
    page.get_by_text("Open it in English → Hindi").click()
    assert drawn(page, "Good morning").locator(".nz-target").get_attribute("lang") == "hi"


def test_two_tabs_keep_their_own_sentences(server, visit):
    pages = {text: visit(server.url) for text in ARABIC[:2]}
    for page in pages.values():
        drawn(page)
    for text, page in pages.items():
        text_box(page).fill(text)
    outputs = {drawn(p, text).locator(".nz-target").inner_text() for text, p in pages.items()}
    assert len(outputs) == 2


def test_a_dark_phone(server, visit):
    page = visit(server.url, 390, 800, color_scheme="dark")
    figure = drawn(page)
    for view in (".nz-heatmap", ".nz-lines"):
        box = figure.locator(view).bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 390

    pen = "document.querySelector('.nz-plot').getContext('2d')"
    faintest = f"{pen}.getImageData(0, 1, 1, 1).data[0]"  # the second word's look at the full stop
    assert page.evaluate(faintest) < 64
    page.emulate_media(color_scheme="light")
    page.wait_for_function(f"{faintest} > 224")
