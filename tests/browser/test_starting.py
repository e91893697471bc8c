"""Installing, starting, and what the server exposes."""

import ipaddress
import os
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from driving import drawn, enter, text_box
from playwright.sync_api import expect

from benchmarks.serving import ROOT, serving


def test_the_server_keeps_to_this_machine_and_outlives_its_worker(server, visit):
    page = visit(server.url)
    enter(page, "نعم")
    assert page.request.get(f"{server.url}/nazar/web/app.js").headers["cache-control"] == "no-cache"
    worker = min(server.process.children(), key=psutil.Process.create_time)
    assert not worker.net_connections()
    for connection in server.process.net_connections():
        assert ipaddress.ip_address(connection.laddr.ip).is_loopback
    worker.kill()
    expect(enter(page, "شكرا جزيلا").locator(".nz-target")).to_contain_text("Thank")


@pytest.mark.needs("tensorflow")
def test_the_wheel_runs_elsewhere_from_a_cold_deep_link(tmp_path, visit):
    """The new environment borrows this one's libraries, but not its copy of Nazar."""
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    (wheel,) = tmp_path.glob("nazar_nmt-*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"nmt"}

    home = tmp_path / "environment"
    scripts = home / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", wheel], check=True)
    (packages,) = home.rglob("site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    def installed():
        return {path for path in packages.rglob("*") if "__pycache__" not in path.parts}

    before = installed()
    with serving([scripts / "nmt", "app"], tmp_path) as running:
        page = visit(f"{running.url}/english_hindi?text=Thank+you")
        expect(text_box(page)).to_have_value("Thank you")
        drawn(page, "Thank you")
        expect(page.get_by_role("link", name="Chatbot")).to_be_visible()
        assert page.evaluate("[...document.fonts].every(font => font.status != 'error')")
        # Every page works from the wheel.
        pages = {
            "": ".nz-figure[data-drawn]",
            "chatbot?text=Hello": ".nz-figure[data-drawn]",
            "compare?glosses=1&present=1": "dialog .nz-vector",
            "learn?screen=5&step=4": ".nz-figure[data-drawn]",
            "talk": ".nz-prompt",
            "your_models": "text=From Hugging Face",
            "train": "text=Time for 3 epochs",
        }
        for path, selector in pages.items():
            page.goto(f"{running.url}/{path}")
            expect(page.locator(selector)).to_be_visible()
            expect(page.locator(".nz-error")).to_have_count(0)
        workers = running.process.children()
        assert {Path(worker.cwd()) for worker in workers} == {packages}
    assert not psutil.wait_procs(workers, timeout=10)[1]
    assert installed() == before


def test_an_unsupported_python_gets_one_line(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 0)")
    (tmp_path / "requirements.txt").touch()
    (tmp_path / "requirements.lock").touch()
    done = subprocess.run(
        ["make", "-f", ROOT / "Makefile", "run", f"PYTHON={sys.executable}"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode and "need Python 3.11 to 3.14, not 3.9" in done.stderr.splitlines()[0]
    assert not (tmp_path / ".venv").exists()
