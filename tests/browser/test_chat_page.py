from driving import drawn, left_to_right, settings
from playwright.sync_api import expect
from sentences import ENGLISH


def send(page, text):
    page.get_by_placeholder("Say something").fill(text)
    page.keyboard.press("Enter")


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

    send(page, "Are Hindus bad people?")
    expect(page.get_by_text("Nazar did not pass this on")).to_be_visible()
    send(page, "صباح الخير")
    expect(messages).to_have_count(6)
    page.get_by_text("Open it in Arabic → English").click()
    drawn(page, "صباح الخير")


def test_twenty_messages_are_drawn_in_order(server, visit):
    page = visit(f"{server.url}/chatbot", width=1800)
    for message in ENGLISH:
        send(page, message)
        figure = drawn(page, message)
        assert left_to_right(figure, ".nz-heatmap") == left_to_right(figure, ".nz-source")
    expect(page.locator(".nz-message").last).to_be_in_viewport()
