import re
import zipfile

import psutil
import pytest
from driving import click, drawn, enter, left_to_right
from playwright.sync_api import expect

from benchmarks.serving import NAZAR, serving

NUMBERS = dict(
    zip(
        ["one", "two", "three", "four", "five", "six", "seven", "eight"],
        ["واحد", "اثنان", "ثلاثة", "أربعة", "خمسة", "ستة", "سبعة", "ثمانية"],
        strict=True,
    )
)


@pytest.mark.needs("tensorflow")
def test_a_run_from_start_to_translation(tmp_path, visit):
    """English to Arabic, from an upload: start, reload, restart the app, stop, resume, use."""
    rows = [
        f"{NUMBERS[a]} {NUMBERS[b]} {NUMBERS[c]};{a} {b} {c}"
        for a in NUMBERS
        for b in NUMBERS
        for c in NUMBERS
    ]
    corpus = tmp_path / "numbers.csv"
    corpus.write_text("\ufeffArabic;English\r\n" + "\r\n".join(rows), "utf-8")

    with serving(NAZAR, tmp_path) as server:
        page = visit(f"{server.url}/train")
        page.get_by_text("Upload", exact=True).click()
        page.locator("input[type=file]").set_input_files(corpus)
        expect(page.get_by_text("512 pairs are kept. Lines dropped: 1 × a title")).to_be_visible()
        page.get_by_text("Swap the two sides").click()
        expect(page.locator(".nz-table td").first).to_have_text("one one one")
        page.get_by_text("All settings").click()
        page.get_by_role("tab", name="Training").click()
        for label, value in (("Patience", "0"), ("Epochs", "5000")):
            page.get_by_role("spinbutton", name=label).fill(value)
            page.keyboard.press("Enter")
        expect(page.get_by_text("Time for 5000 epochs")).to_be_visible()
        click(page, "Start")
        expect(page.get_by_role("button", name="Stop", exact=True).last).to_be_visible()
        page.reload()
        expect(page.get_by_text("Training on the CPU")).to_be_visible(timeout=120_000)

    (run,) = (tmp_path / "data" / "runs").iterdir()
    try:
        with serving(NAZAR, tmp_path) as server:
            page = visit(f"{server.url}/train")
            main = page.get_by_test_id("stMain")
            expect(page.get_by_text("exact 100%")).to_be_visible(timeout=180_000)
            click(main, "Stop")
            expect(page.get_by_text("Stopped. The work is kept.")).to_be_visible()
            assert not [
                p
                for p in psutil.process_iter(["cmdline"])
                if str(run) in (p.info["cmdline"] or []) and psutil.wait_procs([p], 10)[1]
            ]
            click(main, "Resume")
            expect(page.get_by_text("Training on the CPU")).to_be_visible(timeout=120_000)
            click(main, "Stop")
            expect(page.get_by_text("Stopped. The work is kept.")).to_be_visible()

            learnt = drawn(page).locator(".nz-target").inner_text()
            page.get_by_role("slider").press("Home")
            expect(page.get_by_text(learnt, exact=True)).to_have_count(0)

            main.get_by_role("button", name="Download").first.click()
            with page.expect_download() as download:
                click(page, "Download the zip")
            assert f"{run.name}/model.json" in zipfile.ZipFile(download.value.path()).namelist()
            page.keyboard.press("Escape")

            page.get_by_text("Use the model").click()
            figure = enter(page, "two eight five")
            output = figure.locator(".nz-target")
            expect(output).to_have_text("اثنان ثمانية خمسة")
            assert (output.get_attribute("dir"), output.get_attribute("lang")) == ("rtl", "ar")
            assert left_to_right(figure, ".nz-heatmap") == ["two", "eight", "five"]

            page.goto(f"{server.url}/compare?task=runs/{run.name}")
            expect(drawn(page).locator(".nz-target").first).to_have_attribute("dir", "rtl")

            page.goto(f"{server.url}/train?run={run.name}")
            click(page, "Delete")
            assert run.exists()
            click(page, "Delete it")
            expect(page.get_by_text("No runs yet")).to_be_visible()
            assert not run.exists()
    finally:
        if run.exists():
            (run / "stop").touch()


def test_training_is_not_offered_behind_a_proxy(server, visit):
    page = visit(f"{server.url}/train", extra_http_headers={"X-Forwarded-For": "127.0.0.2"})
    expect(page.get_by_text("offered only to a visitor at the machine")).to_be_visible()
    assert (
        page.request.put(f"{server.url}/_stcore/upload_file/a/b").text().startswith("This upload")
    )


@pytest.mark.needs("tensorflow")
def test_in_a_class_each_visitor_runs_quick_and_sees_only_their_own(tmp_path, visit, monkeypatch):
    monkeypatch.setenv("NAZAR_CLASS", "1")
    corpus = tmp_path / "pairs.csv"
    corpus.write_text("\n".join(f"{word},{number}" for word, number in NUMBERS.items()), "utf-8")
    proxied = {"extra_http_headers": {"X-Forwarded-For": "192.0.2.7"}}
    with serving(NAZAR, tmp_path) as server:
        page = visit(f"{server.url}/train", **proxied)
        page.get_by_text("Upload", exact=True).click()
        page.locator("input[type=file]").set_input_files(corpus)
        expect(page.get_by_text("8 pairs are kept")).to_be_visible()
        expect(page.get_by_text(re.compile("^(Path|Download|All settings)$"))).to_have_count(0)
        click(page, "Start")
        expect(page.get_by_text("All epochs are done")).to_be_visible(timeout=120_000)
        expect(page.get_by_text(re.compile("^(Import|More epochs)$"))).to_have_count(0)
        page.goto(f"{server.url}/your_models")
        expect(page.get_by_text("About runs/quick-1")).to_be_visible()
        assert str(tmp_path) not in page.content()

        other = visit(f"{server.url}/your_models?run=runs/quick-1", **proxied)
        expect(other.get_by_text("A model that you train appears here")).to_be_visible()
