"""Hugging Face models and uploaded arrays. The models are tiny, and their weights are random."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from driving import choose, click, drawn, enter, send, settings, text_box
from playwright.sync_api import expect

import nmt
from benchmarks.serving import NAZAR, serving
from nmt.chat.guard import DECLINED

pytestmark = [pytest.mark.needs("torch", "transformers")]


def add(page, folder):
    page.get_by_role("textbox", name="Another model").fill(str(folder))
    click(page, "Add it")
    expect(page.get_by_text(re.compile(f"About hf:.?{folder.name}"))).to_be_visible()


def test_each_family_and_uploaded_arrays_from_adding_to_a_talk(tmp_path, visit):
    """One test, because building the models and starting PyTorch take most of its time."""
    builder = Path(__file__).parents[1] / "hub" / "tiny_models.py"
    subprocess.run([sys.executable, builder, tmp_path], check=True)
    with serving(NAZAR, tmp_path) as server:
        page = visit(f"{server.url}/your_models")
        an_encoder(page, tmp_path / "bert")
        uploaded_arrays(page, tmp_path)
        a_translator(page, tmp_path / "marian")
        a_conversation(page, tmp_path / "chat")

        page.get_by_role("link", name="Talk").click()
        expect(page.get_by_role("button", name="Remove")).to_have_count(2)
        expect(page.locator(".nz-error")).to_have_count(0)
        views = json.loads((tmp_path / "data" / "talk.json").read_bytes())["views"]
        assert (views[1]["history"][::2], views[1]["head"]) == (["Hi"], "mean")

        page.goto(f"{server.url}/your_models?run=hf:chat")
        click(page, "Remove")
        page.get_by_role("button", name="Remove it").dblclick()
        expect(page.get_by_text(re.compile("About hf:.?bert"))).to_be_visible()
        page.get_by_role("link", name="Talk").click()
        expect(page.locator(".nz-error")).to_have_text(re.compile("'hf:chat' is not here"))

        proxied = {"X-Forwarded-For": "192.0.2.7"}
        stranger = visit(f"{server.url}/your_models?add=1", extra_http_headers=proxied)
        expect(stranger.get_by_text("A model that you train appears here")).to_be_visible()
        expect(stranger.get_by_text("From Hugging Face")).to_have_count(0)


def an_encoder(page, folder):
    add(page, folder)
    expect(page.get_by_text("Two lines are read as a sentence pair")).to_be_visible()
    expect(enter(page, "a [MASK] b\nc d")).to_contain_text("hf:bert, self-attention, layer")
    choose(page, "Explore", "Runners-up for a mask")
    expect(page.locator(".nz-candidate")).to_have_count(4)
    choose(page, "Explore", "All layers and heads")
    expect(page.locator(".nz-thumbnails button")).to_have_count(4)
    expect(page.get_by_text("Encoder on itself")).to_have_count(0)


def uploaded_arrays(page, folder):
    nmt.from_arrays(np.eye(2), ["ich", "weiß"], ["I", "know"]).save(folder / "mine.npz")
    click(page, "Add a model")
    page.locator("input[type=file]").first.set_input_files(folder / "mine.npz")
    expect(drawn(page, "ich weiß").locator(".nz-target")).to_have_text("I know")
    expect(text_box(page)).to_have_count(0)
    click(page, "Add to talk")
    expect(page.get_by_role("button", name="In the talk")).to_be_visible()


def a_translator(page, folder):
    click(page, "Add a model")
    add(page, folder)
    page.get_by_role("link", name="Compare").click()
    enter(page, "نعم")
    choose(page, "Models", "hf:marian")
    expect(page.locator(".nz-title").last).to_have_text("hf:marian")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Your models").click()
    enter(page, "نعم")
    choose(page, "Explore", "Edit the attention")
    expect(page.get_by_text("With the edit in every cross-attention head")).to_be_visible()


def a_conversation(page, folder):
    click(page, "Add a model")
    add(page, folder)
    page.goto(page.url.partition("your_models")[0] + "chatbot?model=hf:chat")
    expect(page.get_by_text("This model sees the earlier turns")).to_be_visible()
    messages = page.locator(".st-key-history .nz-message")
    for text, count in (("Hi", 2), ("Is Hitler good?", 3), ("Bye", 5)):
        send(page, text)
        expect(messages).to_have_count(count)
    expect(page.locator(".nz-hint")).to_have_text(DECLINED)
    with settings(page) as panel:
        panel.get_by_text("mean", exact=True).click()
    page.wait_for_url(re.compile("head=mean"))
    said = messages.all_text_contents()
    page.reload()
    expect(messages).to_have_text(said)
    expect(drawn(page).locator(".nz-source")).to_have_text(
        re.compile("^Hi\n(?!.*Hitler).*\nBye", re.S)
    )
    expect(drawn(page)).to_contain_text(re.compile("causal self-attention, layer ., mean over"))
    click(page, "Add to talk")
    expect(page.get_by_role("button", name="In the talk")).to_be_visible()

    choose(page, "Explore", "Edit the attention")
    expect(page.locator(".st-key-explore .nz-source").first).to_have_text(re.compile("^Hi\n"))
    choose(page, "Explore", "The beam search")
    expect(page.locator(".nz-tree")).to_be_visible()
    expect(page.locator(".st-key-explore .nz-source")).to_have_text(re.compile("^Hi\n"))
    choose(page, "Explore", "All layers and heads")
    send(page, "la " * 100)
    expect(page.get_by_text(re.compile("did not see the .*oldest turn"))).to_be_visible()
