"""Doing to the app what a person does."""

from contextlib import contextmanager

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect


def text_box(page):
    return page.locator('[class*="st-key-text_"] textarea').first


def drawn(page, source=None):
    """Waits for the first figure, if `source` is given for the one of that sentence."""
    figure = page.locator(".nz-figure[data-drawn]").first
    expect(figure).to_be_visible()
    if source is not None:
        expect(figure.locator(".nz-source")).to_have_text(source)
    return figure


def enter(page, text):
    text_box(page).fill(text)
    return drawn(page, text)


def send(page, text):
    page.get_by_placeholder("Say something").fill(text)
    page.keyboard.press("Enter")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def with_list(page, box, use):
    """Opens a select box's list and uses it; again if a panel scrolling into view closed it."""
    for attempts_left in reversed(range(20)):
        if not page.get_by_role("option").count():
            page.get_by_role("combobox", name=box).click()
        try:
            return use()
        except (AssertionError, PlaywrightTimeout):
            if not attempts_left:
                raise
    return None


def choose(page, box, option):
    with_list(page, box, lambda: page.get_by_role("option", name=option).click(timeout=2000))


@contextmanager
def settings(page):
    page.get_by_role("button", name="Settings").click()
    yield page.get_by_test_id("stPopoverBody")
    page.get_by_role("button", name="Settings").click()


def choose_model(page, name):
    with settings(page) as panel:
        panel.get_by_role("combobox").click()
        page.get_by_role("option", name=name).click()
        expect(page.get_by_text(f"About {name}")).to_be_visible()


def left_to_right(figure, selector):
    """The texts of the source words under `selector`, by where the browser put them."""
    return figure.locator(f"{selector} [data-column]").evaluate_all(
        """nodes => nodes
            .map(node => [node.style.left ? node.offsetLeft : node.getBoundingClientRect().x, node])
            .sort((a, b) => a[0] - b[0]).map(([, node]) => node.textContent)"""
    )


def cells(figure):
    """Each heatmap as the browser painted it: [row][column from the left], in red, green, blue."""
    return figure.locator(".nz-plot").evaluate_all(
        """all => all.map(canvas => Array.from({ length: canvas.height }, (_, y) =>
            Array.from({ length: canvas.width }, (_, x) =>
                [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)])))"""
    )


def lit(figure, selector):
    """The words under `selector` that are lit at more than half strength."""
    return figure.locator(f"{selector} span").evaluate_all(
        "all => all.filter(n => n.style.getPropertyValue('--lit') > 0.5).map(n => n.textContent)"
    )
