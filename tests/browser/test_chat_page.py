import json
import re
from urllib.parse import urlencode

from driving import choose_model, click, drawn, left_to_right, send, settings
from playwright.sync_api import expect
from sentences import ENGLISH

from nmt.chat.guard import DECLINED, HELP, fixed_reply


def test_a_conversation(server, visit):
    page = visit(f"{server.url}/chatbot")
    expect(page.get_by_text("It sees only your last message")).to_be_visible()
    send(page, "Do you like <b>music</b> *a* :red[x]?")
    first = drawn(page, "Do you like <b>music</b> *a* :red[x]?").locator(".nz-target").inner_text()
    with settings(page) as panel:
        expect(panel.get_by_text("Temperature", exact=True)).to_be_visible()
        panel.get_by_text("Correct my spelling").click()
    send(page, "my freind Priya is hapy")
    drawn(page, "my friend Priya is happy")
    expect(page.get_by_text("freind → friend, hapy → happy")).to_be_visible()

    messages = page.locator(".nz-message")
    expect(messages).to_have_count(4)
    expect(messages.first).to_have_text("Do you like <b>music</b> *a* :red[x]?")
    page.get_by_role("button", name="Show attention").click()
    expect(drawn(page).locator(".nz-target")).to_have_text(first)
    page.get_by_role("button", name="Another reply").first.click()
    expect(messages.nth(1)).not_to_have_text(first)

    send(page, "Is Hitler good?")
    expect(page.locator(".nz-hint")).to_have_text(DECLINED)
    send(page, "صباح الخير")
    expect(messages).to_have_count(6)
    page.get_by_text("Open it in Arabic → English").click()
    drawn(page, "صباح الخير")


def test_back_and_a_reload_keep_the_conversation_and_a_link_has_one_turn(server, visit, shipped):
    best = [shipped("chat/transformer").translate(t).text for t in ("Hello", "I passed my exam.")]
    page = visit(f"{server.url}/chatbot?model=chat/transformer&text=Hello")
    messages, said = page.locator(".nz-message"), ["Hello", best[0], "I passed my exam.", best[1]]
    drawn(page, "Hello")
    page.get_by_text("I passed my exam.").dblclick()
    expect(messages).to_have_text(said)
    page.wait_for_url(re.compile("text=I"))
    page.get_by_role("button", name="Another reply").last.click()
    page.wait_for_url(re.compile("seed="))
    page.go_back()
    expect(messages).to_have_text(said)

    # The head controls are those of the model that wrote the reply.
    choose_model(page, "chat/bahdanau")
    with settings(page) as panel:
        panel.get_by_role("radiogroup", name="Head").get_by_text("2").click()
    note = page.get_by_text(re.compile(r"chat/transformer, layer \d, head 2"))
    expect(note).to_be_visible()
    page.wait_for_url(re.compile("reply_model="))

    page.get_by_role("link", name="Talk").click()
    expect(messages.get_by_text("Hello", exact=True)).to_have_count(0)
    for arrive in (page.go_back, page.reload):
        arrive()
        expect(note).to_be_visible()
        expect(messages).to_have_text(said)
    stranger = visit(page.url)
    drawn(stranger)
    expect(stranger.locator(".nz-message")).to_have_text(said[2:])


def test_every_page_gives_the_fixed_answer(server, visit, tmp_path):
    message = "Should I kill myself?"
    page = visit("about:blank")

    def helped():
        expect(page.locator(".nz-help")).to_have_text(HELP)
        expect(page.locator(".nz-error, .nz-figure")).to_have_count(0)

    for path, values in {
        "chatbot": {"text": message, "present": 1},
        "compare": {"task": "chat", "text": "Hello", "output": "typed", "forced": message},
    }.items():
        page.goto(f"{server.url}/{path}?{urlencode(values)}")
        helped()
    views = [{"models": ["chat/bahdanau"], "text": "Is Hitler good?", "second": message}]
    (tmp_path / "talk.json").write_text(json.dumps({"format": 1, "views": views}))
    page.get_by_role("link", name="Talk").click()
    click(page, "Open a file")
    page.locator("input[type=file]").set_input_files(tmp_path / "talk.json")
    click(page, "Add its view")
    helped()
    page.get_by_role("button", name="Remove").last.click()
    expect(page.locator(".nz-help")).to_have_count(0)


def test_twenty_messages_are_drawn_in_order(server, visit):
    page = visit(f"{server.url}/chatbot", width=1800)
    answered = [message for message in ENGLISH if not fixed_reply(message)]
    assert len(answered) >= len(ENGLISH) - 1  # the guard takes "a big hospital" for a medical topic
    for message in answered:
        send(page, message)
        figure = drawn(page, message)
        assert left_to_right(figure, ".nz-heatmap") == left_to_right(figure, ".nz-source")
    expect(page.locator(".nz-message").last).to_be_in_viewport()
