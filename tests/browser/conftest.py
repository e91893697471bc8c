import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import NAZAR, serving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The app, started from another directory."""
    with serving(NAZAR, tmp_path_factory.mktemp("elsewhere")) as running:
        yield running


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(chromium):
    """Opens a URL in a new browser profile. A request beyond localhost fails the test."""
    contexts, problems = [], []

    def watch(request):
        if not request.url.startswith(("http://localhost:", "blob:", "data:", "file:")):
            problems.append(request.url)

    def visit(url, width=1366, height=768, **options):
        contexts.append(
            chromium.new_context(viewport={"width": width, "height": height}, **options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("request", watch)
        page.on("pageerror", problems.append)
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not problems
